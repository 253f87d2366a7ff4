// The tick: it runs the stages, hands each the views that it needs, and passes on what they changed.
#include "abut/stages.h"
#include "bodies/check.h"
#include "bodies/ids.h"
#include "bodies/input.h"
#include "bodies/remap.h"
#include "bodies/results.h"
#include "bodies/sleep.h"
#include "collide/collide.h"
#include "composites/expand.h"
#include "composites/loads.h"
#include "composites/share.h"
#include "contacts/asleep.h"
#include "contacts/culled.h"
#include "contacts/input.h"
#include "contacts/lookup.h"
#include "contacts/reorder.h"
#include "contacts/state.h"
#include "contacts/table.h"
#include "contacts/unload.h"
#include "contacts/validate.h"
#include "kept/mirror.h"
#include "recorded.h"
#include "report/faults.h"
#include "schedule/make.h"
#include "schedule/sleep.h"
#include "solve/joint_kernels.h"
#include "stacks/borrow.h"

static collide_view collide_view_of(abut_solver *solver)
{
    return (collide_view){&solver->env,    &solver->params, &solver->kernels->collide, &solver->shapes,
                          &solver->bodies, &solver->pairs,  &solver->contacts,         NULL};
}

static schedule_view schedule_view_of(abut_solver *solver)
{
    return (schedule_view){&solver->env,    &solver->params,   solver->tasks.workers, &solver->pairs,
                           &solver->bodies, &solver->contacts, &solver->schedule};
}

static unload_view unload_view_of(abut_solver *solver)
{
    return (unload_view){&solver->params, &solver->bodies, &solver->contacts};
}

// Contacts that are about to end have events to leave, and sleepers to wake.
static abut_status announce_ends(abut_solver *solver, slot_list ending, const id_map *lost)
{
    const report_view view = report_view_of(solver);
    TRY(abut_note_removals(&solver->events, &view, ending));
    abut_disturb_held(&solver->bodies, &solver->contacts, ending, lost);
    return ABUT_OK;
}

static abut_status move_rows(abut_solver *solver, scope scratch)
{
    row_map map;
    slot_list orphans;
    TRY(abut_map_rows(&solver->bodies, &scratch, &map));
    TRY(abut_list_orphans(&solver->contacts, map.new_row, &scratch, &orphans));
    const unload_view loads = unload_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_ending(&loads, orphans, true, &scratch, &eased));
    TRY(announce_ends(solver, orphans, NULL));
    abut_move_contact_rows(&solver->contacts, &solver->pairs, map.new_row, orphans);
    abut_move_rows(&solver->bodies, &map);
    abut_note_changes(solver, CHANGED_ROW_MAP);
    return ABUT_OK;
}

static abut_status gather_kept(abut_solver *solver)
{
    const abut_tick *tick = &solver->params.tick;
    const keep_view view = {&solver->params, &solver->keeper, &solver->pairs, &solver->contacts,
                            &solver->joints};
    const bool with_sleep =
        tick->sleep || tick->keep_bodies || solver->bodies.has_sleepers || solver->contacts.lost_count;
    TRY(abut_reserve_contacts(&solver->contacts, 1, with_sleep ? WITH_SLEEP : 0U, NULL));
    TRY(abut_index_lost_shapes(&solver->contacts, &solver->keeper.lost));
    uint32_t changes = 0;
    const abut_status status = abut_gather_kept(&view, solver->scratch, &changes);
    abut_note_changes(solver, changes);
    return status;
}

static abut_status check_bodies(abut_solver *solver)
{
    TRY(abut_open_sleep_log(&solver->sleep_log, &solver->bodies, &solver->params));
    TRY(abut_reserve_check(&solver->bodies, &solver->params));
    const unload_view loads = unload_view_of(solver);
    scope scratch = solver->scratch;
    unloading forgotten = {0};
    if (solver->bodies.request_count)
        TRY(abut_open_unloading(&loads, &scratch, &forgotten));
    // The rows must not move twice, so nothing may fail after this.
    if (!solver->bodies.same_rows)
        TRY(move_rows(solver, scratch));
    const uint32_t changes =
        abut_check_bodies(&solver->bodies, &solver->params, &solver->tasks, solver->caches.body_records);
    solver->caches.body_records = solver->caches.at_rest = true;
    drop_rollbacks(&solver->keeper);
    abut_note_changes(solver, changes);
    if (forgotten.view && changes & CHANGED_BODY_HISTORY)
        abut_unload_forgotten(&forgotten);
    if (changes & (CHANGED_BODY_HISTORY | CHANGED_DYNAMIC_SET | CHANGED_MASSES))
        abut_follow_body_changes(&solver->contacts, &solver->bodies);
    return ABUT_OK;
}

// For islands and sleep, each joint is a link.
static abut_status match_joints(abut_solver *solver)
{
    const joints *joints = &solver->joints;
    uint32_t changes = 0;
    TRY(abut_match_joints(&solver->joints, &solver->bodies, solver->caches.joint_bodies, solver->scratch,
                          &changes));
    abut_note_changes(solver, changes);
    solver->caches.joint_bodies = true;
    return joints->tie_count
               ? abut_append_rows_as_links(&solver->pairs, joints->ties.items, joints->tie_count)
               : ABUT_OK;
}

static expand_view expand_view_of(abut_solver *solver, const collide_view *collide)
{
    return (expand_view){collide,         solver->kernels->find_reaches,
                         &solver->shapes, &solver->bodies,
                         &solver->pairs,  &solver->expansions};
}

static route_view route_view_of(abut_solver *solver, const collide_view *collide)
{
    return (route_view){collide, solver->kernels->routes, &solver->shapes, &solver->pairs, &solver->routes};
}

static abut_status cull_pairs(abut_solver *solver, const collide_view *view, scope scratch)
{
    const route_view routing = route_view_of(solver, view);
    culling found;
    TRY(abut_cull_pairs(view, solver->caches.at_rest, &scratch, &found));
    TRY(abut_route_composites(&routing, &found, scratch));
    return abut_mark_culled(&solver->pairs, found.bits, found.bits ? solver->pairs.submitted : 0);
}

static abut_status expand_pairs(abut_solver *solver)
{
    const collide_view collide = collide_view_of(solver);
    const expand_view view = expand_view_of(solver, &collide);
    const merge_view merged = merge_view_of(solver);
    abut_rescale_impulses(&solver->contacts, &solver->bodies, solver->params.h);
    TRY(abut_note_loads(&merged, solver->scratch));
    TRY(cull_pairs(solver, &collide, solver->scratch));
    return abut_expand_pairs(&view, solver->scratch);
}

static abut_status find_contacts(abut_solver *solver)
{
    const bool new_list = needs_look_up(&solver->pairs);
    abut_note_changes(solver, abut_take_link_changes(&solver->pairs) | (new_list ? CHANGED_PAIRS : 0U));
    if (!new_list && (solver->caches.at_rest || solver->pairs.kept_count == 0))
        return ABUT_OK;

    const lookup_view view = lookup_view_of(solver);
    scope scratch = solver->scratch;
    absent_contacts absent;
    TRY(new_list ? abut_look_up_pairs(&view, &scratch, &absent) : abut_review_kept(&view, &scratch, &absent));
    if (solver->contacts.lost_count)
        abut_end_shapeless(&solver->contacts, &solver->keeper.lost, &absent);
    const unload_view loads = unload_view_of(solver);
    const merge_view merged = merge_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_ending(&loads, absent.ending, false, &scratch, &eased));
    abut_drop_noted_loads(&merged, eased);
    TRY(announce_ends(solver, absent.ending, &solver->keeper.lost));
    abut_settle_absent(&view, &absent);
    if (solver->contacts.lost_count)
        abut_drop_lost_shapes(&view);
    solver->caches.dynamic_set |= new_list;
    return ABUT_OK;
}

static abut_status look_up_pairs(abut_solver *solver)
{
    const schedule *schedule = &solver->schedule;
    if (abut_weigh_reordering(&solver->schedule, solver->contacts.count) ||
        abut_is_sparse(&solver->contacts, solver->pairs.count)) {
        TRY(abut_reorder_contacts(&solver->contacts, &solver->pairs, schedule->lane_slot.items,
                                  schedule->lane_count, solver->scratch));
        abut_note_changes(solver, CHANGED_SLOTS);
    }
    return find_contacts(solver);
}

static abut_status clip_pairs(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    VALIDATE(abut_validate_table(&solver->contacts, &solver->pairs, &solver->bodies));
    if (!solver->caches.at_rest)
        abut_collide_contacts(&view, &solver->tasks, &solver->counts);
    return ABUT_OK;
}

static abut_status unload_releasing(abut_solver *solver, scope scratch)
{
    const unload_view view = unload_view_of(solver);
    const merge_view merged = merge_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_releasing(&view, &scratch, &eased));
    abut_drop_noted_loads(&merged, eased);
    solver->counts.releasing = false;
    return ABUT_OK;
}

static abut_status smooth_seams(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    if (solver->counts.releasing)
        TRY(unload_releasing(solver, solver->scratch));
    return solver->counts.contact_flags & CONTACT_ON_TILE ? abut_smooth_seams(&view, solver->scratch)
                                                          : ABUT_OK;
}

// The new paths stay in temporary memory for the next two stages.
static abut_status follow_hard_hits(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    const lookup_view table = lookup_view_of(solver);
    scope scratch = solver->scratch;
    solver->hits = (hard_hits){0};
    if (solver->counts.contact_flags & CONTACT_HARD_HIT)
        TRY(abut_follow_hard_hits(&view, &table, &scratch, &solver->counts, &solver->hits));
    solver->scratch = scratch;
    return ABUT_OK;
}

// A new path may lead to leaves that the first search did not find.
static abut_status find_late_leaves(abut_solver *solver)
{
    collide_view view = collide_view_of(solver);
    const route_view routing = route_view_of(solver, &view);
    const expand_view expanding = expand_view_of(solver, &view);
    view.path_changes = solver->hits.paths.sum;
    solver->has_late_leaves = false;
    if (!solver->hits.changed || !solver->pairs.has_composites)
        return ABUT_OK;
    TRY(abut_route_after_hits(&routing, &solver->hits, solver->scratch));
    return abut_expand_after_hits(&expanding, solver->scratch, &solver->has_late_leaves);
}

static abut_status follow_late_leaves(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    const lookup_view table = lookup_view_of(solver);
    const expand_view expanding = expand_view_of(solver, &view);
    if (solver->has_late_leaves) {
        scope scratch = solver->scratch;
        slot_list late;
        bool looked_up = false;
        TRY(abut_look_up_late_leaves(&table, &looked_up));
        TRY(looked_up ? ABUT_OK : find_contacts(solver));
        TRY(abut_list_late_leaves(&expanding, &scratch, &late));
        TRY(abut_follow_late_hits(&view, &table, scratch, &solver->counts, &solver->hits, late));
    }
    solver->scratch = open_scope(&solver->arena);
    return ABUT_OK;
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

typedef abut_status (*stage_fn)(abut_solver *solver);

// If the tick is at `from`, does the work that takes it to `to`. A tick of no length skips the work.
static abut_status advance(abut_solver *solver, stage from, stage_fn work, stage to, timer timer)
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

static abut_status run_collide(abut_solver *solver)
{
    if (solver->stage == STAGE_BODIES) {
        TRY(abut_close_bodies(solver));
        solver->stage = STAGE_PAIRS;
    }
    if (solver->stage == STAGE_PAIRS && is_paused(&solver->params)) {
        TRY(abut_pass_bodies_through(&solver->bodies));
        abut_note_changes(solver, CHANGED_INPUT_SET);
    }
    TRY(advance(solver, STAGE_PAIRS, gather_kept, STAGE_GATHERED, TIMER_INPUT));
    close_rows(&solver->keeper);
    TRY(advance(solver, STAGE_GATHERED, check_bodies, STAGE_CHECKED, TIMER_INPUT));
    TRY(advance(solver, STAGE_CHECKED, match_joints, STAGE_JOINED, TIMER_TABLE));
    TRY(advance(solver, STAGE_JOINED, expand_pairs, STAGE_EXPANDED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_EXPANDED, look_up_pairs, STAGE_LOOKED_UP, TIMER_TABLE));
    TRY(advance(solver, STAGE_LOOKED_UP, clip_pairs, STAGE_CLIPPED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_CLIPPED, smooth_seams, STAGE_SMOOTHED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_SMOOTHED, follow_hard_hits, STAGE_FOLLOWED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_FOLLOWED, find_late_leaves, STAGE_EXTENDED, TIMER_COLLIDE));
    return advance(solver, STAGE_EXTENDED, follow_late_leaves, STAGE_COLLIDED, TIMER_COLLIDE);
}

static abut_status warn_of_faults(const abut_solver *solver)
{
    const report_view view = report_view_of(solver);
    return abut_warn_of_faults(&view);
}

static abut_status report(abut_solver *solver)
{
    TRY(advance(solver, STAGE_ADVANCED, share_patches, STAGE_SHARED, TIMER_REPORT));
    TRY(advance(solver, STAGE_SHARED, fall_asleep, STAGE_SLEPT, TIMER_REPORT));
    TRY(advance(solver, STAGE_SLEPT, make_reports, STAGE_DONE, TIMER_REPORT));
    return warn_of_faults(solver);
}

// Runs the public stage that is due.
static abut_status next_stage(abut_solver *solver)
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

static abut_status solve(abut_solver *solver)
{
    TRY(run_collide(solver));
    if (solver->stage == STAGE_COLLIDED) {
        TRY(advance(solver, STAGE_COLLIDED, schedule_for_solve, STAGE_VELOCITIES, TIMER_SCHEDULE));
        TRY(advance(solver, STAGE_VELOCITIES, solve_groups, STAGE_ADVANCED, TIMER_SOLVE));
    }
    // The caller may have run some of the public stages.
    while (solver->stage < STAGE_FINISH)
        TRY(next_stage(solver));
    return next_stage(solver);
}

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
    return run_stages(solver, "abut_solve", STAGE_BODIES, STAGE_SLEPT, solve);
}

abut_status abut_collide(abut_solver *solver)
{
    TRY(run_stages(solver, "abut_collide", STAGE_BODIES, STAGE_EXTENDED, run_collide));
    return warn_of_faults(solver);
}

abut_status abut_prepare(abut_solver *solver)
{
    return run_stages(solver, "abut_prepare", STAGE_COLLIDED, STAGE_COLLIDED, next_stage);
}

abut_status abut_integrate_velocities(abut_solver *solver)
{
    return run_stages(solver, "abut_integrate_velocities", STAGE_VELOCITIES, STAGE_VELOCITIES, next_stage);
}

abut_status abut_push(abut_solver *solver)
{
    return run_stages(solver, "abut_push", STAGE_PUSH, STAGE_PUSH, next_stage);
}

abut_status abut_integrate_positions(abut_solver *solver)
{
    return run_stages(solver, "abut_integrate_positions", STAGE_POSITIONS, STAGE_POSITIONS, next_stage);
}

abut_status abut_relax(abut_solver *solver)
{
    return run_stages(solver, "abut_relax", STAGE_RELAX, STAGE_RELAX, next_stage);
}

abut_status abut_bounce(abut_solver *solver)
{
    return run_stages(solver, "abut_bounce", STAGE_BOUNCE, STAGE_BOUNCE, next_stage);
}

abut_status abut_finish(abut_solver *solver)
{
    return run_stages(solver, "abut_finish", STAGE_FINISH, STAGE_SLEPT, next_stage);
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
