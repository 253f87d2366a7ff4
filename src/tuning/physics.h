// The constants that shape the motion. Changing any of them changes results, and so the golden hashes.
// Lengths and speeds are in metres, and scale with the length unit.
#ifndef ABUT_TUNING_PHYSICS_H
#define ABUT_TUNING_PHYSICS_H

// Tolerances

// m. Contacts this close are touching, and overlaps this small go unnoticed. Most other tolerances are
// multiples of it.
#define SLOP 0.005f
// m. Points this far apart are kept as speculative contacts, so that resting contacts do not flicker.
#define MARGIN 0.02f
// m/s. A contact that closes faster is an impact, and one that moves faster is not at rest.
#define IMPACT_SPEED 0.5f
// m. Below this thickness the thresholds for sweeping and recycling shrink with the shape.
#define SMALL_SHAPE 0.1f
// A fraction. They shrink no further than this, which keeps them above rounding.
#define LEAST_SHAPE_SCALE 0.01f
// m/s and N s. Smaller values are flushed to zero before they decay into slow denormals.
#define TINY_SPEED 1e-12f
#define TINY_IMPULSE 1e-30f

// Soft contacts

// Substeps in one period of the spring. A spring that is any faster than this rings.
#define SUBSTEPS_A_PERIOD 8
// A factor on the hertz against a non-dynamic body, which holds bodies out of the ground under a load.
#define STATIC_HERTZ 2
// m. A spring sinks as far at any size, so bodies whose centres are closer than this get a stiffer one.
#define SMALL_BODY 0.12f
// A factor on the hertz between such bodies. From 1.8 the push can outgrow the damping in a deep pile.
#define SMALL_BODY_HERTZ 1.7f
// A factor on the effective masses of resting contacts. It settles large stacks sooner; see
// over_relaxation.
#define OVER_RELAXATION 1.15f
// Substeps. The warm start is carried from body velocities, whose rounding drifts, so it is applied afresh
// from the impulses this often.
#define WARM_START_PERIOD 4
// Iterations of the restitution pass: enough for a table's four legs to leave the floor evenly.
#define BOUNCE_PASSES 10

// Deep overlaps, whose push is undone after every substep

// Slops. An overlap is deep from here on, unless a load accounts for it.
#define DEEP_OVERLAP_SLOPS 2
// A fraction of the thinner shape's thickness. A load seldom sinks a body further than this.
#define LOADED_OVERLAP 0.25f
// Slops. An unloaded overlap stays deep until it is this small, so that it ends with no speed left.
#define RESOLVED_OVERLAP_SLOPS 0.01f
// Slops a second. An impulse that changes a speed by less is rounding, and no load.
#define TRACE_SLOPS 0.02f

// Loads that are released, and are taken out of the warm starts

// m/s. A load is heavy if one substep of it would give a body this speed, which is enough for a hop of 3 mm.
#define HEAVY_LOAD_SPEED 0.25f
// Times the other body's mass. A dynamic body that is no heavier does not release a load when it moves away.
#define RELEASING_MASS_RATIO 8.0f
// The least cosine between a lost load and a contact's normal for that contact to have borne it.
#define OPPOSING_NORMALS 0.1f
// Bodies that the loss is passed on through. Each one costs a pass over the contacts' states.
#define UNLOADING_ROUNDS 16

// Locked axes

// A body's speed over the speed at which it opens a contact. A normal that needs more, which is one within 3
// degrees of a locked axis, counts as locked: the least motion of the other side would fire the body out.
#define MOST_GEARING 20.0f
// A fraction of a friction row's inverse effective mass without locks. If they leave less, that is rounding.
#define LEAST_LOCKED_RESPONSE 1e-7f

// Impacts that are passed on from body to body

// The least restitution of a contact that passes an impact on. Below it the bodies leave almost together.
#define ELASTIC_RESTITUTION 0.5f
// Bodies joined by such contacts. A larger cluster is a pile, in which an impact would cost too much to
// follow.
#define MOST_RELAYED_BODIES 64
// Passes that follow an impact. Each takes it at least one body on, and the next tick takes what is left.
#define RELAY_PASSES 12
// Slops. A wider gap is left for the next tick to close.
#define RELAY_GAP_SLOPS 0.02f

// Kinematic bodies that turn

// rad a tick. A face that turns less throws a body within a few percent of its true speed without a lead, and
// one that turns more than the second is led only that far.
#define LEAST_PADDLE_TURN 0.1f
#define MOST_PADDLE_TURN 0.8f
// A fraction of the contact's height over the axis. A surface with a shorter lever rubs, and does not strike.
#define LEAST_PADDLE_LEVER 0.5f

// Block solvers

// Of the 2D matrix of two points, with a unit diagonal. Points that act as one are separated no further.
#define LEAST_POINT_DETERMINANT 1e-3f
// Of the 3D friction block, at trace 1. Below it a direction is locked, and the block has no inverse.
#define LEAST_FRICTION_DETERMINANT 1e-5f
// Added to the unit diagonal of the 3D matrix, since four points have only three freedoms between them.
#define BLOCK_REGULARISER 1e-4f
// A fraction of the distance to the centre of mass. One point at a time, a resting 3D manifold that is
// narrower than this would take so many passes to stop a tilt that a post would wobble.
#define NARROW_PATCH 0.3f
// Newton steps on the loaded points. The second follows a point that the first unloaded.
#define BLOCK_NEWTON_STEPS 2

// Colours and hubs

// Colours for pairs of dynamic bodies. The rest of the 32 are for contacts with non-dynamic bodies, which
// are solved last, so that the ground has the final say.
#define DYNAMIC_COLOURS 20
// Copies of a hub, and the fewest overflow contacts that make one: enough to fill the widest bundle.
#define FEWEST_HUB_COPIES 16
// Times the mean mass of a hub's partners. A heavier one would sink into a copy, so it meets the whole hub.
#define HEAVY_PARTNER 4.0f
// Ratios of the mass of a hub's partners to its own. Above the first, contacts that share a copy make a wave
// that grows, so the copies become more; from the second on, each contact has its own.
#define EASY_LOAD_RATIO 3.0f
#define LOAD_RATIO_TO_SPLIT_FULLY 64.0f
// Times the spring for a copy's own mass. A stiffer copy would not settle.
#define STIFFEST_COPY 2.0f

// Recycling and warm starting

// rad. How far a body that rests on a loaded face may turn before its contact is clipped again.
#define FIRM_TURN 0.05f
// A factor. A turn counts this much more against a manifold on a cylinder's cap. Its four points hold only
// 71% of the radius, so it must be clipped again before the cylinder gains the speed to tip over the true
// rim.
#define RIM_TURN 32.0f
// A fraction of that turn, and of the slack, for any other contact, which can roll or tip.
#define LOOSE_FRACTION 0.05f
// A fraction of the slack. Points that are closer than this count towards a face.
#define NEAR_POINT_SLACKS 0.25f
// A fraction of a body's own motion. It is counted as drift, since rounding can hide that much.
#define MOTION_ROUNDING 1e-4f
// A fraction of a shape's extent. A gap is watched from the shape's own centre only if that is farther from
// the centre of mass, since a shorter arm is not worth turning in every tick.
#define LEAST_WATCHED_ARM 0.0625f
// The margin over this is the slack of a pair that is close but has no points, so that it is soon checked.
#define MARGINS_A_CLOSE_SLACK 20
// The least cosine between an old and a new normal for the old impulses to be a good guess.
#define AGREEING_NORMALS 0.9f
// The same, for a caller's manifold to be replaced by the resting one.
#define HELD_NORMALS 0.998f

// Sweeps

// Slops a second. A pair that closes more slowly is only pressed together, and has no time of impact.
#define CREEP_SLOPS 2.0f
// A fraction of the thinner shape's thickness. An overlap of less is a graze, which is no hit. It stays
// between the slop over the two numbers below, so that it is above rounding and is never seen.
#define GRAZE_THICKNESS 0.25f
#define SLOP_OVER_LEAST_GRAZE 50
#define SLOP_OVER_MOST_GRAZE 2
// A fraction of the sum of two rounded shapes' radii, which a graze is also within. Their normal turns as
// they sink in, and at a cut of 30 degrees this leaves it an eighth of a degree off.
#define GRAZE_RADII 0.002f
// rad. A sweep clips again after this much turn, since a manifold's rows are linear in it.
#define SWEEP_TURN 0.3f
// rad a horizon. A body that turns further is swept even while it touches, so that its centre is guarded.
#define WHIRLING_TURN 0.6f
// Clips along one path, which bounds its cost. A body that turns too fast for them takes even steps of
// the second number instead, and so still reaches the end of its path.
#define MOST_SWEEP_STEPS 16
#define EVEN_SWEEP_STEPS 12
// Steps that are each too short to pass through the thinner shape.
#define SHORT_SWEEP_STEPS 7
// Slacks a tick. A contact that closes faster is a hard hit, which can drive a body through another.
#define HARD_HIT_SLACKS 5.0f
// Bodies that a hard hit is passed on through. Each one costs a round of sweeps.
#define HARD_HIT_ROUNDS 3
// Horizons. A pair is swept after a hard hit if it may meet within this many, since the change of path is
// that of an inelastic hit, and a bounce can double it.
#define HIT_HORIZONS 2.0f

// Culling

// m a tick. The pairs of a body that moves farther are tested on their relative motion, before they get
// contacts. Those of slower bodies seldom change, and cost less as separated contacts.
#define CULLED_TRAVEL 0.1f
// Multiples of FLT_EPSILON times a body's coordinates, which the test takes as floats.
#define CULL_ROUNDINGS 4.0f
// Leaves of a compound. If neither shape of a pair has more, a contact for every two costs less than a
// search.
#define MOST_DIRECT_LEAVES 3

// Shapes that are pressed into a chain or a mesh

// A fraction of such a shape's half width. It is clipped with its centre this far in front of the face.
#define LIFTED_THICKNESS 0.5f
// The least cosine between the normal that this gives and the face's own.
#define SUNK_NORMALS 0.99f
// A cosine with gravity. A face whose normal has more is the underside of a floor.
#define UNDERSIDE_NORMALS 0.1f
// Slops. This much more overlap lets the top of a floor win against its underside and the shape's weight.
#define SUNK_EXTRA_SLOPS 0.2f

// Seams between flush tiles

// Slacks. Tiles whose heights differ by less are flush: 1 mm, or less for a small body.
#define FLUSH_SLACKS 0.05f
// Depths of a contact. A body that has sunk also pitches, so a flush tile may seem this far from flush.
#define PITCH_DEPTHS 3.0f
// The squared difference of two unit normals that are too alike to be worth turning.
#define SAME_NORMALS 4e-6f
// The nearest planes of tiles whose seams are smoothed for one convex shape, and how many may be parallel. A
// corner of a room needs 3. The bound keeps the work linear in the number of tiles.
#define MOST_SEAM_PLANES 16
#define MOST_PARALLEL_SEAM_PLANES 4

// Composite shapes

// A fraction of the moving shape's thickness, and its limit in m. The leaves near a slow pair are searched
// for with this much to spare, so that the same ones serve until it has moved so far.
#define LEAF_SPARE_THICKNESS 0.25f
#define MOST_LEAF_SPARE 0.05f
// Ticks. A pair that would use up the spare sooner is searched along its path in every tick instead.
#define LEAST_LASTING_TICKS 3
// Pairs of leaves. Of more than this many, only those that are near in this tick get contacts.
#define FEW_LEAVES 16
// Slops. Those are picked with this much to spare if the pair is almost at rest.
#define RESTING_SPARE_SLOPS 0.5f
// A cosine, and slops. A triangle that faces this much the same way as one that a shape touches has only this
// margin, so it is not reported as touching until it is that close.
#define SHADOWED_NORMALS 0.9f
#define SHADOWED_SLOPS 0.4f
// rad a tick. Up to this turn of one side against the other, each leaf is swept along its own path.
#define MOST_LEAF_TURN 0.25f

// The sine of the widest angle between the normals of two leaves that are merged: 5 degrees, as in Box3D.
#define MERGED_SINE 0.087f
// A fraction of the friction coefficient. The angle is less where friction could not make up for it.
#define MERGED_FRICTION 0.25f
// A sine. Normals this close differ by rounding alone, and are merged whatever the friction.
#define ALIKE_SINE 1e-3f
// Slops. A leaf is not merged if the other normal would misjudge its approach by this much within the tick.
#define MERGED_SLOPS 0.05f
// Slops. A gap of this much halves what a point is worth to a patch, against one that touches.
#define PATCH_GAP_SLOPS 0.1f
// Slops a second, slops, and a factor. A patch that moves more slowly keeps its loaded points, until another
// one is this much deeper, or others would resist a tilt this much better.
#define PATCH_REST_SLOPS 10.0f
#define PATCH_SUNK_SLOPS 0.2f
#define PATCH_BETTER_SPREAD 1.1f
// A fraction. A body pair's last loads are dealt out again if its leaves have lost this much of them.
#define LEAST_LOST_LOAD 0.01f
// Margins. Each goes to a point that is within this distance, plus what the bodies move in a tick.
#define LOAD_RANGE_MARGINS 5
// Loaded leaves. A body pair that has more does without, which keeps the work linear.
#define MOST_RESTORED_LOADS 32
// Separate spots of contact. A body pair with more has them merged, or it would use up its bodies' colours.
#define MOST_SPOTS 8
// Patches of one body pair that a leaf is compared with, which keeps the work linear.
#define MOST_OPEN_PATCHES 32

// The gyroscopic term

// A fraction of the inertia's trace. Moments that are closer are equal, and such a body has no such term.
#define EVEN_MOMENTS 1e-6f
// rad a tick. Below the first the term is lost in rounding; above the second its steps would not converge,
// and the body keeps its spin.
#define LEAST_GYROSCOPIC_TURN 1e-5f
#define MOST_GYROSCOPIC_TURN 16.0f
// rad. The turn of one implicit step, for which the iterations below converge, and the most steps a tick.
#define GYROSCOPIC_TURN 0.15f
#define MOST_GYROSCOPIC_STEPS 16
// Fixed-point iterations of a step, and the number for a body that needs several steps.
#define GYROSCOPIC_ITERATIONS 3
#define FAST_GYROSCOPIC_ITERATIONS 6
// A fraction of the spin. If the last iteration changes it by more, the tick is taken again with this many
// times the steps, up to the last number.
#define GYROSCOPIC_TOLERANCE 5e-4f
#define GYROSCOPIC_REFINEMENT 4
#define MOST_REFINED_GYROSCOPIC_STEPS 256

// Composite shapes

// Multiples of FLT_EPSILON times a point's distance from the origin. The leaf search allows for this much
// rounding each time that a point is turned and moved.
#define ROUNDINGS_A_MOVE 4.0f

// Sleep

// A fraction of the sleep speed. A body whose velocity wanders by more is starting to topple or roll.
#define STEADY_FRACTION 0.1f

#endif
