// What a new manifold says about its contact.
#ifndef ABUT_COLLIDE_UPDATE_H
#define ABUT_COLLIDE_UPDATE_H

#include "contacts/unload.h"
#include "sweep.h"
#include "tuning/stacks.h"
#include "tuning/turning.h"

// What the core needs to know of a new manifold.
typedef struct manifold_update {
    uint32_t lanes; // that are stored
    wide_word state, matched;
    wide_mask held; // a caller's manifold was replaced by the resting one
    wide_mask on_tile;
    wide_mask dwarfs[2]; // both sides are dynamic, and this one is much the larger
    wide loaded_overlap; // an overlap that its load may account for
    wide closing, slack; // as they go in the record
    wide extent[2];
    wide slip, spin; // of one side against the other, and of the faster; 0 for a caller's manifold
} manifold_update;

// A contact that moves this fast could not be recycled in the next tick, so that is not tried.
INLINE wide_mask is_too_fast_to_recycle(const tick_params *params, const manifold_update *update,
                                        const wide *separation, size_t points)
{
    const wide_mask present = wide_is_point(separation[0]),
                    loose = mask_and(mask_but(present, wide_is_point(separation[points / 2])),
                                     word_lacks(update->state, CONTACT_LEAF));
    const wide time =
        wide_select(loose, wide_splat(params->horizon / LOOSE_FRACTION), wide_splat(params->horizon));
    return mask_or(wide_greater(wide_mul(time, update->slip), update->slack),
                   mask_and(present, wide_greater(wide_mul(time, update->spin), wide_splat(2 * FIRM_TURN))));
}

// Lanes that are not stored write back what they had.
INLINE void store_states(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const manifold_update *update, wide_word geometry)
{
    const wide_word kept = word_and(update->state, word_splat(~(uint32_t)(CONTACT_GEOMETRY | CONTACT_STALE))),
                    state = word_select(mask_of_bits(update->lanes), word_or(kept, geometry), update->state),
                    scheduled = word_splat(CONTACT_GEOMETRY & CONTACT_SCHEDULED);
    put_states(view->contacts, lanes->slot, state);
    const bool alike = mask_all(word_equal(word_and(state, scheduled), word_and(update->state, scheduled)));
    counts->contact_changes |= alike ? 0U : CONTACT_GEOMETRY & CONTACT_SCHEDULED;
    const uint32_t on_tile = update->lanes & mask_bits(update->on_tile),
                   hits_hard = update->lanes & mask_bits(word_has(geometry, CONTACT_HARD_HIT));
    counts->contact_flags |= (on_tile ? CONTACT_ON_TILE : 0U) | (hits_hard ? CONTACT_HARD_HIT : 0U);
}

// Once the records and the states are stored. Few contacts both open fast and have inherited a load.
INLINE void note_releases(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                          uint32_t opening, size_t points)
{
    const dimension *dimension = view->env->dimension;
    const wide_quad impulse = wide_gather(view->contacts->record.items + dimension->impulses_at, lanes->slot,
                                          dimension->record_floats);
    const wide load = sum_of((const wide[]){impulse.x, impulse.y, impulse.z, impulse.w}, points);
    FOR_EACH_LANE (lane, opening & mask_bits(wide_is_positive(load)))
        counts->releasing |=
            abut_is_releasing(&(unload_view){view->params, view->bodies, view->contacts}, lanes->slot[lane]);
}

// A narrow phase that reports only overlaps gives itself away by a new point that came slowly and overlaps
// already. It is cleared by any point that it reports across a gap. Nothing is learnt from bodies that were
// just placed, nor from a resting manifold, whose mark the stacks do not look at again.
INLINE wide_mask is_unforeseen(const collide_view *view, const pair_lanes *lanes,
                               const manifold_update *update, const wide *separation, size_t points)
{
    const wide_mask was = word_matches(update->state, CONTACT_UNFORESEEN, CONTACT_UNFORESEEN),
                    open = mask_but(word_has(update->state, CONTACT_GIVEN), update->held);
    if (!mask_any(open))
        return was;
    const float unit = view->env->length_unit;
    wide_mask late = mask_splat(false), early = late;
    UNROLL
    for (size_t i = 0; i < points; i++) {
        late = mask_or(late, mask_and(word_lacks(update->matched, 1U << (CONTACT_MATCHED_SHIFT + i)),
                                      wide_less(separation[i], wide_splat(-UNFORESEEN_OVERLAP * unit))));
        early = mask_or(early, mask_and(wide_is_point(separation[i]),
                                        wide_greater(separation[i], wide_splat(FORESEEN_GAP * unit))));
    }
    late = mask_and(late, wide_less(wide_times(view->params->tick.dt, update->closing),
                                    wide_splat(FORESEEABLE_TRAVEL * unit)));
    for (size_t side = 0; side < 2 && mask_any(late); side++)
        late = mask_but(late, word_has(gather_words(view->bodies->flags.items, lanes->row[side]), BODY_NEW));
    return mask_or(mask_but(was, mask_and(open, early)), mask_but(mask_and(open, late), early));
}

// Derives the contact's state from its new manifold.
INLINE void store_update(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const manifold_update *update, const wide *separation, size_t points)
{
    const tick_params *params = view->params;
    const wide_mask present = wide_is_point(separation[0]), several = wide_is_point(separation[1]);
    const wide_mask fast = mask_and(present, wide_greater(update->closing, wide_splat(params->impact_speed)));
    const wide least = least_of(separation, points);
    const wide_mask lands = mask_and(present, wide_less(least, wide_times(params->horizon, update->closing)));
    const wide_mask lands_flat =
        mask_and(mask_and(lands, several), mask_splat(view->env->dimension->has_block_solver));
    const wide_mask hits_hard =
        mask_and(lands, wide_greater(wide_times(view->params->tick.dt / HARD_HIT_SLACKS, update->closing),
                                     update->slack));
    wide_word geometry = word_or(
        word_or(word_flag(present, CONTACT_POINTS), word_flag(several, CONTACT_MULTI)), update->matched);
    // The last substep of a landing may leave a little of its gap, and of its speed, for the next tick.
    const wide_mask still_lands =
        mask_and(mask_and(lands_flat, word_has(update->state, CONTACT_IMPACT)), wide_is_positive(least));
    const wide_mask hard =
        mask_or(mask_and(fast, mask_or(word_has(update->state, CONTACT_BOUNCY), lands_flat)), still_lands);
    // An overlap stays deep until it is resolved, or settles under a load.
    const wide deep_overlap = wide_splat(DEEP_OVERLAP_SLOPS * params->slop);
    const wide resolved = wide_select(wide_is_positive(update->loaded_overlap), deep_overlap,
                                      wide_splat(RESOLVED_OVERLAP_SLOPS * params->slop));
    const wide_mask deep =
        wide_less(least, wide_neg(wide_select(word_has(update->state, CONTACT_UNSETTLED), resolved,
                                              wide_max(update->loaded_overlap, deep_overlap))));
    geometry = word_or(
        geometry,
        word_or(word_or(word_flag(hard, CONTACT_IMPACT), word_flag(deep, CONTACT_DEEP)),
                word_flag(mask_or(update->on_tile, is_unforeseen(view, lanes, update, separation, points)),
                          CONTACT_ON_TILE)));
    geometry = word_or(
        geometry,
        word_or(word_flag(mask_and(hits_hard, word_lacks(update->state, CONTACT_GIVEN)), CONTACT_HARD_HIT),
                word_flag(update->held, CONTACT_RECYCLED)));

    geometry = word_or(geometry,
                       word_flag(is_too_fast_to_recycle(params, update, separation, points), CONTACT_STALE));

    store_states(view, counts, lanes, update, geometry);
    const uint32_t opening =
        update->lanes &
        mask_bits(mask_and(present, wide_less(update->closing, wide_splat(-params->impact_speed))));
    if (opening)
        note_releases(view, counts, lanes, opening, points);
    UNROLL
    for (size_t i = 0; i < points; i++) {
        counts->points += count_bits(update->lanes & mask_bits(wide_is_point(separation[i])));
        counts->matched_points += count_bits(
            update->lanes & ~mask_bits(word_lacks(update->matched, 1U << (CONTACT_MATCHED_SHIFT + i))));
    }
}

// Its closing speed, slack and extents are for the caller to fill.
INLINE void begin_update(const pair_lanes *lanes, manifold_update *update)
{
    update->lanes = first_lanes(lanes->count);
    update->state = word_load(lanes->state);
    update->matched = word_splat(0);
    update->held = update->on_tile = update->dwarfs[0] = update->dwarfs[1] = mask_splat(false);
    update->loaded_overlap = wide_splat(NO_POINT);
    update->slip = update->spin = wide_zero();
}

// For a clipped pair: where `kept` is false it loses its points, and is not clipped again until its
// bodies have moved by `slack`. The update has the slip at its first point already.
INLINE void keep_points(const tick_params *params, const wide_approach *approach, wide_mask kept, wide slack,
                        wide *separation, size_t points, manifold_update *update)
{
    for (size_t i = 0; i < points; i++)
        separation[i] = wide_select(kept, separation[i], wide_splat(NO_POINT));
    update->slack = wide_select(kept, wide_times(params->margin, approach->scale), slack);
    update->slip = wide_select(kept, update->slip, approach->speed);
    update->on_tile = mask_and(kept, approach->with_tile);
    const wide_mask dynamic = mask_but(kept, mask_or(approach->non_dynamic[0], approach->non_dynamic[1]));
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide other = wide_max(approach->extent[1 - side], approach->own_thickness[1 - side]);
        update->dwarfs[side] =
            mask_and(dynamic, wide_greater(approach->extent[side], wide_times(PADDLE_SIZE_RATIO, other)));
    }
    // A manifold's drift is measured at its first point, so only the shapes' own sizes add to it.
    update->extent[0] = wide_select(kept, approach->reach[0], approach->extent[0]);
    update->extent[1] = wide_select(kept, approach->reach[1], approach->extent[1]);
}

// A pair that carried load and is still close is no ghost collision, so it is not swept. A sensor is swept
// only if it is apart and fast, when the other shape could cross it between two clips.
INLINE wide_mask is_trusted(const manifold_update *update, const wide_approach *approach,
                            const wide_sample *sample, size_t points, wide load)
{
    const wide least = least_of(sample->separation, points);
    const wide_mask close = mask_and(sample->has_points, wide_less(least, approach->near));
    return mask_or(
        mask_and(wide_is_positive(load), close),
        mask_but(word_has(update->state, CONTACT_SENSOR), mask_but(approach->fast, wide_is_negative(least))));
}

// The lanes whose load vouches for nothing unless their normal is still the same: a body that rested on the
// edge of a tile may now face its side.
INLINE wide_mask may_have_tripped(const wide_approach *approach, wide load)
{
    return mask_and(mask_and(approach->with_tile, approach->sharp),
                    mask_and(approach->fast, wide_is_positive(load)));
}

// `cosine` is between the old and the new normal, whose sides may be swapped.
INLINE wide load_if_agreeing(wide_mask suspect, wide cosine, wide load)
{
    return wide_keep(mask_not(mask_and(suspect, wide_within(cosine, AGREEING_NORMALS))), load);
}

// Decides on a clipped pair that carried `load` in the last tick. Gives the lanes that must be swept instead.
INLINE uint32_t keep_clipped(const tick_params *params, const wide_approach *approach,
                             const wide_sample *sample, wide load, wide *separation, size_t points,
                             manifold_update *update)
{
    const wide_decision decision =
        decide(params, approach, sample, points, is_trusted(update, approach, sample, points, load));
    const wide_mask unguarded =
        mask_and(whirls_in(params, approach, sample), word_lacks(update->state, CONTACT_SENSOR));
    const uint32_t to_sweep = update->lanes & mask_bits(mask_or(decision.sweep, unguarded));
    update->lanes &= ~to_sweep;
    update->loaded_overlap =
        wide_keep(wide_is_positive(load), wide_times(LOADED_OVERLAP, approach->thickness));
    update->closing = fastest_closing(sample, points);
    keep_points(params, approach, decision.keep, decision.slack, separation, points, update);
    return to_sweep;
}

// For a swept pair. A miss on the path after a hard hit changes nothing.
INLINE void keep_hits(const tick_params *params, const sweeper *sweeper, const wide_swept *swept,
                      wide *separation, manifold_update *update)
{
    memcpy(separation, swept->separation, sweeper->points * sizeof *separation);
    update->loaded_overlap = wide_zero();
    if (sweeper->redirected)
        update->lanes &= mask_bits(swept->hit);
    keep_points(params, &sweeper->approach, swept->hit, slack_when_close(params, &sweeper->approach),
                separation, sweeper->points, update);
}

// For a caller's manifold, whose only known size is that of its patch.
INLINE void size_by_patch(const collide_view *view, wide patch, manifold_update *update)
{
    update->slack =
        wide_times(view->params->margin,
                   wide_min(wide_times(0.5f / (SMALL_SHAPE * view->env->length_unit), patch), wide_splat(1)));
    update->extent[0] = update->extent[1] = patch;
}

INLINE void unswap_extents(manifold_update *update, wide_mask swapped)
{
    const wide first = update->extent[0];
    update->extent[0] = wide_select(swapped, update->extent[1], first);
    update->extent[1] = wide_select(swapped, first, update->extent[1]);
}

#endif
