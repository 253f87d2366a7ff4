// What all shapes share.
#ifndef ABUT_SHAPES_SHAPE_H
#define ABUT_SHAPES_SHAPE_H

#include <stdint.h>

enum {
    MAX_SHAPE_KINDS = 10,
    SHAPE_PAIR_KINDS = MAX_SHAPE_KINDS * (MAX_SHAPE_KINDS + 1) / 2
};

// pair_kind() as a constant, for the rows of a table. The higher kind goes first.
#define PAIR_KIND(high, low) ((high) * ((high) + 1) / 2 + (low))

// The same number, below SHAPE_PAIR_KINDS, for two kinds in either order.
static inline uint32_t pair_kind(uint32_t a, uint32_t b)
{
    const uint32_t high = a > b ? a : b, low = a + b - high;
    return PAIR_KIND(high, low);
}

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

// What a dimension can tell of any of its shapes.
typedef struct shape_geometry {
    shape_mass (*mass)(const shape *shape);
    // The box around the turned shape, from its body's origin.
    void (*bounds)(const shape *shape, const float *rotation, float *lower, float *upper);
} shape_geometry;

#endif
