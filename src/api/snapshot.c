// The calls that save and restore.
#include "abut/snapshot.h"
#include "contacts/table.h"
#include "finder/proxies.h"
#include "kept/mirror.h"
#include "recorded.h"

#include <inttypes.h>

static abut_status save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes)
{
    if (!bytes)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_save: bytes is null");
    TRY(abut_check_between_ticks(solver, "abut_save"));
    const save_view view = save_view_of(solver);
    const sections sections = abut_plan_snapshot(&view);
    *bytes = (size_t)sections.bytes;
    if (!buffer)
        return ABUT_OK;
    if (capacity < sections.bytes)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT,
                         "abut_save: the snapshot has %llu bytes, and the buffer %llu",
                         (unsigned long long)sections.bytes, (unsigned long long)capacity);
    abut_write_snapshot(&view, &sections, buffer);
    abut_seal_snapshot(&solver->env, &sections, buffer);
    return ABUT_OK;
}

abut_status abut_save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes)
{
    RETURN_IN_PLAIN_MODE(solver, save(solver, buffer, capacity, bytes));
}

static load_view load_view_of(abut_solver *solver)
{
    return (load_view){&solver->bodies, &solver->contacts, &solver->expansions, &solver->joints,
                       &solver->tables->codec};
}

static abut_status restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    if (!buffer)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_restore: buffer is null");
    // A refusal must leave an open tick as it was, so this keeps clear of its workspaces.
    scope scratch = solver->scratch;
    opened_snapshot snapshot;
    TRY(abut_open_snapshot(&solver->env, buffer, bytes, &scratch, &snapshot));
    const load_view view = load_view_of(solver);
    TRY(abut_reserve_snapshot(&snapshot, &view));
    abut_drop_world(solver);
    abut_load_snapshot(&snapshot, &view);
    solver->finder.fate = WORLD_RESTORED;
    return ABUT_OK;
}

abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    RETURN_RECORDED(solver, restore(solver, buffer, bytes),
                    abut_record_restore(solver->recorder, buffer, bytes));
}

static abut_status save_checkpoint(abut_solver *solver, uint64_t name, uint32_t depth)
{
    TRY(abut_check_between_ticks(solver, "abut_save_checkpoint"));
    if (depth < 1 || depth > ABUT_MAX_CHECKPOINTS)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "abut_save_checkpoint: depth is %u, outside 1 to %d", depth, ABUT_MAX_CHECKPOINTS);
    const save_view view = save_view_of(solver);
    return abut_add_checkpoint(&solver->checkpoints, &view, &solver->keeper.store, name, depth);
}

abut_status abut_save_checkpoint(abut_solver *solver, uint64_t name, uint32_t depth)
{
    RETURN_RECORDED(solver, save_checkpoint(solver, name, depth),
                    abut_record_checkpoint(solver->recorder, name, depth));
}

static abut_status restore_checkpoint(abut_solver *solver, uint64_t name)
{
    const checkpoint *target = abut_find_checkpoint(&solver->checkpoints, name);
    if (!target)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "abut_restore_checkpoint: none of the solver's %u checkpoints is named %" PRIu64,
                         solver->checkpoints.count, name);
    const opened_snapshot snapshot = open_held(&target->snapshot);
    const load_view view = load_view_of(solver);
    TRY(abut_reserve_snapshot(&snapshot, &view));
    TRY(abut_note_rollback(&solver->keeper, target->first_edit));
    abut_drop_rows(solver);
    abut_clear_sleep_log(&solver->sleep_log);
    abut_rewind_to(&solver->checkpoints, &solver->keeper.store, target);
    abut_load_snapshot(&snapshot, &view);
    solver->finder.fate = WORLD_RESTORED;
    return ABUT_OK;
}

abut_status abut_restore_checkpoint(abut_solver *solver, uint64_t name)
{
    RETURN_RECORDED(solver, restore_checkpoint(solver, name), abut_record_rollback(solver->recorder, name));
}

abut_status abut_drop_checkpoints(abut_solver *solver)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    abut_clear_checkpoints(&solver->checkpoints, &solver->keeper.store);
    IF_RECORDING(solver, abut_record_dropped_checkpoints(solver->recorder));
    return ABUT_OK;
}

// Replaces the world's memory with as much as a snapshot of it needs.
static abut_status reload(abut_solver *solver, const opened_snapshot *snapshot)
{
    bodies fitting_bodies = {0};
    contacts fitting_contacts = {0};
    expansions fitting_expansions = {0};
    joints fitting_joints = {.env = &solver->env};
    abut_init_bodies(&fitting_bodies, &solver->env, &solver->kernels->bodies);
    abut_init_contacts(&fitting_contacts, &solver->env, solver->kernels->contacts, solver->tables->unpack);
    const abut_status status =
        abut_reserve_snapshot(snapshot, &(load_view){&fitting_bodies, &fitting_contacts, &fitting_expansions,
                                                     &fitting_joints, NULL});
    if (status != ABUT_OK) {
        abut_release_bodies(&fitting_bodies);
        abut_release_contacts(&fitting_contacts);
        abut_release_joints(&fitting_joints);
        abut_release_expansions(&fitting_expansions, &solver->shapes);
        return status;
    }
    // End events that an abandoned tick left for the next are not in a snapshot.
    const events waiting = solver->events.removed_count ? solver->events : (events){0};
    if (waiting.removed_count)
        solver->events = (events){0};
    abut_drop_rows(solver);
    abut_release_world(solver);
    solver->events = waiting;
    solver->bodies = fitting_bodies;
    solver->contacts = fitting_contacts;
    solver->joints = fitting_joints;
    solver->expansions = fitting_expansions;
    abut_init_world(solver);
    abut_note_changes(solver, CHANGED_WORLD);
    const load_view view = load_view_of(solver);
    abut_load_snapshot(snapshot, &view);
    return ABUT_OK;
}

static abut_status trim(abut_solver *solver)
{
    TRY(abut_check_between_ticks(solver, "abut_trim"));
    abut_trim_checkpoints(&solver->checkpoints, &solver->env);
    abut_trim_sleep_log(&solver->sleep_log, &solver->env);
    TRY(abut_trim_finder(&solver->env, &solver->finder, solver->scratch));
    if (solver->checkpoints.count == 0)
        TRY(abut_trim_store(&solver->keeper.store));
    const save_view view = save_view_of(solver);
    held_snapshot held = {0};
    TRY(abut_hold_snapshot(&held, &view));
    const opened_snapshot snapshot = open_held(&held);
    const abut_status status = reload(solver, &snapshot);
    RELEASE(&solver->env, held.bytes);
    return status;
}

abut_status abut_trim(abut_solver *solver)
{
    RETURN_RECORDED(solver, trim(solver), abut_record_call(solver->recorder, RECORD_TRIM));
}
