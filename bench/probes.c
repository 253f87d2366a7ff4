#include "probes.h"
#include "clock.h"
#include "fail.h"
#include "harness.h"

#include <math.h>

enum {
    KIB = 1024,
    MIB = KIB * KIB,
    CACHE_LINE_BYTES = 64,
    ARITHMETIC_ROUNDS = 1 << 20,
    QUICK_DIVISOR = 64,
    PROBE_ITERATIONS = 8,
    PROBE_REPETITIONS = 7
};

typedef struct trial {
    const char *name;
    size_t bytes; // to read; 0 for the arithmetic
    const float *numbers;
    double best_seconds; // a limit is the best that was seen
} trial;

static volatile float one = 1, outcome;

static double run_trial(void *user)
{
    trial *attempt = user;
    double start = thread_ms();
    outcome = attempt->bytes ? probe_reading(attempt->numbers, attempt->bytes / sizeof(float))
                             : probe_arithmetic(ARITHMETIC_ROUNDS, one, one);
    double seconds = 1e-3 * (thread_ms() - start);
    attempt->best_seconds = fmin(attempt->best_seconds, seconds);
    return seconds;
}

void run_probes(results *all)
{
    uint32_t lanes = abut_backend_lanes(probe_backend);
    if (!lanes)
        return;
    trial trials[PROBE_COUNT] = {
        {.name = "Multiplies and adds, unfused"},
        {.name = "Reading 512 KiB (L2)", .bytes = 512 * KIB},
        {.name = "Reading 8 MiB (L3)", .bytes = 8 * MIB},
        {.name = "Reading 256 MiB (memory)", .bytes = 256 * MIB},
    };
    for (uint32_t index = 0; index < PROBE_COUNT && all->quick; index++)
        trials[index].bytes /= QUICK_DIVISOR;

    // Written once, or every page would be the same page of zeros.
    size_t most_bytes = trials[PROBE_COUNT - 1].bytes;
    float *numbers = aligned_alloc(CACHE_LINE_BYTES, most_bytes);
    if (!numbers)
        FAIL("out of memory for the probes");
    for (size_t index = 0; index < most_bytes / sizeof(float); index++)
        numbers[index] = 1;

    for (trial *attempt = trials; attempt < trials + PROBE_COUNT; attempt++) {
        attempt->numbers = numbers;
        attempt->best_seconds = INFINITY;
        harness_add(&(harness_benchmark){attempt->name, PROBE_ITERATIONS, PROBE_REPETITIONS, attempt, NULL,
                                         run_trial, NULL, NULL});
    }
    harness_run();
    free(numbers);

    double operations = 2.0 * PROBE_CHAINS * ARITHMETIC_ROUNDS * lanes;
    for (const trial *attempt = trials; attempt < trials + PROBE_COUNT; attempt++) {
        double work = attempt->bytes ? (double)attempt->bytes : operations;
        all->probes[all->probe_count++] =
            (probe){attempt->name, attempt->bytes ? "GB/s" : "GFLOP/s", 1e-9 * work / attempt->best_seconds};
    }
}
