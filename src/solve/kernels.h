// The kernels of the solve stage, and what they see. Each back end has its own.
#ifndef ABUT_SOLVE_KERNELS_H
#define ABUT_SOLVE_KERNELS_H

#include "solve.h"

// What a solver pass does to each bundle.
typedef enum pass {
    PASS_PREPARE,    // builds the rows, and applies the first warm start
    PASS_WARM_START, // applies the impulses afresh
    PASS_SEPARATE,   // brings the separations up to date with the deltas
    PASS_PUSH,       // solves the soft rows, whose bias pushes overlap out
    PASS_UNDO_PUSH,  // takes the push back where the overlap is deep
    PASS_RELAX,      // solves the rigid rows and friction, with no bias in overlap
    PASS_WITHDRAW,   // before an impact is passed on: gives back what the substeps passed on
    PASS_BOUNCE,     // applies restitution
    PASS_RELAY,      // passes impacts on from body to body
    PASS_STORE,      // writes the impulses back to the contacts
    PASS_COUNT
} pass;

// The bundles of a batch, for a pass.
typedef struct bundle_run {
    const tick_params *params;
    const bodies *bodies;
    contacts *contacts;
    solve_worker *worker;
    const workspace *space;
    const uint32_t *slot, *body_a, *body_b;
    const uint32_t *assignment; // the schedule's, by slot
    float *piece[PIECE_COUNT];
    const uint32_t *relays;        // the schedule's, by row
    const struct stacks *stacks;   // null unless the group has some
    const tick_impulses *impulses; // null unless the tick wants them
    uint32_t first_lane, count;
    contact_class contact_class;
    uint32_t fetched; // the bundles that are worth prefetching: none if the group stays in cache
    bool disjoint;    // no body is in two of its lanes
} bundle_run;

typedef void pass_kernel(const bundle_run *run);
// Works on floats `first` to first + count of the motion records, whatever they mean.
typedef void substep_kernel(const workspace *space, size_t first, size_t count, float h, uint32_t substep);

typedef struct solver_kernels {
    pass_kernel *pass[PASS_COUNT];
    substep_kernel *integrate_velocities, *integrate_positions;
} solver_kernels;

// Whether a substep applies the warm start from the impulses, because carrying it by body drifts.
static inline bool redoes_warm_start(uint32_t substep)
{
    return substep != 0 && substep % WARM_START_PERIOD == 0;
}

#endif
