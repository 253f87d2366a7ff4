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

// An impulse on B, whose opposite is on A, and the angular impulse on each about its centre of mass.
typedef struct wide_joint_wrench {
    wide linear[AXES], angular[2][TURNS];
} wide_joint_wrench;

typedef struct wide_response {
    wide inverse_mass[AXES], inverse_inertia[INERTIAS];
} wide_response;

// The wrench of a unit impulse along a row. A bundle has room for only the first member of a pure couple's,
// and none of that of a row along a world axis, which follows from the arms.
typedef struct wide_jacobian {
    wide on_b[TURNS], on_a[TURNS], linear[AXES];
} wide_jacobian;

// What every pass reads. Here and below, vectors have the world's axes.
typedef struct joint_front {
    uint32_t body[2][LANES]; // where each side's velocity is, in floats from the first solver body's
    wide_response response[2];
    wide turned[2][TURNS]; // the angular impulse that each body has had from it in this substep
} joint_front;

// What only the passes that place the rows read. It is as the tick began.
typedef struct joint_back {
    wide apart[AXES];     // from A's centre of mass to B's
    wide anchor[2][AXES]; // from each centre of mass
    wide dynamic[2];      // 1 or 0
    wide elapsed;         // seconds of the tick
    wide_motion total;
} joint_back;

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

// The parts of a bundle, each of which has only the size that its class needs.
typedef struct joint_bundle {
    joint_form form;
    joint_front *front;
    wide *error; // by row; of a free row, its offset or angle
    wide *impulse;
    wide *factor; // a triangle; see factor_rows
    // With rows along the world's axes: from A's anchor to its centre of mass, and from B's centre of mass to
    // its anchor. Without: the linear impulse that B has had in this substep.
    wide *arms, *pushed;
    wide *jacobians;
    wide *pivot; // by locked row, if there are free ones: its element of D
    wide_drive *drives;
    joint_back *back;
    joint_frames *frames; // JOINT_POINT has none
} joint_bundle;

INLINE size_t triangle_at(size_t row, size_t column) { return row * (row + 1) / 2 + column; }

INLINE bool is_angular(joint_form form, size_t row) { return form.angular >> row & 1; }

// The room that the Jacobians of the first `rows` take.
INLINE size_t jacobian_wides(joint_form form, size_t rows)
{
    size_t wides = 0;
    UNROLL
    for (size_t row = 0; row < MOST_JOINT_ROWS; row++)
        if (row >= form.world_rows && row < rows)
            wides += is_angular(form, row) ? TURNS : sizeof(wide_jacobian) / sizeof(wide);
    return wides;
}

// Where each part starts, in wides.
typedef struct joint_layout {
    size_t error, arms, jacobians, pivot, drives, back, frames, end;
} joint_layout;

INLINE joint_layout layout_of(joint_class own)
{
    const joint_form form = form_of(AXES, own);
    joint_layout at = {.error = sizeof(joint_front) / sizeof(wide)};
    at.arms = at.error + (size_t)2 * form.rows + triangle_at(form.rows, 0);
    at.jacobians = at.arms + (size_t)AXES * (form.world_rows ? 2 : 1);
    at.pivot = at.jacobians + jacobian_wides(form, form.rows);
    at.drives = at.pivot + (form.rows > form.locked ? form.locked : 0);
    at.back = at.drives + (form.rows - form.locked) * (sizeof(wide_drive) / sizeof(wide));
    at.frames = at.back + sizeof(joint_back) / sizeof(wide);
    at.end = at.frames + (own == JOINT_POINT ? 0 : sizeof(joint_frames) / sizeof(wide));
    return at;
}

INLINE joint_bundle find_joint_bundle(wide *bundles, size_t index, joint_class own)
{
    const joint_layout at = layout_of(own);
    const joint_form form = form_of(AXES, own);
    wide *start = bundles + index * at.end;
    return (joint_bundle){.form = form,
                          .front = (joint_front *)start,
                          .error = start + at.error,
                          .impulse = start + at.error + form.rows,
                          .factor = start + at.error + (size_t)2 * form.rows,
                          .arms = start + at.arms,
                          .pushed = start + at.arms,
                          .jacobians = start + at.jacobians,
                          .pivot = start + at.pivot,
                          .drives = (wide_drive *)(start + at.drives),
                          .back = (joint_back *)(start + at.back),
                          .frames = (joint_frames *)(start + at.frames)};
}

INLINE wide_jacobian *jacobian_of(const joint_bundle *bundle, size_t row)
{
    return (wide_jacobian *)(bundle->jacobians + jacobian_wides(bundle->form, row));
}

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
INLINE void start_joints(const joint_bundle *bundle, joint_class own, const lane_records *anchors,
                         const lane_records *inputs, const lane_records frames[2]);
INLINE void place_rows(const joint_bundle *bundle, joint_class own, const wide_motion delta[2]);

#define INPUT_AT(field) (offsetof(joint_input, field) / sizeof(float))

#endif
