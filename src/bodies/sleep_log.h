// Why each body is awake, and what woke it, for ticks that ask. No result depends on anything here. Where a
// body has several reasons or causes the least is kept, so the order in which they are noted cannot show.
#ifndef ABUT_BODIES_SLEEP_LOG_H
#define ABUT_BODIES_SLEEP_LOG_H

#include "abut/sleep.h"
#include "base/id_map.h"
#include "base/params.h"
#include "bodies.h"

typedef struct disturbance {
    abut_wake_cause cause;
    uint64_t disturbed, disturber;
} disturbance;

typedef struct restlessness {
    abut_awake_reason reason; // ABUT_NOT_AWAKE until one is noted
    float speed;
    uint64_t driver;
} restlessness;

typedef struct sleep_answers {
    id_map by_id;
    ARRAY(abut_wakefulness) all;
} sleep_answers;

typedef struct sleep_log {
    // Since the last tick that finished. They go by id, since rows move and a tick may be abandoned.
    id_map disturbed;
    ARRAY(disturbance) disturbances;

    ARRAY(restlessness) restless; // by row
    ARRAY(uint32_t) first;        // by an island's root, while its members are compared

    sleep_answers answers, spare; // of the bodies that the last tick left awake
    bool has_answers;
} sleep_log;

// Before anything in a tick can disturb a body. Takes all the memory that the calls below need.
abut_status abut_open_sleep_log(sleep_log *log, bodies *bodies, const tick_params *params);

// These three need `bodies->sleep_log`. The first is for a sleeper, and the second for a row of this tick.
void abut_note_disturbance(const bodies *bodies, uint64_t id, abut_wake_cause cause, uint64_t disturber);
void abut_note_restless(const bodies *bodies, uint32_t row, abut_awake_reason reason, uint64_t driver);
// Before islands wake: gives each of their bodies the island's first disturbance.
void abut_share_disturbances(const bodies *bodies);

// Once nothing in the tick can fail.
void abut_close_sleep_log(sleep_log *log, const bodies *bodies, const tick_params *params);

// Null if the body is not awake.
static inline const abut_wakefulness *find_answer(const sleep_log *log, uint64_t id)
{
    const uint32_t index = find_id(&log->answers.by_id, id);
    return index == NONE ? NULL : &log->answers.all.items[index];
}

// Keeps the memory.
void abut_clear_sleep_log(sleep_log *log);
// Gives back what holds nothing between ticks.
void abut_trim_sleep_log(sleep_log *log, const environment *env);

#endif
