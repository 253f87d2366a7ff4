// Velocities, wrenches and matrices of one body a lane, in either dimension. A body's freedoms are its axes
// and then its turns, and `axes` is a constant wherever these are compiled.
#ifndef ABUT_STACKS_FREEDOMS_H
#define ABUT_STACKS_FREEDOMS_H

#include "base/lanes.h"
#include "tuning/stacks.h"

enum {
    MAX_FREEDOMS = 6
};

// Static analysis needs to be told this where it reads a function apart from its callers.
#define ASSERT_AXES(axes) ASSERT((axes) == 2 || (axes) == 3)

#define TURNS(axes) ((size_t)2 * (axes)-3)
#define FREEDOMS(axes) ((size_t)3 * (axes)-3)
// A symmetric matrix is kept as its lower triangle, row by row.
#define TRIANGLE(size) ((size_t)(size) * ((size) + 1) / 2)

// An unrolled loop.
#define FOR_EACH(index, count) \
    UNROLL                     \
    for (size_t index = 0, index##_end = (count); (index) < index##_end; (index)++)

INLINE size_t element(size_t row, size_t column)
{
    return row < column ? TRIANGLE(column) + row : TRIANGLE(row) + column;
}

INLINE wide dot_of(const wide *a, const wide *b, size_t count)
{
    wide sum = wide_mul(a[0], b[0]);
    FOR_EACH (i, count - 1)
        sum = wide_add_mul(sum, a[i + 1], b[i + 1]);
    return sum;
}

INLINE void gather_motion(const float *records, const uint32_t *body, wide *motion, size_t axes)
{
    const lane_records from = records_at(records, body, 1);
    if (axes == 2) {
        const wide_quad quad = get(&from, 0);
        memcpy(motion, (const wide[]){quad.x, quad.y, quad.z}, sizeof(wide[3]));
    } else {
        const wide_octet both = get_octet(&from, 0);
        const wide_quad linear = both.first, angular = both.second;
        memcpy(motion, (const wide[]){linear.x, linear.y, linear.z, angular.x, angular.y, angular.z},
               sizeof(wide[6]));
    }
}

INLINE void put_motion(const lane_records *to, uint32_t lanes, const wide *motion, size_t axes)
{
    FOR_EACH (half, axes - 1)
        put_some(to, lanes, 4 * half,
                 (wide_quad){motion[3 * half], motion[3 * half + 1], motion[3 * half + 2], wide_zero()});
}

INLINE void scatter_motion(float *records, const uint32_t *body, uint32_t lanes, const wide *motion,
                           size_t axes)
{
    const lane_records to = records_at(records, body, 1);
    put_motion(&to, lanes, motion, axes);
}

// The same rigid motion, at a point that is `offset` away:  linear += angular × offset
INLINE void move_motion(wide *motion, const wide *offset, size_t axes)
{
    const wide *spin = motion + axes;
    if (axes == 2) {
        motion[0] = wide_sub_mul(motion[0], spin[0], offset[1]);
        motion[1] = wide_add_mul(motion[1], spin[0], offset[0]);
        return;
    }
    FOR_EACH (i, 3)
        motion[i] = wide_add(motion[i], wide_sub_mul(wide_mul(spin[(i + 1) % 3], offset[(i + 2) % 3]),
                                                     spin[(i + 2) % 3], offset[(i + 1) % 3]));
}

// The same wrench, about a point from which it is `offset` away:  torque += offset × force
INLINE void move_wrench(wide *wrench, const wide *offset, size_t axes)
{
    FOR_EACH (i, TURNS(axes)) {
        const size_t first = axes == 2 ? 0 : (i + 1) % 3, second = (first + 1) % 3;
        wrench[axes + i] = wide_add(wrench[axes + i], wide_sub_mul(wide_mul(offset[first], wrench[second]),
                                                                   offset[second], wrench[first]));
    }
}

// A mass matrix, or its inverse, is a number for each axis and then the triangle of the turns.
#define MASS_FLOATS(axes) ((axes) + TRIANGLE(TURNS(axes)))

INLINE size_t diagonal_of_mass(size_t freedom, size_t axes)
{
    return freedom < axes ? freedom : axes + element(freedom - axes, freedom - axes);
}

INLINE void apply_mass(const wide *mass, const wide *to, wide *result, size_t axes)
{
    FOR_EACH (i, axes)
        result[i] = wide_mul(mass[i], to[i]);
    FOR_EACH (i, TURNS(axes)) {
        wide row[3];
        FOR_EACH (j, TURNS(axes))
            row[j] = mass[axes + element(i, j)];
        result[axes + i] = dot_of(row, to + axes, TURNS(axes));
    }
}

// Twice the kinetic energy.
INLINE wide mass_square(const wide *mass, const wide *motion, size_t axes)
{
    wide momentum[MAX_FREEDOMS];
    apply_mass(mass, motion, momentum, axes);
    return dot_of(motion, momentum, FREEDOMS(axes));
}

INLINE void matrix_of_mass(const wide *mass, wide factor, wide *matrix, size_t axes)
{
    FOR_EACH (i, FREEDOMS(axes)) {
        FOR_EACH (j, i + 1)
            matrix[element(i, j)] = j >= axes ? wide_mul(factor, mass[axes + element(i - axes, j - axes)])
                                    : i == j  ? wide_mul(factor, mass[i])
                                              : wide_zero();
    }
}

// Turns a positive definite matrix into the L and the inverse of the D of its L D Lᵀ.
INLINE void factorise(wide *matrix, size_t size)
{
    FOR_EACH (i, size) {
        wide scaled[MAX_FREEDOMS], pivot = matrix[element(i, i)];
        const wide least = wide_times(LEAST_PIVOT, pivot);
        FOR_EACH (j, i) {
            scaled[j] = matrix[element(i, j)];
            FOR_EACH (k, j)
                scaled[j] = wide_sub_mul(scaled[j], scaled[k], matrix[element(j, k)]);
            matrix[element(i, j)] = wide_mul(scaled[j], matrix[element(j, j)]);
            pivot = wide_sub_mul(pivot, scaled[j], matrix[element(i, j)]);
        }
        matrix[element(i, i)] = wide_div(wide_splat(1), wide_max(pivot, least));
    }
}

INLINE void substitute(const wide *factors, wide *values, size_t size)
{
    FOR_EACH (i, size) {
        FOR_EACH (j, i)
            values[i] = wide_sub_mul(values[i], factors[element(i, j)], values[j]);
    }
    FOR_EACH (back, size) {
        const size_t i = size - 1 - back;
        values[i] = wide_mul(values[i], factors[element(i, i)]);
        FOR_EACH (j, back)
            values[i] = wide_sub_mul(values[i], factors[element(size - 1 - j, i)], values[size - 1 - j]);
    }
}

// clang 14 vectorises some triangular loops before it knows their counts, and then cannot unroll them.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#endif
