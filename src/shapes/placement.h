// Where one frame stands in another: a point is scaled, then turned, then moved.
#ifndef ABUT_SHAPES_PLACEMENT_H
#define ABUT_SHAPES_PLACEMENT_H

#include "compiler.h"

#include <stdbool.h>

typedef struct placement {
    float position[3]; // z is 0 in 2D
    float scale;
    float rotation[4]; // a unit quaternion; in 2D cos, sin, 0, 0
} placement;

// The same with a matrix, for turning many vectors.
typedef struct transform {
    float axis[3][3]; // the images of the three axes, each of length 1
    float origin[3];
    float scale;
} transform;

INLINE placement no_placement(uint32_t axes)
{
    return (placement){.scale = 1, .rotation = {axes == 2 ? 1.0f : 0.0f, 0, 0, axes == 2 ? 0.0f : 1.0f}};
}

INLINE transform transform_of(uint32_t axes, const float position[3], const float rotation[4], float scale)
{
    const float x = rotation[0], y = rotation[1];
    if (axes == 2)
        return (transform){{{x, y, 0}, {-y, x, 0}, {0, 0, 1}}, {position[0], position[1], 0}, scale};
    const float z = rotation[2], w = rotation[3];
    return (transform){{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}},
                       {position[0], position[1], position[2]},
                       scale};
}

// These take the number of axes as a constant, and touch no z in 2D.

INLINE float dot_in(uint32_t axes, const float *a, const float *b)
{
    const float in_plane = a[0] * b[0] + a[1] * b[1];
    return axes == 2 ? in_plane : in_plane + a[2] * b[2];
}

INLINE void turn_vector(uint32_t axes, const transform *by, const float *vector, float *turned)
{
    UNROLL
    for (uint32_t i = 0; i < axes; i++) {
        const float row[3] = {by->axis[0][i], by->axis[1][i], axes == 2 ? 0 : by->axis[2][i]};
        turned[i] = dot_in(axes, row, vector);
    }
}

INLINE void unturn_vector(uint32_t axes, const transform *by, const float *vector, float *unturned)
{
    UNROLL
    for (uint32_t i = 0; i < axes; i++)
        unturned[i] = dot_in(axes, by->axis[i], vector);
}

INLINE void transform_point(uint32_t axes, const transform *by, const float *point, float *moved)
{
    turn_vector(axes, by, point, moved);
    UNROLL
    for (uint32_t i = 0; i < axes; i++)
        moved[i] = by->origin[i] + by->scale * moved[i];
}

// `inner`, then `outer`.
INLINE void chain_transforms(uint32_t axes, const transform *outer, const transform *inner, transform *both)
{
    UNROLL
    for (uint32_t i = 0; i < axes; i++)
        // cppcheck-suppress uninitvar ; it is the result
        turn_vector(axes, outer, inner->axis[i], both->axis[i]);
    transform_point(axes, outer, inner->origin, both->origin);
    both->scale = outer->scale * inner->scale;
}

// Where `other` stands in the frame of `own`, when both are given in a third frame.
INLINE void relative_transform(uint32_t axes, const transform *own, const transform *other,
                               transform *between)
{
    const float inverse = 1 / own->scale;
    float offset[3];
    UNROLL
    for (uint32_t i = 0; i < axes; i++) {
        unturn_vector(axes, own, other->axis[i], between->axis[i]);
        offset[i] = inverse * (other->origin[i] - own->origin[i]);
    }
    unturn_vector(axes, own, offset, between->origin);
    between->scale = inverse * other->scale;
}

INLINE transform no_transform(void) { return (transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}, 1}; }

INLINE void invert_transform(uint32_t axes, const transform *own, transform *inverse)
{
    const transform unmoved = no_transform();
    relative_transform(axes, own, &unmoved, inverse);
}

// Whether it leaves every point where it is.
bool abut_is_no_placement(uint32_t axes, const placement *where);
// `inner`, then `outer`. It is worked out in double precision, and rounded once.
placement abut_chain_placements(uint32_t axes, const placement *outer, const placement *inner);

#endif
