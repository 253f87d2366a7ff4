// A bundle of joints as the solver holds them, in either dimension. The file that includes this has defined
// AXES.
#ifndef ABUT_SOLVE_JOINT_BUNDLE_H
#define ABUT_SOLVE_JOINT_BUNDLE_H

#include "joint_kernels.h"
#include "trig.h"

enum {
    TURNS = 2 * AXES - 3,
    INERTIAS = TURNS * (TURNS + 1) / 2,
    ROTATION_FLOATS = 2 * (AXES - 1),
    MOTION_FLOATS = 2 * ROTATION_FLOATS
};

typedef struct wide_motion {
    wide linear[AXES], angular[TURNS];
} wide_motion;

// An impulse on B, whose opposite is on A, and the angular impulse on each about its centre of mass. A row's
// Jacobian is the wrench of a unit impulse. That of a pure couple is given for B alone.
typedef struct wide_joint_wrench {
    wide linear[AXES], angular[2][TURNS];
} wide_joint_wrench;

typedef struct wide_response {
    wide inverse_mass[AXES], inverse_inertia[INERTIAS];
} wide_response;

typedef struct joint_row {
    wide error; // of a free row: its offset or angle
    wide impulse;
    wide pivot; // of a locked row: its element of D
    wide_joint_wrench jacobian;
} joint_row;

// The part of every class. Vectors have the world's axes, and are as the tick began.
typedef struct joint_front {
    uint32_t body[2][LANES]; // where each side's velocity is, in floats from the first solver body's
    wide_response response[2];
    wide_joint_wrench applied; // what the bodies have had from it in this substep
    wide apart[AXES];          // from A's centre of mass to B's
    wide anchor[2][AXES];      // from each centre of mass
    wide dynamic[2];           // 1 or 0
    wide elapsed;              // seconds of the tick
    wide_motion total;
    joint_row rows[];
} joint_front;

typedef struct joint_frames {
    wide rotation[2][ROTATION_FLOATS];
    wide aim[AXES];
} joint_frames;

// The limit, spring and motor of a free row.
typedef struct wide_drive {
    wide lower, upper, target;
    wide middle;                   // an angle is measured within half a turn of this
    wide spring_rate, spring_gain; // see solve_drive
    wide speed, most;              // of the motor; the second is an impulse
    wide mass;                     // effective, with the locked rows held
    wide stretch;                  // of the spring, as the substep began
    wide impulse[DRIVE_IMPULSES];
} wide_drive;

typedef struct joint_bundle {
    joint_front *front;
    wide *factor; // a triangle; see factor_rows
    wide_drive *drives;
    joint_frames *frames; // JOINT_POINT has none
} joint_bundle;

INLINE size_t triangle_at(size_t row, size_t column) { return row * (row + 1) / 2 + column; }

INLINE size_t wides_of(joint_class own)
{
    const joint_form form = form_of(AXES, own);
    return (sizeof(joint_front) + form.rows * sizeof(joint_row) +
            (form.rows - form.locked) * sizeof(wide_drive) +
            (own == JOINT_POINT ? 0 : sizeof(joint_frames))) /
               sizeof(wide) +
           triangle_at(form.rows, 0);
}

INLINE joint_bundle find_joint_bundle(wide *start, joint_class own)
{
    const joint_form form = form_of(AXES, own);
    joint_bundle bundle = {.front = (joint_front *)start};
    bundle.factor = (wide *)(bundle.front->rows + form.rows);
    bundle.drives = (wide_drive *)(bundle.factor + triangle_at(form.rows, 0));
    bundle.frames = (joint_frames *)(bundle.drives + form.rows - form.locked);
    return bundle;
}

INLINE bool is_angular(joint_form form, size_t row) { return form.angular >> row & 1; }

INLINE wide_motion get_motion(const lane_records *records)
{
    const wide_quad first = AXES == 2 ? get(records, 0) : get_octet(records, 0).first;
    const wide_quad second = AXES == 2 ? first : get_octet(records, 0).second;
    const wide linear[3] = {first.x, first.y, first.z},
               angular[3] = {AXES == 2 ? second.z : second.x, second.y, second.z};
    wide_motion motion;
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        motion.linear[i] = linear[i];
    UNROLL
    for (size_t i = 0; i < TURNS; i++)
        motion.angular[i] = angular[i];
    return motion;
}

INLINE void put_motion(const lane_records *records, const wide_motion *motion)
{
    const wide *linear = motion->linear, *angular = motion->angular;
    if (AXES == 2)
        put(records, 0, (wide_quad){linear[0], linear[1], angular[0], wide_zero()});
    else
        put_octet(records, 0, (wide_quad){linear[0], linear[1], linear[AXES - 1], wide_zero()},
                  (wide_quad){angular[0], angular[TURNS / 2], angular[TURNS - 1], wide_zero()});
}

// Each dimension defines these two. The first fills in the anchors and frames from the bodies' frame records,
// and adds the offsets of the centres of mass to `apart`. The second gives each row's error and Jacobian,
// once the bodies have moved by these deltas.
INLINE void start_joints(const joint_bundle *bundle, joint_class own, const lane_records *inputs,
                         const lane_records frames[2]);
INLINE void place_rows(const joint_bundle *bundle, joint_class own, const wide_motion delta[2]);

#define INPUT_AT(field) (offsetof(joint_input, field) / sizeof(float))

#endif
