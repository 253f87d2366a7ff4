// What all shapes share.
#ifndef ABUT_SHAPES_SHAPE_H
#define ABUT_SHAPES_SHAPE_H

#include "placement.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_SHAPE_KINDS = 10,
    SHAPE_PAIR_KINDS = MAX_SHAPE_KINDS * (MAX_SHAPE_KINDS + 1) / 2,
    COMPOSITE_KIND = MAX_SHAPE_KINDS, // of every composite, in a shape and in its entry
    QUAD_BYTES = 16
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

// A shape as the leaf search sees it. In its own frame, it lies within `radius` of a box.
typedef struct boxed_shape {
    const shape *shape;
    transform own; // where that frame stands
    float middle[3], half[3], radius;
} boxed_shape;

struct cooked_shape;

// What a dimension can do with any of its convex shapes.
typedef struct shape_geometry {
    shape_mass (*mass)(const shape *shape);
    // The box around the turned shape, from its body's origin.
    void (*bounds)(const shape *shape, const float *rotation, float *lower, float *upper);
    // The normal of the turned shape's flat face that looks most along a direction. False if it has none.
    bool (*face)(const shape *shape, const float *rotation, const float *direction, float *normal);
    // In its body's frame.
    void (*box)(const shape *shape, boxed_shape *boxed);
    // Scales, turns and moves a copy of a shape.
    void (*place)(shape *copy, const placement *where);
    // Writes a triangle or segment of a cooked shape, which takes `cooked_leaf_bytes`.
    void (*cooked_leaf)(const struct cooked_shape *cooked, uint32_t leaf, const placement *where,
                        shape *made);
    size_t cooked_leaf_bytes;
    // For a point on the turned core, from its body's origin: the way round the core's axis to where it lies
    // farthest along a unit direction. Writes nothing unless the core is curved that way. Null if none can
    // be.
    void (*roll)(const shape *shape, const float *rotation, const float *direction, const float *point,
                 float *way);
} shape_geometry;

#endif
