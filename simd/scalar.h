// One lane of plain C: the baseline, and the definition of what every other back end must compute.
#ifndef ABUT_SIMD_SCALAR_H
#define ABUT_SIMD_SCALAR_H

#include "compiler.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LANES 1
#define KERNEL(name) name##_scalar

typedef float wide;
typedef bool wide_mask;
typedef uint32_t wide_word;

INLINE wide wide_splat(float a) { return a; }
INLINE wide wide_load(const float *from) { return *from; }
INLINE void wide_store(float *to, wide a) { *to = a; }

INLINE wide wide_add(wide a, wide b) { return a + b; }
INLINE wide wide_sub(wide a, wide b) { return a - b; }
INLINE wide wide_mul(wide a, wide b) { return a * b; }
INLINE wide wide_div(wide a, wide b) { return a / b; }
INLINE wide wide_sqrt(wide a) { return sqrtf(a); }
INLINE wide wide_neg(wide a) { return -a; }
INLINE wide wide_abs(wide a) { return fabsf(a); }
// Both give b on a tie or a NaN.
INLINE wide wide_min(wide a, wide b) { return a < b ? a : b; }
INLINE wide wide_max(wide a, wide b) { return a > b ? a : b; }

INLINE wide_mask wide_less(wide a, wide b) { return a < b; }
INLINE wide_mask wide_at_most(wide a, wide b) { return a <= b; }
INLINE wide_mask wide_equal(wide a, wide b) { return a == b; }
INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return mask ? yes : no; }
INLINE wide wide_keep(wide_mask mask, wide a) { return mask ? a : 0; }

INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return a & b; }
INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return a | b; }
INLINE wide_mask mask_not(wide_mask a) { return !a; }
INLINE wide_mask mask_but(wide_mask a, wide_mask except) { return a & mask_not(except); }
// Bit i is lane i.
INLINE uint32_t mask_bits(wide_mask a) { return a; }

INLINE wide_word word_splat(uint32_t a) { return a; }
INLINE wide_word word_add(wide_word a, wide_word b) { return a + b; }
INLINE wide_word word_and(wide_word a, wide_word b) { return a & b; }
INLINE wide_word word_or(wide_word a, wide_word b) { return a | b; }
INLINE wide_word word_shift_up(wide_word a, uint32_t bits) { return a << bits; }
INLINE wide_word word_shift_down(wide_word a, uint32_t bits) { return a >> bits; }
INLINE wide_mask word_equal(wide_word a, wide_word b) { return a == b; }

// The same bits, as the other type.
INLINE wide_word word_of_bits(wide a)
{
    wide_word word;
    memcpy(&word, &a, sizeof word);
    return word;
}

INLINE wide wide_of_bits(wide_word word)
{
    wide a;
    memcpy(&a, &word, sizeof a);
    return a;
}

#endif
