#include "reader.h"

#include <inttypes.h>

abut_status abut_refuse_record(const reader *reader, const char *why)
{
    return abut_fail(reader->env, ABUT_BAD_ARGUMENT,
                     "the recording is damaged: the record at byte %" PRIu64 " %s",
                     (uint64_t)reader->record_at, why);
}

abut_status abut_point_at_bytes(reader *reader, uint64_t bytes, const uint8_t **start)
{
    *start = reader->bytes + reader->at;
    if (bytes > reader->end - reader->at)
        return abut_refuse_record(reader, "runs past the end of its chunk");
    reader->at += (size_t)padded(bytes);
    return ABUT_OK;
}

abut_status abut_copy_bytes(reader *reader, void *to, size_t bytes)
{
    const uint8_t *start = NULL;
    TRY(abut_point_at_bytes(reader, bytes, &start));
    memcpy(to, start, bytes);
    return ABUT_OK;
}

abut_status abut_point_at_run(reader *reader, const uint8_t **start, size_t *bytes)
{
    uint64_t length = 0;
    TRY(READ(reader, length));
    *bytes = (size_t)length;
    return abut_point_at_bytes(reader, length, start);
}

static abut_status point_at_elements(reader *reader, uint32_t format, uint64_t bytes, const uint8_t **start)
{
    if (!(format & ARRAY_REPEATS))
        return abut_point_at_bytes(reader, bytes, start);
    uint64_t earlier = 0;
    TRY(READ(reader, earlier));
    if (earlier > reader->at || bytes > reader->at - earlier)
        return abut_refuse_record(reader, "repeats an array that does not come before it");
    *start = reader->bytes + earlier;
    return ABUT_OK;
}

abut_status abut_point_at_array(reader *reader, uint64_t bytes, const uint8_t **start)
{
    uint32_t format = 0;
    TRY(READ(reader, format));
    if (format & ~ARRAY_REPEATS)
        return abut_refuse_record(reader, "has an array of an unknown format");
    return point_at_elements(reader, format, bytes, start);
}

static abut_status point_at_column(reader *reader, column_kind kind, uint64_t count, abut_column *column)
{
    uint32_t format = 0;
    TRY(READ(reader, format));
    *column = (abut_column){reader->bytes, 0, format & ~ARRAY_REPEATS};
    if (format & (ABUT_SPLIT | ABUT_8_BIT | ABUT_16_BIT) ||
        abut_check_column(reader->env, "", column, kind) != ABUT_OK)
        return abut_refuse_record(reader, "has a column of a format that cannot be");
    const uint8_t *start = NULL;
    TRY(point_at_elements(reader, format,
                          (format & ABUT_SHARED ? 1 : count) * abut_packed_bytes(reader->env, kind, format),
                          &start));
    column->data = start;
    return ABUT_OK;
}

static abut_status count_points(const reader *reader, batch_points points, uint32_t count, uint64_t *total)
{
    *total = 0;
    for (uint32_t i = 0; i < count; i++)
        *total += abut_points_read(points, i);
    return *total > UINT32_MAX ? abut_refuse_record(reader, "has too many points") : ABUT_OK;
}

abut_status abut_point_at_columns(reader *reader, const column_layout *layout, uint32_t count,
                                  batch_points points, void *descriptor)
{
    uint64_t present = 0;
    TRY(READ(reader, present));
    if (present >> layout->count)
        return abut_fail(reader->env, ABUT_UNSUPPORTED,
                         "the record at byte %" PRIu64 " has a column that Abut %s does not have",
                         (uint64_t)reader->record_at, VERSION_TEXT);
    for (uint32_t i = 0; i < layout->count; i++) {
        const stored_column *stored = &layout->columns[i];
        uint64_t elements = count;
        abut_column column;
        if (!(present >> i & 1))
            continue;
        if (stored->per_point)
            TRY(count_points(reader, points, count, &elements));
        TRY(point_at_column(reader, stored->kind, elements, &column));
        memcpy((uint8_t *)descriptor + stored->offset, &column, sizeof column);
    }
    return ABUT_OK;
}

abut_status abut_list_first_points(const reader *reader, abut_point_layout *layout, const abut_column *kind,
                                   uint32_t count, scope *scratch)
{
    if (layout->max_points == 0)
        return abut_refuse_record(reader, "has manifolds with room for no point");
    uint32_t *first = NULL;
    TRY(TAKE(scratch, first, count));
    for (uint32_t i = 0, total = 0; i < count; i++) {
        first[i] = total;
        total += abut_points_read((batch_points){layout, kind}, i);
    }
    layout->first_point.data = first;
    return ABUT_OK;
}

abut_status abut_copy_surfaces(reader *reader, scope *scratch, const abut_surface **surfaces, uint32_t *count)
{
    TRY(READ(reader, *count));
    if (*count == NONE) {
        *surfaces = NULL;
        *count = 0;
        return ABUT_OK;
    }
    const uint8_t *start = reader->bytes;
    abut_surface *copy = NULL;
    TRY(abut_point_at_array(reader, (uint64_t)*count * sizeof *copy, &start));
    TRY(TAKE(scratch, copy, *count));
    *surfaces = memcpy(copy, start, *count * sizeof *copy);
    return ABUT_OK;
}
