// Each body's own part in sleep: its timer, and waking. schedule/sleep.c decides which islands sleep.
#ifndef ABUT_BODIES_SLEEP_H
#define ABUT_BODIES_SLEEP_H

#include "base/arena.h"
#include "kernels.h"

// Seconds that a body has been slow and steady.
static inline float seconds_at_rest(const bodies *bodies, size_t row)
{
    return bodies->timer.items[(row + 1) * bodies->env->dimension->motion_floats - 1];
}

static inline void restart_timer(bodies *bodies, size_t row)
{
    const size_t floats = bodies->env->dimension->motion_floats;
    if (bodies->timers_valid)
        memset(bodies->timer.items + row * floats, 0, floats * sizeof(float));
}

// If the body is asleep, its island will wake before the next solve.
static inline void disturb(bodies *bodies, uint32_t row)
{
    if (bodies->flags.items[row] & BODY_ASLEEP)
        writable_flags(bodies)[row] |= BODY_WAKING;
}

void abut_run_timers(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                     const uint32_t *jointed);

// Wakes the island of every body that was disturbed.
abut_status abut_wake_disturbed(bodies *bodies, scope scratch, uint32_t *changes);
// For a tick that is abandoned: the bodies that woke in it will wake in the next, where the caller hears of
// it.
void abut_postpone_waking(bodies *bodies);

#endif
