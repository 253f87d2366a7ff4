// Carries contacts over from the last tick, where core/recycle.h allows it.
#include "core/look_ahead.h"
#include "core/recycle.h"
#include "kernels.h"
#include "place.h"

// Both bodies' motion since the last tick, and their velocities.
typedef struct wide_moves2 {
    wide_quad moved[2], speed[2];
    wide turned[2]; // at least the angle, however large
} wide_moves2;

// Uses up the slack of the pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const step *step, const wide_slots *slots, const wide_moves2 *moves,
                            const lane_records *records, wide_quad sizes)
{
    const wide_mask pointless = mask_but(slots->active, slots->has_points);
    const wide swung = wide_add_mul(wide_mul(sizes.z, moves->turned[0]), sizes.w, moves->turned[1]);
    const wide swinging =
        wide_add_mul(wide_mul(sizes.z, wide_abs(moves->speed[0].z)), sizes.w, wide_abs(moves->speed[1].z));
    const wide used =
        wide_add(wide_length2(wide_sub2(wide_first2(moves->moved[1]), wide_first2(moves->moved[0]))), swung);
    const wide speed = wide_add(
        wide_length2(wide_sub2(wide_first2(moves->speed[1]), wide_first2(moves->speed[0]))), swinging);
    sizes.x = wide_sub(sizes.x, wide_keep(pointless, used));
    put(records, AT2(slack), sizes);
    return mask_and(pointless, wide_greater(sizes.x, wide_times(step->horizon, speed)));
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(const step *step, tally *tally, const wide_slots *slots, const wide_moves2 *moves,
                        const lane_records *records, wide_quad sizes)
{
    wide_placed2 placed = get_placed2(records);
    const wide_vec2 motion =
        wide_keep2(slots->has_points, relative_motion2(&placed, moves->moved[0], moves->moved[1]));
    const wide turn_a = wide_keep(slots->has_points, moves->moved[0].z),
               turn_b = wide_keep(slots->has_points, moves->moved[1].z);
    wide opening[2];
    opening2(&placed, motion, wide_sub(turn_b, turn_a), opening);
    placed.separation[0] = wide_add(placed.separation[0], opening[0]);
    placed.separation[1] =
        wide_add(placed.separation[1], wide_keep(wide_is_point(placed.separation[1]), opening[1]));
    const wide_quad old = get(records, AT2(drift)), impulses = get(records, AT2(impulse));
    const wide_quad drift = {wide_add(old.x, motion.x), wide_add(old.y, motion.y), wide_add(old.z, turn_a),
                             wide_add(old.w, turn_b)};
    put(records, AT2(normal),
        (wide_quad){placed.normal.x, placed.normal.y, placed.separation[0], placed.separation[1]});
    put(records, AT2(drift), drift);

    const wide_vec2 centres = wide_sub2(placed.base_a, placed.base_b);
    const wide_wear wear = {.drift = wide_length2(wide_first2(drift)),
                            .speed =
                                wide_length2(relative_motion2(&placed, moves->speed[0], moves->speed[1])),
                            .relative_turn = wide_abs(wide_sub(drift.w, drift.z)),
                            .relative_spin = wide_abs(wide_sub(moves->speed[1].z, moves->speed[0].z)),
                            .turn = {wide_max(wide_abs(drift.z), moves->turned[0]),
                                     wide_max(wide_abs(drift.w), moves->turned[1])},
                            .swing = {sizes.z, sizes.w},
                            .across = wide_abs(wide_cross2(centres, placed.normal)),
                            .along = wide_abs(wide_dot2(centres, placed.normal)),
                            .moved = wide_add(wide_abs(moves->moved[0].x), wide_abs(moves->moved[0].y)),
                            .load = wide_add(impulses.x, impulses.y),
                            .slack = sizes.x,
                            .near_points = count_near(placed.separation, 2, sizes.x)};
    const wide_mask rests = is_at_rest(step, slots, &wear, 2);
    count_recycled_points(tally, slots, rests, placed.separation, 2);
    return rests;
}

uint32_t KERNEL(abut2_refresh)(abut_solver *solver, worker *worker, uint32_t first, uint32_t count,
                               uint32_t *due)
{
    uint32_t due_count = 0;
    for (uint32_t slot = first; slot < first + count; slot += LANES) {
        wide_slots slots;
        if (!load_slots(solver, slot, &slots))
            continue;
        look_along(solver, slot, sizeof(record2));
        wide_moves2 moves;
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            moves.moved[side] = wide_gather(solver->bodies.moved.items, slots.row[side], MOTION2_FLOATS);
            moves.speed[side] = wide_gather(solver->bodies.speed.items, slots.row[side], MOTION2_FLOATS);
            moves.turned[side] =
                wide_add(wide_abs(moves.moved[side].z),
                         wide_positive_part(wide_sub(wide_splat(0.99999f), moves.moved[side].w)));
        }
        const lane_records records = records_in_run(record_of(solver, slot), RECORD2_FLOATS);
        const wide_quad sizes = get(&records, AT2(slack));
        const wide_mask apart = mask_any(mask_but(slots.active, slots.has_points))
                                    ? stay_apart(&solver->step, &slots, &moves, &records, sizes)
                                    : mask_splat(false);
        const wide_mask rests = mask_any(slots.has_points)
                                    ? follow(&solver->step, &worker->tally, &slots, &moves, &records, sizes)
                                    : mask_splat(false);
        due_count += list_due(solver, &worker->tally, slot, &slots, rests, apart, due + due_count);
    }
    return due_count;
}
