// The tolerances of making and clipping 3D shapes. Changing any of them changes results, and so the golden
// hashes. Lengths are in metres, and scale with the length unit.
#ifndef ABUT_TUNING_GEOMETRY_H
#define ABUT_TUNING_GEOMETRY_H

// Making shapes

// m. A thinner shape is refused: a float could not resolve its contacts a few metres from its body's origin.
#define LEAST_WIDTH_METRES 1e-4
// A fraction of a limit. It lets a value pass that was at the limit before it was rounded to a float.
#define ROUNDING_ALLOWANCE 1e-6
// A fraction of a capsule's radius. A shorter core has no reliable axis, so the capsule becomes a sphere.
#define LEAST_CAPSULE_ASPECT 1e-6
// How far the length of a box's quaternion may be from 1. More is a mistake rather than rounding.
#define ROTATION_TOLERANCE 0.01
// Times the rounding of a hull's points. A thinner cloud is flat.
#define FLAT_NOISES 4.0
// A fraction of a hull's size, a fraction of its thickness, and m. A bump on a face is ignored up to the
// least of the three, so that points which were meant to be coplanar give one face.
#define BUMP_OF_SIZE 1e-4
#define BUMP_OF_THICKNESS 2e-3
#define BUMP_METRES 1e-4

// Separating axes

// Fractions of the slop and of the thinner shape's thickness. The smaller is the clipper's tolerance: lengths
// that differ by less count as equal, so that rounding does not change a manifold from tick to tick.
#define SLOP_FRACTION 0.05f
#define THICKNESS_FRACTION 0.01f
// A fraction of the tolerance. An axis must gain the tolerance to replace one of a preferred kind, but round
// shapes roll from one feature to the next, so for them it must gain only this much.
#define ROUND_BIAS 0.002f
// A sine. The cross product of two directions that are more nearly parallel is rounding, and gives no axis.
#define LEAST_CROSS 1e-6f

// GJK between a hull and another solid

// A fraction of the tolerance, and one of the pair's size. A support point that gains less than their sum
// ends the search. The second is four roundings of a float.
#define GJK_PRECISION 0.002f
#define GJK_ROUNDING 2.4e-7f
// Times that sum. The search's target stays this far outside the shapes, so that its side is never in doubt.
#define GJK_STANDOFF 16.0f
// A fraction of the squared size. A smaller triangle has no reliable normal.
#define GJK_LEAST_AREA 1e-7f
// A fraction of the tolerance. The proof that no axis has less overlap may fall short by this much.
#define GJK_DEPTH_ERROR 0.25f
// Support points. The few pairs that need more would hold up their bundles, and take the exhaustive search.
#define GJK_MOST_STEPS 16

// Spheres and capsules

// A fraction of their size. The direction between two cores that are closer is rounding.
#define COINCIDENT 2e-6f
// A fraction of their half lengths. Cores that cross within this take their normal from their axes.
#define CLOSE_CORES 0.02f
// Cosines. Two capsules get a second point, which keeps them from rocking, when their axes agree to the first
// and that point's own direction agrees with the normal to the second.
#define PARALLEL_COSINE 0.995f
#define SHARED_NORMAL_COSINE 0.95f

// Cylinders, cones and rounded shapes

// Support points. On a curved surface each gains about two bits of the separation.
#define CURVED_MOST_STEPS 32
// Searches of that many steps, for shapes that are apart and whose distance is still in doubt.
#define MOST_CLIMBS 3
// A fraction of the larger shape's size. The search measures in no smaller unit, or its squares would
// overflow.
#define LEAST_SEARCH_SIZE 1e-4f
// A fraction of the radius of the largest ball inside a shape. The search erodes the shape by no more.
#define MOST_EROSION 0.9f
// Rounds, and a factor. The search erodes again while each round shrinks the overlap by the factor.
#define MOST_EROSIONS 3
#define EROSION_GAIN 0.7f
// Tolerances. The search ends once no other axis can have less overlap by more than half of it, or half of
// this.
#define SHALLOW_TOLERANCES 40.0f
// Tolerances. A deeper overlap that erosion has not shown to be the least gets a search of the frustum's
// side.
#define DOUBTFUL_DEPTH 4.0f
// A sine. A direction that leans less from a cylinder's axis points to no side of it.
#define LEAST_LEAN 1e-12f
// A sine. A cap that is tilted less from the contact's plane gets points all round its rim.
#define LEVEL_CAP_SINE 0.25f
// A cosine. Of a face and a cap that agree to this, the face is preferred by the whole tolerance.
#define PARALLEL_FACES 0.9999f
// Tolerances. A rim that is level to within this has no lowest point, so its points stay where they are.
#define RIM_TIE 0.05f
// Fractions of a tick. A rolling rim's point is placed where the rim will be lowest after this long. A half
// keeps the energy, and more loses some, which lets a barrel that wobbles on its end settle.
#define RIM_LEAD 0.5f
#define LEVEL_RIM_LEAD 1.0f
// A sine, and rad a tick. A rim that leans less, or whose axis swings more, is not rolling.
#define LEAST_LEADING_LEAN 1e-4f
#define MOST_LEADING_SWING 0.4f
// A sine. A side that is tilted less lies flat.
#define LYING_SINE 0.05f
// A tangent. No point is placed farther round the rim.
#define MOST_LEAD 0.3f
// rad. A cap's corners spread at least this far to either side of a small face, so that rounding keeps their
// order.
#define LEAST_ARC 0.01f
// A sine. A line along another gets a second point where the surfaces' normal there is as close to the
// first's.
#define SHARED_NORMAL_SINE 0.3f

// Triangles of a mesh

// rad. How far a normal may stray from those that an edge or corner has. It covers the 14 bits in which a
// corner keeps the direction of its neighbouring edge.
#define ANGLE_TOLERANCE 2e-4f
// A cosine with the triangle's normal. A contact normal with less would push through it from behind.
#define LEAST_NORMAL_Z (-0.99f)
// A factor, tolerances, and rad. Where the axis of least overlap belongs to an internal edge, an axis of the
// surface is substituted. It may be deeper by the factor, plus the tolerances, plus the depth that the tilt
// gives to the shape. If it is any deeper, the shape is beside a ridge and not under it.
#define SUBSTITUTE_FACTOR 4.0f
#define SUBSTITUTE_TOLERANCES 20.0f
#define SUBSTITUTE_TILT 2e-3f
// Slops. A wider margin belongs to a fast pair, which needs the triangle's plane for its time of impact.
#define SWEPT_MARGIN_SLOPS 8.0f

// Clipping faces

// A cosine with the axis. A face with less is seen edge on, and heights on its plane would be rounding.
#define EDGE_ON_COSINE 0.05f
// A cosine with the axis. Below it, A's face gives way to a squarer face of B as the reference face.
#define STEEP_COSINE 0.3f
// Tolerances. How much deeper than an earlier point a later one must be to replace it as the deepest.
#define DEPTH_TIE 0.1f
// Tolerances. A point that is closer to the others adds nothing to a manifold.
#define LEAST_SPACING 4.0f
// A factor. How much more area, or squared distance, a later point must give to replace an earlier one.
#define SPREAD_TIE 1.02f
// rad, and slops. A hull's corner is in the fringe of its face if such a turn could bring it down, and it is
// no higher than the second.
#define FRINGE_TURN 0.05f
#define FRINGE_SLOPS 4.0f
// Corners of a fringe. Only the lowest are tried.
#define MOST_FRINGE_CORNERS 8
// A sine. A face that is tilted less, and by under a slop, is about to lie flat. It needs the points with the
// most area.
#define FLAT_FACE_SINE 0.01f
// Slops, and ticks. Among a hull's many corners, one that stays this much higher than the deepest for this
// long is worth half.
#define HALF_WORTH_SLOPS 0.1f
#define WORTH_TICKS 1.25f

#endif
