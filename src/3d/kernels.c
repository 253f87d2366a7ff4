#include "kernels.h"

#include "bundle.h"
#include "core/substep.h"

const kernels KERNEL(abut3_kernels) = {
    .lanes = LANES,
    .lane_bytes = sizeof(bundle3) / LANES,
    .rare_lane_bytes = sizeof(rare3) / LANES,
    .survey = KERNEL(abut3_survey),
    .refresh = KERNEL(abut3_refresh),
    .collide = KERNEL(abut3_collide),
    .sweep = KERNEL(abut3_sweep),
    .place = KERNEL(abut3_place),
    .pass = {[PASS_PREPARE] = KERNEL(abut3_prepare),
             [PASS_WARM_START] = KERNEL(abut3_warm_start),
             [PASS_SEPARATE] = KERNEL(abut3_separate),
             [PASS_PUSH] = KERNEL(abut3_push),
             [PASS_EASE] = KERNEL(abut3_ease),
             [PASS_RELAX] = KERNEL(abut3_relax),
             [PASS_BOUNCE] = KERNEL(abut3_bounce),
             [PASS_STORE] = KERNEL(abut3_store)},
    .integrate_velocities = KERNEL(abut_integrate_velocities),
    .integrate_positions = KERNEL(abut_integrate_positions),
    .advance = KERNEL(abut3_advance),
};
