// What the public calls on 2D shapes do, on a table of that dimension. abut2.h describes their arguments.
#ifndef ABUT_2D_SHAPES_MAKERS_H
#define ABUT_2D_SHAPES_MAKERS_H

#include "shapes/simplification.h"
#include "shapes/table.h"

abut_status abut2_make_chain(shape_table *table, const abut_column *points, uint32_t count, uint32_t loop,
                             abut_shape *shapes);
// `table` takes the hulls that are tried.
abut_status abut2_simplify(shape_table *table, const simplification *job);

abut_status abut2_make_hull(shape_table *table, const abut_column *points, uint32_t count, float radius,
                            abut_shape *handle);
abut_status abut2_make_circle(shape_table *table, const float *centre, float radius, abut_shape *handle);
abut_status abut2_make_capsule(shape_table *table, const float *from, const float *to, float radius,
                               abut_shape *handle);
abut_status abut2_make_segment(shape_table *table, const float *from, const float *to, abut_shape *handle);
abut_status abut2_make_box(shape_table *table, const float *half_extents, const float *centre,
                           const float *rotation, abut_shape *handle);
abut_status abut2_describe_shape(const shape_table *table, abut_shape handle, float *vertices,
                                 uint32_t *vertex_count, float *radius);

#endif
