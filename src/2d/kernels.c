#include "kernels.h"

#include "bundle.h"
#include "core/substep.h"

const kernels KERNEL(abut2_kernels) = {
    .lanes = LANES,
    .lane_bytes = sizeof(bundle2) / LANES,
    .rare_lane_bytes = sizeof(rare2) / LANES,
    .survey = KERNEL(abut2_survey),
    .refresh = KERNEL(abut2_refresh),
    .collide = KERNEL(abut2_collide),
    .sweep = KERNEL(abut2_sweep),
    .place = KERNEL(abut2_place),
    .pass = {[PASS_PREPARE] = KERNEL(abut2_prepare),
             [PASS_WARM_START] = KERNEL(abut2_warm_start),
             [PASS_SEPARATE] = KERNEL(abut2_separate),
             [PASS_PUSH] = KERNEL(abut2_push),
             [PASS_EASE] = KERNEL(abut2_ease),
             [PASS_RELAX] = KERNEL(abut2_relax),
             [PASS_BOUNCE] = KERNEL(abut2_bounce),
             [PASS_STORE] = KERNEL(abut2_store)},
    .integrate_velocities = KERNEL(abut_integrate_velocities),
    .integrate_positions = KERNEL(abut_integrate_positions),
    .advance = KERNEL(abut2_advance),
};
