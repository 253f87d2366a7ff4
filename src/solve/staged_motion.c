#include "staged_motion.h"

static float *record_in(float *records, const schedule *schedule, const bodies *bodies, uint32_t row)
{
    if (!is_integrated(bodies->flags.items[row]))
        return NULL;
    return records + (size_t)schedule->solver_index.items[row] * bodies->env->dimension->motion_floats;
}

// Prepare's warm start is not the body's own until the first substep begins.
static float *own_velocities(const solve_state *state)
{
    return state->just_prepared ? state->workers->space.saved : state->workers->space.velocity;
}

const float *abut_staged_velocity(const solve_state *state, const schedule *schedule, const bodies *bodies,
                                  uint32_t row)
{
    return record_in(own_velocities(state), schedule, bodies, row);
}

const float *abut_staged_delta(const solve_state *state, const schedule *schedule, const bodies *bodies,
                               uint32_t row)
{
    return record_in(state->workers->space.delta, schedule, bodies, row);
}

void abut_set_staged_motion(solve_state *state, const schedule *schedule, const bodies *bodies, uint32_t row,
                            motion_part part, const float *values)
{
    const dimension *dimension = bodies->env->dimension;
    const uint32_t flags = bodies->flags.items[row];
    if (!is_awake(flags))
        return;
    const workspace *space = &state->workers->space;
    const size_t first = (size_t)schedule->solver_index.items[row] * dimension->motion_floats +
                         (part.angular ? dimension->motion_floats / 2 : 0);
    const uint32_t locks = flags >> BODY_LOCK_SHIFT >> (part.angular ? 6 - dimension->turn_axes : 0);
    for (uint32_t i = 0; i < (part.angular ? dimension->turn_axes : dimension->axes); i++) {
        const size_t at = first + i;
        if (locks >> i & 1)
            continue;
        if (part.delta) {
            state->deltas_set |= space->delta[at] != values[i];
            space->delta[at] = values[i];
        } else {
            // The saved velocity follows, or the change would be taken for the contacts' and repeated.
            const float change = values[i] - own_velocities(state)[at];
            space->velocity[at] += change;
            space->saved[at] += change;
            own_velocities(state)[at] = values[i];
        }
    }
}
