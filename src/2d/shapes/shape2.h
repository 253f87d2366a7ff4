// The shapes of the plane, laid out in quads of 16 bytes so that a clipper gathers each in one go.
#ifndef ABUT_2D_SHAPE2_H
#define ABUT_2D_SHAPE2_H

#include "abut/abut2.h"
#include "shapes/shape.h"

typedef enum shape2_kind {
    SHAPE2_CIRCLE,
    SHAPE2_CAPSULE,
    SHAPE2_BOX,
    SHAPE2_POLYGON,
    SHAPE2_SEGMENT,
    SHAPE2_CHAIN,
    SHAPE2_KINDS
} shape2_kind;
_Static_assert((int)SHAPE2_KINDS <= (int)MAX_SHAPE_KINDS, "every pair of kinds has a queue and a clipper");

// What a clipper needs of every shape. It repeats two fields of the base, to save a gather.
typedef struct summary2 {
    float radius, thickness;
    uint32_t count; // of corners: 1 for a circle, and 2 for a capsule or a segment
    uint32_t padding;
} summary2;

typedef struct box2 {
    float half_extents[2];
    float rotation[2];
} box2;

// Corners run counter-clockwise.
typedef struct corner2 {
    float vertex[2];
    float normal[2]; // out of the face from this vertex to the next
} corner2;

// A seam is where a segment of a chain meets the next one, or the chain ends.
typedef struct seam2 {
    // The segment may push along the normal cone from its own normal round to this one: the neighbour's
    // normal at a convex seam, its own at a flat or concave one, and the opposite of its own at an open end.
    float limit[2];
    float overhang; // how far past this end the segment's line is still under the chain's surface
    float padding;
} seam2;

// A chain segment collides on the face from its second vertex back to its first.
enum {
    CHAIN_BACK = 0,
    CHAIN_FRONT = 1
};

// Only as much is stored as the kind uses.
typedef struct shape2 {
    shape base;
    summary2 summary;
    box2 box; // of a box
    union {
        corner2 corners[ABUT2_MAX_VERTICES]; // a polygon fills those past its count with its first
        struct {
            corner2 corners[2];
            seam2 seams[2];
        } chain;
    };
} shape2;

static inline const shape2 *as_shape2(const shape *base) { return (const shape2 *)base; }

#endif
