// Four lanes: SSE2, or through SIMDe NEON and wasm.
#ifndef ABUT_SIMD_SIMD4_H
#define ABUT_SIMD_SIMD4_H

#include "compiler.h"
#include "simde_setup.h"

#include <simde/x86/sse2.h>

#define LANES 4
#define KERNEL(name) name##_simd4

typedef simde__m128 wide;
typedef simde__m128 wide_mask;
typedef simde__m128i wide_word;

INLINE wide wide_splat(float a) { return simde_mm_set1_ps(a); }
INLINE wide wide_load(const float *from) { return simde_mm_loadu_ps(from); }
INLINE void wide_store(float *to, wide a) { simde_mm_storeu_ps(to, a); }

INLINE wide wide_add(wide a, wide b) { return simde_mm_add_ps(a, b); }
INLINE wide wide_sub(wide a, wide b) { return simde_mm_sub_ps(a, b); }
INLINE wide wide_mul(wide a, wide b) { return simde_mm_mul_ps(a, b); }
INLINE wide wide_div(wide a, wide b) { return simde_mm_div_ps(a, b); }
INLINE wide wide_sqrt(wide a) { return simde_mm_sqrt_ps(a); }
INLINE wide wide_neg(wide a) { return simde_mm_xor_ps(a, wide_splat(-0.0f)); }
INLINE wide wide_abs(wide a) { return simde_mm_andnot_ps(wide_splat(-0.0f), a); }

INLINE wide_word word_splat(uint32_t a) { return simde_mm_set1_epi32((int32_t)a); }
INLINE wide_word word_add(wide_word a, wide_word b) { return simde_mm_add_epi32(a, b); }
INLINE wide_word word_and(wide_word a, wide_word b) { return simde_mm_and_si128(a, b); }
INLINE wide_word word_or(wide_word a, wide_word b) { return simde_mm_or_si128(a, b); }
INLINE wide_word word_shift_up(wide_word a, uint32_t bits)
{
    return simde_mm_sll_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_shift_down(wide_word a, uint32_t bits)
{
    return simde_mm_srl_epi32(a, simde_mm_cvtsi32_si128((int32_t)bits));
}
INLINE wide_word word_of_bits(wide a) { return simde_mm_castps_si128(a); }
INLINE wide wide_of_bits(wide_word a) { return simde_mm_castsi128_ps(a); }
INLINE wide_mask word_equal(wide_word a, wide_word b) { return wide_of_bits(simde_mm_cmpeq_epi32(a, b)); }

INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return simde_mm_and_ps(a, b); }
INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return simde_mm_or_ps(a, b); }
INLINE wide_mask mask_not(wide_mask a) { return simde_mm_xor_ps(a, wide_of_bits(word_splat(UINT32_MAX))); }
INLINE wide_mask mask_but(wide_mask a, wide_mask except) { return simde_mm_andnot_ps(except, a); }

// SIMDe goes lane by lane on wasm, and on x86 where there is no MMX, as with MSVC.
INLINE uint32_t mask_bits(wide_mask a)
{
#if defined(SIMDE_WASM_SIMD128_NATIVE)
    return wasm_i32x4_bitmask(a);
#elif defined(SIMDE_X86_SSE2_NATIVE)
    return (uint32_t)_mm_movemask_ps(a);
#else
    return (uint32_t)simde_mm_movemask_ps(a);
#endif
}

INLINE wide_mask wide_less(wide a, wide b) { return simde_mm_cmplt_ps(a, b); }
INLINE wide_mask wide_at_most(wide a, wide b) { return simde_mm_cmple_ps(a, b); }
INLINE wide_mask wide_equal(wide a, wide b) { return simde_mm_cmpeq_ps(a, b); }
INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
    return mask_or(mask_and(mask, yes), mask_but(no, mask));
}
INLINE wide wide_keep(wide_mask mask, wide a) { return mask_and(mask, a); }

#if defined(SIMDE_X86_SSE2_NATIVE)
INLINE wide wide_min(wide a, wide b) { return simde_mm_min_ps(a, b); }
INLINE wide wide_max(wide a, wide b) { return simde_mm_max_ps(a, b); }
#else
// The native instructions treat signed zeros and NaN differently from x86.
INLINE wide wide_min(wide a, wide b) { return wide_select(wide_less(a, b), a, b); }
INLINE wide wide_max(wide a, wide b) { return wide_select(wide_less(b, a), a, b); }
#endif

INLINE wide wide_zip_low(wide a, wide b) { return simde_mm_unpacklo_ps(a, b); }
INLINE wide wide_zip_high(wide a, wide b) { return simde_mm_unpackhi_ps(a, b); }
INLINE wide wide_low_halves(wide a, wide b)
{
    return simde_mm_castpd_ps(simde_mm_unpacklo_pd(simde_mm_castps_pd(a), simde_mm_castps_pd(b)));
}
INLINE wide wide_high_halves(wide a, wide b)
{
    return simde_mm_castpd_ps(simde_mm_unpackhi_pd(simde_mm_castps_pd(a), simde_mm_castps_pd(b)));
}
INLINE wide wide_load_blocks(float *const from[1]) { return wide_load(from[0]); }
INLINE void wide_store_blocks(float *const to[1], wide a) { wide_store(to[0], a); }

INLINE void wide_load_block_pairs(float *const from[1], wide *first, wide *second)
{
    *first = wide_load(from[0]);
    *second = wide_load(from[0] + 4);
}

INLINE void wide_store_block_pairs(float *const to[1], wide first, wide second)
{
    float *at = to[0];
    wide_store(at, first);
    wide_store(at + 4, second);
}

#endif
