#include "state.h"

abut_status abut_reserve_outcomes(abut_solver *solver)
{
    if (!wants(solver, ABUT_REPORT_IMPULSES))
        return ABUT_OK;
    const schedule *schedule = &solver->schedule;
    const contacts *contacts = &solver->contacts;
    outcomes *outcomes = &solver->outcomes;
    // Only a contact with extras can resist rolling.
    const uint32_t floats =
        solver->dimension->outcome_floats[contacts->extras.items ? CLASS_RARE : CLASS_PATCH];
    TRY(RESERVE(solver, outcomes->load_at, contacts->capacity));
    if (outcomes->floats == floats)
        return ABUT_OK;
    TRY(RESERVE_BLANK(solver, outcomes->blocks,
                      (uint64_t)(whole_bundles(schedule->lane_count) + MAX_LANES) * (floats + 1)));
    outcomes->floats = floats;
    outcomes->blocks.items[0] = 0;

    uint32_t *load_at = outcomes->load_at.items;
    const uint32_t *slots = schedule->lane_slot.items;
    memset(load_at, 0, contacts->capacity * sizeof *load_at);
    for (size_t first = 0, lanes = schedule->lane_count; first < lanes; first += MAX_LANES) {
        const uint32_t at = (uint32_t)load_offset(outcomes, first);
        for (uint32_t i = 0, count = at_most((uint32_t)(lanes - first), MAX_LANES); i < count; i++)
            load_at[slots[first + i]] = at + i;
    }
    load_at[0] = 0;
    return ABUT_OK;
}

void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome)
{
    const uint32_t *floats = solver->dimension->outcome_floats;
    const uint32_t state = solver->contacts.head.items[slot].state, at = solver->outcomes.load_at.items[slot];
    const uint32_t count = floats[state & CONTACT_SPECIAL ? CLASS_RARE
                                  : state & CONTACT_MULTI ? CLASS_PATCH
                                                          : CLASS_POINT];
    for (size_t i = 0; at && i < count; i++)
        outcome[i] = solver->outcomes.blocks.items[at + (i + 1) * MAX_LANES];
}
