#include "state.h"

abut_status abut_reserve_outcomes(abut_solver *solver)
{
    if (!wants(solver, ABUT_REPORT_IMPULSES))
        return ABUT_OK;
    outcomes *outcomes = &solver->outcomes;
    // Only a contact with extras can resist rolling.
    outcomes->floats =
        solver->dimension->outcome_floats[solver->contacts.extras.items ? CLASS_RARE : CLASS_PATCH];
    TRY(RESERVE_BLANK(solver, outcomes->blocks,
                      (uint64_t)(whole_bundles(solver->schedule.lane_limit) + MAX_LANES) *
                          (outcomes->floats + 1)));
    outcomes->blocks.items[0] = 0;
    return ABUT_OK;
}

void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome)
{
    const uint32_t *floats = solver->dimension->outcome_floats;
    const uint32_t state = solver->contacts.head.items[slot].state;
    const size_t at = load_offset(&solver->outcomes, solver->contacts.seat.items[slot]);
    const uint32_t count = floats[state & CONTACT_SPECIAL ? CLASS_RARE
                                  : state & CONTACT_MULTI ? CLASS_PATCH
                                                          : CLASS_POINT];
    for (size_t i = 0; at && i < count; i++)
        outcome[i] = solver->outcomes.blocks.items[at + (i + 1) * MAX_LANES];
}
