// Memory from the caller's allocator, counted.
#ifndef ABUT_BASE_MEMORY_H
#define ABUT_BASE_MEMORY_H

#include "error.h"

enum {
    CACHE_LINE = 64
};

// Aligned to a cache line. On failure gives null, and sets the message.
void *abut_allocate(const environment *env, size_t bytes);
// The same for an array, whose size may not fit the address space.
void *abut_allocate_items(const environment *env, uint64_t count, size_t item_bytes);
// `memory` may be null.
void abut_release(const environment *env, void *memory, size_t bytes);

// A typed array that grows. `items` is followed by a spare cache line, so a gather may read past its end.
#define ARRAY(type)   \
    struct {          \
        type *items;  \
        size_t bytes; \
    }

// Makes room for `count` items and keeps the old ones; new room is zeroed.
#define RESERVE(env, array, count)                              \
    ((uint64_t)(count) <= (array).bytes / sizeof *(array).items \
         ? ABUT_OK                                              \
         : abut_grow(env, &(array).items, &(array).bytes, count, sizeof *(array).items))
// The same for an array whose contents need not be kept: they may be anything afterwards.
#define RESERVE_BLANK(env, array, count)                        \
    ((uint64_t)(count) <= (array).bytes / sizeof *(array).items \
         ? ABUT_OK                                              \
         : abut_renew(env, &(array).items, &(array).bytes, count, sizeof *(array).items))
#define RELEASE(env, array) abut_release_array(env, &(array).items, &(array).bytes)

// `items` is the address of an array's pointer.
abut_status abut_grow(const environment *env, void *items, size_t *bytes, uint64_t count, size_t item_bytes);
abut_status abut_renew(const environment *env, void *items, size_t *bytes, uint64_t count, size_t item_bytes);
void abut_release_array(const environment *env, void *items, size_t *bytes);

#endif
