// The steps of rigid stacks within a group's solve. The slices of a group take its packs in turn.
#ifndef ABUT_SOLVE_SWEEPS_H
#define ABUT_SOLVE_SWEEPS_H

#include "lockstep.h"

// Whether the group has stacks that may be swept in this substep.
bool abut_sweeps_in(const group_run *run, uint32_t substep);
// Before the push. In the first substep it loads the packs too.
void abut_sweep_loads(group_run *run, uint32_t substep);
// After the relax pass.
void abut_forget_jolts(group_run *run);
// Before the bodies are moved.
void abut_project_stacks(group_run *run);

#endif
