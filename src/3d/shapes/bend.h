// How the surface of a mesh bends at an edge.
#ifndef ABUT_3D_BEND_H
#define ABUT_3D_BEND_H

#include "kinds.h"
#include "shapes/cooked.h"
#include "vector.h"

// The sine of a bend that is taken for rounding in a flat surface, or in two faces laid back to back.
#define LEAST_BEND_SINE 1e-4

// The bend from a triangle to a neighbour, given their unit normals and an outward direction of any length.
static inline float bend_between(vector3 normal, vector3 outward, vector3 neighbour)
{
    const double sine = dot3(neighbour, outward), cosine = dot3(neighbour, normal);
    if (sine * sine <= LEAST_BEND_SINE * LEAST_BEND_SINE * dot3(outward, outward))
        return cosine < 0 ? OPEN_BEND : FLAT_BEND;
    // On terrain a branch here could not be predicted.
    const float bends[2] = {FLAT_BEND, (float)(1 - cosine)};
    return bends[sine > 0];
}

// With s and c the sine and cosine of half the angle, bend = 2 s², and t = tan(angle / 4) = s / (1 + c).
// Steps of t are nearly even in the angle, which they hold to 3e-5 radians.
static inline uint16_t pack_bend(float bend)
{
    const float half = fabsf(bend) / 2;
    const int32_t steps = (int32_t)(0.5f + (float)BEND_STEPS * sqrtf(half) / (1 + sqrtf(1 - half)));
    return (uint16_t)(steps | (BEND_OF_NO_AREA & -(bend < 0)));
}

// s = 2 t / (1 + t²)
static inline float unpack_bend(uint16_t steps)
{
    const double t = steps * (1.0 / (double)BEND_STEPS), sine = 2 * t / (1 + t * t);
    return (float)(2 * sine * sine);
}

#endif
