#include "state.h"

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
    TRY(RESERVE_BLANK(solver, outcomes->loads, MAX_LANES + lanes));
    outcomes->loads.items[0] = 0;
    return ABUT_OK;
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
