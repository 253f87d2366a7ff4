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

// A cost's last bits name its points, so that a minimum carries them too.
enum {
    OLD_POINT_BITS = 3,
    NEW_POINT_BITS = 3 << 2
};

INLINE wide tag_cost(wide cost, size_t point, size_t old)
{
    return wide_of_bits(
        word_or(word_and(word_of_bits(cost), word_splat(~(uint32_t)(OLD_POINT_BITS | NEW_POINT_BITS))),
                word_splat((uint32_t)(point << 2 | old))));
}

// Pairs off the cheapest first, so that one old point seeds at most one new one. cost[new][old] is used up.
// Gives the CONTACT_MATCHED bits.
INLINE wide_word match_points(wide cost[][MAX_POINTS], size_t points, size_t old_points,
                              const wide *old_impulse, wide *impulse)
{
    // The least that a point can cost, which is NO_MATCH once it is taken.
    wide least_new[MAX_POINTS], least_old[MAX_POINTS];
    const wide none = wide_splat(NO_MATCH);
    UNROLL
    for (size_t i = 0; i < MAX_POINTS; i++)
        least_new[i] = least_old[i] = wide_neg(none);
    for (size_t i = 0; i < points; i++)
        for (size_t old = 0; old < old_points; old++)
            cost[i][old] = tag_cost(cost[i][old], i, old);
    for (size_t round = 0; round < points && round < old_points; round++) {
        wide best = none, seed = wide_zero();
        for (size_t i = 0; i < points; i++) {
            wide own = wide_max(cost[i][0], least_old[0]);
            for (size_t old = 1; old < old_points; old++)
                own = wide_min(own, wide_max(cost[i][old], least_old[old]));
            best = wide_min(best, wide_max(own, least_new[i]));
        }
        const wide_mask found = wide_less(best, wide_splat(NO_MATCH / 2));
        for (size_t old = 0; old < old_points; old++) {
            const wide_mask chosen = word_matches(word_of_bits(best), OLD_POINT_BITS, (uint32_t)old);
            seed = wide_select(chosen, old_impulse[old], seed);
            least_old[old] = wide_select(chosen, none, least_old[old]);
        }
        for (size_t i = 0; i < points; i++) {
            const wide_mask chosen =
                mask_and(found, word_matches(word_of_bits(best), NEW_POINT_BITS, (uint32_t)i << 2));
            impulse[i] = wide_select(chosen, seed, impulse[i]);
            least_new[i] = wide_select(chosen, none, least_new[i]);
        }
    }
    wide_word matched = word_splat(0);
    for (size_t i = 0; i < points; i++)
        matched =
            word_or(matched, word_flag(wide_is_positive(least_new[i]), 1U << (CONTACT_MATCHED_SHIFT + i)));
    return matched;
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
