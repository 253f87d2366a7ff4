// What the library asks of the CPU and the system.
#ifndef ABUT_SIMD_CPU_H
#define ABUT_SIMD_CPU_H

#include <stdbool.h>
#include <stdint.h>

// Whether the CPU has the instructions and the system saves their registers.
bool abut_cpu_has_avx2(void);
bool abut_cpu_has_avx512(void);

// The caller's floating-point mode: rounding, flush to zero, traps, and the status flags.
typedef struct float_mode {
    uint64_t control;
} float_mode;

// Switches this thread to plain IEEE arithmetic, and gives the mode to put back.
float_mode abut_enter_float_mode(void);
void abut_leave_float_mode(float_mode saved);

// One turn of a spin wait. A long one gives the core away, in case the thread it waits for has none.
void abut_cpu_wait(uint32_t turn);

// Seconds since some fixed moment. Setting the date does not change it.
double abut_cpu_seconds(void);

#endif
