// Google Benchmark for C. It runs the repetitions of every benchmark added, in a random interleaving.
#ifndef ABUT_BENCH_HARNESS_H
#define ABUT_BENCH_HARNESS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct harness_benchmark {
    const char *name;
    uint32_t iterations;  // in each repetition
    uint32_t repetitions; // at least 2
    void *user;
    void (*before)(void *user);    // untimed, once a repetition; may be null
    double (*iterate)(void *user); // gives the seconds that count
    void (*after)(void *user);     // untimed, once a repetition; may be null
    double *seconds;               // harness_run writes the mean iteration of each repetition; may be null
} harness_benchmark;

void harness_start(void);
void harness_add(const harness_benchmark *added);

// Runs the benchmarks added since the last run.
void harness_run(void);

// The CPU count and the caches, in words.
const char *harness_machine(void);

#ifdef __cplusplus
}
#endif
#endif
