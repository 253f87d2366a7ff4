// The calls that read a tick's reports.
#include "columns/descriptor.h"
#include "composites/share.h"
#include "report/contacts.h"
#include "report/faults.h"
#include "solver.h"

static abut_status read_reports(const abut_solver *solver, uint32_t first, const abut_reports *reports,
                                uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_reports", STAGE_COLLIDED, STAGE_DONE));
    const report_view view = report_view_of(solver);
    if (!is_between_stages(solver) || solver->merges.patch_count == 0)
        return abut_write_reports(&view, solver->stage == STAGE_DONE, first, reports, count);

    // The solver has the records of the contacts that lead patches.
    abut_solver *own = abut_enter_gate(solver);
    const merge_view merged = merge_view_of(own);
    abut_return_manifolds(&merged);
    const abut_status status = abut_write_reports(&view, false, first, reports, count);
    abut_leave_gate(own);
    return status;
}

abut_status abut_read_reports(const abut_solver *solver, uint32_t first, const abut_reports *reports,
                              uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_reports(solver, first, reports, count));
}

static abut_status read_events(const abut_solver *solver, uint32_t first, abut_event *out, uint32_t size,
                               uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_events", STAGE_DONE, STAGE_DONE));
    TRY(abut_check_size(&solver->env, "abut_event", size, sizeof *out));
    TRY(abut_check_range(&solver->env, "events", first, count, solver->events.ready));
    if (count && !out)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_read_events: events is null");
    const report_view view = report_view_of(solver);
    abut_write_events(&solver->events, &view, first, (uint8_t *)out, size, count);
    return ABUT_OK;
}

abut_status abut_read_events(const abut_solver *solver, uint32_t first, abut_event *events, uint32_t size,
                             uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_events(solver, first, events, size, count));
}

abut_status abut_read_faults(const abut_solver *solver, uint32_t first, abut_fault *faults, uint32_t size,
                             uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_faults", STAGE_COLLIDED, STAGE_DONE));
    const report_view view = report_view_of(solver);
    TRY(abut_check_size(&solver->env, "abut_fault", size, sizeof *faults));
    TRY(abut_check_range(&solver->env, "faults", first, count, abut_fault_count(&view)));
    if (count && !faults)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_read_faults: faults is null");
    abut_write_faults(&view, first, (uint8_t *)faults, size, count);
    return ABUT_OK;
}

static abut_status check_body_row(const abut_solver *solver, const char *call, uint32_t row)
{
    TRY(abut_check_stage(solver, call, STAGE_DONE, STAGE_DONE));
    if (!wants(&solver->params, ABUT_REPORT_BODY_CONTACTS))
        return abut_fail(&solver->env, ABUT_BAD_ORDER,
                         "%s needs a tick that asked for ABUT_REPORT_BODY_CONTACTS", call);
    return abut_check_range(&solver->env, "rows", row, 1, solver->bodies.now->count);
}

static abut_status read_body_contacts(const abut_solver *solver, uint32_t row, abut_body_contact *out,
                                      uint32_t size, uint32_t capacity, uint32_t *count)
{
    TRY(check_body_row(solver, "abut_read_body_contacts", row));
    if (!count || (capacity && !out))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_read_body_contacts: %s is null",
                         count ? "contacts" : "count");
    if (capacity)
        TRY(abut_check_size(&solver->env, "abut_body_contact", size, sizeof *out));
    const report_view view = report_view_of(solver);
    *count = abut_write_body_contacts(&solver->body_contacts, &view, row,
                                      &(body_contact_array){(uint8_t *)out, size, capacity});
    return ABUT_OK;
}

abut_status abut_read_body_contacts(const abut_solver *solver, uint32_t row, abut_body_contact *contacts,
                                    uint32_t size, uint32_t capacity, uint32_t *count)
{
    RETURN_IN_PLAIN_MODE(solver, read_body_contacts(solver, row, contacts, size, capacity, count));
}

static abut_status find_ground(const abut_solver *solver, uint32_t row, const float *up,
                               float min_slope_cosine, abut_body_contact *ground, uint32_t size,
                               uint32_t *standing)
{
    float unit_up[3] = {0};
    TRY(check_body_row(solver, "abut_find_ground", row));
    if (!up || !standing)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_find_ground: %s is null",
                         up ? "standing" : "up");
    if (ground)
        TRY(abut_check_size(&solver->env, "abut_body_contact", size, sizeof *ground));
    memcpy(unit_up, up, solver->env.dimension->axes * sizeof *up);
    if (!abut_normalise(unit_up, 3) || !in_range(min_slope_cosine, -1, 1))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "abut_find_ground: up must have length 1, and min_slope_cosine be -1 to 1");

    const report_view view = report_view_of(solver);
    abut_body_contact best;
    *standing =
        abut_find_ground_contact(&solver->body_contacts, &view, row, unit_up, min_slope_cosine, &best);
    if (ground)
        give_struct(ground, size, &best, sizeof best);
    return ABUT_OK;
}

abut_status abut_find_ground(const abut_solver *solver, uint32_t row, const float *up, float min_slope_cosine,
                             abut_body_contact *ground, uint32_t size, uint32_t *standing)
{
    RETURN_IN_PLAIN_MODE(solver, find_ground(solver, row, up, min_slope_cosine, ground, size, standing));
}

abut_status abut_why_awake(const abut_solver *solver, uint64_t id, abut_wakefulness *answer)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!answer)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_why_awake: answer is null");
    TRY(abut_check_size(&solver->env, "abut_wakefulness", answer->size, sizeof *answer));
    if (!solver->sleep_log.has_answers)
        return abut_fail(&solver->env, ABUT_BAD_ORDER,
                         "abut_why_awake needs a finished tick that asked for ABUT_REPORT_SLEEP");
    const abut_wakefulness *known = find_answer(&solver->sleep_log, id);
    abut_wakefulness own = known ? *known : (abut_wakefulness){0};
    own.size = answer->size;
    give_struct(answer, own.size, &own, sizeof own);
    return ABUT_OK;
}
