// Passing bodies in and reading them back. Add every body in every tick, before any pair. A body that you
// leave out counts as removed: its contacts end, and the sleeping bodies that it supported wake. It is safe
// to leave out a static body that touches nothing.
//
// With abut_tick.keep_bodies, a body that you leave out is "kept" if it is static, asleep, or kinematic with
// no velocity. It stays as you last read it back, with the other values that you last gave it, and the
// results are the same as if you had given it again. So give the bodies that are awake or moving, and those
// that you have changed; end a kept body with abut_remove; and read back with abut_read_moved_bodies. A kept
// body can wake in any tick, and from then on you must give it again. Pairs and links name kept bodies by id.
#ifndef ABUT_BODIES_H
#define ABUT_BODIES_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum abut_body_type {
    ABUT_DYNAMIC = 0,  // moved by forces and contacts
    ABUT_STATIC = 1,   // has no velocity, though you may change its pose between ticks
    ABUT_KINEMATIC = 2 // moves at its own velocity, and nothing pushes it
} abut_body_type;

// Flags for abut_bodies.locks, which stop motion along or about the world's axes. 2D has X, Y and TURN_Z.
enum {
    ABUT_LOCK_X = 1 << 0,
    ABUT_LOCK_Y = 1 << 1,
    ABUT_LOCK_Z = 1 << 2,
    ABUT_LOCK_TURN_X = 1 << 3,
    ABUT_LOCK_TURN_Y = 1 << 4,
    ABUT_LOCK_TURN_Z = 1 << 5,
    ABUT_LOCK_ROTATION = ABUT_LOCK_TURN_X | ABUT_LOCK_TURN_Y | ABUT_LOCK_TURN_Z
};

// A batch of bodies, with one column for each field. A body with a value that is not finite, or is outside
// its range, is "set aside": the tick goes on without it (see abut_read_faults).
// Mass, inertia, force, torque, gravity scale and damping are ignored unless the body is dynamic.
typedef struct abut_bodies {
    uint32_t size;
    abut_column id;       // integer, unique, the same in every tick: an entity handle. Default: the row
    abut_column type;     // integer, an abut_body_type; it may change. Default ABUT_DYNAMIC
    abut_column position; // vector, up to 1e12 m each. Default 0
    abut_column rotation; // of length 1 within 1%, or an angle up to 1e9. Default none
    abut_column velocity; // vector, up to 1e6 m/s each. Default 0
    abut_column spin;     // axial, up to 1e5 rad/s each. Default 0
    abut_column mass;     // 1e-12 to 1e18 kg; accepts ABUT_INVERSE. Default 1
    // About the centre of mass, in the body's frame: a number in 2D, a symmetric positive definite 3x3
    // matrix in 3D. Its radius of gyration must be 1e-6 to 1e6 m. Accepts ABUT_INVERSE and ABUT_DIAGONAL.
    // Default 0: contacts and torques do not turn the body.
    abut_column inertia;
    abut_column centre;          // vector: the centre of mass in the body's frame, up to 1e6 m. Default 0
    abut_column force;           // world vector at the centre of mass; may give up to 1e9 m/s². Default 0
    abut_column torque;          // axial; may give up to 1e9 rad/s². Default 0
    abut_column gravity_scale;   // -1000 to 1000. Default 1
    abut_column linear_damping;  // 1/s, 0 to 1e6. Default 0
    abut_column angular_damping; // 1/s, 0 to 1e6. Default 0
    abut_column locks;           // integer, ABUT_LOCK_ flags. Default none

    // The pair finder and the queries of the world read these two, and nothing else does.
    abut_column shape;   // integer, an abut_shape. Default 0: the body has none, and is not found
    abut_column surface; // integer, an index into the surfaces that the finder is given. Default 0
} abut_bodies;

// Flags for abut_body_results.flags.
enum {
    ABUT_BODY_ASLEEP = 1 << 0,
    ABUT_BODY_SET_ASIDE = 1 << 1,
    ABUT_BODY_WOKE = 1 << 2,       // in this tick. Only a tick with keep_bodies sets this flag and the next
    ABUT_BODY_FELL_ASLEEP = 1 << 3 // in this tick
};

// Where to write the bodies after a tick. A body that is static, asleep or set aside reads back unchanged.
typedef struct abut_body_results {
    uint32_t size;
    abut_output position; // vector
    abut_output rotation; // if it was given as an angle, it is not wrapped to one revolution
    abut_output velocity; // vector
    abut_output spin;     // axial
    // The change of pose over the tick. If you move bodies yourself, use these instead of integrating the
    // velocity, which does not include the motion that resolves overlap.
    abut_output shift; // vector: new position = position + shift
    abut_output turn;  // rotation: new rotation = turn * rotation
    abut_output flags; // integer, ABUT_BODY_ flags

    abut_output id, row; // integers
} abut_body_results;

// Appends `count` bodies to the tick. A body's "row" is its index among all those added in this tick.
// `first_row` receives the row of the first of these bodies, and may be null. The kept bodies that a tick
// needs get rows after yours.
ABUT_API abut_status abut_add_bodies(abut_solver *solver, const abut_bodies *bodies, uint32_t count,
                                     uint32_t *first_row);

// Reads `count` bodies of a finished tick, from `first_row` on. The outputs may be the input arrays.
ABUT_API abut_status abut_read_bodies(const abut_solver *solver, uint32_t first_row,
                                      const abut_body_results *results, uint32_t count);

// Reads the bodies that a finished tick with keep_bodies has moved, woken or put to sleep: those that are
// awake or are kinematic with a velocity, and those that have just fallen asleep. `first` and `count` choose
// among the abut_counters.moved_bodies of them, which are in the order of their rows.
ABUT_API abut_status abut_read_moved_bodies(const abut_solver *solver, uint32_t first,
                                            const abut_body_results *results, uint32_t count);

// Finds the row of the body with this id; a kept body has one only if the tick needs it. The tick's bodies
// must be complete: call it after you have begun to add pairs, or after a stage has run.
ABUT_API abut_status abut_find_row(const abut_solver *solver, uint64_t id, uint32_t *row);

// Links bodies for this tick, so that they sleep and wake as one island. Add a link for each of your joints,
// at the point of the tick where you add pairs. `a` and `b` are integer columns of ids, or with ABUT_ROWS of
// rows. You may omit the links of sleeping bodies. Abut therefore cannot tell that a joint broke: call
// abut_wake when one does.
ABUT_API abut_status abut_add_links(abut_solver *solver, const abut_column *a, const abut_column *b,
                                    uint32_t count);

// Wakes a body and its island. The request takes effect in the next abut_collide, which abut_solve also
// runs, and is ignored if no body has that id by then.
ABUT_API abut_status abut_wake(abut_solver *solver, uint64_t id);

// Does what abut_wake does, and also drops the stored impulses and geometry of the body's contacts. Call it
// when you teleport a body.
ABUT_API abut_status abut_forget(abut_solver *solver, uint64_t id);

// Ends a kept body in the next tick: its contacts end, and the sleepers that it held wake. Pairs can no
// longer name it. If you give a body with this id in that tick, it is a new one, as after abut_forget. An
// unknown id is ignored. The call is refused from the time that a tick's first pair or link is added until
// abut_collide has run.
ABUT_API abut_status abut_remove(abut_solver *solver, uint64_t id);

#ifdef __cplusplus
}
#endif
#endif
