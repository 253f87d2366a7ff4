// The points of a scene's shapes in their body's frame, as the peers' constructors want them.
#ifndef ABUT_BENCH_OUTLINE_H
#define ABUT_BENCH_OUTLINE_H

#include "world/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct outline_point {
    float x, y, z;
} outline_point;

// A ball has its centre, a capsule its two ends, and a 2D box its corners. A chain runs backwards, since
// the peers' chains collide on their right, and has one more point beyond each end as a neighbour. In a
// loop those are the true neighbours, so the peers get the same segments as from their own loops.
uint32_t outline_count(const scene_shape *shape);
outline_point outline_at(const scene_shape *shape, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
