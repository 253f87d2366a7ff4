// The kernels that work on bodies. Each back end has its own.
#ifndef ABUT_BODIES_KERNELS_H
#define ABUT_BODIES_KERNELS_H

#include "base/params.h"
#include "bodies.h"

// The solver's motion and mass records of a run of bodies.
typedef struct solved_bodies {
    const uint32_t *rows;
    const float *velocity, *delta, *mass; // the delta is the motion since the tick began
    uint32_t count;
} solved_bodies;

// Checks rows, and fills their records. `shift` is each origin's motion since the last tick, or NaN where
// the position is out of range. Gives each body's input flags, its fault, and what follows from its input.
typedef void check_kernel(bodies *bodies, const tick_params *params, uint32_t first, uint32_t count,
                          const float *shift, uint32_t *checked);
// A bit for each of up to 64 rows, unless it was and is a sound, awake, dynamic body with the same input
// flags.
typedef uint64_t unusual_kernel(const uint32_t *flags, const uint32_t *checked, uint32_t count);
// Turns deltas and velocities into the results of their rows.
typedef void advance_kernel(bodies *bodies, const tick_params *params, const solved_bodies *solved);

typedef struct body_kernels {
    check_kernel *check;
    unusual_kernel *find_unusual;
    advance_kernel *advance;
} body_kernels;

#endif
