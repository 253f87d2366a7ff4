// The tick's impulses, for reports. They are kept as the solver has them, by lane, so they are written with
// no transposes, and a pair without points has none. Only the loads, which most callers read whole, are put
// in the reports' order.
#ifndef ABUT_CORE_OUTCOMES_H
#define ABUT_CORE_OUTCOMES_H

#include "contacts.h"

typedef struct outcomes {
    ARRAY(float) loads;  // by report: the sum of its normal impulses, or 0 if it was not solved
    ARRAY(float) blocks; // of MAX_LANES lanes: each float of their outcomes in turn
    uint32_t floats;     // of an outcome
} outcomes;

// Its floats are MAX_LANES apart.
static inline float *lane_outcome(const outcomes *outcomes, size_t lane)
{
    return outcomes->blocks.items + lane / MAX_LANES * MAX_LANES * outcomes->floats + lane % MAX_LANES;
}

// Makes room for the schedule's outcomes, if the tick wants them.
abut_status abut_reserve_outcomes(abut_solver *solver);
// The loads of a finished tick's reports. A sleeper's is the one that it fell asleep with.
void abut_read_loads(const abut_solver *solver, const uint32_t *reports, uint32_t count, float *loads);
// `outcome` comes zeroed, with room for MAX_OUTCOME_FLOATS.
void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome);

#endif
