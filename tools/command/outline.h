// The part of a replay page that does not change over a run: its bodies, shapes and joints, as JSON. Each
// call writes element `index` of one of those three arrays.
#ifndef ABUT_TOOLS_OUTLINE_H
#define ABUT_TOOLS_OUTLINE_H

#include "world/scene.h"

#include <abut/abut3.h>
#include <stdio.h>

// A convex shape as the library holds it, so that the page shows what collides.
typedef struct convex_outline {
    uint32_t dimension, vertex_count, triangle_count;
    float radius, vertices[3 * ABUT3_MAX_VERTICES];
    uint32_t triangles[6 * ABUT3_MAX_VERTICES];
} convex_outline;

convex_outline read_convex(const abut_solver *solver, uint32_t dimension, abut_shape shape);

// The caller writes the indices of its shapes, and then "]}".
void open_body(FILE *out, uint32_t index, const char *name, float mass, abut_body_type type, bool sensor);
void write_convex(FILE *out, uint32_t index, const char *kind, const convex_outline *own);
void write_surface(FILE *out, uint32_t index, uint32_t dimension, const scene_shape *shape);
void write_joint(FILE *out, uint32_t index, const scene_joint *joint);

#endif
