// The kernels that feed the colliders of both dimensions; kernels.h says what each does.
#ifndef ABUT_COLLIDE_QUEUES_H
#define ABUT_COLLIDE_QUEUES_H

#include "pair_lanes.h"

collide_slots_kernel KERNEL(abut_collide_slots);
listed_slots_kernel KERNEL(abut_sweep_slots);

#endif
