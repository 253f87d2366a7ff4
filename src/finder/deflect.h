// Growing the boxes of bodies that may be hit hard.
#ifndef ABUT_FINDER_DEFLECT_H
#define ABUT_FINDER_DEFLECT_H

#include "finder.h"

// `hits` has a bit for each candidate that passes TEST_HIT. Sets `grew` if it changes any box, and then the
// candidates are complete for the new boxes, but need sorting.
abut_status abut_deflect_proxies(const finder_view *view, const uint32_t *hits, uint32_t most, scope scratch,
                                 bool *grew);

#endif
