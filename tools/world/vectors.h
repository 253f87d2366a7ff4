// The little vector arithmetic that the tools need.
#ifndef ABUT_TOOLS_VECTORS_H
#define ABUT_TOOLS_VECTORS_H

#include <math.h>
#include <stdint.h>

typedef enum rotation_sense {
    TO_BODY = -1,
    TO_WORLD = 1
} rotation_sense;

static inline float larger(float a, float b) { return a > b ? a : b; }
static inline float smaller(float a, float b) { return a < b ? a : b; }

static inline float length3(const float vector[3])
{
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static inline void cross3(const float a[3], const float b[3], float out[3])
{
    for (int axis = 0; axis < 3; axis++)
        out[axis] = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

// `rotation` is as in world_body.
static inline void rotate3(const float rotation[4], uint32_t dimension, rotation_sense sense,
                           const float in[3], float out[3])
{
    float sign = (float)sense;
    if (dimension == 2) {
        out[0] = rotation[0] * in[0] - sign * rotation[1] * in[1];
        out[1] = sign * rotation[1] * in[0] + rotation[0] * in[1];
        out[2] = in[2];
        return;
    }
    float once[3], twice[3];
    cross3(rotation, in, once);
    cross3(rotation, once, twice);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = in[axis] + 2 * (sign * rotation[3] * once[axis] + twice[axis]);
}

#endif
