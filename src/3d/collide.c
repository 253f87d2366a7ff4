// New manifolds for a bundle of pairs: clipped where they are, or swept along their paths.
#include "collide/rolling.h"
#include "collide/sunk.h"
#include "gap.h"
#include "kernels.h"
#include "match.h"
#include "shapes/kinds.h"
#include "trig.h"

typedef struct moving_pair {
    sweeper sweeper;
    const pair_lanes *lanes;
    const tick_params *params;
    wide_poses3 poses;
    wide_motion3 speed[2];
    wide_vec3 lag;
    world_manifold3 world, kept;
    bool warm; // a clip starts from the latest manifold
} moving_pair;

_Static_assert(sizeof(world_manifold3) <= CLIPPED_VALUES * sizeof(wide),
               "a manifold must fit in the sweep's queue");

static void load_speeds(const collide_view *view, const pair_lanes *lanes, wide_motion3 speed[2])
{
    for (size_t side = 0; side < 2; side++)
        speed[side] = gather_motion3(view->bodies->velocity.items, lanes->row[side], MOTION3_FLOATS);
}

INLINE wide_vec3 relative_velocity(const moving_pair *pair)
{
    return wide_sub3(pair->speed[1].linear, pair->speed[0].linear);
}

// Of B's shape's centre against A's.
INLINE wide_vec3 centres_velocity(const moving_pair *pair, const wide_poses3 *poses)
{
    return wide_sub3(motion_at3(pair->speed[1], poses->arm_b), motion_at3(pair->speed[0], poses->arm_a));
}

INLINE void add_path_changes(const collide_view *view, moving_pair *pair)
{
    for (size_t side = 0; side < 2; side++) {
        const path_change *changes = view->path_changes;
        const wide_quad change = wide_gather(changes->velocity, pair->lanes->row[side], PATH_CHANGE_FLOATS);
        const wide_vec3 lag =
            wide_first3(wide_gather(changes->lag, pair->lanes->row[side], PATH_CHANGE_FLOATS));
        pair->speed[side].linear = wide_add3(pair->speed[side].linear, wide_first3(change));
        pair->lag = side ? wide_sub3(pair->lag, lag) : lag;
        pair->sweeper.start = wide_max(pair->sweeper.start, change.w);
    }
}

INLINE wide_turning find_turning(float horizon, const shape *const shapes[LANES], wide_quad rotation,
                                 wide_vec3 arm, wide_vec3 spin)
{
    const wide whole = wide_length3(spin), swing = wide_length3(wide_cross3(spin, arm));
    wide_turning turning = {wide_length3(arm), whole, stray_speed(horizon, whole, swing),
                            wide_mul(whole, swing)};
    // A capsule, a cylinder or a cone that spins about its axis fills the same space all the while.
    if (shapes[0]->kind == CAPSULE3 || shapes[0]->kind == FRUSTUM3) {
        const wide reach = gather_shapes(shapes, FLOAT_AT(shape, radius)).y;
        const wide across = wide_length3(wide_cross3(spin, quat_matrix(rotation).z));
        turning.spin = wide_div_or_zero(wide_add_mul(wide_mul(reach, across), turning.arm, whole),
                                        wide_add(reach, turning.arm));
    }
    return turning;
}

// A shape that rolls over small triangles is fast only at its far side. What counts is how fast the
// triangle's own points move against it:
//     |the velocity at its centre| + reach |relative spin| + what turning adds within the horizon
INLINE wide_mask is_fast_at_triangle(const moving_pair *pair, const wide_turning turning[2])
{
    const wide_approach *approach = &pair->sweeper.approach;
    const wide_motion3 a = pair->speed[0], b = pair->speed[1];
    const wide_vec3 velocity = wide_sub3(motion_at3(b, wide_sub3(pair->poses.arm_b, pair->poses.between)),
                                         motion_at3(a, pair->poses.arm_a));
    const float horizon = pair->params->horizon;
    const wide bend =
                   wide_mul(wide_times(horizon, wide_add(wide_length3(a.angular), wide_length3(b.angular))),
                            approach->speed),
               speed = wide_add_mul(wide_length3(velocity), approach->reach[0],
                                    wide_length3(wide_sub3(b.angular, a.angular)));
    return wide_greater(
        wide_times(horizon, wide_add(wide_add(speed, bend), wide_add(turning[0].stray, turning[1].stray))),
        wide_times(pair->params->margin, approach->scale));
}

static void open_pair(const collide_view *view, const pair_lanes *lanes, moving_pair *pair)
{
    pair->lanes = lanes;
    pair->params = view->params;
    pair->lag = wide_zero3();
    pair->warm = false;
    pair->sweeper.wanted = mask_of_bits(first_lanes(lanes->count));
    pair->sweeper.start = wide_zero();
    pair->sweeper.redirected = view->path_changes != NULL;
    KERNEL(abut3_pose_shapes)(lanes, view->bodies->frame.items, &pair->poses);
    load_speeds(view, lanes, pair->speed);
    if (view->path_changes)
        add_path_changes(view, pair);
    const wide_poses3 *poses = &pair->poses;
    const float horizon = view->params->horizon;
    const wide_turning turning[2] = {
        find_turning(horizon, lanes->shape[0], poses->rotation_a, poses->arm_a, pair->speed[0].angular),
        find_turning(horizon, lanes->shape[1], poses->rotation_b, poses->arm_b, pair->speed[1].angular)};
    pair->sweeper.approach = make_approach(view, lanes, wide_length3(centres_velocity(pair, poses)), turning);
    wide_mask *fast = &pair->sweeper.approach.fast;
    if (lanes->shape[0][0]->kind == TRIANGLE3 && mask_any(*fast))
        *fast = mask_and(*fast, is_fast_at_triangle(pair, turning));
}

static void find_closing(const world_manifold3 *world, const wide_motion3 *speed, wide_sample *sample)
{
    opening3(world, wide_neg3(relative_motion3(world, speed[0], speed[1])),
             wide_sub3(speed[0].angular, speed[1].angular), sample->closing);
    memcpy(sample->separation, world->separation, sizeof sample->separation);
}

static void measure_slip(const moving_pair *pair, const world_manifold3 *world, manifold_update *update)
{
    const wide *reach = pair->sweeper.approach.reach;
    const wide_motion3 a = pair->speed[0], b = pair->speed[1];
    update->slip = wide_add_mul(wide_length3(relative_motion3(world, a, b)), wide_min(reach[0], reach[1]),
                                wide_length3(wide_sub3(b.angular, a.angular)));
    update->spin = wide_sqrt(wide_max(wide_dot3(a.angular, a.angular), wide_dot3(b.angular, b.angular)));
}

// Of the latest manifold. `velocity` is that of the shapes' centres.
INLINE void take_sample(const moving_pair *pair, wide_vec3 velocity, wide_sample *sample)
{
    find_closing(&pair->world, pair->speed, sample);
    sample_gap(&pair->sweeper.approach, pair->world.gap, wide_dot3(velocity, pair->world.normal), sample);
    sample->lag = wide_dot3(pair->lag, pair->world.normal);
}

static void clip(moving_pair *pair, const wide_poses3 *poses, wide_sample *sample)
{
    const wide_approach *approach = &pair->sweeper.approach;
    const wide_vec3 velocity = centres_velocity(pair, poses);
    const wide horizon = wide_splat(pair->params->horizon);
    const wide_vec3 spin = wide_sub3(pair->speed[1].angular, pair->speed[0].angular);
    const wide_margins3 margins = {wide_select(pair->sweeper.wanted, approach->margin, wide_splat(-NO_POINT)),
                                   wide_add_mul(approach->near, horizon, approach->tip_speed),
                                   wide_scale3(horizon, velocity),
                                   wide_scale3(wide_splat(pair->params->tick.dt), spin)};
    KERNEL(abut3_clip_posed)(pair->lanes, poses, &margins, pair->params->slop, pair->warm, &pair->world);
    take_sample(pair, velocity, sample);
}

// For a pair with a triangle, which is B only against a curved shape; see collide/sunk.h.
static void clip_sunk(moving_pair *pair, wide_sample *sample)
{
    const bool flat_a = pair->lanes->shape[0][0]->kind == TRIANGLE3;
    const wide_vec3 face =
        flat_a ? quat_matrix(pair->poses.rotation_a).z : wide_neg3(quat_matrix(pair->poses.rotation_b).z);
    const wide fall = wide_dot3(face, wide_splat3(pair->params->tick.gravity));
    const wide_mask lost = mask_but(has_lost_touch(pair->lanes, sample),
                                    looks_down(pair->params, flat_a ? fall : wide_neg(fall)));
    const wide lift = lift_of(&pair->sweeper.approach, flat_a, lost, wide_dot3(face, pair->poses.between));
    if (!mask_any(wide_is_positive(lift)))
        return;
    const world_manifold3 unlifted = pair->world;
    world_manifold3 *world = &pair->world;
    wide_poses3 poses = pair->poses;
    poses.between = wide_add_scaled3(poses.between, lift, face);
    clip(pair, &poses, sample);
    const wide_mask sunk = has_sunk(lift, sample, wide_dot3(world->normal, face));
    world->base_a = wide_sub_scaled3(world->base_a, wide_times(0.5f, lift), face);
    world->base_b = wide_add_scaled3(world->base_b, wide_times(0.5f, lift), face);
    world->gap = wide_sub(world->gap, lift);
    lower_points(pair->params, lift, 4, world->separation);
    select_lanes(mask_bits(mask_not(sunk)), &unlifted, world, sizeof *world);
    take_sample(pair, centres_velocity(pair, &pair->poses), sample);
}

// Turns one side, and gives how far that swings its shape's centre.
static wide_vec3 turn_side(const wide_vec3 *spin, const wide *time, wide_quad *rotation, wide_vec3 *arm)
{
    const wide_quad turn = wide_turn3(wide_scale3(*time, *spin));
    const wide_vec3 start = *arm;
    *rotation = quat_mul(turn, *rotation);
    *arm = quat_rotate(turn, start);
    return wide_sub3(*arm, start);
}

static void sample_path(sweeper *sweeper, const wide *time, const wide *push, wide_sample *sample)
{
    moving_pair *pair = (moving_pair *)sweeper;
    wide_poses3 poses = pair->poses;
    const wide_vec3 swung_a = turn_side(&pair->speed[0].angular, time, &poses.rotation_a, &poses.arm_a);
    const wide_vec3 swung_b = turn_side(&pair->speed[1].angular, time, &poses.rotation_b, &poses.arm_b);
    const wide_vec3 travel = wide_sub_scaled3(wide_add_scaled3(pair->lag, *time, relative_velocity(pair)),
                                              *push, pair->kept.normal);
    poses.between = wide_add3(poses.between, wide_add3(travel, wide_sub3(swung_b, swung_a)));
    clip(pair, &poses, sample);
}

static void keep_sample(sweeper *sweeper, uint32_t lanes)
{
    moving_pair *pair = (moving_pair *)sweeper;
    select_lanes(lanes, &pair->world, &pair->kept, sizeof pair->kept);
}

// See collide/rolling.h.
INLINE void follow_rolling(moving_pair *pair, manifold_update *update)
{
    world_manifold3 *world = &pair->world;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_mask lanes =
            mask_and(may_roll(&pair->sweeper.approach, side), wide_is_point(world->separation[0]));
        if (pair->lanes->shape[side][0]->kind == FRUSTUM3 || !mask_any(lanes))
            continue;
        wide_vec3 *base = side ? &world->base_b : &world->base_a;
        const wide_vec3 spin = wide_sub3(pair->speed[side].angular, pair->speed[1 - side].angular);
        const wide_vec3 lead = lead_corners(pair->params, lanes, world->normal, *base, spin,
                                            relative_motion3(world, pair->speed[0], pair->speed[1]), update);
        *base = wide_select3(lanes, wide_add3(*base, lead), *base);
    }
}

// Gives the lanes that have lost their points a gap to watch. It has a normal only where the shapes are that
// far apart along it: a triangle's points may lie over a part of the other shape that is not its nearest.
static void remember_gap(moving_pair *pair, const wide_sample *sample, manifold_update *update)
{
    const wide_approach *approach = &pair->sweeper.approach;
    world_manifold3 *world = &pair->world;
    const wide_mask apart = mask_not(wide_is_point(world->separation[0]));
    const wide slack = wide_min(wide_sub(world->gap, approach->near), update->slack);
    const wide_mask directed = mask_and(apart, wide_greater(wide_add(slack, approach->depth), update->slack));
    update->slack = wide_select(directed, slack, update->slack);
    update->slip =
        wide_select(directed, wide_sub(approach->tip_speed, sample->centres_opening), update->slip);
    world->normal = wide_keep3(mask_or(directed, mask_not(apart)), world->normal);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_vec3 arm = side ? pair->poses.arm_b : pair->poses.arm_a;
        const wide length = wide_length3(arm);
        const wide_mask own =
            mask_and(apart, wide_greater(length, wide_times(LEAST_WATCHED_ARM, update->extent[side])));
        wide_vec3 *base = side ? &world->base_b : &world->base_a;
        *base = wide_select3(apart, wide_keep3(own, arm), *base);
        update->extent[side] = wide_sub(update->extent[side], wide_keep(own, length));
    }
}

// Stores the contact's own closing speed, whatever path found its manifold. A lane without points gets a gap
// with no normal and no arms.
static void store(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                  world_manifold3 *world, manifold_update *update)
{
    wide_motion3 speed[2];
    wide_sample sample;
    load_speeds(view, lanes, speed);
    find_closing(world, speed, &sample);
    update->closing = fastest_closing(&sample, 4);
    const wide_mask has_points = wide_is_point(world->separation[0]);
    world->normal = wide_keep3(has_points, world->normal);
    world->base_a = wide_keep3(has_points, world->base_a);
    world->base_b = wide_keep3(has_points, world->base_b);
    KERNEL(abut3_match)(view, counts, lanes, world, update);
}

// What the next bundle reads of one side's bodies, and of its shapes, which may be too many for the cache.
INLINE void fetch_side(const bodies *bodies, const pair_lanes *next, size_t side)
{
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t at = (size_t)next->row[side][lane] * MOTION3_FLOATS;
        PREFETCH(bodies->frame.items + at);
        PREFETCH(bodies->velocity.items + at);
        PREFETCH(bodies->moved.items + at);
    }
    for (size_t lane = 0; lane < LANES && side == 0 && !next->given[0]; lane++) {
        PREFETCH(next->shape[0][lane]);
        PREFETCH((const uint8_t *)next->shape[0][lane] + sizeof(triangle3) - 1);
    }
}

uint32_t KERNEL(abut3_collide)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                               const pair_lanes *next, float *clipped)
{
    manifold_update update;
    begin_update(lanes, &update);
    moving_pair pair;
    fetch_pairs(view, next, sizeof(record3), 0);
    if (lanes->given[0]) {
        KERNEL(abut3_transform)(lanes, view->bodies->frame.items, &pair.world);
        fetch_pairs(view, next, sizeof(record3), 1);
        size_by_patch(view, wide_max(wide_length3(pair.world.offset[1]), wide_length3(pair.world.offset[2])),
                      &update);
        fetch_pairs(view, next, sizeof(record3), 2);
        store(view, counts, lanes, &pair.world, &update);
        fetch_pairs(view, next, sizeof(record3), 3);
        return 0;
    }
    wide_sample sample;
    open_pair(view, lanes, &pair);
    fetch_pairs(view, next, sizeof(record3), 1);
    fetch_side(view->bodies, next, 0);
    clip(&pair, &pair.poses, &sample);
    if ((lanes->shape[0][0]->kind == TRIANGLE3 || lanes->shape[1][0]->kind == TRIANGLE3) &&
        mask_any(has_lost_touch(lanes, &sample)))
        clip_sunk(&pair, &sample);
    fetch_side(view->bodies, next, 1);
    fetch_pairs(view, next, sizeof(record3), 2);
    const wide_quad impulses =
        wide_gather(view->contacts->record.items + AT3(impulse), lanes->slot, RECORD3_FLOATS);
    wide load = wide_add(wide_add(impulses.x, impulses.y), wide_add(impulses.z, impulses.w));
    const wide_mask suspect = may_have_tripped(&pair.sweeper.approach, load);
    if (mask_any(suspect)) {
        const wide_vec3 old =
            wide_first3(wide_gather(view->contacts->record.items + AT3(normal), lanes->slot, RECORD3_FLOATS));
        load = load_if_agreeing(suspect, wide_dot3(old, pair.world.normal), load);
    }
    measure_slip(&pair, &pair.world, &update);
    memcpy(clipped, &pair.world, sizeof pair.world);
    const uint32_t to_sweep =
        keep_clipped(view->params, &pair.sweeper.approach, &sample, load, pair.world.separation, 4, &update);
    if (update.lanes) {
        follow_rolling(&pair, &update);
        remember_gap(&pair, &sample, &update);
        KERNEL(abut3_match)(view, counts, lanes, &pair.world, &update);
    }
    fetch_pairs(view, next, sizeof(record3), 3);
    return to_sweep;
}

// Whether a position in the plane of a manifold is further from the middle of its points than any of them.
static wide_mask is_outside(const world_manifold3 *world, const wide_vec3 *position, const wide *tolerance)
{
    wide_vec3 outward = *position;
    for (size_t i = 1; i < 4; i++)
        outward = wide_add3(
            outward, wide_keep3(wide_is_point(world->separation[i]), wide_sub3(*position, world->offset[i])));
    outward = wide_sub_scaled3(outward, wide_dot3(outward, world->normal), world->normal);
    wide farthest = wide_zero();
    for (size_t i = 1; i < 4; i++)
        farthest = wide_max(wide_dot3(world->offset[i], outward), farthest);
    return wide_greater(wide_dot3(*position, outward),
                        wide_add_mul(farthest, *tolerance, wide_length3(outward)));
}

// Puts the point of abut_guard_centre, where there is one, in the first free point or else the highest.
static void guard_centre(const tick_params *params, moving_pair *pair, wide_swept *swept)
{
    world_manifold3 *kept = &pair->kept;
    const wide_mask of_b = wide_less(pair->sweeper.approach.reach[1], pair->sweeper.approach.reach[0]);
    const wide_vec3 arm_a = wide_keep3(mask_not(guards_mass(params, &pair->sweeper.approach, 0)),
                                       pair->poses.arm_a),
                    arm_b = wide_keep3(mask_not(guards_mass(params, &pair->sweeper.approach, 1)),
                                       pair->poses.arm_b);
    const wide_vec3 to_centre =
        wide_select3(of_b, wide_sub3(arm_b, kept->base_b), wide_sub3(arm_a, kept->base_a));
    const wide along = wide_dot3(to_centre, kept->normal);
    const wide_vec3 aside = wide_sub_scaled3(to_centre, along, kept->normal);
    const wide_centre centre = {
        wide_add(wide_select(of_b, along, wide_neg(along)), wide_times(0.5f, kept->separation[0])),
        wide_neg(wide_dot3(relative_velocity(pair), kept->normal)), wide_dot3(pair->lag, kept->normal),
        is_outside(kept, &aside, &pair->sweeper.approach.depth)};
    wide separation;
    KERNEL(abut_guard_centre)(params, &pair->sweeper, swept, &centre, &separation);
    const wide highest = wide_max(wide_max(kept->separation[1], kept->separation[2]), kept->separation[3]);
    wide_mask unplaced = wide_is_point(separation);
    for (size_t i = 1; i < 4 && mask_any(unplaced); i++) {
        const wide_mask here = mask_and(unplaced, wide_equal(kept->separation[i], highest));
        kept->offset[i] = wide_select3(here, aside, kept->offset[i]);
        kept->feature[i] = word_select(here, word_splat(ABUT_NO_FEATURE), kept->feature[i]);
        swept->separation[i] = wide_select(here, separation, swept->separation[i]);
        unplaced = mask_but(unplaced, here);
    }
}

void KERNEL(abut3_sweep)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const float *clipped)
{
    manifold_update update;
    begin_update(lanes, &update);
    moving_pair pair = {.sweeper = {.sample = sample_path, .keep = keep_sample, .points = 4}};
    wide_swept swept;
    open_pair(view, lanes, &pair);
    wide_sample first;
    if (pair.sweeper.redirected) {
        const wide no_push = wide_zero();
        sample_path(&pair.sweeper, &pair.sweeper.start, &no_push, &first);
    } else {
        memcpy(&pair.world, clipped, sizeof pair.world);
        take_sample(&pair, centres_velocity(&pair, &pair.poses), &first);
    }
    pair.warm = true;
    KERNEL(abut_sweep)(view->params, &pair.sweeper, &first, &swept);
    // A lane's latest manifold now depends on how long the others were followed.
    // cppcheck-suppress redundantAssignment ; the sweep reads it through the sweeper
    pair.warm = false;
    guard_centre(view->params, &pair, &swept);
    pair.kept.base_a = wide_add_scaled3(pair.kept.base_a, swept.shift, pair.kept.normal);
    pair.kept.base_b = wide_sub_scaled3(pair.kept.base_b, swept.shift, pair.kept.normal);
    measure_slip(&pair, &pair.kept, &update);
    keep_hits(view->params, &pair.sweeper, &swept, pair.kept.separation, &update);
    if (update.lanes)
        store(view, counts, lanes, &pair.kept, &update);
}
