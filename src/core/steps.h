// Solving a group: its workspace, and the steps that its slices take together.
#ifndef ABUT_CORE_STEPS_H
#define ABUT_CORE_STEPS_H

#include "outcomes.h"
#include "schedule.h"

// Where a group is solved. The floats are motion and mass records, by place.
typedef struct workspace {
    float *velocity;
    float *saved; // the velocity before the contacts' warm start
    float *delta; // motion since the tick began
    float *acceleration, *mass;
    float *damping; // null if no body has any
    float *piece[PIECE_COUNT];
} workspace;

// The bundles of a batch, for a pass.
typedef struct bundle_run {
    abut_solver *solver;
    struct worker *worker;
    const workspace *space;
    const uint32_t *slot, *place_a, *place_b;
    float *piece[PIECE_COUNT];
    const outcomes *outcomes; // null unless the tick wants them
    uint32_t first_lane, count;
    contact_class contact_class;
    bool streamed; // its group is too large to stay in cache
    bool disjoint; // no body is in two of its lanes
} bundle_run;

// One worker's way through a group. Every worker that joins takes all the steps, and does in each its own
// slice, and any that no other has taken.
typedef struct group_run {
    abut_solver *solver;
    const group *group;
    const workspace *space;
    struct worker *worker;
    uint32_t home;    // its own slice
    uint32_t steps;   // that it has taken
    uint64_t adopted; // a bit for each slice that it took in the last step
} group_run;

typedef void (*group_fn)(group_run *run);
typedef void (*slice_fn)(const group_run *run, const slice *slice, uint32_t argument);

// lockstep.c: from the leader, runs `steps` on a large group, with a worker for each slice if there are any.
void abut_run_together(abut_solver *solver, const group *group, group_fn steps);
// Returns once `step` has been called on every slice.
void abut_take_step(group_run *run, slice_fn step, uint32_t argument);

// passes.c
void abut_run_pass(group_run *run, pass pass);
// For a pass that writes no body, and so needs no order between its phases.
void abut_run_slice(const group_run *run, const slice *slice, uint32_t pass);

// workspace.c
abut_status abut_reserve_workspaces(abut_solver *solver);
bool abut_workspaces_fit(const abut_solver *solver, const group *group);
// Lays the worker's workspace out for the group.
const workspace *abut_carve_workspace(abut_solver *solver, struct worker *worker, const group *group);
// Fills it from the bodies' records.
void abut_load_group(group_run *run);

// steps.c: runs a public stage on the one group that holds the whole world: prepare if `first`, and
// otherwise the one that is due.
void abut_run_stage(abut_solver *solver, bool first);
// Takes every group from prepare to finish.
void abut_solve_groups(abut_solver *solver);

// Whether a substep applies the warm start from the impulses, because carrying it by body drifts.
static inline bool redoes_warm_start(uint32_t substep) { return substep != 0 && substep % 4 == 0; }

#endif
