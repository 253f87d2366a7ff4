// The lane layer. A kernel includes this, and is compiled once for each back end; scalar.h defines what
// each operation means. KERNEL(name) gives a function the name of its back end.
//
// A lane's result must never depend on the other lanes: work that is skipped or repeated for a whole
// bundle has to be an exact no-op in the lanes that did not need it.
#ifndef ABUT_SIMD_WIDE_H
#define ABUT_SIMD_WIDE_H

#if defined(ABUT_WIDE_AVX512)
#include "avx512.h"
#elif defined(ABUT_WIDE_AVX2)
#include "avx2.h"
#elif defined(ABUT_WIDE_SIMD4)
#include "simd4.h"
#else
#include "scalar.h"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ALL_LANES ((1U << LANES) - 1)

// Visits the set bits of `bits`, lowest first.
#define FOR_EACH_LANE(lane, bits)                                                                            \
    for (uint32_t lane##_left = (bits), (lane) = 0; lane##_left && ((lane) = lowest_bit(lane##_left), true); \
         lane##_left &= lane##_left - 1)

INLINE wide wide_zero(void) { return wide_splat(0); }
INLINE wide wide_times(float a, wide b) { return wide_mul(wide_splat(a), b); }
// Rounded twice, never fused.
INLINE wide wide_add_mul(wide a, wide b, wide c) { return wide_add(a, wide_mul(b, c)); }
INLINE wide wide_sub_mul(wide a, wide b, wide c) { return wide_sub(a, wide_mul(b, c)); }
INLINE wide wide_clamp(wide a, wide low, wide high) { return wide_min(wide_max(a, low), high); }
INLINE wide wide_positive_part(wide a) { return wide_max(a, wide_zero()); }

INLINE wide_mask wide_greater(wide a, wide b) { return wide_less(b, a); }
INLINE wide_mask wide_at_least(wide a, wide b) { return wide_at_most(b, a); }
INLINE wide_mask wide_is_positive(wide a) { return wide_less(wide_zero(), a); }
INLINE wide_mask wide_is_negative(wide a) { return wide_less(a, wide_zero()); }
// False for a NaN.
INLINE wide_mask wide_within(wide a, float limit) { return wide_at_most(wide_abs(a), wide_splat(limit)); }
INLINE wide wide_negate_if(wide_mask mask, wide a) { return wide_select(mask, wide_neg(a), a); }

// a / b, or 0 where b is too small to divide by.
INLINE wide wide_div_or_zero(wide a, wide b)
{
    return wide_keep(wide_greater(b, wide_splat(1e-30f)), wide_div(a, b));
}

INLINE wide_mask mask_splat(bool on) { return word_equal(word_splat(on), word_splat(1)); }
INLINE bool mask_any(wide_mask a) { return mask_bits(a) != 0; }
INLINE bool mask_all(wide_mask a) { return mask_bits(a) == ALL_LANES; }

INLINE wide_word word_select(wide_mask mask, wide_word yes, wide_word no)
{
    return word_of_bits(wide_select(mask, wide_of_bits(yes), wide_of_bits(no)));
}

// Lanes that have none, or some, of these bits.
INLINE wide_mask word_lacks(wide_word a, uint32_t bits)
{
    return word_equal(word_and(a, word_splat(bits)), word_splat(0));
}
INLINE wide_mask word_has(wide_word a, uint32_t bits) { return mask_not(word_lacks(a, bits)); }
INLINE wide_mask word_matches(wide_word a, uint32_t bits, uint32_t value)
{
    return word_equal(word_and(a, word_splat(bits)), word_splat(value));
}
INLINE wide_word word_flag(wide_mask mask, uint32_t bits)
{
    return word_select(mask, word_splat(bits), word_splat(0));
}

INLINE wide_word word_load(const uint32_t *from)
{
    wide_word a;
    memcpy(&a, from, sizeof a);
    return a;
}

INLINE void word_store(uint32_t *to, wide_word a) { memcpy(to, &a, sizeof a); }

// Each lane's index.
INLINE wide_word word_lanes(void)
{
    static const uint32_t index[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return word_load(index);
}

// Lists `first` + each lane of the mask, with no branch on a lane, and gives how many. It may write LANES
// words.
INLINE uint32_t list_lanes(uint32_t *to, uint32_t first, wide_mask lanes)
{
    static const uint32_t set_bits[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                             {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                             {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const uint32_t bits = mask_bits(lanes);
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane += 4) {
        uint32_t listed[4];
        for (size_t i = 0; i < 4; i++)
            listed[i] = first + lane + set_bits[bits >> lane & 15][i];
        memcpy(to + count_bits(bits & ((1U << lane) - 1)), listed, (LANES < 4 ? LANES : 4) * sizeof *to);
    }
    return count_bits(bits);
}

INLINE wide_mask mask_of_bits(uint32_t bits)
{
    static const uint32_t lane_bit[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                          256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const wide_word own = word_load(lane_bit);
    return word_equal(word_and(word_splat(bits), own), own);
}

#include "quads.h"

#endif
