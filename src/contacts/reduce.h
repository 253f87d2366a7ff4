// Reduces a manifold to the points that matter: the deepest, and those that span the most with it.
#ifndef ABUT_CONTACTS_REDUCE_H
#define ABUT_CONTACTS_REDUCE_H

#include <stdint.h>

// A point is a position and a separation. Picks up to `most` (2 or 4) of them, in their order, and gives how
// many.
uint32_t abut_reduce_points(const float (*points)[4], uint32_t count, const float normal[3], uint32_t most,
                            float slop, uint32_t *picked);

#endif
