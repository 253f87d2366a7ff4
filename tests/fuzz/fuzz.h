// What the fuzz targets share: libFuzzer's entry point, and a way to draw values from its bytes.
#ifndef ABUT_TESTS_FUZZ_FUZZ_H
#define ABUT_TESTS_FUZZ_FUZZ_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
// For a target built with CHECKS_REACH: after the seeded runs, aborts unless they took each of its paths.
void check_reach(void);

#define REQUIRE(condition)                                                                \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            (void)fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                      \
        }                                                                                 \
    } while (0)

typedef struct tape {
    const uint8_t *at, *end;
} tape;

// 0 once the tape has run out.
static inline uint32_t draw_byte(tape *input) { return input->at < input->end ? *input->at++ : 0; }
static inline uint32_t draw_below(tape *input, uint32_t limit) { return draw_byte(input) % limit; }

static inline uint32_t draw_bytes(tape *input, uint32_t count)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < count; i++)
        value |= draw_byte(input) << 8 * i;
    return value;
}

// Mostly -3.5 to 3.5 in steps of 1/32, and otherwise at or beyond the edge of some range.
static inline float draw_number(tape *input)
{
    static const float edges[32] = {NAN,    INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 1e-42f, -0.0f,
                                    1e-12f, 1e-7f,    1e-6f,     1e-4f,   1e-3f,    0.005f,  0.02f,  1.009f,
                                    10,     -10,      40,        -200,    1e3f,     -1e3f,   1e4f,   1e5f,
                                    -1e5f,  1e6f,     -1e6f,     1e9f,    1e12f,    -1e12f,  1e18f,  1e30f};
    const uint32_t byte = draw_byte(input);
    return byte < 224 ? (float)((int32_t)((byte + 112) % 224) - 112) / 32 : edges[byte - 224];
}

static inline void draw_numbers(tape *input, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = draw_number(input);
}

#endif
