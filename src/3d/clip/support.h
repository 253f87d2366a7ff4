// Any two convex cores, known only by their support points.
#ifndef ABUT_3D_SUPPORT_H
#define ABUT_3D_SUPPORT_H

#include "frustum.h"
#include "hull_lanes.h"

// In its own frame. Each kind uses one of the other members.
typedef struct wide_core {
    shape_kind3 kind;
    wide_vec3 half; // of a box, a capsule or a sphere
    wide_frustum frustum;
    wide_vec3 corner[3]; // of a triangle
    const wide_vertices *vertices;
} wide_core;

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

typedef struct wide_cores {
    const wide_clip_input3 *input;
    wide_core a, b;
    wide precision; // a search ends when it can gain no more than this
} wide_cores;

INLINE wide search_precision(const wide_clip_input3 *input)
{
    return wide_add(wide_times(GJK_PRECISION, input->tolerance),
                    wide_times(GJK_ROUNDING, wide_add(input->reach_a, input->reach_b)));
}

// Only the pairs in `lanes` can be searched. `vertices` is room for those of both sides.
void KERNEL(abut3_gather_cores)(const wide_clip_input3 *input, uint32_t lanes, wide_vertices vertices[2],
                                wide_cores *cores);

// Replaces `best` where the cores are farther apart along this unit normal, by more than `bias`.
void KERNEL(abut3_try_normal)(const wide_cores *cores, const wide_vec3 *normal, const wide *bias,
                              wide_axis3 *best);

// Improves an axis until no other has a greater separation. It keeps its normal where that is as good as any,
// so one that is exact stays so. Past the margin the result may be any axis that shows so.
void KERNEL(abut3_search_axis)(const wide_cores *cores, uint32_t lanes, wide_axis3 *best);

#endif
