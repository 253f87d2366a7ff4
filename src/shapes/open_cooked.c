// Checking cooked bytes. The digest finds accidents. The checks after it cover all that a query or a leaf
// relies on, so that bytes which were changed and given a new digest are either refused or a sound shape.
#include "cooked_format.h"

#include "base/digest.h"

#include <inttypes.h>
#include <math.h>

#define DAMAGED(env, ...) abut_fail(env, ABUT_BAD_ARGUMENT, "the cooked bytes are damaged: " __VA_ARGS__)

static bool has_sound_counts(const environment *env, const cooked_header *header)
{
    if (header->item_count == 0 || header->item_count > ABUT_MAX_COOKED_LEAVES || header->node_count == 0 ||
        header->node_count > header->item_count || header->order_count > header->item_count)
        return false;
    if (header->kind == COOKED_HEIGHTS)
        return header->count_x >= 2 && header->count_z >= 2 && header->order_count == 0 &&
               (uint64_t)header->count_x * header->count_z == header->point_count &&
               2 * (uint64_t)(header->count_x - 1) * (header->count_z - 1) == header->item_count &&
               is_cell_in_range(env, header->cell_x, header->count_x) &&
               is_cell_in_range(env, header->cell_z, header->count_z);
    if (header->count_x || header->count_z || header->cell_x != 0 || header->cell_z != 0)
        return false;
    if (header->kind == COOKED_MESH)
        return header->point_count > 0 && header->point_count <= 3 * header->item_count;
    return header->point_count == header->item_count + 1 ||
           (header->point_count == header->item_count && header->point_count >= 3);
}

// The digest is checked before any field but the format is believed, so that damage is called damage.
static abut_status check_seal(const environment *env, const uint8_t *bytes, size_t length,
                              cooked_header *header, uint64_t *digest)
{
    if (length < sizeof *header + sizeof *digest)
        return DAMAGED(env, "they are cut short, at %" PRIu64 " bytes", (uint64_t)length);
    memcpy(header, bytes, sizeof *header);
    if (memcmp(header->magic, COOKED_MAGIC, sizeof header->magic) != 0)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "these are not cooked bytes: they do not start with \"%s\"",
                         COOKED_MAGIC);
    if (header->format > COOKED_FORMAT)
        return abut_fail(env, ABUT_UNSUPPORTED,
                         "the cooked bytes have format %" PRIu32 ", and Abut %s reads up to format %d",
                         header->format, VERSION_TEXT, COOKED_FORMAT);
    const cooked_layout at = abut_lay_out_cooked(header);
    if (at.length != length)
        return DAMAGED(env, "their length is %" PRIu64 ", and their header calls for %" PRIu64,
                       (uint64_t)length, at.length);
    memcpy(digest, bytes + at.digest, sizeof *digest);
    if (*digest != abut_digest(0, bytes, (size_t)at.digest))
        return DAMAGED(env, "their digest does not match");
    return ABUT_OK;
}

static abut_status check_header(const environment *env, const cooked_header *header)
{
    const uint32_t flags = COOKED_SURFACES | (header->kind == COOKED_MESH ? COOKED_TWO_SIDED : 0);
    if (header->format == 0 || header->kind > COOKED_CHAIN || header->flags & ~flags || header->reserved[0] ||
        header->reserved[1])
        return DAMAGED(env, "their header has an unknown format, kind or flag");
    const uint32_t axes = header->kind == COOKED_CHAIN ? 2 : 3;
    if (axes != env->dimension->axes || header->length_unit != env->length_unit)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "the cooked bytes are %" PRIu32 "D with length unit %g, and the solver is %" PRIu32
                         "D with length unit %g",
                         axes, header->length_unit, env->dimension->axes, env->length_unit);
    if (!has_sound_counts(env, header))
        return DAMAGED(env, "the counts or sizes in their header do not agree");
    return ABUT_OK;
}

// Also finds the bounds.
static abut_status check_points(const environment *env, cooked_shape *shape)
{
    const uint32_t axes = shape->kind == COOKED_MESH ? 3 : shape->kind == COOKED_CHAIN ? 2 : 1;
    const uint32_t first_axis = shape->kind == COOKED_HEIGHTS;
    const float limit = greatest_cooked_length(env);
    for (uint32_t axis = 0; axis < axes; axis++) {
        float lower = limit, upper = -limit;
        for (uint32_t i = 0; i < shape->point_count; i++) {
            const float value = shape->points[(size_t)i * axes + axis];
            if (!(fabsf(value) <= limit))
                return DAMAGED(env, "point %" PRIu32 " is not finite, or out of range", i);
            lower = lower < value ? lower : value;
            upper = upper > value ? upper : value;
        }
        shape->bounds.lower[first_axis + axis] = lower;
        shape->bounds.upper[first_axis + axis] = upper;
    }
    if (shape->kind == COOKED_HEIGHTS) {
        shape->bounds.upper[0] = (float)(shape->count_x - 1) * shape->cell_x;
        shape->bounds.upper[2] = (float)(shape->count_z - 1) * shape->cell_z;
    }
    return ABUT_OK;
}

static bool has_sound_indices(const cooked_shape *shape, const uint8_t *indices)
{
    return read_index(shape, indices, 0) < shape->point_count &&
           read_index(shape, indices, 1) < shape->point_count &&
           read_index(shape, indices, 2) < shape->point_count;
}

static abut_status check_triangle(const environment *env, const cooked_shape *shape, uint32_t item)
{
    const uint8_t *record = cooked_record(shape, item);
    if (!has_sound_indices(shape, record))
        return DAMAGED(env, "triangle %" PRIu32 " names a vertex that there is not", item);
    double area[3];
    const bool has_area =
        triangle_area(shape->points + 3 * (size_t)read_index(shape, record, 0),
                      shape->points + 3 * (size_t)read_index(shape, record, 1),
                      shape->points + 3 * (size_t)read_index(shape, record, 2), shape->length_unit, area);
    for (uint32_t side = 0; side < 1U + shape->two_sided; side++) {
        const uint8_t *rim = record + rim_offset(shape->index_bytes, side);
        if (!has_sound_indices(shape, rim + RIM_BEND_BYTES))
            return DAMAGED(env, "triangle %" PRIu32 " has a neighbour that there is not", item);
        for (size_t i = 0; i < 3; i++)
            if ((read_half_word(rim + i * sizeof(uint16_t)) != BEND_OF_NO_AREA) != has_area)
                return DAMAGED(env, "the area of triangle %" PRIu32 " does not agree with its edges", item);
    }
    return ABUT_OK;
}

static bool is_in_grid(const cooked_shape *shape, grid_point sample)
{
    return sample.x < shape->count_x && sample.z < shape->count_z;
}

static abut_status check_grid_triangle(const environment *env, const cooked_shape *shape, uint32_t item)
{
    const uint32_t record = read_half_word(cooked_record(shape, item));
    if (record == GRID_HOLE)
        return ABUT_OK;
    grid_point samples[3];
    grid_corners(grid_cell(shape, item), item % 2, samples);
    float at[3][3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t spoke = grid_spoke_of(record, i), edge = grid_edge_of(record, i);
        if (spoke >= GRID_DIRECTIONS || !is_in_grid(shape, grid_step(samples[i], spoke)) ||
            edge > GRID_OPEN || (!is_in_grid(shape, grid_wing(samples, i)) && edge != GRID_OPEN))
            return DAMAGED(env, "triangle %" PRIu32 " has a neighbour that there is not", item);
        grid_position(shape, samples[i], at[i]);
    }
    double area[3];
    if (record & GRID_HOLE || !triangle_area(at[0], at[1], at[2], shape->length_unit, area))
        return DAMAGED(env, "the area of triangle %" PRIu32 " does not agree with its edges", item);
    return ABUT_OK;
}

static abut_status check_segment(const environment *env, const cooked_shape *shape, uint32_t item)
{
    float ends[3][3];
    chain_corners(shape, item, ends);
    const double x = (double)ends[1][0] - ends[0][0], y = (double)ends[1][1] - ends[0][1];
    if (sqrt(x * x + y * y) < LEAST_COOKED_LENGTH * shape->length_unit)
        return DAMAGED(env, "segment %" PRIu32 " has no length", item);
    return ABUT_OK;
}

static abut_status check_items(const environment *env, const cooked_shape *shape)
{
    for (uint32_t item = 0; item < shape->item_count; item++)
        TRY(shape->kind == COOKED_MESH      ? check_triangle(env, shape, item)
            : shape->kind == COOKED_HEIGHTS ? check_grid_triangle(env, shape, item)
                                            : check_segment(env, shape, item));
    return ABUT_OK;
}

// Every array starts at a multiple of its alignment.
static const void *array_at(const uint8_t *bytes, uint64_t offset) { return bytes + offset; }

abut_status abut_open_cooked(const environment *env, const uint8_t *bytes, size_t length, cooked_shape *shape)
{
    cooked_header header = {0};
    uint64_t digest = 0;
    TRY(check_seal(env, bytes, length, &header, &digest));
    TRY(check_header(env, &header));
    const cooked_layout at = abut_lay_out_cooked(&header);
    cooked_shape opened = {.kind = (cooked_kind)header.kind,
                           .item_count = header.item_count,
                           .two_sided = header.flags & COOKED_TWO_SIDED,
                           .digest = (uint32_t)(digest >> 32),
                           .tree = {array_at(bytes, at.nodes),
                                    header.kind == COOKED_HEIGHTS ? NULL : array_at(bytes, at.order),
                                    header.node_count, header.order_count},
                           .length_unit = header.length_unit,
                           .point_count = header.point_count,
                           .points = array_at(bytes, at.points),
                           .records = bytes + at.records,
                           .surfaces = at.surface_count ? array_at(bytes, at.surfaces) : NULL,
                           .record_bytes = at.record_bytes,
                           .index_bytes = at.index_bytes,
                           .index_mask = (uint32_t)((UINT64_C(1) << 8 * at.index_bytes) - 1),
                           .count_x = header.count_x,
                           .count_z = header.count_z,
                           .cell_x = header.cell_x,
                           .cell_z = header.cell_z};
    TRY(check_points(env, &opened));
    TRY(check_items(env, &opened));
    TRY(abut_check_tree(env, &opened.tree, opened.item_count, greatest_cooked_length(env)));
    for (uint32_t i = 0; i < at.surface_count; i++)
        if (opened.surfaces[i] > opened.most_surface)
            opened.most_surface = opened.surfaces[i];
    *shape = opened;
    return ABUT_OK;
}
