// Warm starting: which old point seeds each new one.
#ifndef ABUT_COLLIDE_MATCH_H
#define ABUT_COLLIDE_MATCH_H

#include "approach.h"

#define NO_MATCH 1e30f

// Equal features come before any distance, and distance then breaks ties between them.
INLINE wide match_cost(wide square_distance, wide_word feature, wide_word old_feature, wide_mask possible)
{
    const wide_mask same =
        mask_but(word_equal(feature, old_feature), word_equal(feature, word_splat(ABUT_NO_FEATURE)));
    const wide cost = wide_select(same, wide_div(wide_splat(-1), wide_add(wide_splat(1), square_distance)),
                                  square_distance);
    return wide_select(possible, cost, wide_splat(NO_MATCH));
}

// Pairs off the cheapest first, so that one old point seeds at most one new one. cost[new][old] is used up.
// Gives the CONTACT_MATCHED bits.
INLINE wide_word match_points(wide cost[][MAX_POINTS], size_t points, size_t old_points,
                              const wide *old_impulse, wide *impulse)
{
    wide_word matched = word_splat(0);
    for (size_t round = 0; round < points && round < old_points; round++) {
        wide best = wide_splat(NO_MATCH), seed = wide_zero();
        wide_word chosen = word_splat(0); // a bit for the new point, and one for the old
        for (size_t i = 0; i < points; i++)
            for (size_t old = 0; old < old_points; old++) {
                const wide_mask better =
                    mask_and(wide_less(cost[i][old], best), word_lacks(matched, 1U << i | 16U << old));
                best = wide_select(better, cost[i][old], best);
                seed = wide_select(better, old_impulse[old], seed);
                chosen = word_select(better, word_splat(1U << i | 16U << old), chosen);
            }
        for (size_t i = 0; i < points; i++)
            impulse[i] = wide_select(word_lacks(chosen, 1U << i), impulse[i], seed);
        matched = word_or(matched, chosen);
    }
    return word_shift_up(word_and(matched, word_splat(15)), CONTACT_MATCHED_SHIFT);
}

// The most points that any of these lanes has.
INLINE size_t most_points(const wide *separation, size_t points, wide_mask lanes)
{
    while (points > 0 && !mask_any(mask_and(lanes, wide_is_point(separation[points - 1]))))
        points--;
    return points;
}

INLINE wide_word kept_feature(wide_word feature, wide separation)
{
    return word_select(wide_is_point(separation), feature, word_splat(0));
}

#endif
