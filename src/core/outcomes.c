#include "reports.h"

abut_status abut_reserve_outcomes(abut_solver *solver)
{
    if (!wants(solver, ABUT_REPORT_IMPULSES))
        return ABUT_OK;
    outcomes *outcomes = &solver->outcomes;
    // Only a contact with extras can resist rolling.
    outcomes->floats =
        solver->dimension->outcome_floats[solver->contacts.extras.items ? CLASS_RARE : CLASS_PATCH];
    const uint64_t lanes = whole_bundles(solver->schedule.lane_limit);
    TRY(RESERVE_BLANK(solver, outcomes->blocks, lanes * outcomes->floats));
    TRY(RESERVE_BLANK(solver, outcomes->loads, report_count(solver) + 1));
    memset(outcomes->loads.items, 0, report_count(solver) * sizeof(float));
    return ABUT_OK;
}

static float sum_points(const float *impulse, bool four)
{
    return four ? (impulse[0] + impulse[1]) + (impulse[2] + impulse[3]) : impulse[0] + impulse[1];
}

void abut_read_loads(const abut_solver *solver, const uint32_t *reports, uint32_t count, float *loads)
{
    const dimension *dimension = solver->dimension;
    if (is_paused(solver)) {
        memset(loads, 0, count * sizeof *loads);
        return;
    }
    for (size_t i = 0; i < count; i++)
        loads[i] = solver->outcomes.loads.items[reports[i]];
    for (size_t i = 0; solver->bodies.has_sleepers && i < count; i++) {
        const uint32_t slot = solver->pairs.slot.items[reports[i]];
        if (is_solid(solver->contacts.head.items[slot].state) && abut_contact_is_asleep(solver, slot))
            loads[i] =
                sum_points(record_of(solver, slot) + dimension->impulses_at, dimension->max_points == 4) *
                (float)solver->tick.substeps;
    }
}

void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome)
{
    if (!(solver->contacts.seat.items[slot] & SEAT_LANE))
        return;
    const float *stored = lane_outcome(&solver->outcomes, seated_lane(&solver->contacts, slot));
    const uint32_t state = solver->contacts.head.items[slot].state;
    const contact_class filled = state & CONTACT_SPECIAL ? CLASS_RARE
                                 : state & CONTACT_MULTI ? CLASS_PATCH
                                                         : CLASS_POINT;
    for (size_t i = 0; i < solver->dimension->outcome_floats[filled]; i++)
        outcome[i] = stored[i * MAX_LANES];
}
