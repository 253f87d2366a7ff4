// The table of one back end's 2D kernels.
#include "bodies/check_lanes.h"
#include "bundle.h"
#include "collide/queues.h"
#include "composites/kernels.h"
#include "kernels.h"
#include "schedule/classify.h"
#include "solve/substep.h"

extern const contact_scans KERNEL(abut_contact_scans);
extern const cull_kernels KERNEL(abut_cull_kernels);
extern const hit_kernels KERNEL(abut_hit_kernels);
extern const struct query_kernels KERNEL(abut2_query_kernels);
extern const struct joint_kernels KERNEL(abut2_joint_kernels);
extern const struct stack_kernels KERNEL(abut2_stack_kernels);

const kernel_tables KERNEL(abut2_kernels) = {
    .bodies = {.check = KERNEL(abut2_check_bodies),
               .find_unusual = KERNEL(abut_find_unusual),
               .advance = KERNEL(abut2_advance)},
    .contacts = &KERNEL(abut_contact_scans),
    .collide = {.lanes = LANES,
                .recycle = KERNEL(abut2_refresh),
                .watch_gaps = KERNEL(abut2_watch_gaps),
                .collide = KERNEL(abut2_collide),
                .sweep = KERNEL(abut2_sweep),
                .collide_slots = KERNEL(abut_collide_slots),
                .sweep_slots = KERNEL(abut_sweep_slots),
                .make_manifolds = KERNEL(abut2_make_manifolds),
                .find_leaves = KERNEL(abut2_find_leaves),
                .culling = &KERNEL(abut_cull_kernels),
                .hard_hits = &KERNEL(abut_hit_kernels)},
    .find_reaches = KERNEL(abut_find_reaches),
    .queries = &KERNEL(abut2_query_kernels),
    .routes = &KERNEL(abut_route_kernels),
    .joints = &KERNEL(abut2_joint_kernels),
    .schedule = {.lanes = LANES,
                 .lane_floats = {[CLASS_POINT] = {FRONT2_FLOATS(1), BACK2_FLOATS(1)},
                                 [CLASS_PATCH] = {FRONT2_FLOATS(2), BACK2_FLOATS(2)},
                                 [CLASS_POINT_IMPACT] = {FRONT2_FLOATS(1), BACK2_FLOATS(1),
                                                         IMPACT2_FLOATS(1)},
                                 [CLASS_PATCH_IMPACT] = {FRONT2_FLOATS(2), BACK2_FLOATS(2),
                                                         IMPACT2_FLOATS(2)},
                                 [CLASS_RARE] = {FRONT2_FLOATS(2), BACK2_FLOATS(2), RARE2_FLOATS}},
                 .classify = KERNEL(abut_classify),
                 .list_changes = KERNEL(abut_list_changes)},
    .stacks = &KERNEL(abut2_stack_kernels),
    .solve = {.pass = {[PASS_PREPARE] = KERNEL(abut2_prepare),
                       [PASS_WARM_START] = KERNEL(abut2_warm_start),
                       [PASS_SEPARATE] = KERNEL(abut2_separate),
                       [PASS_PUSH] = KERNEL(abut2_push),
                       [PASS_UNDO_PUSH] = KERNEL(abut2_undo_push),
                       [PASS_RELAX] = KERNEL(abut2_relax),
                       [PASS_WITHDRAW] = KERNEL(abut2_withdraw),
                       [PASS_BOUNCE] = KERNEL(abut2_bounce),
                       [PASS_RELAY] = KERNEL(abut2_relay),
                       [PASS_STORE] = KERNEL(abut2_store)},
              .integrate_velocities = KERNEL(abut_integrate_velocities),
              .integrate_positions = KERNEL(abut_integrate_positions)},
};
