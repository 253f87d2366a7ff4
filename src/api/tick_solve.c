// The second half of a tick: from the manifolds to the new poses and the reports.
#include "bodies/results.h"
#include "composites/share.h"
#include "contacts/asleep.h"
#include "contacts/state.h"
#include "schedule/make.h"
#include "schedule/sleep.h"
#include "solve/joint_kernels.h"
#include "stacks/borrow.h"
#include "tick.h"

static schedule_view schedule_view_of(abut_solver *solver)
{
    return (schedule_view){&solver->env,    &solver->params,   solver->tasks.workers, &solver->pairs,
                           &solver->bodies, &solver->contacts, &solver->schedule};
}

static abut_status reserve_solve(abut_solver *solver, bool staged)
{
    const stacks_view stacking = {
        &solver->env,      &solver->params,   &solver->tasks,  &solver->bodies,
        &solver->contacts, &solver->schedule, &solver->stacks, jointed_rows(&solver->joints)};
    const solve_view solving = solve_view_of(solver);
    // Which members of a patch touch follows from its impulses.
    const bool keeps_impulses = wants(&solver->params, ABUT_REPORT_IMPULSES) || solver->merges.patch_count;
    TRY(abut_find_stacks(&stacking, solver->scratch));
    TRY(abut_borrow_inertia(&stacking, solver->scratch));
    TRY(abut_reserve_solve(&solving, report_count(&solver->params, &solver->pairs), keeps_impulses));
    TRY(staged ? abut_reserve_staging(&solving, &solver->staging, &solver->scratch)
               : abut_reserve_groups(&solving, &solver->scratch));
    return abut_steady_jointed_bodies(&solver->joints, &solver->params, &solver->bodies, solver->scratch);
}

static abut_status make_schedule(abut_solver *solver, bool staged)
{
    const schedule_view view = schedule_view_of(solver);
    uint32_t changes = 0;
    if (solver->bodies.has_sleepers && !solver->caches.at_rest)
        TRY(abut_wake_islands(&view, solver->scratch, &changes));
    abut_note_changes(solver, changes);
    const merge_view merging = merge_view_of(solver);
    // Patches depend on their contacts' colours, which a schedule that ran out of memory may have given.
    if (!solver->caches.patches)
        TRY(abut_merge_leaves(&merging, solver->scratch));
    solver->caches.patches = true;
    abut_note_changes(solver, abut_take_contact_changes(&solver->contacts));
    const bool same_schedule = solver->caches.schedule == SCHEDULE_CURRENT &&
                               solver->schedule.has_islands == (bool)solver->params.tick.sleep;
    // A repeat of this call after it runs out of memory takes the schedule for the same.
    solver->joint_plan.has_lanes &= same_schedule;
    const abut_status status = abut_make_schedule(&view, solver->caches.schedule, solver->scratch);
    solver->caches.schedule = status == ABUT_OK ? SCHEDULE_CURRENT : SCHEDULE_INVALID;
    TRY(status);
    TRY(abut_plan_joints(&(joint_plan_view){&solver->bodies, &solver->joints, &solver->schedule,
                                            solver->kernels->joints->bundle_floats, &solver->joint_plan},
                         solver->scratch));
    abut_lend_patches(&merging);
    const abut_status reserved = reserve_solve(solver, staged);
    if (reserved != ABUT_OK)
        abut_cancel_patches(&merging);
    return reserved;
}

static abut_status schedule_for_solve(abut_solver *solver) { return make_schedule(solver, false); }

static abut_status schedule_for_stages(abut_solver *solver) { return make_schedule(solver, true); }

static abut_status solve_groups(abut_solver *solver)
{
    const solve_view view = solve_view_of(solver);
    abut_solve_groups(&view);
    return ABUT_OK;
}

static abut_status share_patches(abut_solver *solver)
{
    const merge_view view = merge_view_of(solver);
    report_view solved = report_view_of(solver);
    solved.impulses = &solver->solve.impulses;
    abut_share_impulses(&view);
    for (uint32_t i = 0; i < solver->merges.patch_count; i++) {
        manifold_view patch;
        abut_view_patch(&solved, i, &patch);
        if (abut_share_loads(&view, &solver->merges.patches.items[i], patch.total.normal,
                             solver->solve.impulses.loads.items))
            abut_note_changes(solver, CHANGED_TOUCHES);
    }
    return ABUT_OK;
}

static abut_status fall_asleep(abut_solver *solver)
{
    const solve_view solved = solve_view_of(solver);
    const schedule_view view = schedule_view_of(solver);
    uint32_t changes = abut_solve_changes(&solved);
    solver->scratch = open_scope(&solver->arena);
    abut_copy_unmoved_bodies(&solver->bodies);
    abut_keep_motors_awake(&solver->joints, &solver->bodies);
    TRY(abut_sleep_islands(&view, solver->scratch, &changes));
    const merge_view merged = merge_view_of(solver);
    const lookup_view table = lookup_view_of(solver);
    if (changes & CHANGED_AWAKE_SET) {
        abut_note_sleeping_members(&merged);
        abut_note_shapes(&table, BODY_FELL_ASLEEP);
    }
    abut_note_changes(solver, changes);
    return ABUT_OK;
}

// Nothing may fail once the events are made, or abandoning the tick would lose them.
static abut_status make_reports(abut_solver *solver)
{
    const report_view view = report_view_of(solver);
    const bool by_body = wants(&solver->params, ABUT_REPORT_BODY_CONTACTS),
               touches_due =
                   !solver->caches.touches || (solver->contacts.has_sensors && !solver->caches.at_rest);
    if (by_body)
        TRY(abut_reserve_body_contacts(&solver->body_contacts, &view));
    TRY(abut_list_moved(&solver->moved, &view));
    TRY(abut_make_events(&solver->events, &view, &solver->contacts, touches_due, solver->scratch));
    solver->caches.touches = true;
    if (by_body && (touches_due || !solver->caches.body_contacts))
        abut_list_body_contacts(&solver->body_contacts, &view);
    solver->caches.body_contacts = by_body;
    abut_close_sleep_log(&solver->sleep_log, &solver->bodies, &solver->params);
    abut_follow_results(solver);
    return ABUT_OK;
}

static abut_status report(abut_solver *solver)
{
    TRY(advance(solver, STAGE_ADVANCED, share_patches, STAGE_SHARED, TIMER_REPORT));
    TRY(advance(solver, STAGE_SHARED, fall_asleep, STAGE_SLEPT, TIMER_REPORT));
    TRY(advance(solver, STAGE_SLEPT, make_reports, STAGE_DONE, TIMER_REPORT));
    return warn_of_faults(solver);
}

abut_status abut_run_next_stage(abut_solver *solver)
{
    const stage stage = solver->stage;
    TRY(advance(solver, STAGE_COLLIDED, schedule_for_stages, STAGE_VELOCITIES, TIMER_SCHEDULE));
    if (stage <= STAGE_FINISH) {
        const solve_view view = solve_view_of(solver);
        const double start = read_clock(&solver->params);
        const merge_view merged = merge_view_of(solver);
        if (!is_paused(&solver->params)) {
            abut_lend_patches(&merged);
            abut_take_next_stage(&view, &solver->staging);
        }
        (void)add_lap(&solver->params, start, &solver->seconds[TIMER_SOLVE]);
        solver->stage = stage == STAGE_RELAX && ++solver->substep < solver->params.tick.substeps
                            ? STAGE_VELOCITIES
                            : stage + 1;
    }
    return stage >= STAGE_FINISH ? report(solver) : ABUT_OK;
}

abut_status abut_run_solve(abut_solver *solver)
{
    TRY(abut_run_collide(solver));
    if (solver->stage == STAGE_COLLIDED) {
        TRY(advance(solver, STAGE_COLLIDED, schedule_for_solve, STAGE_VELOCITIES, TIMER_SCHEDULE));
        TRY(advance(solver, STAGE_VELOCITIES, solve_groups, STAGE_ADVANCED, TIMER_SOLVE));
    }
    // The caller may have run some of the public stages.
    while (solver->stage < STAGE_FINISH)
        TRY(abut_run_next_stage(solver));
    return abut_run_next_stage(solver);
}
