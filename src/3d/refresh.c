// Carries contacts over from the last tick, where core/recycle.h allows it.
#include "core/look_ahead.h"
#include "core/recycle.h"
#include "kernels.h"
#include "place.h"

// Both bodies' motion since the last tick, and their velocities.
typedef struct wide_moves3 {
    wide_motion3 moved[2], speed[2];
} wide_moves3;

// No point of one shape moves farther than this against the other. A turn's chord is what is stored.
INLINE wide most_motion(const wide_motion3 motion[2], const wide swing[2])
{
    const wide swung = wide_add_mul(wide_mul(swing[0], wide_length3(motion[0].angular)), swing[1],
                                    wide_length3(motion[1].angular));
    return wide_add(wide_length3(wide_sub3(motion[1].linear, motion[0].linear)), swung);
}

// Uses up the slack of the pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const step *step, const wide_slots *slots, const wide_moves3 *moves,
                            const lane_records *records, wide *slack)
{
    const wide_mask pointless = mask_but(slots->active, slots->has_points);
    const wide swing[2] = {get(records, AT3(base_a)).w, get(records, AT3(base_b)).w};
    *slack = wide_sub(*slack, wide_keep(pointless, most_motion(moves->moved, swing)));
    return mask_and(pointless,
                    wide_greater(*slack, wide_times(step->horizon, most_motion(moves->speed, swing))));
}

INLINE wide_vec3 add_turn(const lane_records *records, size_t offset, wide_vec3 more)
{
    const wide_quad old = get(records, offset);
    const wide_vec3 turn = wide_add3(wide_first3(old), more);
    put(records, offset, wide_join3(turn, old.w));
    return turn;
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(const step *step, tally *tally, const wide_slots *slots, const wide_moves3 *moves,
                        const lane_records *records, wide_quad *drift)
{
    wide_placed3 placed;
    wide_wear wear = {.slack = drift->w};
    wide opening[4], impulse[4];
    get_placed3(records, 4, &placed, wear.swing);
    const wide_vec3 motion =
        wide_keep3(slots->has_points, relative_motion3(&placed, moves->moved[0], moves->moved[1]));
    const wide_vec3 turned_a = wide_keep3(slots->has_points, moves->moved[0].angular),
                    turned_b = wide_keep3(slots->has_points, moves->moved[1].angular);
    opening3(&placed, motion, wide_sub3(turned_b, turned_a), opening);
    UNROLL
    for (size_t i = 0; i < 4; i++)
        placed.separation[i] =
            wide_add(placed.separation[i], wide_keep(wide_is_point(placed.separation[i]), opening[i]));
    put(records, AT3(separation), quad_of(placed.separation));
    *drift = wide_join3(wide_add3(wide_first3(*drift), motion), drift->w);

    const wide_vec3 turn_a = add_turn(records, AT3(turn_a), turned_a),
                    turn_b = add_turn(records, AT3(turn_b), turned_b);
    const wide_vec3 centres = wide_sub3(placed.base_a, placed.base_b),
                    moved = wide_abs3(moves->moved[0].linear);
    get_four(records, AT3(impulse), impulse);
    wear.drift = wide_length3(wide_first3(*drift));
    wear.speed = wide_length3(relative_motion3(&placed, moves->speed[0], moves->speed[1]));
    wear.relative_turn = wide_length3(wide_sub3(turn_b, turn_a));
    wear.relative_spin = wide_length3(wide_sub3(moves->speed[1].angular, moves->speed[0].angular));
    wear.turn[0] = wide_length3(turn_a);
    wear.turn[1] = wide_length3(turn_b);
    wear.across = wide_length3(wide_cross3(centres, placed.normal));
    wear.along = wide_abs(wide_dot3(centres, placed.normal));
    wear.moved = wide_add(wide_add(moved.x, moved.y), moved.z);
    wear.load = sum_of(impulse, 4);
    wear.near_points = count_near(placed.separation, 4, wear.slack);
    const wide_mask rests = is_at_rest(step, slots, &wear, 3);
    count_recycled_points(tally, slots, rests, placed.separation, 4);
    return rests;
}

uint32_t KERNEL(abut3_refresh)(abut_solver *solver, worker *worker, uint32_t first, uint32_t count,
                               uint32_t *due)
{
    uint32_t due_count = 0;
    for (uint32_t slot = first; slot < first + count; slot += LANES) {
        wide_slots slots;
        if (!load_slots(solver, slot, &slots))
            continue;
        look_along(solver, slot, sizeof(record3));
        wide_moves3 moves;
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            moves.moved[side] = gather_motion3(solver->bodies.moved.items, slots.row[side], MOTION3_FLOATS);
            moves.speed[side] = gather_motion3(solver->bodies.speed.items, slots.row[side], MOTION3_FLOATS);
        }
        const lane_records records = records_in_run(record_of(solver, slot), RECORD3_FLOATS);
        wide_quad drift = get(&records, AT3(drift));
        const wide_mask apart = mask_any(mask_but(slots.active, slots.has_points))
                                    ? stay_apart(&solver->step, &slots, &moves, &records, &drift.w)
                                    : mask_splat(false);
        const wide_mask rests = mask_any(slots.has_points)
                                    ? follow(&solver->step, &worker->tally, &slots, &moves, &records, &drift)
                                    : mask_splat(false);
        put(&records, AT3(drift), drift);
        due_count += list_due(solver, &worker->tally, slot, &slots, rests, apart, due + due_count);
    }
    return due_count;
}
