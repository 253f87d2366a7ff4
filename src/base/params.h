// A tick's settings, and what the stages derive from them.
#ifndef ABUT_BASE_PARAMS_H
#define ABUT_BASE_PARAMS_H

#include "abut/reports.h"
#include "cpu.h"
#include "environment.h"

// A soft contact: a spring and damper, as an implicit step sees them.
typedef struct softness {
    float stiffness; // h w (2 zeta + h w)
    float bias_rate; // w / (2 zeta + h w), in 1/s
} softness;

// Lengths and speeds are in world units.
typedef struct tick_params {
    abut_tick tick;
    float h, inverse_h; // the substep
    float horizon; // a contact can act this far ahead: the tick, and the substep that the last relax foresees
    softness soft_dynamic, soft_static, soft_small; // by the kinds of a contact's bodies
    float small_square; // bodies are small if the squared distance between their centres is less
    float slop, margin, impact_speed, push_speed;
    float fall; // how far gravity can close a gap within the horizon
} tick_params;

// `tick` has been checked.
tick_params abut_make_params(const abut_tick *tick, float length_unit);

static inline bool is_paused(const tick_params *params) { return params->tick.dt == 0; }
static inline bool wants(const tick_params *params, uint32_t reports)
{
    return params->tick.reports & reports;
}

// The time now, in a tick that reports its times; otherwise 0.
static inline double read_clock(const tick_params *params)
{
    return wants(params, ABUT_REPORT_TIMES) ? abut_cpu_seconds() : 0;
}

// Adds the time since `start` to `seconds`, and gives the time now.
static inline double add_lap(const tick_params *params, double start, double *seconds)
{
    const double now = read_clock(params);
    if (now > start)
        *seconds += now - start;
    return now;
}

#endif
