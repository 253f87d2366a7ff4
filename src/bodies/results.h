// The bodies' results: their poses and velocities at the end of the tick.
#ifndef ABUT_BODIES_RESULTS_H
#define ABUT_BODIES_RESULTS_H

#include "kernels.h"

static inline float *result_of(const bodies *bodies, body_field field, size_t row)
{
    return bodies->next->field[field].items + row * bodies->components[field];
}

// Gives solved bodies their results, and runs their sleep timers. Workers may do so at once, for other rows.
// `jointed` is by row, and may be null.
void abut_advance_bodies(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                         const uint32_t *jointed);
// Gives every other body its input as its result.
void abut_copy_unmoved_bodies(bodies *bodies);
// Stops a body at the pose that it came in with, so that the next tick can compare that pose bit for bit.
void abut_put_to_sleep(bodies *bodies, uint32_t row);

#endif
