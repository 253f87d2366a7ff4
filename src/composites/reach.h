// Where the smaller shape of a composite pair can get to within the tick.
#ifndef ABUT_COMPOSITES_REACH_H
#define ABUT_COMPOSITES_REACH_H

#include "collide/kernels.h"
#include "expansions.h"

// One pair, with its sides in the order of its expansion.
typedef struct pair_reach {
    search_region region; // found: the one to search now
    float offset[3];      // from the origin of side 0 to that of side 1
    uint32_t flags;       // found: REACH_ flags
    uint32_t row[2];
    uint32_t unused[2];
} pair_reach;

enum {
    REACH_LASTING = 1 << 0, // the new region may serve later ticks
    REACH_COVERED = 1 << 1  // the expansion's own region holds this tick's motion
};

// With the view's path changes, the regions are those of the paths
// after the hard hits.
typedef void reach_kernel(const collide_view *view, const expansion *expansions, pair_reach *reaches,
                          uint32_t count);

#endif
