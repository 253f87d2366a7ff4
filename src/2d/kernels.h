// The 2D kernels of one back end. core/dimension.h says what each does.
#ifndef ABUT_2D_KERNELS_H
#define ABUT_2D_KERNELS_H

#include "core/gather.h"

survey_kernel KERNEL(abut2_survey);
refresh_kernel KERNEL(abut2_recycle), KERNEL(abut2_wait);
collide_kernel KERNEL(abut2_collide);
sweep_kernel KERNEL(abut2_sweep);
place_kernel KERNEL(abut2_place);
pass_kernel KERNEL(abut2_prepare), KERNEL(abut2_warm_start), KERNEL(abut2_separate);
pass_kernel KERNEL(abut2_push), KERNEL(abut2_relax), KERNEL(abut2_bounce), KERNEL(abut2_store);
pass_kernel KERNEL(abut2_ease);
advance_kernel KERNEL(abut2_advance);

#endif
