// Each body's own part in sleep: its timer, and waking. schedule/sleep.c decides which islands sleep.
#ifndef ABUT_BODIES_SLEEP_H
#define ABUT_BODIES_SLEEP_H

#include "base/arena.h"
#include "kernels.h"
#include "sleep_log.h"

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
static inline void disturb(bodies *bodies, uint32_t row, abut_wake_cause cause, uint64_t disturber)
{
    if (!(bodies->flags.items[row] & BODY_ASLEEP))
        return;
    writable_flags(bodies)[row] |= BODY_WAKING;
    if (bodies->sleep_log)
        abut_note_disturbance(bodies, bodies->last->id.items[row], cause, disturber);
}

// Disturbs each of two bodies by the other.
static inline void disturb_both(bodies *bodies, const uint32_t row[2], abut_wake_cause cause)
{
    for (size_t side = 0; side < 2; side++)
        disturb(bodies, row[side], cause, bodies->last->id.items[row[1 - side]]);
}

// Keeps a body from falling asleep in this tick, and for the sleep time after it.
static inline void hold_awake(bodies *bodies, uint32_t row, abut_awake_reason reason, uint64_t driver)
{
    restart_timer(bodies, row);
    if (bodies->sleep_log)
        abut_note_restless(bodies, row, reason, driver);
}

void abut_run_timers(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                     const uint32_t *jointed);

// Wakes the island of every body that was disturbed.
abut_status abut_wake_disturbed(bodies *bodies, scope scratch, uint32_t *changes);
// For a tick that is abandoned: the bodies that woke in it will wake in the next, where the caller hears of
// it.
void abut_postpone_waking(bodies *bodies);

#endif
