// The start of every 3D shape.
#ifndef ABUT_3D_FRAME_H
#define ABUT_3D_FRAME_H

#include "shapes/shape.h"

// A shape's frame has its origin at base.centre, and is turned by `rotation` in its body.
typedef struct shape3 {
    shape base;
    float rotation[4];
} shape3;

#endif
