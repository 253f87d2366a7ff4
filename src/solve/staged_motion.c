#include "staged_motion.h"

// Where a row's motion records are in its group's workspace.
static size_t place_of(const staging *staging, const schedule *schedule, const bodies *bodies,
                       const staged_group *own, uint32_t row)
{
    const uint32_t first = schedule->groups.items[own - staging->groups.items].first_body;
    return (size_t)(schedule->solver_index.items[row] - first) * bodies->env->dimension->motion_floats;
}

// Prepare's warm start is not the body's own until the first substep begins.
static float *own_velocities(const staging *staging, const staged_group *own)
{
    return staging->stages_taken == 1 ? own->space.saved : own->space.velocity;
}

const float *abut_staged_velocity(const staging *staging, const schedule *schedule, const bodies *bodies,
                                  uint32_t row)
{
    const staged_group *own = abut_ask_for_row(staging, schedule, bodies, row);
    return own ? own_velocities(staging, own) + place_of(staging, schedule, bodies, own, row) : NULL;
}

const float *abut_staged_delta(const staging *staging, const schedule *schedule, const bodies *bodies,
                               uint32_t row)
{
    const staged_group *own = abut_ask_for_row(staging, schedule, bodies, row);
    return own ? own->space.delta + place_of(staging, schedule, bodies, own, row) : NULL;
}

void abut_set_staged_motion(const staging *staging, const schedule *schedule, const bodies *bodies,
                            uint32_t row, motion_part part, const float *values)
{
    const dimension *dimension = bodies->env->dimension;
    const uint32_t flags = bodies->flags.items[row];
    if (!is_awake(flags))
        return;
    staged_group *own = abut_ask_for_row(staging, schedule, bodies, row);
    const workspace *space = &own->space;
    const size_t first =
        place_of(staging, schedule, bodies, own, row) + (part.angular ? dimension->motion_floats / 2 : 0);
    const uint32_t locks = flags >> BODY_LOCK_SHIFT >> (part.angular ? 6 - dimension->turn_axes : 0);
    for (uint32_t i = 0; i < (part.angular ? dimension->turn_axes : dimension->axes); i++) {
        const size_t at = first + i;
        if (locks >> i & 1)
            continue;
        if (part.delta) {
            own->deltas_set |= space->delta[at] != values[i];
            space->delta[at] = values[i];
        } else {
            // The saved velocity follows, or the change would be taken for the contacts' and repeated.
            const float change = values[i] - own_velocities(staging, own)[at];
            space->velocity[at] += change;
            space->saved[at] += change;
            own_velocities(staging, own)[at] = values[i];
        }
    }
}
