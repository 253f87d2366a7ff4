// Strict C11 hides clock_gettime.
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "cpu.h"
#include "atomics.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <time.h>
#if !defined(__wasm__)
#include <sched.h>
#endif
#endif

#if defined(ABUT_X86)
#include <xmmintrin.h>
#if !defined(_MSC_VER)
#include <cpuid.h>
#endif

typedef struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf read_cpuid(uint32_t leaf)
{
#if defined(_MSC_VER)
    int words[4];
    __cpuidex(words, (int)leaf, 0);
    return (cpuid_leaf){(uint32_t)words[0], (uint32_t)words[1], (uint32_t)words[2], (uint32_t)words[3]};
#else
    cpuid_leaf got = {0};
    __cpuid_count(leaf, 0, got.eax, got.ebx, got.ecx, got.edx);
    return got;
#endif
}

// The register XCR0, which has a bit for each set of registers that the system saves.
static uint32_t read_saved_state(void)
{
#if defined(__GNUC__) || defined(__clang__)
    uint32_t low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#else
    return (uint32_t)_xgetbv(0);
#endif
}

typedef enum vector_level {
    LEVEL_UNKNOWN,
    LEVEL_SSE2,
    LEVEL_AVX2,
    LEVEL_AVX512
} vector_level;

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static vector_level find_level(void)
{
    const uint32_t popcnt = 1U << 23, xgetbv = 1U << 27, avx = 1U << 28;                   // leaf 1, ecx
    const uint32_t avx2 = 1U << 5, f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31; // leaf 7, ebx
    const uint32_t xmm_ymm = 0x06, mask_zmm = 0xe0;                                        // XCR0
    if (read_cpuid(0).eax < 7 || !has_all(read_cpuid(1).ecx, popcnt | xgetbv | avx))
        return LEVEL_SSE2;
    const uint32_t features = read_cpuid(7).ebx, saved = read_saved_state();
    if (!has_all(features, avx2) || !has_all(saved, xmm_ymm))
        return LEVEL_SSE2;
    return has_all(features, f_dq_bw_vl) && has_all(saved, mask_zmm) ? LEVEL_AVX512 : LEVEL_AVX2;
}

// In a virtual machine each CPUID traps to the host, so the answer is kept.
static vector_level cpu_level(void)
{
    static atomic_uint known = LEVEL_UNKNOWN;
    if (atomic_load(&known) == LEVEL_UNKNOWN)
        atomic_store(&known, (unsigned)find_level());
    return (vector_level)atomic_load(&known);
}

bool abut_cpu_has_avx2(void) { return cpu_level() >= LEVEL_AVX2; }
bool abut_cpu_has_avx512(void) { return cpu_level() >= LEVEL_AVX512; }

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
#if defined(ABUT_ARM64)
// The status flags have a register of their own, which is kept here in the high half.
#define STATUS_BITS ((uint64_t)UINT32_MAX << 32)
#if defined(_MSC_VER) && !defined(__clang__)
enum {
    FPCR = 0x5a20, // the encodings of S3_3_C4_C4_0 and S3_3_C4_C4_1
    FPSR = 0x5a21
};

static uint64_t get_control(void)
{
    return (uint64_t)_ReadStatusReg(FPCR) | (uint64_t)_ReadStatusReg(FPSR) << 32;
}

static void set_control(uint64_t control)
{
    _WriteStatusReg(FPCR, (int64_t)(control & UINT32_MAX));
    _WriteStatusReg(FPSR, (int64_t)(control >> 32));
}

static void pause_briefly(void) { __yield(); }
#else
// Apple's assembler takes a semicolon to start a comment, so each instruction has a line.
static uint64_t get_control(void)
{
    uint64_t control = 0, status = 0;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(control), "=r"(status));
    return control | status << 32;
}

static void set_control(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(control & UINT32_MAX), "r"(control >> 32));
}

static void pause_briefly(void) { __asm__ volatile("yield"); }
#endif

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
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}
