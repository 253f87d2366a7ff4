// Clipping in 2D: the manifolds of a bundle of shape pairs, one pair a lane.
#ifndef ABUT_2D_CLIP_H
#define ABUT_2D_CLIP_H

#include "shapes/clip_lanes.h"
#include "shapes/shape.h"
#include "vec2.h"

// In A's frame, from the centre of A's shape. Points come first; the rest have separation NO_POINT.
// Every value is finite, in the slots that are not used too.
typedef struct wide_manifold2 {
    wide_vec2 normal;   // of length 1, from A to B
    wide_vec2 point[2]; // midway between the surfaces
    wide separation[2];
    wide_word feature[2];
    wide gap; // without points: at most the distance, measured along a normal that separates the shapes
} wide_manifold2;

// Every lane of a side holds a shape of the same kind, and A's kind is not below B's.
typedef struct wide_pair2 {
    const shape *a[LANES], *b[LANES];
    wide_pose2 b_in_a; // from the centre of B's shape to the centre of A's, with their bodies' axes
    wide margin;       // points up to this separation are kept
    wide_vec2 tie;     // the normal of two circles whose centres coincide
    float slop;        // 5 mm in world units; every tolerance is a multiple of it
} wide_pair2;

// Shapes whose distance is within the margin get at least one point, and the least separation is never
// more than that distance.
void KERNEL(abut2_clip)(const wide_pair2 *pair, wide_manifold2 *manifold);

#endif
