#include "kernels.h"

#include "bundle.h"
#include "core/queues.h"
#include "core/substep.h"

extern const scans KERNEL(abut_scans);

const kernels KERNEL(abut2_kernels) = {
    .lanes = LANES,
    .lane_floats = {[CLASS_POINT] = {FRONT2_FLOATS(1), BACK2_FLOATS(1)},
                    [CLASS_PATCH] = {FRONT2_FLOATS(2), BACK2_FLOATS(2)},
                    [CLASS_RARE] = {FRONT2_FLOATS(2), BACK2_FLOATS(2), sizeof(rare2) / sizeof(wide)}},
    .survey = KERNEL(abut2_survey),
    .scans = &KERNEL(abut_scans),
    .recycle = KERNEL(abut2_recycle),
    .wait = KERNEL(abut2_wait),
    .collide = KERNEL(abut2_collide),
    .sweep = KERNEL(abut2_sweep),
    .collide_slots = KERNEL(abut_collide_slots),
    .sweep_slots = KERNEL(abut_sweep_slots),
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
