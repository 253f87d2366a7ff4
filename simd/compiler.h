// The compiler extensions that the library uses. clang-cl has gcc's, although it does not define __GNUC__.
#ifndef ABUT_SIMD_COMPILER_H
#define ABUT_SIMD_COMPILER_H

#include "exact.h"
#include "target.h"

#include <stdint.h>

// Under a sanitizer, forced inlining makes a kernel take tens of times as long to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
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

#elif defined(_MSC_VER)
#include <intrin.h>

#define INLINE static __forceinline
#define UNROLL
#define PRINTF_LIKE(format_at, first_at)
#define OWN_FRAME static __declspec(noinline)
#if defined(ABUT_X86)
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define PREFETCH(address) __prefetch(address)
#endif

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
#if defined(__GNUC__) || defined(__clang__)
    return (uint32_t)__builtin_ctz(bits);
#elif defined(_MSC_VER)
    unsigned long place = 0;
    _BitScanForward(&place, bits);
    return (uint32_t)place;
#else
    uint32_t place = 0;
    for (; !(bits & 1); bits >>= 1)
        place++;
    return place;
#endif
}

INLINE uint32_t count_bits(uint32_t bits)
{
#if defined(__POPCNT__) && (defined(__GNUC__) || defined(__clang__))
    return (uint32_t)__builtin_popcount(bits);
#elif defined(_MSC_VER) && defined(__AVX2__)
    return __popcnt(bits);
#else
    bits -= (bits >> 1) & 0x55555555U;
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U);
    return (((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U) >> 24;
#endif
}

#endif
