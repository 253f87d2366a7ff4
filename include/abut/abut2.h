// Abut in 2D: the solver and its shapes. The tick is in abut.h.
// Points are (x, y) in the body's frame, up to 1e6 m. A shape is at least 0.1 mm across.
#ifndef ABUT_ABUT2_H
#define ABUT_ABUT2_H

#include "abut.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ABUT2_MAX_POINTS = 2,  // of a manifold
    ABUT2_MAX_VERTICES = 8 // of a polygon
};

// `options` may be null. On failure `*solver` is null.
ABUT_API abut_status abut2_create(const abut_options *options, abut_solver **solver);

// `centre` may be null for the origin.
ABUT_API abut_status abut2_create_circle(abut_solver *solver, const float centre[2], float radius,
                                         abut_shape *shape);

ABUT_API abut_status abut2_create_capsule(abut_solver *solver, const float from[2], const float to[2],
                                          float radius, abut_shape *shape);

// `centre` and `rotation` (cos, sin) may be null.
ABUT_API abut_status abut2_create_box(abut_solver *solver, const float half_extents[2], const float centre[2],
                                      const float rotation[2], abut_shape *shape);

// The convex hull of a column of points in any order, grown by `radius` (0 or more). Refused if it is
// flat or has more than ABUT2_MAX_VERTICES corners.
ABUT_API abut_status abut2_create_hull(abut_solver *solver, const abut_column *points, uint32_t count,
                                       float radius, abut_shape *shape);

// Collides on both sides.
ABUT_API abut_status abut2_create_segment(abut_solver *solver, const float from[2], const float to[2],
                                          abut_shape *shape);

// Writes one shape a segment: count - 1 of them, or `count` if `loop` is 1. Each collides on its left, so a
// floor runs left to right, and knows its neighbours, so the joints do not catch.
ABUT_API abut_status abut2_create_chain(abut_solver *solver, const abut_column *points, uint32_t count,
                                        uint32_t loop, abut_shape *shapes);

// For drawing: every shape is the points within `radius` of the outline of its vertices, which run
// counter-clockwise. `vertices` has room for ABUT2_MAX_VERTICES points.
ABUT_API abut_status abut2_read_shape(const abut_solver *solver, abut_shape shape, float *vertices,
                                      uint32_t *vertex_count, float *radius);

#ifdef __cplusplus
}
#endif
#endif
