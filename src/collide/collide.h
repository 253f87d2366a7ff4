// The collide stage: gives each contact of the tick's pairs its manifold. These run in this order.
#ifndef ABUT_COLLIDE_COLLIDE_H
#define ABUT_COLLIDE_COLLIDE_H

#include "base/arena.h"
#include "base/tasks.h"
#include "contacts/lookup.h"
#include "kernels.h"

// Before the look-up: marks the submitted pairs that cannot meet in this tick. None is, in a tick at rest.
abut_status abut_cull_pairs(const collide_view *view, pairs *pairs, bool at_rest, scope scratch);

// Recycles, clips or sweeps each contact.
void abut_collide_contacts(const collide_view *view, const tasks *tasks, collide_counts *counts);

// Turns the contacts with the hidden sides and corners of flush tiles.
abut_status abut_smooth_seams(const collide_view *view, scope scratch);

// Sweeps the other pairs of bodies that are hit hard, along the paths that they will take. `changes`
// receives those by row, in `scratch`, or null if no path changed.
abut_status abut_follow_hard_hits(const collide_view *view, const lookup_view *table, scope *scratch,
                                  collide_counts *counts, const path_change **changes);

#endif
