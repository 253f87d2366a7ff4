// A tick's search for pairs.
#ifndef ABUT_FINDER_FIND_H
#define ABUT_FINDER_FIND_H

#include "intake.h"

typedef struct found_pairs {
    abut_pairs columns;
    uint32_t count;
    // The rows of bodies at rest whose shapes have changed. The core must forget those, or it would keep the
    // contacts that the new shapes cannot reach.
    row_list reshaped;
} found_pairs;

// `search` has been checked, and each row's last row is known. What is found is in `scratch`. Refuses more
// than `most` pairs.
abut_status abut_search_pairs(const finder_view *view, const abut_search *search, uint32_t most,
                              scope *scratch, found_pairs *found);

// kept_joints.c: drops the pairs of bodies at rest that a joint of the last tick keeps apart. `pairs` is in
// order of its ids, and is replaced by a copy.
abut_status abut_drop_jointed_pairs(const finder_view *view, scope *scratch, pair_span *pairs);

// results.c: at the end of a tick, gives the proxies their bodies' new poses, and grows the trees to hold
// those.
void abut_take_results(const finder_view *view);

#endif
