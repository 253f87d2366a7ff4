// Checks a block of the caller's manifolds, and turns each so that the order of its sides cannot show.
#include "given_block.h"
#include "given_lanes.h"
#include "tuning/limits.h"

// One bundle, on its way from the block to the list.
typedef struct finishing {
    wide value[MAX_GIVEN_FLOATS];
    wide_mask present[MAX_POINTS];
    wide_mask flipped, b_first; // the caller's B has the lower id; it is to be the first side
    wide_mask sound;            // all but the normal
    wide_word kind;
} finishing;

INLINE wide_mask all_lanes_within(const wide *values, size_t count, float limit)
{
    wide_mask within = wide_within(values[0], limit);
    UNROLL
    for (size_t i = 1; i < count; i++)
        within = mask_and(within, wide_within(values[i], limit));
    return within;
}

INLINE void swap_if(wide_mask mask, wide *a, wide *b, size_t count)
{
    UNROLL
    for (size_t i = 0; i < count; i++) {
        const wide first = a[i];
        a[i] = wide_select(mask, b[i], first);
        b[i] = wide_select(mask, first, b[i]);
    }
}

INLINE void finish_local(finishing *own, given_layout at, wide_word kind, float longest)
{
    // cppcheck-suppress ctuuninitvar ; get_values has filled them
    wide *value = own->value;
    const wide_mask circles = word_equal(kind, word_splat(ABUT_CIRCLES));
    own->b_first = mask_or(mask_and(circles, own->flipped), word_equal(kind, word_splat(ABUT_FACE_B)));
    own->kind = word_select(circles, word_splat(GIVEN_CIRCLES), word_splat(GIVEN_FACE));
    own->sound = mask_and(
        all_lanes_within(value + at.point, at.axes, longest),
        mask_and(wide_in_range(value[at.other], 0, longest), wide_in_range(value[at.other + 1], 0, longest)));
    swap_if(own->b_first, value + at.other, value + at.other + 1, 1);
    UNROLL
    for (size_t axis = 2; axis < at.axes; axis++)
        value[at.other + axis] = wide_zero();
    UNROLL
    for (size_t i = 0; i < at.max_points; i++)
        value[at.separations + i] = wide_zero();
    if (!mask_any(circles))
        return;
    swap_if(mask_and(circles, own->flipped), value + at.point, value + at.points, at.axes);
    own->sound = mask_and(own->sound, all_lanes_within(value + at.point, at.axes, longest));
    UNROLL
    for (size_t axis = 0; axis < at.axes; axis++)
        value[at.normal + axis] =
            wide_select(circles, wide_splat(axis ? 0.0f : 1.0f), value[at.normal + axis]);
}

INLINE void finish_world(finishing *own, given_layout at, float longest)
{
    // cppcheck-suppress ctuuninitvar ; get_values has filled them
    wide *value = own->value;
    own->b_first = own->flipped;
    own->kind = word_splat(GIVEN_WORLD);
    own->sound = all_lanes_within(value + at.point, (size_t)2 * at.axes, 10 * longest);
    swap_if(own->flipped, value + at.point, value + at.other, at.axes);
    UNROLL
    for (size_t axis = 0; axis < at.axes; axis++) {
        const wide first = value[at.points + axis];
        // Adding 0 makes every zero positive, so that both orientations give the same bits.
        value[at.normal + axis] =
            wide_add(wide_negate_if(own->flipped, value[at.normal + axis]), wide_zero());
        UNROLL
        for (size_t i = 0; i < at.max_points; i++)
            value[at.points + i * at.axes + axis] = wide_sub(value[at.points + i * at.axes + axis], first);
    }
}

// Gives each lane's fault.
INLINE wide_word check_values(finishing *own, given_layout at, float longest)
{
    wide *normal = own->value + at.normal, square = wide_zero();
    wide_mask sound = own->sound;
    UNROLL
    for (size_t i = 0; i < at.max_points; i++) {
        const wide_mask within =
            mask_and(all_lanes_within(own->value + at.points + i * at.axes, at.axes, longest),
                     wide_within(own->value[at.separations + i], longest));
        sound = mask_but(sound, mask_but(own->present[i], within));
    }
    UNROLL
    for (size_t axis = 0; axis < at.axes; axis++)
        square = wide_add_mul(square, normal[axis], normal[axis]);
    const wide scale = wide_div(wide_splat(1), wide_sqrt(square));
    UNROLL
    for (size_t axis = 0; axis < at.axes; axis++)
        normal[axis] = wide_mul(normal[axis], scale);
    const wide_mask unit = wide_within(wide_sub(square, wide_splat(1)), UNIT_SQUARE_ERROR);
    return word_select(sound, word_flag(mask_but(own->present[0], unit), ABUT_FAULT_NORMAL),
                       word_flag(own->present[0], ABUT_FAULT_POINT));
}

// Gives what a manifold lacks its fixed values, and fills in its first word.
INLINE void close_manifolds(const given_block *block, size_t first, finishing *own, given_layout at,
                            wide_word fault)
{
    wide *value = own->value;
    const wide_mask kept = mask_and(own->present[0], word_equal(fault, word_splat(ABUT_FAULT_NONE)));
    if (!mask_all(kept)) {
        UNROLL
        for (size_t i = at.normal; i < at.points; i++)
            value[i] = wide_select(kept, value[i], wide_splat(i == at.normal ? 1.0f : 0.0f));
    }
    UNROLL
    for (size_t i = 0; i < at.max_points; i++) {
        const wide_mask present = mask_and(kept, own->present[i]);
        const wide_word none = word_splat(ABUT_NO_FEATURE),
                        feature = block->has_features ? word_load(block->feature[i] + first) : none;
        UNROLL
        for (size_t axis = 0; axis < at.axes; axis++)
            value[at.points + i * at.axes + axis] = wide_keep(present, value[at.points + i * at.axes + axis]);
        value[at.separations + i] = wide_select(present, value[at.separations + i], wide_splat(NO_POINT));
        value[at.features + i] = wide_of_bits(
            word_select(present, word_select(own->b_first, flip_feature(feature), feature), none));
    }
    UNROLL
    for (size_t i = at.features + at.max_points; i < at.floats; i++)
        value[i] = wide_zero();
    const wide_mask swapped =
        mask_or(mask_but(own->b_first, own->flipped), mask_but(own->flipped, own->b_first));
    const wide_word kind = word_select(kept, own->kind, word_splat(block->local ? GIVEN_FACE : GIVEN_WORLD));
    value[0] = wide_of_bits(word_or(word_or(kind, word_flag(mask_and(kept, swapped), GIVEN_SWAPPED_BIT)),
                                    word_shift_up(fault, GIVEN_FAULT_SHIFT)));
}

INLINE bool finish_block(const given_block *block, float *to, given_layout at, bool local)
{
    const float longest = MAX_LENGTH * block->length_unit;
    uint32_t faults = 0;
    for (size_t first = 0; first < block->count; first += LANES) {
        finishing own;
        own.flipped = word_has(word_load(block->flipped + first), 1);
        const lane_records from = records_in_run(block->values + first * at.floats, at.floats),
                           out = records_in_run(to + first * at.floats, at.floats);
        for (size_t i = 0; block->has_next && i < LANES * at.floats; i += CACHE_LINE / sizeof *to)
            PREFETCH(to + (first + GIVEN_BLOCK) * at.floats + i);
        get_values(&from, at.floats, own.value);
        wide_word left = word_load(block->point_count + first);
        UNROLL
        for (size_t i = 0; i < at.max_points; i++) {
            own.present[i] = mask_not(word_equal(left, word_splat(0)));
            left = word_add(left, word_flag(own.present[i], NONE));
        }
        if (local)
            finish_local(&own, at, word_load(block->kind + first), longest);
        else
            finish_world(&own, at, longest);
        const wide_word fault = check_values(&own, at, longest);
        faults |= ~mask_bits(word_equal(fault, word_splat(ABUT_FAULT_NONE))) & ALL_LANES;
        close_manifolds(block, first, &own, at, fault);
        put_values(&out, first_lanes(block->count - (uint32_t)first), at.floats, own.value);
    }
    return faults;
}

finish_given_kernel KERNEL(abut_finish_given);

bool KERNEL(abut_finish_given)(const given_block *block, float *to)
{
    if (block->axes == 2)
        return block->local ? finish_block(block, to, given_layout_of(2), true)
                            : finish_block(block, to, given_layout_of(2), false);
    return block->local ? finish_block(block, to, given_layout_of(3), true)
                        : finish_block(block, to, given_layout_of(3), false);
}
