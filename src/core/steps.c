// The steps of a group's tick, which abut_solve and the public stages both take.
#include "state.h"

enum {
    BOUNCE_PASSES = 10 // for a table's four legs to leave the floor evenly
};

static void integrate(const group_run *run, const slice *slice, substep_kernel *kernel, uint32_t substep)
{
    const size_t floats = (size_t)MAX_LANES * run->solver->dimension->motion_floats;
    const block_range bodies = slice->bodies, others = slice->others;
    kernel(run->space, bodies.begin * floats, (bodies.end - bodies.begin) * floats, run->solver->step.h,
           substep);
    kernel(run->space, others.begin * floats, (others.end - others.begin) * floats, run->solver->step.h,
           substep);
}

static void accelerate_slice(const group_run *run, const slice *slice, uint32_t substep)
{
    integrate(run, slice, run->solver->kernels->integrate_velocities, substep);
}

static void move_slice(const group_run *run, const slice *slice, uint32_t substep)
{
    integrate(run, slice, run->solver->kernels->integrate_positions, substep);
}

static void finish_slice(const group_run *run, const slice *slice, uint32_t pass)
{
    abut_solver *solver = run->solver;
    double *seconds = run->worker->tally.seconds;
    double now = abut_clock(solver);
    abut_run_slice(run, slice, pass);
    now = abut_lap(solver, now, &seconds[TIMER_STORE]);

    const uint32_t first = slice->bodies.begin * MAX_LANES,
                   end = at_most(slice->bodies.end * MAX_LANES, run->group->body_count);
    if (first < end) {
        const uint32_t *rows = solver->schedule.place_row.items + run->group->first_place;
        solver->kernels->advance(solver, run->space, rows, first, end - first);
        if (solver->tick.sleep)
            abut_time_rest(solver, run->space, rows, first, end - first);
    }
    (void)abut_lap(solver, now, &seconds[TIMER_INTEGRATE]);
}

static void prepare(group_run *run)
{
    abut_load_group(run);
    abut_run_pass(run, PASS_PREPARE);
}

static void integrate_velocities(group_run *run, uint32_t substep)
{
    abut_take_step(run, accelerate_slice, substep);
    if (redoes_warm_start(substep))
        abut_run_pass(run, PASS_WARM_START);
}

static void integrate_positions(group_run *run)
{
    abut_take_step(run, move_slice, 0);
    if (run->group->floats[PIECE_RARE])
        abut_run_pass(run, PASS_EASE);
}

static void bounce(group_run *run)
{
    for (uint32_t i = 0; run->solver->schedule.bounces && run->group->floats[PIECE_RARE] && i < BOUNCE_PASSES;
         i++)
        abut_run_pass(run, PASS_BOUNCE);
}

static void finish(group_run *run) { abut_take_step(run, finish_slice, PASS_STORE); }

static void solve_group(group_run *run)
{
    double *seconds = run->worker->tally.seconds;
    double now = abut_clock(run->solver);
    prepare(run);
    now = abut_lap(run->solver, now, &seconds[TIMER_PREPARE]);
    for (uint32_t substep = 0; substep < run->solver->tick.substeps; substep++) {
        integrate_velocities(run, substep);
        abut_run_pass(run, PASS_PUSH);
        integrate_positions(run);
        abut_run_pass(run, PASS_RELAX);
    }
    bounce(run);
    (void)abut_lap(run->solver, now, &seconds[TIMER_SOLVE]);
    finish(run);
}

static void solve_small_groups(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    for (const group *group = solver->schedule.groups.items + begin;
         group < solver->schedule.groups.items + end; group++)
        if (!group->large)
            solve_group(
                &(group_run){solver, group, abut_carve_workspace(solver, worker, group), .worker = worker});
}

void abut_solve_groups(abut_solver *solver)
{
    for (uint32_t i = 0; i < solver->schedule.group_count; i++)
        if (solver->schedule.groups.items[i].large)
            abut_run_together(solver, &solver->schedule.groups.items[i], solve_group);
    abut_share(solver, solve_small_groups, &solver, solver->schedule.group_count, 1);
}

static void take_stage(group_run *run)
{
    const abut_solver *solver = run->solver;
    const stage stage = solver->stage;
    const double start = abut_clock(solver);
    if (solver->deltas_set && (stage == STAGE_PUSH || stage == STAGE_BOUNCE))
        abut_run_pass(run, PASS_SEPARATE);
    switch (stage) {
    case STAGE_VELOCITIES:
        integrate_velocities(run, solver->substep);
        break;
    case STAGE_PUSH:
        abut_run_pass(run, PASS_PUSH);
        break;
    case STAGE_POSITIONS:
        integrate_positions(run);
        break;
    case STAGE_RELAX:
        abut_run_pass(run, PASS_RELAX);
        break;
    case STAGE_BOUNCE:
        bounce(run);
        break;
    default:
        finish(run);
        return;
    }
    (void)abut_lap(solver, start, &run->worker->tally.seconds[TIMER_SOLVE]);
}

static void take_first_stage(group_run *run)
{
    const double start = abut_clock(run->solver);
    prepare(run);
    (void)abut_lap(run->solver, start, &run->worker->tally.seconds[TIMER_PREPARE]);
}

void abut_run_stage(abut_solver *solver, bool first)
{
    const stage stage = solver->stage;
    abut_run_together(solver, solver->schedule.groups.items, first ? take_first_stage : take_stage);
    solver->deltas_set &= first || (stage != STAGE_PUSH && stage != STAGE_RELAX && stage != STAGE_BOUNCE);
}
