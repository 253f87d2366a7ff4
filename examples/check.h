// How the examples stop when something is wrong, and how they point a column at an array of structs.
#ifndef ABUT_EXAMPLES_CHECK_H
#define ABUT_EXAMPLES_CHECK_H

#include <abut/abut.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// Initialises an abut_column or an abut_output.
#define FIELD(array, field)                    \
    {                                          \
        &(array)[0].field, sizeof(array)[0], 0 \
    }

// The same array, to be read.
static inline abut_column as_input(abut_output output)
{
    const abut_column column = {output.data, output.stride, output.format};
    return column;
}

static inline void expect(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "Failed: %s\n", claim);
    exit(EXIT_FAILURE);
}

static inline void expect_near(double value, double expected, double tolerance, const char *what)
{
    if (fabs(value - expected) <= tolerance)
        return;
    fprintf(stderr, "Failed: %s is %g, not %g within %g\n", what, value, expected, tolerance);
    exit(EXIT_FAILURE);
}

// A warning stops an example too.
static inline void check(const abut_solver *solver, abut_status status)
{
    if (status != ABUT_OK)
        expect(false, solver ? abut_error(solver) : abut_status_text(status));
}

#endif
