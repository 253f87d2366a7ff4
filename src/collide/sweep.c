// A speculative contact is a half-space, so on its own it also stops a body at corners that it would pass,
// such as the edge of the next tile in a floor. So the pair is advanced to the time at which its rows predict
// an overlap,
//     t += min over points of (separation + 2 depth) / closing,
// and clipped again. It hits only if it does come to overlap by more than a graze.
#include "sweep.h"

#define NEVER 1e30f

// The time until the first point overlaps by twice the depth of a graze.
static wide time_to_overlap(const tick_params *params, const sweeper *sweeper, const wide_sample *sample)
{
    const wide_approach *approach = &sweeper->approach;
    wide soonest = wide_splat(NEVER);
    for (size_t i = 0; i < sweeper->points; i++) {
        const wide_mask closes =
            mask_and(wide_is_point(sample->separation[i]),
                     wide_greater(sample->closing[i], wide_splat(CREEP_SLOPS * params->slop)));
        const wide distance =
            wide_positive_part(wide_add(sample->separation[i], wide_times(2, approach->depth)));
        soonest = wide_select(closes, wide_min(soonest, wide_div(distance, sample->closing[i])), soonest);
    }
    // A far point may lie well to one side of the shape, where its spin hides how fast the whole is closing.
    const wide stride =
        wide_add(wide_positive_part(least_of(sample->separation, sweeper->points)),
                 wide_max(wide_times(0.5f, approach->thickness), wide_times(2, approach->depth)));
    const wide most = wide_select(wide_is_negative(sample->centres_opening),
                                  wide_div(stride, wide_neg(sample->centres_opening)), wide_splat(NEVER));
    soonest = wide_select(wide_less(soonest, wide_splat(NEVER)), wide_min(soonest, most), soonest);
    // Touching, but without points: a triangle's neighbour has the contact here, so stride on.
    const wide_mask hidden = mask_but(wide_less(sample->separation[0], approach->depth), sample->has_points);
    soonest = wide_select(hidden, wide_max(soonest, wide_div_or_zero(approach->thickness, approach->speed)),
                          soonest);
    soonest =
        wide_select(approach->spinning,
                    wide_min(soonest, wide_div_or_zero(wide_splat(SWEEP_TURN), approach->spin)), soonest);
    // Some bodies turn too fast for the steps to follow. They must reach the end of its path all the same.
    const wide_mask too_fast = mask_and(
        approach->spinning,
        wide_greater(approach->spin, wide_splat(SWEEP_TURN * (float)MOST_SWEEP_STEPS / params->horizon)));
    return wide_select(too_fast, wide_min(wide_splat(params->horizon / (float)EVEN_SWEEP_STEPS), most),
                       soonest);
}

// Takes a sample's separations back to the start of the tick, along its own rows.
static void rewind_sample(size_t points, const wide_sample *sample, wide time, wide least_now,
                          wide_mask lanes, wide_swept *swept)
{
    wide least = wide_splat(NO_POINT);
    for (size_t i = 0; i < points; i++) {
        const wide before = wide_max(
            wide_sub(wide_add_mul(sample->separation[i], sample->closing[i], time), sample->lag), least_now);
        const wide separation =
            wide_select(wide_is_point(sample->separation[i]), before, wide_splat(NO_POINT));
        const wide_mask first = mask_and(lanes, wide_less(separation, least));
        least = wide_min(separation, least);
        swept->shift =
            wide_select(first, wide_times(0.5f, wide_sub(separation, sample->separation[i])), swept->shift);
        swept->separation[i] = wide_select(lanes, separation, swept->separation[i]);
    }
    swept->time = wide_select(lanes, time, swept->time);
}

void KERNEL(abut_sweep)(const tick_params *params, sweeper *sweeper, const wide_sample *first,
                        wide_swept *swept)
{
    const wide_approach *approach = &sweeper->approach;
    const size_t points = sweeper->points;
    wide time = sweeper->start;
    wide_sample sample = *first;
    sweeper->keep(sweeper, ALL_LANES);
    memcpy(swept->separation, sample.separation, sizeof swept->separation);
    swept->shift = wide_zero();
    swept->time = time;
    swept->hit = mask_splat(false);

    // A pair that is not closing is pushed together instead: a thin patch gives way, and a real one does not.
    const wide least_now = least_of(sample.separation, points),
               floor = sweeper->redirected ? wide_zero() : wide_min(least_now, wide_zero());
    const wide_mask not_closing =
        wide_at_most(fastest_closing(&sample, points), wide_splat(CREEP_SLOPS * params->slop));
    // One that spins is followed all the same, unless it is touching already, as a top is.
    const wide_mask turns_in = mask_and(approach->spinning, wide_greater(least_now, approach->depth));
    const wide_mask pushed = mask_but(mask_and(not_closing, sample.has_points),
                                      mask_or(turns_in, mask_splat(sweeper->redirected)));
    const wide_mask follows = mask_but(mask_or(approach->fast, mask_splat(sweeper->redirected)), pushed);
    // The path runs a little past the tick, so that a graze which begins at its very end shows too.
    const wide beyond = wide_div_or_zero(
        wide_max(wide_times(0.25f, approach->thickness), wide_times(4, approach->depth)), approach->speed);
    const wide end =
        wide_add(wide_splat(params->horizon), wide_select(approach->spinning, wide_zero(), beyond));
    const wide push = wide_keep(pushed, wide_add(least_now, wide_times(2, approach->depth)));

    wide_mask open = sweeper->wanted;
    for (uint32_t steps = 1; steps <= MOST_SWEEP_STEPS; steps++) {
        const wide wait = time_to_overlap(params, sweeper, &sample);
        open = mask_and(open, mask_or(pushed, wide_less(wait, wide_splat(NEVER))));
        // Without points, the sample's closing speed is a bound, and may show that the gap outlasts the tick.
        const wide left = wide_positive_part(wide_sub(wide_splat(params->horizon), time));
        open = mask_and(
            open, mask_or(sample.has_points, wide_less(least_after(&sample, 1, left), approach->depth)));
        if (!mask_any(open))
            break;
        const wide next = wide_select(mask_but(open, pushed), wide_min(wide_add(time, wait), end), time);
        // Where the path ends first, it is a hit if the pair closed by at least half of what its rows
        // predicted.
        const wide predicted =
            wide_add(least_of(sample.separation, points), least_after(&sample, points, wide_sub(next, time)));
        const wide enough = wide_add(wide_times(0.5f, predicted), wide_times(0.125f, approach->depth));
        time = next;
        sweeper->wanted = open;
        sweeper->sample(sweeper, &time, &push, &sample);

        const wide least = least_of(sample.separation, points);
        const wide_mask ends = mask_or(wide_at_least(time, end), mask_splat(steps == MOST_SWEEP_STEPS));
        const wide_mask last = mask_or(mask_not(follows), ends);
        const wide_mask closes = wide_is_positive(fastest_closing(&sample, points));
        const wide_mask held =
            mask_but(mask_and(mask_and(ends, closes), wide_at_most(least, enough)), pushed);
        const wide_mask hit = mask_and(mask_and(open, sample.has_points),
                                       mask_or(wide_less(least, wide_neg(approach->depth)), held));
        if (mask_any(mask_and(hit, follows))) {
            sweeper->keep(sweeper, mask_bits(mask_and(hit, follows)));
            rewind_sample(points, &sample, time, floor, mask_and(hit, follows), swept);
        }
        swept->hit = mask_or(swept->hit, hit);
        open = mask_but(open, mask_or(hit, last));
    }
}

void KERNEL(abut_guard_centre)(const tick_params *params, sweeper *sweeper, const wide_swept *swept,
                               const wide_centre *centre, wide *separation)
{
    const wide room = wide_sub(centre->height, wide_times(0.5f, sweeper->approach.thickness));
    const wide start = wide_sub(wide_add_mul(room, centre->closing, swept->time), centre->lag);
    wide_mask guarded =
        mask_and(mask_and(swept->hit, centre->exposed),
                 mask_and(wide_is_positive(room), wide_less(wide_add(start, centre->lag),
                                                            wide_times(params->horizon, centre->closing))));
    if (mask_any(guarded)) {
        // Pushed in most of the way, the shape overlaps a wall that deeply, but not a peg that it only clips.
        const wide push = wide_times(0.75f, centre->height);
        wide_sample sample;
        sweeper->wanted = guarded;
        sweeper->sample(sweeper, &swept->time, &push, &sample);
        guarded = mask_and(guarded,
                           wide_less(least_of(sample.separation, sweeper->points), wide_times(-0.9f, push)));
    }
    *separation = wide_select(guarded, wide_positive_part(start), wide_splat(NO_POINT));
}
