// The arguments of a call that simplifies a hull, checked but for the values of the points.
#ifndef ABUT_SHAPES_SIMPLIFICATION_H
#define ABUT_SHAPES_SIMPLIFICATION_H

#include "abut/column.h"

typedef struct simplification {
    const abut_column *points;
    uint32_t count, most_corners;
    float *corners;
    uint32_t *corner_count;
    float *error; // may be null
} simplification;

#endif
