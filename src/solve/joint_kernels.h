// The kernels of joints, and what they see. Each back end has its own.
#ifndef ABUT_SOLVE_JOINT_KERNELS_H
#define ABUT_SOLVE_JOINT_KERNELS_H

#include "joints/joint.h"
#include "solve.h"

// As for contacts; see `pass`.
typedef enum joint_pass {
    JOINTS_PREPARE,
    JOINTS_WARM_START,
    JOINTS_SEPARATE,
    JOINTS_PUSH,
    JOINTS_RELAX,
    JOINTS_STORE,
    JOINT_PASS_COUNT
} joint_pass;

// Some bundles of a batch.
typedef struct joint_run {
    const tick_params *params;
    const bodies *bodies;
    const workspace *space;
    joint *joints;
    const joint_end *ends; // these two are as in `joints`
    float *pulls;
    const uint32_t *joint, *body[2]; // by lane
    float *bundles;
    float *still;   // a motion record for each lane, for a side that has no solver body
    uint32_t count; // of the joints
    joint_class joint_class;
    float share;            // of a rigid impulse that the push keeps
    bool is_first, is_last; // of the pass's iterations
} joint_run;

// The poses of a joint's bodies: a frame record for each, and from A's origin to B's.
typedef struct joint_poses {
    float frame[2][MAX_MOTION_FLOATS];
    float apart[4];
} joint_poses;

typedef struct joint_kernels {
    void (*run)(const joint_run *run, joint_pass pass);
    uint32_t (*bundle_floats)(joint_class own);
    // Gives a joint's slide, turn and swing.
    void (*measure)(const joint *own, const joint_poses *poses, float freedoms[DRIVE_COUNT]);
} joint_kernels;

#endif
