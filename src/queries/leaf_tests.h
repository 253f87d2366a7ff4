// The tests of convex leaves that each dimension supplies, one leaf or pair a lane. 2D is the plane z = 0.
#ifndef ABUT_QUERIES_LEAF_TESTS_H
#define ABUT_QUERIES_LEAF_TESTS_H

#include "query.h"
#include "shapes/clip_lanes.h"
#include "vec3.h"

// Convex shapes of one kind. Their frames are given in the query's, which has the world's axes and its origin
// at the probe's position. Lengths are in world units.
typedef struct wide_leaves {
    const shape *shape[LANES];
    wide_mat3 axes;
    wide_vec3 centre;
    wide scale, radius, reach, thickness;
    wide size; // of the numbers that placed it
} wide_leaves;

// In the frame and the units of what it is cast against.
typedef struct wide_ray {
    wide_vec3 start, direction; // of length 1, or 0 for a ray without length
    wide tolerance;
} wide_ray;

typedef struct wide_ray_hit {
    wide_mask struck, inside, from_behind;
    wide distance; // along the ray, 0 or more
    wide_vec3 normal;
} wide_ray_hit;

// Between two cores. The true distance lies between the separation and `distance`.
typedef struct wide_gap {
    wide_vec3 normal; // from A to B
    wide separation;  // along it
    wide distance;    // 0 if they touch or overlap
} wide_gap;

typedef struct gap_request {
    wide_mask lanes;  // the others keep their closest points, and their gaps mean nothing
    wide_vec3 offset; // from A's centre to B's
    wide precision;
    wide enough; // a separation that is greater need be no more than PROVEN_GAP of the way to the distance
    // In these lanes cores that touch, or overlap by a few tolerances, must have their normal too.
    wide_mask needs_touch;
    wide tolerance;
} gap_request;

// The cores of a bundle of pairs. A dimension keeps its own state behind this.
typedef struct core_pair core_pair;
struct core_pair {
    void (*measure)(core_pair *pair, const gap_request *request, wide_gap *gap);
    // As last measured: the closest point of A's core, from its centre, and the way from there to B's.
    void (*closest)(const core_pair *pair, wide_vec3 *on_a, wide_vec3 *across);
    wide_vec3 facing[2]; // the side on which a triangle or a segment of a chain collides; otherwise 0
    wide_mask solid;     // neither is a triangle without area
};

struct pair_bundle;
typedef void pair_task(core_pair *pair, struct pair_bundle *bundle);

typedef struct leaf_tests {
    const shape *point;
    uint32_t rotation_at; // the float of a shape at which its own quaternion starts, or 0 if it has none
    uint32_t round_kinds; // a bit for each kind that `cast_rays` takes even with a radius

    void (*cast_rays)(const shape *const shapes[LANES], const wide_ray *ray, wide_ray_hit *hit);
    // At triangles, or at segments, whose second corner is also their third.
    void (*pierce)(const wide_vec3 corner[3], const wide_ray *ray, bool two_sided, wide_ray_hit *hit);
    // Gathers the cores of two sides, and runs the task on them.
    void (*with_cores)(const wide_leaves side[2], pair_task *task, struct pair_bundle *bundle);
} leaf_tests;

INLINE wide sum_of_sizes(wide_vec3 a)
{
    return wide_add(wide_add(wide_abs(a.x), wide_abs(a.y)), wide_abs(a.z));
}

#endif
