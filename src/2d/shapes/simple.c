// Circles, capsules, boxes and segments, and reading any shape back.
#include "base/error.h"
#include "build.h"
#include "makers.h"
#include "tuning/limits.h"

#include <inttypes.h>

static const float origin[2] = {0, 0};
static const float no_rotation[2] = {1, 0};

static abut_status store_outline(const builder *builder, shape2_kind kind, const point2 *points,
                                 uint32_t count, float radius, abut_shape *handle)
{
    const outline2 outline = abut2_outline_through(points, count, radius);
    shape2 made;
    abut2_fill_shape(&made, kind, &outline);
    return abut2_store_shape(builder, &made, handle);
}

abut_status abut2_make_circle(shape_table *table, const float *centre, float radius, abut_shape *handle)
{
    builder builder;
    point2 point;
    TRY(abut2_start_building(&builder, table, "circle", handle));
    TRY(abut2_take_point(&builder, "centre", centre ? centre : origin, &point));
    TRY(abut2_check_length(&builder, "radius", radius, LEAST_WIDTH / 2));
    return store_outline(&builder, SHAPE2_CIRCLE, &point, 1, radius, handle);
}

static abut_status take_ends(const builder *builder, const float *from, const float *to, point2 ends[2])
{
    TRY(abut2_take_point(builder, "from", from, &ends[0]));
    return abut2_take_point(builder, "to", to, &ends[1]);
}

abut_status abut2_make_capsule(shape_table *table, const float *from, const float *to, float radius,
                               abut_shape *handle)
{
    builder builder;
    point2 ends[2];
    TRY(abut2_start_building(&builder, table, "capsule", handle));
    TRY(take_ends(&builder, from, to, ends));
    TRY(abut2_check_length(&builder, "radius", radius, LEAST_WIDTH / 2));
    if (point_distance(ends[0], ends[1]) < LEAST_CORE_FRACTION * radius)
        return store_outline(&builder, SHAPE2_CIRCLE, ends, 1, radius, handle);
    return store_outline(&builder, SHAPE2_CAPSULE, ends, 2, radius, handle);
}

abut_status abut2_make_segment(shape_table *table, const float *from, const float *to, abut_shape *handle)
{
    builder builder;
    point2 ends[2];
    TRY(abut2_start_building(&builder, table, "segment", handle));
    TRY(take_ends(&builder, from, to, ends));
    const double length = point_distance(ends[0], ends[1]), least = LEAST_WIDTH * builder.metre;
    if (length < least)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "segment: its length is %g, and must be at least %.3g", length, least);
    return store_outline(&builder, SHAPE2_SEGMENT, ends, 2, 0, handle);
}

static abut_status take_rotation(const builder *builder, const float *given, point2 *rotation)
{
    const double length = point_length(point_of(given));
    if (!(fabs(length * length - 1) <= UNIT_SQUARE_ERROR))
        return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT,
                         "%s: rotation is (%g, %g), and must have length 1", builder->what, (double)given[0],
                         (double)given[1]);
    *rotation = point_scale(1 / length, point_of(given));
    return ABUT_OK;
}

abut_status abut2_make_box(shape_table *table, const float *half_extents, const float *centre,
                           const float *rotation, abut_shape *handle)
{
    static const point2 signs[4] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    builder builder;
    outline2 outline = {.count = 4};
    point2 half, turn = {1, 0};
    TRY(abut2_start_building(&builder, table, "box", handle));
    TRY(abut2_take_point(&builder, "half_extents", half_extents, &half));
    TRY(abut2_check_length(&builder, "half_extents[0]", half_extents[0], LEAST_WIDTH / 2));
    TRY(abut2_check_length(&builder, "half_extents[1]", half_extents[1], LEAST_WIDTH / 2));
    TRY(abut2_take_point(&builder, "centre", centre ? centre : origin, &outline.centre));
    TRY(take_rotation(&builder, rotation ? rotation : no_rotation, &turn));

    for (uint32_t i = 0; i < outline.count; i++)
        outline.vertices[i] = point_rotate(turn, (point2){signs[i].x * half.x, signs[i].y * half.y});
    shape2 made;
    abut2_fill_shape(&made, SHAPE2_BOX, &outline);
    point_store(made.box.half_extents, half);
    point_store(made.box.rotation, turn);
    return abut2_store_shape(&builder, &made, handle);
}

abut_status abut2_describe_shape(const shape_table *table, abut_shape handle, float *vertices,
                                 uint32_t *vertex_count, float *radius)
{
    if (!vertices || !vertex_count || !radius)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "reading a shape: vertices, vertex_count or radius is null");
    const shape2 *found = as_shape2(find_shape(table, handle));
    if (!found)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "shape %" PRIu32 " does not exist", handle);
    if (found->base.kind == COMPOSITE_KIND)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "shape %" PRIu32 " is composite: read its leaves, which abut_create_leaf makes",
                         handle);
    for (size_t i = 0; i < found->summary.count; i++)
        point_store(&vertices[2 * i],
                    point_add(point_of(found->base.centre), point_of(found->corners[i].vertex)));
    *vertex_count = found->summary.count;
    *radius = found->base.radius;
    return ABUT_OK;
}
