// Warm starting: which old point seeds each new one, and what a new manifold says about its contact.
#ifndef ABUT_CORE_MATCH_H
#define ABUT_CORE_MATCH_H

#include "approach.h"

#define NO_MATCH 1e30f
#define AGREEING_NORMALS 0.9f // the least dot product of an old and a new normal
#define SQUEEZE 0.25f         // of a shape's thickness: a load seldom sinks it further
#define EASED_SLOPS 0.01f     // an overlap that is as good as gone
#define HELD_NORMALS 0.998f   // likewise, for a caller's manifold to give way to the resting one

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

// What the core needs to know of a new manifold.
typedef struct wide_news {
    uint32_t lanes; // that are stored
    wide_word state, matched;
    wide_mask held, on_tile;
    wide squeeze;        // an overlap that its load may account for
    wide closing, slack; // as they go in the record
    wide swing[2];
    wide slip, spin; // of one side against the other, and of the faster; 0 for a caller's manifold
} wide_news;

// A contact that moves this fast would fail the next tick's refresh, so it is spared that.
INLINE wide_mask is_brisk(const step *step, const wide_news *news, const wide *separation, size_t points)
{
    const wide_mask present = wide_is_point(separation[0]),
                    loose = mask_but(present, wide_is_point(separation[points / 2]));
    const wide time =
        wide_select(loose, wide_splat(step->horizon / LOOSE_FRACTION), wide_splat(step->horizon));
    return mask_or(wide_greater(wide_mul(time, news->slip), news->slack),
                   mask_and(present, wide_greater(wide_mul(time, news->spin), wide_splat(2 * FIRM_TURN))));
}

// Lanes that are not stored write back what they had. Padding repeats the first lane, so that one goes last.
INLINE void put_states(abut_solver *solver, tally *tally, const pair_lanes *lanes, const wide_news *news,
                       wide_word geometry)
{
    const wide_word kept = word_and(news->state, word_splat(~(uint32_t)(CONTACT_GEOMETRY | CONTACT_STALE))),
                    state = word_select(mask_of_bits(news->lanes), word_or(kept, geometry), news->state),
                    scheduled = word_splat(CONTACT_GEOMETRY & CONTACT_SCHEDULED);
    contact_head *heads = solver->contacts.head.items;
    uint32_t states[LANES];
    word_store(states, state);
    UNROLL
    for (size_t i = 1; i <= LANES; i++)
        heads[lanes->slot[LANES - i]].state = states[LANES - i];
    const bool alike = mask_all(word_equal(word_and(state, scheduled), word_and(news->state, scheduled)));
    tally->contact_changes |= alike ? 0U : CONTACT_GEOMETRY & CONTACT_SCHEDULED;
    const uint32_t on_tile = news->lanes & mask_bits(news->on_tile),
                   strikes = news->lanes & mask_bits(word_has(geometry, CONTACT_STRIKE));
    tally->contact_flags |= (on_tile ? CONTACT_ON_TILE : 0U) | (strikes ? CONTACT_STRIKE : 0U);
}

INLINE void publish(abut_solver *solver, tally *tally, const pair_lanes *lanes, const wide_news *news,
                    const wide *separation, size_t points)
{
    const step *step = &solver->step;
    const wide_mask present = wide_is_point(separation[0]), several = wide_is_point(separation[1]);
    const wide_mask fast = mask_and(present, wide_greater(news->closing, wide_splat(step->impact_speed)));
    const wide least = least_of(separation, points);
    const wide_mask lands = mask_and(present, wide_less(least, wide_times(step->horizon, news->closing)));
    const wide_mask lands_flat =
        mask_and(mask_and(lands, several), mask_splat(solver->dimension->solves_impacts_apart));
    const wide_mask strikes = mask_and(
        lands, wide_greater(wide_times(solver->tick.dt / SLACKS_A_STRIKE, news->closing), news->slack));
    wide_word geometry = word_or(
        word_or(word_flag(present, CONTACT_POINTS), word_flag(several, CONTACT_MULTI)), news->matched);
    const wide_mask hard = mask_and(fast, mask_or(word_has(news->state, CONTACT_BOUNCY), lands_flat));
    // Once an overlap is being eased, that goes on to its end, or until it settles under a load.
    const wide eased =
        wide_select(wide_is_positive(news->squeeze), sunk_depth(step), wide_splat(EASED_SLOPS * step->slop));
    const wide_mask sunk = wide_less(least, wide_neg(wide_select(word_has(news->state, CONTACT_IMPACT), eased,
                                                                 wide_max(news->squeeze, sunk_depth(step)))));
    geometry = word_or(geometry, word_or(word_flag(mask_or(hard, sunk), CONTACT_IMPACT),
                                         word_flag(news->on_tile, CONTACT_ON_TILE)));
    geometry =
        word_or(geometry,
                word_or(word_flag(mask_and(strikes, word_lacks(news->state, CONTACT_GIVEN)), CONTACT_STRIKE),
                        word_flag(news->held, CONTACT_RECYCLED)));

    geometry = word_or(geometry, word_flag(is_brisk(step, news, separation, points), CONTACT_STALE));

    put_states(solver, tally, lanes, news, geometry);
    UNROLL
    for (size_t i = 0; i < points; i++) {
        tally->points += count_bits(news->lanes & mask_bits(wide_is_point(separation[i])));
        tally->matched_points += count_bits(
            news->lanes & ~mask_bits(word_lacks(news->matched, 1U << (CONTACT_MATCHED_SHIFT + i))));
    }
}

// Its closing speed, slack and swings are for the caller to fill.
INLINE void begin_news(const pair_lanes *lanes, wide_news *news)
{
    news->lanes = first_lanes(lanes->count);
    news->state = word_load(lanes->state);
    news->matched = word_splat(0);
    news->held = news->on_tile = mask_splat(false);
    news->squeeze = wide_splat(NO_POINT);
    news->slip = news->spin = wide_zero();
}

// For a clipped pair: where `kept` is false it loses its points, and waits out `slack`. The news has the
// slip at its first point already.
INLINE void keep_points(const step *step, const wide_approach *approach, wide_mask kept, wide slack,
                        wide *separation, size_t points, wide_news *news)
{
    for (size_t i = 0; i < points; i++)
        separation[i] = wide_select(kept, separation[i], wide_splat(NO_POINT));
    news->slack = wide_select(kept, wide_times(step->margin, approach->scale), slack);
    news->slip = wide_select(kept, news->slip, approach->speed);
    news->on_tile = mask_and(kept, approach->on_seams);
    news->swing[0] = approach->swing[0];
    news->swing[1] = approach->swing[1];
}

// A pair that carried load and is still close is no ghost, and a sensor pushes nothing: neither is swept.
INLINE wide_mask is_trusted(const wide_news *news, const wide_approach *approach, const wide_sample *sample,
                            size_t points, wide load)
{
    const wide_mask close =
        mask_and(sample->has_points, wide_less(least_of(sample->separation, points), approach->near));
    return mask_or(mask_and(wide_is_positive(load), close), word_has(news->state, CONTACT_SENSOR));
}

// Judges a clipped pair that carried `load` in the last tick. Gives the lanes that must be swept instead.
INLINE uint32_t keep_clipped(const step *step, const wide_approach *approach, const wide_sample *sample,
                             wide load, wide *separation, size_t points, wide_news *news)
{
    const wide_judgement judgement =
        judge(step, approach, sample, points, is_trusted(news, approach, sample, points, load));
    const uint32_t to_sweep = news->lanes & mask_bits(judgement.sweep);
    news->lanes &= ~to_sweep;
    news->squeeze = wide_keep(wide_is_positive(load), wide_times(SQUEEZE, approach->thickness));
    news->closing = fastest_closing(sample, points);
    keep_points(step, approach, judgement.keep, judgement.slack, separation, points, news);
    return to_sweep;
}

// For a swept pair. A miss on a kicked path changes nothing.
INLINE void keep_hits(const step *step, const sweeper *sweeper, const wide_swept *swept, wide *separation,
                      wide_news *news)
{
    memcpy(separation, swept->separation, sweeper->points * sizeof *separation);
    news->squeeze = wide_zero();
    if (sweeper->kicked)
        news->lanes &= mask_bits(swept->hit);
    keep_points(step, &sweeper->approach, swept->hit, slack_when_close(step, &sweeper->approach), separation,
                sweeper->points, news);
}

INLINE wide_word kept_feature(wide_word feature, wide separation)
{
    return word_select(wide_is_point(separation), feature, word_splat(0));
}

// For a caller's manifold, whose only known size is that of its patch.
INLINE void size_by_patch(const abut_solver *solver, wide patch, wide_news *news)
{
    news->slack = wide_times(
        solver->step.margin,
        wide_min(wide_times(0.5f / (SMALL_SHAPE * solver->options.length_unit), patch), wide_splat(1)));
    news->swing[0] = news->swing[1] = patch;
}

INLINE void unswap_swings(wide_news *news, wide_mask swapped)
{
    const wide first = news->swing[0];
    news->swing[0] = wide_select(swapped, news->swing[1], first);
    news->swing[1] = wide_select(swapped, first, news->swing[1]);
}

#endif
