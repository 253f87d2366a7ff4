// The core of any shape as vertices and triangles, in the shape's own frame.
#ifndef ABUT_3D_OUTLINE_H
#define ABUT_3D_OUTLINE_H

#include "hull.h"
#include "vector.h"

// Each gives the number that it wrote.
uint32_t abut3_outline_vertices(const shape *core, vector3 vertices[ABUT3_MAX_VERTICES]);
// Counter-clockwise from outside.
uint32_t abut3_outline_triangles(const shape *core, uint32_t triangles[3 * MAX_HULL_FACES]);

#endif
