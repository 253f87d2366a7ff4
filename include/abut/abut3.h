// Abut in 3D: creating a solver and its shapes. abut.h describes the tick and the conventions.
// Points are (x, y, z) in the body's frame, up to 1e6 m. A shape must be at least 0.1 mm across.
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

// `centre` may be null for the origin, and `rotation` (x, y, z, w) null for none.
ABUT_API abut_status abut3_create_box(abut_solver *solver, const float half_extents[3], const float centre[3],
                                      const float rotation[4], abut_shape *shape);

// `from` and `to` are the centres of its flat ends.
ABUT_API abut_status abut3_create_cylinder(abut_solver *solver, const float from[3], const float to[3],
                                           float radius, abut_shape *shape);

// `base` is the centre of its flat end, which has this radius.
ABUT_API abut_status abut3_create_cone(abut_solver *solver, const float base[3], const float tip[3],
                                       float radius, abut_shape *shape);

// Creates the convex hull of `count` points, given in any order. Points may repeat, and many may lie in one
// face. The call is refused if the hull has no volume, or more than ABUT3_MAX_VERTICES corners.
ABUT_API abut_status abut3_create_hull(abut_solver *solver, const abut_column *points, uint32_t count,
                                       abut_shape *shape);

// Creates a shape that is `core` grown by `rounding` (0 or more) in every direction, so that its edges and
// corners are round. `core` is a sphere, capsule, box, cylinder, cone or hull, rounded or not. The new shape
// does not need it afterwards.
ABUT_API abut_status abut3_create_rounded(abut_solver *solver, abut_shape core, float rounding,
                                          abut_shape *shape);

// Picks at most `most_corners` (4 to ABUT3_MAX_VERTICES) of the points, whose hull is near to that of all of
// them, and writes them to `corners`. abut3_create_hull accepts the result. `error`, which may be null,
// receives the greatest distance of any point from that hull; a rounding of that much covers them all. Flat
// points are refused. The call takes temporary memory from the solver's allocator.
ABUT_API abut_status abut3_simplify_hull(const abut_solver *solver, const abut_column *points, uint32_t count,
                                         uint32_t most_corners, float *corners, uint32_t *corner_count,
                                         float *error);

// Creates one shape for each triangle of a mesh, and writes their handles to `shapes`. Each element of the
// integer column `triangles` holds 3 vertex indices. A triangle collides only on the side from which it looks
// counter-clockwise. It knows its neighbours, so bodies slide over inner edges without ghost collisions.
ABUT_API abut_status abut3_create_mesh(abut_solver *solver, const abut_column *vertices,
                                       uint32_t vertex_count, const abut_column *triangles,
                                       uint32_t triangle_count, abut_shape *shapes);

// Reads a shape back for drawing, as the convex hull of `vertices`, rounded by `radius`. `vertices` must have
// room for ABUT3_MAX_VERTICES points, and `triangles` for twice as many triangles. A triangle is 3 indices,
// counter-clockwise when seen from outside. A sphere or a capsule has no triangles. A cylinder or a cone is
// given as the solid of 32 sides that fits inside it.
ABUT_API abut_status abut3_read_shape(const abut_solver *solver, abut_shape shape, float *vertices,
                                      uint32_t *vertex_count, uint32_t *triangles, uint32_t *triangle_count,
                                      float *radius);

#ifdef __cplusplus
}
#endif
#endif
