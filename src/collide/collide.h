// The collide stage: gives each contact of the tick's pairs its manifold. These run in this order.
#ifndef ABUT_COLLIDE_COLLIDE_H
#define ABUT_COLLIDE_COLLIDE_H

#include "base/arena.h"
#include "base/tasks.h"
#include "contacts/lookup.h"
#include "kernels.h"

// Which submitted pairs cannot meet in this tick. Either may be null, where nothing can be culled.
typedef struct culling {
    straight_path *paths; // by row
    uint32_t *bits;       // by pair
} culling;

// Before the look-up. Nothing is culled in a tick at rest.
abut_status abut_cull_pairs(const collide_view *view, bool at_rest, scope *scratch, culling *found);

// Recycles, clips or sweeps each contact.
void abut_collide_contacts(const collide_view *view, const tasks *tasks, collide_counts *counts);

// Turns the contacts with the hidden sides and corners of flush tiles.
abut_status abut_smooth_seams(const collide_view *view, scope scratch);

// The paths of a tick's bodies after its hard hits, in temporary memory.
typedef struct hard_hits {
    hit_paths paths;
    straight_path *straight;
    bool changed; // some path
} hard_hits;

// Sweeps the other pairs of bodies that are hit hard, along the paths that they will take.
abut_status abut_follow_hard_hits(const collide_view *view, const lookup_view *table, scope *scratch,
                                  collide_counts *counts, hard_hits *hits);
// The same for contacts that those paths led to later. It passes their hits on once more.
abut_status abut_follow_late_hits(const collide_view *view, const lookup_view *table, scope scratch,
                                  collide_counts *counts, hard_hits *hits, slot_list late);

#endif
