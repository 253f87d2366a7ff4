// Temporary memory, in nested scopes. A scope is passed by value: what a function takes from its copy is
// given back when it returns, and what the caller took before stays. A function that returns something in
// temporary memory is passed the address of the caller's scope.
#ifndef ABUT_BASE_ARENA_H
#define ABUT_BASE_ARENA_H

#include "memory.h"

// One block serves every scope. What does not fit beside live allocations goes into a spill, and the block
// grows to the most that was needed once nothing is live. So a steady tick allocates nothing.
typedef struct arena {
    const environment *env;
    ARRAY(uint8_t) block;
    uint64_t most_used;
    struct spill *spills; // the latest first
} arena;

typedef struct scope {
    arena *arena;
    uint64_t used; // bytes that this scope and those around it have taken
} scope;

// An outermost scope. Taking from it ends all earlier ones.
static inline scope open_scope(arena *arena) { return (scope){arena, 0}; }

// Points `pointer` at `count` items, which may hold anything. They start on a cache line and are followed by
// a spare one, so a kernel may read or write a bundle of words past their end.
#define TAKE(scope, pointer, count) abut_take(scope, &(pointer), (uint64_t)(count) * sizeof *(pointer), false)
#define TAKE_ZEROED(scope, pointer, count) \
    abut_take(scope, &(pointer), (uint64_t)(count) * sizeof *(pointer), true)
abut_status abut_take(scope *scope, void *pointer, uint64_t bytes, bool zeroed);

// Gives all the memory back to the allocator. Nothing may be live.
void abut_release_arena(arena *arena);

#endif
