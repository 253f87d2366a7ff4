// A solver's shapes, by handle. A handle is an entry's index, under a count of its uses that is never 0.
#ifndef ABUT_SHAPES_TABLE_H
#define ABUT_SHAPES_TABLE_H

#include "abut/shapes.h"
#include "base/memory.h"
#include "base/vector.h"
#include "leaf_pool.h"
#include "shape.h"

enum {
    SHAPE_INDEX_BITS = 24,
    SHAPE_INDEX = (1 << SHAPE_INDEX_BITS) - 1
};
_Static_assert(ABUT_MAX_SHAPES <= SHAPE_INDEX + 1, "a handle holds any index");

// All that the pair table and the queues need, so that they wait for no shape.
typedef struct shape_entry {
    shape *shape;    // null if the entry is free
    uint32_t handle; // if no handle names it, one that names another entry
    uint32_t digest; // of the contents and the kind
    uint32_t kind;
    union {
        uint32_t references; // from its handle, from compounds, and from those who hold it or its leaves
        uint32_t next_free;  // that entry's index + 1, or 0
    };
    float outer_radius; // no point of the shape is farther from its body's origin
} shape_entry;

typedef struct shape_table {
    const environment *env;
    const shape_geometry *geometry;
    ARRAY(shape_entry) entries;
    uint32_t count, first_free;
    uint32_t composite_count; // that have a handle, or are still in use
    bool has_leaf_surfaces;   // some composite has had leaves with surfaces of their own
    leaf_pool leaves;
} shape_table;

// Held leaves have entries of their own kind, whose count of uses is 0, and leave the handles' counts alone.
static inline bool is_for_leaves(const shape_entry *entry) { return entry->handle <= SHAPE_INDEX; }

// Snapshots store these digests.
static inline uint32_t entry_digest(const shape *shape)
{
    const uint32_t from_kind = 7;
    return (shape->digest & ~from_kind) | (shape->kind & from_kind);
}

static inline shape_entry make_entry(shape *made, uint32_t handle, uint32_t references)
{
    const float outer_radius = sqrtf(dot(made->centre, made->centre)) + made->reach + made->radius;
    return (shape_entry){made, handle, entry_digest(made), made->kind, {references}, outer_radius};
}

static inline const shape_entry *entry_of(const shape_table *table, abut_shape handle)
{
    ASSERT((handle & SHAPE_INDEX) < table->count);
    return &table->entries.items[handle & SHAPE_INDEX];
}

static inline bool is_shape(const shape_table *table, abut_shape handle)
{
    return (handle & SHAPE_INDEX) < table->count && entry_of(table, handle)->handle == handle;
}

// Null for a handle that names no shape.
static inline const shape *find_shape(const shape_table *table, abut_shape handle)
{
    return is_shape(table, handle) ? entry_of(table, handle)->shape : NULL;
}

// Copies `bytes` of a shape into the table. They hold no pointers, and their padding is zeroed.
abut_status abut_store_shape(shape_table *table, const shape *made, size_t bytes, abut_shape *handle);
// Gives a handle to a shape that is already in memory from abut_allocate. The table owns it if this succeeds.
abut_status abut_adopt_shape(shape_table *table, shape *made, abut_shape *handle);
// Makes room for an entry after the last.
abut_status abut_reserve_entry(shape_table *table);
// Ends a handle. The shape lasts while anything else refers to it.
void abut_drop_shape(shape_table *table, abut_shape handle);
// Takes one reference from an entry that is not a held leaf, and frees it with the last.
void abut_drop_reference(shape_table *table, uint32_t index);
void abut_release_shapes(shape_table *table);

#endif
