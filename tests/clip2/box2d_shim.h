// Box2D 2.4's narrow phase, for C.
#ifndef ABUT_TESTS_BOX2D_SHIM_H
#define ABUT_TESTS_BOX2D_SHIM_H

#ifdef __cplusplus
extern "C" {
#endif

#include "figures.h"

// A b2Manifold, and what b2WorldManifold makes of it.
typedef struct box2d_answer {
    uint32_t kind; // an abut_manifold_kind
    float normal[2], point[2], radius_a, radius_b;
    manifold_point clip_points[ABUT2_MAX_POINTS]; // without separations
    manifold world;
} box2d_answer;

// B is a circle, a box or a polygon; a circle or a capsule as A meets only a circle. `skin` is added to the
// radius of every shape but a circle.
box2d_answer box2d_collide(const sample *pair, float skin);

#ifdef __cplusplus
}
#endif
#endif
