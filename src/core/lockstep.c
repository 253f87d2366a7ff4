// Workers that solve one large group together. Each keeps to its own slice, whose bodies and bundles then
// stay in its cache, and they meet after every step. No worker is needed: a slice that is late is adopted.
#include "state.h"

enum {
    PATIENCE = 128 // turns of waiting for a slice's own worker to begin it
};

typedef struct team {
    abut_solver *solver;
    const group *group;
    const workspace *space;
    group_fn steps;
} team;

// A worker that joins late finds the early steps done, and passes through them.
static void join(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    (void)end;
    const team *team = context;
    team->steps(&(group_run){team->solver, team->group, team->space, worker, .home = begin});
}

void abut_run_together(abut_solver *solver, const group *group, group_fn steps)
{
    const team team = {solver, group, abut_carve_workspace(solver, solver->workers, group), steps};
    for (uint32_t i = 0; i < group->slice_count; i++) {
        atomic_store_explicit(&solver->workers[i].steps_claimed, 0, memory_order_relaxed);
        atomic_store_explicit(&solver->workers[i].steps_done, 0, memory_order_relaxed);
    }
    abut_share(solver, join, &team, group->slice_count, 1);
}

static bool claim(worker *owner, unsigned step)
{
    return atomic_load_explicit(&owner->steps_claimed, memory_order_relaxed) == step &&
           atomic_compare_exchange_strong_explicit(&owner->steps_claimed, &step, step + 1,
                                                   memory_order_relaxed, memory_order_relaxed);
}

void abut_take_step(group_run *run, slice_fn step, uint32_t argument)
{
    const slice *slices = run->solver->schedule.slices.items + run->group->first_slice;
    const uint32_t count = run->group->slice_count, now = run->steps++;
    if (count == 1) {
        step(run, slices, argument);
        return;
    }
    const uint64_t eager = run->adopted | (uint64_t)1 << run->home;
    run->adopted = 0;
    for (uint32_t i = 0, index = run->home, turn = 0; i < count;
         i++, index = index + 1 < count ? index + 1 : 0) {
        worker *owner = &run->solver->workers[index];
        for (bool tried = false; atomic_load_explicit(&owner->steps_done, memory_order_acquire) <= now;) {
            if (tried || !(eager >> index & 1 || turn >= PATIENCE)) {
                abut_cpu_wait(turn++);
                continue;
            }
            tried = true;
            if (claim(owner, now)) {
                step(run, &slices[index], argument);
                atomic_store_explicit(&owner->steps_done, now + 1, memory_order_release);
                run->adopted |= (uint64_t)1 << index;
                break;
            }
        }
    }
}
