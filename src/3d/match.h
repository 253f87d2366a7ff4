// Storing a new 3D manifold in place of the old one.
#ifndef ABUT_3D_MATCH_H
#define ABUT_3D_MATCH_H

#include "collide/update.h"
#include "manifold.h"

// `world` and `update` have their sides in the order of `lanes`, and are used up.
void KERNEL(abut3_match)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         world_manifold3 *world, manifold_update *update);

#endif
