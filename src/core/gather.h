// Gathers that the kernels of both dimensions share.
#ifndef ABUT_CORE_GATHER_H
#define ABUT_CORE_GATHER_H

#include "clip.h"
#include "state.h"

#define FLOAT_AT(type, field) (offsetof(type, field) / sizeof(float))

// The contacts' records, for a kernel that visits them many times. `offset` is room to multiply the slots
// once, by as much of the stride as cannot overflow.
INLINE lane_records records_of_slots(const abut_solver *solver, const uint32_t slot[LANES], uint32_t floats,
                                     uint32_t offset[LANES])
{
    _Static_assert(MAX_RECORD_FLOATS / 2 <= UINT32_MAX / MAX_SLOTS + 1, "an offset fits its word");
    for (size_t lane = 0; lane < LANES; lane++)
        offset[lane] = slot[lane] * (floats / 2);
    return records_at(solver->contacts.record.items, offset, 2);
}

// Lanes outside `lanes` point at `sink` instead. `each` is room for the addresses.
INLINE lane_records records_or_sink(const float *base, const uint32_t index[LANES], size_t stride,
                                    uint32_t lanes, const float *sink, const float *each[LANES])
{
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        each[lane] = base + index[lane] * stride;
    FOR_EACH_LANE (lane, ~lanes & ALL_LANES)
        each[lane] = sink;
    return records_listed(each);
}

// Like put, for these lanes alone.
INLINE void put_some(const lane_records *records, uint32_t lanes, size_t offset, wide_quad quad)
{
    if (lanes == ALL_LANES) {
        put(records, offset, quad);
        return;
    }
    float quads[LANES][4];
    wide_scatter_run(quads[0], 4, quad);
    FOR_EACH_LANE (lane, lanes)
        memcpy(lane_record(records, lane) + offset, quads[lane], sizeof quads[lane]);
}

INLINE wide_word gather_words(const uint32_t *base, const uint32_t index[LANES])
{
    return word_of_bits(wide_gather((const float *)base, index, 1).x);
}

INLINE wide_word gather_states(const contacts *contacts, const uint32_t slot[LANES])
{
    return word_of_bits(wide_gather((const float *)contacts->head.items, slot, 4).z);
}

INLINE wide gather_frictions(const contacts *contacts, const uint32_t slot[LANES])
{
    return wide_gather(contacts->friction.items, slot, 1).x;
}

INLINE wide_quad gather_shapes(const shape *const shapes[LANES], size_t offset)
{
    const float *from[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        from[i] = (const float *)shapes[i];
    return wide_gather_each(from, offset);
}

INLINE wide_quad gather_given(const pair_lanes *lanes, size_t offset)
{
    const float *from[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        from[i] = (const float *)lanes->given[i];
    return wide_gather_each(from, offset);
}

// Copies these lanes of a struct that is all wide values.
INLINE void select_lanes(uint32_t lanes, const void *from, void *to, size_t bytes)
{
    const wide_mask mask = mask_of_bits(lanes);
    for (size_t at = 0; at < bytes; at += sizeof(wide)) {
        wide source, target;
        memcpy(&source, (const uint8_t *)from + at, sizeof source);
        memcpy(&target, (uint8_t *)to + at, sizeof target);
        target = wide_select(mask, source, target);
        memcpy((uint8_t *)to + at, &target, sizeof target);
    }
}

// Of 1, 2 or 4 values.
INLINE wide sum_of(const wide *values, size_t count)
{
    if (count < 4)
        return count == 1 ? values[0] : wide_add(values[0], values[1]);
    return wide_add(wide_add(values[0], values[1]), wide_add(values[2], values[3]));
}

INLINE uint32_t first_lanes(uint32_t count) { return count >= LANES ? ALL_LANES : (1U << count) - 1; }

#endif
