#include "leaves.h"
#include "abut/composites.h"
#include "base/digest.h"
#include "composite.h"

#include <string.h>

shape_outline abut_outline_of(const shape_table *table, const shape *shape)
{
    const uint32_t axes = table->env->dimension->axes;
    item_box bounds = {{0}, {0}};
    shape_outline outline = {.leaf_count = leaf_count_of(shape), .thickness = shape->thickness};
    if (is_composite(shape)) {
        outline.most_surface = as_composite(shape)->most_surface;
        bounds = as_composite(shape)->bounds;
    } else {
        const placement unmoved = no_placement(axes);
        table->geometry->bounds(shape, unmoved.rotation, bounds.lower, bounds.upper);
    }
    for (uint32_t i = 0; i < 3; i++) {
        outline.centre[i] = (bounds.lower[i] + bounds.upper[i]) / 2;
        outline.half[i] = (bounds.upper[i] - bounds.lower[i]) / 2;
    }
    return outline;
}

// The convex or cooked shape that a leaf comes from.
typedef struct leaf_source {
    const shape *shape;
    uint32_t entry, leaf, surface;
    uint32_t step_count;
    const placement *steps[ABUT_MAX_NESTING]; // those that move it, from the outermost compound in
} leaf_source;

static void find_source(const shape_table *table, uint32_t index, uint32_t leaf, leaf_source *source)
{
    const shape *at = table->entries.items[index].shape;
    ASSERT(at && leaf < leaf_count_of(at));
    source->surface = source->step_count = 0;
    while (is_composite(at) && !is_cooked(at)) {
        const compound_child *child = child_with(as_composite(at), leaf);
        if (!abut_is_no_placement(table->env->dimension->axes, &child->where))
            source->steps[source->step_count++] = &child->where;
        source->surface += child->surface;
        leaf -= child->first_leaf;
        index = child->entry;
        at = child->boxed.shape;
    }
    if (is_composite(at)) {
        const cooked_shape *cooked = &as_composite(at)->cooked;
        source->surface +=
            abut_cooked_surface(cooked, leaf < cooked->item_count ? leaf : leaf - cooked->item_count);
    }
    source->shape = at;
    source->entry = index;
    source->leaf = leaf;
}

static size_t leaf_bytes(const shape_table *table, const leaf_source *source)
{
    return is_composite(source->shape) ? table->geometry->cooked_leaf_bytes
                                       : (size_t)source->shape->quads * QUAD_BYTES;
}

static void write_leaf(const shape_table *table, const leaf_source *source, shape *made)
{
    const uint32_t axes = table->env->dimension->axes;
    const size_t bytes = leaf_bytes(table, source);
    placement where = source->step_count ? *source->steps[0] : no_placement(axes);
    for (uint32_t i = 1; i < source->step_count; i++)
        where = abut_chain_placements(axes, &where, source->steps[i]);
    if (is_composite(source->shape)) {
        table->geometry->cooked_leaf(&as_composite(source->shape)->cooked, source->leaf, &where, made);
        made->quads = (uint16_t)(bytes / QUAD_BYTES);
        return;
    }
    memcpy(made, source->shape, bytes);
    if (source->step_count)
        table->geometry->place(made, &where);
}

static abut_status add_leaf(shape_table *table, uint32_t owner, uint32_t leaf, const leaf_source *source,
                            uint32_t *added)
{
    leaf_pool *pool = &table->leaves;
    const uint32_t index = pool->first_free ? pool->first_free - 1 : table->count;
    if (!pool->first_free)
        TRY(abut_reserve_entry(table));
    TRY(abut_reserve_held_leaf(table->env, pool, index));
    shape *made = abut_take_leaf_block(table->env, pool, leaf_bytes(table, source));
    if (!made)
        return ABUT_OUT_OF_MEMORY;

    shape_entry *entries = table->entries.items;
    write_leaf(table, source, made);
    made->digest = (uint32_t)(mix_bits((uint64_t)entries[owner].digest << 32 | leaf) >> 32);
    if (pool->first_free)
        pool->first_free = entries[index].next_free;
    else
        table->count++;
    entries[index] = make_entry(made, index ^ 1, 0);
    entries[owner].references++;
    abut_list_held_leaf(pool, index, owner, leaf);
    *added = index;
    return ABUT_OK;
}

abut_status abut_hold_leaf(shape_table *table, uint32_t index, uint32_t leaf, uint32_t *entry,
                           uint32_t *surface)
{
    leaf_source source;
    find_source(table, index, leaf, &source);
    const bool as_it_is = source.step_count == 0 && !is_composite(source.shape);
    uint32_t held = as_it_is ? source.entry : abut_find_held_leaf(&table->leaves, index, leaf);
    if (held == NONE)
        TRY(add_leaf(table, index, leaf, &source, &held));
    table->entries.items[held].references++;
    *entry = held;
    *surface = source.surface;
    return ABUT_OK;
}

void abut_let_go(shape_table *table, uint32_t entry)
{
    shape_entry *held = &table->entries.items[entry];
    ASSERT(held->shape && held->references > 0);
    if (!is_for_leaves(held)) {
        abut_drop_reference(table, entry);
        return;
    }
    if (--held->references > 0)
        return;
    leaf_pool *pool = &table->leaves;
    abut_return_leaf_block(pool, held->shape, (size_t)held->shape->quads * QUAD_BYTES);
    held->shape = NULL;
    held->next_free = pool->first_free;
    pool->first_free = entry + 1;
    abut_drop_reference(table, abut_unlist_held_leaf(pool, entry));
}

abut_status abut_store_leaf(shape_table *table, uint32_t index, uint32_t leaf, abut_shape *handle,
                            uint32_t *surface)
{
    leaf_source source;
    find_source(table, index, leaf, &source);
    const size_t bytes = leaf_bytes(table, &source);
    shape *made = abut_allocate(table->env, bytes);
    if (!made)
        return ABUT_OUT_OF_MEMORY;
    write_leaf(table, &source, made);
    const abut_status status = abut_store_shape(table, made, bytes, handle);
    abut_release(table->env, made, bytes);
    if (status == ABUT_OK && surface)
        *surface = source.surface;
    return status;
}
