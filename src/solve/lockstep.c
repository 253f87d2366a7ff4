#include "lockstep.h"

typedef struct team {
    const solve_view *view;
    const group *group;
    const workspace *space;
    group_fn jobs;
    uint32_t argument;
} team;

// A worker that joins late finds the early jobs done, and passes through them.
static void join(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)end;
    const team *team = context;
    team->jobs(&(group_run){team->view, team->group, team->space, &team->view->state->workers[worker],
                            .home = begin},
               team->argument);
}

void abut_run_together(const solve_view *view, const group *group, const workspace *space, group_fn jobs,
                       uint32_t argument)
{
    const team team = {view, group, space, jobs, argument};
    for (uint32_t i = 0; i < group->slice_count; i++) {
        atomic_store_explicit(&view->state->workers[i].jobs_claimed, 0, memory_order_relaxed);
        atomic_store_explicit(&view->state->workers[i].jobs_done, 0, memory_order_relaxed);
    }
    abut_share(view->tasks, join, &team, group->slice_count, 1);
}

static bool claim(solve_worker *owner, unsigned job)
{
    return atomic_load_explicit(&owner->jobs_claimed, memory_order_relaxed) == job &&
           atomic_compare_exchange_strong_explicit(&owner->jobs_claimed, &job, job + 1, memory_order_relaxed,
                                                   memory_order_relaxed);
}

void abut_run_job(group_run *run, slice_fn job, uint32_t argument)
{
    const slice *slices = run->view->schedule->slices.items + run->group->first_slice;
    const uint32_t count = run->group->slice_count, now = run->jobs++;
    if (count == 1) {
        job(run, slices, argument);
        return;
    }
    const uint64_t eager = run->adopted | (uint64_t)1 << run->home;
    run->adopted = 0;
    for (uint32_t i = 0, index = run->home, turn = 0; i < count;
         i++, index = index + 1 < count ? index + 1 : 0) {
        solve_worker *owner = &run->view->state->workers[index];
        for (bool tried = false; atomic_load_explicit(&owner->jobs_done, memory_order_acquire) <= now;) {
            if (tried || !(eager >> index & 1 || turn >= SLICE_PATIENCE)) {
                abut_cpu_wait(turn++);
                continue;
            }
            tried = true;
            if (claim(owner, now)) {
                job(run, &slices[index], argument);
                atomic_store_explicit(&owner->jobs_done, now + 1, memory_order_release);
                run->adopted |= (uint64_t)1 << index;
                break;
            }
        }
    }
}
