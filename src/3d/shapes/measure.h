// The mass and bounds of a 3D shape.
#ifndef ABUT_3D_MEASURE_H
#define ABUT_3D_MEASURE_H

#include "shapes/shape.h"

shape_mass abut3_shape_mass(const shape *solid);

// The shape's box, from its body's origin, when the body has this unit rotation.
void abut3_shape_bounds(const shape *solid, const float *rotation, float *lower, float *upper);

bool abut3_find_face(const shape *solid, const float *rotation, const float *direction, float *normal);

void abut3_roll_point(const shape *solid, const float *rotation, const float *direction, const float *point,
                      float *way);

#endif
