// The figures that the replay page plots.
#ifndef ABUT_TOOLS_MEASURES_H
#define ABUT_TOOLS_MEASURES_H

#include "shown.h"

typedef struct energy {
    double kinetic;
    double potential; // of gravity, from where each body's origin started
} energy;

typedef struct overlap {
    float depth;
    uint32_t a, b; // the numbers of its two bodies
} overlap;

// Of the dynamic bodies that remain.
energy measure_energy(const shown *source);

// Of the latest tick; all 0 if nothing overlaps.
abut_status measure_deepest_overlap(shown *source, overlap *deepest);

#endif
