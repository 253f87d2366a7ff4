// Sorting by contact key.
#ifndef ABUT_CORE_SORT_H
#define ABUT_CORE_SORT_H

#include "compiler.h"
#include "contacts.h"

enum {
    SORT_SCRATCH = 4 // words an item
};

typedef contact_key (*key_fn)(const abut_solver *solver, uint32_t item);

// `scratch` comes with the low word of each item's first id, and those ids differ in the bits of `varying`.
void abut_sort(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count, uint32_t *scratch,
               uint64_t varying);

static inline bool precedes(const contact_key *a, const contact_key *b)
{
    if (a->id[0] != b->id[0])
        return a->id[0] < b->id[0];
    if (a->id[1] != b->id[1])
        return a->id[1] < b->id[1];
    return a->part[0] != b->part[0] ? a->part[0] < b->part[0] : a->part[1] < b->part[1];
}

// The parts are far from the ids in memory, so they are fetched only where the ids do not rise.
INLINE bool is_in_order(const abut_solver *solver, key_fn find_key, const uint32_t *items, uint32_t count)
{
    uint64_t first = 0, second = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t own_first = find_key(solver, items[i]).id[0],
                       own_second = find_key(solver, items[i]).id[1];
        if (own_first - first < (own_second <= second) || own_first < first) {
            const contact_key previous = find_key(solver, items[i - (i > 0)]),
                              key = find_key(solver, items[i]);
            if (precedes(&key, &previous))
                return false;
        }
        first = own_first;
        second = own_second;
    }
    return true;
}

// A broadphase often gives its pairs in this order already. The passes here have `find_key` inlined.
INLINE void sort_by_key(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count,
                        uint32_t *scratch)
{
    if (is_in_order(solver, find_key, items, count))
        return;
    const uint64_t first = find_key(solver, items[0]).id[0];
    uint64_t varying = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t id = find_key(solver, items[i]).id[0];
        scratch[i] = (uint32_t)id;
        varying |= id ^ first;
    }
    abut_sort(solver, find_key, items, count, scratch, varying);
}

#endif
