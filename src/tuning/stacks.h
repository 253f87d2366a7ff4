// The constants of rigid stacks. Like those of physics.h, they change results, and scale with the length
// unit.
#ifndef ABUT_TUNING_STACKS_H
#define ABUT_TUNING_STACKS_H

// Which contacts are supports

// The least cosine between a support's normal and the vertical: 32 degrees, just past where the default
// friction lets go.
#define LEVEL_NORMALS 0.85f
// m/s. A body that slips on a dynamic body or leaves it faster than this bears no others.
#define SLIPPING_SPEED 2.0f
// Times the lower body's mass. A lighter body that stands on one point of it, such as a ball in a heap, is
// left to the springs, which bear it well.
#define HEAVY_POINT_LOAD 8.0f
// The cosine between an oblique normal and the vertical lies between these: from 84 to 6 degrees.
#define LEAST_OBLIQUE_RISE 0.1f
#define MOST_OBLIQUE_RISE 0.995f
// A pile is a heap if more than one in this many of its bodies is wedged, and the greatest oblique load is
// over this fraction of the greatest level one. So neither a large stack nor one under a heavy load becomes a
// heap for some debris. With one in 8, a few heaps of planks never rest.
#define BODIES_A_WEDGED_ONE 16
#define WEDGING_LOAD 0.02f
// rad/s. A kinematic body that tips faster, such as a drum, is no ground to stack on.
#define TIPPING_SPIN 0.1f
// m. A support must be reported before it touches, or it is lost each time that its overlap is taken out. So
// a caller's manifold is left a spring if a new point overlaps by more than the first, though it moved less
// than the second in the tick, until it has a point with a gap of over the third.
#define UNFORESEEN_OVERLAP 2e-5f
#define FORESEEABLE_TRAVEL 0.01f
#define FORESEEN_GAP 2e-4f
// A fraction of the height of a body's centre over its support, and its limits in m. A smaller gap counts as
// closed, or rounding would decide which points carry the load.
#define CLOSED_GAP_HEIGHTS 0.02f
#define LEAST_CLOSED_GAP 1e-5f
#define MOST_CLOSED_GAP 2e-3f
// Likewise. A point whose gap is this much wider than the body's least is no support: it belongs to what lies
// under a thin one.
#define FARTHEST_GAP_HEIGHTS 0.25f
// A fraction of the gap that counts as closed, and m/s or rad/s. A stack with no greater separation at a
// loaded point, and with no body that the warm start leaves faster, is still. It needs neither sweep nor
// projection.
#define SETTLED_MARGINS 0.01f
#define STILL_SPEED 5e-5f

// One body on its supports

// Times the body's mass: the stiffness of a row. An iteration leaves this much less of the error, and the
// matrix of a body on an edge or a point is still regular in single precision.
#define SUPPORT_STIFFNESS 1e4f
// Times the body's mass, or its moment of inertia: that of a locked axis.
#define LOCKED_INERTIA 1e10f
// A fraction of its diagonal element. A smaller pivot is rounding.
#define LEAST_PIVOT 1e-6f
// Substeps. A point that would touch within this many has landed. The relax pass looks that far ahead, and
// would take the impact one contact at a time.
#define LANDING_SUBSTEPS 2.0f
// Times the gap that counts as closed. A point that is farther off is not landed by the iterations.
#define LATE_LANDING_MARGINS 2.0f
// Iterations on the set of points that push and of supports that slip.
#define SUPPORT_ITERATIONS 4
// m/s. A row that is further from being met takes another iteration.
#define SUPPORT_TOLERANCE 1e-3f
// m/s, and a fraction of a support's load. An impulse that is past its limit by less changes no set.
#define LIMIT_TOLERANCE 1e-4f
#define LIMIT_ROUNDING 1e-6f

// The load sweep

// Fractions a tick of a body's sideways speed and its spin, which the sweep tries to take out. The first is
// what a tall stack can bear with no prediction of how it gives way.
#define PLAIN_SWAY 0.2f
#define PREDICTED_SWAY 1.0f
// A stack is predicted if it has at most this many bodies, plus the second number a level. In a wider one
// many supports share each load, and the prediction is poor.
#define PREDICTED_BODIES 12
#define PREDICTED_WIDTH 3
// Times the braking that the least friction under a body allows. The sweep asks for no more, or it would
// slide bodies on each other where the whole stack slides.
#define SWAY_TRACTIONS 1.1f
// m/s. A stack with a body that is further from its goal, or from its ground's velocity, is busy.
#define BUSY_SPEED 0.01f
// m/s. A sweep that changes a velocity by more has stopped an impact, which is no guess at the next load.
#define JOLT_SPEED 0.1f
// J/kg, and m/s. A sweep is dropped if it adds more energy than that of 1 cm/s, or leaves one body this much
// further from its goal.
#define SWEEP_ENERGY 1e-4f
#define SWEEP_KICK 2.0f

// The projection

// A fraction a tick of a loaded point's separation, and in m/s the fastest that one is opened.
#define PROJECTED_FRACTION 0.2f
#define PROJECTION_SPEED 0.5f
// A fraction of the gap that counts as closed, and times the gap. What is left of a loaded gap is closed at
// once, and a little more. Otherwise a stack that has landed would hover by up to SETTLED_MARGINS on every
// level.
#define LAST_GAP_MARGINS 0.02f
#define LAST_GAP_OVERSHOOT 1.25f
// m/s. No body is moved faster, however its supports' shifts add up.
#define MOST_PROJECTION_SPEED 3.0f
// The weight of a point that is near but idle. It follows its support, or a body that is held by a narrow
// strip would swing its far corners, and more so on every level.
#define IDLE_POINT_WEIGHT 0.3f
// A fraction of a row's weight. It keeps a body still in the directions that no support holds.
#define PROJECTION_REGULARISER 1e-4f

// Borrowed inertia

// Times a body's weight: the load that it bears with no help, and the most that a contact counts for.
#define UNBORROWED_LOAD 8.0f
#define MOST_BORROWED_LOAD 1e9f
// Times the weight of its island, were all as heavy as the heaviest: the most load. It allows for an impact.
#define MOST_ISLAND_WEIGHTS 64.0f
// A fraction of the rest of the load, which the body borrows as mass. With a tenth, a slab on rollers can
// keep bouncing.
#define BORROWED_FRACTION 0.25f

#endif
