// What a tick works out for each of its composite pairs, and the steps that finding their leaves is made of.
#ifndef ABUT_COMPOSITES_PLAN_H
#define ABUT_COMPOSITES_PLAN_H

#include "expand.h"

typedef struct plan {
    uint32_t entry[2]; // of its shapes, in the order of the expansion's sides
    uint32_t last;     // its expansion of the last tick, or NONE
    bool swapped;      // the expansion's side 0 is the pair's B
    bool barren;       // none of its leaves can collide, so they are not searched for
    bool inherits;     // it takes over the candidates of its last expansion
} plan;

// The plans and reaches are by composite pair.
typedef struct planner {
    const expand_view *view;
    plan *plans;
    pair_reach *reaches;
    leaf_pair *found; // by the latest search
    uint32_t found_count, found_capacity;
    scope scratch;
} planner;

abut_status abut_open_planner(const expand_view *view, scope scratch, planner *planner);
// Starts the plan and the reach of one pair, and gives its key.
expansion_key abut_open_plan(const planner *planner, uint32_t index);

tracked_box abut_track_box(const shape_table *shapes, uint32_t entry);

// Each of these fills `found`. `from` has the candidates to try, or is null for all leaves.
abut_status abut_search_region(planner *planner, const plan *plan, const search_region *region);
abut_status abut_search_path(planner *planner, const plan *plan, const search_path *path,
                             const expansion *from);

// Holds the listed leaves that are not held yet.
abut_status abut_hold_listed(shape_table *shapes, const plan *plan, const leaf_list *leaves);
// Puts the listed leaves of the present expansions after the submitted pairs.
abut_status abut_list_leaves(const planner *planner);

#endif
