// The clocks that the benchmark reads.
#ifndef ABUT_BENCH_CLOCK_H
#define ABUT_BENCH_CLOCK_H

#include <time.h>

static inline double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static inline double wall_ms(void) { return clock_ms(CLOCK_MONOTONIC); }

// Stands still while another program has this thread's CPU.
static inline double thread_ms(void) { return clock_ms(CLOCK_THREAD_CPUTIME_ID); }

#endif
