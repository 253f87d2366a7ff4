// Calls on shapes of either dimension; abut2.h and abut3.h create the shapes. None of these calls needs a
// tick or changes one. A batch has at most ABUT_MAX_PAIRS elements.
#ifndef ABUT_SHAPES_H
#define ABUT_SHAPES_H

#include "column.h"
#include "contacts.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Names an immutable shape in one solver; any number of bodies may share it. 0 is never a shape, and no
// result depends on a handle's value.
typedef uint32_t abut_shape;

enum {
    ABUT_MAX_HULL_POINTS = 1 << 24 // of a hull that is to be simplified
};

// A contact that Abut kept with this shape ends in the next tick, and the sleepers that it held wake. The
// call is refused from the time that a tick's first pair is added until abut_collide has run.
ABUT_API abut_status abut_destroy_shape(abut_solver *solver, abut_shape shape);

typedef struct abut_mass {
    uint32_t size;
    float mass;
    float centre[3];  // in the body's frame
    float inertia[9]; // about that centre: a 3x3 matrix in 3D, element 0 alone in 2D
} abut_mass;

// The mass of a body made of `count` shapes. `density` is positive: mass over area in 2D, over volume
// in 3D. Segments and triangles have none.
ABUT_API abut_status abut_compute_mass(const abut_solver *solver, const abut_shape *shapes, uint32_t count,
                                       float density, abut_mass *mass);

// The shapes whose bounds are wanted, each with the state of its body. The columns are as in abut_bodies.
typedef struct abut_sweeps {
    uint32_t size;
    abut_column shape; // integer. Required
    abut_column position, rotation, velocity, spin, centre;
    abut_output lower, upper; // vectors: the corners of each box
} abut_sweeps;

// Computes an axis-aligned box for each shape, for your broadphase. It holds all that the shape can reach in
// a tick with these settings (null for the defaults) unless something hits it, plus the margin for
// speculative contacts. Submit the pairs whose boxes overlap.
ABUT_API abut_status abut_compute_bounds(const abut_solver *solver, const abut_tick *tick,
                                         const abut_sweeps *sweeps, uint32_t count);

// The bodies of a tick, and the pairs of their shapes whose boxes overlap. Leave out sensors, and pairs that
// are filtered out.
typedef struct abut_deflections {
    uint32_t size;
    uint32_t body_count, pair_count;
    uint32_t reserved; // 0
    // For each body, as in abut_bodies.
    abut_column type, position, rotation, velocity, spin, centre, mass;
    // For each pair.
    abut_column body_a, body_b;   // integer: an index into the columns above. Required
    abut_column shape_a, shape_b; // integer. Required
    abut_column restitution;      // of the pair, 0 to 10. Default 0
    // Vectors for each body: what to add to the lower and the upper corner of each of its boxes.
    abut_output lower, upper;
} abut_deflections;

// A body that is hit hard leaves the box of abut_compute_bounds, and can be driven through a wall in the same
// tick unless that pair is submitted too. This finds how far the hits among the given pairs can deflect each
// body, and writes to `deflected` the number whose boxes must grow. Grow them, and search for pairs again. If
// that finds new ones, call this again with all the pairs, up to three times in all; add each result to the
// boxes as they first were. A body or a restitution that the tick would set aside is passed over.
ABUT_API abut_status abut_compute_deflections(abut_solver *solver, const abut_tick *tick,
                                              const abut_deflections *deflections, uint32_t *deflected);

// The poses of both sides of a batch. Columns are as in abut_bodies.
typedef struct abut_poses {
    uint32_t size;
    abut_column position_a, rotation_a, position_b, rotation_b;
} abut_poses;

// Where to write world manifolds. The point columns are laid out as in abut_reports.
typedef struct abut_manifold_outputs {
    uint32_t size;
    uint32_t point_stride;
    abut_output point_count;                   // integer
    abut_output normal;                        // vector; 0 without points
    abut_output position, separation, feature; // per point
} abut_manifold_outputs;

// Runs the narrow phase alone: computes the manifold of each pair of shapes, with the points whose separation
// is at most `margin` (0 to 1e6 m). `shape_a` and `shape_b` are integer columns. Two segments, or two
// triangles, never collide.
ABUT_API abut_status abut_clip(const abut_solver *solver, const abut_poses *poses, const abut_column *shape_a,
                               const abut_column *shape_b, float margin, const abut_manifold_outputs *out,
                               uint32_t count);

// Turns a batch of local manifolds into world manifolds.
ABUT_API abut_status abut_transform(const abut_solver *solver, const abut_poses *poses,
                                    const abut_local_manifolds *manifolds, const abut_manifold_outputs *out,
                                    uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
