#include "put_columns.h"
#include "base/vector.h"

// Integers of under 32 bits are widened.
static uint32_t stored_format(uint32_t format)
{
    return format & ~(uint32_t)(ABUT_SPLIT | ABUT_SHARED | ABUT_8_BIT | ABUT_16_BIT);
}

static void gather(const abut_column *column, column_kind kind, span elements, void *to)
{
    const bool integers = kind == COLUMN_INTEGER || kind == COLUMN_BODY;
    if (elements.count == 0)
        return;
    if (integers && column->format & ABUT_64_BIT)
        abut_read_wide_integers(column, elements, to);
    else if (integers)
        (void)abut_read_integers(column, elements, 0, to);
    else if (column->format & ABUT_DOUBLE)
        abut_read_doubles(column, elements, to);
    else
        abut_read_floats(column, elements, 0, to);
}

// A column whose elements are all equal is stored as a shared one.
static void put_elements(writer *writer, uint32_t format, const uint8_t *elements, size_t count, size_t each)
{
    const bool shared = count > 1 && same_bytes(elements, elements + each, (count - 1) * each);
    abut_put_array(writer, format | (shared ? ABUT_SHARED : 0U), shared ? each : count * each);
}

static void put_column(writer *writer, const abut_column *column, column_kind kind, uint32_t count)
{
    const uint32_t format = stored_format(column->format),
                   each = abut_packed_bytes(&writer->env, kind, format);
    uint8_t *room = abut_array_room(writer, (uint64_t)count * each);
    if (!room)
        return;
    gather(column, kind, packed(0, count, abut_components_of(&writer->env, kind, format)), room);
    put_elements(writer, format, room, count, each);
}

// The rows of kept bodies depend on the solver's history, so a column that has one is stored as ids. False if
// it has none.
static bool put_kept_rows(writer *writer, const bodies *bodies, const abut_column *column, uint32_t count)
{
    if (!(column->format & ABUT_ROWS) || bodies->now->count <= bodies->given_count)
        return false;
    uint64_t *named = abut_array_room(writer, (uint64_t)count * sizeof *named);
    if (!named)
        return true;
    abut_read_wide_integers(column, packed(0, count, 1), named);
    bool has_kept = false;
    for (uint32_t i = 0; i < count; i++) {
        has_kept |= named[i] >= bodies->given_count;
        named[i] = bodies->now->id.items[named[i]];
    }
    if (has_kept)
        put_elements(writer, ABUT_64_BIT, (const uint8_t *)named, count, sizeof *named);
    return has_kept;
}

// Only the points that the solver reads are touched, since the others need not be there.
static void put_points(writer *writer, const abut_column *column, column_kind kind, const batch *batch)
{
    const abut_point_layout *layout = batch->points.layout;
    const uint32_t format = stored_format(column->format),
                   each = abut_packed_bytes(&writer->env, kind, format),
                   components = abut_components_of(&writer->env, kind, format);
    uint64_t total = 0;
    for (uint32_t i = 0; i < batch->count; i++)
        total += abut_points_read(batch->points, i);
    uint8_t *room = abut_array_room(writer, total * each), *to = room;
    if (!room)
        return;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t element = 0;
        (void)abut_read_integers(&layout->first_point, packed(i, 1, 1), i, &element);
        for (uint32_t point = 0, count = abut_points_read(batch->points, i); point < count; point++) {
            const point_slot which = layout->first_point.data
                                         ? (point_slot){point, 1, column->stride}
                                         : (point_slot){point, layout->max_points, layout->point_stride};
            const uint8_t *arrays[3];
            const abut_column own = abut_point_column(column, which, components,
                                                      abut_component_bytes(kind, column->format), arrays);
            gather(&own, kind, packed(element, 1, components), to);
            to += each;
        }
    }
    put_elements(writer, format, room, (size_t)total, each);
}

static abut_column column_at(const batch *batch, uint32_t index)
{
    abut_column column;
    memcpy(&column, (const uint8_t *)batch->descriptor + batch->layout->columns[index].offset, sizeof column);
    return column;
}

void abut_put_columns(writer *writer, const bodies *bodies, const batch *batch)
{
    uint64_t present = 0;
    for (uint32_t i = 0; batch->count > 0 && i < batch->layout->count; i++)
        present |= (uint64_t)(column_at(batch, i).data != NULL) << i;
    put_wide(writer, present);
    for (uint32_t i = 0; i < batch->layout->count; i++) {
        const stored_column *stored = &batch->layout->columns[i];
        const abut_column column = column_at(batch, i);
        if (!(present >> i & 1))
            continue;
        if (stored->per_point)
            put_points(writer, &column, stored->kind, batch);
        else if (!put_kept_rows(writer, bodies, &column, batch->count))
            put_column(writer, &column, stored->kind, batch->count);
    }
}

void abut_put_surfaces(writer *writer, const abut_surface *surfaces, uint32_t count, uint32_t stride)
{
    uint8_t *room = abut_array_room(writer, (uint64_t)count * sizeof *surfaces);
    for (size_t i = 0; room && i < count; i++)
        memcpy(room + i * sizeof *surfaces, (const uint8_t *)surfaces + i * stride, sizeof *surfaces);
    abut_put_array(writer, 0, count * sizeof *surfaces);
}
