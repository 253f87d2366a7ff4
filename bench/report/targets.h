// The project's speed targets, and whether a run met them.
#ifndef ABUT_BENCH_TARGETS_H
#define ABUT_BENCH_TARGETS_H

#include "results.h"

typedef struct verdict {
    double measured; // NaN if the run lacks a contender that it needs
    double limit;    // NaN if there is no such target in this dimension
    bool met;
} verdict;

typedef struct outcome {
    const char *target, *scene;
    bool ceiling; // the limit is the most allowed, not the least
    int decimals;
    verdict verdicts[2]; // 2D, 3D
} outcome;

enum {
    MOST_OUTCOMES = 96
};

// Gives how many it wrote: one for each target and scene.
uint32_t judge_targets(const results *all, outcome outcomes[MOST_OUTCOMES]);

#endif
