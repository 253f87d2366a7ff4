// Abut: the contact stage of a physics engine. Include abut2.h or abut3.h. Each adds the calls that create a
// solver and its shapes to the calls declared here, which 2D and 3D share.
//
// A tick is one time step. It calls abut_begin, abut_add_bodies, abut_add_pairs, abut_solve and
// abut_read_bodies, in that order. The calls that add and read may be repeated, once for each of your arrays.
// If you have no broadphase, abut_find_pairs takes the place of abut_add_pairs.
//
// Conventions
// - Units are kilograms, seconds, radians and your world's unit of length; abut_options.length_unit says how
//   many of those make a metre. Ranges and defaults that are written in metres scale with it.
// - A "vector" has 2 numbers in 2D and 3 in 3D. Where a struct has a fixed array of 3, 2D ignores z.
// - An "axial" value, such as spin (angular velocity) or torque, is one number in 2D, positive
//   counter-clockwise, and a world vector in 3D.
// - A rotation is (cos, sin) in 2D, and a quaternion x, y, z, w in 3D; see ABUT_ANGLE and ABUT_WXYZ.
// - A position is that of the body's origin. A velocity is that of its centre of mass.
// - A normal points from A to B. Negative separation is overlap. Reported impulses are those on B.
// - Where a struct starts with `size`, set that to the struct's sizeof. New versions only append fields,
//   and a field that your header lacks takes its default.
// - Abut keeps no pointer to your arrays or structs after a call returns.
// - A call that returns an error is "refused", and changes nothing.
// - One thread at a time may use a solver, except that calls which take a const solver may run concurrently.
#ifndef ABUT_ABUT_H
#define ABUT_ABUT_H

#include "bodies.h"
#include "column.h"
#include "composites.h"
#include "contacts.h"
#include "finder.h"
#include "joints.h"
#include "queries.h"
#include "recording.h"
#include "reports.h"
#include "shapes.h"
#include "sleep.h"
#include "snapshot.h"
#include "solver.h"
#include "stages.h"

#endif
