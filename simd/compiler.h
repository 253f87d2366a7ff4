// The compiler extensions that the library uses, and the arithmetic that it refuses.
#ifndef ABUT_SIMD_COMPILER_H
#define ABUT_SIMD_COMPILER_H

#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Abut gives the same bits everywhere, which -ffast-math would break"
#endif
// 16 says only that _Float16 is not widened either.
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Abut needs floats evaluated as floats: on 32-bit x86 use -msse2 -mfpmath=sse"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Abut's columns and snapshots are little-endian"
#endif

// Under a sanitizer, forced inlining makes a kernel take tens of times as long to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#if defined(__GNUC__)
#if defined(__OPTIMIZE__) && !defined(SANITIZED)
#define INLINE static inline __attribute__((always_inline))
#if defined(__clang__)
#define UNROLL _Pragma("unroll") // given a count, it would leave a shorter loop alone
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
#else
#define INLINE static inline
#define UNROLL
#endif
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(__printf__, format_at, first_at)))
// For a function whose large arrays must leave the stack when it returns.
#define OWN_FRAME static __attribute__((noinline))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define INLINE static inline
#define UNROLL
#define PRINTF_LIKE(format_at, first_at)
#define OWN_FRAME static
#define PREFETCH(address) ((void)(address))
#endif

// The place of the lowest set bit; `bits` is not 0.
INLINE uint32_t lowest_bit(uint32_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t place = 0;
    for (; !(bits & 1); bits >>= 1)
        place++;
    return place;
#endif
}

INLINE uint32_t count_bits(uint32_t bits)
{
#if defined(__POPCNT__)
    return (uint32_t)__builtin_popcount(bits);
#else
    bits -= (bits >> 1) & 0x55555555U;
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U);
    return (((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U) >> 24;
#endif
}

#endif
