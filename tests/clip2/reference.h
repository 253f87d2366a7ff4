// Distances between convex shapes by brute force, in double precision.
#ifndef ABUT_TESTS_REFERENCE_H
#define ABUT_TESTS_REFERENCE_H

#include "figures.h"

typedef struct vector {
    double x, y;
} vector;

// A figure in the world.
typedef struct solid {
    vector vertices[ABUT2_MAX_VERTICES];
    uint32_t count;
    double radius;
} solid;

typedef struct gap {
    double distance; // negative for the depth of an overlap
    vector normal;   // from the first solid to the second
} gap;

static inline vector vector_of(const float from[2]) { return (vector){from[0], from[1]}; }
static inline vector minus(vector a, vector b) { return (vector){a.x - b.x, a.y - b.y}; }
static inline vector along(vector from, double t, vector direction)
{
    return (vector){from.x + t * direction.x, from.y + t * direction.y};
}
static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y; }
static inline double cross(vector a, vector b) { return a.x * b.y - a.y * b.x; }

vector to_world(const placed *placed, const float point[2]);
solid solid_of(const placed *placed);
vector centroid_of(const solid *solid);

// The space between the shadows of two solids on a unit axis.
double gap_along(const solid *a, const solid *b, vector axis);
// The greatest of those over every face normal and every direction between two vertices.
gap gap_between(const solid *a, const solid *b);
double distance_to(const solid *solid, vector point);

#endif
