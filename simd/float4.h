// Four floats at once, for code that is compiled once and not for each back end. It needs no more than the
// target's baseline, and both versions give the same bits.
#ifndef ABUT_SIMD_FLOAT4_H
#define ABUT_SIMD_FLOAT4_H

#include "compiler.h"

#if defined(ABUT_X86)
#include <xmmintrin.h>

typedef __m128 float4;

INLINE float4 float4_of(float x, float y, float z, float w) { return _mm_setr_ps(x, y, z, w); }
INLINE float4 float4_add(float4 a, float4 b) { return _mm_add_ps(a, b); }
INLINE float4 float4_sub(float4 a, float4 b) { return _mm_sub_ps(a, b); }
INLINE float4 float4_mul(float4 a, float4 b) { return _mm_mul_ps(a, b); }
INLINE float4 float4_min(float4 a, float4 b) { return _mm_min_ps(a, b); }
INLINE float4 float4_max(float4 a, float4 b) { return _mm_max_ps(a, b); }
// A bit for each lane.
INLINE uint32_t float4_greater(float4 a, float4 b) { return (uint32_t)_mm_movemask_ps(_mm_cmpgt_ps(a, b)); }
#else
typedef struct float4 {
    float lane[4];
} float4;

INLINE float4 float4_of(float x, float y, float z, float w) { return (float4){{x, y, z, w}}; }

INLINE float4 float4_add(float4 a, float4 b)
{
    for (uint32_t i = 0; i < 4; i++)
        a.lane[i] += b.lane[i];
    return a;
}

INLINE float4 float4_sub(float4 a, float4 b)
{
    for (uint32_t i = 0; i < 4; i++)
        a.lane[i] -= b.lane[i];
    return a;
}

INLINE float4 float4_mul(float4 a, float4 b)
{
    for (uint32_t i = 0; i < 4; i++)
        a.lane[i] *= b.lane[i];
    return a;
}

INLINE float4 float4_min(float4 a, float4 b)
{
    for (uint32_t i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}

INLINE float4 float4_max(float4 a, float4 b)
{
    for (uint32_t i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}

INLINE uint32_t float4_greater(float4 a, float4 b)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; i++)
        bits |= (uint32_t)(a.lane[i] > b.lane[i]) << i;
    return bits;
}
#endif

INLINE float4 float4_splat(float value) { return float4_of(value, value, value, value); }

#endif
