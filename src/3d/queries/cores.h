// The core of a shape of any kind, and its support point.
#ifndef ABUT_3D_QUERIES_CORES_H
#define ABUT_3D_QUERIES_CORES_H

#include "3d/clip/support.h"

INLINE void gather_core(const shape *const shapes[LANES], shape_kind3 kind, wide reach, uint32_t lanes,
                        wide_vertices *vertices, wide_core *core)
{
    *core = (wide_core){.kind = kind, .half.z = reach, .vertices = vertices};
    if (kind == BOX3)
        core->half = gather_half_extents(shapes);
    if (kind == FRUSTUM3)
        core->frustum = gather_frustums(shapes);
    if (kind == HULL3)
        gather_vertices(shapes, lanes, vertices);
    for (uint32_t i = 0; i < 3 && kind == TRIANGLE3; i++) {
        const wide_quad corner = gather_shapes(shapes, FLOAT_AT(triangle3, corner) + 4 * i);
        core->corner[i] = (wide_vec3){corner.x, corner.y, wide_zero()};
    }
}

INLINE wide_vec3 farther_along(wide_vec3 direction, wide_vec3 a, wide_vec3 b)
{
    return wide_select3(wide_greater(wide_dot3(b, direction), wide_dot3(a, direction)), b, a);
}

INLINE wide_vec3 core_support(const wide_core *core, wide_vec3 direction)
{
    if (core->kind == FRUSTUM3)
        return frustum_support(&core->frustum, direction);
    if (core->kind == HULL3)
        return vertex_at(core->vertices, support_index(core->vertices, direction));
    if (core->kind == TRIANGLE3)
        return farther_along(direction, farther_along(direction, core->corner[0], core->corner[1]),
                             core->corner[2]);
    return (wide_vec3){wide_negate_if(wide_is_negative(direction.x), core->half.x),
                       wide_negate_if(wide_is_negative(direction.y), core->half.y),
                       wide_negate_if(wide_is_negative(direction.z), core->half.z)};
}

#endif
