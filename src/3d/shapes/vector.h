// Vectors and rotations in double precision, for making and measuring shapes.
#ifndef ABUT_3D_VECTOR_H
#define ABUT_3D_VECTOR_H

#include "exact.h"

#include <math.h>

typedef struct vector3 {
    double x, y, z;
} vector3;

// The images of the three axes under a rotation.
typedef struct basis3 {
    vector3 x, y, z;
} basis3;

static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline double larger(double a, double b) { return a > b ? a : b; }

static inline vector3 load3(const float from[3]) { return (vector3){from[0], from[1], from[2]}; }

static inline void store3(float to[3], vector3 a)
{
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static inline vector3 add3(vector3 a, vector3 b) { return (vector3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vector3 sub3(vector3 a, vector3 b) { return (vector3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vector3 scale3(double s, vector3 a) { return (vector3){s * a.x, s * a.y, s * a.z}; }
static inline vector3 abs3(vector3 a) { return (vector3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
static inline double dot3(vector3 a, vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length3(vector3 a) { return sqrt(dot3(a, a)); }
static inline double largest3(vector3 a) { return larger(a.x, larger(a.y, a.z)); }

static inline vector3 smaller3(vector3 a, vector3 b)
{
    return (vector3){smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

static inline vector3 larger3(vector3 a, vector3 b)
{
    return (vector3){larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

static inline vector3 cross3(vector3 a, vector3 b)
{
    return (vector3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// 0 stays 0.
static inline vector3 unit3(vector3 a)
{
    const double length = length3(a);
    return length > 0 ? (vector3){a.x / length, a.y / length, a.z / length} : a;
}

// Twice the area of a triangle, along its normal.
static inline vector3 area3(vector3 a, vector3 b, vector3 c) { return cross3(sub3(b, a), sub3(c, a)); }

static inline basis3 basis_of(const float rotation[4])
{
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double s = 2 / (x * x + y * y + z * z + w * w);
    return (basis3){{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                    {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                    {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

static inline vector3 rotate3(const basis3 *basis, vector3 a)
{
    return add3(add3(scale3(a.x, basis->x), scale3(a.y, basis->y)), scale3(a.z, basis->z));
}

static inline vector3 unrotate3(const basis3 *basis, vector3 a)
{
    return (vector3){dot3(basis->x, a), dot3(basis->y, a), dot3(basis->z, a)};
}

// A rotation that takes +z to a unit direction.
static inline void aim_z(float rotation[4], vector3 direction)
{
    // The shortest turn is ill-conditioned near -z, so the lower half starts with a half turn about x.
    const double w = 1 + fabs(direction.z), scale = 1 / sqrt(2 * w);
    const vector3 upper = {-direction.y, direction.x, 0}, lower = {w, 0, direction.x};
    store3(rotation, scale3(scale, direction.z < 0 ? lower : upper));
    rotation[3] = (float)(scale * (direction.z < 0 ? -direction.y : w));
}

#endif
