// Eight lanes.
#ifndef ABUT_SIMD_AVX2_H
#define ABUT_SIMD_AVX2_H

#include "compiler.h"
#include "simde_setup.h"

#include <simde/x86/avx2.h>

#define LANES 8
#define KERNEL(name) name##_avx2

typedef simde__m256 wide;
typedef simde__m256 wide_mask;
typedef simde__m256i wide_word;

INLINE wide wide_splat(float a) { return simde_mm256_set1_ps(a); }
INLINE wide wide_load(const float *from) { return simde_mm256_loadu_ps(from); }
INLINE void wide_store(float *to, wide a) { simde_mm256_storeu_ps(to, a); }

INLINE wide wide_add(wide a, wide b) { return simde_mm256_add_ps(a, b); }
INLINE wide wide_sub(wide a, wide b) { return simde_mm256_sub_ps(a, b); }
INLINE wide wide_mul(wide a, wide b) { return simde_mm256_mul_ps(a, b); }
INLINE wide wide_div(wide a, wide b) { return simde_mm256_div_ps(a, b); }
INLINE wide wide_sqrt(wide a) { return simde_mm256_sqrt_ps(a); }
INLINE wide wide_neg(wide a) { return simde_mm256_xor_ps(a, wide_splat(-0.0f)); }
INLINE wide wide_abs(wide a) { return simde_mm256_andnot_ps(wide_splat(-0.0f), a); }
INLINE wide wide_min(wide a, wide b) { return simde_mm256_min_ps(a, b); }
INLINE wide wide_max(wide a, wide b) { return simde_mm256_max_ps(a, b); }

INLINE wide_word word_splat(uint32_t a) { return simde_mm256_set1_epi32((int32_t)a); }
INLINE wide_word word_add(wide_word a, wide_word b) { return simde_mm256_add_epi32(a, b); }
INLINE wide_word word_and(wide_word a, wide_word b) { return simde_mm256_and_si256(a, b); }
INLINE wide_word word_or(wide_word a, wide_word b) { return simde_mm256_or_si256(a, b); }
INLINE wide_word word_shift_up(wide_word a, uint32_t bits)
{
    return simde_mm256_sll_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_shift_down(wide_word a, uint32_t bits)
{
    return simde_mm256_srl_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_of_bits(wide a) { return simde_mm256_castps_si256(a); }
INLINE wide wide_of_bits(wide_word a) { return simde_mm256_castsi256_ps(a); }
INLINE wide_mask word_equal(wide_word a, wide_word b) { return wide_of_bits(simde_mm256_cmpeq_epi32(a, b)); }

INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return simde_mm256_and_ps(a, b); }
INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return simde_mm256_or_ps(a, b); }
INLINE wide_mask mask_not(wide_mask a) { return simde_mm256_xor_ps(a, wide_of_bits(word_splat(UINT32_MAX))); }
INLINE wide_mask mask_but(wide_mask a, wide_mask except) { return simde_mm256_andnot_ps(except, a); }
INLINE uint32_t mask_bits(wide_mask a) { return (uint32_t)simde_mm256_movemask_ps(a); }

INLINE wide_mask wide_less(wide a, wide b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LT_OQ); }
INLINE wide_mask wide_at_most(wide a, wide b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LE_OQ); }
INLINE wide_mask wide_equal(wide a, wide b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_EQ_OQ); }

INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
#if defined(__GNUC__) && !defined(__clang__)
    // gcc 12 puts a needless compare before the intrinsic.
    wide chosen;
    __asm__("vblendvps {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(mask));
    return chosen;
#else
    return simde_mm256_blendv_ps(no, yes, mask);
#endif
}
INLINE wide wide_keep(wide_mask mask, wide a) { return mask_and(mask, a); }

INLINE wide wide_zip_low(wide a, wide b) { return simde_mm256_unpacklo_ps(a, b); }
INLINE wide wide_zip_high(wide a, wide b) { return simde_mm256_unpackhi_ps(a, b); }
INLINE wide wide_low_halves(wide a, wide b)
{
    return simde_mm256_castpd_ps(simde_mm256_unpacklo_pd(simde_mm256_castps_pd(a), simde_mm256_castps_pd(b)));
}
INLINE wide wide_high_halves(wide a, wide b)
{
    return simde_mm256_castpd_ps(simde_mm256_unpackhi_pd(simde_mm256_castps_pd(a), simde_mm256_castps_pd(b)));
}

INLINE wide wide_load_blocks(float *const from[2])
{
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(simde_mm_loadu_ps(from[0])),
                                     simde_mm_loadu_ps(from[1]), 1);
}

INLINE void wide_store_blocks(float *const to[2], wide a)
{
    simde_mm_storeu_ps(to[0], simde_mm256_castps256_ps128(a));
    simde_mm_storeu_ps(to[1], simde_mm256_extractf128_ps(a, 1));
}

INLINE void wide_load_block_pairs(float *const from[2], wide *first, wide *second)
{
    const wide low = wide_load(from[0]), high = wide_load(from[1]);
    *first = simde_mm256_permute2f128_ps(low, high, 0x20);
    *second = simde_mm256_permute2f128_ps(low, high, 0x31);
}

INLINE void wide_store_block_pairs(float *const to[2], wide first, wide second)
{
    wide_store(to[0], simde_mm256_permute2f128_ps(first, second, 0x20));
    wide_store(to[1], simde_mm256_permute2f128_ps(first, second, 0x31));
}

#endif
