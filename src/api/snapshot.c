// The calls that save and restore.
#include "abut/snapshot.h"
#include "solver.h"

abut_status abut_save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!bytes)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_save: bytes is null");
    if (solver->stage != STAGE_IDLE)
        TRY(abut_check_stage(solver, "abut_save", STAGE_DONE, STAGE_DONE));
    const sections sections =
        abut_plan_snapshot(&solver->bodies, &solver->contacts, &solver->expansions, &solver->tables->codec);
    *bytes = (size_t)sections.bytes;
    if (!buffer)
        return ABUT_OK;
    if (capacity < sections.bytes)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT,
                         "abut_save: the snapshot has %llu bytes, and the buffer %llu",
                         (unsigned long long)sections.bytes, (unsigned long long)capacity);
    abut_write_snapshot(&solver->bodies, &solver->contacts, &solver->expansions, &solver->tables->codec,
                        &sections, buffer);
    return ABUT_OK;
}

static abut_status restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    if (!buffer)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_restore: buffer is null");
    // A refusal must leave an open tick as it was, so this keeps clear of its workspaces.
    scope scratch = solver->scratch;
    opened_snapshot snapshot;
    TRY(abut_open_snapshot(&solver->env, buffer, bytes, &scratch, &snapshot));
    TRY(abut_reserve_snapshot(&snapshot, &solver->bodies, &solver->contacts, &solver->expansions));
    abut_drop_world(solver);
    abut_load_snapshot(&snapshot, &solver->tables->codec, &solver->bodies, &solver->contacts,
                       &solver->expansions);
    return ABUT_OK;
}

abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    RETURN_IN_PLAIN_MODE(solver, restore(solver, buffer, bytes));
}
