// The machine's limits: the arithmetic and the reading that one core can do on the judged back end.
#ifndef ABUT_BENCH_PROBES_H
#define ABUT_BENCH_PROBES_H

#include "results.h"

// Does nothing on a CPU that lacks the back end that the loops were compiled for.
void run_probes(results *all);

// In probe_loops.c, which alone is compiled for that back end. Each returns a sum of all that it worked
// out, so that no work can be optimised away.
extern const abut_backend probe_backend;

enum {
    PROBE_CHAINS = 7 // of multiplies, and as many of adds: with two constants they fill 16 registers
};

float probe_arithmetic(uint32_t rounds, float factor, float term);

// `count` is a multiple of 1,024.
float probe_reading(const float *numbers, size_t count);

#endif
