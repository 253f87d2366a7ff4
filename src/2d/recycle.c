// Carries contacts over from the last tick, where collide/recycle.h allows it. A kept point follows its
// bodies:
//     separation += normal · (B's motion at the point - A's)
#include "collide/recycle.h"
#include "kernels.h"
#include "manifold.h"

// Both bodies' motion since the last tick, and their velocities.
typedef struct wide_moves2 {
    wide_quad moved[2], speed[2];
    wide turned[2]; // at least the angle, however large
} wide_moves2;

INLINE wide_moves2 load_moves(const bodies *bodies, const wide_slots *slots)
{
    wide_moves2 moves;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        moves.moved[side] = wide_gather(bodies->moved.items, slots->row[side], MOTION2_FLOATS);
        moves.speed[side] = wide_gather(bodies->velocity.items, slots->row[side], MOTION2_FLOATS);
        moves.turned[side] =
            wide_add(wide_abs(moves.moved[side].z),
                     wide_positive_part(wide_sub(wide_splat(0.99999f), moves.moved[side].w)));
    }
    return moves;
}

#define GAP_PART ((record_part){sizeof(record2), offsetof(record2, slack), sizeof(record2)})

// Uses up the slack of pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const contacts *contacts, const tick_params *params, const wide_slots *slots,
                            const wide_moves2 *moves, const lane_records *records)
{
    wide_quad sizes = get(records, AT2(slack));
    const wide swung = wide_add_mul(wide_mul(sizes.z, moves->turned[0]), sizes.w, moves->turned[1]);
    const wide swinging =
        wide_add_mul(wide_mul(sizes.z, wide_abs(moves->speed[0].z)), sizes.w, wide_abs(moves->speed[1].z));
    const wide used =
        wide_add(wide_length2(wide_sub2(wide_first2(moves->moved[1]), wide_first2(moves->moved[0]))), swung);
    const wide speed = wide_add(
        wide_length2(wide_sub2(wide_first2(moves->speed[1]), wide_first2(moves->speed[0]))), swinging);
    sizes.x = wide_sub(sizes.x, wide_keep(slots->active, used));
    put(records, AT2(slack), sizes);
    prefetch_next(contacts, slots, GAP_PART, false, 2);
    return wide_greater(sizes.x, wide_times(params->horizon, speed));
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(const collide_view *view, const tick_params *params, collide_counts *counts,
                        const wide_slots *slots, const wide_moves2 *moves, const lane_records *records)
{
    world_manifold2 world = get_manifold2(records);
    const wide_octet drifted = get_octet(records, AT2(drift));
    const wide_quad old = drifted.first, sizes = drifted.second, impulses = get(records, AT2(impulse));
    const wide_vec2 motion =
        wide_keep2(slots->active, relative_motion2(&world, moves->moved[0], moves->moved[1]));
    const wide turn_a = wide_keep(slots->active, moves->moved[0].z),
               turn_b = wide_keep(slots->active, moves->moved[1].z);
    wide opening[2];
    opening2(&world, motion, wide_sub(turn_b, turn_a), opening);
    world.separation[0] = wide_add(world.separation[0], opening[0]);
    world.separation[1] =
        wide_add(world.separation[1], wide_keep(wide_is_point(world.separation[1]), opening[1]));
    const wide_quad drift = {wide_add(old.x, motion.x), wide_add(old.y, motion.y), wide_add(old.z, turn_a),
                             wide_add(old.w, turn_b)};
    put(records, AT2(normal),
        (wide_quad){world.normal.x, world.normal.y, world.separation[0], world.separation[1]});
    put(records, AT2(drift), drift);
    prefetch_next(view->contacts, slots, GAP_PART, true, 2);

    const wide_vec2 centres = wide_sub2(world.base_a, world.base_b);
    const wide_drift since = {.drift = wide_length2(wide_first2(drift)),
                              .speed =
                                  wide_length2(relative_motion2(&world, moves->speed[0], moves->speed[1])),
                              .relative_turn = wide_abs(wide_sub(drift.w, drift.z)),
                              .relative_spin = wide_abs(wide_sub(moves->speed[1].z, moves->speed[0].z)),
                              .turn = {wide_max(wide_abs(drift.z), moves->turned[0]),
                                       wide_max(wide_abs(drift.w), moves->turned[1])},
                              .extent = {sizes.z, sizes.w},
                              .across = wide_abs(wide_cross2(centres, world.normal)),
                              .along = wide_abs(wide_dot2(centres, world.normal)),
                              .moved = wide_add(wide_abs(moves->moved[0].x), wide_abs(moves->moved[0].y)),
                              .load = wide_add(impulses.x, impulses.y),
                              .slack = sizes.x,
                              .near_points = count_near(world.separation, 2, sizes.x)};
    return note_recycled(view, counts, slots, is_at_rest(params, slots, &since, 2), mask_splat(false),
                         world.separation, 2);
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
        const wide_moves2 moves = load_moves(view->bodies, &slots);
        prefetch_next(view->contacts, &slots, GAP_PART, have_points, 1);
        uint32_t offset[LANES];
        const lane_records records = records_of_slots(view->contacts, list + i, RECORD2_FLOATS, offset);
        const wide_mask good = have_points ? follow(view, &params, counts, &slots, &moves, &records)
                                           : stay_apart(view->contacts, &params, &slots, &moves, &records);
        prefetch_next(view->contacts, &slots, GAP_PART, have_points, 3);
        due_count += list_due(&slots, good, due + due_count);
    }
    return due_count;
}

uint32_t KERNEL(abut2_recycle)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                               uint32_t count, uint32_t *due)
{
    return refresh(view, counts, slots, count, due, true);
}

uint32_t KERNEL(abut2_watch_gaps)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                                  uint32_t count, uint32_t *due)
{
    return refresh(view, counts, slots, count, due, false);
}
