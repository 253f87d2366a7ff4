// Clipping in 3D: the manifolds of a bundle of shape pairs, one pair a lane.
#ifndef ABUT_3D_CLIP_H
#define ABUT_3D_CLIP_H

#include "shapes/clip_lanes.h"
#include "shapes/shape.h"
#include "vec3.h"

// Where a search between a hull and another solid ended: three vertices of each, a byte apiece. Any such
// vertices will do to start one, so it is 0 where there was no search.
typedef struct wide_simplex3 {
    wide_word a, b;
} wide_simplex3;

// In the frame of A's shape. Points come first; the rest have separation NO_POINT.
// Every value is finite, in the slots that are not used too.
typedef struct wide_manifold3 {
    wide_vec3 normal;   // of length 1, from A to B
    wide_vec3 point[4]; // midway between the surfaces
    wide separation[4];
    wide_word feature[4];
    wide gap; // if positive, the separation along the normal; without points it is at most the distance
    wide_simplex3 simplex;
} wide_manifold3;

// Every lane of a side holds a shape of the same kind, and A's kind is not below B's.
typedef struct wide_pair3 {
    const shape *a[LANES], *b[LANES];
    wide_pose3 b_in_a; // from the frame of B's shape to that of A's
    wide margin;       // points up to this separation are kept
    // Shapes need no points if they stay farther apart than `leeway` while B moves by `travel`.
    wide leeway;
    wide_vec3 travel;
    wide_vec3 turn; // of B against A in this tick, as an axis times an angle
    wide_vec3 tie;  // the normal of two spheres whose centres coincide
    float slop;     // 5 mm in world units; every tolerance is a multiple of it
    // The rest is from the manifold of a nearby pose, if `warm`. A search that starts there takes fewer
    // steps.
    bool warm;
    wide_vec3 last_normal;
    wide_simplex3 last_simplex;
} wide_pair3;

// Shapes that can come within the leeway get at least one point, and the least separation is never
// more than that distance.
void KERNEL(abut3_clip)(const wide_pair3 *pair, wide_manifold3 *manifold);

#endif
