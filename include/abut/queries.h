// Ray casts, shape casts, and distances, against shapes that you name.
// Any shape may stand on either side, composite or not. A batch has at most ABUT_MAX_PAIRS elements.
//
// These calls allocate nothing and change nothing, so any number of threads may make them at once. An
// element's result does not depend on the rest of its batch.
//
// A "part" here is the number of a leaf (see composites.h), which is 0 for a convex shape. The "tolerance" is
// 0.02 mm, plus about a millionth of the shapes' sizes and of their distance from where the query starts.
#ifndef ABUT_QUERIES_H
#define ABUT_QUERIES_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// A shape in its place, for each element of a batch. Positions and rotations are as in abut_bodies.
typedef struct abut_posed_shapes {
    uint32_t size;
    abut_column shape; // integer, an abut_shape. Required, except where a call takes 0 for a point
    abut_column position, rotation;
} abut_posed_shapes;

// Flags for abut_rays and abut_casts.
enum {
    ABUT_SKIP_INITIAL_OVERLAP = 1 << 0 // passes over the leaves that would give ABUT_INITIAL_OVERLAP
};

// A ray runs from `origin` to `origin + translation`. One that starts on a surface hits it only if it goes
// in. Triangles and the segments of a chain are hit only from the side on which they collide.
typedef struct abut_rays {
    uint32_t size;
    uint32_t flags;
    abut_column origin;      // vector, up to 1e12 m each. Default 0
    abut_column translation; // vector, up to 1e12 m each. Required
} abut_rays;

// A cast moves a shape by `translation` without turning it, and stops where it is `margin` from the target.
// It passes what it would graze by less than the tolerance. If it starts in touch, or within its margin, it
// hits only what it moves closer to. It passes through a triangle or a segment of a chain from behind.
typedef struct abut_casts {
    uint32_t size;
    uint32_t flags;
    abut_column shape;              // integer, an abut_shape. Default 0: a point
    abut_column position, rotation; // at the start, as in abut_bodies
    abut_column translation;        // vector, up to 1e12 m each. Required
    abut_column margin;             // 0 to 1e6 m. Default 0
} abut_casts;

typedef enum abut_hit_result {
    ABUT_MISSED = 0, // the fraction is 1, and all else is 0
    ABUT_STRUCK = 1, // it met a surface
    ABUT_INITIAL_OVERLAP =
        2 // it starts inside: the fraction and the normal are 0, and the point is its start
} abut_hit_result;

// Where to write the first hit of each ray or cast. Of hits with the same fraction, an initial overlap comes
// first, then the lowest id, and then the lowest parts.
typedef struct abut_hits {
    uint32_t size;
    abut_output result;    // integer, an abut_hit_result
    abut_output fraction;  // of the translation, 0 to 1
    abut_output point;     // vector: on the surface that was hit
    abut_output normal;    // vector: out of that surface, of length 1
    abut_output id;        // integer: of the body that was hit, or 0 for a shape that you named
    abut_output part;      // integer: the leaf that was hit
    abut_output surface;   // integer: that leaf's own surface index, plus its body's
    abut_output cast_part; // integer: the leaf of the cast shape that hit it
} abut_hits;

// Casts ray i against target i. To cast them all against one shape, make its columns ABUT_SHARED.
ABUT_API abut_status abut_cast_rays(const abut_solver *solver, const abut_rays *rays,
                                    const abut_posed_shapes *targets, const abut_hits *hits, uint32_t count);

// Likewise for shapes.
ABUT_API abut_status abut_cast_shapes(const abut_solver *solver, const abut_casts *casts,
                                      const abut_posed_shapes *targets, const abut_hits *hits,
                                      uint32_t count);

// Where to write distances. Of leaves that are equally near, those with the lowest parts are given.
typedef struct abut_distances {
    uint32_t size;
    abut_output distance;         // between the surfaces
    abut_output point_a, point_b; // vectors: the closest points
    abut_output normal;           // vector: from A to B, of length 1
    abut_output part_a, part_b;   // integer: the leaves that those points are on
} abut_distances;

// Computes the least distance between shape i of `a` and shape i of `b`, where B may be 0 for a point. Both
// sides of a triangle or a segment count. For shapes that overlap, the distance and the normal are 0, and
// both points are B's position. For those that are farther apart than `range`, which is 0 or more and may be
// INFINITY, the distance is INFINITY and all else is 0.
ABUT_API abut_status abut_compute_distances(const abut_solver *solver, const abut_posed_shapes *a,
                                            const abut_posed_shapes *b, float range,
                                            const abut_distances *distances, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
