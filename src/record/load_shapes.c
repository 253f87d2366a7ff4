#include "load_shapes.h"
#include "shapes/chosen_handles.h"
#include "shapes/compound.h"

static abut_status read_convex(reader *reader, const shape_loader *loader, scope *scratch, const shape **read)
{
    const uint8_t *start = NULL;
    uint8_t *aligned = NULL;
    size_t bytes = 0;
    TRY(abut_point_at_run(reader, &start, &bytes));
    TRY(TAKE(scratch, aligned, bytes));
    *read = memcpy(aligned, start, bytes);
    if (bytes < sizeof(shape) || !loader->is_sound(reader->env, *read, bytes))
        return abut_refuse_record(reader, "has a shape that cannot be");
    return ABUT_OK;
}

static abut_status read_children(reader *reader, abut_children *children, uint32_t *count)
{
    const uint32_t stride = sizeof(saved_child);
    const uint8_t *first = NULL;
    TRY(abut_copy_bytes(reader, count, sizeof *count));
    if (*count == 0 || *count > ABUT_MAX_CHILDREN)
        return abut_refuse_record(reader, "has a compound of no children, or of too many");
    TRY(abut_point_at_bytes(reader, (uint64_t)*count * stride, &first));
    *children = (abut_children){.shape = {first + offsetof(saved_child, shape), stride, 0},
                                .position = {first + offsetof(saved_child, position), stride, 0},
                                .rotation = {first + offsetof(saved_child, rotation), stride, 0},
                                .scale = {first + offsetof(saved_child, scale), stride, 0},
                                .surface = {first + offsetof(saved_child, surface), stride, 0}};
    return ABUT_OK;
}

abut_status abut_load_shape(reader *reader, const shape_loader *loader, record_kind kind, scope scratch,
                            bool *refused)
{
    abut_shape handle = 0;
    abut_status status = ABUT_OK;
    TRY(READ(reader, handle));
    if (!abut_choose_handle(loader->table, handle, loader->entries))
        return abut_refuse_record(reader, "gives a shape a handle that is not free");
    if (kind == RECORD_CONVEX) {
        const shape *read = NULL;
        TRY(read_convex(reader, loader, &scratch, &read));
        status = abut_store_shape(loader->table, read, (size_t)read->quads * QUAD_BYTES, &handle);
    } else if (kind == RECORD_COOKED) {
        const uint8_t *start = NULL;
        size_t bytes = 0;
        TRY(abut_point_at_run(reader, &start, &bytes));
        status = abut_make_cooked(loader->table, start, bytes, &handle);
    } else {
        abut_children children;
        uint32_t count = 0;
        TRY(read_children(reader, &children, &count));
        status = abut_make_compound(loader->table, &children, count, true, scratch, &handle);
    }
    *refused = status < ABUT_OK;
    return status;
}
