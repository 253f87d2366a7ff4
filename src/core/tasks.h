// Work shared between the caller's tasks. The first task to start leads: it runs the stage, and offers
// each loop to the others. It waits only for blocks that another has begun, so none of them is needed.
#ifndef ABUT_CORE_TASKS_H
#define ABUT_CORE_TASKS_H

#include "steps.h"

#include <stdatomic.h>

typedef enum timer {
    TIMER_INPUT,
    TIMER_TABLE,
    TIMER_COLLIDE,
    TIMER_SCHEDULE,
    TIMER_PREPARE,
    TIMER_SOLVE,
    TIMER_STORE,
    TIMER_INTEGRATE,
    TIMER_COUNT
} timer;

// What one worker has seen in this tick.
typedef struct tally {
    uint32_t clipped, recycled, swept, points, matched_points;
    uint32_t contact_changes, contact_flags; // state flags that changed, and that were set
    uint32_t body_changes, body_flags, faults;
    bool stirred; // some body is not still
    double seconds[TIMER_COUNT];
} tally;

typedef struct worker {
    _Alignas(CACHE_LINE) atomic_uint blocks; // of the current loop that are its own: next << 16 | end
    // The steps of the slice with its index. Others poll the second, so claiming the first costs no miss.
    _Alignas(CACHE_LINE) atomic_uint steps_claimed;
    _Alignas(CACHE_LINE) atomic_uint steps_done;
    _Alignas(CACHE_LINE) tally tally;
    workspace space;
    ARRAY(float) memory; // of its workspace; the leader's is the solver's scratch array instead
} worker;

typedef void (*loop_fn)(const void *context, worker *worker, uint32_t begin, uint32_t end);

typedef abut_status (*lead_fn)(abut_solver *solver);

// Runs `lead` in the plain floating-point mode, with helpers if the tick is large enough to gain.
abut_status abut_lead(abut_solver *solver, lead_fn lead);

tally abut_sum_tallies(const abut_solver *solver);

// From the leader: runs `loop` over 0 to count, in blocks of at least `grain`.
void abut_share(abut_solver *solver, loop_fn loop, const void *context, uint32_t count, uint32_t grain);

#endif
