// Bodies in and out. Give every body in every tick, before any pair: one that is absent is removed,
// which ends its contacts and wakes what it held. Static scenery that touches nothing can be left out.
#ifndef ABUT_BODIES_H
#define ABUT_BODIES_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum abut_body_type {
    ABUT_DYNAMIC = 0,  // moved by forces and contacts
    ABUT_STATIC = 1,   // has no velocity; the caller may still put it elsewhere
    ABUT_KINEMATIC = 2 // moves at its own velocity, and nothing pushes it
} abut_body_type;

// Flags for abut_bodies.locks, about the world's axes. 2D has X, Y and TURN_Z.
enum {
    ABUT_LOCK_X = 1 << 0,
    ABUT_LOCK_Y = 1 << 1,
    ABUT_LOCK_Z = 1 << 2,
    ABUT_LOCK_TURN_X = 1 << 3,
    ABUT_LOCK_TURN_Y = 1 << 4,
    ABUT_LOCK_TURN_Z = 1 << 5,
    ABUT_LOCK_ROTATION = ABUT_LOCK_TURN_X | ABUT_LOCK_TURN_Y | ABUT_LOCK_TURN_Z
};

// A body with a value that is not finite, or outside its range, is set aside (see abut_read_faults).
// Mass, inertia, force, torque, gravity scale and damping are ignored unless the body is dynamic.
typedef struct abut_bodies {
    uint32_t size;
    abut_column id;       // integer, unique and lasting: the entity with its generation. Default: the row
    abut_column type;     // integer, an abut_body_type; it may change. Default ABUT_DYNAMIC
    abut_column position; // vector, up to 1e12 m each. Default 0
    abut_column rotation; // of length 1 within 1%, or an angle up to 1e9. Default none
    abut_column velocity; // vector, up to 1e6 m/s each. Default 0
    abut_column spin;     // axial, up to 1e5 rad/s each. Default 0
    abut_column mass;     // 1e-12 to 1e18; takes ABUT_INVERSE. Default 1
    // About the centre of mass, in the body's frame: a number in 2D, a symmetric positive definite 3x3
    // matrix in 3D. Its radius of gyration is 1e-6 to 1e6 m. Takes ABUT_INVERSE and ABUT_DIAGONAL.
    // Default 0: contacts and torques do not turn the body.
    abut_column inertia;
    abut_column centre;          // vector: the centre of mass in the body's frame, up to 1e6 m. Default 0
    abut_column force;           // world vector at the centre of mass, up to 1e9 m/s² of it. Default 0
    abut_column torque;          // axial, up to 1e9 rad/s² of it. Default 0
    abut_column gravity_scale;   // -1000 to 1000. Default 1
    abut_column linear_damping;  // 1/s, 0 to 1e6. Default 0
    abut_column angular_damping; // 1/s, 0 to 1e6. Default 0
    abut_column locks;           // integer, ABUT_LOCK_ flags. Default none
} abut_bodies;

// Flags for abut_body_results.flags.
enum {
    ABUT_BODY_ASLEEP = 1 << 0,
    ABUT_BODY_SET_ASIDE = 1 << 1
};

// A body that is static, asleep or set aside reads back as it came in.
typedef struct abut_body_results {
    uint32_t size;
    abut_output position; // vector
    abut_output rotation; // an angle that came in keeps its whole turns
    abut_output velocity; // vector
    abut_output spin;     // axial
    // For a caller that integrates for itself: velocity alone resolves no overlap.
    abut_output shift; // vector: new position = position + shift
    abut_output turn;  // rotation: new rotation = turn * rotation
    abut_output flags; // integer, ABUT_BODY_ flags
} abut_body_results;

// Appends `count` bodies to the tick, in consecutive rows. `first_row` may be null.
ABUT_API abut_status abut_add_bodies(abut_solver *solver, const abut_bodies *bodies, uint32_t count,
                                     uint32_t *first_row);

// Writes out `count` rows of a finished tick. The outputs may be the arrays that came in.
ABUT_API abut_status abut_read_bodies(const abut_solver *solver, uint32_t first_row,
                                      const abut_body_results *results, uint32_t count);

// Gives the row of a body in this tick, once all its bodies are added and pairs or stages have begun.
ABUT_API abut_status abut_find_row(const abut_solver *solver, uint64_t id, uint32_t *row);

// Ties bodies together in this tick, so that they sleep and wake as one: a link for each of the
// caller's joints. `a` and `b` are integer columns of ids or rows. Links go in where pairs do.
// Those of sleepers may be left out, so a link that goes wakes nothing: call abut_wake when a joint breaks.
ABUT_API abut_status abut_add_links(abut_solver *solver, const abut_column *a, const abut_column *b,
                                    uint32_t count);

// Wakes a body's island when contacts are next collided. An id that is then unknown is ignored.
ABUT_API abut_status abut_wake(abut_solver *solver, uint64_t id);

// Likewise wakes a body, and drops the stored impulses and geometry of its contacts: for a teleport.
ABUT_API abut_status abut_forget(abut_solver *solver, uint64_t id);

#ifdef __cplusplus
}
#endif
#endif
