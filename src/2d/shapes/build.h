// What the makers of 2D shapes share: checking their input, and turning an outline into a shape.
#ifndef ABUT_2D_BUILD_H
#define ABUT_2D_BUILD_H

#include "point.h"
#include "shape2.h"
#include "shapes/table.h"
#include "tuning/geometry2.h"

// A call that makes shapes.
typedef struct builder {
    shape_table *table;
    const char *what; // starts every message
    double metre;     // in world units
} builder;

// A convex core, counter-clockwise, and the radius that it is grown by.
typedef struct outline2 {
    point2 centre; // the vertices are relative to it; a float holds it exactly
    point2 vertices[ABUT2_MAX_VERTICES];
    uint32_t count;
    float radius;
} outline2;

// Checks the solver and the place for the result.
abut_status abut2_start_building(builder *builder, shape_table *table, const char *what,
                                 const abut_shape *result);

// `least` is in metres.
abut_status abut2_check_length(const builder *builder, const char *name, float length, double least);

// A null `given` is refused.
abut_status abut2_take_point(const builder *builder, const char *name, const float *given, point2 *point);

// Checks a column of at least `least` points, and each point in it.
abut_status abut2_check_points(const builder *builder, const abut_column *points, uint32_t count,
                               uint32_t least);
point2 abut2_point_at(const abut_column *points, uint32_t index);

// The outline through `count` points of the body's frame.
outline2 abut2_outline_through(const point2 *points, uint32_t count, float radius);

// Fills in all but `box` and the seams.
void abut2_fill_shape(shape2 *made, shape2_kind kind, const outline2 *outline);

abut_status abut2_store_shape(const builder *builder, const shape2 *made, abut_shape *handle);

#endif
