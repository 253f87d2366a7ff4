// A support is no spring, which would give way until it had sunk under its load. Its rows are rigid and have
// no bias, since the projection takes its overlap out. A small gap counts as closed: the solver's separations
// are less than the true ones by a margin.
#ifndef ABUT_STACKS_RIGID_H
#define ABUT_STACKS_RIGID_H

#include "base/lanes.h"
#include "stacks.h"
#include "tuning/stacks.h"

// `height` is that of the upper body's centre over the contact.
INLINE wide margin_at_height(const stacks *stacks, wide height)
{
    const float unit = stacks->env->length_unit;
    return wide_clamp(wide_times(CLOSED_GAP_HEIGHTS, wide_abs(height)), wide_splat(LEAST_CLOSED_GAP * unit),
                      wide_splat(MOST_CLOSED_GAP * unit));
}

// Whether a bundle of the solver, which starts at `lane` of the schedule, has supports.
INLINE bool has_supports(const stacks *stacks, size_t lane)
{
    return stacks && !mask_all(word_equal(word_load(stacks->supported.items + lane), word_splat(0)));
}

// Given the height of each side's centre. It is 0 for a contact that is no support.
INLINE wide margins_of_bundle(const stacks *stacks, size_t lane, wide height_a, wide height_b)
{
    const wide_word supported = word_load(stacks->supported.items + lane);
    return wide_keep(mask_not(word_equal(supported, word_splat(0))),
                     margin_at_height(stacks, wide_select(word_lacks(supported, 1), height_a, height_b)));
}

// Applies the margins, and tells the stacks whose supports have an overlap, or a loaded gap, to project out.
INLINE void close_gaps(const stacks *stacks, size_t lane, wide margin, const wide *impulse, wide *separation,
                       size_t points)
{
    const wide settled = wide_times(SETTLED_MARGINS, margin);
    wide worst = wide_zero();
    UNROLL
    for (size_t i = 0; i < points; i++) {
        worst = wide_max(worst, wide_negate_if(mask_or(wide_is_negative(separation[i]),
                                                       wide_equal(impulse[i], wide_zero())),
                                               separation[i]));
        separation[i] = wide_sub(separation[i], margin);
    }
    FOR_EACH_LANE (own, mask_bits(mask_and(wide_is_positive(margin), wide_greater(worst, settled)))) {
        atomic_bool *unsettled = &stacks->states.items[stacks->supported.items[lane + own] / 2 - 1].unsettled;
        if (!atomic_load_explicit(unsettled, memory_order_relaxed))
            atomic_store_explicit(unsettled, true, memory_order_relaxed);
    }
}

#endif
