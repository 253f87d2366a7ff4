// The kernels that feed the colliders of both dimensions; dimension.h says what each does.
#ifndef ABUT_CORE_QUEUES_H
#define ABUT_CORE_QUEUES_H

#include "gather.h"

collide_slots_kernel KERNEL(abut_collide_slots);
sweep_slots_kernel KERNEL(abut_sweep_slots);

#endif
