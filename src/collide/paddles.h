// A body that turns, and throws a smaller one. A contact keeps its normal for a tick, so the paddle's anchor
// is moved ahead instead. A dynamic paddle is led as its manifold is stored. A kinematic one is led by the
// solver, which also serves the caller's manifolds. 2D is the plane z = 0.
#ifndef ABUT_COLLIDE_PADDLES_H
#define ABUT_COLLIDE_PADDLES_H

#include "trig.h"
#include "update.h"
#include "vec3.h"

typedef struct wide_paddle {
    wide_vec3 spin;     // 0 in the lanes where this side is no paddle
    wide_vec3 normal;   // out of it
    wide_vec3 anchor;   // from its centre of mass to the contact
    wide_vec3 rider;    // from there to the other body's centre of mass
    wide_vec3 velocity; // of that centre, against its own
} wide_paddle;

// A face that swings into a body also turns under it, and adds the Coriolis force. As in SHAKE (Ryckaert,
// Ciccotti and Berendsen, 1977), the impulse keeps the normal n, and brings the rider at r, with the tangent
// velocity u, onto the face as it will be after the time t, with the normal n':
//     speed along n = ((n - n') · r / t - n' · u) / (n · n')
// Gives how far to move the paddle's anchor for its row to have that speed. A surface that faces away from
// the axis, as a roller's does, keeps its normal, and a body that bounces off does not stay to be thrown.
INLINE wide_vec3 lead_paddle(const tick_params *params, const wide_paddle *paddle, wide separation,
                             wide_quad material)
{
    const wide_vec3 normal = paddle->normal, across = wide_cross3(normal, paddle->spin);
    const wide square = wide_dot3(across, across), rate = wide_sqrt(square), dt = wide_splat(params->tick.dt);
    const wide sweeping = wide_dot3(paddle->rider, across), leaving = wide_dot3(paddle->velocity, normal),
               closing = wide_sub(sweeping, leaving);
    const wide left = wide_sub(
        dt, wide_div(wide_positive_part(separation), wide_max(closing, wide_splat(params->impact_speed))));
    const wide_mask swings = wide_greater(
        wide_dot3(paddle->anchor, across),
        wide_mul(wide_times(LEAST_PADDLE_LEVER, rate), wide_abs(wide_dot3(paddle->anchor, normal))));
    const wide_mask leads =
        mask_but(mask_and(swings, wide_greater(wide_mul(left, rate), wide_splat(LEAST_PADDLE_TURN))),
                 mask_and(wide_is_positive(material.y), wide_greater(closing, material.z)));
    if (!mask_any(leads))
        return wide_zero3();
    const wide time =
        wide_min(left, wide_div_or_zero(wide_splat(MOST_PADDLE_TURN), wide_length3(paddle->spin)));
    const wide_vec3 turned = quat_rotate(wide_turn3(wide_scale3(time, paddle->spin)), normal),
                    sliding = wide_sub_scaled3(paddle->velocity, leaving, normal);
    const wide needed =
        wide_div_or_zero(wide_sub(wide_div_or_zero(wide_dot3(wide_sub3(normal, turned), paddle->rider), time),
                                  wide_dot3(turned, sliding)),
                         wide_dot3(normal, turned));
    return wide_keep3(leads, wide_scale3(wide_div_or_zero(wide_sub(needed, sweeping), square), across));
}

// A manifold's first point, with the sides in the order of the bundle's.
typedef struct wide_touch {
    wide_vec3 normal, anchor[2];
    wide separation;
} wide_touch;

INLINE bool may_have_paddles(const tick_params *params, const manifold_update *update)
{
    return mask_any(
        mask_and(mask_or(update->dwarfs[0], update->dwarfs[1]),
                 wide_greater(wide_times(params->tick.dt, update->spin), wide_splat(LEAST_PADDLE_TURN))));
}

// Moves the anchors of a bundle's dynamic paddles.
void KERNEL(abut_lead_paddles)(const collide_view *view, const pair_lanes *lanes,
                               const manifold_update *update, wide_touch *touch);

#endif
