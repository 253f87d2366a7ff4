// Restitution aims at the speed that leaves a body with e² of the energy that it had at the surface, wherever
// in the tick it got there. With v the approach, a the acceleration along the normal and s the separation, at
// the start and after the substeps:
//     v_out² = e² (v² - 2 a s_start) + 2 a s_end
// Half a substep of `a` turns the integrator's speeds into true ones.
#ifndef ABUT_SOLVE_RESTITUTION_H
#define ABUT_SOLVE_RESTITUTION_H

#include "overlap.h"

INLINE void prepare_bounce(const tick_params *params, wide_quad material, wide_word state, const wide *speed,
                           const wide *separation, size_t points, wide_bounce *bounce)
{
    const wide one = wide_splat(1);
    bounce->coupled = wide_keep(word_has(state, CONTACT_COUPLED), one);
    bounce->elastic = wide_keep(wide_at_least(material.y, wide_splat(ELASTIC_RESTITUTION)), bounce->coupled);
    const wide_mask slow = wide_greater(least_of(speed, points), wide_splat(-params->impact_speed));
    const wide_mask deep =
        wide_less(least_of(separation, points),
                  wide_select(slow, wide_zero(), wide_neg(wide_splat(DEEP_OVERLAP_SLOPS * params->slop))));
    bounce->deep = wide_keep(mask_but(mask_and(word_has(state, CONTACT_UNSETTLED), deep),
                                      word_matches(state, CONTACT_NARROW, CONTACT_NARROW)),
                             one);
    for (size_t i = 0; i < points; i++) {
        const wide_mask eligible =
            mask_and(mask_and(wide_is_positive(material.y), wide_less(speed[i], wide_neg(material.z))),
                     wide_is_point(separation[i]));
        const wide true_speed = wide_add(speed[i], wide_times(params->h / 2, bounce->pull));
        const wide at_surface =
            wide_sub_mul(wide_mul(true_speed, true_speed), wide_times(2, bounce->pull), separation[i]);
        bounce->point[i].eligible = wide_keep(eligible, bounce->coupled);
        bounce->point[i].energy = wide_keep(eligible, wide_mul(wide_mul(material.y, material.y), at_surface));
        bounce->point[i].leeway = wide_mul(material.y, wide_positive_part(speed[i]));
        bounce->point[i].impulse = wide_zero();
    }
}

// A point bounces if the tick stopped it.
INLINE wide_mask bounces(const wide_bounce *bounce, size_t point, wide total)
{
    return mask_and(wide_is_positive(bounce->point[point].eligible), wide_is_positive(total));
}

INLINE wide bounce_bias(const tick_params *params, const wide_bounce *bounce, size_t point, wide total,
                        wide separation)
{
    const wide square = wide_add_mul(bounce->point[point].energy, wide_times(2, bounce->pull), separation);
    const wide bias =
        wide_sub(wide_times(params->h / 2, bounce->pull), wide_sqrt(wide_positive_part(square)));
    // Holding back a point that was leaving would add energy (Moreau's law); the next tick takes its impact.
    return wide_select(bounces(bounce, point, total), bias,
                       wide_max(gap_bias(params, separation), bounce->point[point].leeway));
}

// Newton's law can add energy, where the normal impulse reverses a corner's slip and friction then opposes
// that (Kane, 1984). The work of an impulse P is P · (velocity before + velocity after) / 2. So where
// friction's is positive, the rebound gives up as much:
//     v_out -= friction impulse · (slip before + slip after) / normal impulse
// `twice_work` is that numerator.
INLINE void repay_friction(const wide_bounce *bounce, const wide *total, size_t points, wide twice_work,
                           wide *bias)
{
    wide load = wide_zero();
    for (size_t i = 0; i < points; i++)
        load = wide_add(load, wide_add(total[i], bounce->point[i].impulse));
    const wide less = wide_positive_part(wide_div_or_zero(wide_positive_part(twice_work), load));
    for (size_t i = 0; i < points; i++) {
        const wide_mask repays =
            mask_and(mask_and(wide_is_positive(bounce->elastic), bounces(bounce, i, total[i])),
                     wide_is_negative(bias[i]));
        bias[i] = wide_select(repays, wide_min(wide_add(bias[i], less), wide_zero()), bias[i]);
    }
}

// A point that bounces may also give back what stopped it: the rebound of the others may have made that too
// much. So the pass solves for the whole tick's impulse, and this is the part that came before it.
INLINE wide already_given(const wide_bounce *bounce, size_t point, wide total)
{
    return wide_keep(bounces(bounce, point, total), total);
}

INLINE void join_impulses(const wide_bounce *bounce, const wide *total, size_t points, wide *whole)
{
    for (size_t i = 0; i < points; i++)
        whole[i] = wide_add(bounce->point[i].impulse, already_given(bounce, i, total[i]));
}

// Keeps the bounce's part of the whole impulses. Gives the load that this part adds.
INLINE wide split_impulses(wide_bounce *bounce, const wide *total, size_t points, const wide *whole)
{
    wide own[MAX_POINTS];
    for (size_t i = 0; i < points; i++)
        own[i] = bounce->point[i].impulse = wide_sub(whole[i], already_given(bounce, i, total[i]));
    return wide_positive_part(sum_of(own, points));
}

#endif
