// The tick: its stages, and abut_solve, which runs them all.
#include "abut/stages.h"
#include "state.h"

void abut_reset_caches(abut_solver *solver)
{
    solver->pairs.changed = solver->pairs.links_changed = true;
    solver->schedule.valid = solver->bodies.records_valid = false;
}

static abut_status begin(abut_solver *solver, const abut_tick *given)
{
    abut_tick tick;
    TRY(abut_take_tick(solver, given, &tick));
    // An abandoned tick may have used up the bodies' motion before the contacts followed it.
    for (uint32_t slot = 1; (solver->stage == STAGE_SURVEYED || solver->stage == STAGE_LOOKED_UP) &&
                            slot < solver->contacts.count;
         slot++)
        solver->contacts.head.items[slot].state |=
            solver->contacts.head.items[slot].state & CONTACT_LIVE ? CONTACT_STALE : 0;
    if (solver->stage > STAGE_PAIRS && solver->stage < STAGE_DONE)
        abut_reset_caches(solver);

    solver->tick = tick;
    solver->step = abut_make_step(solver, &tick);
    solver->stage = STAGE_BODIES;
    solver->substep = 0;
    solver->deltas_set = false;
    bodies *bodies = &solver->bodies;
    bodies->now = &bodies->sets[bodies->last == bodies->sets];
    bodies->now->count = bodies->now->present = 0;
    solver->pairs.count = solver->pairs.mixture_count = solver->pairs.given_count = solver->pairs.link_count =
        0;
    solver->events.ready = 0;
    memset(solver->seconds, 0, sizeof solver->seconds);
    for (uint32_t i = 0; i < solver->options.workers; i++)
        solver->workers[i].tally = (tally){0};
    return ABUT_OK;
}

abut_status abut_begin(abut_solver *solver, const abut_tick *tick)
{
    RETURN_IN_PLAIN_MODE(solver, begin(solver, tick));
}

// A tick of no length hands its bodies back, and leaves all else as the last tick left it.
static abut_status pause_tick(abut_solver *solver)
{
    TRY(abut_reserve_rows(solver, solver->bodies.now->count, false));
    abut_match_rows(solver);
    solver->bodies.next = solver->bodies.now;
    solver->bodies.records_valid = false;
    return ABUT_OK;
}

static abut_status collide_contacts(abut_solver *solver)
{
    abut_collide_contacts(solver);
    solver->contacts.changes |= abut_sum_tallies(solver).contact_changes;
    return ABUT_OK;
}

static abut_status follow_strikes(abut_solver *solver)
{
    TRY(abut_smooth_seams(solver));
    TRY(abut_follow_strikes(solver));
    solver->contacts.changes |= solver->workers->tally.contact_changes;
    return ABUT_OK;
}

// Takes one step, if the tick is at it.
static abut_status take_step(abut_solver *solver, stage from, lead_fn step, timer timer)
{
    if (solver->stage != from)
        return ABUT_OK;
    const double start = abut_clock(solver);
    if (!is_paused(solver))
        TRY(step(solver));
    solver->stage = from + 1;
    (void)abut_lap(solver, start, &solver->seconds[timer]);
    return ABUT_OK;
}

static abut_status collide(abut_solver *solver)
{
    if (solver->stage == STAGE_BODIES) {
        TRY(abut_seal_bodies(solver));
        solver->stage = STAGE_PAIRS;
    }
    if (solver->stage == STAGE_PAIRS && is_paused(solver))
        TRY(pause_tick(solver));
    TRY(take_step(solver, STAGE_PAIRS, abut_commit_bodies, TIMER_INPUT));
    TRY(take_step(solver, STAGE_SURVEYED, abut_look_up_pairs, TIMER_TABLE));
    TRY(take_step(solver, STAGE_LOOKED_UP, collide_contacts, TIMER_COLLIDE));
    return take_step(solver, STAGE_CLIPPED, follow_strikes, TIMER_COLLIDE);
}

static abut_status schedule_groups(abut_solver *solver)
{
    abut_wake_islands(solver);
    return abut_make_schedule(solver, false);
}

static abut_status schedule_whole(abut_solver *solver)
{
    abut_wake_islands(solver);
    return abut_make_schedule(solver, true);
}

static abut_status rest(abut_solver *solver)
{
    abut_copy_unmoved_bodies(solver);
    abut_sleep_islands(solver);
    return ABUT_OK;
}

// Nothing may fail once the events are made, or abandoning the tick would lose them.
static abut_status tell(abut_solver *solver)
{
    const bool by_body = wants(solver, ABUT_REPORT_BODY_CONTACTS);
    if (by_body)
        TRY(abut_reserve_body_contacts(solver));
    TRY(abut_make_events(solver));
    if (by_body)
        abut_list_body_contacts(solver);
    return ABUT_OK;
}

static abut_status report(abut_solver *solver)
{
    if (solver->stage == STAGE_ADVANCED)
        solver->contacts.touches_due |= (abut_sum_tallies(solver).contact_flags & CONTACT_TOGGLED) != 0;
    TRY(take_step(solver, STAGE_ADVANCED, rest, TIMER_STORE));
    TRY(take_step(solver, STAGE_RESTED, tell, TIMER_STORE));
    return abut_warn_of_faults(solver);
}

static abut_status next_stage(abut_solver *solver)
{
    const stage stage = solver->stage;
    TRY(take_step(solver, STAGE_COLLIDED, schedule_whole, TIMER_SCHEDULE));
    if (stage <= STAGE_FINISH) {
        const double start = abut_clock(solver);
        if (!is_paused(solver))
            abut_run_stage(solver, stage == STAGE_COLLIDED);
        (void)abut_lap(solver, start, &solver->seconds[TIMER_SOLVE]);
        solver->stage =
            stage == STAGE_RELAX && ++solver->substep < solver->tick.substeps ? STAGE_VELOCITIES : stage + 1;
    }
    return stage >= STAGE_FINISH ? report(solver) : ABUT_OK;
}

static abut_status solve(abut_solver *solver)
{
    TRY(collide(solver));
    if (solver->stage == STAGE_COLLIDED) {
        // With no caller between the stages, each group of islands can take them all while it is in cache.
        TRY(take_step(solver, STAGE_COLLIDED, schedule_groups, TIMER_SCHEDULE));
        const double start = abut_clock(solver);
        if (!is_paused(solver))
            abut_solve_groups(solver);
        (void)abut_lap(solver, start, &solver->seconds[TIMER_SOLVE]);
        solver->stage = STAGE_ADVANCED;
    }
    while (solver->stage < STAGE_FINISH)
        TRY(next_stage(solver));
    return next_stage(solver);
}

static abut_status run_stages(abut_solver *solver, const char *call, stage first, stage last, lead_fn lead)
{
    TRY(abut_check_stage(solver, call, first, last));
    return abut_lead(solver, lead);
}

abut_status abut_solve(abut_solver *solver)
{
    return run_stages(solver, "abut_solve", STAGE_BODIES, STAGE_RESTED, solve);
}

abut_status abut_collide(abut_solver *solver)
{
    TRY(run_stages(solver, "abut_collide", STAGE_BODIES, STAGE_CLIPPED, collide));
    return abut_warn_of_faults(solver);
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
    return run_stages(solver, "abut_finish", STAGE_FINISH, STAGE_RESTED, next_stage);
}

void abut_drop_world(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    contacts *contacts = &solver->contacts;
    bodies->now = bodies->last;
    bodies->last->count = bodies->last->present = bodies->request_count = 0;
    bodies->table_fits_last = bodies->has_sleepers = bodies->rest_valid = false;
    if (contacts->capacity) {
        memset(contacts->head.items, 0, contacts->count * sizeof(contact_head));
        contacts->count = 1;
    }
    contacts->substep = 0;
    contacts->has_sensors = false;
    solver->pairs.count = solver->pairs.last_count = solver->pairs.kept_count = 0;
    solver->events.removed_count = solver->events.ready = 0;
    solver->schedule.jumps = 0;
    solver->schedule.jumps_met = 0;
    solver->stage = STAGE_IDLE;
    abut_reset_caches(solver);
}

abut_status abut_clear(abut_solver *solver)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    abut_drop_world(solver);
    solver->schedule.grouping_pause = 0;
    if (solver->contacts.capacity)
        abut_rebuild_table(&solver->contacts);
    return ABUT_OK;
}
