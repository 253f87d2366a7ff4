// The stages of a tick, for callers who edit contacts or solve joints of their own. The calls on the left
// give exactly the result of abut_solve. The notes on the right say what you may do after each:
//
//     abut_collide                       then read and edit contacts
//     abut_prepare                       then get and set motion, between any two calls
//     for each substep:
//         abut_integrate_velocities      then warm start and solve joints, with bias
//         abut_push
//         abut_integrate_positions       then relax joints
//         abut_relax
//     abut_bounce
//     abut_finish
#ifndef ABUT_STAGES_H
#define ABUT_STAGES_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Checks the bodies, computes each pair's manifold, and matches its points with the last tick's in order to
// warm start them.
ABUT_API abut_status abut_collide(abut_solver *solver);

// Wakes islands, colours the contact graph and prepares the contact constraints.
ABUT_API abut_status abut_prepare(abut_solver *solver);

// Applies gravity, forces, damping and the contacts' warm start.
ABUT_API abut_status abut_integrate_velocities(abut_solver *solver);

// Solves the contacts with bias: as soft constraints, which push overlapping bodies apart.
ABUT_API abut_status abut_push(abut_solver *solver);

// Advances the bodies by one substep at their present velocities.
ABUT_API abut_status abut_integrate_positions(abut_solver *solver);

// Solves the contacts without bias, which removes the velocity that abut_push added, and applies friction.
ABUT_API abut_status abut_relax(abut_solver *solver);

// Applies restitution.
ABUT_API abut_status abut_bounce(abut_solver *solver);

// Stores impulses, moves the bodies, lets islands sleep and makes the reports.
ABUT_API abut_status abut_finish(abut_solver *solver);

// Where to write the state of bodies in the middle of a tick. A body that is static, kinematic or asleep
// reads with an inverse mass and an inverse inertia of 0.
typedef struct abut_motion_outputs {
    uint32_t size;
    abut_column body;            // integer: ids, or with ABUT_ROWS rows. Required
    abut_output velocity, spin;  // vector, axial
    abut_output shift;           // vector: how far the centre of mass has moved in this tick
    abut_output turn;            // axial: how far the body has turned, as an angle or a rotation vector
    abut_output centre;          // world position of the centre of mass at the start of the tick
    abut_output inverse_mass;    // vector: along each world axis, 0 where locked
    abut_output inverse_inertia; // about the world's axes, with locks: a number in 2D, 3x3 in 3D
} abut_motion_outputs;

// New values for the fields of the same names above, within the ranges of abut_bodies. A null column changes
// nothing. Locked axes ignore the values, and so do bodies that are static, kinematic or asleep. If a body is
// named twice, the last value holds.
typedef struct abut_motion {
    uint32_t size;
    abut_column body; // integer: ids, or with ABUT_ROWS rows. Required
    abut_column velocity, spin, shift, turn;
} abut_motion;

// Call these between abut_prepare and abut_finish.
ABUT_API abut_status abut_get_motion(const abut_solver *solver, const abut_motion_outputs *motion,
                                     uint32_t count);
ABUT_API abut_status abut_set_motion(abut_solver *solver, const abut_motion *motion, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
