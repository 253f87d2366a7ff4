// The calls that begin a tick, run its stages and abandon it.
#include "tick.h"
#include "abut/stages.h"
#include "bodies/input.h"
#include "bodies/sleep.h"
#include "composites/share.h"
#include "contacts/state.h"
#include "contacts/table.h"
#include "kept/mirror.h"
#include "recorded.h"

typedef struct stage_call {
    abut_solver *solver;
    stage_fn work;
} stage_call;

static abut_status lead_stages(void *context)
{
    const stage_call *call = context;
    return call->work(call->solver);
}

// Between prepare and finish a call works only on the open groups.
static uint32_t work_ahead(const abut_solver *solver)
{
    if (solver->stage < STAGE_VELOCITIES || solver->stage >= STAGE_FINISH)
        return solver->pairs.count + solver->bodies.now->count;
    const uint64_t awake = solver->schedule.awake_count, open = solver->staging.open_bodies;
    return is_paused(&solver->params) ? 0
                                      : (uint32_t)(open + open * solver->schedule.solved_count / (awake + 1));
}

static abut_status run_stages(abut_solver *solver, const char *call, stage first, stage last, stage_fn work)
{
    TRY(abut_check_stage(solver, call, first, last));
    if (solver->stage <= STAGE_COLLIDED)
        IF_RECORDING(solver, abut_write_input(solver->recorder));
    const abut_status status =
        abut_lead(&solver->tasks, work_ahead(solver), lead_stages, &(stage_call){solver, work});
    IF_RECORDING(solver, abut_record_stage(solver->recorder, call, status, solver->stage == STAGE_DONE));
    return status;
}

static abut_status begin(abut_solver *solver, const abut_tick *given)
{
    const bool had_kept = solver->params.tick.keep_bodies && !is_paused(&solver->params);
    TRY(abut_take_tick(solver, given, &solver->params));
    if (had_kept && solver->stage >= STAGE_CHECKED && solver->stage < STAGE_DONE)
        abut_postpone_waking(&solver->bodies);
    // An abandoned tick may have used up the bodies' motion before the contacts followed it.
    if (solver->stage >= STAGE_CHECKED && solver->stage <= STAGE_LOOKED_UP)
        abut_expire_manifolds(&solver->contacts);
    if (solver->stage > STAGE_PAIRS && solver->stage < STAGE_DONE)
        abut_note_changes(solver, CHANGED_WORLD);

    const merge_view merged = merge_view_of(solver);
    abut_share_impulses(&merged);
    drop_patches(&solver->merges);

    solver->stage = STAGE_BODIES;
    solver->substep = 0;
    solver->finder.searched = false;
    solver->caches.patches = false;
    solver->scratch = open_scope(&solver->arena);
    solver->counts = (collide_counts){0};
    memset(solver->seconds, 0, sizeof solver->seconds);
    solver->tasks.timed = wants(&solver->params, ABUT_REPORT_TIMES);
    solver->tasks.shared_seconds = 0;
    abut_open_bodies(&solver->bodies);
    count_tick(&solver->keeper);
    solver->moved.count = 0;
    open_pairs(&solver->pairs);
    open_joints(&solver->joints);
    drop_events(&solver->events, false);
    return ABUT_OK;
}

abut_status abut_begin(abut_solver *solver, const abut_tick *tick)
{
    RETURN_RECORDED(solver, begin(solver, tick), abut_record_begin(solver->recorder));
}

abut_status abut_solve(abut_solver *solver)
{
    return run_stages(solver, "abut_solve", STAGE_BODIES, STAGE_SLEPT, abut_run_solve);
}

abut_status abut_collide(abut_solver *solver)
{
    TRY(run_stages(solver, "abut_collide", STAGE_BODIES, STAGE_EXTENDED, abut_run_collide));
    return warn_of_faults(solver);
}

abut_status abut_prepare(abut_solver *solver)
{
    return run_stages(solver, "abut_prepare", STAGE_COLLIDED, STAGE_COLLIDED, abut_run_next_stage);
}

abut_status abut_integrate_velocities(abut_solver *solver)
{
    return run_stages(solver, "abut_integrate_velocities", STAGE_VELOCITIES, STAGE_VELOCITIES,
                      abut_run_next_stage);
}

abut_status abut_push(abut_solver *solver)
{
    return run_stages(solver, "abut_push", STAGE_PUSH, STAGE_PUSH, abut_run_next_stage);
}

abut_status abut_integrate_positions(abut_solver *solver)
{
    return run_stages(solver, "abut_integrate_positions", STAGE_POSITIONS, STAGE_POSITIONS,
                      abut_run_next_stage);
}

abut_status abut_relax(abut_solver *solver)
{
    return run_stages(solver, "abut_relax", STAGE_RELAX, STAGE_RELAX, abut_run_next_stage);
}

abut_status abut_bounce(abut_solver *solver)
{
    return run_stages(solver, "abut_bounce", STAGE_BOUNCE, STAGE_BOUNCE, abut_run_next_stage);
}

abut_status abut_finish(abut_solver *solver)
{
    return run_stages(solver, "abut_finish", STAGE_FINISH, STAGE_SLEPT, abut_run_next_stage);
}

void abut_drop_rows(abut_solver *solver)
{
    abut_clear_bodies(&solver->bodies);
    clear_pairs(&solver->pairs);
    abut_clear_joints(&solver->joints);
    abut_clear_routes(&solver->routes, &solver->shapes);
    abut_clear_expansions(&solver->expansions, &solver->shapes);
    abut_clear_contacts(&solver->contacts);
    drop_patches(&solver->merges);
    abut_reset_schedule(&solver->schedule);
    drop_events(&solver->events, true);
    solver->stage = STAGE_IDLE;
    solver->scratch = open_scope(&solver->arena);
    abut_note_changes(solver, CHANGED_WORLD);
}

void abut_drop_world(abut_solver *solver)
{
    abut_drop_rows(solver);
    abut_clear_checkpoints(&solver->checkpoints, &solver->keeper.store);
    abut_clear_keeper(&solver->keeper);
    abut_clear_sleep_log(&solver->sleep_log);
}

abut_status abut_clear(abut_solver *solver)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    abut_drop_world(solver);
    solver->finder.fate = WORLD_CLEARED;
    IF_RECORDING(solver, abut_record_clear(solver->recorder));
    return ABUT_OK;
}
