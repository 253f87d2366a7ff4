// Abut in 3D: the solver and its shapes. The tick is in abut.h.
// Points are (x, y, z) in the body's frame, up to 1e6 m. A shape is at least 0.1 mm across.
#ifndef ABUT_ABUT3_H
#define ABUT_ABUT3_H

#include "abut.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ABUT3_MAX_POINTS = 4,   // of a manifold
    ABUT3_MAX_VERTICES = 64 // of a hull
};

// `options` may be null. On failure `*solver` is null.
ABUT_API abut_status abut3_create(const abut_options *options, abut_solver **solver);

// `centre` may be null for the origin.
ABUT_API abut_status abut3_create_sphere(abut_solver *solver, const float centre[3], float radius,
                                         abut_shape *shape);

ABUT_API abut_status abut3_create_capsule(abut_solver *solver, const float from[3], const float to[3],
                                          float radius, abut_shape *shape);

// `centre` and `rotation` (x, y, z, w) may be null.
ABUT_API abut_status abut3_create_box(abut_solver *solver, const float half_extents[3], const float centre[3],
                                      const float rotation[4], abut_shape *shape);

// The convex hull of a column of points in any order; they may repeat or be coplanar. Refused if it is
// flat or has more than ABUT3_MAX_VERTICES corners.
ABUT_API abut_status abut3_create_hull(abut_solver *solver, const abut_column *points, uint32_t count,
                                       abut_shape *shape);

// Writes one shape a triangle. `triangles` is an integer column of 3 vertex indices an element. Each
// collides on its counter-clockwise side, and knows its neighbours, so inner edges do not catch.
ABUT_API abut_status abut3_create_mesh(abut_solver *solver, const abut_column *vertices,
                                       uint32_t vertex_count, const abut_column *triangles,
                                       uint32_t triangle_count, abut_shape *shapes);

// For drawing: every shape is the points within `radius` of the hull of its vertices. `vertices` has room
// for ABUT3_MAX_VERTICES points, and `triangles` (3 indices each, counter-clockwise from outside) for twice
// as many triangles. A sphere or a capsule has no triangles.
ABUT_API abut_status abut3_read_shape(const abut_solver *solver, abut_shape shape, float *vertices,
                                      uint32_t *vertex_count, uint32_t *triangles, uint32_t *triangle_count,
                                      float *radius);

#ifdef __cplusplus
}
#endif
#endif
