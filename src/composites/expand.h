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

// Appends those of the pairs that are searched, once all have their routes.
abut_status abut_expand_pairs(const expand_view *view, scope scratch);

// For a view with the path changes of hard hits: adds the leaves along the new paths to the expansions, as
// their late ones, and lists the pairs again. Sets `found` if there are any.
abut_status abut_expand_after_hits(const expand_view *view, scope scratch, bool *found);

// Once those pairs have their contacts: lists them.
abut_status abut_list_late_leaves(const expand_view *view, scope *scratch, slot_list *late);

#endif
