// Storing a new 2D manifold in place of the old one.
#ifndef ABUT_2D_MATCH_H
#define ABUT_2D_MATCH_H

#include "collide/update.h"
#include "manifold.h"

// `made` and `update` have their sides in the order of `lanes`.
void KERNEL(abut2_match)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const world_manifold2 *made, manifold_update *update);

#endif
