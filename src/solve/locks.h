// Locked axes. A body that cannot slide along the normal opens a contact by moving some other way, and by
// the gearing G = its own speed / the opening speed. G grows without bound as the normal nears a locked axis,
// or the axle of a pinned wheel. So the push is slowed, to keep the bodies themselves within the push speed:
//     bias = bias / G
// Beyond MOST_GEARING the normal counts as locked, and the row is left out.
#ifndef ABUT_SOLVE_LOCKS_H
#define ABUT_SOLVE_LOCKS_H

#include "bundles.h"

// The speeds that a unit impulse along the normal gives one side.
typedef struct wide_yield {
    wide slide_opening, turn_opening; // along the normal, from each kind of motion
    wide slide, turn;                 // of its centre of mass, and of a point as far out as the contact
} wide_yield;

// `share` is 0 for a side that is not dynamic.
INLINE wide_mask has_linear_lock(wide least_inverse_mass, wide share)
{
    return mask_but(wide_is_positive(share), wide_is_positive(least_inverse_mass));
}

// Gives 1 / G, at most 1, or 0 for a row that is left out. It is 1 in the lanes that are not `locked`.
INLINE wide inverse_gearing(const wide_yield side[2], wide_mask locked)
{
    wide opening = wide_zero(), speed = wide_zero();
    wide_mask yields = mask_splat(false);
    for (size_t i = 0; i < 2; i++) {
        const wide own = wide_add(side[i].slide_opening, wide_positive_part(side[i].turn_opening)),
                   fastest = wide_max(side[i].slide, side[i].turn);
        // A body that can slide is geared no higher than by sliding alone, however small its inertia.
        const wide by_sliding = wide_mul(own, wide_div_or_zero(side[i].slide, side[i].slide_opening)),
                   geared = wide_select(wide_is_positive(by_sliding), wide_min(fastest, by_sliding), fastest);
        yields = mask_or(yields, wide_greater(wide_times(MOST_GEARING, own), geared));
        opening = wide_add(opening, own);
        speed = wide_add(speed, geared);
    }
    const wide one = wide_splat(1);
    return wide_select(locked, wide_keep(yields, wide_min(wide_div_or_zero(opening, speed), one)), one);
}

// A gap's bias stays as it is.
INLINE wide geared_bias(wide bias, wide inverse_gearing)
{
    return wide_max(bias, wide_mul(bias, inverse_gearing));
}

// A friction row's inverse effective mass, or 0 where locks have left only rounding of what it would be.
INLINE wide above_rounding(wide response, wide unlocked)
{
    return wide_keep(wide_greater(response, wide_times(LEAST_LOCKED_RESPONSE, unlocked)), response);
}

#endif
