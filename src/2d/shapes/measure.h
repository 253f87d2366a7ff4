// The mass and bounds of a 2D shape.
#ifndef ABUT_2D_MEASURE_H
#define ABUT_2D_MEASURE_H

#include "shapes/shape.h"

shape_mass abut2_shape_mass(const shape *base);

// The shape's box, from its body's origin, when the body has this unit rotation.
void abut2_shape_bounds(const shape *base, const float *rotation, float *lower, float *upper);

bool abut2_find_face(const shape *base, const float *rotation, const float *direction, float *normal);

#endif
