// Runs contenders over one course, in interleaved repetitions.
#ifndef ABUT_BENCH_RACE_H
#define ABUT_BENCH_RACE_H

#include "results.h"

// Runs one round, with a row for each contender. Every round does the same work, and a busy machine can only
// add to its time, so each repetition keeps its best.
void race(const course *track, const contender *contenders, uint32_t count, uint32_t round, result *rows);

#endif
