// The list of pairs whose loose boxes overlap.
#ifndef ABUT_FINDER_CANDIDATES_H
#define ABUT_FINDER_CANDIDATES_H

#include "kernels.h"

// Finds the candidates of the due proxies again, once those are in the trees, and empties that list. Refuses
// more than `most` pairs that meet.
abut_status abut_renew_candidates(const finder_view *view, uint32_t most, scope scratch);
// `witness` is a proxy of one of the pairs that are too many.
abut_status abut_refuse_crowd(const finder_view *view, uint32_t witness);

// Drops the pairs of which either side has the flag, and gives how many are left.
uint32_t abut_drop_flagged(const finder *finder, pair_span pairs, uint32_t flag);
// Each drops some of up to WALK_FOUND pairs, and gives how many are left.
uint32_t abut_keep_unfiltered(const finder *finder, pair_span found);
// A pair of which neither side has the flag stays, whether or not it meets.
uint32_t abut_keep_meeting(const finder_view *view, pair_span found, uint32_t flag);

// order.c: puts pairs in order of their ids, with the lower on side 0. The first `sorted` are so already.
abut_status abut_sort_pairs(finder *finder, pair_span all, uint32_t sorted, scope scratch);

// Shares the kernel's work between the tasks.
void abut_test_pairs(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                     uint32_t *overlaps);

#endif
