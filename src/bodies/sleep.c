#include "sleep.h"
#include "base/changes.h"
#include "tuning/physics.h"

// What each float of a motion record adds to the square of the body's fastest point's speed.
static void find_weights(const bodies *bodies, const float *mass, float *weight)
{
    const dimension *dimension = bodies->env->dimension;
    const float inverse_mass = greater(greater(mass[0], mass[1]), mass[dimension->axes - 1]),
                unit = bodies->env->length_unit;
    for (uint32_t i = 0; i < dimension->axes; i++)
        weight[i] = 1;
    // A solid's corners are about sqrt(3) radii of gyration out.
    for (uint32_t i = dimension->motion_floats / 2, end = i + dimension->turn_axes; i < end; i++)
        weight[i] = mass[i] > 0 && inverse_mass > 0 ? 3 * inverse_mass / mass[i] : unit * unit;
}

// A body is slow if its fastest point is under the sleep speed, both now and on average over the tick. It is
// steady if its velocity has stayed within STEADY_FRACTION of that speed since its timer started. A jointed
// body need only be slow: in a heap of ragdolls some limb is always slipping a little.
void abut_run_timers(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                     const uint32_t *jointed)
{
    const size_t floats = bodies->env->dimension->motion_floats;
    const float dt = params->tick.dt, slow = params->tick.sleep_speed * params->tick.sleep_speed;
    for (size_t body = 0; body < solved->count; body++) {
        const float *velocity = solved->velocity + body * floats, *delta = solved->delta + body * floats;
        float *timer = bodies->timer.items + solved->rows[body] * floats, *seconds = &timer[floats - 1];
        float weight[MAX_MOTION_FLOATS] = {0}, speed = 0, travel = 0, wander = 0;
        find_weights(bodies, solved->mass + body * bodies->env->dimension->mass_floats, weight);
        for (size_t i = 0; i < floats - 1; i++) {
            speed += weight[i] * velocity[i] * velocity[i];
            travel += weight[i] * delta[i] * delta[i];
            wander += weight[i] * (velocity[i] - timer[i]) * (velocity[i] - timer[i]);
        }
        const bool moving = !(speed <= slow), pushed = !(travel <= slow * dt * dt),
                   steady = wander <= slow * (STEADY_FRACTION * STEADY_FRACTION) ||
                            (jointed && jointed[solved->rows[body]]);
        if (bodies->sleep_log) {
            const abut_awake_reason if_slow = steady ? ABUT_AWAKE_SETTLING : ABUT_AWAKE_UNSTEADY,
                                    reason = pushed ? ABUT_AWAKE_PUSHED : if_slow;
            abut_note_restless(bodies, solved->rows[body], moving ? ABUT_AWAKE_MOVING : reason, 0);
            bodies->sleep_log->restless.items[solved->rows[body]].speed =
                greater(sqrtf(speed), sqrtf(travel) / dt);
        }
        if (!moving && !pushed && steady) {
            *seconds += dt;
        } else {
            memcpy(timer, velocity, floats * sizeof *timer);
            *seconds = 0;
        }
    }
}

abut_status abut_wake_disturbed(bodies *bodies, scope scratch, uint32_t *changes)
{
    uint32_t *flags = writable_flags(bodies), any = 0;
    const uint32_t *island = bodies->island.items, count = bodies->now->count;
    for (uint32_t row = 0; row < count; row++)
        any |= flags[row];
    if (!(any & BODY_WAKING))
        return ABUT_OK;
    bool *wakes = NULL; // by an island's root
    TRY(TAKE_ZEROED(&scratch, wakes, count));
    if (bodies->sleep_log)
        abut_share_disturbances(bodies);
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_WAKING)
            wakes[island[row]] = true;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && wakes[island[row]]) {
            flags[row] &= ~(uint32_t)(BODY_ASLEEP | BODY_WAKING | BODY_DISTURBED | BODY_RESULT_COPIED);
            flags[row] |= BODY_WOKE;
            restart_timer(bodies, row);
        }
    *changes |= CHANGED_AWAKE_SET;
    return ABUT_OK;
}

void abut_postpone_waking(bodies *bodies)
{
    for (uint32_t row = 0; row < bodies->last->count; row++) {
        uint32_t *flags = &writable_flags(bodies)[row];
        if (!(*flags & BODY_WOKE))
            continue;
        *flags = (*flags & ~(uint32_t)BODY_WOKE) | BODY_ASLEEP | BODY_WAKING;
        bodies->island.items[row] = row;
        bodies->has_sleepers = true;
    }
}
