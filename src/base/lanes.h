// Loads, stores and sums across lanes that any kernel may need.
#ifndef ABUT_BASE_LANES_H
#define ABUT_BASE_LANES_H

#include "assert.h"
#include "dimension.h"
#include "wide.h"

_Static_assert(LANES <= MAX_LANES, "arrays have room for bundles of MAX_LANES");

#define FLOAT_AT(type, field) (offsetof(type, field) / sizeof(float))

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

INLINE wide_word words_of_rows(const uint32_t *words, wide_word rows)
{
    uint32_t index[LANES];
    word_store(index, rows);
    return gather_words(words, index);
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

INLINE wide least_of(const wide *values, size_t count)
{
    wide least = values[0];
    UNROLL
    for (size_t i = 1; i < count; i++)
        least = wide_min(values[i], least);
    return least;
}

INLINE wide_mask wide_in_range(wide a, float low, float high)
{
    return mask_and(wide_at_least(a, wide_splat(low)), wide_at_most(a, wide_splat(high)));
}

INLINE uint32_t first_lanes(uint32_t count) { return count >= LANES ? ALL_LANES : (1U << count) - 1; }

// Copies these lanes of a bundle of words, with no branch, and gives how many. It may write LANES words, and
// `to` may be at or before `from` in one list.
INLINE uint32_t copy_lanes(uint32_t *to, const uint32_t from[LANES], uint32_t lanes)
{
    size_t count = 0;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        to[count] = from[lane];
        count += lanes >> lane & 1;
    }
    return (uint32_t)count;
}

INLINE uint32_t append_lanes(uint32_t *slots, uint32_t count, uint32_t first, wide_mask lanes)
{
    if (!mask_any(lanes))
        return count;
    return count + list_lanes(slots + count, first, lanes);
}

#endif
