// Points of the plane in double precision, in which shapes are built and measured.
#ifndef ABUT_2D_POINT_H
#define ABUT_2D_POINT_H

#include "exact.h"

#include <math.h>

typedef struct point2 {
    double x, y;
} point2;

static inline point2 point_of(const float from[2]) { return (point2){from[0], from[1]}; }
static inline point2 point_add(point2 a, point2 b) { return (point2){a.x + b.x, a.y + b.y}; }
static inline point2 point_sub(point2 a, point2 b) { return (point2){a.x - b.x, a.y - b.y}; }
static inline point2 point_scale(double s, point2 a) { return (point2){s * a.x, s * a.y}; }
static inline double point_dot(point2 a, point2 b) { return a.x * b.x + a.y * b.y; }
static inline double point_cross(point2 a, point2 b) { return a.x * b.y - a.y * b.x; }
static inline double point_length(point2 a) { return sqrt(point_dot(a, a)); }
static inline double point_distance(point2 a, point2 b) { return point_length(point_sub(a, b)); }
static inline point2 point_middle(point2 a, point2 b) { return point_scale(0.5, point_add(a, b)); }

static inline point2 point_rotate(point2 rotation, point2 a)
{
    return (point2){rotation.x * a.x - rotation.y * a.y, rotation.y * a.x + rotation.x * a.y};
}

// The unit normal on the right of the line between two distinct points.
static inline point2 normal_between(point2 from, point2 to)
{
    const double length = point_distance(from, to);
    return (point2){(to.y - from.y) / length, (from.x - to.x) / length};
}

// Adding 0 turns -0 into 0, so that equal shapes have equal bytes.
static inline void point_store(float to[2], point2 a)
{
    to[0] = (float)a.x + 0.0f;
    to[1] = (float)a.y + 0.0f;
}

static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline double larger(double a, double b) { return a > b ? a : b; }

#endif
