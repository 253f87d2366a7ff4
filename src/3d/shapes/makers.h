// What the public calls on 3D shapes do, on a table of that dimension. abut3.h describes their arguments.
#ifndef ABUT_3D_SHAPES_MAKERS_H
#define ABUT_3D_SHAPES_MAKERS_H

#include "shapes/simplification.h"
#include "shapes/table.h"

// `table` takes the hulls that are tried.
abut_status abut3_simplify(shape_table *table, const simplification *job);

abut_status abut3_make_hull(shape_table *table, const abut_column *column, uint32_t count,
                            abut_shape *handle);
abut_status abut3_make_mesh(shape_table *table, const abut_column *points, uint32_t vertex_count,
                            const abut_column *triangles, uint32_t triangle_count, abut_shape *shapes);
abut_status abut3_describe_shape(const shape_table *table, abut_shape handle, float *vertices,
                                 uint32_t *vertex_count, uint32_t *triangles, uint32_t *triangle_count,
                                 float *radius);
abut_status abut3_make_sphere(shape_table *table, const float *centre, float radius, abut_shape *handle);
abut_status abut3_make_capsule(shape_table *table, const float *from, const float *to, float radius,
                               abut_shape *handle);
abut_status abut3_make_box(shape_table *table, const float *half_extents, const float *centre,
                           const float *rotation, abut_shape *handle);
abut_status abut3_make_cylinder(shape_table *table, const float *from, const float *to, float radius,
                                abut_shape *handle);
abut_status abut3_make_cone(shape_table *table, const float *base, const float *tip, float radius,
                            abut_shape *handle);
abut_status abut3_make_rounded(shape_table *table, abut_shape core, float rounding, abut_shape *handle);

#endif
