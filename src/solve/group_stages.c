#include "group_stages.h"
#include "bodies/results.h"
#include "joint_passes.h"
#include "joints/joints.h"
#include "passes.h"
#include "sweeps.h"
#include "workspace.h"

static void integrate(const group_run *run, const slice *slice, substep_kernel *kernel, uint32_t substep)
{
    const size_t floats = (size_t)MAX_LANES * run->view->env->dimension->motion_floats;
    const block_range bodies = slice->bodies, others = slice->others;
    kernel(run->space, bodies.begin * floats, (bodies.end - bodies.begin) * floats, run->view->params->h,
           substep);
    kernel(run->space, others.begin * floats, (others.end - others.begin) * floats, run->view->params->h,
           substep);
}

static void accelerate_slice(const group_run *run, const slice *slice, uint32_t substep)
{
    const workspace *space = run->space;
    const size_t floats = (size_t)MAX_LANES * run->view->env->dimension->motion_floats,
                 first = slice->bodies.begin * floats;
    // Whatever changes a velocity from here on, a joint too, is a force for the stacks to bear.
    if (abut_sweeps_in(run, substep))
        memcpy(space->before + first, (substep == 0 ? space->saved : space->velocity) + first,
               (slice->bodies.end * floats - first) * sizeof(float));
    integrate(run, slice, run->view->kernels->integrate_velocities, substep);
}

static void move_slice(const group_run *run, const slice *slice, uint32_t substep)
{
    integrate(run, slice, run->view->kernels->integrate_positions, substep);
}

static void finish_slice(const group_run *run, const slice *slice, uint32_t unused)
{
    (void)unused;
    const solve_view *view = run->view;
    double *seconds = run->worker->seconds;
    double now = read_clock(view->params);
    abut_run_slice(run, slice, PASS_STORE);
    now = add_lap(view->params, now, &seconds[SOLVE_TIMER_STORE]);

    const uint32_t first = slice->bodies.begin * MAX_LANES,
                   end = at_most(slice->bodies.end * MAX_LANES, run->group->body_count);
    if (first < end) {
        const size_t motion = (size_t)first * view->env->dimension->motion_floats;
        const solved_bodies solved = {view->schedule->body_row.items + run->group->first_body + first,
                                      run->space->velocity + motion, run->space->delta + motion,
                                      run->space->mass + (size_t)first * view->env->dimension->mass_floats,
                                      end - first};
        abut_advance_bodies(view->bodies, view->params, &solved, jointed_rows(view->joints));
    }
    (void)add_lap(view->params, now, &seconds[SOLVE_TIMER_ADVANCE]);
}

static void prepare(group_run *run)
{
    abut_load_group(run);
    abut_run_pass(run, PASS_PREPARE);
    abut_run_joints(run, JOINTS_PREPARE);
}

static void integrate_velocities(group_run *run, uint32_t substep)
{
    abut_run_job(run, accelerate_slice, substep);
    if (!redoes_warm_start(substep))
        return;
    abut_run_pass(run, PASS_WARM_START);
    abut_run_joints(run, JOINTS_WARM_START);
}

// The contacts come last, so that they have the last word where the two disagree.
static void push(group_run *run, uint32_t substep)
{
    abut_run_joints(run, JOINTS_PUSH);
    abut_sweep_loads(run, substep);
    abut_run_pass(run, PASS_PUSH);
}

static void relax(group_run *run)
{
    abut_run_joints(run, JOINTS_RELAX);
    abut_run_pass(run, PASS_RELAX);
    abut_forget_jolts(run);
}

static void integrate_positions(group_run *run)
{
    abut_run_job(run, move_slice, 0);
    if (run->group->floats[PIECE_RARE])
        abut_run_pass(run, PASS_UNDO_PUSH);
}

static void bounce(group_run *run)
{
    const schedule *schedule = run->view->schedule;
    if (!schedule->bounces || !run->group->floats[PIECE_RARE])
        return;
    if (schedule->has_relays)
        abut_run_pass(run, PASS_WITHDRAW);
    for (uint32_t i = 0; i < BOUNCE_PASSES; i++)
        abut_run_pass(run, PASS_BOUNCE);
    for (uint32_t i = 0; schedule->has_relays && i < RELAY_PASSES; i++)
        abut_run_pass(run, PASS_RELAY);
}

static void finish(group_run *run)
{
    abut_run_joints(run, JOINTS_STORE);
    const double start = read_clock(run->view->params);
    abut_project_stacks(run);
    (void)add_lap(run->view->params, start, &run->worker->seconds[SOLVE_TIMER_SUBSTEPS]);
    abut_run_job(run, finish_slice, 0);
}

void abut_solve_group(group_run *run, uint32_t unused)
{
    (void)unused;
    double *seconds = run->worker->seconds;
    double now = read_clock(run->view->params);
    prepare(run);
    now = add_lap(run->view->params, now, &seconds[SOLVE_TIMER_PREPARE]);
    for (uint32_t substep = 0; substep < run->view->params->tick.substeps; substep++) {
        integrate_velocities(run, substep);
        push(run, substep);
        integrate_positions(run);
        relax(run);
    }
    bounce(run);
    (void)add_lap(run->view->params, now, &seconds[SOLVE_TIMER_SUBSTEPS]);
    finish(run);
}

void abut_solve_small_group(const solve_view *view, const group *group, solve_worker *worker)
{
    const workspace space = abut_lay_out_workspace(view, group, worker->memory);
    abut_solve_group(&(group_run){view, group, &space, .worker = worker}, 0);
}

void abut_take_stage(group_run *run, solve_stage stage, uint32_t substep, bool deltas_set)
{
    const double start = read_clock(run->view->params);
    if (deltas_set && (stage == SOLVE_PUSH || stage == SOLVE_BOUNCE))
        abut_run_pass(run, PASS_SEPARATE);
    if (deltas_set && stage == SOLVE_PUSH)
        abut_run_joints(run, JOINTS_SEPARATE);
    switch (stage) {
    case SOLVE_PREPARE:
        prepare(run);
        break;
    case SOLVE_VELOCITIES:
        integrate_velocities(run, substep);
        break;
    case SOLVE_PUSH:
        push(run, substep);
        break;
    case SOLVE_POSITIONS:
        integrate_positions(run);
        break;
    case SOLVE_RELAX:
        relax(run);
        break;
    case SOLVE_BOUNCE:
        bounce(run);
        break;
    case SOLVE_FINISH:
        finish(run);
        return;
    }
    (void)add_lap(run->view->params, start,
                  &run->worker->seconds[stage == SOLVE_PREPARE ? SOLVE_TIMER_PREPARE : SOLVE_TIMER_SUBSTEPS]);
}
