// Work shared between the caller's tasks. The first task to start leads: it runs the stage, and offers
// each loop to the others. It waits only for blocks that another has begun, so none of them is needed.
#ifndef ABUT_BASE_TASKS_H
#define ABUT_BASE_TASKS_H

#include "memory.h"

typedef struct tasks {
    abut_run_tasks_fn run;
    void *user;
    uint32_t workers;
    abut_work *work; // null unless helpers may be running
    bool timed;
    double shared_seconds; // if timed: see abut_counters.shared_ms
} tasks;

// The solver's tasks, or null where all work is the calling thread's.
static inline tasks *tasks_of(const environment *env) { return env->tasks; }

static inline uint32_t workers_of(const tasks *tasks) { return tasks ? tasks->workers : 1; }

// Whether abut_share may run blocks on other threads.
static inline bool has_helpers(const tasks *tasks) { return tasks && tasks->work; }

// `worker` is below tasks.workers, and no two calls that run at once have the same.
typedef void (*loop_fn)(const void *context, uint32_t worker, uint32_t begin, uint32_t end);

typedef abut_status (*lead_fn)(void *context);

// Runs `lead` in the plain floating-point mode, with helpers if `size` pairs and bodies are enough to gain.
abut_status abut_lead(tasks *tasks, uint32_t size, lead_fn lead, void *context);

// From the leader: runs `loop` over 0 to count, in blocks of at least `grain`.
void abut_share(const tasks *tasks, loop_fn loop, const void *context, uint32_t count, uint32_t grain);

// Lists some of the items from `begin` to `end` at `out`, and gives how many, or NONE to give the list up.
typedef uint32_t (*list_fn)(const void *context, uint32_t begin, uint32_t end, uint32_t *out);

// From the leader: makes one list, in order, from runs of whole bundles. An element has `words` words. With
// helpers, `out` needs room for an element of every item.
uint32_t abut_share_listing(const tasks *tasks, list_fn list, const void *context, uint32_t count,
                            uint32_t words, uint32_t *out);

// Whether a call that copies `size` bodies or pairs gains from a round of tasks of its own.
bool abut_is_worth_tasks(const tasks *tasks, uint32_t size);
// Like abut_share, but starts a round of tasks of its own unless one is running.
void abut_share_alone(tasks *tasks, loop_fn loop, const void *context, uint32_t count, uint32_t grain);

#endif
