// With W the inverse inertia, adding a to each moment gives W (1 + a W)⁻¹, which keeps locked axes locked.
#include "inertia.h"

void abut_raise_inertia(bodies *bodies, uint32_t row, float least)
{
    const dimension *dimension = bodies->env->dimension;
    const uint8_t *at = dimension->inverse_inertia_at;
    float *mass = bodies->mass.items + (size_t)row * dimension->mass_floats;
    const float trace = dimension->axes == 2 ? mass[at[0]] : mass[at[0]] + mass[at[4]] + mass[at[8]];
    if (!(least * trace > 1))
        return;
    if (dimension->axes == 2) {
        mass[at[0]] = 1 / least;
        return;
    }
    const double added = least - 1 / trace;
    double inverse[3][3], sum[3][3], cofactor[3][3];
    for (size_t i = 0; i < 9; i++) {
        inverse[i / 3][i % 3] = mass[at[i]];
        sum[i / 3][i % 3] = (i % 4 == 0) + added * mass[at[i]];
    }
    for (size_t i = 0; i < 9; i++) {
        const size_t r = (i / 3 + 1) % 3, s = (i / 3 + 2) % 3, c = (i + 1) % 3, d = (i + 2) % 3;
        cofactor[i / 3][i % 3] = sum[r][c] * sum[s][d] - sum[r][d] * sum[s][c];
    }
    const double determinant =
        sum[0][0] * cofactor[0][0] + sum[0][1] * cofactor[0][1] + sum[0][2] * cofactor[0][2];
    for (size_t i = 0; determinant >= 1 && determinant < INFINITY && i < 9; i++) {
        const double *a = inverse[i / 3], *b = cofactor[i % 3];
        mass[at[i]] = (float)((a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / determinant);
    }
}

float abut_mass_of(const bodies *bodies, uint32_t row)
{
    const float *inverse = mass_record_of(bodies, row);
    const float most = greater(greater(inverse[0], inverse[1]), inverse[bodies->env->dimension->axes - 1]);
    return most > 0 ? 1 / most : 0;
}

void abut_keep_on_axle(bodies *bodies, uint32_t row)
{
    bodies->mass.items[(size_t)row * bodies->env->dimension->mass_floats + MASS3_ON_AXLE] = 1;
}
