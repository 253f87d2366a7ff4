// The table of one back end's 3D kernels.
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
extern const struct query_kernels KERNEL(abut3_query_kernels);
extern const struct joint_kernels KERNEL(abut3_joint_kernels);
extern const struct stack_kernels KERNEL(abut3_stack_kernels);

const kernel_tables KERNEL(abut3_kernels) = {
    .bodies = {.check = KERNEL(abut3_check_bodies),
               .find_unusual = KERNEL(abut_find_unusual),
               .advance = KERNEL(abut3_advance)},
    .contacts = &KERNEL(abut_contact_scans),
    .collide = {.lanes = LANES,
                .recycle = KERNEL(abut3_refresh),
                .watch_gaps = KERNEL(abut3_watch_gaps),
                .collide = KERNEL(abut3_collide),
                .sweep = KERNEL(abut3_sweep),
                .collide_slots = KERNEL(abut_collide_slots),
                .sweep_slots = KERNEL(abut_sweep_slots),
                .make_manifolds = KERNEL(abut3_make_manifolds),
                .find_leaves = KERNEL(abut3_find_leaves),
                .culling = &KERNEL(abut_cull_kernels),
                .hard_hits = &KERNEL(abut_hit_kernels)},
    .find_reaches = KERNEL(abut_find_reaches),
    .queries = &KERNEL(abut3_query_kernels),
    .routes = &KERNEL(abut_route_kernels),
    .joints = &KERNEL(abut3_joint_kernels),
    .schedule = {.lanes = LANES,
                 .lane_floats = {[CLASS_POINT] = {FRONT3_FLOATS(1), BACK3_FLOATS(1)},
                                 [CLASS_PATCH] = {FRONT3_FLOATS(4), BACK3_FLOATS(4)},
                                 [CLASS_RARE] = {FRONT3_FLOATS(4), BACK3_FLOATS(4),
                                                 sizeof(rare3) / sizeof(wide)}},
                 .classify = KERNEL(abut_classify),
                 .list_changes = KERNEL(abut_list_changes)},
    .stacks = &KERNEL(abut3_stack_kernels),
    .solve = {.pass = {[PASS_PREPARE] = KERNEL(abut3_prepare),
                       [PASS_WARM_START] = KERNEL(abut3_warm_start),
                       [PASS_SEPARATE] = KERNEL(abut3_separate),
                       [PASS_PUSH] = KERNEL(abut3_push),
                       [PASS_UNDO_PUSH] = KERNEL(abut3_undo_push),
                       [PASS_RELAX] = KERNEL(abut3_relax),
                       [PASS_WITHDRAW] = KERNEL(abut3_withdraw),
                       [PASS_BOUNCE] = KERNEL(abut3_bounce),
                       [PASS_RELAY] = KERNEL(abut3_relay),
                       [PASS_STORE] = KERNEL(abut3_store)},
              .integrate_velocities = KERNEL(abut_integrate_velocities),
              .integrate_positions = KERNEL(abut_integrate_positions)},
};
