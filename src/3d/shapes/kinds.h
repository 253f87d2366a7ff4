// The kinds of 3D shape, as the solver's table holds them. Hulls are in hull.h.
#ifndef ABUT_3D_KINDS_H
#define ABUT_3D_KINDS_H

#include "frame.h"

#include <stdbool.h>

// A sphere is a bare shape3. So is a capsule, whose core runs `reach` either way along its frame's z.
typedef enum shape_kind3 {
    SPHERE3,
    CAPSULE3,
    BOX3,
    HULL3,
    TRIANGLE3,
    ROUNDED_BOX3,  // a box3 with a radius
    ROUNDED_HULL3, // a hull3 with a radius
    FRUSTUM3       // a cylinder or a cone, with or without a radius
} shape_kind3;

_Static_assert((int)FRUSTUM3 < (int)MAX_SHAPE_KINDS, "the tables of pairs have no room for the last kind");
_Static_assert(SPHERE3 == 0 && CAPSULE3 == 1 && BOX3 == 2 && HULL3 == 3 && TRIANGLE3 == 4,
               "snapshots hold these numbers, so a new kind goes at the end");

// Whether the core is a point or a segment, so that the shape has no faces.
static inline bool is_round(shape_kind3 kind) { return kind == SPHERE3 || kind == CAPSULE3; }

// Whether it is a cylinder, a cone, or a box or a hull with a radius.
static inline bool is_curved(shape_kind3 kind) { return kind > TRIANGLE3; }

// The kind whose data the shape has.
static inline shape_kind3 core_kind(shape_kind3 kind)
{
    return kind == ROUNDED_BOX3 ? BOX3 : kind == ROUNDED_HULL3 ? HULL3 : kind;
}

typedef struct box3 {
    shape3 frame;
    float half[3];
    float padding;
} box3;

// The hull of two discs about its frame's z. The top one is as wide as the bottom one, or is a cone's tip.
typedef struct frustum3 {
    shape3 frame;
    float bottom, top; // their z
    float bottom_radius, top_radius;
} frustum3;

// Values of triangle_corner.bend.
#define FLAT_BEND 0.0f         // the neighbour is level with the triangle, or rises from it
#define OPEN_BEND 2.0f         // there is no neighbour
#define COLLAPSED_BEND (-1.0f) // the triangle has no area, and meets nothing

// A spoke is a direction with |x| + |y| + |z| = 1 and z <= 0. It is kept as x in the low half of a word
// and y in the high half, each as SPOKE_ZERO + SPOKE_STEPS times its value.
enum {
    SPOKE_ZERO = 1 << 15,
    SPOKE_STEPS = 1 << 14
};

// A corner, and the edge that leaves it counter-clockwise.
typedef struct triangle_corner {
    float x, y;
    float bend;     // 1 - cos of the angle by which the surface falls away beyond the edge
    uint32_t spoke; // the edge of the mesh that best carries on past this corner
} triangle_corner;

// Lies in the plane z = 0 of its frame, and faces +z.
typedef struct triangle3 {
    shape3 frame;
    triangle_corner corner[3];
} triangle3;

#endif
