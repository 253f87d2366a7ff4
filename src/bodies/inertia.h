// Changing the inertia with which a body is solved, for one tick.
#ifndef ABUT_BODIES_INERTIA_H
#define ABUT_BODIES_INERTIA_H

#include "bodies.h"

// Adds the same to each of an awake body's moments, so that the least is about `least`, unless it is that
// already.
void abut_raise_inertia(bodies *bodies, uint32_t row, float least);

// 0 for a body that no impulse can move.
float abut_mass_of(const bodies *bodies, uint32_t row);

// The float of a 3D mass record that is 1 while a body keeps to its axle, and is otherwise 0.
enum {
    MASS3_ON_AXLE = 10
};

// Makes an awake 3D body end the tick with the rotation that the solver gave it. The gyroscopic term then
// changes only its spin.
void abut_keep_on_axle(bodies *bodies, uint32_t row);

#endif
