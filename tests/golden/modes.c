#include "modes.h"

#include <fenv.h>
#include <float.h>
#include <stdint.h>

#if defined(__SSE2__)
#include <xmmintrin.h>

static void set_flushing(bool flushes)
{
    const uint32_t results_and_operands = 0x8040;
    _mm_setcsr((_mm_getcsr() & ~results_and_operands) | (flushes ? results_and_operands : 0));
}
#elif defined(__aarch64__)
static void set_flushing(bool flushes)
{
    const uint64_t flush_bit = UINT64_C(1) << 24;
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"((control & ~flush_bit) | (flushes ? flush_bit : 0)));
}
#endif

const char *mode_name(caller_mode mode)
{
    static const char *const names[MODE_COUNT] = {"plain", "flush to zero and truncate", "round up"};
    return names[mode];
}

bool mode_set(caller_mode mode)
{
#if defined(__SSE2__) || defined(__aarch64__)
    static const int rounding[MODE_COUNT] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD};
    fesetround(rounding[mode]);
    set_flushing(mode == MODE_FLUSH_AND_TRUNCATE);
    return true;
#else
    return mode == MODE_PLAIN;
#endif
}

bool mode_is(caller_mode mode)
{
    const volatile float one = 1, nudge = FLT_EPSILON / 16, smallest = FLT_MIN;
    const volatile float above = one + nudge, below = one - nudge, denormal = smallest / 4;
    const bool truncates = mode == MODE_FLUSH_AND_TRUNCATE;
    return (above > 1) == (mode == MODE_ROUND_UP) && (below < 1) == truncates && (denormal == 0) == truncates;
}
