#include "leaf_pool.h"
#include "base/digest.h"
#include "tuning/speed.h"

#include <string.h>

// The first cache line of an allocation of blocks of one size.
typedef struct leaf_slab {
    struct leaf_slab *next;
    size_t bytes;
} leaf_slab;

typedef struct free_block {
    struct free_block *next;
} free_block;

static size_t block_bytes(uint32_t size) { return (size_t)(2 + size % 2) * CACHE_LINE << size / 2; }

static uint32_t size_for(size_t bytes)
{
    uint32_t size = 0;
    while (block_bytes(size) < bytes)
        size++;
    ASSERT(size < LEAF_SIZES);
    return size;
}

static void push_block(leaf_pool *pool, uint32_t size, void *memory)
{
    free_block *block = memory;
    block->next = pool->free_blocks[size];
    pool->free_blocks[size] = block;
}

static bool add_slab(const environment *env, leaf_pool *pool, uint32_t size)
{
    const size_t each = block_bytes(size), count = pool->block_count[size] / 2 + LEAST_LEAF_SLAB / each + 1;
    const uint64_t bytes = CACHE_LINE + (uint64_t)count * each;
    leaf_slab *slab = abut_allocate_items(env, bytes, 1);
    if (!slab)
        return false;
    *slab = (leaf_slab){pool->slabs, (size_t)bytes};
    pool->slabs = slab;
    pool->block_count[size] += (uint32_t)count;
    for (size_t i = count; i-- > 0;)
        push_block(pool, size, (uint8_t *)slab + CACHE_LINE + i * each);
    return true;
}

shape *abut_take_leaf_block(const environment *env, leaf_pool *pool, size_t bytes)
{
    const uint32_t size = size_for(bytes);
    if (!pool->free_blocks[size] && !add_slab(env, pool, size))
        return NULL;
    void *block = pool->free_blocks[size];
    pool->free_blocks[size] = pool->free_blocks[size]->next;
    return block;
}

void abut_return_leaf_block(leaf_pool *pool, shape *block, size_t bytes)
{
    push_block(pool, size_for(bytes), block);
}

static uint32_t *bucket_of(const leaf_pool *pool, uint32_t owner, uint32_t leaf)
{
    return &pool->buckets.items[mix_bits((uint64_t)owner << 32 | leaf) >> 32 & (pool->bucket_count - 1)];
}

uint32_t abut_find_held_leaf(const leaf_pool *pool, uint32_t owner, uint32_t leaf)
{
    for (uint32_t at = pool->count ? *bucket_of(pool, owner, leaf) : 0; at;) {
        const leaf_origin *origin = &pool->origins.items[at - 1];
        if (origin->owner == owner && origin->leaf == leaf)
            return at - 1;
        at = origin->next;
    }
    return NONE;
}

static void link_entry(leaf_pool *pool, uint32_t entry)
{
    leaf_origin *origin = &pool->origins.items[entry];
    uint32_t *bucket = bucket_of(pool, origin->owner, origin->leaf);
    origin->next = *bucket;
    *bucket = entry + 1;
}

// When the buckets double, each one's entries either stay or move to its twin in the new half.
abut_status abut_reserve_held_leaf(const environment *env, leaf_pool *pool, uint32_t entry)
{
    TRY(RESERVE(env, pool->origins, entry + 1));
    const uint32_t had = pool->bucket_count, doubled = had ? 2 * had : LEAST_LEAF_BUCKETS;
    if (2 * pool->count < had)
        return ABUT_OK;
    TRY(RESERVE(env, pool->buckets, doubled));
    pool->bucket_count = doubled;
    for (uint32_t i = 0; i < had; i++) {
        uint32_t at = pool->buckets.items[i];
        pool->buckets.items[i] = 0;
        while (at) {
            const uint32_t next = pool->origins.items[at - 1].next;
            link_entry(pool, at - 1);
            at = next;
        }
    }
    return ABUT_OK;
}

void abut_list_held_leaf(leaf_pool *pool, uint32_t entry, uint32_t owner, uint32_t leaf)
{
    pool->origins.items[entry] = (leaf_origin){owner, leaf, 0};
    link_entry(pool, entry);
    pool->count++;
}

uint32_t abut_unlist_held_leaf(leaf_pool *pool, uint32_t entry)
{
    const leaf_origin *origin = &pool->origins.items[entry];
    uint32_t *link = bucket_of(pool, origin->owner, origin->leaf);
    while (*link != entry + 1)
        link = &pool->origins.items[*link - 1].next;
    *link = origin->next;
    pool->count--;
    return origin->owner;
}

void abut_release_leaf_pool(const environment *env, leaf_pool *pool)
{
    while (pool->slabs) {
        leaf_slab *slab = pool->slabs;
        pool->slabs = slab->next;
        abut_release(env, slab, slab->bytes);
    }
    RELEASE(env, pool->origins);
    RELEASE(env, pool->buckets);
    memset(pool, 0, sizeof *pool);
}
