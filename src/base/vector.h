// Plain vectors, for the code that is not wide. 2D is the plane z = 0.
#ifndef ABUT_BASE_VECTOR_H
#define ABUT_BASE_VECTOR_H

#include "dimension.h"

#include <math.h>
#include <string.h>

static inline float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float length_of(const float vector[3]) { return sqrtf(dot(vector, vector)); }

static inline void cross(const float a[3], const float b[3], float product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static inline float squared_length(const float *values, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

// False for a NaN, as are the next two.
static inline bool in_range(float value, float low, float high) { return value >= low && value <= high; }

static inline bool all_within(const float *values, uint32_t count, float limit)
{
    bool within = true;
    for (uint32_t i = 0; i < count; i++)
        within &= fabsf(values[i]) <= limit;
    return within;
}

static inline bool position_within(const double *position, uint32_t axes, double limit)
{
    bool within = true;
    for (uint32_t i = 0; i < axes; i++)
        within &= fabs(position[i]) <= limit;
    return within;
}

// For plain data with no padding, where equal means bit for bit.
static inline int compare_bytes(const void *a, const void *b, size_t bytes) { return memcmp(a, b, bytes); }
static inline bool same_bytes(const void *a, const void *b, size_t bytes) { return memcmp(a, b, bytes) == 0; }

static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }
static inline uint32_t at_most(uint32_t count, uint32_t most) { return count < most ? count : most; }

// False if its length is not 1 within 1%.
bool abut_normalise(float *values, uint32_t count);
// A rotation is (cos, sin) in 2D, and a quaternion x, y, z, w in 3D.
void abut_rotate(const dimension *dimension, const float *rotation, const float vector[3], float turned[3]);
// The velocity of a body's point, given the body's motion record.
void abut_point_velocity(const dimension *dimension, const float *motion, const float anchor[3],
                         float velocity[3]);

#endif
