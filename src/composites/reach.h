// Where the smaller shape of a composite pair can get to within the tick.
#ifndef ABUT_COMPOSITES_REACH_H
#define ABUT_COMPOSITES_REACH_H

#include "collide/kernels.h"
#include "expansions.h"

// One pair, with its sides in the order of its expansion.
typedef struct pair_reach {
    search_path path; // found: that of this tick
    float offset[3];  // from the origin of side 0 to that of side 1
    uint32_t flags;   // found: REACH_ flags
    uint32_t row[2];
    float spare; // found: what a wide region should have on top of the path's travel
    uint32_t unused;
} pair_reach;

enum {
    REACH_IN_REGION = 1 << 0, // the expansion's region holds this tick's motion
    REACH_IN_PATH = 1 << 1    // so does the start of its path
};

// With the view's path changes, the paths are those after the hard hits.
typedef void reach_kernel(const collide_view *view, const expansion *expansions, pair_reach *reaches,
                          uint32_t count);

#endif
