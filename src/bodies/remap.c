#include "remap.h"
#include "ids.h"

// Moves records of `words` words to their new rows; new bodies get `fill` in each word.
INLINE void permute(const bodies *bodies, uint32_t *moved, void *records, size_t words, uint32_t fill)
{
    for (size_t row = 0, count = bodies->now->count; row < count; row++) {
        const size_t old = bodies->last_row.items[row];
        if (old != NONE)
            memcpy(moved + row * words, (const uint8_t *)records + old * words * sizeof *moved,
                   words * sizeof *moved);
        for (size_t i = 0; old == NONE && i < words; i++)
            moved[row * words + i] = fill;
    }
    memcpy(records, moved, bodies->now->count * words * sizeof *moved);
}

// With constant sizes the copies become plain moves.
static void permute_motions(const bodies *bodies, uint32_t *room, float *records)
{
    if (bodies->env->dimension->motion_floats == 4)
        permute(bodies, room, records, 4, 0);
    else
        permute(bodies, room, records, 8, 0);
}

abut_status abut_map_rows(bodies *bodies, scope *scratch, row_map *map)
{
    const uint32_t count = bodies->now->count, last_count = bodies->last->count;
    TRY(TAKE(scratch, map->room, (uint64_t)count * bodies->env->dimension->motion_floats + last_count));
    TRY(TAKE(scratch, map->new_row, last_count));
    abut_match_rows(bodies);
    memset(map->new_row, 0xff, last_count * sizeof *map->new_row);
    for (uint32_t row = 0; row < count; row++)
        if (bodies->last_row.items[row] != NONE)
            map->new_row[bodies->last_row.items[row]] = row;
    return ABUT_OK;
}

static void wake_broken_islands(bodies *bodies, const uint32_t *new_row, uint32_t *broken)
{
    uint32_t *flags = writable_flags(bodies);
    const uint32_t *island = bodies->island.items, count = bodies->last->count;
    memset(broken, 0, count * sizeof *broken);
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && new_row[row] == NONE)
            broken[island[row]] = true;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && broken[island[row]])
            flags[row] |= BODY_WAKING;
}

void abut_move_rows(bodies *bodies, const row_map *map)
{
    if (bodies->has_sleepers)
        wake_broken_islands(bodies, map->new_row, map->room);
    // A new body starts like one that was set aside in the last tick: nothing that is known of it counts.
    permute(bodies, map->room, writable_flags(bodies), 1, BODY_FAULT);
    permute(bodies, map->room, bodies->island.items, 1, NONE);
    permute_motions(bodies, map->room, bodies->frame.items);
    if (bodies->timers_valid)
        permute_motions(bodies, map->room, bodies->timer.items);
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        uint32_t *root = &bodies->island.items[row];
        *root =
            bodies->flags.items[row] & BODY_ASLEEP && map->new_row[*root] != NONE ? map->new_row[*root] : row;
    }
}
