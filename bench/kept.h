// What a world costs when most of it is asleep and kept.
#ifndef ABUT_BENCH_KEPT_H
#define ABUT_BENCH_KEPT_H

#include "results.h"

void race_kept(results *all);

#endif
