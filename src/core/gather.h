// Gathers that the kernels of both dimensions share.
#ifndef ABUT_CORE_GATHER_H
#define ABUT_CORE_GATHER_H

#include "clip.h"
#include "state.h"

#define FLOAT_AT(type, field) (offsetof(type, field) / sizeof(float))

// One record a lane.
typedef struct lane_records {
    float *at[LANES];
} lane_records;

INLINE lane_records records_at(float *base, const uint32_t index[LANES], size_t stride)
{
    lane_records records;
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        records.at[i] = base + index[i] * stride;
    return records;
}

INLINE lane_records records_in_run(float *first, size_t stride)
{
    lane_records records;
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        records.at[i] = first + i * stride;
    return records;
}

// Starts fetching `bytes` of each lane's record.
INLINE void prefetch_records(const void *base, const uint32_t index[LANES], size_t stride, size_t bytes)
{
    UNROLL
    for (size_t i = 0; i < LANES; i++) {
        const uint8_t *record = (const uint8_t *)base + index[i] * stride;
        UNROLL
        for (size_t at = 0; at < bytes + CACHE_LINE - 16; at += CACHE_LINE)
            PREFETCH(record + (at < bytes ? at : bytes - 1));
    }
}

// Lanes outside `lanes` point at `sink` instead.
INLINE lane_records records_or_sink(float *base, const uint32_t index[LANES], size_t stride, uint32_t lanes,
                                    float *sink)
{
    lane_records records = records_at(base, index, stride);
    FOR_EACH_LANE (lane, ~lanes & ALL_LANES)
        records.at[lane] = sink;
    return records;
}

INLINE wide_quad get(const lane_records *records, size_t offset)
{
    return wide_gather_each((const float *const *)records->at, offset);
}
INLINE void put(const lane_records *records, size_t offset, wide_quad quad)
{
    wide_scatter_each(records->at, offset, quad);
}

INLINE wide_word gather_words(const uint32_t *base, const uint32_t index[LANES])
{
    return word_of_bits(wide_gather((const float *)base, index, 1).x);
}

INLINE wide_word gather_states(const contacts *contacts, const uint32_t slot[LANES])
{
    return word_of_bits(wide_gather((const float *)contacts->head.items, slot, 4).z);
}

INLINE wide_quad gather_materials(const contacts *contacts, const uint32_t slot[LANES])
{
    return wide_gather(&contacts->link.items->material.friction, slot, sizeof(contact_link) / sizeof(float));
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
