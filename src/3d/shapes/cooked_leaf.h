// The triangles of a cooked mesh or height field, as shapes.
#ifndef ABUT_3D_COOKED_LEAF_H
#define ABUT_3D_COOKED_LEAF_H

#include "kinds.h"
#include "shapes/cooked.h"

// Writes every byte of `made`. Its digest and its size in quads are 0.
void abut3_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *place, triangle3 *made);

#endif
