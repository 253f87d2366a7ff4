// A speculative contact is a half-space, so on its own it also stops a body at corners that it would pass,
// such as the edge of the next tile in a floor. So the pair is advanced to the time at which its rows predict
// an overlap,
//     t += min over points of (separation + 2 depth) / closing,
// and clipped again. It hits only if it does come to overlap by more than a graze.
#include "sweep.h"

#define NEVER 1e30f

// From a side's centre of mass to its shape's centre, or 0 if that is beyond the shape's reach.
INLINE wide short_arm(const wide_approach *approach, size_t side)
{
    const wide arm = wide_sub(approach->extent[side], approach->reach[side]);
    return wide_keep(wide_less(arm, approach->reach[side]), arm);
}

// A far point may lie well to one side of the shape, where its spin hides how fast the whole is closing. So a
// step takes the centres no further than the gap, and half way through the thinner shape.
INLINE wide longest_wait(const tick_params *params, const sweeper *sweeper, const wide_sample *sample,
                         uint32_t steps)
{
    const wide_approach *approach = &sweeper->approach;
    // Between two steps, a shape that whirls may swing to the other side of its centre of mass.
    const wide arm =
        wide_keep(whirls(params, approach), wide_select(wide_less(approach->reach[1], approach->reach[0]),
                                                        short_arm(approach, 1), short_arm(approach, 0)));
    const wide gap = wide_positive_part(
                   wide_sub(least_of(sample->separation, sweeper->points), wide_times(2, arm))),
               closing = wide_sub(wide_mul(arm, approach->spin), sample->centres_opening);
    // A corner that lingers at the surface must not use up the steps, so the later ones double.
    const float growth = (float)(1U << (steps - at_most(steps, SHORT_SWEEP_STEPS)));
    const wide inside =
        wide_times(growth, wide_max(wide_times(0.5f, approach->thickness), wide_times(2, approach->depth)));
    return wide_select(wide_is_positive(closing), wide_div_or_zero(wide_add(gap, inside), closing),
                       wide_splat(NEVER));
}

// For this long the smaller shape is out of reach, however it turns.
INLINE wide time_out_of_reach(const sweeper *sweeper, const wide_sample *sample)
{
    const wide_approach *approach = &sweeper->approach;
    const wide_mask of_b = wide_less(approach->extent[1], approach->extent[0]);
    const wide extent = wide_min(approach->extent[0], approach->extent[1]),
               arm = wide_sub(extent, wide_select(of_b, approach->reach[1], approach->reach[0]));
    const wide closing =
        wide_sub(wide_add_mul(wide_select(of_b, approach->own_tip_speed[0], approach->own_tip_speed[1]), arm,
                              approach->spin),
                 sample->centres_opening);
    const wide gap = wide_sub(wide_sub(least_of(sample->separation, sweeper->points), extent), arm);
    return wide_keep(wide_is_positive(closing), wide_div_or_zero(gap, closing));
}

// The time until the first point overlaps by twice the depth of a graze.
static wide time_to_overlap(const tick_params *params, const sweeper *sweeper, const wide_sample *sample,
                            uint32_t steps)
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
    const wide most = longest_wait(params, sweeper, sample, steps);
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
    if (!mask_any(too_fast))
        return soonest;
    const wide even = wide_min(wide_splat(params->horizon / (float)EVEN_SWEEP_STEPS), most);
    return wide_select(too_fast, wide_max(even, time_out_of_reach(sweeper, sample)), soonest);
}

// A shape that comes out through a one-sided face overlaps it all at once, and has not hit it. Its points
// are all opening, and its rows say that it began behind the face.
INLINE wide_mask has_emerged(const sweeper *sweeper, const wide_sample *sample, wide time)
{
    const wide closing = fastest_closing(sample, sweeper->points),
               start = wide_add_mul(least_of(sample->separation, sweeper->points), closing, time);
    return mask_and(mask_and(sample->has_points, wide_is_negative(closing)),
                    wide_less(start, wide_times(-0.5f, sweeper->approach.thickness)));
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

    const wide_mask whirling = whirls(params, approach);
    // One that overlaps already is here only for its guard.
    swept->hit = mask_but(mask_and(mask_and(sweeper->wanted, sample.has_points),
                                   wide_at_most(least_now, wide_neg(approach->depth))),
                          mask_splat(sweeper->redirected));
    wide_mask open = mask_but(sweeper->wanted, swept->hit);
    for (uint32_t steps = 1; steps <= MOST_SWEEP_STEPS; steps++) {
        const wide wait = time_to_overlap(params, sweeper, &sample, steps);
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
        const wide_mask approached =
            mask_and(mask_and(whirling, sample.has_points), wide_is_negative(sample.centres_opening));
        const wide_mask had_points = sample.has_points;
        time = next;
        sweeper->wanted = open;
        sweeper->sample(sweeper, &time, &push, &sample);

        const wide least = least_of(sample.separation, points);
        const wide_mask ends = mask_or(wide_at_least(time, end), mask_splat(steps == MOST_SWEEP_STEPS));
        const wide_mask last = mask_or(mask_not(follows), ends);
        const wide_mask closes = wide_is_positive(fastest_closing(&sample, points));
        open = mask_but(open, mask_and(mask_but(follows, had_points), has_emerged(sweeper, &sample, time)));
        const wide_mask held =
            mask_but(mask_and(mask_and(ends, closes), wide_at_most(least, enough)), pushed);
        const wide_mask hit = mask_and(mask_and(open, sample.has_points),
                                       mask_or(wide_less(least, wide_neg(approach->depth)), held));
        // A shape that whirls may be found beyond the middle of a thin wall. The sample before is kept then.
        const wide_mask overshot = mask_and(approached, wide_is_positive(sample.centres_opening)),
                        kept = mask_and(
                            follows,
                            mask_or(mask_but(hit, overshot),
                                    mask_but(mask_and(open, mask_and(whirling, sample.has_points)), hit)));
        if (mask_any(kept)) {
            sweeper->keep(sweeper, mask_bits(kept));
            rewind_sample(points, &sample, time, floor, kept, swept);
        }
        swept->hit = mask_or(swept->hit, hit);
        open = mask_but(open, mask_or(hit, last));
    }
}

void KERNEL(abut_guard_centre)(const tick_params *params, sweeper *sweeper, const wide_swept *swept,
                               const wide_centre *centre, wide *separation)
{
    const wide_approach *approach = &sweeper->approach;
    const wide thickness = wide_select(wide_less(approach->reach[1], approach->reach[0]),
                                       approach->own_thickness[1], approach->own_thickness[0]);
    const wide room = wide_sub(centre->height, wide_times(0.5f, thickness));
    const wide start = wide_sub(wide_add_mul(room, centre->closing, swept->time), centre->lag);
    wide_mask guarded = mask_and(
        mask_and(swept->hit, mask_or(centre->exposed, whirls(params, approach))),
        mask_and(wide_is_positive(wide_min(centre->height, thickness)),
                 wide_less(wide_add(start, centre->lag), wide_times(params->horizon, centre->closing))));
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
