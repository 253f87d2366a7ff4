// Laying out and writing cooked bytes.
#include "cooked_format.h"

#include "base/digest.h"
#include "columns/column.h"

#include <inttypes.h>

static uint64_t whole_words(uint64_t bytes) { return (bytes + 3) / 4 * 4; }

cooked_layout abut_lay_out_cooked(const cooked_header *header)
{
    cooked_layout at = {.point_floats = header->point_count, .surface_count = header->item_count};
    if (header->kind == COOKED_MESH) {
        at.point_floats *= 3;
        at.index_bytes = 2U + (header->point_count > 1U << 16) + (header->point_count > 1U << 24);
        at.record_bytes = rim_offset(at.index_bytes, header->flags & COOKED_TWO_SIDED ? 2 : 1);
    } else if (header->kind == COOKED_HEIGHTS) {
        at.surface_count /= 2;
        at.record_bytes = sizeof(uint16_t);
    } else {
        at.point_floats *= 2;
    }
    if (!(header->flags & COOKED_SURFACES))
        at.surface_count = 0;
    at.nodes = sizeof *header;
    at.order = at.nodes + (uint64_t)header->node_count * sizeof(tree_node);
    at.points = at.order + (uint64_t)header->order_count * sizeof(uint32_t);
    at.records = at.points + at.point_floats * sizeof(float);
    at.surfaces = at.records + whole_words((uint64_t)header->item_count * at.record_bytes);
    at.digest = at.surfaces + whole_words((uint64_t)at.surface_count * sizeof(uint16_t));
    at.length = at.digest + sizeof(uint64_t);
    return at;
}

// Fills the bytes from `start` to `end`.
static void put(uint8_t *bytes, uint64_t start, uint64_t end, const void *from, uint64_t length)
{
    if (from && length)
        memcpy(bytes + start, from, (size_t)length);
    memset(bytes + start + length, 0, (size_t)(end - start - length));
}

abut_status abut_write_cooked(const environment *env, const cooked_parts *parts, cooked_bytes *out)
{
    cooked_header header = parts->header;
    memcpy(header.magic, COOKED_MAGIC, sizeof header.magic);
    header.format = COOKED_FORMAT;
    header.length_unit = env->length_unit;
    header.flags |= parts->surfaces ? COOKED_SURFACES : 0;
    header.node_count = parts->tree.node_count;
    header.order_count = parts->tree.order_count;
    const cooked_layout at = abut_lay_out_cooked(&header);
    TRY(RESERVE(env, out->bytes, at.length));

    uint8_t *bytes = out->bytes.items;
    put(bytes, 0, at.nodes, &header, sizeof header);
    put(bytes, at.nodes, at.order, parts->tree.nodes, at.order - at.nodes);
    put(bytes, at.order, at.points, parts->tree.order, at.points - at.order);
    put(bytes, at.points, at.records, parts->points, at.records - at.points);
    put(bytes, at.records, at.surfaces, parts->records, (uint64_t)header.item_count * at.record_bytes);
    put(bytes, at.surfaces, at.digest, parts->surfaces, (uint64_t)at.surface_count * sizeof(uint16_t));
    const uint64_t digest = abut_digest(0, bytes, (size_t)at.digest);
    put(bytes, at.digest, at.length, &digest, sizeof digest);
    out->length = (size_t)at.length;
    return ABUT_OK;
}

abut_status abut_read_surfaces(const char *name, const abut_column *column, uint32_t count, scope *scratch,
                               const uint16_t **surfaces)
{
    *surfaces = NULL;
    if (!column->data)
        return ABUT_OK;
    uint16_t *narrow = NULL;
    uint64_t *given = NULL;
    TRY(TAKE(scratch, narrow, count));
    scope inner = *scratch;
    TRY(TAKE(&inner, given, count));
    abut_read_wide_integers(column, packed(0, count, 1), given);
    for (uint32_t i = 0; i < count; i++) {
        if (given[i] > ABUT_MAX_LEAF_SURFACE)
            return abut_fail(scratch->arena->env, ABUT_BAD_ARGUMENT,
                             "%s %" PRIu32 " has the surface %" PRIu64 ", and the greatest is %d", name, i,
                             given[i], ABUT_MAX_LEAF_SURFACE);
        narrow[i] = (uint16_t)given[i];
        if (given[i])
            *surfaces = narrow;
    }
    return ABUT_OK;
}
