// Products with the Jacobian J of a support's rows on its upper body, and the size of its friction.
#ifndef ABUT_STACKS_JACOBIAN_H
#define ABUT_STACKS_JACOBIAN_H

#include "tiers.h"

// J motion: how fast the upper body's motion opens each row.
INLINE void along_rows(const support_rows *rows, const wide *motion, wide *speed, size_t axes)
{
    const wide rise = dot_of(rows->direction, motion, axes);
    FOR_EACH (i, POINTS(axes) + axes - 1)
        speed[i] = wide_add(
            i < POINTS(axes) ? rise : dot_of(rows->direction + (i + 1 - POINTS(axes)) * axes, motion, axes),
            dot_of(rows->arm + i * TURNS(axes), motion + axes, TURNS(axes)));
    if (axes == 3)
        speed[MAX_ROWS - 1] = dot_of(rows->direction, motion + 3, 3);
}

// wrench += Jᵀ impulse
INLINE void add_wrench(const support_rows *rows, const wide *impulse, wide *wrench, size_t axes)
{
    const wide load = sum_of(impulse, POINTS(axes));
    FOR_EACH (k, axes) {
        wide force = wide_mul(load, rows->direction[k]);
        FOR_EACH (i, axes - 1)
            force = wide_add_mul(force, impulse[POINTS(axes) + i], rows->direction[(i + 1) * axes + k]);
        wrench[k] = wide_add(wrench[k], force);
    }
    FOR_EACH (k, TURNS(axes)) {
        wide torque = wide_mul(impulse[0], rows->arm[k]);
        FOR_EACH (i, POINTS(axes) + axes - 2)
            torque = wide_add_mul(torque, impulse[i + 1], rows->arm[(i + 1) * TURNS(axes) + k]);
        if (axes == 3)
            torque = wide_add_mul(torque, impulse[MAX_ROWS - 1], rows->direction[k]);
        wrench[axes + k] = wide_add(wrench[axes + k], torque);
    }
}

// A row's stiffness, given that of each point and then that of friction.
INLINE wide stiffness_of(const support_rows *rows, const wide *grip, size_t row, size_t axes)
{
    if (row == MAX_ROWS - 1)
        return wide_mul(grip[POINTS(axes)], wide_mul(*rows->radius, *rows->radius));
    return grip[row < POINTS(axes) ? row : POINTS(axes)];
}

// matrix += Jᵀ stiffness J. The points share their direction, so they are summed first.
INLINE void add_stiffness(const support_rows *rows, const wide *grip, wide *matrix, size_t axes)
{
    FOR_EACH (along, axes) {
        const wide *direction = rows->direction + along * axes;
        const size_t first = along ? POINTS(axes) + along - 1 : 0, count = along ? 1 : POINTS(axes);
        const wide *stiffness = grip + (along ? POINTS(axes) : 0), sum = sum_of(stiffness, count);
        FOR_EACH (i, axes) {
            const wide scaled = wide_mul(sum, direction[i]);
            FOR_EACH (j, i + 1)
                matrix[element(i, j)] = wide_add_mul(matrix[element(i, j)], scaled, direction[j]);
        }
        FOR_EACH (i, TURNS(axes)) {
            wide scaled[MAX_POINTS];
            FOR_EACH (row, count)
                scaled[row] = wide_mul(stiffness[row], rows->arm[(first + row) * TURNS(axes) + i]);
            const wide lever = sum_of(scaled, count);
            FOR_EACH (j, axes)
                matrix[element(axes + i, j)] =
                    wide_add_mul(matrix[element(axes + i, j)], lever, direction[j]);
            FOR_EACH (j, i + 1) {
                wide *to = &matrix[element(axes + i, axes + j)];
                FOR_EACH (row, count)
                    *to = wide_add_mul(*to, scaled[row], rows->arm[(first + row) * TURNS(axes) + j]);
            }
        }
    }
    FOR_EACH (i, axes == 3 ? 3U : 0U) {
        const wide scaled = wide_mul(stiffness_of(rows, grip, MAX_ROWS - 1, 3), rows->direction[i]);
        FOR_EACH (j, i + 1)
            matrix[element(3 + i, 3 + j)] =
                wide_add_mul(matrix[element(3 + i, 3 + j)], scaled, rows->direction[j]);
    }
}

// The dot product of two sets of friction impulses, with the twist as a force at the radius.
INLINE wide friction_dot(const support_rows *rows, const wide *a, const wide *b, size_t axes)
{
    const wide sum = dot_of(a, b, axes - 1);
    if (axes == 2)
        return sum;
    return wide_add(sum, wide_div_or_zero(wide_mul(a[2], b[2]), wide_mul(*rows->radius, *rows->radius)));
}

INLINE wide friction_size(const support_rows *rows, const wide *friction, size_t axes)
{
    return axes == 2 ? wide_abs(friction[0]) : wide_sqrt(friction_dot(rows, friction, friction, axes));
}

// The factor that brings something of this size within its limit.
INLINE wide factor_within(wide size, wide limit)
{
    return wide_div(limit, wide_max(size, wide_add(limit, wide_splat(FLT_MIN))));
}

// Holds the wrench of a change of the impulses, about the lower body's centre.
INLINE void hold_reaction(const support_rows *rows, const wide *change, size_t axes)
{
    wide wrench[MAX_FREEDOMS];
    FOR_EACH (i, FREEDOMS(axes))
        wrench[i] = wide_zero();
    add_wrench(rows, change, wrench, axes);
    move_wrench(wrench, rows->between, axes);
    hold_for_lower(rows, wrench, axes);
}

#endif
