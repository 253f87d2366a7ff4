// Carries contacts over from the last tick, where core/recycle.h allows it.
#include "core/recycle.h"
#include "kernels.h"
#include "place.h"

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
        moves.speed[side] = wide_gather(bodies->speed.items, slots->row[side], MOTION2_FLOATS);
        moves.turned[side] =
            wide_add(wide_abs(moves.moved[side].z),
                     wide_positive_part(wide_sub(wide_splat(0.99999f), moves.moved[side].w)));
    }
    return moves;
}

#define WAITING ((record_part){sizeof(record2), offsetof(record2, slack), sizeof(record2)})

// Uses up the slack of pairs that have no points. Gives those that still have enough for this tick.
INLINE wide_mask stay_apart(const contacts *contacts, const step *step, const wide_slots *slots,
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
    look_on(contacts, slots, WAITING, false, 2);
    return wide_greater(sizes.x, wide_times(step->horizon, speed));
}

// Moves the separations with the bodies. Gives the manifolds that are still good.
INLINE wide_mask follow(abut_solver *solver, const step *step, tally *tally, const wide_slots *slots,
                        const wide_moves2 *moves, const lane_records *records)
{
    wide_placed2 placed = get_placed2(records);
    const wide_octet worn = get_octet(records, AT2(drift));
    const wide_quad old = worn.first, sizes = worn.second, impulses = get(records, AT2(impulse));
    const wide_vec2 motion =
        wide_keep2(slots->active, relative_motion2(&placed, moves->moved[0], moves->moved[1]));
    const wide turn_a = wide_keep(slots->active, moves->moved[0].z),
               turn_b = wide_keep(slots->active, moves->moved[1].z);
    wide opening[2];
    opening2(&placed, motion, wide_sub(turn_b, turn_a), opening);
    placed.separation[0] = wide_add(placed.separation[0], opening[0]);
    placed.separation[1] =
        wide_add(placed.separation[1], wide_keep(wide_is_point(placed.separation[1]), opening[1]));
    const wide_quad drift = {wide_add(old.x, motion.x), wide_add(old.y, motion.y), wide_add(old.z, turn_a),
                             wide_add(old.w, turn_b)};
    put(records, AT2(normal),
        (wide_quad){placed.normal.x, placed.normal.y, placed.separation[0], placed.separation[1]});
    put(records, AT2(drift), drift);
    look_on(&solver->contacts, slots, WAITING, true, 2);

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
    return note_recycled(solver, tally, slots, is_at_rest(step, slots, &wear, 2), placed.separation, 2);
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
        const wide_moves2 moves = load_moves(&solver->bodies, &slots);
        look_on(&solver->contacts, &slots, WAITING, have_points, 1);
        uint32_t offset[LANES];
        const lane_records records = records_of_slots(solver, list + i, RECORD2_FLOATS, offset);
        const wide_mask good = have_points ? follow(solver, &step, tally, &slots, &moves, &records)
                                           : stay_apart(&solver->contacts, &step, &slots, &moves, &records);
        look_on(&solver->contacts, &slots, WAITING, have_points, 3);
        due_count += list_due(&slots, good, due + due_count);
    }
    return due_count;
}

uint32_t KERNEL(abut2_recycle)(abut_solver *solver, tally *tally, const uint32_t *slots, uint32_t count,
                               uint32_t *due)
{
    return refresh(solver, tally, slots, count, due, true);
}

uint32_t KERNEL(abut2_wait)(abut_solver *solver, tally *tally, const uint32_t *slots, uint32_t count,
                            uint32_t *due)
{
    return refresh(solver, tally, slots, count, due, false);
}
