// The closest point of a simplex, with the weights of its corners. The clippers' find_closest needs only a
// direction, and tells edges apart by their distances. Rounding blurs those over a far wider range than it
// does the regions that are used here, which a closest point would show.
#ifndef ABUT_3D_QUERIES_WEIGHTS_H
#define ABUT_3D_QUERIES_WEIGHTS_H

#include "3d/clip/simplex.h"
#include "tuning/queries.h"

INLINE wide_vec3 blend(const wide_vec3 corner[3], const wide weight[2])
{
    return wide_add_scaled3(wide_add_scaled3(corner[0], weight[0], wide_sub3(corner[1], corner[0])),
                            weight[1], wide_sub3(corner[2], corner[0]));
}

// The triangle is laid on its longest edge, the base. In the frame of that edge and the height to the apex,
// which is square however thin the triangle is, the target is at (u, v) and the apex at (foot, 1). `weight`
// receives the weights of points 1 and 2.
INLINE void find_weights(simplex *triangle, wide_vec3 target, wide weight[2])
{
    const wide zero = wide_zero(), one = wide_splat(1);
    wide squared[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_vec3 edge = wide_sub3(triangle->point[(i + 1) % 3].at, triangle->point[i].at);
        squared[i] = wide_dot3(edge, edge);
    }
    // The base starts at point 0, unless one of these holds.
    const wide_mask from_2 = wide_greater(squared[2], wide_max(squared[0], squared[1])),
                    from_1 = mask_but(wide_greater(squared[1], squared[0]), from_2);
    wide_vec3 at[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        at[i] = wide_select3(from_2, triangle->point[(i + 2) % 3].at,
                             wide_select3(from_1, triangle->point[(i + 1) % 3].at, triangle->point[i].at));

    const wide_vec3 base = wide_sub3(at[1], at[0]), slant = wide_sub3(at[2], at[0]),
                    to_target = wide_sub3(target, at[0]);
    const wide base_squared = wide_dot3(base, base), per_base = wide_div_or_zero(one, base_squared);
    const wide foot = wide_mul(per_base, wide_dot3(slant, base));
    wide_vec3 height = wide_sub_scaled3(slant, foot, base);
    height = wide_sub_scaled3(height, wide_mul(per_base, wide_dot3(height, base)), base);
    const wide height_squared = wide_dot3(height, height);
    const wide u = wide_mul(per_base, wide_dot3(to_target, base)),
               v = wide_div_or_zero(wide_dot3(to_target, height), height_squared);
    const wide of_second = wide_sub_mul(u, v, foot), of_first = wide_sub(wide_sub(one, v), of_second);
    const wide rounding = wide_times(THINNEST_SIMPLEX * THINNEST_SIMPLEX, base_squared);
    const wide_mask has_area = wide_greater(height_squared, rounding),
                    above = mask_and(has_area, wide_is_positive(v));
    const wide_mask past_left = mask_and(above, wide_is_negative(of_second)),
                    past_right = mask_and(above, wide_is_negative(of_first));
    const wide_mask inside = mask_but(above, mask_or(past_left, past_right));
    const wide_mask left = mask_but(
                        past_left,
                        mask_and(past_right, wide_is_positive(wide_dot3(wide_sub3(target, at[2]), slant)))),
                    right = mask_but(past_right, left);

    const wide_vec3 tail = wide_select3(right, at[1], at[0]);
    const wide_vec3 span = wide_sub3(wide_select3(mask_or(left, right), at[2], at[1]), tail),
                    from_target = wide_sub3(tail, target);
    const wide per_span = wide_div_or_zero(wide_splat(-1), wide_dot3(span, span));
    const wide unclamped = wide_mul(per_span, wide_dot3(from_target, span)),
               fraction = clamp_fraction(unclamped);
    wide_vec3 offset = wide_add_scaled3(from_target, fraction, span);
    // Rounding leaves a part along the edge, which would tilt a short offset.
    offset = wide_add_scaled3(
        offset, wide_keep(wide_equal(unclamped, fraction), wide_mul(per_span, wide_dot3(offset, span))),
        span);

    const wide_vec3 normal = wide_unit3(wide_cross3(wide_mul3(wide_spread3(per_base), base), height));
    const wide depth = wide_neg(wide_dot3(normal, to_target));
    // A target that is over an edge, to within rounding, is over the face, whose normal is far more precise.
    const wide_vec3 aside = wide_cross3(offset, normal);
    triangle->is_face = mask_or(inside, mask_and(has_area, wide_at_most(wide_dot3(aside, aside), rounding)));
    triangle->clockwise = wide_is_negative(depth);
    triangle->direction = wide_select3(triangle->is_face, wide_scale3(depth, normal), offset);
    triangle->closest = wide_add3(target, triangle->direction);
    // The point that is not on the closest edge is the base's first for the right one, and its second for the
    // left.
    const wide_mask on_base = mask_not(mask_or(left, right)), from_0 = mask_not(mask_or(from_1, from_2));
    triangle->spare[0] =
        mask_or(mask_or(mask_and(from_0, right), mask_and(from_2, left)), mask_and(from_1, on_base));
    triangle->spare[1] =
        mask_or(mask_or(mask_and(from_1, right), mask_and(from_0, left)), mask_and(from_2, on_base));

    const wide apex = wide_select(inside, v, wide_select(on_base, zero, fraction));
    const wide second = wide_select(
        inside, of_second, wide_select(on_base, fraction, wide_keep(right, wide_sub(one, fraction))));
    const wide first = wide_sub(wide_sub(one, second), apex);
    weight[0] = wide_select(from_2, apex, wide_select(from_1, first, second));
    weight[1] = wide_select(from_2, first, wide_select(from_1, second, apex));
}

#endif
