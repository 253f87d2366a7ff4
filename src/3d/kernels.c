#include "kernels.h"

#include "bundle.h"
#include "core/queues.h"
#include "core/substep.h"

extern const scans KERNEL(abut_scans);

const kernels KERNEL(abut3_kernels) = {
    .lanes = LANES,
    .lane_floats = {[CLASS_POINT] = {FRONT3_FLOATS(1), BACK3_FLOATS(1)},
                    [CLASS_PATCH] = {FRONT3_FLOATS(4), BACK3_FLOATS(4)},
                    [CLASS_RARE] = {FRONT3_FLOATS(4), BACK3_FLOATS(4), sizeof(rare3) / sizeof(wide)}},
    .survey = KERNEL(abut3_survey),
    .scans = &KERNEL(abut_scans),
    .recycle = KERNEL(abut3_recycle),
    .wait = KERNEL(abut3_wait),
    .collide = KERNEL(abut3_collide),
    .sweep = KERNEL(abut3_sweep),
    .collide_slots = KERNEL(abut_collide_slots),
    .sweep_slots = KERNEL(abut_sweep_slots),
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
