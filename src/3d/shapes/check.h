// The checks that every maker of a 3D shape runs on what the caller gives.
#ifndef ABUT_3D_CHECK_H
#define ABUT_3D_CHECK_H

#include "shapes/table.h"
#include "vector.h"

// Refuses a solver that is null or not 3D, and a null `handle`. Messages start with `kind`.
abut_status abut3_check_maker(const shape_table *table, const char *kind, const abut_shape *handle);

// Refuses a point that is null, not finite or out of range.
abut_status abut3_check_point(const shape_table *table, const char *name, const float point[3]);

// Refuses a radius or half extent that is not finite or out of range.
abut_status abut3_check_half_width(const shape_table *table, const char *name, float half_width);

// Refuses a length that is negative, not finite or out of range.
abut_status abut3_check_length(const shape_table *table, const char *name, float length);

// Reads `count` points of a checked column, and refuses one that is not finite or out of range.
abut_status abut3_read_points(const shape_table *table, const char *name, const abut_column *column,
                              uint32_t count, vector3 *points);

#endif
