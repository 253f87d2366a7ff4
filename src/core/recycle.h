// Which contacts need no new manifold. A pair at rest keeps its anchors and normal, and only its
// separations follow the bodies: that skips the clip, and it is what lets a tall column stand (after Box2D's
// contact recycling). A pair that is apart waits until it may have closed the gap.
#ifndef ABUT_CORE_RECYCLE_H
#define ABUT_CORE_RECYCLE_H

#include "look_ahead.h"

#define ROUNDING_OF_MOVES 1e-4f // of a body's own motion, counted as drift

// A bundle of listed contacts. Lanes past the end of the list repeat its last, and do just as that one does.
typedef struct wide_slots {
    const uint32_t *slot;
    uint32_t left;   // in the list, from `slot` on
    uint32_t listed; // a bit for each lane that is no repeat
    wide_word state;
    uint32_t row[2][LANES];
    wide_mask scenery[2];
    wide_mask active; // excludes contacts that cannot have changed
} wide_slots;

INLINE wide_mask wide_is_still(wide_word flags)
{
    return word_matches(flags, BODY_PARKED | BODY_MOVING | BODY_WAKES, BODY_PARKED);
}

// False if the bundle has nothing to do.
INLINE bool load_slots(const abut_solver *solver, const uint32_t *slot, uint32_t left, wide_slots *slots)
{
    const wide_quad head = wide_gather((const float *)solver->contacts.head.items, slot, 4);
    slots->slot = slot;
    slots->left = left;
    slots->listed = first_lanes(left);
    slots->state = word_of_bits(head.z);
    word_store(slots->row[0], word_of_bits(head.x));
    word_store(slots->row[1], word_of_bits(head.y));
    const wide_word a = gather_words(solver->bodies.flags.items, slots->row[0]),
                    b = gather_words(solver->bodies.flags.items, slots->row[1]);
    slots->scenery[0] = word_has(a, BODY_TYPE);
    slots->scenery[1] = word_has(b, BODY_TYPE);
    slots->active = mask_not(
        mask_and(mask_and(wide_is_still(a), wide_is_still(b)), word_lacks(slots->state, CONTACT_GIVEN)));
    return mask_any(slots->active);
}

// Prefetches whole records for contacts with points, and for the others the part that waiting reads.
INLINE void look_on(const contacts *contacts, const wide_slots *slots, record_part waiting, bool have_points,
                    size_t quarter)
{
    if (have_points)
        look_along(contacts, slots->slot, slots->left, waiting.stride, quarter);
    else
        look_into(contacts, slots->slot, slots->left, waiting, quarter);
}

// How far a manifold is from the poses that it was clipped at. All are magnitudes.
typedef struct wide_wear {
    wide drift, speed; // of B's base against A's
    wide relative_turn, relative_spin;
    wide turn[2], swing[2];
    wide across, along; // between the centres of mass, in the contact's plane and along its normal
    wide moved;         // either body, in this tick
    wide load, slack;
    wide near_points; // those within a quarter of the slack
} wide_wear;

INLINE wide count_near(const wide *separation, size_t points, wide slack)
{
    wide count = wide_zero();
    UNROLL
    for (size_t i = 0; i < points; i++)
        count = wide_add(count, wide_keep(wide_less(separation[i], wide_times(0.25f, slack)), wide_splat(1)));
    return count;
}

// `face_points` are needed to make a face: 2 in 2D, 3 in 3D.
INLINE wide_mask is_at_rest(const step *step, const wide_slots *slots, const wide_wear *wear,
                            float face_points)
{
    const wide_mask firm =
        mask_and(wide_is_positive(wear->load), wide_at_least(wear->near_points, wide_splat(face_points)));
    const wide swing = wide_min(wear->swing[0], wear->swing[1]),
               shared_turn = wide_min(wear->turn[0], wear->turn[1]);
    const wide speed = wide_add_mul(wear->speed, swing, wear->relative_spin);
    // Turning together moves no point against the other, but it does turn the levers.
    const wide lever = wide_add_mul(wear->across, wide_times(4, shared_turn), wear->along);
    wide worn = wide_add_mul(wide_add_mul(wear->drift, swing, wear->relative_turn), shared_turn, lever);
    worn = wide_add(wide_add(worn, wide_times(step->horizon, speed)),
                    wide_times(ROUNDING_OF_MOVES, wear->moved));

    wide_mask rests =
        wide_less(worn, wide_select(firm, wear->slack, wide_times(LOOSE_FRACTION, wear->slack)));
    // Scenery gets no latitude: a slope that tilts must let go at its true angle.
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide most = wide_select(mask_but(firm, slots->scenery[side]), wide_splat(FIRM_TURN),
                                      wide_splat(LOOSE_FRACTION * FIRM_TURN));
        rests = mask_and(rests, wide_less(wear->turn[side], most));
    }
    // An overlap that is being eased is watched to its end.
    rests = mask_and(rests, mask_or(wide_is_positive(wear->load), word_lacks(slots->state, CONTACT_IMPACT)));
    // The caller's manifolds are only ever held for the sake of a stack.
    const wide_mask may = mask_or(firm, word_lacks(slots->state, CONTACT_GIVEN));
    return mask_and(mask_and(rests, may),
                    mask_and(slots->active, wide_less(speed, wide_splat(step->impact_speed))));
}

// Appends the contacts that need a manifold to `due`, and gives how many.
INLINE uint32_t list_due(const wide_slots *slots, wide_mask good, uint32_t *due)
{
    uint32_t count = 0;
    FOR_EACH_LANE (lane, slots->listed & mask_bits(mask_but(slots->active, good)))
        due[count++] = slots->slot[lane];
    return count;
}

// Notes which contacts were recycled. Gives those that need no manifold.
INLINE wide_mask note_recycled(abut_solver *solver, tally *tally, const wide_slots *slots, wide_mask rests,
                               const wide *separation, size_t points)
{
    rests = mask_and(rests, word_lacks(slots->state, CONTACT_STALE));
    const wide_word recycled =
        word_or(word_and(slots->state, word_splat(~(uint32_t)(CONTACT_IMPACT | CONTACT_STRIKE))),
                word_splat(CONTACT_RECYCLED));
    const wide_word state =
        word_select(rests, recycled, word_and(slots->state, word_splat(~(uint32_t)CONTACT_RECYCLED)));
    const uint32_t changed = mask_bits(mask_but(slots->active, word_equal(state, slots->state)));
    if (changed) {
        uint32_t states[LANES];
        word_store(states, state);
        FOR_EACH_LANE (lane, changed)
            solver->contacts.head.items[slots->slot[lane]].state = states[lane];
        if (mask_any(mask_but(rests, word_lacks(slots->state, CONTACT_IMPACT))))
            tally->contact_changes |= CONTACT_IMPACT;
    }

    const wide_mask good = mask_and(rests, word_lacks(slots->state, CONTACT_GIVEN));
    const uint32_t counted = slots->listed & mask_bits(good);
    uint32_t count = 0;
    UNROLL
    for (size_t i = 0; i < points; i++)
        count += count_bits(counted & mask_bits(wide_is_point(separation[i])));
    tally->recycled += count_bits(counted);
    tally->points += count;
    tally->matched_points += count;
    return good;
}

#endif
