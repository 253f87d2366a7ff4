// Sorting by contact key.
#ifndef ABUT_CORE_SORT_H
#define ABUT_CORE_SORT_H

#include "compiler.h"
#include "contacts.h"

enum {
    SORT_SCRATCH = 4 // words an item
};

typedef contact_key (*key_fn)(const abut_solver *solver, uint32_t item);

void abut_sort(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count,
               uint32_t *scratch);

static inline bool precedes(const contact_key *a, const contact_key *b)
{
    if (a->id[0] != b->id[0])
        return a->id[0] < b->id[0];
    if (a->id[1] != b->id[1])
        return a->id[1] < b->id[1];
    return a->part[0] != b->part[0] ? a->part[0] < b->part[0] : a->part[1] < b->part[1];
}

// A broadphase often gives its pairs in this order already, which is found here with `find_key` inlined.
INLINE void sort_by_key(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count,
                        uint32_t *scratch)
{
    for (uint32_t i = 1; i < count; i++) {
        const contact_key previous = find_key(solver, items[i - 1]), key = find_key(solver, items[i]);
        if (precedes(&key, &previous)) {
            abut_sort(solver, find_key, items, count, scratch);
            return;
        }
    }
}

#endif
