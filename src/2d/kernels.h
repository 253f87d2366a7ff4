// The 2D kernels of one back end. Each module's kernels.h says what its own do.
#ifndef ABUT_2D_KERNELS_H
#define ABUT_2D_KERNELS_H

#include "backend/tables.h"
#include "base/lanes.h"

check_kernel KERNEL(abut2_check_bodies);
refresh_kernel KERNEL(abut2_refresh), KERNEL(abut2_recycle), KERNEL(abut2_watch_gaps);
collide_kernel KERNEL(abut2_collide);
sweep_kernel KERNEL(abut2_sweep);
manifold_kernel KERNEL(abut2_make_manifolds);
leaf_search_kernel KERNEL(abut2_find_leaves);
pass_kernel KERNEL(abut2_prepare), KERNEL(abut2_warm_start), KERNEL(abut2_separate);
pass_kernel KERNEL(abut2_push), KERNEL(abut2_relax), KERNEL(abut2_bounce), KERNEL(abut2_store);
pass_kernel KERNEL(abut2_undo_push), KERNEL(abut2_withdraw), KERNEL(abut2_relay);
advance_kernel KERNEL(abut2_advance);

#endif
