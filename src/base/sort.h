// Sorting by contact key. A result may depend on this order, since it depends on no row or slot.
#ifndef ABUT_BASE_SORT_H
#define ABUT_BASE_SORT_H

#include "compiler.h"

#include <stdbool.h>
#include <stddef.h>

// Ordered by its ids, then its parts. The lower id comes first.
typedef struct contact_key {
    uint64_t id[2];
    uint32_t part[2];
} contact_key;

enum {
    SORT_ROOM = 4 // words of working room that a sort needs for each item
};

typedef contact_key (*key_fn)(const void *context, uint32_t item);

// `room` comes with the low word of each item's first id, and those ids differ in the bits of `varying`.
void abut_sort(const void *context, key_fn find_key, uint32_t *items, uint32_t count, uint32_t *room,
               uint64_t varying);

bool abut_precedes(const void *context, key_fn find_key, uint32_t item, uint32_t other);

// For a counting sort: turns each size into where its items start.
static inline void sum_sizes(uint32_t *sizes, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t size = sizes[i];
        sizes[i] = sum;
        sum += size;
    }
}

// The parts are far from the ids in memory, so they are fetched only where the ids do not rise.
INLINE bool is_in_order(const void *context, key_fn find_key, const uint32_t *items, uint32_t count)
{
    uint64_t last[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t id[2] = {find_key(context, items[i]).id[0], find_key(context, items[i]).id[1]};
        if (id[0] < last[0])
            return false;
        const bool doubtful = !((id[0] ^ last[0]) | (id[1] > last[1]));
        if (doubtful && i > 0 && abut_precedes(context, find_key, items[i], items[i - 1]))
            return false;
        last[0] = id[0];
        last[1] = id[1];
    }
    return true;
}

// A broadphase often gives its pairs in this order already. The passes here have `find_key` inlined.
INLINE void sort_by_key(const void *context, key_fn find_key, uint32_t *items, uint32_t count, uint32_t *room)
{
    if (is_in_order(context, find_key, items, count))
        return;
    const uint64_t first = find_key(context, items[0]).id[0];
    uint64_t varying = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t id = find_key(context, items[i]).id[0];
        room[i] = (uint32_t)id;
        varying |= id ^ first;
    }
    abut_sort(context, find_key, items, count, room, varying);
}

#endif
