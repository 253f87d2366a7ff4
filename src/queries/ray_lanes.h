// Rays against the shapes that are the same in both dimensions. A ray is start + t direction.
#ifndef ABUT_QUERIES_RAY_LANES_H
#define ABUT_QUERIES_RAY_LANES_H

#include "leaf_tests.h"

// Balls and capsules. The core runs `reach` either way along the unit `axis`. A ray enters a capsule where it
// enters the ball at the point of the core nearest to its entry into the endless cylinder. Each entry is
// measured back from the closest approach, which does not cancel for a ray from far away.
INLINE void cast_at_round(const wide_ray *ray, wide_vec3 axis, wide reach, wide radius, wide_ray_hit *hit)
{
    const wide height = wide_dot3(ray->start, axis), climb = wide_dot3(ray->direction, axis);
    const wide_vec3 aside = wide_sub_scaled3(ray->start, height, axis),
                    drift = wide_sub_scaled3(ray->direction, climb, axis);
    const wide squared = wide_mul(radius, radius);
    const wide inverse = wide_div(wide_splat(1), wide_max(wide_dot3(drift, drift), wide_splat(1e-14f)));
    const wide passing = wide_neg(wide_mul(inverse, wide_dot3(aside, drift)));
    const wide_vec3 past_axis = wide_add_scaled3(aside, passing, drift);
    const wide depth = wide_positive_part(wide_sub(squared, wide_dot3(past_axis, past_axis)));
    const wide entry = wide_positive_part(wide_sub(passing, wide_sqrt(wide_mul(inverse, depth))));
    const wide_vec3 from_ball = wide_sub_scaled3(
        ray->start, wide_clamp(wide_add_mul(height, entry, climb), wide_neg(reach), reach), axis);

    const wide along = wide_neg(wide_dot3(from_ball, ray->direction));
    const wide_vec3 past_ball = wide_add_scaled3(from_ball, along, ray->direction);
    const wide chord = wide_sub(squared, wide_dot3(past_ball, past_ball));
    const wide half_chord = wide_min(wide_sqrt(wide_positive_part(chord)), along);
    const wide_vec3 from_core =
        wide_sub_scaled3(ray->start, wide_clamp(height, wide_neg(reach), reach), axis);
    hit->inside = wide_less(wide_length3(from_core), wide_sub(radius, ray->tolerance));
    hit->struck = wide_greater(half_chord, wide_times(SLIDING_SINE, radius));
    hit->distance = wide_sub(along, half_chord);
    hit->normal = wide_unit3(wide_sub_scaled3(past_ball, half_chord, ray->direction));
}

// The part of a ray that is behind every plane so far. Each plane counts as the tolerance farther out, so no
// ray slips between two shapes that are flush.
typedef struct ray_span {
    wide enter, leave;
    wide exact; // where it meets the plane by which it enters
    wide_vec3 normal;
    wide height; // the start's greatest, above any plane
} ray_span;

INLINE ray_span whole_ray(void)
{
    const wide far = wide_splat(FLT_MAX);
    return (ray_span){wide_neg(far), far, wide_zero(), wide_zero3(), wide_neg(far)};
}

// The start is `height` above a plane, and the ray gains `rise` on it in each unit. It can enter by a plane
// that it starts on or above.
INLINE void cut_span(ray_span *span, wide_vec3 normal, wide height, wide rise, wide tolerance)
{
    const wide above = wide_sub(height, tolerance);
    const wide_mask falls = wide_is_negative(rise);
    const wide inverse = wide_div(wide_splat(1), wide_max(wide_abs(rise), wide_splat(1e-15f)));
    const wide crossing = wide_mul(above, inverse);
    const wide_mask goes_in =
        mask_or(wide_is_positive(above), mask_and(wide_less(rise, wide_splat(-SLIDING_SINE)),
                                                  wide_at_least(height, wide_neg(tolerance))));
    const wide_mask is_last = mask_and(mask_and(falls, goes_in), wide_greater(crossing, span->enter));
    span->enter = wide_select(is_last, crossing, span->enter);
    span->exact = wide_select(is_last, wide_mul(height, inverse), span->exact);
    span->normal = wide_select3(is_last, normal, span->normal);
    span->leave = wide_select(falls, span->leave, wide_min(wide_neg(crossing), span->leave));
    span->height = wide_max(height, span->height);
}

INLINE void close_span(const ray_span *span, wide tolerance, wide_ray_hit *hit)
{
    hit->inside = wide_less(span->height, wide_neg(tolerance));
    hit->struck = mask_and(wide_greater(span->enter, wide_splat(-FLT_MAX)),
                           wide_at_most(wide_positive_part(span->enter), span->leave));
    hit->distance = wide_positive_part(wide_min(span->exact, span->leave));
    hit->normal = span->normal;
}

INLINE void cut_to_extent(wide a, wide b, wide c, wide rate, wide tolerance, wide *enter, wide *leave)
{
    const wide inverse = wide_div(
        wide_splat(1), wide_negate_if(wide_is_negative(rate), wide_max(wide_abs(rate), wide_splat(1e-15f))));
    const wide low = wide_mul(inverse, wide_sub(wide_min(a, wide_min(b, c)), tolerance)),
               high = wide_mul(inverse, wide_add(wide_max(a, wide_max(b, c)), tolerance));
    *enter = wide_max(wide_min(low, high), *enter);
    *leave = wide_min(wide_max(low, high), *leave);
}

// Finishes the test of triangles or segments that the ray's line goes through in the lanes of `hit->struck`.
// The corners are from the ray's start. A ray that grazes the plane meets it at an uncertain distance, so the
// hit is kept within the box of the corners.
INLINE void land_on_flat(const wide_vec3 corner[3], wide_vec3 normal, wide_vec3 direction, wide tolerance,
                         bool two_sided, wide_ray_hit *hit)
{
    hit->from_behind = mask_and(mask_splat(two_sided), wide_is_positive(wide_dot3(normal, direction)));
    hit->normal = wide_select3(hit->from_behind, wide_neg3(normal), normal);
    const wide fall = wide_neg(wide_dot3(hit->normal, direction)),
               height = wide_neg(wide_dot3(hit->normal, corner[0]));
    wide enter = wide_zero(), leave = wide_splat(FLT_MAX);
    cut_to_extent(corner[0].x, corner[1].x, corner[2].x, direction.x, tolerance, &enter, &leave);
    cut_to_extent(corner[0].y, corner[1].y, corner[2].y, direction.y, tolerance, &enter, &leave);
    cut_to_extent(corner[0].z, corner[1].z, corner[2].z, direction.z, tolerance, &enter, &leave);
    const wide_mask meets =
        mask_and(wide_greater(fall, wide_splat(SLIDING_SINE)), wide_at_least(height, wide_neg(tolerance)));
    hit->struck = mask_and(mask_and(hit->struck, meets), wide_at_most(enter, leave));
    hit->distance = wide_clamp(wide_div(height, fall), enter, leave);
}

#endif
