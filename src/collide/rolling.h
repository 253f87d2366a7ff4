// A polygon or a polyhedron that rolls on the ground, from corner to corner. The rows keep their levers for a
// tick, while the corners move back under the centre of mass. With the levers of the tick's start, each
// corner would land too far ahead, and brake the body too much. So they are those of its middle:
//     anchor += dt / 2 (anchor · normal) spin × normal
// 2D is the plane z = 0.
#ifndef ABUT_COLLIDE_ROLLING_H
#define ABUT_COLLIDE_ROLLING_H

#include "tuning/turning.h"
#include "update.h"
#include "vec3.h"

// The lanes in which this side is a dynamic body with corners, on one that is not dynamic.
INLINE wide_mask may_roll(const wide_approach *approach, size_t side)
{
    return mask_and(approach->sharp, mask_but(approach->non_dynamic[1 - side], approach->non_dynamic[side]));
}

// Gives how far to move the anchor. `spin` is against the ground's, and `slip` is the velocity at the anchor.
// A body that slides more than it rolls may only be rocking. Such a manifold is good for one tick only.
INLINE wide_vec3 lead_corners(const tick_params *params, wide_mask lanes, wide_vec3 normal, wide_vec3 anchor,
                              wide_vec3 spin, wide_vec3 slip, manifold_update *update)
{
    const float dt = params->tick.dt;
    const wide_vec3 tilt = wide_cross3(spin, normal), back = wide_scale3(wide_dot3(anchor, normal), tilt),
                    sliding = wide_cross3(slip, normal);
    lanes = mask_and(mask_and(lanes, wide_less(wide_dot3(sliding, sliding), wide_dot3(back, back))),
                     wide_in_range(wide_times(dt * dt, wide_dot3(tilt, tilt)), LEAST_ROLL * LEAST_ROLL,
                                   MOST_ROLL * MOST_ROLL));
    update->slip = wide_select(lanes, wide_splat(NO_POINT), update->slip);
    return wide_keep3(lanes, wide_scale3(wide_splat(dt / 2), back));
}

#endif
