// Cooking meshes, beside the peer that can.
#ifndef ABUT_BENCH_COOKING_H
#define ABUT_BENCH_COOKING_H

#include "results.h"

void race_cooking(results *all);

#endif
