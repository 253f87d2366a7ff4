// What the kernels that check bodies share: loading fields, and testing their ranges.
#ifndef ABUT_BODIES_CHECK_LANES_H
#define ABUT_BODIES_CHECK_LANES_H

#include "base/lanes.h"
#include "kernels.h"
#include "tuning/limits.h"

INLINE wide load_number(const body_set *set, body_field field, size_t row)
{
    return field_of(set, field) ? wide_load(field_of(set, field) + row) : wide_splat(field_default(field));
}

// Of a field that has `components`, the four from `offset` on; any past its last are another body's.
INLINE wide_quad load_quad(const body_set *set, body_field field, size_t row, size_t components,
                           size_t offset)
{
    if (!field_of(set, field))
        return (wide_quad){wide_zero(), wide_zero(), wide_zero(), wide_zero()};
    return wide_gather_run(field_of(set, field) + row * components + offset, components);
}

typedef struct wide_checks {
    wide_word input_flags, fault;
    wide_mask dynamic, fixed;
    wide inverse_mass, gravity_scale;
} wide_checks;

// The first cause found stands.
INLINE void require(wide_checks *checks, wide_mask sound, abut_fault_cause cause)
{
    if (!mask_all(sound))
        checks->fault = word_select(mask_but(word_lacks(checks->fault, BODY_FAULT), sound),
                                    word_splat((uint32_t)cause << BODY_FAULT_SHIFT), checks->fault);
}

INLINE void require_if_dynamic(wide_checks *checks, wide_mask sound, abut_fault_cause cause)
{
    require(checks, mask_or(sound, mask_not(checks->dynamic)), cause);
}

INLINE wide_mask is_type(wide_word input_flags, uint32_t type)
{
    return word_equal(word_and(input_flags, word_splat(BODY_TYPE)), word_splat(type));
}

// Lanes that may move along this ABUT_LOCK_ axis. Locks hold only dynamic bodies.
INLINE wide_mask is_free(const wide_checks *checks, uint32_t lock)
{
    return mask_but(
        mask_or(word_lacks(checks->input_flags, lock << BODY_LOCK_SHIFT), mask_not(checks->dynamic)),
        checks->fixed);
}

INLINE wide_checks begin_checks(const body_set *set, size_t row)
{
    wide_checks checks = {.input_flags = word_load(set->input_flags.items + row), .fault = word_splat(0)};
    checks.dynamic = is_type(checks.input_flags, ABUT_DYNAMIC);
    checks.fixed = is_type(checks.input_flags, ABUT_STATIC);
    require(&checks, word_lacks(checks.input_flags, BODY_DUPLICATE_ID), ABUT_FAULT_DUPLICATE_ID);
    require(&checks, mask_not(is_type(checks.input_flags, BODY_TYPE)), ABUT_FAULT_TYPE);

    const wide mass = load_number(set, FIELD_MASS, row);
    checks.inverse_mass =
        wide_select(word_lacks(checks.input_flags, BODY_INVERSE_MASS), wide_div(wide_splat(1), mass), mass);
    checks.gravity_scale = load_number(set, FIELD_GRAVITY_SCALE, row);
    const wide_mask damping =
        mask_and(wide_in_range(load_number(set, FIELD_LINEAR_DAMPING, row), 0, MAX_DAMPING),
                 wide_in_range(load_number(set, FIELD_ANGULAR_DAMPING, row), 0, MAX_DAMPING));
    require_if_dynamic(&checks, wide_in_range(checks.inverse_mass, 0.999f / MAX_MASS, 1.001f / MIN_MASS),
                       ABUT_FAULT_MASS);
    require_if_dynamic(&checks, wide_within(checks.gravity_scale, MAX_SCALE), ABUT_FAULT_GRAVITY_SCALE);
    require_if_dynamic(&checks, damping, ABUT_FAULT_DAMPING);
    return checks;
}

INLINE wide_mask is_unit_square(wide square)
{
    return wide_within(wide_sub(square, wide_splat(1)), UNIT_SQUARE_ERROR);
}

INLINE wide_mask is_in_proportion(const wide_checks *checks, wide inverse_inertia, float unit)
{
    const float least = MIN_GYRATION * unit, most = MAX_GYRATION * unit;
    return wide_in_range(wide_div(checks->inverse_mass, inverse_inertia), least * least, most * most);
}

// Once every check is made: the faulty bodies become static, so that their records are all zero.
INLINE wide_mask end_checks(wide_checks *checks)
{
    const wide_mask sound = word_lacks(checks->fault, BODY_FAULT);
    checks->dynamic = mask_and(checks->dynamic, sound);
    checks->fixed = mask_or(checks->fixed, mask_not(sound));
    checks->inverse_mass = wide_keep(checks->dynamic, checks->inverse_mass);
    return sound;
}

INLINE wide_word make_flags(const wide_checks *checks, wide_mask moved, wide_mask travels, wide_mask turns)
{
    const wide_word kinematic =
        word_or(word_flag(mask_or(travels, turns), BODY_MOVING), word_flag(turns, BODY_TURNING));
    const wide_word input_flags =
        word_or(word_and(checks->input_flags, word_splat(BODY_INPUT_FLAGS)), checks->fault);
    return word_or(word_or(input_flags, word_flag(moved, BODY_MOVED)),
                   word_select(checks->dynamic, word_splat(0), kinematic));
}

unusual_kernel KERNEL(abut_find_unusual);

#endif
