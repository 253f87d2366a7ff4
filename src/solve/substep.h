// The kernels that need no dimension.
#ifndef ABUT_SOLVE_SUBSTEP_H
#define ABUT_SOLVE_SUBSTEP_H

#include "base/lanes.h"
#include "kernels.h"

substep_kernel KERNEL(abut_integrate_velocities), KERNEL(abut_integrate_positions);

#endif
