// Geometry in double precision, which the tests hold the library against.
#ifndef ABUT_TESTS_SPACE_H
#define ABUT_TESTS_SPACE_H

#include <math.h>

#define PI 3.14159265358979323846

typedef struct point {
    double x, y, z;
} point;

typedef struct turn {
    point axis;
    double w;
} turn;

typedef struct pose {
    point position;
    turn rotation;
} pose;

#define NO_TURN ((turn){{0, 0, 0}, 1})

static inline point mix(point a, double s, point b)
{
    return (point){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}
static inline point times(double s, point a) { return mix((point){0, 0, 0}, s, a); }
static inline point plus(point a, point b) { return mix(a, 1, b); }
static inline point minus(point a, point b) { return mix(a, -1, b); }
static inline double inner(point a, point b) { return a.z * b.z + a.y * b.y + a.x * b.x; }
static inline double norm(point a) { return sqrt(inner(a, a)); }
static inline point direction(point a) { return times(1 / norm(a), a); }
static inline point point_at(const float *from) { return (point){from[0], from[1], from[2]}; }

static inline point outer(point u, point v)
{
    return (point){u.y * v.z - v.y * u.z, u.z * v.x - v.z * u.x, u.x * v.y - v.x * u.y};
}

static inline turn turn_about(point axis, double angle)
{
    return (turn){times(sin(angle / 2), direction(axis)), cos(angle / 2)};
}

// `first`, and then `second`.
static inline turn combine(turn second, turn first)
{
    return (turn){mix(mix(outer(second.axis, first.axis), second.w, first.axis), first.w, second.axis),
                  second.w * first.w - inner(second.axis, first.axis)};
}

static inline point turned(turn rotation, point a)
{
    return combine(combine(rotation, (turn){a, 0}), (turn){times(-1, rotation.axis), rotation.w}).axis;
}

static inline point placed(pose at, point a) { return plus(at.position, turned(at.rotation, a)); }
static inline pose shifted(double x, double y, double z) { return (pose){{x, y, z}, NO_TURN}; }

#endif
