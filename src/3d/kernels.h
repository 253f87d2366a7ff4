// The 3D kernels of one back end. core/dimension.h says what each does.
#ifndef ABUT_3D_KERNELS_H
#define ABUT_3D_KERNELS_H

#include "core/gather.h"

survey_kernel KERNEL(abut3_survey);
refresh_kernel KERNEL(abut3_recycle), KERNEL(abut3_wait);
collide_kernel KERNEL(abut3_collide);
sweep_kernel KERNEL(abut3_sweep);
place_kernel KERNEL(abut3_place);
pass_kernel KERNEL(abut3_prepare), KERNEL(abut3_warm_start), KERNEL(abut3_separate);
pass_kernel KERNEL(abut3_push), KERNEL(abut3_relax), KERNEL(abut3_bounce), KERNEL(abut3_store);
pass_kernel KERNEL(abut3_ease);
advance_kernel KERNEL(abut3_advance);

#endif
