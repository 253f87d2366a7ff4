// The constants of joints.
#ifndef ABUT_TUNING_JOINTS_H
#define ABUT_TUNING_JOINTS_H

#ifndef JOINT_CORRECTION
// The part of a joint's error that the push takes out in one substep. More makes long chains ring.
#define JOINT_CORRECTION 0.3f
// The part of a rigid row's impulse that is carried into the next substep. The rest drains the stress that
// redundant joints can hold against each other, and bounds that of joints which cannot be satisfied.
#define JOINT_CARRY 0.99f
#endif

// m and rad. A larger error is corrected as if it were this, since the rows are linear only near the present
// pose.
#define MOST_JOINT_GAP 0.2f
#define MOST_JOINT_TWIST 0.5f

// A locked axis counts in a joint's effective mass with this part of the body's other axes. Otherwise a row
// that is almost along it would ask for any speed along the free ones; this allows five times the row's own.
#define LOCKED_RESPONSE 0.01f
// Added to each row's own response, as a part of it. It is some roundings of a float, so that a row which the
// others already determine gets no impulse from their rounding.
#define JOINT_REGULARISER 2e-6f

#define MAX_HERTZ 1e6f // of a spring
// A limit or a force that is infinite is replaced by this, which survives being divided by any substep.
#define JOINT_INFINITY 1e25f
// A motor has stalled once it gives this part of its force.
#define STALLED_MOTOR 0.999f
// The least that 1 + cos(lean) counts for in a ball's twist row, which has no axis when the ball is folded
// back.
#define LEAST_TWIST_COSINE 0.1f
// rad. Below this a lean has no axis but that of rounding.
#define LEAST_LEAN 1e-6f

#endif
