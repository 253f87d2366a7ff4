// A contact's rows, in either dimension. With v the speed that opens a point, s its separation, m its
// effective mass and h the substep, a normal row is solved as
//     impulse = max(0, scale (impulse - m (v + bias)))
// Across a gap it is rigid: scale = 1 and bias = s / h. In overlap it is a spring of frequency w and damping
// ratio zeta (Catto, "Solver2D", 2024):
//     k = h w (2 zeta + h w),    scale = k / (1 + k),    bias = max(s w / (2 zeta + h w), -push speed)
// The relax pass solves the rigid rows, with no bias in overlap.
#ifndef ABUT_SOLVE_ROWS_H
#define ABUT_SOLVE_ROWS_H

#include "bundles.h"

typedef struct wide_softness {
    wide scale, bias_rate;
} wide_softness;

// `response` is each side's inverse effective mass, and `share` the part of its body that it stands for.
// A hub's copy is lighter than the hub, but must give the spring that the whole would.
// `square` is the squared distance between the centres of mass.
INLINE wide_softness make_wide_softness(const tick_params *params, const wide response[2],
                                        const wide share[2], wide square)
{
    const wide_mask dynamic = wide_is_positive(wide_mul(share[0], share[1])),
                    small = wide_less(square, wide_splat(params->small_square));
    const wide stiffness = wide_select(dynamic,
                                       wide_select(small, wide_splat(params->soft_small.stiffness),
                                                   wide_splat(params->soft_dynamic.stiffness)),
                                       wide_splat(params->soft_static.stiffness));
    const wide bias_rate = wide_select(dynamic,
                                       wide_select(small, wide_splat(params->soft_small.bias_rate),
                                                   wide_splat(params->soft_dynamic.bias_rate)),
                                       wide_splat(params->soft_static.bias_rate));
    const wide copy = wide_add(response[0], response[1]), split = wide_mul(stiffness, copy);
    const wide whole = wide_max(wide_add_mul(wide_mul(response[0], share[0]), response[1], share[1]),
                                wide_times(1 / STIFFEST_COPY, copy));
    return (wide_softness){wide_div_or_zero(split, wide_add(whole, split)), bias_rate};
}

// The factor for a contact's effective masses. A large stack sways because each pass carries its load only a
// few bodies on, and successive over-relaxation carries it further. That is for resting contacts between
// dynamic bodies alone: a landing would bounce, and a hub would ring.
INLINE wide over_relaxation(const bundle_run *run, const uint32_t *slot, const wide share[2])
{
    const wide_mask resting = mask_but(wide_is_positive(wide_mul(share[0], share[1])),
                                       word_lacks(gather_states(run->contacts, slot), CONTACT_RECYCLED));
    return wide_select(mask_and(resting, mask_splat(run->disjoint)), wide_splat(OVER_RELAXATION),
                       wide_splat(1));
}

// For the lanes that have a margin; see stacks/rigid.h.
INLINE void make_rigid(const bundle_run *run, size_t index, wide margin, wide_softness *softness,
                       const wide *impulse, wide *start, wide *separation, size_t points)
{
    const wide_mask rigid = wide_is_positive(margin);
    softness->scale = wide_select(rigid, wide_splat(1), softness->scale);
    softness->bias_rate = wide_keep(mask_not(rigid), softness->bias_rate);
    close_gaps(run->stacks, first_lane_of(run, index), margin, impulse, start, points);
    memcpy(separation, start, points * sizeof *start);
}

// Across a gap a row is rigid, and lets the gap close within the substep.
INLINE wide gap_bias(const tick_params *params, wide separation)
{
    return wide_times(params->inverse_h, wide_positive_part(separation));
}

INLINE wide push_bias(const tick_params *params, const wide_softness *softness, wide separation)
{
    const wide rate =
        wide_select(wide_is_positive(separation), wide_splat(params->inverse_h), softness->bias_rate);
    return wide_max(wide_mul(rate, separation), wide_splat(-params->push_speed));
}

INLINE wide push_scale(const wide_softness *softness, wide separation)
{
    return wide_select(wide_is_positive(separation), wide_splat(1), softness->scale);
}

// A friction row: impulse = clamp(impulse - mass * speed, -limit, limit). Gives the change.
INLINE wide solve_bounded_row(wide *impulse, wide mass, wide speed, wide limit)
{
    const wide next = wide_clamp(wide_sub_mul(*impulse, mass, speed), wide_neg(limit), limit),
               change = wide_sub(next, *impulse);
    *impulse = next;
    return change;
}

#endif
