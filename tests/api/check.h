// cmocka on the rig. Each TEST registers itself, gets an empty rig `r`, and runs once in 2D and once in 3D.
// A failed check names the line of the test.
#ifndef ABUT_TESTS_API_CHECK_H
#define ABUT_TESTS_API_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "readings.h"
#include "space.h"

#include <stdlib.h>

#define TEST(name)                                                                                 \
    static void name(rig *r);                                                                      \
    __attribute__((constructor)) static void register_##name(void) { register_test(#name, name); } \
    static void name(rig *r)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define DT (1.0 / 60)
#define GRAVITY 10.0

void register_test(const char *name, void (*test)(rig *));

// A seed, plus the offset in the environment variable ABUT_SEED.
uint64_t test_seed(uint64_t seed);

// Another rig of the same dimension, which is destroyed with the test's own. `options` may be null.
rig *another(const rig *r, const abut_options *options);

#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_vector(value, expected, tolerance) \
    check_near(length(minus(value, expected)), 0, tolerance, "the error of " #value, __FILE__, __LINE__)
#define assert_ok(r, call) check_status(r, call, ABUT_OK, "", __FILE__, __LINE__)
// The call gives this status, and the message has these words.
#define assert_says(r, call, status, words) check_status(r, call, status, words, __FILE__, __LINE__)
#define run(r, ticks)                             \
    do {                                          \
        for (uint32_t n_ = 0; n_ < (ticks); n_++) \
            assert_ok(r, rig_tick(r));            \
    } while (0)

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_status(const rig *r, abut_status status, abut_status expected, const char *words, const char *file,
                  int line);

static inline vector xyz(double x, double y, double z) { return (vector){x, y, z}; }
static inline bool is_asleep(const body *b) { return b->flags & ABUT_BODY_ASLEEP; }

// Every field that the tick has reached.
report read_report(const rig *r, uint32_t index);
uint32_t count_events(const rig *r, abut_event_kind kind);
abut_event read_event(const rig *r, uint32_t index);
// Of the last substep: after abut_collide, the warm start.
double warm_start(const report *contact);
// Begins a tick, and takes it through abut_collide.
void collide(rig *r);
// Ends a tick that has begun.
void conclude(rig *r);

// A pair of the rig's first two bodies, with their shapes.
abut_pairs first_two(const rig *r);

#endif
