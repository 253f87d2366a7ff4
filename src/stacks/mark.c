// Marks the contacts in which one body stands on the other. 2D is taken as 3D with no z.
#include "contacts/state.h"
#include "shapes/clip_lanes.h"
#include "steps.h"
#include "tuning/stacks.h"
#include "vec3.h"

INLINE wide_vec3 vector_at(const lane_records *records, size_t offset, size_t axes)
{
    const wide_quad quad = get(records, offset);
    return (wide_vec3){quad.x, quad.y, axes == 3 ? quad.z : wide_zero()};
}

INLINE wide_vec3 spin_of(const lane_records *velocities, size_t axes)
{
    return axes == 3 ? vector_at(velocities, 4, 3)
                     : (wide_vec3){wide_zero(), wide_zero(), get(velocities, 0).z};
}

// The sweep knows nothing of surfaces that move, or of masses that differ from contact to contact.
static bool has_plain_surfaces(const contact_extras *extras)
{
    bool plain = extras->mass_scale_a == 1 && extras->mass_scale_b == 1;
    for (size_t i = 0; i < 3; i++)
        plain &= extras->belt_a[i] == 0 && extras->belt_b[i] == 0 && extras->surface_velocity[i] == 0;
    return plain;
}

typedef struct wide_contacts {
    uint32_t row[2][LANES];
    wide_word state;
    lane_records records;
    wide_vec3 normal;
} wide_contacts;

INLINE wide_mask slips(const stacks_view *view, const wide_contacts *own, size_t axes)
{
    const dimension *dimension = view->env->dimension;
    wide_vec3 speed[2];
    for (size_t side = 0; side < 2; side++) {
        const lane_records velocities =
            records_at(view->bodies->velocity.items, own->row[side], 4 * (axes - 1));
        speed[side] = wide_add3(vector_at(&velocities, 0, axes),
                                wide_cross3(spin_of(&velocities, axes),
                                            vector_at(&own->records, dimension->base_at[side], axes)));
    }
    const wide_vec3 relative = wide_sub3(speed[1], speed[0]);
    const wide closing = wide_min(wide_dot3(relative, own->normal), wide_zero());
    const float limit = SLIPPING_SPEED * view->env->length_unit;
    return wide_greater(wide_sub_mul(wide_dot3(relative, relative), closing, closing),
                        wide_splat(limit * limit));
}

// The lanes with a body that is not dynamic, and is on top or tips.
INLINE wide_mask has_bad_ground(const stacks_view *view, const wide_contacts *own, wide_mask upper_b,
                                wide_mask *on_ground, wide_mask *moving, size_t axes)
{
    wide_mask bad = mask_splat(false);
    for (size_t side = 0; side < 2; side++) {
        const lane_records velocities =
            records_at(view->bodies->velocity.items, own->row[side], 4 * (axes - 1));
        const wide_vec3 tipping = wide_cross3(spin_of(&velocities, axes), wide_splat3(view->stacks->up));
        const wide_mask unfit =
            mask_or(side ? upper_b : mask_not(upper_b),
                    wide_greater(wide_dot3(tipping, tipping), wide_splat(TIPPING_SPIN * TIPPING_SPIN)));
        const wide_word flags = gather_words(view->bodies->flags.items, own->row[side]);
        const wide_mask ground = word_has(flags, BODY_TYPE);
        *moving = mask_or(*moving, mask_and(ground, word_has(flags, BODY_MOVING)));
        bad = mask_or(bad, mask_and(unfit, ground));
        *on_ground = mask_or(*on_ground, ground);
    }
    return bad;
}

INLINE wide_word mark_bundle(const stacks_view *view, const uint32_t *slot, wide_quad head, wide_mask real,
                             const wide_mask fits[2], bool grounded, size_t axes)
{
    const contacts *contacts = view->contacts;
    const dimension *dimension = view->env->dimension;
    wide_contacts own;
    own.state = word_of_bits(head.z);
    own.records = records_at(contacts->record.items, slot, floats_of_record(axes));
    own.normal = vector_at(&own.records, 0, axes);
    word_store(own.row[0], word_of_bits(head.x));
    word_store(own.row[1], word_of_bits(head.y));
    const wide rise = wide_dot3(own.normal, wide_splat3(view->stacks->up));
    const wide_mask upper_b = wide_is_positive(rise);
    wide_mask level = mask_or(mask_and(fits[0], wide_less(rise, wide_splat(-LEVEL_NORMALS))),
                              mask_and(fits[1], wide_greater(rise, wide_splat(LEVEL_NORMALS))));
    const wide_word otherwise = word_flag(
        mask_and(mask_but(real, level), mask_and(wide_greater(wide_abs(rise), wide_splat(LEAST_OBLIQUE_RISE)),
                                                 wide_less(wide_abs(rise), wide_splat(MOST_OBLIQUE_RISE)))),
        MARK_OBLIQUE);
    // The sweep takes a joint's impulse for a given force, so it would fight with one that answers back.
    for (size_t side = 0; view->jointed && side < 2; side++)
        level = mask_but(level, word_has(gather_words(view->jointed, own.row[side]), 1));
    wide_mask on_ground = mask_splat(false), moving = on_ground;
    if (grounded && mask_any(level))
        level = mask_but(level, has_bad_ground(view, &own, upper_b, &on_ground, &moving, axes));
    FOR_EACH_LANE (lane, mask_bits(mask_and(level, word_has(own.state, CONTACT_HAS_EXTRAS))))
        if (!has_plain_surfaces(&contacts->extras.items[slot[lane]]))
            level = mask_but(level, mask_of_bits(1U << lane));
    if (!mask_any(level))
        return otherwise;

    const wide_quad separation = get(&own.records, dimension->separation_at);
    wide_word mark = word_add(word_splat(1), word_flag(wide_is_point(separation.y), 1));
    if (axes == 3)
        mark = word_add(mark, word_flag(wide_is_point(separation.z), 1));
    mark = word_or(mark, word_or(word_flag(upper_b, MARK_UPPER_B), word_flag(moving, MARK_MOVING)));
    const wide_mask may_slip = mask_but(mask_and(level, word_lacks(own.state, CONTACT_RECYCLED)), on_ground);
    if (mask_any(may_slip))
        mark = word_or(mark, word_flag(mask_and(may_slip, slips(view, &own, axes)), MARK_SLIPS));
    return word_select(level, mark, otherwise);
}

// Takes the `single` lanes out of those in which each side may be on top, unless it is heavy or on the
// ground.
INLINE void weigh_points(const stacks_view *view, wide_quad head, wide_mask single, wide_mask fits[2],
                         size_t axes)
{
    wide inverse[2];
    for (size_t side = 0; side < 2; side++) {
        uint32_t row[LANES];
        word_store(row, word_of_bits(side ? head.y : head.x));
        const wide_quad mass = wide_gather(view->bodies->mass.items, row, 8 * axes - 12);
        inverse[side] = wide_max(wide_max(mass.x, mass.y), axes == 3 ? mass.z : mass.y);
    }
    for (size_t side = 0; side < 2; side++) {
        const wide_mask light =
            mask_and(wide_is_positive(inverse[!side]),
                     wide_at_least(wide_times(HEAVY_POINT_LOAD, inverse[side]), inverse[!side]));
        fits[side] = mask_but(fits[side], mask_and(single, light));
    }
}

INLINE bool mark_batch(const stacks_view *view, const batch *batch, bool recalls, size_t axes)
{
    const uint32_t *slots = view->schedule->lane_slot.items;
    uint32_t *marks = view->stacks->marks.items;
    const bool grounded = batch->colour >= DYNAMIC_COLOURS;
    wide_mask same = mask_splat(true);
    for (size_t lane = batch->first_lane; lane < batch->first_lane + batch->lanes; lane += LANES) {
        const wide_quad head = wide_gather((const float *)view->contacts->head.items, slots + lane, 4);
        const wide_word old = word_load(marks + lane), state = word_of_bits(head.z);
        const wide_mask real = mask_not(word_equal(word_load(slots + lane), word_splat(0)));
        // A patch is merged afresh in every tick, and the caller may have changed the extras or a mass.
        const wide_mask known =
            word_matches(state, CONTACT_RECYCLED | CONTACT_MULTI | CONTACT_LEAF | CONTACT_HAS_EXTRAS,
                         CONTACT_RECYCLED | CONTACT_MULTI);
        if (recalls && !mask_any(mask_but(real, mask_and(known, word_lacks(old, MARK_SLIPS)))))
            continue;
        const wide_mask foreseen =
            mask_but(real, word_matches(state, CONTACT_UNFORESEEN, CONTACT_UNFORESEEN));
        wide_mask fits[2] = {foreseen, foreseen};
        const wide_mask single = mask_and(real, word_lacks(state, CONTACT_MULTI));
        if (mask_any(single))
            weigh_points(view, head, single, fits, axes);
        const wide_word mark = mark_bundle(view, slots + lane, head, real, fits, grounded, axes);
        same = mask_and(same, word_equal(mark, old));
        word_store(marks + lane, mark);
    }
    return !mask_all(same);
}

bool KERNEL(abut_mark_stances)(const stacks_view *view, const batch *batch, bool recalls)
{
    return view->env->dimension->axes == 2 ? mark_batch(view, batch, recalls, 2)
                                           : mark_batch(view, batch, recalls, 3);
}
