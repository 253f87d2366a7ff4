#include "build.h"

#include "base/error.h"
#include "columns/descriptor.h"
#include "tuning/limits.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

abut_status abut2_start_building(builder *builder, shape_table *table, const char *what,
                                 const abut_shape *result)
{
    *builder = (struct builder){table, what, table->env->length_unit};
    if (!result)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "%s: the place for the shape is null", what);
    return ABUT_OK;
}

abut_status abut2_check_length(const builder *builder, const char *name, float length, double least)
{
    const double low = least * builder->metre, high = MAX_LENGTH * builder->metre;
    if (length >= low && length <= high)
        return ABUT_OK;
    return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT, "%s: %s is %g, and must be from %.3g to %.3g",
                     builder->what, name, (double)length, low, high);
}

// False for a NaN.
static bool is_in_range(const builder *builder, point2 point)
{
    const double limit = MAX_LENGTH * builder->metre;
    return fabs(point.x) <= limit && fabs(point.y) <= limit;
}

abut_status abut2_take_point(const builder *builder, const char *name, const float *given, point2 *point)
{
    if (!given)
        return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT, "%s: %s is null", builder->what, name);
    *point = point_of(given);
    if (is_in_range(builder, *point))
        return ABUT_OK;
    return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT,
                     "%s: %s is (%g, %g), and must be finite and within %g", builder->what, name, point->x,
                     point->y, MAX_LENGTH * builder->metre);
}

point2 abut2_point_at(const abut_column *points, uint32_t index)
{
    double point[2];
    abut_read_doubles(points, packed(index, 1, 2), point);
    return (point2){point[0], point[1]};
}

abut_status abut2_check_points(const builder *builder, const abut_column *points, uint32_t count,
                               uint32_t least)
{
    if (count < least)
        return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT,
                         "%s: needs at least %" PRIu32 " points, and has %" PRIu32, builder->what, least,
                         count);
    TRY(abut_check_column(builder->table->env, "points", points, COLUMN_VECTOR));
    for (uint32_t i = 0; i < count; i++) {
        const point2 point = abut2_point_at(points, i);
        if (!is_in_range(builder, point))
            return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT,
                             "%s: point %" PRIu32 " is (%g, %g), and must be finite and within %g",
                             builder->what, i, point.x, point.y, MAX_LENGTH * builder->metre);
    }
    return ABUT_OK;
}

static point2 centroid_of(const point2 *points, uint32_t count)
{
    if (count < 3)
        return point_middle(points[0], points[count - 1]);
    point2 moment = {0, 0};
    double twice_area = 0;
    for (uint32_t i = 2; i < count; i++) {
        const point2 from = point_sub(points[i - 1], points[0]), to = point_sub(points[i], points[0]);
        twice_area += point_cross(from, to);
        moment = point_add(moment, point_scale(point_cross(from, to), point_add(from, to)));
    }
    return point_add(points[0], point_scale(1 / (3 * twice_area), moment));
}

outline2 abut2_outline_through(const point2 *points, uint32_t count, float radius)
{
    float centre[2];
    point_store(centre, centroid_of(points, count));
    outline2 outline = {.centre = point_of(centre), .count = count, .radius = radius};
    for (uint32_t i = 0; i < count; i++)
        outline.vertices[i] = point_sub(points[i], outline.centre);
    return outline;
}

static point2 face_normal(const outline2 *outline, uint32_t face)
{
    if (outline->count == 1)
        return (point2){1, 0};
    return normal_between(outline->vertices[face], outline->vertices[(face + 1) % outline->count]);
}

// A convex polygon is narrowest across one of its faces.
static double least_width(const outline2 *outline)
{
    if (outline->count < 3)
        return 0;
    double least = INFINITY;
    for (uint32_t face = 0; face < outline->count; face++) {
        const point2 normal = face_normal(outline, face);
        double width = 0;
        for (uint32_t i = 0; i < outline->count; i++)
            width =
                larger(width, point_dot(normal, point_sub(outline->vertices[face], outline->vertices[i])));
        least = smaller(least, width);
    }
    return least;
}

void abut2_fill_shape(shape2 *made, shape2_kind kind, const outline2 *outline)
{
    memset(made, 0, sizeof *made);
    double reach = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        point_store(made->corners[i].vertex, outline->vertices[i]);
        point_store(made->corners[i].normal, face_normal(outline, i));
        reach = larger(reach, point_length(outline->vertices[i]));
    }
    for (uint32_t i = outline->count; kind == SHAPE2_POLYGON && i < ABUT2_MAX_VERTICES; i++)
        made->corners[i] = made->corners[0];

    point_store(made->base.centre, outline->centre);
    made->base.kind = (uint16_t)kind;
    made->base.radius = outline->radius + 0.0f;
    made->base.reach = (float)reach;
    made->base.thickness = (float)(least_width(outline) / 2 + outline->radius);
    made->summary = (summary2){made->base.radius, made->base.thickness, outline->count, 0};
}

abut_status abut2_store_shape(const builder *builder, const shape2 *made, abut_shape *handle)
{
    size_t bytes = made->summary.count * sizeof(corner2);
    if (made->base.kind == SHAPE2_POLYGON)
        bytes = sizeof made->corners;
    else if (made->base.kind == SHAPE2_CHAIN)
        bytes = sizeof made->chain;
    return abut_store_shape(builder->table, &made->base, offsetof(shape2, corners) + bytes, handle);
}
