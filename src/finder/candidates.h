// The list of pairs whose loose boxes overlap.
#ifndef ABUT_FINDER_CANDIDATES_H
#define ABUT_FINDER_CANDIDATES_H

#include "kernels.h"

// Finds the candidates of the due proxies again, once those are in the trees, and empties that list. The new
// ones come last, in no order. Refuses more than `most` pairs that overlap.
abut_status abut_renew_candidates(const finder_view *view, uint32_t most, scope scratch);

// Puts them all in order.
abut_status abut_sort_candidates(finder *finder, scope scratch);

// Shares the kernel's work between the tasks.
void abut_test_pairs(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                     uint32_t *overlaps);

#endif
