// New manifolds for a bundle of pairs: clipped where they are, or swept along their paths.
#include "core/look_ahead.h"
#include "kernels.h"
#include "match.h"
#include "trig.h"

typedef struct moving_pair {
    sweeper sweeper;
    const pair_lanes *lanes;
    float slop;
    wide_poses2 poses;
    wide_quad speed[2];
    wide_vec2 lag;
    wide_placed2 placed, kept;
} moving_pair;

INLINE void load_speeds(const abut_solver *solver, const pair_lanes *lanes, wide_quad speed[2])
{
    speed[0] = wide_gather(solver->bodies.speed.items, lanes->row[0], MOTION2_FLOATS);
    speed[1] = wide_gather(solver->bodies.speed.items, lanes->row[1], MOTION2_FLOATS);
}

INLINE wide_vec2 relative_velocity(const moving_pair *pair)
{
    return wide_sub2(wide_first2(pair->speed[1]), wide_first2(pair->speed[0]));
}

INLINE void add_kicks(const abut_solver *solver, moving_pair *pair)
{
    for (size_t side = 0; side < 2; side++) {
        const kick *kicks = solver->kicks.kick.items;
        const wide_quad kick = wide_gather(kicks->velocity, pair->lanes->row[side], KICK_FLOATS);
        const wide_vec2 lag = wide_first2(wide_gather(kicks->lag, pair->lanes->row[side], KICK_FLOATS));
        pair->speed[side].x = wide_add(pair->speed[side].x, kick.x);
        pair->speed[side].y = wide_add(pair->speed[side].y, kick.y);
        pair->lag = side ? wide_sub2(pair->lag, lag) : lag;
        pair->sweeper.start = wide_max(pair->sweeper.start, kick.w);
    }
}

static void open_pair(const abut_solver *solver, const pair_lanes *lanes, moving_pair *pair)
{
    pair->lanes = lanes;
    pair->slop = solver->step.slop;
    KERNEL(abut2_pose_shapes)(lanes, solver->bodies.frame.items, &pair->poses);
    pair->lag = wide_zero2();
    pair->sweeper.start = wide_zero();
    pair->sweeper.kicked = solver->kicks.in_use;
    load_speeds(solver, lanes, pair->speed);
    if (solver->kicks.in_use)
        add_kicks(solver, pair);
    const wide arm[2] = {wide_length2(pair->poses.arm_a), wide_length2(pair->poses.arm_b)},
               spin[2] = {wide_abs(pair->speed[0].z), wide_abs(pair->speed[1].z)};
    pair->sweeper.approach = make_approach(solver, lanes, arm, wide_length2(relative_velocity(pair)), spin);
}

INLINE void find_closing(const wide_placed2 *placed, const wide_quad speed[2], wide_sample *sample)
{
    opening2(placed, wide_neg2(relative_motion2(placed, speed[0], speed[1])),
             wide_sub(speed[0].z, speed[1].z), sample->closing);
    sample->separation[0] = placed->separation[0];
    sample->separation[1] = placed->separation[1];
}

INLINE void find_slip(const moving_pair *pair, const wide_placed2 *placed, wide_news *news)
{
    const wide *swing = pair->sweeper.approach.swing;
    const wide_quad a = pair->speed[0], b = pair->speed[1];
    news->slip = wide_add_mul(wide_length2(relative_motion2(placed, a, b)), wide_min(swing[0], swing[1]),
                              wide_abs(wide_sub(b.z, a.z)));
    news->spin = wide_max(wide_abs(a.z), wide_abs(b.z));
}

INLINE void clip(moving_pair *pair, const wide_poses2 *poses, wide_sample *sample)
{
    const wide_approach *approach = &pair->sweeper.approach;
    KERNEL(abut2_clip_posed)(pair->lanes, poses, &approach->margin, pair->slop, &pair->placed);
    find_closing(&pair->placed, pair->speed, sample);
    sample_gap(approach, pair->placed.gap, wide_dot2(relative_velocity(pair), pair->placed.normal), sample);
    sample->lag = wide_dot2(pair->lag, pair->placed.normal);
}

static void sample_path(sweeper *sweeper, const wide *time, const wide *push, wide_sample *sample)
{
    moving_pair *pair = (moving_pair *)sweeper;
    const wide_poses2 *start = &pair->poses;
    const wide_vec2 turn_a = wide_turn2(wide_mul(*time, pair->speed[0].z)),
                    turn_b = wide_turn2(wide_mul(*time, pair->speed[1].z));
    wide_poses2 poses = {wide_rotate2(turn_a, start->rotation_a), wide_rotate2(turn_b, start->rotation_b),
                         wide_rotate2(turn_a, start->arm_a), wide_rotate2(turn_b, start->arm_b),
                         start->between};
    const wide_vec2 swung =
        wide_sub2(wide_sub2(poses.arm_b, start->arm_b), wide_sub2(poses.arm_a, start->arm_a));
    const wide_vec2 travel = wide_sub_scaled2(wide_add_scaled2(pair->lag, *time, relative_velocity(pair)),
                                              *push, pair->kept.normal);
    poses.between = wide_add2(start->between, wide_add2(travel, swung));
    clip(pair, &poses, sample);
}

static void keep_sample(sweeper *sweeper, uint32_t lanes)
{
    moving_pair *pair = (moving_pair *)sweeper;
    select_lanes(lanes, &pair->placed, &pair->kept, sizeof pair->kept);
}

// The contact's own closing speed, whatever path found its manifold.
static void store(abut_solver *solver, worker *worker, const pair_lanes *lanes, const wide_placed2 *placed,
                  wide_news *news)
{
    wide_quad speed[2];
    wide_sample sample;
    load_speeds(solver, lanes, speed);
    find_closing(placed, speed, &sample);
    news->closing = fastest_closing(&sample, 2);
    KERNEL(abut2_match)(solver, worker, lanes, placed, news);
}

uint32_t KERNEL(abut2_collide)(abut_solver *solver, worker *worker, const pair_lanes *lanes,
                               const pair_lanes *next)
{
    wide_news news;
    begin_news(lanes, &news);
    moving_pair pair;
    fetch_pairs(solver, next, sizeof(record2), 0);
    if (lanes->given[0]) {
        KERNEL(abut2_transform)(lanes, solver->bodies.frame.items, &pair.placed);
        fetch_pairs(solver, next, sizeof(record2), 1);
        size_by_patch(solver, wide_length2(pair.placed.span), &news);
        fetch_pairs(solver, next, sizeof(record2), 2);
        store(solver, worker, lanes, &pair.placed, &news);
        fetch_pairs(solver, next, sizeof(record2), 3);
        return 0;
    }
    wide_sample sample;
    open_pair(solver, lanes, &pair);
    fetch_pairs(solver, next, sizeof(record2), 1);
    clip(&pair, &pair.poses, &sample);
    fetch_pairs(solver, next, sizeof(record2), 2);
    const wide_quad impulses =
        wide_gather(solver->contacts.record.items + AT2(impulse), lanes->slot, RECORD2_FLOATS);
    const wide load = wide_add(impulses.x, impulses.y);
    find_slip(&pair, &pair.placed, &news);
    const uint32_t to_sweep =
        keep_clipped(&solver->step, &pair.sweeper.approach, &sample, load, pair.placed.separation, 2, &news);
    if (news.lanes)
        KERNEL(abut2_match)(solver, worker, lanes, &pair.placed, &news);
    fetch_pairs(solver, next, sizeof(record2), 3);
    return to_sweep;
}

// Puts the point of abut_guard_centre, where there is one, in place of the shallower point.
static void guard_centre(const step *step, moving_pair *pair, wide_swept *swept)
{
    wide_placed2 *kept = &pair->kept;
    const wide_mask of_b = wide_less(pair->sweeper.approach.swing[1], pair->sweeper.approach.swing[0]);
    const wide_vec2 to_centre = wide_select2(of_b, wide_sub2(pair->poses.arm_b, kept->base_b),
                                             wide_sub2(pair->poses.arm_a, kept->base_a));
    const wide_vec2 tangent = wide_left2(kept->normal);
    const wide aside = wide_dot2(to_centre, tangent),
               beyond = wide_sub(aside, wide_dot2(kept->span, tangent));
    const wide_centre centre = {
        wide_add(wide_abs(wide_dot2(to_centre, kept->normal)), wide_times(0.5f, kept->separation[0])),
        wide_neg(wide_dot2(relative_velocity(pair), kept->normal)), wide_dot2(pair->lag, kept->normal),
        wide_greater(wide_mul(aside, beyond),
                     wide_mul(pair->sweeper.approach.depth, pair->sweeper.approach.depth))};
    wide separation;
    KERNEL(abut_guard_centre)(step, &pair->sweeper, swept, &centre, &separation);
    const wide_mask guarded = wide_is_point(separation),
                    second_stays = mask_and(guarded, wide_less(kept->separation[1], kept->separation[0]));
    kept->base_a = wide_select2(second_stays, wide_add2(kept->base_a, kept->span), kept->base_a);
    kept->base_b = wide_select2(second_stays, wide_add2(kept->base_b, kept->span), kept->base_b);
    kept->span =
        wide_select2(guarded, wide_scale2(wide_select(second_stays, beyond, aside), tangent), kept->span);
    kept->feature[0] = word_select(second_stays, kept->feature[1], kept->feature[0]);
    kept->feature[1] = word_select(guarded, word_splat(ABUT_NO_FEATURE), kept->feature[1]);
    swept->separation[0] = wide_select(second_stays, swept->separation[1], swept->separation[0]);
    swept->separation[1] = wide_select(guarded, separation, swept->separation[1]);
}

void KERNEL(abut2_sweep)(abut_solver *solver, worker *worker, const pair_lanes *lanes)
{
    wide_news news;
    begin_news(lanes, &news);
    moving_pair pair = {.sweeper = {.sample = sample_path, .keep = keep_sample, .points = 2}};
    wide_swept swept;
    open_pair(solver, lanes, &pair);
    KERNEL(abut_sweep)(&solver->step, &pair.sweeper, &swept);
    guard_centre(&solver->step, &pair, &swept);
    pair.kept.base_a = wide_add_scaled2(pair.kept.base_a, swept.shift, pair.kept.normal);
    pair.kept.base_b = wide_sub_scaled2(pair.kept.base_b, swept.shift, pair.kept.normal);
    find_slip(&pair, &pair.kept, &news);
    keep_hits(&solver->step, &pair.sweeper, &swept, pair.kept.separation, &news);
    if (news.lanes)
        store(solver, worker, lanes, &pair.kept, &news);
}
