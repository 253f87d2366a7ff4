// The records of shapes. A solver does not remember the arguments that made a shape, so each is stored as the
// table holds it, under its handle.
#include "abut/composites.h"
#include "recorder.h"
#include "shapes/composite.h"
#include "shapes/compound.h"

// That of an entry, even if it has ended.
static abut_shape handle_at(const shape_table *table, uint32_t index)
{
    return (table->entries.items[index].handle & ~(uint32_t)SHAPE_INDEX) | index;
}

static void put_children(writer *writer, const shape_table *table, const composite *whole)
{
    put_word(writer, whole->child_count);
    for (const compound_child *child = whole->children; child < whole->children + whole->child_count;
         child++) {
        saved_child saved = {handle_at(table, child->entry), child->surface, .scale = child->where.scale};
        COPY_FIELD(saved.position, child->where.position);
        COPY_FIELD(saved.rotation, child->where.rotation);
        abut_put_bytes(writer, &saved, sizeof saved);
    }
}

static void record_shape(recorder *recorder, uint32_t index)
{
    writer *writer = &recorder->writer;
    const shape_table *table = recorder->view.shapes;
    const shape *own = table->entries.items[index].shape;
    const record_kind if_composite = is_cooked(own) ? RECORD_COOKED : RECORD_COMPOUND,
                      kind = is_composite(own) ? if_composite : RECORD_CONVEX;
    if (!abut_open_record(recorder, kind))
        return;
    if (index >= writer->shape_entries)
        writer->shape_entries = index + 1;
    put_word(writer, handle_at(table, index));
    if (kind == RECORD_COMPOUND) {
        put_children(writer, table, as_composite(own));
        return;
    }
    const abut_cooked stored = kind == RECORD_COOKED ? abut_cooked_bytes_of(own)
                                                     : (abut_cooked){own, (size_t)own->quads * QUAD_BYTES};
    put_wide(writer, stored.length);
    abut_put_bytes(writer, stored.bytes, stored.length);
}

void abut_record_shapes(recorder *recorder, const abut_shape *handles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        record_shape(recorder, handles[i] & SHAPE_INDEX);
}

static bool is_recorded(const shape_entry *entry) { return entry->shape && !is_for_leaves(entry); }

// Children come before their compounds. One whose handle has ended has it back until they are all made.
void abut_record_all_shapes(recorder *recorder)
{
    const shape_table *table = recorder->view.shapes;
    const shape_entry *entries = table->entries.items;
    for (uint32_t nesting = 0; nesting <= (table->composite_count ? ABUT_MAX_NESTING : 0U); nesting++)
        for (uint32_t index = 0; index < table->count; index++) {
            const shape *own = entries[index].shape;
            if (is_recorded(&entries[index]) &&
                (is_composite(own) ? as_composite(own)->nesting : 0) == nesting)
                record_shape(recorder, index);
        }
    for (uint32_t index = 0; index < table->count; index++)
        if (is_recorded(&entries[index]) && !is_shape(table, handle_at(table, index)))
            abut_record_id(recorder, RECORD_DESTROY_SHAPE, handle_at(table, index));
}
