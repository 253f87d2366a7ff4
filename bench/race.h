// Runs contenders over one course, in interleaved repetitions.
#ifndef ABUT_BENCH_RACE_H
#define ABUT_BENCH_RACE_H

#include "results.h"

// Appends a result for each contender.
void race(const course *track, const contender *contenders, uint32_t count, results *all);

#endif
