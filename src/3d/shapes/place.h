// Putting 3D shapes in their places within a compound. shape_geometry says what each function does.
#ifndef ABUT_3D_PLACE_H
#define ABUT_3D_PLACE_H

#include "base/vector.h"
#include "hull.h"
#include "shapes/cooked.h"

INLINE void box_hull(const hull3 *hull, boxed_shape *boxed)
{
    const hull_corner *corners = hull_corners(hull);
    float lower[3] = {0}, upper[3] = {0};
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            lower[k] = lesser(lower[k], corners[i].at[k]);
            upper[k] = greater(upper[k], corners[i].at[k]);
        }
    }
    for (uint32_t k = 0; k < 3; k++) {
        boxed->middle[k] = (lower[k] + upper[k]) / 2;
        boxed->half[k] = (upper[k] - lower[k]) / 2;
    }
}

INLINE void box_triangle(const triangle_corner corner[3], boxed_shape *boxed)
{
    const float at[2][3] = {{corner[0].x, corner[1].x, corner[2].x}, {corner[0].y, corner[1].y, corner[2].y}};
    for (uint32_t k = 0; k < 2; k++) {
        const float lower = lesser(at[k][0], lesser(at[k][1], at[k][2]));
        const float upper = greater(at[k][0], greater(at[k][1], at[k][2]));
        boxed->middle[k] = (lower + upper) / 2;
        boxed->half[k] = (upper - lower) / 2;
    }
}

INLINE void box_shape3(const shape *base, boxed_shape *boxed)
{
    *boxed = (boxed_shape){.shape = base,
                           .own = transform_of(3, base->centre, ((const shape3 *)base)->rotation, 1),
                           .radius = base->radius};
    switch ((shape_kind3)base->kind) {
    case SPHERE3:
    case CAPSULE3:
        boxed->half[2] = base->reach;
        break;
    case BOX3:
    case ROUNDED_BOX3:
        memcpy(boxed->half, ((const box3 *)base)->half, sizeof boxed->half);
        break;
    case HULL3:
    case ROUNDED_HULL3:
        box_hull((const hull3 *)base, boxed);
        break;
    case FRUSTUM3: {
        const frustum3 *frustum = (const frustum3 *)base;
        boxed->middle[2] = (frustum->bottom + frustum->top) / 2;
        boxed->half[2] = (frustum->top - frustum->bottom) / 2;
        boxed->half[0] = boxed->half[1] = frustum->bottom_radius;
        break;
    }
    case TRIANGLE3:
        box_triangle(((const triangle3 *)base)->corner, boxed);
        break;
    }
}

void abut3_box_shape(const shape *base, boxed_shape *boxed);
void abut3_place_shape(shape *copy, const placement *where);
void abut3_place_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *where, shape *made);

#endif
