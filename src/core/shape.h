// What all shapes share, and the solver's table of them.
#ifndef ABUT_CORE_SHAPE_H
#define ABUT_CORE_SHAPE_H

#include "abut/shapes.h"

enum {
    MAX_SHAPE_KINDS = 6
};

// The first member of every shape. A shape is a convex core grown by a radius. The core's data is relative
// to `centre`, so a small shape far from its body's origin keeps its precision.
typedef struct shape {
    float centre[3]; // in the body's frame, inside the core
    float radius;
    float reach;     // from `centre` to the farthest point of the core
    float thickness; // half the least width, with the radius; 0 for a segment or a triangle
    uint32_t digest; // of the contents; the table sets it
    uint16_t kind;   // the dimension's own enum, below MAX_SHAPE_KINDS
    uint16_t quads;  // the shape's size in units of 16 bytes; the table sets it
} shape;

// A shape at density 1.
typedef struct shape_mass {
    double mass;
    double centre[3];  // in the body's frame
    double inertia[9]; // about that centre; element 0 alone in 2D
} shape_mass;

// The start of every call that makes or reads shapes: refuses a null solver or one of another dimension.
abut_status abut_check_dimension(const abut_solver *solver, uint32_t dimension);

// World units in a metre.
float abut_length_unit(const abut_solver *solver);

// Copies `bytes` of a shape into the table. They hold no pointers, and their padding is zeroed.
abut_status abut_store_shape(abut_solver *solver, const shape *made, size_t bytes, abut_shape *handle);

// Frees a shape, at any point of a tick: for undoing a call that failed half way.
void abut_drop_shape(abut_solver *solver, abut_shape handle);

// Null for a handle that names no shape.
const shape *abut_find_shape(const abut_solver *solver, abut_shape handle);

#endif
