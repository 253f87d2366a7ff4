#include "cpu.h"

#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__wasm__)
#include <sched.h>
#endif

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>

bool abut_cpu_has_avx2(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

bool abut_cpu_has_avx512(void)
{
    return abut_cpu_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
}

// Every trap masked, rounding to nearest, denormals kept. The low bits are status flags.
#define PLAIN_SSE_MODE 0x1f80U
#define SSE_STATUS_BITS 0x3fU

#if defined(__MINGW32__)
// mingw's square roots run on the x87, whose control word and status flags are kept here in the high half.
// Plain is the same, at a double's precision.
#define PLAIN_MODE (PLAIN_SSE_MODE | UINT64_C(0x027f) << 32)
#define STATUS_BITS (SSE_STATUS_BITS | (uint64_t)SSE_STATUS_BITS << 48)
static uint64_t get_control(void)
{
    uint16_t x87 = 0, flags = 0;
    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(x87), "=m"(flags));
    return _mm_getcsr() | (uint64_t)x87 << 32 | (uint64_t)(flags & SSE_STATUS_BITS) << 48;
}

static void set_control(uint64_t control)
{
    struct {
        uint32_t control, status, rest[5];
    } x87 = {0};
    __asm__ volatile("fnclex; fnstenv %0" : "=m"(x87));
    x87.control = (uint16_t)(control >> 32);
    x87.status |= (uint32_t)(control >> 48);
    __asm__ volatile("fldenv %0" : : "m"(x87));
    _mm_setcsr((uint32_t)control);
}
#else
#define PLAIN_MODE PLAIN_SSE_MODE
#define STATUS_BITS SSE_STATUS_BITS
static uint64_t get_control(void) { return _mm_getcsr(); }
static void set_control(uint64_t control) { _mm_setcsr((uint32_t)control); }
#endif
static void pause_briefly(void) { _mm_pause(); }

#else
bool abut_cpu_has_avx2(void) { return false; }
bool abut_cpu_has_avx512(void) { return false; }

#define PLAIN_MODE 0U
#if defined(__aarch64__)
// The status flags have a register of their own, which is kept here in the high half.
#define STATUS_BITS ((uint64_t)UINT32_MAX << 32)
static uint64_t get_control(void)
{
    uint64_t control = 0, status = 0;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
    return control | status << 32;
}

static void set_control(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(control & UINT32_MAX), "r"(control >> 32));
}

static void pause_briefly(void) { __asm__ volatile("yield"); }

#elif defined(__arm__) && defined(__ARM_FP)
#define STATUS_BITS 0xf800009fU
static uint64_t get_control(void)
{
    uint32_t control = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(control));
    return control;
}

static void set_control(uint64_t control) { __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)control)); }
static void pause_briefly(void) {}

#else
// wasm has one mode. Elsewhere the caller must leave the default one in place.
#define STATUS_BITS 0U
static uint64_t get_control(void) { return PLAIN_MODE; }
static void set_control(uint64_t control) { (void)control; }
static void pause_briefly(void) {}
#endif
#endif

// Writing the register is slow, and most callers are in the plain mode already.
static bool is_plain(float_mode mode) { return (mode.control & ~(uint64_t)STATUS_BITS) == PLAIN_MODE; }

float_mode abut_enter_float_mode(void)
{
    const float_mode saved = {get_control()};
    if (!is_plain(saved))
        set_control(PLAIN_MODE);
    return saved;
}

void abut_leave_float_mode(float_mode saved)
{
    if (get_control() != saved.control)
        set_control(saved.control);
}

void abut_cpu_wait(uint32_t turn)
{
    enum {
        TURNS_BEFORE_YIELDING = 512
    };
    if (turn < TURNS_BEFORE_YIELDING) {
        pause_briefly();
        return;
    }
#if defined(_WIN32)
    SwitchToThread();
#elif !defined(__wasm__)
    sched_yield();
#endif
}

double abut_cpu_seconds(void)
{
#if defined(_WIN32)
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
#else
    // A double holds a day's seconds to the nanosecond, but not the whole date's.
    enum {
        DAY_SECONDS = 86400
    };
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % DAY_SECONDS) + 1e-9 * (double)now.tv_nsec;
#endif
}
