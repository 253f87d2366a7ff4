// Expands each composite pair of a tick into the pairs of its leaves that may touch.
#ifndef ABUT_COMPOSITES_EXPAND_H
#define ABUT_COMPOSITES_EXPAND_H

#include "reach.h"

typedef struct expand_view {
    const collide_view *collide;
    reach_kernel *find_reaches;
    shape_table *shapes; // whose leaves it holds
    bodies *bodies;      // which it may wake
    pairs *pairs;
    expansions *expansions;
} expand_view;

// Appends them to the submitted pairs.
abut_status abut_expand_pairs(const expand_view *view, scope scratch);

#endif
