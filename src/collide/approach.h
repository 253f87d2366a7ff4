// How a pair is closing: the margin that it is clipped with, and whether one clip can be trusted.
#ifndef ABUT_COLLIDE_APPROACH_H
#define ABUT_COLLIDE_APPROACH_H

#include "pair_lanes.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

typedef struct wide_approach {
    wide extent[2]; // from each centre of mass to the farthest point of its shape's core
    wide reach[2];  // the same from the shape's own centre
    wide speed;     // no point of one shape moves faster against the other
    wide tip_speed; // the part of that which is due to spin
    wide own_tip_speed[2];
    wide spin;      // the faster side's, if that matters
    wide thickness; // of the thinner solid shape
    wide own_thickness[2];
    wide scale; // 1, or less for a small shape
    wide depth; // an overlap that is no mere graze
    wide near;  // the margin of a pair at rest
    wide margin;
    wide_mask fast, spinning; // moves more than the margin in a tick; on a path that bends
    wide_mask with_tile;      // a solid non-dynamic shape, which may be one of a row of flush tiles
    wide_mask non_dynamic[2];
    wide_mask sharp; // neither shape is rounded
} wide_approach;

// A manifold's separations at some time, and how fast each closes. Without points, the first is the gap.
typedef struct wide_sample {
    wide separation[MAX_POINTS], closing[MAX_POINTS];
    wide_mask has_points;
    wide centres_opening;
    wide lag; // along the normal: how far the path is from one that began at its present velocity
} wide_sample;

// How one side's shape turns with its body.
typedef struct wide_turning {
    wide arm; // from the centre of mass to the shape's centre
    wide spin;
    wide stray;  // how much the swing of that centre can add to the pair's speed
    wide swerve; // its acceleration
} wide_turning;

// `speed` is that of one side against the other, without their turning.
INLINE wide_approach make_approach(const collide_view *view, const pair_lanes *lanes, wide speed,
                                   const wide_turning turning[2])
{
    const tick_params *params = view->params;
    const float unit = view->env->length_unit;
    wide_approach approach = {
        .tip_speed = wide_zero(), .spin = wide_zero(), .thickness = wide_splat(MAX_LENGTH * unit)};
    wide bend = wide_zero(), radii = wide_zero(), thinnest = approach.thickness;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_quad sizes = gather_shapes(lanes->shape[side], FLOAT_AT(shape, radius));
        approach.reach[side] = sizes.y;
        approach.own_thickness[side] = sizes.z;
        approach.extent[side] = wide_add(turning[side].arm, sizes.y);
        const wide spin = turning[side].spin, rim_speed = wide_mul(sizes.y, spin),
                   tip_speed = wide_add(rim_speed, turning[side].stray);
        approach.own_tip_speed[side] = tip_speed;
        approach.tip_speed = wide_add(approach.tip_speed, tip_speed);
        approach.spin =
            wide_max(approach.spin, wide_keep(wide_greater(tip_speed, wide_splat(params->slop)), spin));
        approach.thickness =
            wide_select(wide_is_positive(sizes.z), wide_min(approach.thickness, sizes.z), approach.thickness);
        bend = wide_add(bend, wide_add_mul(turning[side].swerve, rim_speed, spin));
        radii = wide_add(radii, sizes.x);
        thinnest = wide_min(thinnest, sizes.z);
        approach.non_dynamic[side] =
            word_has(gather_words(view->bodies->flags.items, lanes->row[side]), BODY_TYPE);
    }
    approach.speed = wide_add(speed, approach.tip_speed);
    const wide_mask non_dynamic = mask_or(approach.non_dynamic[0], approach.non_dynamic[1]);
    const wide travel = wide_times(params->horizon, approach.speed);
    approach.scale = wide_clamp(wide_times(1 / (SMALL_SHAPE * unit), approach.thickness),
                                wide_splat(LEAST_SHAPE_SCALE), wide_splat(1));
    approach.sharp = wide_equal(radii, wide_zero());
    const wide graze = wide_times(GRAZE_THICKNESS, approach.thickness);
    approach.depth = wide_clamp(
        wide_select(approach.sharp, graze, wide_min(graze, wide_times(GRAZE_RADII, radii))),
        wide_splat(params->slop / SLOP_OVER_LEAST_GRAZE), wide_splat(params->slop / SLOP_OVER_MOST_GRAZE));
    approach.near =
        wide_select(non_dynamic, wide_splat(params->margin + params->fall), wide_splat(params->margin));
    approach.margin = wide_min(wide_add(approach.near, travel), wide_splat(MAX_LENGTH * unit));
    approach.fast = wide_greater(travel, wide_times(params->margin, approach.scale));
    approach.spinning = wide_greater(wide_times(params->horizon * params->horizon / 2, bend), approach.depth);
    approach.with_tile = mask_and(non_dynamic, wide_is_positive(thinnest));
    return approach;
}

// Completes a sample. Without points it closes as fast as the centres do, and the shapes can turn.
INLINE void sample_gap(const wide_approach *approach, wide gap, wide centres_opening, wide_sample *sample)
{
    sample->centres_opening = centres_opening;
    sample->has_points = wide_is_point(sample->separation[0]);
    sample->separation[0] = wide_select(sample->has_points, sample->separation[0], gap);
    sample->closing[0] =
        wide_select(sample->has_points, sample->closing[0], wide_sub(approach->tip_speed, centres_opening));
}

INLINE wide fastest_closing(const wide_sample *sample, size_t points)
{
    wide fastest = sample->closing[0];
    UNROLL
    for (size_t i = 1; i < points; i++)
        fastest =
            wide_select(wide_is_point(sample->separation[i]), wide_max(sample->closing[i], fastest), fastest);
    return fastest;
}

// The least separation after some time, if every point keeps closing as it does.
INLINE wide least_after(const wide_sample *sample, size_t points, wide time)
{
    wide after[MAX_POINTS] = {0};
    UNROLL
    for (size_t i = 0; i < points; i++)
        after[i] = wide_sub_mul(sample->separation[i], wide_positive_part(sample->closing[i]), time);
    return least_of(after, points);
}

typedef struct wide_decision {
    wide_mask keep;  // its points can come within the margin
    wide_mask sweep; // its path must be followed to tell a hit from a miss
    wide slack;      // for a pair that is not kept
} wide_decision;

INLINE wide slack_when_close(const tick_params *params, const wide_approach *approach)
{
    return wide_times(params->margin / MARGINS_A_CLOSE_SLACK, approach->scale);
}

// A body that turns this fast leaves its points behind within the tick, so they cannot keep its centre out of
// the other shape.
INLINE wide_mask whirls(const tick_params *params, const wide_approach *approach)
{
    return mask_and(approach->spinning,
                    wide_greater(approach->spin, wide_splat(WHIRLING_TURN / params->horizon)));
}

// Such a pair needs the sweep's guard, even if it is touching already.
INLINE wide_mask whirls_in(const tick_params *params, const wide_approach *approach,
                           const wide_sample *sample)
{
    const wide_mask sinks = wide_greater(wide_times(-params->horizon, sample->centres_opening),
                                         wide_times(GRAZE_THICKNESS, approach->thickness));
    return mask_and(whirls(params, approach), mask_and(sample->has_points, sinks));
}

// A pair is kept if least(separation - closing * horizon) is within the margin. It is swept if it is fast, or
// on a tile, and that prediction has it touch: a speculative contact alone could be a ghost collision.
INLINE wide_decision decide(const tick_params *params, const wide_approach *approach,
                            const wide_sample *sample, size_t points, wide_mask trusted)
{
    const wide least = least_of(sample->separation, points),
               soonest = least_after(sample, points, wide_splat(params->horizon));
    const wide_mask acts = wide_less(soonest, wide_splat(params->slop));
    const wide_mask may_miss =
        mask_and(approach->fast, mask_or(acts, mask_and(approach->spinning, sample->has_points)));
    const wide_mask closes =
        wide_greater(fastest_closing(sample, points), wide_splat(CREEP_SLOPS * params->slop));
    const wide_mask may_hit_seam = mask_and(mask_and(approach->with_tile, sample->has_points),
                                            mask_and(acts, mask_or(closes, approach->sharp)));
    return (wide_decision){
        mask_and(sample->has_points, mask_or(wide_less(soonest, approach->near), approach->spinning)),
        mask_but(mask_and(mask_or(may_miss, may_hit_seam), wide_greater(least, wide_neg(approach->depth))),
                 trusted),
        wide_max(wide_sub(least, approach->near), slack_when_close(params, approach))};
}

#endif
