#include "arena.h"

#include <string.h>

// The first cache line of an allocation that did not fit the block.
typedef struct spill {
    struct spill *next;
    uint64_t start; // what its scope had used before it
    size_t bytes;
} spill;

// Those that started at `used` or later belong to scopes that have ended.
static void release_spills(arena *arena, uint64_t used)
{
    while (arena->spills && arena->spills->start >= used) {
        spill *ended = arena->spills;
        arena->spills = ended->next;
        abut_release(arena->env, ended, ended->bytes);
    }
}

static uint8_t *add_spill(arena *arena, uint64_t start, uint64_t bytes)
{
    spill *added = abut_allocate_items(arena->env, bytes + CACHE_LINE, 1);
    if (!added)
        return NULL;
    *added = (spill){arena->spills, start, (size_t)bytes + CACHE_LINE};
    arena->spills = added;
    return (uint8_t *)added + CACHE_LINE;
}

abut_status abut_take(scope *scope, void *pointer, uint64_t bytes, bool zeroed)
{
    arena *arena = scope->arena;
    const uint64_t padded = (bytes + 2 * (uint64_t)CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE,
                   end = scope->used + padded;
    release_spills(arena, scope->used);
    if (scope->used == 0)
        TRY(RESERVE_BLANK(arena->env, arena->block, end > arena->most_used ? end : arena->most_used));
    uint8_t *taken =
        end <= arena->block.bytes ? arena->block.items + scope->used : add_spill(arena, scope->used, padded);
    if (!taken)
        return ABUT_OUT_OF_MEMORY;
    // With assertions, code that counts on what an earlier scope left behind goes wrong at once.
    if (zeroed || ABUT_ASSERTIONS)
        memset(taken, zeroed ? 0 : 0xfe, (size_t)padded);
    memcpy(pointer, &taken, sizeof taken);
    scope->used = end;
    arena->most_used = end > arena->most_used ? end : arena->most_used;
    return ABUT_OK;
}

void abut_release_arena(arena *arena)
{
    release_spills(arena, 0);
    RELEASE(arena->env, arena->block);
}
