// Putting 2D shapes in their places within a compound. shape_geometry says what each function does.
#ifndef ABUT_2D_PLACE_H
#define ABUT_2D_PLACE_H

#include "base/vector.h"
#include "shape2.h"
#include "shapes/cooked.h"

enum {
    CHAIN2_BYTES = offsetof(shape2, chain.seams) + 2 * sizeof(seam2)
};

// Its own frame has the axes of its body, as its corners do.
INLINE void box_shape2(const shape *base, boxed_shape *boxed)
{
    const shape2 *whole = as_shape2(base);
    float lower[2] = {0}, upper[2] = {0};
    for (uint32_t i = 0; i < whole->summary.count; i++) {
        UNROLL
        for (uint32_t k = 0; k < 2; k++) {
            lower[k] = lesser(lower[k], whole->corners[i].vertex[k]);
            upper[k] = greater(upper[k], whole->corners[i].vertex[k]);
        }
    }
    *boxed = (boxed_shape){.shape = base,
                           .own = transform_of(2, base->centre, (const float[4]){1, 0}, 1),
                           .middle = {(lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2},
                           .half = {(upper[0] - lower[0]) / 2, (upper[1] - lower[1]) / 2},
                           .radius = base->radius};
}

void abut2_box_shape(const shape *base, boxed_shape *boxed);
void abut2_place_shape(shape *copy, const placement *where);
void abut2_place_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *where, shape *made);

#endif
