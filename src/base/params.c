#include "params.h"
#include "tuning/physics.h"
#include "vector.h"

#define TWO_PI 6.2831853f

// Catto, "Solver2D", 2024.
static softness make_softness(float hertz, float damping_ratio, float h)
{
    const float omega = TWO_PI * hertz, damped = 2 * damping_ratio + h * omega;
    return (softness){h * omega * damped, omega / damped};
}

tick_params abut_make_params(const abut_tick *tick, float length_unit)
{
    tick_params params = {.tick = *tick,
                          .slop = SLOP * length_unit,
                          .margin = MARGIN * length_unit,
                          .impact_speed = IMPACT_SPEED * length_unit};
    if (tick->dt == 0)
        return params;
    params.h = tick->dt / (float)tick->substeps;
    params.inverse_h = 1 / params.h;
    params.push_speed = tick->push_speed;
    params.horizon = tick->dt + params.h;
    params.fall = sqrtf(dot(tick->gravity, tick->gravity)) * params.horizon * tick->dt;
    const float hertz = lesser(tick->contact_hertz, params.inverse_h / SUBSTEPS_A_PERIOD);
    params.soft_dynamic = make_softness(hertz, tick->damping_ratio, params.h);
    params.soft_static = make_softness(STATIC_HERTZ * hertz, tick->damping_ratio, params.h);
    params.soft_small = make_softness(SMALL_BODY_HERTZ * hertz, tick->damping_ratio, params.h);
    params.small_square = SMALL_BODY * length_unit * SMALL_BODY * length_unit;
    return params;
}
