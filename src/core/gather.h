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

INLINE uint32_t first_lanes(uint32_t count) { return count >= LANES ? ALL_LANES : (1U << count) - 1; }

INLINE uint32_t word_any_bits(wide_word word)
{
    uint32_t lanes[LANES], bits = 0;
    word_store(lanes, word);
    for (size_t i = 0; i < LANES; i++)
        bits |= lanes[i];
    return bits;
}

#endif
