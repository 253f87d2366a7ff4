// Where one frame stands in another: a point is scaled, then turned, then moved.
#ifndef ABUT_SHAPES_PLACEMENT_H
#define ABUT_SHAPES_PLACEMENT_H

typedef struct placement {
    float position[3]; // z is 0 in 2D
    float scale;
    float rotation[4]; // a unit quaternion; in 2D cos, sin, 0, 0
} placement;

#endif
