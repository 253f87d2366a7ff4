// Starts each source of a copy that vendor.py has made. It chooses the back ends for the target, and gives a
// kernel its instruction set, so that no file needs flags of its own. To choose the back ends yourself,
// define ABUT_HAS_SCALAR for all files, with any of ABUT_HAS_SIMD4, ABUT_HAS_AVX2 and ABUT_HAS_AVX512.
#ifndef ABUT_VENDORED_H
#define ABUT_VENDORED_H

#include "exact.h"
#include "target.h"

#if !defined(ABUT_HAS_SCALAR) && (defined(ABUT_X86) || defined(ABUT_ARM64) || defined(__wasm_simd128__))
#define ABUT_HAS_SCALAR
#define ABUT_HAS_SIMD4
// gcc for Windows is safe with AVX only under -Wa,-muse-unaligned-vector-move, which no pragma gives.
#if defined(ABUT_X86) && (defined(__clang__) || !(defined(__MINGW32__) || defined(__CYGWIN__)))
#define ABUT_HAS_AVX2
#define ABUT_HAS_AVX512
#endif
#endif

// The file of a back end that is left out must still hold something.
typedef int abut_vendored;

#if defined(ABUT_WIDE_AVX512) && defined(ABUT_HAS_AVX512)
#define VENDORED_AVX512
#elif defined(ABUT_WIDE_AVX2) && defined(ABUT_HAS_AVX2)
#define VENDORED_AVX2
#endif

#if defined(VENDORED_AVX2) || defined(VENDORED_AVX512)
// SIMDe would look for macros that only a flag is sure to define.
#define SIMDE_X86_AVX2_NATIVE
#if defined(VENDORED_AVX512)
#define SIMDE_X86_AVX512F_NATIVE
#define SIMDE_X86_AVX512DQ_NATIVE
#define SIMDE_X86_AVX512VL_NATIVE
#define SIMDE_X86_AVX512BW_NATIVE
#endif

#if defined(__clang__)
// Its pragma defines none of the macros. Before version 19, clang-cl declares no intrinsic without them.
#define __SSE3__ 1
#define __SSSE3__ 1
#define __SSE4_1__ 1
#define __SSE4_2__ 1
#define __POPCNT__ 1
#define __AVX__ 1
#define __AVX2__ 1
#if defined(VENDORED_AVX512)
#define __AVX512F__ 1
#define __AVX512DQ__ 1
#define __AVX512VL__ 1
#define __AVX512BW__ 1
#endif
#include <immintrin.h>

#define END_OF_KERNEL _Pragma("clang attribute pop")
#if defined(VENDORED_AVX512)
#pragma clang attribute push(__attribute__((target("popcnt,avx512f,avx512dq,avx512vl,avx512bw"))), \
                             apply_to = function)
#else
#pragma clang attribute push(__attribute__((target("popcnt,avx2"))), apply_to = function)
#endif

#elif defined(__GNUC__) && defined(VENDORED_AVX512)
#pragma GCC target("popcnt,avx512f,avx512dq,avx512vl,avx512bw")
#elif defined(__GNUC__)
#pragma GCC target("popcnt,avx2")

#elif !defined(__AVX2__) || (defined(VENDORED_AVX512) && !defined(__AVX512F__))
#error "MSVC has no pragma for this: give /arch:AVX2 to the files *_avx2.c, and /arch:AVX512 to *_avx512.c"
#endif
#endif

#if !defined(END_OF_KERNEL)
#define END_OF_KERNEL
#endif

#endif
