#include "state.h"

#include <string.h>

void *abut_allocate(abut_solver *solver, size_t bytes)
{
    void *memory = solver->options.allocate(solver->options.allocator_user, bytes, CACHE_LINE);
    if (!memory) {
        (void)abut_fail(solver, ABUT_OUT_OF_MEMORY, "out of memory: the allocator refused %llu bytes",
                        (unsigned long long)bytes);
        return NULL;
    }
    solver->bytes += bytes;
    if (solver->bytes > solver->peak_bytes)
        solver->peak_bytes = solver->bytes;
    return memory;
}

void abut_release(abut_solver *solver, void *memory, size_t bytes)
{
    if (!memory)
        return;
    solver->options.release(solver->options.allocator_user, memory, bytes);
    solver->bytes -= bytes;
}

// A first size is nearly exact, since most scenes keep theirs.
static uint8_t *allocate_items(abut_solver *solver, uint64_t count, uint64_t had, size_t item_bytes,
                               size_t *bytes)
{
    const uint64_t stepped = had + had / GROWTH_SHARE;
    const uint64_t room = (count > stepped ? count + count / 128 : stepped) * item_bytes;
    if (room > SIZE_MAX / 2) {
        (void)abut_fail(solver, ABUT_OUT_OF_MEMORY,
                        "out of memory: an array would not fit the address space");
        return NULL;
    }
    *bytes = (size_t)room;
    return abut_allocate(solver, *bytes + CACHE_LINE);
}

abut_status abut_grow(abut_solver *solver, void *items, size_t *bytes, uint64_t count, size_t item_bytes)
{
    const uint64_t had = *bytes / item_bytes;
    size_t room = 0;
    uint8_t *grown = allocate_items(solver, count, had, item_bytes, &room);
    if (!grown)
        return ABUT_OUT_OF_MEMORY;
    const uint8_t *old = NULL;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(grown, old, *bytes);
    memset(grown + *bytes, 0, room + CACHE_LINE - *bytes);
    abut_release_array(solver, items, bytes);
    memcpy(items, &grown, sizeof grown);
    *bytes = room;
    return ABUT_OK;
}

// The old array goes first, so the two are never held at once.
abut_status abut_renew(abut_solver *solver, void *items, size_t *bytes, uint64_t count, size_t item_bytes)
{
    const uint64_t had = *bytes / item_bytes;
    size_t room = 0;
    abut_release_array(solver, items, bytes);
    uint8_t *fresh = allocate_items(solver, count, had, item_bytes, &room);
    if (!fresh)
        return ABUT_OUT_OF_MEMORY;
    memcpy(items, &fresh, sizeof fresh);
    *bytes = room;
    return ABUT_OK;
}

void abut_release_array(abut_solver *solver, void *items, size_t *bytes)
{
    uint8_t *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    abut_release(solver, memory, *bytes + CACHE_LINE);
    memory = NULL;
    memcpy(items, &memory, sizeof memory);
    *bytes = 0;
}
