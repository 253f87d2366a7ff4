// The stages of a tick. Each hands the modules the views that they need, and passes on what they changed.
#ifndef ABUT_API_TICK_H
#define ABUT_API_TICK_H

#include "report/faults.h"
#include "solver.h"

typedef abut_status (*stage_fn)(abut_solver *solver);

// If the tick is at `from`, does the work that takes it to `to`. A tick of no length skips the work.
static inline abut_status advance(abut_solver *solver, stage from, stage_fn work, stage to, timer timer)
{
    if (solver->stage != from)
        return ABUT_OK;
    const double start = read_clock(&solver->params);
    if (!is_paused(&solver->params))
        TRY(work(solver));
    solver->stage = to;
    (void)add_lap(&solver->params, start, &solver->seconds[timer]);
    return ABUT_OK;
}

static inline abut_status warn_of_faults(const abut_solver *solver)
{
    const report_view view = report_view_of(solver);
    return abut_warn_of_faults(&view);
}

// Each of these goes on from the stage that the tick is at, so it can be repeated after a failure.
// tick_collide.c: all up to the finished manifolds.
abut_status abut_run_collide(abut_solver *solver);
// tick_solve.c: the public stage that is due, and all the rest of the tick.
abut_status abut_run_next_stage(abut_solver *solver);
abut_status abut_run_solve(abut_solver *solver);

#endif
