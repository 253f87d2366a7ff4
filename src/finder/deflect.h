// The pairs of bodies that may be hit hard.
#ifndef ABUT_FINDER_DEFLECT_H
#define ABUT_FINDER_DEFLECT_H

#include "finder.h"

// `hits` has a bit for each candidate that passes TEST_HIT. `found` holds the pairs that meet, in order and
// in `scratch`, and is replaced if deflections add to them. Refuses more than `most` of those.
abut_status abut_add_deflected(const finder_view *view, const uint32_t *hits, uint32_t most, scope *scratch,
                               pair_span *found);

#endif
