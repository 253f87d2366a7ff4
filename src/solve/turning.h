// A contact with a kinematic body that turns. The rows are linear and keep their directions for a tick, so
// the bend of the surface's path is put into the speeds that they aim at. 2D is the plane z = 0.
#ifndef ABUT_SOLVE_TURNING_H
#define ABUT_SOLVE_TURNING_H

#include "bundles.h"
#include "collide/paddles.h"

// What one substep adds to the velocity of a rider that goes round with it. Friction aims at a speed that
// grows by this, so that the rider follows the arc and creeps neither in nor out.
INLINE wide_vec3 bend_of_substep(const tick_params *params, const wide_paddle *paddle)
{
    return wide_scale3(wide_splat(params->h),
                       wide_cross3(paddle->spin, wide_cross3(paddle->spin, paddle->rider)));
}

#endif
