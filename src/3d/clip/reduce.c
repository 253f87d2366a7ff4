// From the corners of a patch to at most four points. Of candidates that are about as good, the earliest
// wins, so rounding does not change the choice from tick to tick.
#include "patch.h"

// Twice the area to the left of a line, as a function of a point p: (to - from) × (p - from).
typedef struct area_function {
    wide x, y, offset;
} area_function;

INLINE area_function area_left_of(wide_vec3 from, wide_vec3 to, wide sign)
{
    const wide x = wide_mul(sign, wide_sub(from.y, to.y)), y = wide_mul(sign, wide_sub(to.x, from.x));
    return (area_function){x, y, wide_add_mul(wide_mul(x, from.x), y, from.y)};
}

INLINE wide area_at(area_function area, wide_vec3 at)
{
    return wide_sub(wide_add_mul(wide_mul(area.x, at.x), area.y, at.y), area.offset);
}

INLINE wide squared_across(wide_vec3 a, wide_vec3 b)
{
    const wide x = wide_sub(a.x, b.x), y = wide_sub(a.y, b.y);
    return wide_add_mul(wide_mul(x, x), y, y);
}

INLINE wide_candidate3 no_candidate(void)
{
    return (wide_candidate3){wide_zero3(), wide_splat(NO_POINT), word_splat(0)};
}

INLINE void take_if(wide_mask better, wide_candidate3 *best, const wide_candidate3 *other)
{
    best->at = wide_select3(better, other->at, best->at);
    best->separation = wide_select(better, other->separation, best->separation);
    best->feature = word_select(better, other->feature, best->feature);
}

// A point that lies d outside the others, and s above the deepest, is met after a tilt of s / d. So its
// distance counts by
//     worth = h / (h + s - tolerance),  where the height h halves it,
// with the least s that it will have within the tick.
typedef struct point_worth {
    wide_mask lanes;
    const wide_candidate3 *deepest;
    wide_vec3 tilt; // the gradient of the separation that the turn adds
    wide tolerance, halving;
} point_worth;

INLINE wide worth_of(const point_worth *worth, const wide_candidate3 *candidate)
{
    const wide now = wide_sub(wide_sub(candidate->separation, worth->deepest->separation), worth->tolerance),
               later = wide_add(now, wide_dot3(worth->tilt, wide_sub3(candidate->at, worth->deepest->at)));
    const wide height = wide_keep(mask_and(worth->lanes, wide_is_point(candidate->separation)),
                                  wide_positive_part(wide_min(now, later)));
    return wide_div(worth->halving, wide_add(worth->halving, height));
}

// The search for the candidate within the margin that has the highest score.
typedef struct point_search {
    wide_candidate3 best;
    wide least, to_beat, margin;
} point_search;

// A lane that lacks the previous point gets no further one.
INLINE point_search start_search(const wide_candidate3 *previous, wide least_score, wide margin)
{
    return (point_search){no_candidate(), least_score, wide_zero(),
                          separation_if(wide_is_point(previous->separation), margin)};
}

// The score is in proportion to a distance, or else to its square.
INLINE void try_candidate(point_search *search, const point_worth *worth, const wide_candidate3 *candidate,
                          wide score, bool squared)
{
    wide_mask better =
        mask_and(wide_at_most(candidate->separation, search->margin), wide_greater(score, search->least));
    if (mask_any(worth->lanes)) {
        const wide own = worth_of(worth, candidate);
        score = wide_mul(score, squared ? wide_mul(own, own) : own);
    }
    better = mask_and(better, wide_greater(score, search->to_beat));
    search->to_beat = wide_select(better, wide_times(SPREAD_TIE, score), search->to_beat);
    take_if(better, &search->best, candidate);
}

INLINE wide_candidate3 find_deepest(const wide_clip_input3 *input, const wide_query3 *query,
                                    const wide_candidate3 *candidates, uint32_t count)
{
    const wide tie = wide_times(DEPTH_TIE, input->tolerance);
    wide_candidate3 best = no_candidate();
    for (uint32_t i = 0; i < count; i++)
        take_if(wide_less(wide_add(candidates[i].separation, tie), best.separation), &best, &candidates[i]);

    // Across a gap, the least separation must not be more than the distance.
    const wide distance = wide_positive_part(query->axis.separation);
    best.separation = wide_select(mask_and(query->needs_point, wide_is_point(best.separation)),
                                  wide_min(best.separation, distance), best.separation);
    const wide_candidate3 none = no_candidate();
    take_if(wide_greater(best.separation, query->limit), &best, &none);
    return best;
}

void KERNEL(abut3_reduce_patch)(const wide_clip_input3 *input, const wide_query3 *query,
                                const wide_candidate3 *candidates, uint32_t count, const wide_mat3 *view,
                                wide_mask uneven, wide_candidate3 kept[4])
{
    const wide margin = input->pair->margin, spacing = wide_times(LEAST_SPACING, input->tolerance);
    kept[0] = find_deepest(input, query, candidates, count);
    kept[2] = kept[3] = no_candidate();
    point_worth worth = {.lanes = uneven, .deepest = &kept[0], .tolerance = input->tolerance};
    if (mask_any(uneven)) {
        const wide_vec3 tilt = wide_cross3(query->axis.normal, input->pair->turn);
        worth.tilt = wide_scale3(wide_splat(WORTH_TICKS), wide_unrotate3(*view, tilt));
        worth.halving = wide_splat(HALF_WORTH_SLOPS * input->pair->slop);
    }

    point_search search = start_search(&kept[0], wide_mul(spacing, spacing), margin);
    for (uint32_t i = 0; i < count; i++)
        try_candidate(&search, &worth, &candidates[i], squared_across(candidates[i].at, kept[0].at), true);
    kept[1] = search.best;
    if (input->kind_b == CAPSULE3 || !mask_any(wide_is_point(kept[1].separation)))
        return;

    const wide least_area = wide_mul(spacing, wide_sqrt(squared_across(kept[0].at, kept[1].at)));
    const area_function base = area_left_of(kept[0].at, kept[1].at, wide_splat(1));
    search = start_search(&kept[1], least_area, margin);
    for (uint32_t i = 0; i < count; i++)
        try_candidate(&search, &worth, &candidates[i], wide_abs(area_at(base, candidates[i].at)), false);
    kept[2] = search.best;
    if (!mask_any(wide_is_point(kept[2].separation)))
        return;

    const wide outward = wide_negate_if(wide_is_positive(area_at(base, kept[2].at)), wide_splat(1));
    const area_function beyond[3] = {area_left_of(kept[0].at, kept[1].at, outward),
                                     area_left_of(kept[1].at, kept[2].at, outward),
                                     area_left_of(kept[2].at, kept[0].at, outward)};
    // The second point need not be the farthest, if it was picked for its worth.
    const wide third = wide_mul(spacing, wide_sqrt(squared_across(kept[0].at, kept[2].at)));
    search = start_search(&kept[2], wide_max(least_area, wide_keep(uneven, third)), margin);
    for (uint32_t i = 0; i < count; i++) {
        const wide_vec3 at = candidates[i].at;
        const wide outside =
            wide_max(area_at(beyond[0], at), wide_max(area_at(beyond[1], at), area_at(beyond[2], at)));
        try_candidate(&search, &worth, &candidates[i], outside, false);
    }
    kept[3] = search.best;
}
