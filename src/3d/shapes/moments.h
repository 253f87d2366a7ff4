// The volume integrals of a shape, in its own frame.
#ifndef ABUT_3D_MOMENTS_H
#define ABUT_3D_MOMENTS_H

#include "kinds.h"
#include "vector.h"

#define PI 3.14159265358979323846

// The integrals of 1, r and r rᵀ over a solid.
typedef struct moments {
    double volume;
    vector3 first;
    double second[3][3];
} moments;

// Adds weight (a bᵀ + b aᵀ) / 2 to the second moments.
static inline void add_product(moments *sum, double weight, vector3 a, vector3 b)
{
    const double left[3] = {a.x, a.y, a.z}, right[3] = {b.x, b.y, b.z};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->second[i][j] += weight * ((left[i] * right[j] + right[i] * left[j]) / 2);
}

static inline void add_square(moments *sum, double weight, vector3 a) { add_product(sum, weight, a, a); }

// Adds what a rounded box or hull has outside its core. The moments are along the axes of `basis`.
void abut3_add_skin_moments(const shape *rounded, const basis3 *basis, moments *sum);

// With its rounding, along the axes of `basis`.
moments abut3_frustum_moments(const frustum3 *frustum, const basis3 *basis);

#endif
