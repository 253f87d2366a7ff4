// A pass over the joints of a group.
#ifndef ABUT_SOLVE_JOINT_PASSES_H
#define ABUT_SOLVE_JOINT_PASSES_H

#include "joint_kernels.h"
#include "lockstep.h"

void abut_run_joints(group_run *run, joint_pass pass);

#endif
