// Which contacts need no new manifold. A pair at rest keeps its anchors and normal, and only its separations
// follow the bodies: that skips the clip, and it is what lets a tall column stand (after Box2D's contact
// recycling). A separated pair is not clipped again until its bodies have moved far enough to close the gap.
#ifndef ABUT_COLLIDE_RECYCLE_H
#define ABUT_COLLIDE_RECYCLE_H

#include "bodies/flag_lanes.h"
#include "pair_lanes.h"
#include "tuning/physics.h"

// A bundle of listed contacts. Lanes past the end of the list repeat its last, and do just as that one does.
typedef struct wide_slots {
    const uint32_t *slot;
    uint32_t left;   // in the list, from `slot` on
    uint32_t listed; // a bit for each lane that is no repeat
    wide_word state;
    uint32_t row[2][LANES];
    wide_mask non_dynamic[2];
    wide_mask active; // excludes contacts that cannot have changed
} wide_slots;

// False if the bundle has nothing to do.
INLINE bool load_slots(const collide_view *view, const uint32_t *slot, uint32_t left, wide_slots *slots)
{
    const wide_quad head = wide_gather((const float *)view->contacts->head.items, slot, 4);
    slots->slot = slot;
    slots->left = left;
    slots->listed = first_lanes(left);
    slots->state = word_of_bits(head.z);
    word_store(slots->row[0], word_of_bits(head.x));
    word_store(slots->row[1], word_of_bits(head.y));
    const wide_word a = gather_words(view->bodies->flags.items, slots->row[0]),
                    b = gather_words(view->bodies->flags.items, slots->row[1]);
    slots->non_dynamic[0] = word_has(a, BODY_TYPE);
    slots->non_dynamic[1] = word_has(b, BODY_TYPE);
    slots->active = mask_not(mask_and(mask_and(wide_is_inactive(a), wide_is_inactive(b)),
                                      word_lacks(slots->state, CONTACT_GIVEN)));
    return mask_any(slots->active);
}

// Prefetches whole records for contacts with points, and for the others the part that watching a gap reads.
INLINE void prefetch_next(const contacts *contacts, const wide_slots *slots, record_part gap_part,
                          bool have_points, size_t quarter)
{
    if (have_points)
        prefetch_whole(contacts, slots->slot, slots->left, gap_part.stride, quarter);
    else
        prefetch_parts(contacts, slots->slot, slots->left, gap_part, quarter);
}

// How far a manifold is from the poses that it was clipped at. All are magnitudes.
typedef struct wide_drift {
    wide drift, speed; // of B's base against A's
    wide relative_turn, relative_spin;
    wide turn[2], extent[2];
    wide across, along; // between the centres of mass, in the contact's plane and along its normal
    wide moved;         // either body, in this tick
    wide load, slack;
    wide near_points; // those close enough to count towards a face
} wide_drift;

INLINE wide count_near(const wide *separation, size_t points, wide slack)
{
    wide count = wide_zero();
    UNROLL
    for (size_t i = 0; i < points; i++)
        count = wide_add(
            count, wide_keep(wide_less(separation[i], wide_times(NEAR_POINT_SLACKS, slack)), wide_splat(1)));
    return count;
}

// A manifold is still good while the error of its frozen geometry is under its slack:
//     drift + extent * relative turn + shared turn * lever + horizon * speed < slack
// `face_points` are needed to make a face: 2 in 2D, 3 in 3D.
INLINE wide_mask is_at_rest(const tick_params *params, const wide_slots *slots, const wide_drift *since,
                            float face_points)
{
    // A leaf that carries nothing cannot roll or tip, and is clipped again as soon as it is loaded.
    const wide_mask loaded = wide_is_positive(since->load),
                    firm =
                        mask_or(mask_and(loaded, wide_at_least(since->near_points, wide_splat(face_points))),
                                mask_not(mask_or(loaded, word_lacks(slots->state, CONTACT_LEAF))));
    const wide extent = wide_min(since->extent[0], since->extent[1]),
               shared_turn = wide_min(since->turn[0], since->turn[1]);
    const wide speed = wide_add_mul(since->speed, extent, since->relative_spin);
    // Turning together moves no point against the other, but it does turn the levers.
    const wide lever = wide_add_mul(since->across, wide_times(4, shared_turn), since->along);
    wide error = wide_add_mul(wide_add_mul(since->drift, extent, since->relative_turn), shared_turn, lever);
    error = wide_add(wide_add(error, wide_times(params->horizon, speed)),
                     wide_times(MOTION_ROUNDING, since->moved));

    wide_mask rests =
        wide_less(error, wide_select(firm, since->slack, wide_times(LOOSE_FRACTION, since->slack)));
    // A non-dynamic body gets no latitude: a slope that tilts must let go at its true angle.
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide most = wide_select(mask_but(firm, slots->non_dynamic[side]), wide_splat(FIRM_TURN),
                                      wide_splat(LOOSE_FRACTION * FIRM_TURN));
        rests = mask_and(rests, wide_less(since->turn[side], most));
    }
    // An overlap that is being resolved is clipped until it is gone.
    rests = mask_and(rests, mask_or(loaded, word_lacks(slots->state, CONTACT_UNSETTLED)));
    // The caller's manifolds are only ever held for the sake of a stack.
    const wide_mask may = mask_or(firm, word_lacks(slots->state, CONTACT_GIVEN));
    return mask_and(mask_and(rests, may),
                    mask_and(slots->active, wide_less(speed, wide_splat(params->impact_speed))));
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
INLINE wide_mask note_recycled(const collide_view *view, collide_counts *counts, const wide_slots *slots,
                               wide_mask rests, wide_mask narrow, const wide *separation, size_t points)
{
    rests = mask_and(rests, word_lacks(slots->state, CONTACT_STALE));
    const wide_word recycled =
        word_or(word_and(slots->state, word_splat(~(uint32_t)(CONTACT_UNSETTLED | CONTACT_HARD_HIT))),
                word_or(word_splat(CONTACT_RECYCLED), word_flag(narrow, CONTACT_NARROW)));
    const wide_word state =
        word_select(rests, recycled, word_and(slots->state, word_splat(~(uint32_t)CONTACT_RECYCLED)));
    const uint32_t changed = mask_bits(mask_but(slots->active, word_equal(state, slots->state)));
    if (changed) {
        put_some_states(view->contacts, slots->slot, changed, state);
        const wide_word unsettled = word_splat(CONTACT_UNSETTLED);
        if (!mask_all(word_equal(word_and(state, unsettled), word_and(slots->state, unsettled))))
            counts->contact_changes |= CONTACT_UNSETTLED;
    }

    const wide_mask good = mask_and(rests, word_lacks(slots->state, CONTACT_GIVEN));
    const uint32_t counted = slots->listed & mask_bits(good);
    uint32_t count = 0;
    UNROLL
    for (size_t i = 0; i < points; i++)
        count += count_bits(counted & mask_bits(wide_is_point(separation[i])));
    counts->recycled += count_bits(counted);
    counts->points += count;
    counts->matched_points += count;
    return good;
}

#endif
