// What the kernels that write the bodies' results share.
#ifndef ABUT_BODIES_ADVANCE_LANES_H
#define ABUT_BODIES_ADVANCE_LANES_H

#include "base/lanes.h"
#include "kernels.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

// Keeps a result within the range that the next tick accepts. Tiny values, and NaN, become 0.
INLINE wide clamp_result(wide a, float tiny, float most)
{
    return wide_keep(wide_greater(wide_abs(a), wide_splat(tiny)),
                     wide_clamp(a, wide_splat(-most), wide_splat(most)));
}

// The rows of a bundle of solver bodies; lanes past the last repeat the first.
INLINE void load_rows(const uint32_t *rows, uint32_t count, uint32_t row[LANES])
{
    if (count >= LANES)
        memcpy(row, rows, LANES * sizeof *row);
    else
        for (uint32_t lane = 0; lane < LANES; lane++)
            row[lane] = rows[lane < count ? lane : 0];
}

// Writes the first `components` of each lane's quad to its row of a packed array.
INLINE void put_results(float *to, const uint32_t row[LANES], uint32_t count, wide_quad quad,
                        size_t components)
{
    float quads[LANES][4];
    wide_scatter_run(quads[0], 4, quad);
    if (count < LANES) {
        for (size_t lane = 0; lane < count; lane++)
            memcpy(to + row[lane] * components, quads[lane], components * sizeof *to);
        return;
    }
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        memcpy(to + row[lane] * components, quads[lane], components * sizeof *to);
}

// Writes each lane's number to its row.
INLINE void put_numbers(float *to, const uint32_t row[LANES], uint32_t count, wide a)
{
    float numbers[LANES];
    wide_store(numbers, a);
    if (count >= LANES && mask_all(word_equal(word_load(row), word_add(word_splat(row[0]), word_lanes()))))
        wide_store(to + row[0], a);
    else
        for (size_t lane = 0; lane < at_most(count, LANES); lane++)
            to[row[lane]] = numbers[lane];
}

// Adds each lane's shift to the position of its row, in double precision.
INLINE void move_origins(bodies *bodies, const uint32_t row[LANES], uint32_t count, wide_quad shift,
                         size_t axes)
{
    const double *from = bodies->now->position.items;
    double *to = bodies->next->position.items;
    float shifts[LANES][4];
    wide_scatter_run(shifts[0], 4, shift);
    for (size_t lane = 0; lane < at_most(count, LANES); lane++) {
        double moved[3] = {0};
        UNROLL
        for (size_t axis = 0; axis < axes; axis++)
            moved[axis] = from[row[lane] * axes + axis] + shifts[lane][axis];
        memcpy(to + row[lane] * axes, moved, axes * sizeof *to);
    }
}

#endif
