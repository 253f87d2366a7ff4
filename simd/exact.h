// Holds the compiler to IEEE arithmetic, one rounding for each operation, whatever flags it was given. What
// a pragma can put right is put right, and what a macro shows is refused. probe.h catches the rest.
// A pragma acts only on what follows it, so every source must reach this file before its first function.
#ifndef ABUT_SIMD_EXACT_H
#define ABUT_SIMD_EXACT_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Abut gives the same bits everywhere, which -ffast-math or /fp:fast would break"
#elif defined(__GCC_IEC_559) && __GCC_IEC_559 == 0 && !defined(__SOFTFP__)
#error "Abut gives the same bits everywhere: add -fno-fast-math -ffp-contract=off after the other flags"
#endif
// 16 says only that _Float16 is not widened either.
#if (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16) || (defined(__i386__) && !defined(__SSE2_MATH__)) || \
    (defined(_M_IX86_FP) && _M_IX86_FP < 2)
#error "Abut needs floats evaluated as floats: on x86 use -msse2 -mfpmath=sse, or /arch:SSE2"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Abut's columns and snapshots are little-endian"
#endif

#if defined(__clang__)
// clang has no macro for the parts of -ffast-math, but under most of them it rejects this pragma.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma float_control(push)
#pragma float_control(except, on) // Abut gives the same bits everywhere: add -fno-fast-math
#pragma float_control(pop)
#pragma clang diagnostic pop
#pragma STDC FP_CONTRACT OFF

#elif defined(_MSC_VER)
#pragma fp_contract(off)

#elif defined(__GNUC__)
// Abut's own builds give the same as flags, and then define ABUT_EXACT_FLAGS. These pragmas also keep
// link-time optimisation from inlining the library into a caller that has other flags.
#if !defined(ABUT_EXACT_FLAGS)
#pragma GCC optimize("fp-contract=off")
// When gcc 12 vectorises straight-line code, it drops the rounding from (double)(float)x.
#pragma GCC optimize("no-tree-slp-vectorize")
#endif
// Before 12.3 the vectoriser fuses alternating sums and differences of products, even when told not to.
#if __GNUC__ * 100 + __GNUC_MINOR__ < 1203 &&                                   \
    (defined(__FMA__) || defined(__FMA4__) || defined(__ARM_FEATURE_COMPLEX) || \
     (defined(__AVX512F__) && !defined(ABUT_WIDE_AVX512)))
#pragma GCC optimize("no-tree-loop-vectorize", "no-tree-slp-vectorize")
#endif
#endif

#endif
