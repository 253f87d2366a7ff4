#include "table.h"
#include "base/digest.h"
#include "composite.h"

#include <string.h>

abut_status abut_reserve_entry(shape_table *table)
{
    if (table->count == ABUT_MAX_SHAPES)
        return abut_fail(table->env, ABUT_OVER_LIMIT, "a solver holds at most %d shapes", ABUT_MAX_SHAPES);
    return RESERVE(table->env, table->entries, table->count + 1);
}

abut_status abut_adopt_shape(shape_table *table, shape *made, abut_shape *handle)
{
    // A full table takes back the entries that leaves have finished with.
    uint32_t *first_free = !table->first_free && table->count == ABUT_MAX_SHAPES ? &table->leaves.first_free
                                                                                 : &table->first_free;
    if (!*first_free)
        TRY(abut_reserve_entry(table));
    const uint32_t index = *first_free ? *first_free - 1 : table->count++;
    shape_entry *entry = &table->entries.items[index];
    if (*first_free)
        *first_free = entry->next_free;
    const uint32_t uses = (entry->handle >> SHAPE_INDEX_BITS) % UINT8_MAX + 1;
    *entry = make_entry(made, uses << SHAPE_INDEX_BITS | index, 1);
    table->composite_count += is_composite(made);
    table->has_leaf_surfaces |= is_composite(made) && as_composite(made)->most_surface > 0;
    *handle = entry->handle;
    return ABUT_OK;
}

abut_status abut_store_shape(shape_table *table, const shape *made, size_t bytes, abut_shape *handle)
{
    ASSERT(made->kind < MAX_SHAPE_KINDS && bytes / QUAD_BYTES < UINT16_MAX);
    const size_t quads = (bytes + QUAD_BYTES - 1) / QUAD_BYTES;
    shape *stored = abut_allocate(table->env, quads * QUAD_BYTES);
    if (!stored)
        return ABUT_OUT_OF_MEMORY;
    memset(stored, 0, quads * QUAD_BYTES);
    memcpy(stored, made, bytes);
    stored->quads = (uint16_t)quads;
    stored->digest = 0;
    stored->digest = (uint32_t)(abut_digest(0, stored, quads * QUAD_BYTES) >> 32);
    const abut_status status = abut_adopt_shape(table, stored, handle);
    if (status < ABUT_OK)
        abut_release(table->env, stored, quads * QUAD_BYTES);
    return status;
}

static void release_shape(const shape_table *table, shape *stored)
{
    abut_release(table->env, stored,
                 is_composite(stored) ? as_composite(stored)->bytes : (size_t)stored->quads * QUAD_BYTES);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than ABUT_MAX_NESTING
void abut_drop_reference(shape_table *table, uint32_t index)
{
    shape_entry *entry = &table->entries.items[index];
    ASSERT(entry->shape && entry->references > 0 && !is_for_leaves(entry));
    if (--entry->references > 0)
        return;
    if (is_composite(entry->shape)) {
        const composite *whole = as_composite(entry->shape);
        for (uint32_t i = 0; i < whole->child_count; i++)
            abut_drop_reference(table, whole->children[i].entry);
        table->composite_count--;
    }
    release_shape(table, entry->shape);
    entry->shape = NULL;
    entry->next_free = table->first_free;
    table->first_free = index + 1;
}

void abut_drop_shape(shape_table *table, abut_shape handle)
{
    table->entries.items[handle & SHAPE_INDEX].handle ^= 1;
    abut_drop_reference(table, handle & SHAPE_INDEX);
}

void abut_release_shapes(shape_table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        const shape_entry *entry = &table->entries.items[i];
        if (entry->shape && !is_for_leaves(entry))
            release_shape(table, entry->shape);
    }
    abut_release_leaf_pool(table->env, &table->leaves);
    RELEASE(table->env, table->entries);
}
