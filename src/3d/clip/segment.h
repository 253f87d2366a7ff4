// Closest points on segments.
#ifndef ABUT_3D_SEGMENT_H
#define ABUT_3D_SEGMENT_H

#include "vec3.h"

typedef struct wide_segment3 {
    wide_vec3 tail, span;
} wide_segment3;

INLINE wide clamp_fraction(wide a) { return wide_clamp(a, wide_zero(), wide_splat(1)); }

INLINE wide_vec3 point_along(wide_segment3 segment, wide fraction)
{
    return wide_add_scaled3(segment.tail, fraction, segment.span);
}

// The core of a capsule with this pose.
INLINE wide_segment3 capsule_core(const wide_pose3 *pose, wide reach)
{
    const wide_vec3 half = wide_scale3(reach, pose->rotation.z);
    return (wide_segment3){wide_sub3(pose->position, half), wide_add3(half, half)};
}

// clamp((point - tail)·span / span·span, 0, 1)
INLINE wide nearest_fraction(wide_segment3 segment, wide_vec3 point)
{
    return clamp_fraction(wide_div_or_zero(wide_dot3(wide_sub3(point, segment.tail), segment.span),
                                           wide_dot3(segment.span, segment.span)));
}

// To `point` from the nearest point of the segment.
INLINE wide_vec3 offset_from(wide_segment3 segment, wide_vec3 point)
{
    return wide_sub3(point, point_along(segment, nearest_fraction(segment, point)));
}

// The same, for use as a direction. Rounding leaves a part along a long segment, which this removes.
INLINE wide_vec3 square_offset_from(wide_segment3 segment, wide_vec3 point)
{
    const wide fraction = nearest_fraction(segment, point);
    const wide_vec3 offset = wide_sub3(point, point_along(segment, fraction));
    const wide_mask between = mask_and(wide_is_positive(fraction), wide_less(fraction, wide_splat(1)));
    const wide left =
        wide_div_or_zero(wide_dot3(offset, segment.span), wide_dot3(segment.span, segment.span));
    return wide_sub_scaled3(offset, wide_keep(between, left), segment.span);
}

// The point of `b` that is nearest to `a`. Cross products keep nearly parallel segments accurate.
INLINE wide_vec3 nearest_to_segment(wide_segment3 a, wide_segment3 b)
{
    // Without its length, which would put a fourth power out of range in the smallest and largest worlds.
    const wide_vec3 along = wide_unit3(b.span), across = wide_cross3(a.span, along);
    const wide on_line = wide_div_or_zero(wide_dot3(wide_cross3(wide_sub3(b.tail, a.tail), along), across),
                                          wide_dot3(across, across));
    return point_along(b, nearest_fraction(b, point_along(a, clamp_fraction(on_line))));
}

#endif
