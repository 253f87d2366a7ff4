// Memory from the caller's allocator, counted.
#ifndef ABUT_CORE_MEMORY_H
#define ABUT_CORE_MEMORY_H

#include "abut/solver.h"

enum {
    CACHE_LINE = 64,
    GROWTH_SHARE = 4 // an array that is full grows by one part in this many
};

// Aligned to a cache line. On failure gives null, and sets the message.
void *abut_allocate(abut_solver *solver, size_t bytes);
// `memory` may be null.
void abut_release(abut_solver *solver, void *memory, size_t bytes);

// A typed array that grows. `items` is followed by a spare cache line, so a gather may read past its end.
#define ARRAY(type)   \
    struct {          \
        type *items;  \
        size_t bytes; \
    }

// Makes room for `count` items and keeps the old ones; new room is zeroed.
#define RESERVE(solver, array, count)                           \
    ((uint64_t)(count) <= (array).bytes / sizeof *(array).items \
         ? ABUT_OK                                              \
         : abut_grow(solver, &(array).items, &(array).bytes, count, sizeof *(array).items))
// The same for an array whose contents need not be kept: they may be anything afterwards.
#define RESERVE_BLANK(solver, array, count)                     \
    ((uint64_t)(count) <= (array).bytes / sizeof *(array).items \
         ? ABUT_OK                                              \
         : abut_renew(solver, &(array).items, &(array).bytes, count, sizeof *(array).items))
#define RELEASE(solver, array) abut_release_array(solver, &(array).items, &(array).bytes)

// `items` is the address of an array's pointer.
abut_status abut_grow(abut_solver *solver, void *items, size_t *bytes, uint64_t count, size_t item_bytes);
abut_status abut_renew(abut_solver *solver, void *items, size_t *bytes, uint64_t count, size_t item_bytes);
void abut_release_array(abut_solver *solver, void *items, size_t *bytes);

#endif
