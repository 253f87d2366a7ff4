// Lower bounds of the distances from the core of one convex shape to a bundle of triangles. They take a small
// part of the time of a clip, and are close to the true distances where a shape lies on a surface.
#ifndef ABUT_3D_TRIANGLE_GAPS_H
#define ABUT_3D_TRIANGLE_GAPS_H

#include "base/lanes.h"
#include "place.h"
#include "vec3.h"

// In the frame and units of the convex shape.
typedef struct wide_triangles {
    wide_vec3 corner[3], normal;
    wide_vec3 sweep; // either way from there
    wide gap, limit;
    uint32_t lanes; // those whose gaps are within the limit so far; the others' need not be improved
} wide_triangles;

// The half-space normal · x <= offset holds the core, and each corner is `height` outside it.
typedef struct wide_side {
    wide_vec3 normal;
    wide height[3];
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

INLINE wide_side measure_side(const wide_triangles *triangles, wide_vec3 normal, wide offset)
{
    wide_side side = {.normal = normal};
    UNROLL
    for (size_t i = 0; i < 3; i++)
        side.height[i] = wide_sub(wide_dot3(normal, triangles->corner[i]), offset);
    return side;
}

INLINE wide gap_beyond(const wide_triangles *triangles, const wide_side *side)
{
    return wide_sub(least_of(side->height, 3), wide_abs(wide_dot3(side->normal, triangles->sweep)));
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

// Tries a unit axis in the direction in which the first corner lies from the shape's centre. Gives that.
INLINE wide_vec3 try_axis(const boxed_shape *boxed, wide_triangles *triangles, wide_vec3 axis)
{
    axis = wide_select3(wide_is_negative(wide_dot3(axis, triangles->corner[0])), wide_neg3(axis), axis);
    const wide_side side = measure_side(triangles, axis, support(boxed, axis));
    triangles->gap = wide_max(triangles->gap, gap_beyond(triangles, &side));
    return axis;
}

// Any mix of two faces' half-spaces holds the core too. Those along which two corners are equally high are
// the axes between the faces' common edge and the edges of the triangle.
INLINE void try_between(wide_triangles *triangles, const wide_side *first, const wide_side *second)
{
    const wide cosine = wide_dot3(first->normal, second->normal),
               swept[2] = {wide_dot3(first->normal, triangles->sweep),
                           wide_dot3(second->normal, triangles->sweep)};
    UNROLL
    for (size_t i = 0; i < 3; i++) {
        const wide a = wide_abs(wide_sub(second->height[i], second->height[(i + 1) % 3])),
                   b = wide_abs(wide_sub(first->height[i], first->height[(i + 1) % 3]));
        wide height[3];
        UNROLL
        for (size_t k = 0; k < 3; k++)
            height[k] = wide_add_mul(wide_mul(a, first->height[k]), b, second->height[k]);
        // The mix of faces that are nearly opposite is taken as longer than it is, which keeps rounding
        // small.
        const wide square = wide_add_mul(wide_add_mul(wide_add_mul(wide_splat(1e-30f), a, a), b, b),
                                         wide_times(2, wide_max(cosine, wide_splat(-0.5f))), wide_mul(a, b));
        const wide gap =
            wide_sub(least_of(height, 3), wide_abs(wide_add_mul(wide_mul(a, swept[0]), b, swept[1])));
        triangles->gap = wide_max(triangles->gap, wide_div(gap, wide_sqrt(square)));
    }
}

// Tries every face, and the edge between the two that best face the triangle, which lies in the direction
// `towards`.
INLINE void try_faces(const hull_plane *planes, uint32_t count, wide_vec3 towards, wide_triangles *triangles)
{
    wide best[2] = {wide_splat(-2), wide_splat(-2)};
    wide_word which[2] = {word_splat(0), word_splat(0)};
    for (uint32_t i = 0; i < count; i++) {
        const wide_side side =
            measure_side(triangles, wide_splat3(planes[i].normal), wide_splat(planes[i].offset));
        const wide facing = wide_dot3(side.normal, towards);
        const wide_mask first = wide_greater(facing, best[0]), second = wide_greater(facing, best[1]);
        triangles->gap = wide_max(triangles->gap, gap_beyond(triangles, &side));
        which[1] = word_select(first, which[0], word_select(second, word_splat(i), which[1]));
        which[0] = word_select(first, word_splat(i), which[0]);
        best[1] = wide_max(best[1], wide_min(best[0], facing));
        best[0] = wide_max(best[0], facing);
    }
    if (!keep_near(triangles))
        return;
    wide_side sides[2];
    UNROLL
    for (size_t i = 0; i < 2; i++) {
        uint32_t index[LANES];
        word_store(index, which[i]);
        const wide_quad plane = wide_gather(planes->normal, index, 4);
        sides[i] = measure_side(triangles, wide_first3(plane), plane.w);
    }
    try_between(triangles, &sides[0], &sides[1]);
}

// For a core about the z axis: tries the direction from that axis to the middle of a small triangle, and for
// a large one those that are square to its edges.
INLINE void try_round(const boxed_shape *boxed, wide_triangles *triangles)
{
    const wide_vec3 *corner = triangles->corner, z = {wide_zero(), wide_zero(), wide_splat(1)};
    wide_vec3 middle =
        wide_scale3(wide_splat(1.0f / 3), wide_add3(wide_add3(corner[0], corner[1]), corner[2]));
    middle.z = wide_sub(middle.z, wide_clamp(middle.z, wide_splat(boxed->middle[2] - boxed->half[2]),
                                             wide_splat(boxed->middle[2] + boxed->half[2])));
    (void)try_axis(boxed, triangles, shorten_to_unit(middle));
    if (boxed->shape->kind == FRUSTUM3)
        (void)try_axis(boxed, triangles, z);
    for (size_t i = 0; i < 3 && keep_near(triangles); i++) {
        const wide_vec3 edge = wide_sub3(corner[(i + 1) % 3], corner[i]);
        const wide_vec3 across = boxed->shape->kind == SPHERE3 ? wide_cross3(edge, corner[i]) : z;
        (void)try_axis(boxed, triangles, shorten_to_unit(wide_cross3(edge, across)));
        if (boxed->shape->kind != SPHERE3)
            (void)try_axis(boxed, triangles, shorten_to_unit(wide_cross3(edge, triangles->normal)));
    }
}

// Fills in the normals and the gaps, and leaves in `lanes` those that are within the limit.
INLINE void separate_triangles(const boxed_shape *boxed, wide_triangles *triangles)
{
    const wide_vec3 *corner = triangles->corner;
    const shape_kind3 kind = core_kind(boxed->shape->kind);
    triangles->normal =
        shorten_to_unit(wide_cross3(wide_sub3(corner[1], corner[0]), wide_sub3(corner[2], corner[0])));
    triangles->gap = wide_splat(-FLT_MAX);
    const wide_vec3 towards = try_axis(boxed, triangles, triangles->normal);
    if (!keep_near(triangles))
        return;
    if (kind == HULL3) {
        const hull3 *hull = (const hull3 *)boxed->shape;
        try_faces(hull_planes(hull), hull->face_count, towards, triangles);
    } else if (kind == BOX3) {
        const float *half = boxed->half;
        const hull_plane planes[6] = {{{1, 0, 0}, half[0]},  {{0, 1, 0}, half[1]},  {{0, 0, 1}, half[2]},
                                      {{-1, 0, 0}, half[0]}, {{0, -1, 0}, half[1]}, {{0, 0, -1}, half[2]}};
        try_faces(planes, 6, towards, triangles);
    } else {
        try_round(boxed, triangles);
    }
    (void)keep_near(triangles);
}

#endif
