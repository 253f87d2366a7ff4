// Lower bounds of the distances from the core of one convex shape to a bundle of triangles. They take a small
// part of the time of a clip, and are close to the true distances where a shape lies on a surface.
#ifndef ABUT_3D_TRIANGLE_GAPS_H
#define ABUT_3D_TRIANGLE_GAPS_H

#include "base/lanes.h"
#include "place.h"
#include "vec3.h"

enum {
    FACING_FACES = 3
};

// In the frame and units of the convex shape. Functions that take `count` use that many corners: 3 for
// triangles that stay where they are, or 6 with the same corners at the end of their paths.
typedef struct wide_triangles {
    wide_vec3 corner[6], normal;
    wide gap, limit;
    uint32_t lanes; // those whose gaps are within the limit so far; the others' need not be improved
} wide_triangles;

// The half-space normal · x <= offset holds the core, and each corner is `height` outside it.
typedef struct wide_side {
    wide_vec3 normal;
    wide height[6];
} wide_side;

INLINE wide_vec3 shorten_to_unit(wide_vec3 a)
{
    return wide_scale3(wide_div(wide_splat(1), wide_sqrt(wide_add(wide_dot3(a, a), wide_splat(1e-30f)))), a);
}

// True if some lane is still within the limit.
INLINE bool keep_near(wide_triangles *triangles)
{
    return (triangles->lanes &= mask_bits(wide_at_most(triangles->gap, triangles->limit))) != 0;
}

INLINE void try_side(wide_triangles *triangles, size_t count, wide_vec3 normal, wide offset, wide_side *side)
{
    side->normal = normal;
    UNROLL
    for (size_t i = 0; i < count; i++)
        side->height[i] = wide_sub(wide_dot3(normal, triangles->corner[i]), offset);
    triangles->gap = wide_max(triangles->gap, least_of(side->height, count));
}

// How far the core reaches along a unit vector.
INLINE wide support(const boxed_shape *boxed, wide_vec3 axis)
{
    if (core_kind(boxed->shape->kind) == HULL3) {
        const hull3 *hull = (const hull3 *)boxed->shape;
        const hull_corner *corners = hull_corners(hull);
        wide most = wide_zero();
        for (uint32_t i = 0; i < hull->vertex_count; i++)
            most = wide_max(most, wide_dot3(axis, wide_splat3(corners[i].at)));
        return most;
    }
    if (boxed->shape->kind == FRUSTUM3) {
        const frustum3 *frustum = (const frustum3 *)boxed->shape;
        const wide across = wide_sqrt(wide_add_mul(wide_mul(axis.x, axis.x), axis.y, axis.y));
        return wide_max(
            wide_add(wide_times(frustum->bottom, axis.z), wide_times(frustum->bottom_radius, across)),
            wide_add(wide_times(frustum->top, axis.z), wide_times(frustum->top_radius, across)));
    }
    return wide_dot3(wide_abs3(axis), wide_splat3(boxed->half));
}

// Tries a unit axis in the direction in which the first corner lies from the shape's centre.
static void try_axis(const boxed_shape *boxed, wide_triangles *triangles, size_t count,
                     const wide_vec3 *given)
{
    const wide_vec3 axis =
        wide_select3(wide_is_negative(wide_dot3(*given, triangles->corner[0])), wide_neg3(*given), *given);
    wide least = wide_splat(FLT_MAX);
    for (size_t i = 0; i < count; i++)
        least = wide_min(least, wide_dot3(axis, triangles->corner[i]));
    triangles->gap = wide_max(triangles->gap, wide_sub(least, support(boxed, axis)));
}

INLINE void try_box(const boxed_shape *boxed, wide_triangles *triangles, size_t count)
{
    UNROLL
    for (size_t k = 0; k < 3; k++) {
        wide least = wide_splat(FLT_MAX), most = wide_splat(-FLT_MAX);
        UNROLL
        for (size_t i = 0; i < count; i++) {
            const wide_vec3 *corner = &triangles->corner[i];
            const wide along = k == 0 ? corner->x : k == 1 ? corner->y : corner->z;
            least = i ? wide_min(least, along) : along;
            most = i ? wide_max(most, along) : along;
        }
        triangles->gap =
            wide_max(triangles->gap, wide_max(wide_sub(least, wide_splat(boxed->middle[k] + boxed->half[k])),
                                              wide_sub(wide_splat(boxed->middle[k] - boxed->half[k]), most)));
    }
}

// Any mix of two faces' half-spaces holds the core too. Those along which two corners are equally high are
// the axes between the faces' common edge and the edges of the triangle.
INLINE void try_between(wide_triangles *triangles, size_t count, const wide_side *first,
                        const wide_side *second)
{
    // The mix of faces that are nearly opposite is taken as longer than it is, which keeps rounding small.
    const wide crossed = wide_times(2, wide_max(wide_dot3(first->normal, second->normal), wide_splat(-0.5f)));
    UNROLL
    for (size_t i = 0; i < 3; i++) {
        const wide a = wide_abs(wide_sub(second->height[i], second->height[(i + 1) % 3])),
                   b = wide_abs(wide_sub(first->height[i], first->height[(i + 1) % 3]));
        wide height[6] = {0};
        UNROLL
        for (size_t k = 0; k < count; k++)
            height[k] = wide_add_mul(wide_mul(a, first->height[k]), b, second->height[k]);
        const wide square =
            wide_add_mul(wide_add_mul(wide_add_mul(wide_splat(1e-30f), a, a), b, b), crossed, wide_mul(a, b));
        triangles->gap = wide_max(triangles->gap, wide_div(least_of(height, count), wide_sqrt(square)));
    }
}

// The faces of a box or a hull that best face a triangle, the best first.
INLINE void find_facing(const boxed_shape *boxed, float corners[3][3], hull_plane facing[FACING_FACES])
{
    float edges[2][3], towards[3], best[FACING_FACES + 1] = {FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t k = 0; k < 3; k++) {
        edges[0][k] = corners[1][k] - corners[0][k];
        edges[1][k] = corners[2][k] - corners[0][k];
    }
    cross(edges[0], edges[1], towards);
    const float sign = dot(towards, corners[0]) < 0 ? -1.0f : 1.0f;
    const hull_plane *planes = NULL;
    hull_plane of_box[3] = {{{0}, 0}};
    uint32_t count = 3, index[FACING_FACES + 1] = {0};
    if (core_kind(boxed->shape->kind) == HULL3) {
        planes = hull_planes((const hull3 *)boxed->shape);
        count = ((const hull3 *)boxed->shape)->face_count;
    } else {
        for (size_t k = 0; k < 3; k++) {
            of_box[k].normal[k] = sign * towards[k] < 0 ? -1.0f : 1.0f;
            of_box[k].offset = boxed->half[k];
        }
        planes = of_box;
    }
    for (uint32_t i = 0; i < count; i++) {
        const float along = sign * dot(planes[i].normal, towards);
        UNROLL
        for (size_t at = FACING_FACES; at > 0; at--) {
            index[at] = along > best[at - 1] ? index[at - 1] : along > best[at] ? i : index[at];
            best[at] = greater(best[at], lesser(best[at - 1], along));
        }
    }
    for (size_t i = 0; i < FACING_FACES; i++)
        facing[i] = planes[index[i + 1]];
}

// Tries those faces, and the edges of the first with the others. False if no lane is left.
INLINE bool try_facing(const boxed_shape *boxed, const hull_plane facing[FACING_FACES],
                       wide_triangles *triangles, size_t count)
{
    wide_side sides[FACING_FACES];
    try_box(boxed, triangles, count);
    UNROLL
    for (size_t i = 0; i < FACING_FACES; i++) {
        if (i % 2 == 0 && !keep_near(triangles))
            return false;
        try_side(triangles, count, wide_splat3(facing[i].normal), wide_splat(facing[i].offset), &sides[i]);
    }
    for (size_t i = 1; i < FACING_FACES && keep_near(triangles); i++)
        try_between(triangles, count, &sides[0], &sides[i]);
    return keep_near(triangles);
}

// For a core about the z axis: tries the direction from that axis to the middle of a small triangle, and for
// a large one those that are square to its edges.
static void try_round(const boxed_shape *boxed, wide_triangles *triangles, size_t count)
{
    const wide_vec3 *corner = triangles->corner, z = {wide_zero(), wide_zero(), wide_splat(1)};
    wide_vec3 axis = wide_scale3(wide_splat(1.0f / 3), wide_add3(wide_add3(corner[0], corner[1]), corner[2]));
    axis.z = wide_sub(axis.z, wide_clamp(axis.z, wide_splat(boxed->middle[2] - boxed->half[2]),
                                         wide_splat(boxed->middle[2] + boxed->half[2])));
    axis = shorten_to_unit(axis);
    try_axis(boxed, triangles, count, &axis);
    if (boxed->shape->kind == FRUSTUM3)
        try_axis(boxed, triangles, count, &z);
    for (size_t i = 0; i < 3 && keep_near(triangles); i++) {
        const wide_vec3 edge = wide_sub3(corner[(i + 1) % 3], corner[i]);
        axis = shorten_to_unit(
            wide_cross3(edge, boxed->shape->kind == SPHERE3 ? wide_cross3(edge, corner[i]) : z));
        try_axis(boxed, triangles, count, &axis);
        if (boxed->shape->kind == SPHERE3)
            continue;
        axis = shorten_to_unit(wide_cross3(edge, triangles->normal));
        try_axis(boxed, triangles, count, &axis);
    }
}

INLINE bool has_faces(const shape *shape)
{
    return core_kind(shape->kind) == BOX3 || core_kind(shape->kind) == HULL3;
}

// Fills in the normals and the gaps, and leaves in `lanes` those that are within the limit.
INLINE void separate_triangles(const boxed_shape *boxed, const hull_plane facing[FACING_FACES],
                               wide_triangles *triangles, size_t count)
{
    const wide_vec3 *corner = triangles->corner;
    triangles->gap = wide_splat(-FLT_MAX);
    if (has_faces(boxed->shape) && !try_facing(boxed, facing, triangles, count))
        return;
    triangles->normal =
        shorten_to_unit(wide_cross3(wide_sub3(corner[1], corner[0]), wide_sub3(corner[2], corner[0])));
    try_axis(boxed, triangles, count, &triangles->normal);
    if (!has_faces(boxed->shape) && keep_near(triangles))
        try_round(boxed, triangles, count);
    (void)keep_near(triangles);
}

#endif
