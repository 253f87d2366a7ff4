// The constants of joints.
#ifndef ABUT_TUNING_JOINTS_H
#define ABUT_TUNING_JOINTS_H

// A locked row is a stiff spring: the push takes out JOINT_CORRECTION of its error in a substep, and keeps
// this share of its rigid impulse. Its stiffness is correction share / (1 - share), in effective masses over
// the substep squared. Each iteration of a pass allows about 3 of that; with more, a long chain or beam
// shakes itself apart.
#define JOINT_CORRECTION 0.2f
#define JOINT_SHARE 0.975f
#define NET_JOINT_SHARE 0.94f
enum {
    JOINT_ITERATIONS = 3,
    // Connected joints are a "net" if there are more than this, and at least three for every two bodies. A
    // net's many paths share its loads, and it takes one iteration.
    LARGEST_LINKAGE = 256
};

// A force F on an arm r turns a body back like a spring of stiffness F r, which the substeps follow only
// while the body's inertia is over this times h² F r. That is 2 for each of two joints; see Andrews et al.,
// "Geometric stiffness for real-time constrained multibody dynamics", 2017.
#define TENSION_INERTIA 4.0f

// rad a tick. The gyroscopic term lets a body nod as a free one would. Beyond this turn, that takes a wheel
// further off its axle than the joint brings it back, and the wobble grows.
#define MOST_FREE_AXLE_TURN 1.4f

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

// s. For sleep, a jointed body's velocity is averaged over this time. At the default sleep speed that
// overlooks a trembling of up to 5 mm.
#define TREMBLE_SECONDS 0.1f
// Times that mean. A body that trembles is seldom so much faster than it, and one that starts to fall always
// is.
#define SUDDEN_RISE 300.0f

// Changes no result: how far ahead the records of joints are prefetched.
#define JOINT_BUNDLES_AHEAD ((size_t)2)
// Likewise: the bundles that go through one step of a pass before the next, while they are in the first
// cache.
#define JOINT_BYTES_TOGETHER 12000

#endif
