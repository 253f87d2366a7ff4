// Four points can stand for one spot of contact, but not for several, such as a table's feet: it would rock
// for ever as the patch went from one corner of a foot to another. So the leaves of a pair that is coming to
// rest are merged only within a spot, unless the spots are too many to solve apart.
#ifndef ABUT_COMPOSITES_SPOTS_H
#define ABUT_COMPOSITES_SPOTS_H

#include "patch.h"

// Gives each of a body pair's leaves the number of its spot.
void abut_find_spots(const merge_view *view, const pair_motion *motion, const uint32_t *slots, uint32_t count,
                     uint8_t *spot);

#endif
