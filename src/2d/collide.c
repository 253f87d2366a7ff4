// New manifolds for a bundle of pairs: clipped where they are, or swept along their paths.
#include "clip/pairs.h"
#include "collide/rolling.h"
#include "collide/sunk.h"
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
    world_manifold2 world, kept;
} moving_pair;

_Static_assert(sizeof(world_manifold2) <= CLIPPED_VALUES * sizeof(wide),
               "a manifold must fit in the sweep's queue");

INLINE void load_speeds(const collide_view *view, const pair_lanes *lanes, wide_quad speed[2])
{
    speed[0] = wide_gather(view->bodies->velocity.items, lanes->row[0], MOTION2_FLOATS);
    speed[1] = wide_gather(view->bodies->velocity.items, lanes->row[1], MOTION2_FLOATS);
}

INLINE wide_vec2 relative_velocity(const moving_pair *pair)
{
    return wide_sub2(wide_first2(pair->speed[1]), wide_first2(pair->speed[0]));
}

INLINE void add_path_changes(const collide_view *view, moving_pair *pair)
{
    for (size_t side = 0; side < 2; side++) {
        const path_change *changes = view->path_changes;
        const wide_quad change = wide_gather(changes->velocity, pair->lanes->row[side], PATH_CHANGE_FLOATS);
        const wide_vec2 lag =
            wide_first2(wide_gather(changes->lag, pair->lanes->row[side], PATH_CHANGE_FLOATS));
        pair->speed[side].x = wide_add(pair->speed[side].x, change.x);
        pair->speed[side].y = wide_add(pair->speed[side].y, change.y);
        pair->lag = side ? wide_sub2(pair->lag, lag) : lag;
        pair->sweeper.start = wide_max(pair->sweeper.start, change.w);
    }
}

static void open_pair(const collide_view *view, const pair_lanes *lanes, moving_pair *pair)
{
    pair->lanes = lanes;
    pair->slop = view->params->slop;
    KERNEL(abut2_pose_shapes)(lanes, view->bodies->frame.items, &pair->poses);
    pair->lag = wide_zero2();
    pair->sweeper.start = wide_zero();
    pair->sweeper.wanted = mask_of_bits(first_lanes(lanes->count));
    pair->sweeper.redirected = view->path_changes != NULL;
    load_speeds(view, lanes, pair->speed);
    if (view->path_changes)
        add_path_changes(view, pair);
    wide_turning turning[2];
    for (size_t side = 0; side < 2; side++) {
        const wide arm = wide_length2(side ? pair->poses.arm_b : pair->poses.arm_a),
                   spin = wide_abs(pair->speed[side].z), swing = wide_mul(arm, spin);
        turning[side] = (wide_turning){arm, spin, swing, wide_mul(swing, spin)};
    }
    pair->sweeper.approach = make_approach(view, lanes, wide_length2(relative_velocity(pair)), turning);
}

INLINE void find_closing(const world_manifold2 *world, const wide_quad speed[2], wide_sample *sample)
{
    opening2(world, wide_neg2(relative_motion2(world, speed[0], speed[1])), wide_sub(speed[0].z, speed[1].z),
             sample->closing);
    sample->separation[0] = world->separation[0];
    sample->separation[1] = world->separation[1];
}

INLINE void measure_slip(const moving_pair *pair, const world_manifold2 *world, manifold_update *update)
{
    const wide *reach = pair->sweeper.approach.reach;
    const wide_quad a = pair->speed[0], b = pair->speed[1];
    update->slip = wide_add_mul(wide_length2(relative_motion2(world, a, b)), wide_min(reach[0], reach[1]),
                                wide_abs(wide_sub(b.z, a.z)));
    update->spin = wide_max(wide_abs(a.z), wide_abs(b.z));
}

// Of the latest manifold.
INLINE void take_sample(const moving_pair *pair, wide_sample *sample)
{
    find_closing(&pair->world, pair->speed, sample);
    sample_gap(&pair->sweeper.approach, pair->world.gap,
               wide_dot2(relative_velocity(pair), pair->world.normal), sample);
    sample->lag = wide_dot2(pair->lag, pair->world.normal);
}

INLINE void clip(moving_pair *pair, const wide_poses2 *poses, wide_sample *sample)
{
    KERNEL(abut2_clip_posed)(pair->lanes, poses, &pair->sweeper.approach.margin, pair->slop, &pair->world);
    take_sample(pair, sample);
}

// For a chain segment, which is always A; see collide/sunk.h.
static void clip_sunk(const tick_params *params, moving_pair *pair, wide_sample *sample)
{
    const wide_quad front = gather_quad(pair->lanes->shape[0], offsetof(shape2, chain.corners[CHAIN_FRONT]));
    const wide_vec2 face = wide_rotate2(pair->poses.rotation_a, wide_last2(front));
    const wide_vec2 gravity = {wide_splat(params->tick.gravity[0]), wide_splat(params->tick.gravity[1])};
    const wide_mask lost =
        mask_but(has_lost_touch(pair->lanes, sample), looks_down(params, wide_dot2(face, gravity)));
    const wide lift = lift_of(&pair->sweeper.approach, 1, lost, wide_dot2(face, pair->poses.between));
    if (!mask_any(wide_is_positive(lift)))
        return;
    const world_manifold2 unlifted = pair->world;
    world_manifold2 *world = &pair->world;
    wide_poses2 poses = pair->poses;
    poses.between = wide_add_scaled2(poses.between, lift, face);
    clip(pair, &poses, sample);
    const wide_mask sunk = has_sunk(lift, sample, wide_dot2(world->normal, face));
    world->base_a = wide_sub_scaled2(world->base_a, wide_times(0.5f, lift), face);
    world->base_b = wide_add_scaled2(world->base_b, wide_times(0.5f, lift), face);
    lower_points(params, lift, 2, world->separation);
    select_lanes(mask_bits(mask_not(sunk)), &unlifted, world, sizeof *world);
    take_sample(pair, sample);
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
    select_lanes(lanes, &pair->world, &pair->kept, sizeof pair->kept);
}

INLINE wide_vec3 in_space(wide_vec2 a) { return (wide_vec3){a.x, a.y, wide_zero()}; }

// See collide/rolling.h.
INLINE void follow_rolling(const tick_params *params, moving_pair *pair, manifold_update *update)
{
    world_manifold2 *world = &pair->world;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_mask lanes =
            mask_and(may_roll(&pair->sweeper.approach, side), wide_is_point(world->separation[0]));
        if (!mask_any(lanes))
            continue;
        wide_vec2 *base = side ? &world->base_b : &world->base_a;
        const wide_vec3 spin = {wide_zero(), wide_zero(),
                                wide_sub(pair->speed[side].z, pair->speed[1 - side].z)};
        const wide_vec2 slip = relative_motion2(world, pair->speed[0], pair->speed[1]);
        const wide_vec3 lead = lead_corners(params, lanes, in_space(world->normal), in_space(*base), spin,
                                            in_space(slip), update);
        *base = wide_select2(lanes, wide_add2(*base, (wide_vec2){lead.x, lead.y}), *base);
    }
}

// The contact's own closing speed, whatever path found its manifold.
static void store(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                  const world_manifold2 *world, manifold_update *update)
{
    wide_quad speed[2];
    wide_sample sample;
    load_speeds(view, lanes, speed);
    find_closing(world, speed, &sample);
    update->closing = fastest_closing(&sample, 2);
    KERNEL(abut2_match)(view, counts, lanes, world, update);
}

uint32_t KERNEL(abut2_collide)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                               const pair_lanes *next, float *clipped)
{
    manifold_update update;
    begin_update(lanes, &update);
    moving_pair pair;
    fetch_pairs(view, next, sizeof(record2), 0);
    if (lanes->given[0]) {
        KERNEL(abut2_transform)(lanes, view->bodies->frame.items, &pair.world);
        fetch_pairs(view, next, sizeof(record2), 1);
        size_by_patch(view, wide_length2(pair.world.span), &update);
        fetch_pairs(view, next, sizeof(record2), 2);
        store(view, counts, lanes, &pair.world, &update);
        fetch_pairs(view, next, sizeof(record2), 3);
        return 0;
    }
    wide_sample sample;
    open_pair(view, lanes, &pair);
    fetch_pairs(view, next, sizeof(record2), 1);
    clip(&pair, &pair.poses, &sample);
    if (lanes->shape[0][0]->kind == SHAPE2_CHAIN && mask_any(has_lost_touch(lanes, &sample)))
        clip_sunk(view->params, &pair, &sample);
    fetch_pairs(view, next, sizeof(record2), 2);
    const wide_quad impulses =
        wide_gather(view->contacts->record.items + AT2(impulse), lanes->slot, RECORD2_FLOATS);
    wide load = wide_add(impulses.x, impulses.y);
    const wide_mask suspect = may_have_tripped(&pair.sweeper.approach, load);
    if (mask_any(suspect)) {
        const wide_vec2 old =
            wide_first2(wide_gather(view->contacts->record.items + AT2(normal), lanes->slot, RECORD2_FLOATS));
        load = load_if_agreeing(suspect, wide_dot2(old, pair.world.normal), load);
    }
    measure_slip(&pair, &pair.world, &update);
    const wide separation[2] = {pair.world.separation[0], pair.world.separation[1]};
    const uint32_t to_sweep =
        keep_clipped(view->params, &pair.sweeper.approach, &sample, load, pair.world.separation, 2, &update);
    if (to_sweep) {
        memcpy(clipped, &pair.world, sizeof pair.world);
        memcpy(clipped + FLOAT_AT(world_manifold2, separation), separation, sizeof separation);
    }
    if (update.lanes) {
        follow_rolling(view->params, &pair, &update);
        KERNEL(abut2_match)(view, counts, lanes, &pair.world, &update);
    }
    fetch_pairs(view, next, sizeof(record2), 3);
    return to_sweep;
}

// Puts the point of abut_guard_centre, where there is one, in place of the shallower point.
static void guard_centre(const tick_params *params, moving_pair *pair, wide_swept *swept)
{
    world_manifold2 *kept = &pair->kept;
    const wide_mask of_b = wide_less(pair->sweeper.approach.reach[1], pair->sweeper.approach.reach[0]);
    const wide_vec2 arm_a = wide_keep2(mask_not(guards_mass(params, &pair->sweeper.approach, 0)),
                                       pair->poses.arm_a),
                    arm_b = wide_keep2(mask_not(guards_mass(params, &pair->sweeper.approach, 1)),
                                       pair->poses.arm_b);
    const wide_vec2 to_centre =
        wide_select2(of_b, wide_sub2(arm_b, kept->base_b), wide_sub2(arm_a, kept->base_a));
    const wide_vec2 tangent = wide_left2(kept->normal);
    const wide along = wide_dot2(to_centre, kept->normal), aside = wide_dot2(to_centre, tangent),
               beyond = wide_sub(aside, wide_dot2(kept->span, tangent));
    const wide_centre centre = {
        wide_add(wide_select(of_b, along, wide_neg(along)), wide_times(0.5f, kept->separation[0])),
        wide_neg(wide_dot2(relative_velocity(pair), kept->normal)), wide_dot2(pair->lag, kept->normal),
        wide_greater(wide_mul(aside, beyond),
                     wide_mul(pair->sweeper.approach.depth, pair->sweeper.approach.depth))};
    wide separation;
    KERNEL(abut_guard_centre)(params, &pair->sweeper, swept, &centre, &separation);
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

void KERNEL(abut2_sweep)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const float *clipped)
{
    manifold_update update;
    begin_update(lanes, &update);
    moving_pair pair = {.sweeper = {.sample = sample_path, .keep = keep_sample, .points = 2}};
    wide_swept swept;
    open_pair(view, lanes, &pair);
    wide_sample first;
    if (pair.sweeper.redirected) {
        const wide no_push = wide_zero();
        sample_path(&pair.sweeper, &pair.sweeper.start, &no_push, &first);
    } else {
        memcpy(&pair.world, clipped, sizeof pair.world);
        take_sample(&pair, &first);
    }
    KERNEL(abut_sweep)(view->params, &pair.sweeper, &first, &swept);
    guard_centre(view->params, &pair, &swept);
    pair.kept.base_a = wide_add_scaled2(pair.kept.base_a, swept.shift, pair.kept.normal);
    pair.kept.base_b = wide_sub_scaled2(pair.kept.base_b, swept.shift, pair.kept.normal);
    measure_slip(&pair, &pair.kept, &update);
    keep_hits(view->params, &pair.sweeper, &swept, pair.kept.separation, &update);
    if (update.lanes)
        store(view, counts, lanes, &pair.kept, &update);
}
