#include "sleep.h"
#include "base/changes.h"
#include "tuning/joints.h"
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

// What the timers need of one body.
typedef struct timed_body {
    const float *velocity, *delta, *weight;
    float *timer;
    size_t floats; // of each of those but the timer's seconds
} timed_body;

static float weighted_square(const timed_body *own, const float *motion)
{
    float sum = 0;
    for (size_t i = 0; i < own->floats; i++)
        sum += own->weight[i] * motion[i] * motion[i];
    return sum;
}

// A body is slow if its fastest point is under the sleep speed, both now and on average over the tick. It is
// steady if its velocity has stayed within STEADY_FRACTION of that speed since its timer started, which the
// timer holds.
static abut_awake_reason judge_body(const timed_body *own, const abut_tick *tick)
{
    const float slow = tick->sleep_speed * tick->sleep_speed;
    float wander[MAX_MOTION_FLOATS];
    for (size_t i = 0; i < own->floats; i++)
        wander[i] = own->velocity[i] - own->timer[i];
    abut_awake_reason reason = ABUT_AWAKE_UNSTEADY;
    if (!(weighted_square(own, own->velocity) <= slow))
        reason = ABUT_AWAKE_MOVING;
    else if (!(weighted_square(own, own->delta) <= slow * tick->dt * tick->dt))
        reason = ABUT_AWAKE_PUSHED;
    else if (weighted_square(own, wander) <= slow * (STEADY_FRACTION * STEADY_FRACTION))
        return ABUT_AWAKE_SETTLING;
    memcpy(own->timer, own->velocity, own->floats * sizeof(float));
    return reason;
}

// In a heap of ragdolls some jammed limb is always trembling or slipping a little. So a jointed body need
// only go nowhere: its timer holds its mean velocity over about TREMBLE_SECONDS, and that must be slow. A
// body that was still and is suddenly fast does not tremble, though its mean takes a tick or two to show
// that.
static abut_awake_reason judge_jointed_body(const timed_body *own, const abut_tick *tick)
{
    const float slow = tick->sleep_speed * tick->sleep_speed, speed = weighted_square(own, own->velocity),
                time = TREMBLE_SECONDS + tick->dt;
    const bool sudden =
        !(speed <= slow) && !(speed <= SUDDEN_RISE * SUDDEN_RISE * weighted_square(own, own->timer));
    for (size_t i = 0; i < own->floats; i++)
        own->timer[i] = (TREMBLE_SECONDS * own->timer[i] + own->delta[i]) / time;
    return sudden || !(weighted_square(own, own->timer) <= slow) ? ABUT_AWAKE_MOVING : ABUT_AWAKE_SETTLING;
}

void abut_run_timers(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                     const uint32_t *jointed)
{
    const size_t floats = bodies->env->dimension->motion_floats;
    const abut_tick *tick = &params->tick;
    for (size_t body = 0; body < solved->count; body++) {
        const uint32_t row = solved->rows[body];
        float weight[MAX_MOTION_FLOATS] = {0};
        find_weights(bodies, solved->mass + body * bodies->env->dimension->mass_floats, weight);
        const timed_body own = {solved->velocity + body * floats, solved->delta + body * floats, weight,
                                bodies->timer.items + row * floats, floats - 1};
        const abut_awake_reason reason =
            jointed && jointed[row] ? judge_jointed_body(&own, tick) : judge_body(&own, tick);
        own.timer[own.floats] = reason == ABUT_AWAKE_SETTLING ? own.timer[own.floats] + tick->dt : 0;
        if (!bodies->sleep_log)
            continue;
        abut_note_restless(bodies, row, reason, 0);
        bodies->sleep_log->restless.items[row].speed = greater(
            sqrtf(weighted_square(&own, own.velocity)), sqrtf(weighted_square(&own, own.delta)) / tick->dt);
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
