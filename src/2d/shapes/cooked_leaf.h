// The segments of a cooked chain, as shapes.
#ifndef ABUT_2D_COOKED_LEAF_H
#define ABUT_2D_COOKED_LEAF_H

#include "shape2.h"
#include "shapes/cooked.h"

// Gives the number of bytes of `made` that the segment uses. Its digest and its size in quads are 0.
size_t abut2_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *place, shape2 *made);

#endif
