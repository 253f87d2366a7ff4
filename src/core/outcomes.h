// The tick's impulses, for reports. They are kept as the solver has them, by lane, so they are written with
// no transposes, and a pair without points has none.
#ifndef ABUT_CORE_OUTCOMES_H
#define ABUT_CORE_OUTCOMES_H

#include "contacts.h"

typedef struct outcomes {
    ARRAY(float) loads;  // by seat: the sum of a lane's normal impulses, or 0 for a contact that has no lane
    ARRAY(float) blocks; // of MAX_LANES lanes: each float of their outcomes in turn
    uint32_t floats;     // of an outcome
} outcomes;

static inline float *lane_load(const outcomes *outcomes, size_t lane)
{
    return outcomes->loads.items + MAX_LANES + lane;
}

// Its floats are MAX_LANES apart.
static inline float *lane_outcome(const outcomes *outcomes, size_t lane)
{
    return outcomes->blocks.items + lane / MAX_LANES * MAX_LANES * outcomes->floats + lane % MAX_LANES;
}

// Makes room for the schedule's outcomes, if the tick wants them.
abut_status abut_reserve_outcomes(abut_solver *solver);
// `outcome` comes zeroed, with room for MAX_OUTCOME_FLOATS.
void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome);

#endif
