// The simplex of a GJK search whose target is never inside M, the Minkowski difference of two shapes.
#ifndef ABUT_3D_SIMPLEX_H
#define ABUT_3D_SIMPLEX_H

#include "segment.h"
#include "tuning/geometry.h"

#include <float.h>

typedef struct simplex_point {
    wide_vec3 at;
    wide_word vertices; // A's index, and B's in the next byte
} simplex_point;

// A triangle of points of M, which may repeat, and its closest point to the target.
typedef struct simplex {
    simplex_point point[3];
    wide_vec3 closest;
    wide_vec3 direction; // from the target to the closest point; of any length
    wide_mask is_face;   // the closest point is inside the triangle
    wide_mask clockwise; // seen from the side that `direction` points to
    wide_mask spare[2];  // otherwise, point 0 or 1 is not on the closest edge; or else point 2 is not
} simplex;

// Any two edges give it, but those of a sliver that are both long are nearly parallel, and cancel.
INLINE wide_vec3 triangle_normal(const wide_vec3 edge[3])
{
    const wide_mask last_is_short = wide_less(wide_dot3(edge[2], edge[2]), wide_dot3(edge[1], edge[1]));
    return wide_cross3(edge[0], wide_select3(last_is_short, wide_neg3(edge[2]), edge[1]));
}

// The target projects inside the triangle if N·(y_i × e_i) >= 0 for each corner y_i, taken from the target,
// and the edge e_i that leaves it. Otherwise the closest point is on the nearest edge.
INLINE void find_closest(simplex *triangle, wide_vec3 target)
{
    wide_vec3 edge[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        edge[i] = wide_sub3(triangle->point[(i + 1) % 3].at, triangle->point[i].at);
    const wide_vec3 normal = triangle_normal(edge);
    const wide area = wide_dot3(normal, normal);
    wide_mask inside = wide_greater(area, wide_splat(GJK_LEAST_AREA * GJK_LEAST_AREA)), nearer[3];
    wide least = wide_splat(FLT_MAX);
    wide_vec3 offset = wide_zero3(), along = offset;
    wide along_scale = wide_zero();
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_vec3 tail = wide_sub3(triangle->point[i].at, target);
        inside = mask_and(inside, wide_at_least(wide_dot3(normal, wide_cross3(tail, edge[i])), wide_zero()));
        const wide scale = wide_div_or_zero(wide_splat(-1), wide_dot3(edge[i], edge[i]));
        const wide fraction = wide_mul(scale, wide_dot3(tail, edge[i])), clamped = clamp_fraction(fraction);
        const wide_vec3 own = wide_add_scaled3(tail, clamped, edge[i]);
        const wide squared = wide_dot3(own, own);
        nearer[i] = wide_less(squared, least);
        least = wide_min(squared, least);
        offset = wide_select3(nearer[i], own, offset);
        along = wide_select3(nearer[i], edge[i], along);
        along_scale = wide_select(nearer[i], wide_keep(wide_equal(fraction, clamped), scale), along_scale);
    }
    // Rounding leaves a part along the edge, which would tilt a short offset.
    offset = wide_add_scaled3(offset, wide_mul(along_scale, wide_dot3(offset, along)), along);
    const wide height = wide_dot3(normal, wide_sub3(triangle->point[0].at, target));
    triangle->is_face = inside;
    triangle->clockwise = wide_is_negative(height);
    triangle->direction =
        wide_select3(inside, wide_select3(triangle->clockwise, wide_neg3(normal), normal), offset);
    triangle->closest =
        wide_add3(target, wide_select3(inside, wide_scale3(wide_div(height, area), normal), offset));
    triangle->spare[0] = mask_but(nearer[1], nearer[2]);
    triangle->spare[1] = nearer[2];
}

// A full triangle keeps the edge by which, seen along the direction, a ray from the new point through the
// closest point leaves it. The new triangle then still covers that point, and is nearer to the target there.
INLINE void add_point(simplex *triangle, const simplex_point *added, wide_mask lanes)
{
    const wide_vec3 across = wide_cross3(wide_sub3(triangle->closest, added->at), triangle->direction);
    wide_mask right[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide side = wide_dot3(wide_sub3(triangle->point[i].at, added->at), across);
        right[i] = wide_is_positive(wide_negate_if(triangle->clockwise, side));
    }
    wide_mask replaced[3];
    UNROLL
    for (uint32_t i = 0; i < 2; i++)
        replaced[i] = mask_or(mask_and(triangle->is_face, mask_but(right[i + 1], right[(i + 2) % 3])),
                              mask_but(triangle->spare[i], triangle->is_face));
    replaced[2] = mask_not(mask_or(replaced[0], replaced[1]));
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_mask here = mask_and(lanes, replaced[i]);
        simplex_point *point = &triangle->point[i];
        point->at = wide_select3(here, added->at, point->at);
        point->vertices = word_select(here, added->vertices, point->vertices);
    }
}

#endif
