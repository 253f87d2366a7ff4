#include "memory.h"
#include "tuning/speed.h"

#include <string.h>

void *abut_allocate(const environment *env, size_t bytes)
{
    void *memory = env->allocator->allocate(env->allocator->user, bytes, CACHE_LINE);
    if (!memory) {
        (void)abut_fail(env, ABUT_OUT_OF_MEMORY, "out of memory: the allocator refused %llu bytes",
                        (unsigned long long)bytes);
        return NULL;
    }
    env->allocator->bytes += bytes;
    if (env->allocator->bytes > env->allocator->peak_bytes)
        env->allocator->peak_bytes = env->allocator->bytes;
    return memory;
}

void abut_release(const environment *env, void *memory, size_t bytes)
{
    if (!memory)
        return;
    ASSERT(bytes <= env->allocator->bytes);
    env->allocator->release(env->allocator->user, memory, bytes);
    env->allocator->bytes -= bytes;
}

void *abut_allocate_items(const environment *env, uint64_t count, size_t item_bytes)
{
    if (count > SIZE_MAX / 2 / item_bytes) {
        (void)abut_fail(env, ABUT_OUT_OF_MEMORY, "out of memory: an array would not fit the address space");
        return NULL;
    }
    return abut_allocate(env, (size_t)count * item_bytes);
}

// A first size is nearly exact, since most scenes keep theirs.
static uint8_t *allocate_room(const environment *env, uint64_t count, uint64_t had, size_t item_bytes,
                              size_t *bytes)
{
    const uint64_t grown_count = had + had / GROWTH_SHARE;
    const uint64_t room = (count > grown_count ? count + count / SPARE_SHARE : grown_count) * item_bytes;
    *bytes = (size_t)room;
    return abut_allocate_items(env, room + CACHE_LINE, 1);
}

abut_status abut_grow(const environment *env, void *items, size_t *bytes, uint64_t count, size_t item_bytes)
{
    const uint64_t had = *bytes / item_bytes;
    size_t room = 0;
    uint8_t *grown = allocate_room(env, count, had, item_bytes, &room);
    if (!grown)
        return ABUT_OUT_OF_MEMORY;
    const uint8_t *old = NULL;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(grown, old, *bytes);
    memset(grown + *bytes, 0, room + CACHE_LINE - *bytes);
    abut_release_array(env, items, bytes);
    memcpy(items, &grown, sizeof grown);
    *bytes = room;
    return ABUT_OK;
}

// The old array goes first, so the two are never held at once.
abut_status abut_renew(const environment *env, void *items, size_t *bytes, uint64_t count, size_t item_bytes)
{
    const uint64_t had = *bytes / item_bytes;
    size_t room = 0;
    abut_release_array(env, items, bytes);
    uint8_t *fresh = allocate_room(env, count, had, item_bytes, &room);
    if (!fresh)
        return ABUT_OUT_OF_MEMORY;
    memcpy(items, &fresh, sizeof fresh);
    *bytes = room;
    return ABUT_OK;
}

void abut_release_array(const environment *env, void *items, size_t *bytes)
{
    uint8_t *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    abut_release(env, memory, *bytes + CACHE_LINE);
    memory = NULL;
    memcpy(items, &memory, sizeof memory);
    *bytes = 0;
}
