// The pyramid at equal quality: each main peer gets the substeps and the stiffness that bring its sink
// nearest 1 cm.
#ifndef ABUT_BENCH_EQUAL_QUALITY_H
#define ABUT_BENCH_EQUAL_QUALITY_H

#include <stdbool.h>

// Prints its own table.
void race_at_equal_quality(bool quick);

#endif
