// Which lane solves each joint. Joints have colours of their own, which each pass takes before those of the
// contacts, on the solver bodies of the same groups. A joint's colour follows from the ids of the joints that
// are connected to it, so nothing of this has to be saved.
#ifndef ABUT_SOLVE_JOINT_PLAN_H
#define ABUT_SOLVE_JOINT_PLAN_H

#include "joints/joints.h"
#include "schedule/work.h"

// Joints of one colour and class. Its last joint is repeated to fill its last bundle.
typedef struct joint_batch {
    uint64_t first_float; // in its group's bundles
    uint32_t first_lane, count;
    uint32_t colour;
    joint_class joint_class;
    bool in_net;
} joint_batch;

typedef struct group_joints {
    uint32_t first_batch, batch_count; // by colour
    uint32_t first_lane, lane_count;
    uint64_t floats; // of the bundles
    bool iterates;   // some of its joints are in no net
} group_joints;

// A joint of the table that may be solved.
typedef struct coloured_joint {
    uint32_t index, row[2], colour;
    joint_class joint_class;
    bool in_net; // see LARGEST_LINKAGE
} coloured_joint;

typedef struct joint_plan {
    bool has_colours, has_lanes;  // that are up to date
    ARRAY(coloured_joint) joints; // by colour, then batch, then index
    uint32_t count, solved_count;
    ARRAY(group_joints) groups; // by group, if any joint is solved
    ARRAY(joint_batch) batches;
    ARRAY(uint32_t) lane_joint;
    ARRAY(uint32_t)
    lane_body[2]; // a solver body of the group, or NONE for padding or a body that is not dynamic
} joint_plan;

typedef struct joint_plan_view {
    const bodies *bodies;
    const joints *joints;
    const schedule *schedule;
    uint32_t (*bundle_floats)(joint_class own); // of one lane
    joint_plan *plan;
} joint_plan_view;

// Makes whatever is out of date.
abut_status abut_plan_joints(const joint_plan_view *view, scope scratch);

// Null if the group has no joints.
static inline const group_joints *joints_of(const joint_plan *plan, const schedule *schedule,
                                            const group *group)
{
    const group_joints *own = plan->solved_count ? &plan->groups.items[group - schedule->groups.items] : NULL;
    return own && own->batch_count ? own : NULL;
}

void abut_release_joint_plan(joint_plan *plan, const environment *env);

#endif
