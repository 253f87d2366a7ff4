// The memory of held leaves, and the hash table that finds them. What is given back serves the next leaf.
#ifndef ABUT_SHAPES_LEAF_POOL_H
#define ABUT_SHAPES_LEAF_POOL_H

#include "base/memory.h"
#include "shape.h"

enum {
    LEAF_SIZES = 32 // of blocks: 2, 3, 4, 6, 8, 12... cache lines
};

typedef struct leaf_origin {
    uint32_t owner, leaf; // the composite's entry, and the leaf's number in it
    uint32_t next;        // in the same bucket: that entry's index + 1, or 0
} leaf_origin;

typedef struct leaf_pool {
    ARRAY(leaf_origin) origins; // by entry
    ARRAY(uint32_t) buckets;    // the first entry's index + 1, or 0
    uint32_t bucket_count;      // 0 or a power of 2
    uint32_t count;
    uint32_t first_free; // of the table's entries that are for leaves
    struct leaf_slab *slabs;
    struct free_block *free_blocks[LEAF_SIZES];
    uint32_t block_count[LEAF_SIZES];
} leaf_pool;

// Room for a shape, on a cache line. Gives null if there is no memory.
shape *abut_take_leaf_block(const environment *env, leaf_pool *pool, size_t bytes);
void abut_return_leaf_block(leaf_pool *pool, shape *block, size_t bytes);

// Gives the leaf's entry, or NONE.
uint32_t abut_find_held_leaf(const leaf_pool *pool, uint32_t owner, uint32_t leaf);
// Makes room to list one more leaf, at this entry.
abut_status abut_reserve_held_leaf(const environment *env, leaf_pool *pool, uint32_t entry);
void abut_list_held_leaf(leaf_pool *pool, uint32_t entry, uint32_t owner, uint32_t leaf);
// Gives the owner.
uint32_t abut_unlist_held_leaf(leaf_pool *pool, uint32_t entry);

void abut_release_leaf_pool(const environment *env, leaf_pool *pool);

#endif
