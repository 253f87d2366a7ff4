// The steps of a group's tick, which abut_solve and the public stages both take.
#include "state.h"

enum {
    BLOCK = MAX_LANES, // places; so every block is whole bundles on any back end
    BLOCKS_A_TASK = 64,
    BOUNCE_PASSES = 10 // for a table's four legs to leave the floor evenly
};

typedef struct substep_run {
    const group_run *run;
    substep_kernel *kernel;
    uint32_t substep;
} substep_run;

static uint32_t blocks_of(uint32_t places) { return (places + BLOCK - 1) / BLOCK; }

static void integrate_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const substep_run *of = context;
    const abut_solver *solver = of->run->solver;
    const size_t floats = (size_t)BLOCK * solver->dimension->motion_floats;
    of->kernel(&of->run->worker->space, begin * floats, (end - begin) * floats, solver->step.h, of->substep);
}

static void integrate(const group_run *run, substep_kernel *kernel, uint32_t substep)
{
    abut_run_loop(run, integrate_blocks, &(substep_run){run, kernel, substep},
                  blocks_of(run->group->place_count), BLOCKS_A_TASK);
}

void abut_prepare_group(const group_run *run)
{
    abut_load_group(run);
    abut_run_pass(run, PASS_PREPARE);
}

void abut_integrate_group_velocities(const group_run *run, uint32_t substep)
{
    integrate(run, run->solver->kernels->integrate_velocities, substep);
    if (redoes_warm_start(substep))
        abut_run_pass(run, PASS_WARM_START);
}

void abut_integrate_group_positions(const group_run *run)
{
    integrate(run, run->solver->kernels->integrate_positions, 0);
    if (run->group->rare_lane_count)
        abut_run_pass(run, PASS_EASE);
}

void abut_bounce_group(const group_run *run)
{
    for (uint32_t i = 0; run->solver->schedule.bounces && run->group->rare_lane_count && i < BOUNCE_PASSES;
         i++)
        abut_run_pass(run, PASS_BOUNCE);
}

static void advance_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const group_run *run = context;
    abut_solver *solver = run->solver;
    const uint32_t *rows = solver->schedule.place_row.items + run->group->first_place;
    const uint32_t first = begin * BLOCK, count = at_most(end * BLOCK, run->group->body_count) - first;
    solver->kernels->advance(solver, &run->worker->space, rows, first, count);
    if (solver->tick.sleep)
        abut_time_rest(solver, &run->worker->space, rows, first, count);
}

void abut_finish_group(const group_run *run)
{
    double *seconds = run->worker->tally.seconds;
    double now = abut_clock(run->solver);
    abut_run_pass(run, PASS_STORE);
    now = abut_lap(run->solver, now, &seconds[TIMER_STORE]);
    abut_run_loop(run, advance_blocks, run, blocks_of(run->group->body_count), BLOCKS_A_TASK / 2);
    (void)abut_lap(run->solver, now, &seconds[TIMER_INTEGRATE]);
}

static void solve_group(const group_run *run)
{
    double *seconds = run->worker->tally.seconds;
    double now = abut_clock(run->solver);
    abut_prepare_group(run);
    now = abut_lap(run->solver, now, &seconds[TIMER_PREPARE]);
    for (uint32_t substep = 0; substep < run->solver->tick.substeps; substep++) {
        abut_integrate_group_velocities(run, substep);
        abut_run_pass(run, PASS_PUSH);
        abut_integrate_group_positions(run);
        abut_run_pass(run, PASS_RELAX);
    }
    abut_bounce_group(run);
    (void)abut_lap(run->solver, now, &seconds[TIMER_SOLVE]);
    abut_finish_group(run);
}

static void solve_small_groups(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    for (uint32_t i = begin; i < end; i++)
        if (!solver->schedule.groups.items[i].large)
            solve_group(&(group_run){solver, &solver->schedule.groups.items[i], worker, false});
}

void abut_solve_groups(abut_solver *solver)
{
    for (uint32_t i = 0; i < solver->schedule.group_count; i++)
        if (solver->schedule.groups.items[i].large)
            solve_group(&(group_run){solver, &solver->schedule.groups.items[i], solver->workers,
                                     solver->work != NULL});
    abut_share(solver, solve_small_groups, &solver, solver->schedule.group_count, 1);
}
