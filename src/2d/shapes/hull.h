// The corners of a polygon, for the makers that need them without a shape.
#ifndef ABUT_2D_HULL_H
#define ABUT_2D_HULL_H

#include "build.h"

#include <stdbool.h>

typedef struct polygon2 {
    point2 corners[ABUT2_MAX_VERTICES]; // counter-clockwise
    uint32_t count;
} polygon2;

// Breaks ties, so that a hull does not depend on the order of the points.
static inline bool comes_before(point2 a, point2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

// Finds the corners among checked points. Refuses a hull that has too many, or is flat even when rounded.
abut_status abut2_find_corners(const builder *builder, const abut_column *points, uint32_t count,
                               float radius, polygon2 *polygon);

#endif
