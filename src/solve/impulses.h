// The whole tick's impulses, for reports. They are kept as the solver has them, by lane, so they are written
// with no transposes, and a pair without points has none. Only the loads, which most callers read whole, are
// put in the reports' order.
#ifndef ABUT_SOLVE_IMPULSES_H
#define ABUT_SOLVE_IMPULSES_H

#include "base/memory.h"

typedef struct tick_impulses {
    ARRAY(float) loads; // by report: the sum of its normal impulses, or 0 if it was not solved
    // A block holds MAX_LANES lanes: the first float of each lane's totals, then the second, and so on.
    ARRAY(float) blocks;
    uint32_t floats; // of one lane's totals
} tick_impulses;

// Its floats are MAX_LANES apart.
static inline float *lane_totals(const tick_impulses *impulses, size_t lane)
{
    return impulses->blocks.items + lane / MAX_LANES * MAX_LANES * impulses->floats + lane % MAX_LANES;
}

static inline void release_impulses(tick_impulses *impulses, const environment *env)
{
    RELEASE(env, impulses->loads);
    RELEASE(env, impulses->blocks);
}

#endif
