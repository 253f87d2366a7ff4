// Ray casts, shape casts, distances and overlaps, against shapes that you name or against the pair finder's
// world. Any shape may stand on either side, composite or not. A batch has at most ABUT_MAX_PAIRS elements.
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

// The calls below search the bodies that the pair finder knows, asleep or awake. Those are the bodies that
// had a shape in the last abut_find_pairs. They stand where they were given, and once that tick has finished,
// where it left them. abut_clear leaves none. After abut_restore or abut_restore_checkpoint, these calls are
// refused with ABUT_BAD_ORDER until the next abut_find_pairs.

// What each query may find. A leaf passes if its surface would collide with one that has this category, mask
// and group (see abut_surface).
typedef struct abut_filter {
    uint32_t size;
    uint32_t sensors;           // 1 finds sensors too. Default 0
    abut_column category, mask; // integer. Default: all bits
    abut_column group;          // signed integer, which 32 bits hold. Default 0
    abut_column ignored;        // integer: the id of a body to pass over, such as the caster. Default none
} abut_filter;

// Finds the first hit of each ray or cast among all the bodies. `filter` may be null for the defaults.
ABUT_API abut_status abut_cast_rays_in_world(const abut_solver *solver, const abut_rays *rays,
                                             const abut_filter *filter, const abut_hits *hits,
                                             uint32_t count);
ABUT_API abut_status abut_cast_shapes_in_world(const abut_solver *solver, const abut_casts *casts,
                                               const abut_filter *filter, const abut_hits *hits,
                                               uint32_t count);

// Shapes to look for bodies in. A point with a margin is a circle or a sphere.
typedef struct abut_regions {
    uint32_t size;
    abut_column shape;              // integer, an abut_shape. Default 0: a point
    abut_column position, rotation; // as in abut_bodies
    abut_column margin;             // grows the shape by 0 to 1e6 m. Default 0
} abut_regions;

// A body that overlaps a region. A mesh, height field or chain overlaps only where its surface does.
typedef struct abut_overlap {
    uint64_t id;
    uint32_t region;   // its index in the batch
    uint32_t part;     // the lowest of the body's leaves that overlap it
    uint32_t surface;  // that leaf's own surface index, plus its body's
    uint32_t reserved; // 0
} abut_overlap;

// Lists the bodies that overlap each region, ordered by region and then by id, and writes the first
// `capacity` of them. `size` is sizeof(abut_overlap). `found` receives the number that there are, which may
// be more, up to UINT32_MAX.
ABUT_API abut_status abut_find_overlaps(const abut_solver *solver, const abut_regions *regions,
                                        const abut_filter *filter, uint32_t count, abut_overlap *overlaps,
                                        uint32_t size, uint32_t capacity, uint32_t *found);

#ifdef __cplusplus
}
#endif
#endif
