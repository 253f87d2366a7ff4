// Vectors in double precision, for working out what physics expects.
#ifndef ABUT_TESTS_API_SPACE_H
#define ABUT_TESTS_API_SPACE_H

#include "rig.h"

#include <math.h>
#include <string.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector from_floats(const float *v) { return (vector){v[0], v[1], v[2]}; }
static inline vector from_doubles(const double *v) { return (vector){v[0], v[1], v[2]}; }
static inline vector times(double scale, vector v) { return (vector){scale * v.x, scale * v.y, scale * v.z}; }
static inline vector plus(vector a, vector b) { return (vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vector minus(vector a, vector b) { return plus(a, times(-1, b)); }
static inline double length(vector v) { return sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// By a rotation, or with `sign` -1 by its inverse.
static inline vector turn_by(const rig *r, const float *q, double sign, vector v)
{
    if (r->axes == 2)
        return (vector){q[0] * v.x - sign * q[1] * v.y, sign * q[1] * v.x + q[0] * v.y, v.z};
    const vector axis = times(sign, from_floats(q)), once = cross(axis, v);
    return plus(v, times(2, plus(times(q[3], once), cross(axis, once))));
}

static inline vector into_frame(const rig *r, const body *b, vector v)
{
    return turn_by(r, b->rotation, -1, v);
}
static inline vector into_world(const rig *r, const body *b, vector v)
{
    return turn_by(r, b->rotation, 1, v);
}

// How far a body has turned about z.
static inline double angle_of(const rig *r, const body *b)
{
    const vector x = into_world(r, b, (vector){1, 0, 0});
    return atan2(x.y, x.x);
}

#endif
