#include "check.h"

#include "base/error.h"
#include "base/memory.h"
#include "columns/descriptor.h"
#include "tuning/geometry.h"
#include "tuning/limits.h"

#include <inttypes.h>

static double greatest_length(const shape_table *table)
{
    return MAX_LENGTH * (1 + ROUNDING_ALLOWANCE) * table->env->length_unit;
}

static bool is_in_range(const shape_table *table, vector3 point)
{
    const double limit = greatest_length(table);
    return fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

abut_status abut3_check_maker(const shape_table *table, const char *kind, const abut_shape *handle)
{
    if (!handle)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s: the pointer for the shape is null", kind);
    return ABUT_OK;
}

abut_status abut3_check_point(const shape_table *table, const char *name, const float point[3])
{
    if (!point)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s is null", name);
    const vector3 at = load3(point);
    if (!is_in_range(table, at))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s is (%g, %g, %g): it must be finite and within %g",
                         name, at.x, at.y, at.z, greatest_length(table));
    return ABUT_OK;
}

abut_status abut3_check_half_width(const shape_table *table, const char *name, float half_width)
{
    const double least = LEAST_WIDTH_METRES / 2 * table->env->length_unit;
    if (!(half_width >= least * (1 - ROUNDING_ALLOWANCE) && half_width <= greatest_length(table)))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s is %g: it must be from %g to %g", name,
                         half_width, least, greatest_length(table));
    return ABUT_OK;
}

abut_status abut3_check_length(const shape_table *table, const char *name, float length)
{
    if (!(length >= 0 && length <= greatest_length(table)))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s is %g: it must be from 0 to %g", name, length,
                         greatest_length(table));
    return ABUT_OK;
}

abut_status abut3_read_points(const shape_table *table, const char *name, const abut_column *column,
                              uint32_t count, vector3 *points)
{
    for (uint32_t i = 0; i < count; i++) {
        float point[3];
        abut_read_floats(column, packed(i, 1, 3), 0, point);
        // Adding 0 makes the two zeros one.
        const vector3 at = points[i] = add3(load3(point), (vector3){0, 0, 0});
        if (!is_in_range(table, at))
            return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                             "%s %" PRIu32 " is (%g, %g, %g): it must be finite and within %g", name, i, at.x,
                             at.y, at.z, greatest_length(table));
    }
    return ABUT_OK;
}
