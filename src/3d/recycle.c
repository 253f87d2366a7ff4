// Carries contacts over from the last tick, where collide/recycle.h allows it. A kept point follows its
// bodies:
//     separation += normal · (B's motion at the point - A's)
#include "collide/recycle.h"
#include "gap.h"
#include "kernels.h"

// Both bodies' motion since the last tick, and their velocities.
typedef struct wide_moves3 {
    wide_motion3 moved[2], speed[2];
} wide_moves3;

INLINE wide_moves3 load_moves(const bodies *bodies, const wide_slots *slots)
{
    wide_moves3 moves;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        moves.moved[side] = gather_motion3(bodies->moved.items, slots->row[side], MOTION3_FLOATS);
        moves.speed[side] = gather_motion3(bodies->velocity.items, slots->row[side], MOTION3_FLOATS);
    }
    return moves;
}

#define GAP_PART ((record_part){sizeof(record3), offsetof(record3, extent_a), offsetof(record3, turn_a)})

// Turns the gap's arms with their bodies, and moves the motions from the centres of mass to the arms' ends.
// Gives how much their swing can add to the closing speed.
INLINE wide swing_arms(const collide_view *view, const wide_slots *slots, wide_gap3 *gap, wide_moves3 *moves)
{
    wide stray = wide_zero();
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_quad moved = wide_gather(view->bodies->moved.items + 4, slots->row[side], MOTION3_FLOATS);
        const wide_vec3 before = gap->arm[side], spin = moves->speed[side].angular;
        const wide_mask turns = mask_and(slots->active, wide_is_positive(wide_dot3(before, before)));
        gap->arm[side] = wide_select3(turns, quat_rotate(turn_of_move(moved), before), before);
        const wide_vec3 swing = wide_cross3(spin, gap->arm[side]);
        moves->moved[side].linear = wide_add3(moves->moved[side].linear, wide_sub3(gap->arm[side], before));
        moves->speed[side].linear = wide_add3(moves->speed[side].linear, swing);
        stray = wide_add(stray, stray_speed(view->params->horizon, wide_length3(spin), wide_length3(swing)));
    }
    return stray;
}

// Uses up the slack of pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const collide_view *view, const tick_params *params, const wide_slots *slots,
                            wide_moves3 *moves, const lane_records *records)
{
    const wide_octet bases = get_octet(records, AT3(base_a));
    wide_quad drift = get(records, AT3(drift));
    wide_gap3 gap = {wide_first3(drift),
                     {wide_first3(bases.first), wide_first3(bases.second)},
                     {bases.first.w, bases.second.w}};
    wide stray = wide_zero();
    if (mask_any(wide_is_positive(
            wide_add(wide_dot3(gap.arm[0], gap.arm[0]), wide_dot3(gap.arm[1], gap.arm[1]))))) {
        stray = swing_arms(view, slots, &gap, moves);
        put_octet(records, AT3(base_a), wide_join3(gap.arm[0], gap.reach[0]),
                  wide_join3(gap.arm[1], gap.reach[1]));
    }
    drift.w = wide_sub(drift.w, wide_keep(slots->active, most_closing(&gap, moves->moved)));
    put(records, AT3(drift), drift);
    prefetch_next(view->contacts, slots, GAP_PART, false, 2);
    const wide closing = wide_positive_part(wide_add(most_closing(&gap, moves->speed), stray));
    return wide_greater(drift.w, wide_times(params->horizon, closing));
}

// Whether a loaded manifold's points are close together, for how far they are from the centre of mass of the
// dynamic body that has the smaller shape.
INLINE wide_mask is_narrow_base(const wide_slots *slots, const world_manifold3 *world,
                                const wide_drift *since)
{
    const wide_vec3 *offset = world->offset;
    const wide_mask of_b =
        mask_or(slots->non_dynamic[0],
                mask_but(wide_less(since->extent[1], since->extent[0]), slots->non_dynamic[1]));
    const wide_vec3 lever = wide_select3(of_b, world->base_b, world->base_a);
    const wide width = wide_max(wide_dot3(offset[1], offset[1]), wide_dot3(offset[2], offset[2]));
    return mask_and(mask_and(wide_is_positive(since->load), word_has(slots->state, CONTACT_MULTI)),
                    wide_less(width, wide_times(NARROW_PATCH * NARROW_PATCH, wide_dot3(lever, lever))));
}

// A cap that has lifted one of its points is tipping, and its lowest point moves round the rim. A line on a
// leaf that carries nothing runs on to other leaves. Either must be clipped again after a very small turn.
INLINE wide weigh_turn(const wide_slots *slots, const world_manifold3 *world, const wide impulse[4])
{
    const wide_mask curved = mask_and(word_has(world->feature[0], CURVED_INDEX | CURVED_INDEX << 8),
                                      word_lacks(slots->state, CONTACT_GIVEN));
    if (!mask_any(curved))
        return wide_splat(1);
    const wide_mask tips =
        mask_but(wide_is_point(world->separation[2]), wide_is_positive(least_of(impulse, 4)));
    const wide_mask idle =
        mask_but(word_has(slots->state, CONTACT_LEAF), wide_is_positive(sum_of(impulse, 4)));
    return wide_select(mask_and(curved, mask_or(tips, idle)), wide_splat(RIM_TURN), wide_splat(1));
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(const collide_view *view, const tick_params *params, collide_counts *counts,
                        const wide_slots *slots, const wide_moves3 *moves, const lane_records *records)
{
    world_manifold3 world;
    wide_drift since;
    wide opening[4], impulse[4];
    get_manifold3(records, 4, &world, since.extent);
    const wide_vec3 motion =
        wide_keep3(slots->active, relative_motion3(&world, moves->moved[0], moves->moved[1]));
    const wide_vec3 turned_a = wide_keep3(slots->active, moves->moved[0].angular),
                    turned_b = wide_keep3(slots->active, moves->moved[1].angular);
    opening3(&world, motion, wide_sub3(turned_b, turned_a), opening);
    UNROLL
    for (size_t i = 0; i < 4; i++)
        world.separation[i] =
            wide_add(world.separation[i], wide_keep(wide_is_point(world.separation[i]), opening[i]));
    put(records, AT3(separation), quad_of(world.separation));
    prefetch_next(view->contacts, slots, GAP_PART, true, 2);

    const wide_octet drifted = get_octet(records, AT3(drift)), rest = get_octet(records, AT3(turn_b));
    const wide_vec3 drift = wide_add3(wide_first3(drifted.first), motion),
                    turn_a = wide_add3(wide_first3(drifted.second), turned_a),
                    turn_b = wide_add3(wide_first3(rest.first), turned_b);
    put_octet(records, AT3(drift), wide_join3(drift, drifted.first.w), wide_join3(turn_a, drifted.second.w));
    put(records, AT3(turn_b), wide_join3(turn_b, wide_zero()));
    const wide_vec3 centres = wide_sub3(world.base_a, world.base_b),
                    moved = wide_abs3(moves->moved[0].linear);
    spread_quad(rest.second, impulse);
    since.slack = drifted.first.w;
    since.drift = wide_length3(drift);
    since.speed = wide_length3(relative_motion3(&world, moves->speed[0], moves->speed[1]));
    since.relative_turn =
        wide_mul(wide_length3(wide_sub3(turn_b, turn_a)), weigh_turn(slots, &world, impulse));
    since.relative_spin = wide_length3(wide_sub3(moves->speed[1].angular, moves->speed[0].angular));
    since.turn[0] = wide_length3(turn_a);
    since.turn[1] = wide_length3(turn_b);
    since.across = wide_length3(wide_cross3(centres, world.normal));
    since.along = wide_abs(wide_dot3(centres, world.normal));
    since.moved = wide_add(wide_add(moved.x, moved.y), moved.z);
    since.load = sum_of(impulse, 4);
    since.near_points = count_near(world.separation, 4, since.slack);
    return note_recycled(view, counts, slots, is_at_rest(params, slots, &since, 3),
                         is_narrow_base(slots, &world, &since), world.separation, 4);
}

INLINE uint32_t refresh(const collide_view *view, collide_counts *counts, const uint32_t *list,
                        uint32_t count, uint32_t *due, bool have_points)
{
    const tick_params params = *view->params;
    uint32_t due_count = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        wide_slots slots;
        if (!load_slots(view, list + i, count - i, &slots))
            continue;
        prefetch_next(view->contacts, &slots, GAP_PART, have_points, 0);
        wide_moves3 moves = load_moves(view->bodies, &slots);
        prefetch_next(view->contacts, &slots, GAP_PART, have_points, 1);
        uint32_t offset[LANES];
        const lane_records records = records_of_slots(view->contacts, list + i, RECORD3_FLOATS, offset);
        const wide_mask good = have_points ? follow(view, &params, counts, &slots, &moves, &records)
                                           : stay_apart(view, &params, &slots, &moves, &records);
        prefetch_next(view->contacts, &slots, GAP_PART, have_points, 3);
        due_count += list_due(&slots, good, due + due_count);
    }
    return due_count;
}

uint32_t KERNEL(abut3_recycle)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                               uint32_t count, uint32_t *due)
{
    return refresh(view, counts, slots, count, due, true);
}

uint32_t KERNEL(abut3_watch_gaps)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                                  uint32_t count, uint32_t *due)
{
    return refresh(view, counts, slots, count, due, false);
}
