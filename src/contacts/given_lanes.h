// Given manifolds across lanes, as one wide value for each of their floats.
#ifndef ABUT_CONTACTS_GIVEN_LANES_H
#define ABUT_CONTACTS_GIVEN_LANES_H

#include "pairs.h"
#include "shapes/clip_lanes.h"

// The bytes of a manifold's first word.
enum {
    GIVEN_KIND_BITS = 255,
    GIVEN_SWAPPED_BIT = 1 << 8 * offsetof(given_manifold, swapped),
    GIVEN_FAULT_SHIFT = 8 * offsetof(given_manifold, fault)
};

INLINE wide_mask is_given_kind(wide first_word, given_kind kind)
{
    return word_matches(word_of_bits(first_word), GIVEN_KIND_BITS, kind);
}

INLINE void get_values(const lane_records *records, size_t floats, wide *value)
{
    UNROLL
    for (size_t i = 0; i < floats; i += 4) {
        const wide_quad quad = get(records, i);
        value[i] = quad.x;
        value[i + 1] = quad.y;
        value[i + 2] = quad.z;
        value[i + 3] = quad.w;
    }
}

INLINE void put_values(const lane_records *records, uint32_t lanes, size_t floats, const wide *value)
{
    UNROLL
    for (size_t i = 0; i < floats; i += 4)
        put_some(records, lanes, i, (wide_quad){value[i], value[i + 1], value[i + 2], value[i + 3]});
}

INLINE void gather_given_values(const given_manifold *const given[LANES], size_t floats, wide *value)
{
    const float *each[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        each[lane] = (const float *)given[lane];
    const lane_records records = records_listed(each);
    get_values(&records, floats, value);
}

#endif
