// Solves a patch's points together. One iteration lets the first point take most of an impact, which spins a
// body that landed flat, and on a narrow base more iterations converge only slowly. So this takes Newton
// steps on the points that carry load, each cut short where one would start to pull:
//     (identity + gain * coupling) step = target - (identity + gain * coupling) change
#include "bundle.h"

// Gaussian elimination, which needs no pivoting for a matrix like a positive definite one.
static void eliminate(wide matrix[4][4], wide values[4])
{
    wide inverse[4];
    for (size_t pivot = 0; pivot < 4; pivot++) {
        inverse[pivot] =
            wide_div(wide_splat(1), wide_max(matrix[pivot][pivot], wide_splat(BLOCK_REGULARISER)));
        for (size_t row = pivot + 1; row < 4; row++) {
            const wide factor = wide_mul(matrix[row][pivot], inverse[pivot]);
            for (size_t column = pivot + 1; column < 4; column++)
                matrix[row][column] = wide_sub_mul(matrix[row][column], factor, matrix[pivot][column]);
            values[row] = wide_sub_mul(values[row], factor, values[pivot]);
        }
    }
    for (size_t row = 4; row-- > 0;) {
        for (size_t column = row + 1; column < 4; column++)
            values[row] = wide_sub_mul(values[row], matrix[row][column], values[column]);
        values[row] = wide_mul(values[row], inverse[row]);
    }
}

static void newton_step(const bundle3 *bundle, const wide_normals *normals, const wide impulse[4],
                        wide change[4])
{
    wide matrix[4][4], step[4], load[4], fraction = wide_splat(1);
    for (size_t i = 0; i < 4; i++) {
        load[i] = wide_add(impulse[i], change[i]);
        const wide_mask loaded = wide_is_positive(load[i]);
        const wide gain = wide_keep(loaded, normals->gain[i]);
        step[i] = wide_keep(loaded, wide_sub(normals->target[i], change[i]));
        for (size_t other = 0; other < 4; other++) {
            matrix[i][other] = other == i ? wide_splat(1 + BLOCK_REGULARISER)
                                          : wide_mul(gain, bundle->patch->coupling[coupling_of(i, other)]);
            if (other != i)
                step[i] = wide_sub_mul(step[i], matrix[i][other], change[other]);
        }
    }
    eliminate(matrix, step);
    for (size_t i = 0; i < 4; i++)
        fraction = wide_select(wide_is_negative(wide_add(load[i], step[i])),
                               wide_min(fraction, wide_div_or_zero(load[i], wide_neg(step[i]))), fraction);
    for (size_t i = 0; i < 4; i++)
        change[i] = wide_add_mul(change[i], fraction, step[i]);
}

void KERNEL(abut3_block_solve)(const bundle3 *bundle, const wide_normals *normals, const wide *exact,
                               const wide impulse[4], wide change[4])
{
    wide better[4];
    memcpy(better, change, sizeof better);
    for (uint32_t i = 0; i < BLOCK_NEWTON_STEPS; i++) {
        newton_step(bundle, normals, impulse, better);
        iterate_normals3(bundle, normals, impulse, 4, true, better);
    }
    for (size_t i = 0; i < 4; i++)
        change[i] = wide_select(wide_is_positive(*exact), better[i], change[i]);
}
