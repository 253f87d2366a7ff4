// Precompiled for the AVX back ends, where reading the intrinsics takes longer than compiling most kernels.
#include "wide.h"
