// Asking why a body is awake, and what woke it. Set ABUT_REPORT_SLEEP in every tick while you want to know:
// a tick without it forgets what woke each body, and so does a restore. solver.h says when an island sleeps.
#ifndef ABUT_SLEEP_H
#define ABUT_SLEEP_H

#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// What keeps a body from sleeping. Where several hold, the first is given.
typedef enum abut_awake_reason {
    ABUT_NOT_AWAKE = 0,       // it is asleep, static, kinematic or set aside, or there is no such body
    ABUT_AWAKE_SLEEP_OFF = 1, // abut_tick.sleep is 0
    ABUT_AWAKE_MOTOR = 2,     // the motor of the joint `driver` runs
    ABUT_AWAKE_BELT = 3,      // its contact with `driver` has a belt or a surface velocity
    ABUT_AWAKE_CARRIED = 4,   // it touches or is tied to `driver`, a static or kinematic body that moves
    ABUT_AWAKE_REQUESTED = 5, // you called abut_wake or abut_forget for this tick
    ABUT_AWAKE_MOVING = 6,    // its velocity is over sleep_speed
    ABUT_AWAKE_PUSHED = 7,    // its velocity is not, but its movement was, as when it leaves an overlap
    ABUT_AWAKE_UNSTEADY = 8,  // it is slow, but its velocity is still changing
    ABUT_AWAKE_SETTLING = 9   // it is slow and steady, but has not been so for sleep_time
} abut_awake_reason;

// What woke an island. Where several things did in one tick, the first is given.
typedef enum abut_wake_cause {
    ABUT_WOKE_UNKNOWN = 0,       // it was awake when it was added, or when you began to ask
    ABUT_WOKE_SLEEP_OFF = 1,     // abut_tick.sleep became 0
    ABUT_WOKE_GRAVITY = 2,       // abut_tick.gravity changed
    ABUT_WOKE_REQUESTED = 3,     // abut_wake or abut_forget
    ABUT_WOKE_CHANGED = 4,       // you changed the body's pose, velocity, type, locks, mass or loads
    ABUT_WOKE_REMOVED = 5,       // `disturber`, in the island or touching it, was removed or set aside
    ABUT_WOKE_JOINT = 6,         // the joint `disturber` was added, changed or removed
    ABUT_WOKE_SHAPE = 7,         // a shape in the contact with `disturber` was destroyed or replaced
    ABUT_WOKE_TOUCHED = 8,       // by `disturber`
    ABUT_WOKE_TIED = 9,          // a joint or link ties it to `disturber`, which is awake or moves
    ABUT_WOKE_LOST_CONTACT = 10, // with `disturber`, as when a support moves away or is filtered out
    ABUT_WOKE_MATERIAL = 11      // the contact with `disturber` has another material or shape
} abut_wake_cause;

// Bodies and joints are named by id. An id that a reason or cause does not mention is 0.
typedef struct abut_wakefulness {
    uint32_t size;
    // Why it is awake. `restless` is the body that has the reason: the one that you asked about, unless that
    // is only settling. It is then the body of its island with the first reason, and among several the one
    // that is fastest, or else has been at rest for the least time.
    uint32_t reason; // an abut_awake_reason
    uint64_t restless, driver;
    float speed;   // of the fastest point of `restless`, as the test for sleep measures it; 0 if sleep is off
    float seconds; // for which `restless` has been slow and steady

    // What last woke it. `disturbed` is the body of its island to which that happened.
    uint32_t cause; // an abut_wake_cause
    uint32_t ticks; // since then, not counting those with a dt of 0; 0 if it woke in the latest
    uint64_t disturbed, disturber;
} abut_wakefulness;

// Answers for the latest tick that finished and had a dt, which must have asked for ABUT_REPORT_SLEEP. The
// answer does not depend on the back end, the threads or the order of submission.
ABUT_API abut_status abut_why_awake(const abut_solver *solver, uint64_t id, abut_wakefulness *answer);

#ifdef __cplusplus
}
#endif
#endif
