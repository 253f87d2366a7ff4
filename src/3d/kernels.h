// The 3D kernels of one back end. Each module's kernels.h says what its own do.
#ifndef ABUT_3D_KERNELS_H
#define ABUT_3D_KERNELS_H

#include "backend/tables.h"
#include "base/lanes.h"

check_kernel KERNEL(abut3_check_bodies);
refresh_kernel KERNEL(abut3_refresh), KERNEL(abut3_recycle), KERNEL(abut3_watch_gaps);
collide_kernel KERNEL(abut3_collide);
sweep_kernel KERNEL(abut3_sweep);
manifold_kernel KERNEL(abut3_make_manifolds);
leaf_search_kernel KERNEL(abut3_find_leaves);
pass_kernel KERNEL(abut3_prepare), KERNEL(abut3_warm_start), KERNEL(abut3_separate);
pass_kernel KERNEL(abut3_push), KERNEL(abut3_relax), KERNEL(abut3_bounce), KERNEL(abut3_store);
pass_kernel KERNEL(abut3_undo_push), KERNEL(abut3_withdraw), KERNEL(abut3_relay);
advance_kernel KERNEL(abut3_advance);

#endif
