// cmocka, and the checks and fixture that these tests share.
#ifndef ABUT_TESTS_CHECK_H
#define ABUT_TESTS_CHECK_H

#include "figures.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

#define PI 3.14159265358979323846
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

#define assert_ok(call) assert_int_equal(call, ABUT_OK)
// False for a NaN.
#define assert_between(value, low, high)                                                    \
    do {                                                                                    \
        const double value_ = (value), low_ = (low), high_ = (high);                        \
        if (!(value_ >= low_ && value_ <= high_))                                           \
            fail_msg("%s is %.9g, and not from %.9g to %.9g", #value, value_, low_, high_); \
    } while (0)
#define assert_near(value, expected, tolerance) \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))

static inline int open_solver(void **state)
{
    *state = make_solver(ABUT_BACKEND_AUTO);
    return *state ? 0 : -1;
}

static inline int close_solver(void **state)
{
    abut_destroy(*state);
    return 0;
}

#define SOLVER_TEST(test) cmocka_unit_test_setup_teardown(test, open_solver, close_solver)

#endif
