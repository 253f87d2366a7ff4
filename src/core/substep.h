// The kernels that need no dimension.
#ifndef ABUT_CORE_SUBSTEP_H
#define ABUT_CORE_SUBSTEP_H

#include "gather.h"

substep_kernel KERNEL(abut_integrate_velocities), KERNEL(abut_integrate_positions);

#endif
