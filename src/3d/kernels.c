#include "kernels.h"

const kernels KERNEL(abut3_kernels) = {.lanes = LANES, .place = KERNEL(abut3_place)};
