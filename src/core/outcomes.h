// The tick's impulses, for reports. They are kept as the solver has them, by lane, so they are written with
// no transposes, and a pair without points has none.
#ifndef ABUT_CORE_OUTCOMES_H
#define ABUT_CORE_OUTCOMES_H

#include "contacts.h"

// A block holds MAX_LANES lanes: their loads, then each float of their outcomes. The first has no lanes,
// and starts with a load of 0.
typedef struct outcomes {
    ARRAY(float) blocks;
    uint32_t floats; // of an outcome
} outcomes;

// Of the contact with this seat; 0 if it is not solved.
static inline size_t load_offset(const outcomes *outcomes, uint32_t seat)
{
    const size_t at = seat & SEAT_LANE;
    return at + (at & ~(size_t)(MAX_LANES - 1)) * outcomes->floats;
}

// The sum of a lane's normal impulses.
static inline float *lane_load(const outcomes *outcomes, size_t lane)
{
    return outcomes->blocks.items + load_offset(outcomes, (uint32_t)lane + MAX_LANES);
}

// Its floats are MAX_LANES apart.
static inline float *lane_outcome(const outcomes *outcomes, size_t lane)
{
    return lane_load(outcomes, lane) + MAX_LANES;
}

// Makes room for the schedule's outcomes, if the tick wants them.
abut_status abut_reserve_outcomes(abut_solver *solver);
// `outcome` comes zeroed, with room for MAX_OUTCOME_FLOATS.
void abut_read_outcome(const abut_solver *solver, uint32_t slot, float *outcome);

#endif
