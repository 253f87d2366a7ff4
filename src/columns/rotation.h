// Rotations in the caller's formats. Abut's own are (cos, sin) or x, y, z, w.
#ifndef ABUT_COLUMNS_ROTATION_H
#define ABUT_COLUMNS_ROTATION_H

#include "base/dimension.h"
#include "column.h"

// A null column is no turn.
void abut_read_rotations(const dimension *dimension, const abut_column *column, span span, float *to);
// A 2D rotation is followed by its angle, which is used unless it is NaN.
void abut_write_rotations(const dimension *dimension, const abut_output *output, span span,
                          const float *from);

#endif
