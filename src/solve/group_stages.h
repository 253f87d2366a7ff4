// A group's solve: all of it, or one stage.
#ifndef ABUT_SOLVE_GROUP_STAGES_H
#define ABUT_SOLVE_GROUP_STAGES_H

#include "lockstep.h"

// In order. Those from the velocities to the relax pass are repeated for each substep.
typedef enum solve_stage {
    SOLVE_PREPARE,
    SOLVE_VELOCITIES,
    SOLVE_PUSH,
    SOLVE_POSITIONS,
    SOLVE_RELAX,
    SOLVE_BOUNCE,
    SOLVE_FINISH
} solve_stage;

// These two take every stage. The second does so in the worker's own workspace.
void abut_solve_group(group_run *run, uint32_t unused);
void abut_solve_small_group(const solve_view *view, const group *group, solve_worker *worker);
// `deltas_set` is whether the caller has moved a body since the separations were computed.
void abut_take_stage(group_run *run, solve_stage stage, uint32_t substep, bool deltas_set);

#endif
