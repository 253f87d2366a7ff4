// Comes before any of SIMDe's headers. The builds also compile it alone, to see if the system's SIMDe will
// do.
#ifndef ABUT_SIMD_SIMDE_SETUP_H
#define ABUT_SIMD_SIMDE_SETUP_H

// SIMDe 0.8 takes every WebAssembly compiler to have _Float16. Abut has no use for it.
#if defined(__wasm__) && !defined(SIMDE_FLOAT16_API)
#define SIMDE_FLOAT16_API SIMDE_FLOAT16_API_PORTABLE
#endif

// For MSVC on Arm it includes <windows.h>, whose macros take such names as `near` and `small`. It needs no
// more than a fence from there, and Abut never calls that.
#if defined(_MSC_VER) && (defined(_M_ARM64) || defined(_M_ARM64EC))
#include <intrin.h>
#define _WINDOWS_ // the guard of <windows.h>
#define MemoryBarrier() __dmb(_ARM64_BARRIER_SY)
#define atomic_thread_fence(order) MemoryBarrier()
#endif

#include <simde/simde-common.h>

#if SIMDE_VERSION < HEDLEY_VERSION_ENCODE(0, 7, 4)
#error "Abut needs SIMDe 0.7.4 or later"
#endif

#endif
