// Carries contacts over from the last tick, where core/recycle.h allows it.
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

INLINE wide_moves3 load_moves(const bodies *bodies, const wide_slots *slots)
{
    wide_moves3 moves;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        moves.moved[side] = gather_motion3(bodies->moved.items, slots->row[side], MOTION3_FLOATS);
        moves.speed[side] = gather_motion3(bodies->speed.items, slots->row[side], MOTION3_FLOATS);
    }
    return moves;
}

#define WAITING ((record_part){sizeof(record3), offsetof(record3, swing_a), offsetof(record3, turn_a)})

// Uses up the slack of pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const contacts *contacts, const step *step, const wide_slots *slots,
                            const wide_moves3 *moves, const lane_records *records)
{
    const wide_octet bases = get_octet(records, AT3(base_a));
    const wide swing[2] = {bases.first.w, bases.second.w};
    wide_quad drift = get(records, AT3(drift));
    drift.w = wide_sub(drift.w, wide_keep(slots->active, most_motion(moves->moved, swing)));
    put(records, AT3(drift), drift);
    look_on(contacts, slots, WAITING, false, 2);
    return wide_greater(drift.w, wide_times(step->horizon, most_motion(moves->speed, swing)));
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(abut_solver *solver, const step *step, tally *tally, const wide_slots *slots,
                        const wide_moves3 *moves, const lane_records *records)
{
    wide_placed3 placed;
    wide_wear wear;
    wide opening[4], impulse[4];
    get_placed3(records, 4, &placed, wear.swing);
    const wide_vec3 motion =
        wide_keep3(slots->active, relative_motion3(&placed, moves->moved[0], moves->moved[1]));
    const wide_vec3 turned_a = wide_keep3(slots->active, moves->moved[0].angular),
                    turned_b = wide_keep3(slots->active, moves->moved[1].angular);
    opening3(&placed, motion, wide_sub3(turned_b, turned_a), opening);
    UNROLL
    for (size_t i = 0; i < 4; i++)
        placed.separation[i] =
            wide_add(placed.separation[i], wide_keep(wide_is_point(placed.separation[i]), opening[i]));
    put(records, AT3(separation), quad_of(placed.separation));
    look_on(&solver->contacts, slots, WAITING, true, 2);

    const wide_octet worn = get_octet(records, AT3(drift)), rest = get_octet(records, AT3(turn_b));
    const wide_vec3 drift = wide_add3(wide_first3(worn.first), motion),
                    turn_a = wide_add3(wide_first3(worn.second), turned_a),
                    turn_b = wide_add3(wide_first3(rest.first), turned_b);
    put_octet(records, AT3(drift), wide_join3(drift, worn.first.w), wide_join3(turn_a, worn.second.w));
    put(records, AT3(turn_b), wide_join3(turn_b, wide_zero()));
    const wide_vec3 centres = wide_sub3(placed.base_a, placed.base_b),
                    moved = wide_abs3(moves->moved[0].linear);
    spread_quad(rest.second, impulse);
    wear.slack = worn.first.w;
    wear.drift = wide_length3(drift);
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
    return note_recycled(solver, tally, slots, is_at_rest(step, slots, &wear, 3), placed.separation, 4);
}

INLINE uint32_t refresh(abut_solver *solver, tally *tally, const uint32_t *list, uint32_t count,
                        uint32_t *due, bool have_points)
{
    const step step = solver->step;
    uint32_t due_count = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        wide_slots slots;
        if (!load_slots(solver, list + i, count - i, &slots))
            continue;
        look_on(&solver->contacts, &slots, WAITING, have_points, 0);
        const wide_moves3 moves = load_moves(&solver->bodies, &slots);
        look_on(&solver->contacts, &slots, WAITING, have_points, 1);
        uint32_t offset[LANES];
        const lane_records records = records_of_slots(solver, list + i, RECORD3_FLOATS, offset);
        const wide_mask good = have_points ? follow(solver, &step, tally, &slots, &moves, &records)
                                           : stay_apart(&solver->contacts, &step, &slots, &moves, &records);
        look_on(&solver->contacts, &slots, WAITING, have_points, 3);
        due_count += list_due(&slots, good, due + due_count);
    }
    return due_count;
}

uint32_t KERNEL(abut3_recycle)(abut_solver *solver, tally *tally, const uint32_t *slots, uint32_t count,
                               uint32_t *due)
{
    return refresh(solver, tally, slots, count, due, true);
}

uint32_t KERNEL(abut3_wait)(abut_solver *solver, tally *tally, const uint32_t *slots, uint32_t count,
                            uint32_t *due)
{
    return refresh(solver, tally, slots, count, due, false);
}
