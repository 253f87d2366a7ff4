#include "table.h"
#include "base/digest.h"

#include <string.h>

enum {
    QUAD_BYTES = 16,
    KIND_IN_DIGEST = 7 // the bits of a digest that come from the kind; snapshots store these digests
};

abut_status abut_store_shape(shape_table *table, const shape *made, size_t bytes, abut_shape *handle)
{
    ASSERT(made->kind < MAX_SHAPE_KINDS && bytes / QUAD_BYTES < UINT16_MAX);
    if (!table->first_free) {
        if (table->count == ABUT_MAX_SHAPES)
            return abut_fail(table->env, ABUT_OVER_LIMIT, "a solver holds at most %d shapes",
                             ABUT_MAX_SHAPES);
        TRY(RESERVE(table->env, table->entries, table->count + 1));
    }
    const size_t quads = (bytes + QUAD_BYTES - 1) / QUAD_BYTES;
    shape *stored = abut_allocate(table->env, quads * QUAD_BYTES);
    if (!stored)
        return ABUT_OUT_OF_MEMORY;
    memset(stored, 0, quads * QUAD_BYTES);
    memcpy(stored, made, bytes);
    stored->quads = (uint16_t)quads;
    stored->digest = 0;
    stored->digest = (uint32_t)(abut_digest(0, stored, quads * QUAD_BYTES) >> 32);

    const uint32_t index = table->first_free ? table->first_free - 1 : table->count++;
    shape_entry *entry = &table->entries.items[index];
    if (table->first_free)
        table->first_free = entry->next_free;
    const uint32_t uses = (entry->handle >> SHAPE_INDEX_BITS) % UINT8_MAX + 1;
    *entry = (shape_entry){stored, uses << SHAPE_INDEX_BITS | index,
                           (stored->digest & ~(uint32_t)KIND_IN_DIGEST) | (stored->kind & KIND_IN_DIGEST),
                           stored->kind, 0};
    *handle = entry->handle;
    return ABUT_OK;
}

void abut_drop_shape(shape_table *table, abut_shape handle)
{
    shape_entry *entry = &table->entries.items[handle & SHAPE_INDEX];
    abut_release(table->env, entry->shape, (size_t)entry->shape->quads * QUAD_BYTES);
    entry->shape = NULL;
    entry->handle ^= 1;
    entry->next_free = table->first_free;
    table->first_free = (handle & SHAPE_INDEX) + 1;
}

void abut_release_shapes(shape_table *table)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (table->entries.items[i].shape)
            abut_drop_shape(table, i);
    RELEASE(table->env, table->entries);
}
