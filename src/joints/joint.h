// A joint, and the rows that it is solved as.
#ifndef ABUT_JOINTS_JOINT_H
#define ABUT_JOINTS_JOINT_H

#include "abut/joints.h"
#include "abut/reports.h"
#include "base/environment.h"
#include "base/vector.h"
#include "compiler.h"

#define HALF_TURN 3.14159265f

typedef struct joint_drive {
    float lower, upper, hertz, damping_ratio;
    float target, speed, force, unused;
} joint_drive;

typedef enum drive_index {
    DRIVE_SLIDE,
    DRIVE_TURN,
    DRIVE_SWING,
    DRIVE_COUNT
} drive_index;

// As the caller gave it, in quads and with no padding.
typedef struct joint_input {
    uint64_t id, body[2];
    uint32_t kind, flags;
    float anchor[2][4], frame[2][4], aim[4];
    joint_drive drive[DRIVE_COUNT];
} joint_input;

// Which kernel a joint takes.
typedef enum joint_class {
    JOINT_POINT, // a ball, or a 2D hinge, with no limit, spring or motor
    JOINT_HINGE,
    JOINT_SLIDER,
    JOINT_WELD,
    JOINT_SOFT_WELD,
    JOINT_DISTANCE,
    JOINT_WHEEL,
    JOINT_CONE,       // a ball whose swing has at most a limit; 3D only
    JOINT_AIMED_BALL, // likewise, with a spring or friction
    JOINT_CLASS_COUNT
} joint_class;

enum {
    MOST_JOINT_ROWS = 7,
    DRIVE_IMPULSES = 3, // of a free row: its spring's, its motor's and its limit's
    MOST_JOINT_FORCES = 20
};

typedef struct joint {
    float impulse[MAX_MOTION_FLOATS]; // of the latest tick that solved it, as a motion record
    // The warm start, as forces, so that it does not depend on the substep: one for each locked row, and then
    // DRIVE_IMPULSES for each free one.
    float force[MOST_JOINT_FORCES];
    uint32_t row[2];
    joint_class joint_class;
    abut_fault_cause fault;
    joint_input input;
} joint;

// A copy of what every tick reads of one side of a joint, as a quad.
typedef struct joint_end {
    float anchor[3];
    uint32_t row;
} joint_end;

// What a free row takes from the joint's drives.
typedef enum row_role {
    ROLE_SLIDE,
    ROLE_TURN,
    ROLE_LENGTH, // these two are held at their target unless they have a limit, a spring or a motor
    ROLE_STEER,
    ROLE_CONE,       // the swing's upper limit alone
    ROLE_AIM,        // the swing's spring and friction, along one axis
    ROLE_WELD_SLIDE, // these two are held at 0 unless they have a spring
    ROLE_WELD_TURN
} row_role;

static inline drive_index drive_of(row_role role)
{
    if (role == ROLE_SLIDE || role == ROLE_LENGTH || role == ROLE_WELD_SLIDE)
        return DRIVE_SLIDE;
    return role == ROLE_TURN || role == ROLE_WELD_TURN ? DRIVE_TURN : DRIVE_SWING;
}

// A class's rows. The locked ones come first.
typedef struct joint_form {
    uint32_t rows, locked;
    uint32_t world_rows; // the first rows, if they are along the world's axes
    uint32_t angular;    // a bit for each row that is a pure couple
} joint_form;

INLINE joint_form form_of(uint32_t axes, joint_class own)
{
    const uint32_t turns = 2 * axes - 3, all = axes + turns, turning = (1U << turns) - 1;
    switch (own) {
    case JOINT_POINT:
        return (joint_form){axes, axes, axes, 0};
    case JOINT_HINGE:
        return (joint_form){all, all - 1, axes, turning << axes};
    case JOINT_SLIDER:
        return (joint_form){all, all - 1, 0, turning << (axes - 1)};
    case JOINT_WELD:
        return (joint_form){all, all, axes, turning << axes};
    case JOINT_SOFT_WELD:
        return (joint_form){all, 0, axes, turning << axes};
    case JOINT_DISTANCE:
        return (joint_form){1, 0, 0, 0};
    case JOINT_WHEEL:
        return axes == 2 ? (joint_form){3, 1, 0, 0x4} : (joint_form){6, 3, 0, 0x34};
    case JOINT_CONE:
        return (joint_form){5, 3, 3, 0x18};
    default:
        return (joint_form){MOST_JOINT_ROWS, 3, 3, 0x78};
    }
}

// `index` counts from the first free row.
static inline row_role role_of(uint32_t axes, joint_class own, uint32_t index)
{
    switch (own) {
    case JOINT_SLIDER:
        return ROLE_SLIDE;
    case JOINT_SOFT_WELD:
        return index < axes ? ROLE_WELD_SLIDE : ROLE_WELD_TURN;
    case JOINT_DISTANCE:
        return ROLE_LENGTH;
    case JOINT_WHEEL:
        return index == 0 ? ROLE_SLIDE : index == 1 ? ROLE_TURN : ROLE_STEER;
    case JOINT_CONE:
        return index == 0 ? ROLE_TURN : ROLE_CONE;
    case JOINT_AIMED_BALL:
        return index < 2 ? ROLE_AIM : index == 2 ? ROLE_TURN : ROLE_CONE;
    default:
        return ROLE_TURN;
    }
}

// check.c. The class is that of a sound joint.
abut_fault_cause abut_check_joint(const environment *env, const joint_input *input);
joint_class abut_class_of_joint(uint32_t axes, const joint_input *input);
// Whether it has a motor with a speed; and whether that is also giving less than its force.
bool abut_has_motor(uint32_t axes, const joint *own);
bool abut_is_running(uint32_t axes, const joint *own);

#endif
