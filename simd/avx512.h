// Sixteen lanes.
#ifndef ABUT_SIMD_AVX512_H
#define ABUT_SIMD_AVX512_H

#include "compiler.h"
#include "simde_setup.h"

#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/and.h>
#include <simde/x86/avx512/andnot.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/cmpeq.h>
#include <simde/x86/avx512/div.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/or.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/sll.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/srl.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>
#include <simde/x86/avx512/xor.h>

#define LANES 16
#define KERNEL(name) name##_avx512

typedef simde__m512 wide;
typedef simde__mmask16 wide_mask;
typedef simde__m512i wide_word;

INLINE wide wide_splat(float a) { return simde_mm512_set1_ps(a); }
INLINE wide wide_load(const float *from) { return simde_mm512_loadu_ps(from); }
INLINE void wide_store(float *to, wide a) { simde_mm512_storeu_ps(to, a); }

INLINE wide wide_add(wide a, wide b) { return simde_mm512_add_ps(a, b); }
INLINE wide wide_sub(wide a, wide b) { return simde_mm512_sub_ps(a, b); }
INLINE wide wide_mul(wide a, wide b) { return simde_mm512_mul_ps(a, b); }
INLINE wide wide_div(wide a, wide b) { return simde_mm512_div_ps(a, b); }
INLINE wide wide_sqrt(wide a) { return simde_mm512_sqrt_ps(a); }
INLINE wide wide_neg(wide a) { return simde_mm512_xor_ps(a, wide_splat(-0.0f)); }
INLINE wide wide_abs(wide a) { return simde_mm512_andnot_ps(wide_splat(-0.0f), a); }
INLINE wide wide_min(wide a, wide b) { return simde_mm512_min_ps(a, b); }
INLINE wide wide_max(wide a, wide b) { return simde_mm512_max_ps(a, b); }

INLINE wide_word word_splat(uint32_t a) { return simde_mm512_set1_epi32((int32_t)a); }
INLINE wide_word word_add(wide_word a, wide_word b) { return simde_mm512_add_epi32(a, b); }
INLINE wide_word word_and(wide_word a, wide_word b) { return simde_mm512_and_si512(a, b); }
INLINE wide_word word_or(wide_word a, wide_word b) { return simde_mm512_or_si512(a, b); }
INLINE wide_word word_shift_up(wide_word a, uint32_t bits)
{
    return simde_mm512_sll_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_shift_down(wide_word a, uint32_t bits)
{
    return simde_mm512_srl_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_of_bits(wide a) { return simde_mm512_castps_si512(a); }
INLINE wide wide_of_bits(wide_word a) { return simde_mm512_castsi512_ps(a); }
INLINE wide_mask word_equal(wide_word a, wide_word b) { return simde_mm512_cmpeq_epi32_mask(a, b); }

INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return (wide_mask)(a & b); }
INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return (wide_mask)(a | b); }
INLINE wide_mask mask_not(wide_mask a) { return (wide_mask)~a; }
INLINE wide_mask mask_but(wide_mask a, wide_mask except) { return (wide_mask)(a & ~except); }
INLINE uint32_t mask_bits(wide_mask a) { return a; }

INLINE wide_mask wide_less(wide a, wide b) { return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_LT_OQ); }
INLINE wide_mask wide_at_most(wide a, wide b) { return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_LE_OQ); }
INLINE wide_mask wide_equal(wide a, wide b) { return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_EQ_OQ); }
INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
    return simde_mm512_mask_blend_ps(mask, no, yes);
}
INLINE wide wide_keep(wide_mask mask, wide a) { return simde_mm512_maskz_mov_ps(mask, a); }

INLINE wide wide_zip_low(wide a, wide b) { return simde_mm512_unpacklo_ps(a, b); }
INLINE wide wide_zip_high(wide a, wide b) { return simde_mm512_unpackhi_ps(a, b); }
INLINE wide wide_low_halves(wide a, wide b)
{
    return simde_mm512_castpd_ps(simde_mm512_unpacklo_pd(simde_mm512_castps_pd(a), simde_mm512_castps_pd(b)));
}
INLINE wide wide_high_halves(wide a, wide b)
{
    return simde_mm512_castpd_ps(simde_mm512_unpackhi_pd(simde_mm512_castps_pd(a), simde_mm512_castps_pd(b)));
}

// SIMDe 0.7 lacks the moves of whole blocks, or sends them through memory, so they go by their native names.
INLINE wide wide_load_blocks(float *const from[4])
{
    wide a = simde_mm512_castps128_ps512(simde_mm_loadu_ps(from[0]));
    a = _mm512_insertf32x4(a, simde_mm_loadu_ps(from[1]), 1);
    a = _mm512_insertf32x4(a, simde_mm_loadu_ps(from[2]), 2);
    return _mm512_insertf32x4(a, simde_mm_loadu_ps(from[3]), 3);
}

INLINE void wide_store_blocks(float *const to[4], wide a)
{
    simde_mm_storeu_ps(to[0], simde_mm512_castps512_ps128(a));
    simde_mm_storeu_ps(to[1], simde_mm512_extractf32x4_ps(a, 1));
    simde_mm_storeu_ps(to[2], simde_mm512_extractf32x4_ps(a, 2));
    simde_mm_storeu_ps(to[3], simde_mm512_extractf32x4_ps(a, 3));
}

INLINE wide join_halves(const float *low, const float *high)
{
    return _mm512_insertf32x8(simde_mm512_castps256_ps512(simde_mm256_loadu_ps(low)),
                              simde_mm256_loadu_ps(high), 1);
}

INLINE void wide_load_block_pairs(float *const from[4], wide *first, wide *second)
{
    const wide low = join_halves(from[0], from[1]), high = join_halves(from[2], from[3]);
    *first = _mm512_shuffle_f32x4(low, high, 0x88);
    *second = _mm512_shuffle_f32x4(low, high, 0xdd);
}

INLINE void wide_store_block_pairs(float *const to[4], wide first, wide second)
{
    const wide_word low_order = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    const wide low = _mm512_permutex2var_ps(first, low_order, second),
               high = _mm512_permutex2var_ps(first, word_add(low_order, word_splat(8)), second);
    _mm256_storeu_ps(to[0], _mm512_castps512_ps256(low));
    _mm256_storeu_ps(to[1], _mm512_extractf32x8_ps(low, 1));
    _mm256_storeu_ps(to[2], _mm512_castps512_ps256(high));
    _mm256_storeu_ps(to[3], _mm512_extractf32x8_ps(high, 1));
}

#endif
