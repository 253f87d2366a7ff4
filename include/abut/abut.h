// Abut: the contact stage of a physics engine. Include abut2.h or abut3.h, which add what needs a
// dimension (making a solver, and shapes) to the calls that 2D and 3D share.
//
// A tick:  abut_begin, abut_add_bodies..., abut_add_pairs..., abut_solve, abut_read_bodies...
//
// Conventions
// - Units are kilograms, seconds, radians and the world's length; abut_options.length_unit says how
//   many of those make a metre. Ranges and defaults written in metres scale with it.
// - A "vector" has 2 numbers in 2D and 3 in 3D. A fixed array of 3 ignores z in 2D.
// - An "axial" value (spin, torque) is one number in 2D, counter-clockwise, and a world vector in 3D.
// - A rotation is (cos, sin) in 2D, and a quaternion x, y, z, w in 3D; see ABUT_ANGLE and ABUT_WXYZ.
// - A position is that of the body's origin. A velocity is that of its centre of mass.
// - A normal points from A to B. Negative separation is overlap. Reported impulses are those on B.
// - A descriptor starts with `size`: set it to the struct's sizeof. Fields are only ever appended, and
//   a field that the caller's header lacks takes its default. No pointer is kept after a call returns.
// - A refused call changes nothing. One thread at a time may use a solver, except that calls which
//   take a const solver may run at once.
#ifndef ABUT_ABUT_H
#define ABUT_ABUT_H

#include "bodies.h"
#include "column.h"
#include "contacts.h"
#include "reports.h"
#include "shapes.h"
#include "snapshot.h"
#include "solver.h"
#include "stages.h"

#endif
