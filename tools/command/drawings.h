// The shapes of a recording as a page draws them. A recording keeps no scene, so they are read from the
// solver: each solid leaf is a shape of the page, and all the triangles of one handle are one mesh.
#ifndef ABUT_TOOLS_DRAWINGS_H
#define ABUT_TOOLS_DRAWINGS_H

#include "world/intern.h"
#include "world/scene.h"

#include <stdio.h>

typedef struct drawings {
    intern_table handles;
    scene all; // a body for each handle, which is there only to hold its shapes
} drawings;

drawings drawings_make(uint32_t dimension, float length_unit);
void drawings_free(drawings *known);

// The number of a handle's drawing, which is made the first time.
uint32_t drawing_of(drawings *known, abut_solver *solver, abut_shape handle);

// Writes the indices of a drawing's shapes, with a comma before each but the `first` of a list.
void write_drawing(const drawings *known, uint32_t drawing, bool *first, FILE *out);
// Writes the elements of the page's array of shapes.
void write_drawn_shapes(const drawings *known, FILE *out);

#endif
