// Abut in 2D: creating a solver and its shapes. abut.h describes the tick and the conventions.
// Points are (x, y) in the body's frame, up to 1e6 m. A shape must be at least 0.1 mm across.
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

// `centre` may be null for the origin, and `rotation` (cos, sin) null for none.
ABUT_API abut_status abut2_create_box(abut_solver *solver, const float half_extents[2], const float centre[2],
                                      const float rotation[2], abut_shape *shape);

// Creates the convex hull of `count` points, given in any order, and rounds it by `radius` (0 or more).
// The call is refused if the hull has no area, or more than ABUT2_MAX_VERTICES corners.
ABUT_API abut_status abut2_create_hull(abut_solver *solver, const abut_column *points, uint32_t count,
                                       float radius, abut_shape *shape);

// Picks at most `most_corners` (3 to ABUT2_MAX_VERTICES) of the points, whose hull is nearest to that of all
// of them, and writes them to `corners`. abut2_create_hull accepts the result. `error`, which may be null,
// receives the greatest distance of any point from that hull; a radius of that much covers them all. Flat
// points are refused. The call takes temporary memory from the solver's allocator.
ABUT_API abut_status abut2_simplify_hull(const abut_solver *solver, const abut_column *points, uint32_t count,
                                         uint32_t most_corners, float *corners, uint32_t *corner_count,
                                         float *error);

// Creates a line segment that collides on both sides.
ABUT_API abut_status abut2_create_segment(abut_solver *solver, const float from[2], const float to[2],
                                          abut_shape *shape);

// Creates one shape for each segment of a chain, and writes their handles to `shapes`: count - 1 of them, or
// `count` if `loop` is 1. A segment collides only on its left, so a floor runs left to right. It knows its
// neighbours, so bodies slide over the seams between segments without ghost collisions.
ABUT_API abut_status abut2_create_chain(abut_solver *solver, const abut_column *points, uint32_t count,
                                        uint32_t loop, abut_shape *shapes);

// Reads a shape back for drawing, as a polygon, segment or single point that is rounded by `radius`. The
// vertices run counter-clockwise. `vertices` must have room for ABUT2_MAX_VERTICES points.
ABUT_API abut_status abut2_read_shape(const abut_solver *solver, abut_shape shape, float *vertices,
                                      uint32_t *vertex_count, float *radius);

#ifdef __cplusplus
}
#endif
#endif
