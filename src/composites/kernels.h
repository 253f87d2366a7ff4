// This module's kernels, as each back end compiles them.
#ifndef ABUT_COMPOSITES_KERNELS_H
#define ABUT_COMPOSITES_KERNELS_H

#include "base/lanes.h"
#include "reach.h"
#include "route.h"

reach_kernel KERNEL(abut_find_reaches);
extern const route_kernels KERNEL(abut_route_kernels);

#endif
