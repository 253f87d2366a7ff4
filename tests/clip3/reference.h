// The signed distance between two convex figures by brute force, and pairs that put it to the test.
#ifndef ABUT_TESTS_REFERENCE3_H
#define ABUT_TESTS_REFERENCE3_H

#include "figures.h"

// A figure in the world, with its edges and face normals listed.
typedef struct solid {
    double radius;
    uint32_t vertex_count, edge_count, normal_count;
    point vertices[ABUT3_MAX_VERTICES], normals[2 * ABUT3_MAX_VERTICES + 1];
    uint8_t edges[3 * ABUT3_MAX_VERTICES][2];
} solid;

typedef struct distance {
    double value;   // negative for the depth of an overlap
    double by_axes; // the most that the separating axis test of two polyhedra shows
    point normal;   // from A to B
    point axis;     // that gives `by_axes`
} distance;

void place_figure(const figure *source, pose at, solid *placed_solid);
double separation_along(const solid *a, const solid *b, point normal);
// Across its faces, or its diameter if it has none.
double least_width(const solid *a);
distance measure_distance(const solid *a, const solid *b);
// Negative inside.
double distance_to_point(const solid *a, point at);

// Poses two figures about `size` across: apart, touching or overlapping, and often nearly or exactly aligned.
meeting draw_meeting(uint64_t *seed, const figure *a, const figure *b, double size);

#endif
