// Workers that solve one large group together. Each keeps to its own slice, whose bodies and bundles then
// stay in its cache, and they meet after every job. No worker is needed: a slice that is late is adopted.
#ifndef ABUT_SOLVE_LOCKSTEP_H
#define ABUT_SOLVE_LOCKSTEP_H

#include "solve.h"

// One worker's way through a group. Every worker that joins takes all the jobs, and does in each its own
// slice, and any that no other has taken.
typedef struct group_run {
    const solve_view *view;
    const group *group;
    const workspace *space;
    solve_worker *worker;
    uint32_t home;    // its own slice
    uint32_t jobs;    // that it has taken
    uint64_t adopted; // a bit for each slice that it took in the last job
    bool cold;        // many other groups run between its passes, and push it out of the cache
} group_run;

typedef void (*group_fn)(group_run *run, uint32_t argument);
typedef void (*slice_fn)(const group_run *run, const slice *slice, uint32_t argument);

// From the leader: runs `jobs` on a group, with a worker for each slice if there are any.
void abut_run_together(const solve_view *view, const group *group, const workspace *space, group_fn jobs,
                       uint32_t argument);
// Returns once `job` has been called on every slice.
void abut_run_job(group_run *run, slice_fn job, uint32_t argument);

#endif
