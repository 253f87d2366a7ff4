// The tolerances of 2D shapes and their clippers. Changing any of them changes results.
#ifndef ABUT_TUNING_GEOMETRY2_H
#define ABUT_TUNING_GEOMETRY2_H

// Making shapes

// m. The least width of a shape. It is a little under 0.1 mm, so that a float's 0.1 mm passes however it
// rounds.
#define LEAST_WIDTH 0.9999e-4
// A fraction of a capsule's radius. With a shorter core it is a circle to a float.
#define LEAST_CORE_FRACTION 1e-6
// A fraction of a hull's size, up to half the least width. A point this near a face is not a corner, since
// the normals on its two sides would differ by little more than rounding.
#define FLATNESS 1e-4

// Clipping

// World units. A shorter offset has no direction, since its square would lose precision.
#define LEAST_OFFSET 1e-15f
// Fractions of the slop, and of the thinner shape's thickness. Separations that differ by less than the
// smaller of the two are equal, so that rounding does not swap the reference face from tick to tick.
#define TIE_SLOP_FRACTION 0.1f
#define TIE_THICKNESS_FRACTION 0.02f
// The cosine of 6 degrees. Faces that are closer to parallel lie against each other, and either can be the
// reference face.
#define OPPOSED_COSINE 0.995f

#endif
