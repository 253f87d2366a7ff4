// Convex outlines across lanes, and the search for the axis that separates two of them most.
//
// Loops run to the bundle's largest count. A lane with fewer corners repeats its first, and every search
// keeps the earlier of two equals, so the repeats change nothing.
#ifndef ABUT_2D_OUTLINE_H
#define ABUT_2D_OUTLINE_H

#include "pairs.h"

typedef struct wide_outline {
    wide_vec2 vertex[ABUT2_MAX_VERTICES + 1]; // the last is the first again
    wide_vec2 normal[ABUT2_MAX_VERTICES];
    wide_summary summary;
    uint32_t count;
} wide_outline;

// A face, counter-clockwise round its shape.
typedef struct wide_face {
    wide_vec2 from, to, normal;
    wide_word index, next; // of `from`, which is also the face's own, and of `to`
} wide_face;

typedef struct wide_axis {
    wide_vec2 normal;
    wide separation; // of the cores
} wide_axis;

INLINE uint32_t largest_count(const shape *const shapes[LANES])
{
    uint32_t count = as_shape2(shapes[0])->summary.count;
    if (shapes[0]->kind != SHAPE2_POLYGON)
        return count;
    UNROLL
    for (size_t i = 1; i < LANES; i++) {
        const uint32_t own = as_shape2(shapes[i])->summary.count;
        count = own > count ? own : count;
    }
    return count;
}

// `pose` is null for shapes that stay in their own frame.
INLINE void gather_outline(wide_outline *outline, const shape *const shapes[LANES], const wide_pose2 *pose)
{
    outline->summary = gather_summary(shapes);
    outline->count = largest_count(shapes);
    uint32_t i = 0;
    do {
        const wide_quad corner = gather_quad(shapes, offsetof(shape2, corners) + i * sizeof(corner2));
        outline->vertex[i] = pose ? wide_apply_pose2(*pose, wide_first2(corner)) : wide_first2(corner);
        outline->normal[i] = pose ? wide_rotate2(pose->rotation, wide_last2(corner)) : wide_last2(corner);
    } while (++i < outline->count);
    outline->vertex[i] = outline->vertex[0];
}

// How far an outline lies beyond the line through `point` with this normal.
INLINE wide clearance(const wide_outline *outline, wide_vec2 point, wide_vec2 normal)
{
    wide least = wide_dot2(normal, outline->vertex[0]);
    for (uint32_t i = 1; i < outline->count; i++)
        least = wide_min(wide_dot2(normal, outline->vertex[i]), least);
    return wide_sub(least, wide_dot2(normal, point));
}

INLINE wide_axis no_axis(void) { return (wide_axis){wide_zero2(), wide_splat(-NO_POINT)}; }

INLINE wide_axis better_axis(wide_axis best, wide_vec2 normal, wide separation)
{
    return (wide_axis){wide_select2(wide_greater(separation, best.separation), normal, best.normal),
                       wide_max(separation, best.separation)};
}

// The normal of `outline` along which `other` is farthest out.
INLINE wide_axis best_axis(const wide_outline *outline, const wide_outline *other)
{
    wide_axis best = no_axis();
    for (uint32_t i = 0; i < outline->count; i++)
        best =
            better_axis(best, outline->normal[i], clearance(other, outline->vertex[i], outline->normal[i]));
    return best;
}

INLINE wide_face select_face(wide_mask mask, wide_face yes, wide_face no)
{
    return (wide_face){wide_select2(mask, yes.from, no.from), wide_select2(mask, yes.to, no.to),
                       wide_select2(mask, yes.normal, no.normal), word_select(mask, yes.index, no.index),
                       word_select(mask, yes.next, no.next)};
}

// The face whose normal is nearest a unit vector. Distance tells apart near normals that a dot product
// cannot.
INLINE wide_face face_towards(const wide_outline *outline, wide_vec2 direction)
{
    wide_face face = {outline->vertex[0], outline->vertex[1], outline->normal[0], word_splat(0),
                      word_splat(0)};
    wide_vec2 error = wide_sub2(face.normal, direction);
    wide least = wide_dot2(error, error);
    for (uint32_t i = 1; i < outline->count; i++) {
        const wide_face other = {outline->vertex[i], outline->vertex[i + 1], outline->normal[i],
                                 word_splat(i), word_splat(0)};
        error = wide_sub2(other.normal, direction);
        const wide squared = wide_dot2(error, error);
        face = select_face(wide_less(squared, least), other, face);
        least = wide_min(squared, least);
    }
    const wide_word next = word_add(face.index, word_splat(1));
    face.next = word_select(word_equal(next, outline->summary.count), word_splat(0), next);
    return face;
}

// Where a point lies from a face.
typedef struct wide_projection {
    wide_vec2 offset; // from the nearer end
    wide_mask at_to;  // that end is `to`
    wide height, beyond;
} wide_projection;

INLINE wide_projection project_on(const wide_face *face, wide_vec2 point)
{
    const wide_vec2 tangent = wide_left2(face->normal);
    const wide_vec2 from_start = wide_sub2(point, face->from), from_end = wide_sub2(point, face->to);
    const wide before = wide_neg(wide_dot2(tangent, from_start)), after = wide_dot2(tangent, from_end);
    const wide_mask at_to = wide_greater(after, before);
    const wide_vec2 offset = wide_select2(at_to, from_end, from_start);
    return (wide_projection){offset, at_to, wide_dot2(face->normal, offset),
                             wide_positive_part(wide_max(after, before))};
}

INLINE wide squared_distance(wide_projection projection)
{
    return wide_add_mul(wide_mul(projection.height, projection.height), projection.beyond, projection.beyond);
}

#endif
