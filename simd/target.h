// The CPU family that is compiled for, under one name for gcc, clang and MSVC.
#ifndef ABUT_SIMD_TARGET_H
#define ABUT_SIMD_TARGET_H

// Arm64EC is Arm code that also defines the macros of x86-64.
#if defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define ABUT_ARM64
#elif defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define ABUT_X86
#endif

#endif
