// One pass of the solver over a group, phase by phase.
#ifndef ABUT_SOLVE_PASSES_H
#define ABUT_SOLVE_PASSES_H

#include "kernels.h"
#include "lockstep.h"

void abut_run_pass(group_run *run, pass pass);
// For a pass that writes no body, and so needs no order between its phases.
void abut_run_slice(const group_run *run, const slice *slice, pass pass);

#endif
