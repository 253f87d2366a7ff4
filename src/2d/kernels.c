#include "kernels.h"

const kernels KERNEL(abut2_kernels) = {.lanes = LANES, .place = KERNEL(abut2_place)};
