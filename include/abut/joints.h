// Joints. You own them, and add them in every tick at the point where you add pairs. Abut remembers each
// one's warm start under its id. Jointed bodies sleep and wake together, and a joint that is new, changed or
// gone wakes its bodies.
//
// A joint that you leave out ends, with the same exception as a pair: if each of its bodies is either asleep,
// or static or kinematic and has not moved, Abut keeps it. End such a joint with abut_remove_joint.
//
// A joint has a "frame" on each of its bodies, which is an anchor and a rotation. It holds B's frame to A's,
// apart from the freedoms of its kind. The frames' x is the joint's axis. Where they coincide, every angle
// and offset is 0.
#ifndef ABUT_JOINTS_H
#define ABUT_JOINTS_H

#include "column.h"
#include "shapes.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ABUT_MAX_JOINTS = 1 << 22 // in one tick
};

// The kinds, and which of abut_joints.slide, turn and swing each one uses. It ignores the others.
typedef enum abut_joint_kind {
    // The anchors stay together. `turn` is the twist about the axis. `swing` is the lean of B's axis from
    // A's: its `upper` is the half angle of a cone, its spring pulls B's axis towards `aim`, and its motor is
    // friction, with no speed. In 2D a ball is a hinge.
    ABUT_BALL = 0,
    // The anchors and the axes stay together. `turn` is B's angle, counter-clockwise about the axis, or in 2D
    // in the plane.
    ABUT_HINGE = 1,
    // B does not turn, and its anchor stays on A's axis. `slide` is its offset along that.
    ABUT_SLIDER = 2,
    // The frames stay together. The springs of `slide` and `turn` make it soft; it uses only their frequency
    // and damping.
    ABUT_WELD = 3,
    // `slide` is the distance between the anchors. With no limit, spring or motor it is a rod, whose length
    // is the target. An upper limit alone makes a rope.
    ABUT_DISTANCE = 4,
    // A is the chassis. `slide` is the suspension's offset along A's axis, and `turn` the wheel's spin about
    // the z of its frame. In 3D `swing` is the steering angle about A's axis, which is held at the target
    // unless it has a limit, a spring or a motor.
    ABUT_WHEEL = 5
} abut_joint_kind;

// Flags for abut_joints.flags.
enum {
    ABUT_JOINT_COLLIDES = 1 << 0 // the pair finder pairs its two bodies, which it otherwise leaves apart
};

// The limit, spring and motor of one freedom; any of them may be used together. Each is a column of numbers.
// Lengths go up to 1e6 m, and angles from -2 pi to 2 pi.
typedef struct abut_drives {
    // The least and the most, or -INFINITY and INFINITY, which are the defaults. An angle has both or
    // neither, less than a whole turn apart, except that a cone has only `upper`, from 0 to pi. Equal limits
    // lock the freedom.
    abut_column lower, upper;
    // The spring. Its frequency, 0 to 1e6, is that which this joint's two bodies would have alone. Defaults
    // 0: none.
    abut_column hertz, damping_ratio; // the ratio is 0 to 1000
    abut_column target;
    // The motor: its speed, up to 1e6 m/s or 1e5 rad/s, and its most force or torque, 0 to INFINITY. Defaults
    // 0: none. With a speed of 0 it is friction. A motor that is running keeps its island awake, unless it
    // has stalled.
    abut_column speed, force;
} abut_drives;

// A batch of joints. An unknown body, or the same on both sides, makes Abut refuse the whole call. A joint
// with a bad value, or on a body that is set aside, is set aside too (see abut_read_faults).
typedef struct abut_joints {
    uint32_t size;
    abut_column id;                 // integer, unique among joints, the same in every tick. Required
    abut_column kind;               // integer, an abut_joint_kind. Default ABUT_BALL
    abut_column flags;              // integer, ABUT_JOINT_ flags. Default none
    abut_column body_a, body_b;     // integer: an id, or with ABUT_ROWS a row. Required
    abut_column anchor_a, anchor_b; // vector from the body's origin, in its frame, up to 1e6 m. Default 0
    abut_column frame_a, frame_b;   // rotation, in the body's frame. Default none
    abut_drives slide, turn, swing;
    abut_column aim; // of a 3D ball: a vector of length 1 within 1%, in A's joint frame. Default its x
} abut_joints;

// Appends `count` joints to the tick, before abut_find_pairs if you use that. Their reports keep that order.
ABUT_API abut_status abut_add_joints(abut_solver *solver, const abut_joints *joints, uint32_t count);

// Ends a kept joint in the next tick, unless you add it again. An unknown id is ignored. The call is refused
// from the time that a tick's first pair, link or joint is added until abut_collide has run.
ABUT_API abut_status abut_remove_joint(abut_solver *solver, uint64_t id);

// Joints as they stand in the world, and where to write their frames.
typedef struct abut_joint_placements {
    uint32_t size;
    abut_column anchor;       // world position. Required
    abut_column other_anchor; // that on B, if it is elsewhere, as for a distance joint
    abut_column axis;         // world vector of length 1 within 1%. Default x
    abut_column axle;         // of a 3D wheel: the same, across the axis. Default any
    abut_output anchor_a, anchor_b, frame_a, frame_b;
} abut_joint_placements;

// Fills in the frames of joints, so that these poses of their bodies are the zero of their angles and
// offsets. It needs no tick. Nothing is written if a value is bad.
ABUT_API abut_status abut_place_joints(const abut_solver *solver, const abut_poses *poses,
                                       const abut_joint_placements *placements, uint32_t count);

// Where to write the reports of joints. One that is set aside, or is in a tick with a dt of 0, reads as 0.
// One that is asleep reports the impulses that it had on falling asleep.
typedef struct abut_joint_reports {
    uint32_t size;
    abut_output impulse; // vector: on B at its anchor, over the whole tick. Divide by dt for the force
    abut_output angular_impulse; // axial: the couple on B, besides the moment of `impulse`
    // The joint's freedoms after the tick, or 0 where it has none. An angle is within pi of the middle of its
    // limits, or without those of its target.
    abut_output slide, turn, swing;
} abut_joint_reports;

// Reads `count` of the joints that were added to a finished tick, from `first` on.
ABUT_API abut_status abut_read_joints(const abut_solver *solver, uint32_t first,
                                      const abut_joint_reports *reports, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
