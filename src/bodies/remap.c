#include "remap.h"
#include "ids.h"
#include "sleep.h"

// How many rows from this one on followed each other in the last tick too. A new body is a run of its own.
static size_t run_from(const uint32_t *last_row, size_t row, size_t count)
{
    size_t end = row + 1;
    while (last_row[row] != NONE && end < count && last_row[end] - last_row[row] == end - row)
        end++;
    return end - row;
}

// Most rows stay, or move in long runs as when a gap is closed. Lists those that move, and gives how many.
static size_t list_runs(const bodies *bodies, row_run *runs)
{
    size_t listed = 0;
    for (size_t row = 0, count = bodies->now->count; row < count;) {
        runs[listed] = (row_run){(uint32_t)row, (uint32_t)run_from(bodies->last_row.items, row, count)};
        const size_t end = row + runs[listed].count;
        listed += bodies->last_row.items[row] != row;
        row = end;
    }
    return listed;
}

typedef struct moves {
    const uint32_t *last_row;
    const row_run *runs;
    size_t count;
    uint32_t *room;
} moves;

INLINE void copy_run(void *to, const void *from, size_t count, size_t bytes)
{
    if (count == 1)
        memcpy(to, from, bytes);
    else
        memcpy(to, from, count * bytes);
}

// Moves records of `words` words to their new rows; new bodies get `fill` in each word.
INLINE void permute(const moves *all, void *records, size_t words, uint32_t fill)
{
    const size_t bytes = words * sizeof *all->room;
    for (const row_run *own = all->runs; own < all->runs + all->count; own++) {
        const size_t old = all->last_row[own->row];
        if (old != NONE)
            copy_run(all->room + own->row * words, (const uint8_t *)records + old * bytes, own->count, bytes);
        for (size_t i = 0; old == NONE && i < words; i++)
            all->room[own->row * words + i] = fill;
    }
    for (const row_run *own = all->runs; own < all->runs + all->count; own++)
        copy_run((uint8_t *)records + own->row * bytes, all->room + own->row * words, own->count, bytes);
}

// With constant sizes the copies become plain moves.
static void permute_motions(const bodies *bodies, const moves *all, float *records)
{
    if (bodies->env->dimension->motion_floats == 4)
        permute(all, records, 4, 0);
    else
        permute(all, records, 8, 0);
}

abut_status abut_map_rows(bodies *bodies, scope *scratch, row_map *map)
{
    const uint32_t count = bodies->now->count, last_count = bodies->last->count;
    TRY(TAKE(scratch, map->room, (uint64_t)count * bodies->env->dimension->motion_floats + last_count));
    TRY(TAKE(scratch, map->new_row, last_count));
    TRY(TAKE(scratch, map->runs, count));
    abut_match_rows(bodies);
    memset(map->new_row, 0xff, last_count * sizeof *map->new_row);
    for (uint32_t row = 0; row < count; row++)
        if (bodies->last_row.items[row] != NONE)
            map->new_row[bodies->last_row.items[row]] = row;
    return ABUT_OK;
}

// `gone` is room, by an island's root, for its removed body with the lowest id.
static void wake_broken_islands(bodies *bodies, const uint32_t *new_row, uint32_t *gone)
{
    const uint32_t *flags = bodies->flags.items, *island = bodies->island.items, count = bodies->last->count;
    const uint64_t *id = bodies->last->id.items;
    memset(gone, 0xff, count * sizeof *gone);
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && new_row[row] == NONE &&
            (gone[island[row]] == NONE || id[row] < id[gone[island[row]]]))
            gone[island[row]] = row;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && gone[island[row]] != NONE)
            disturb(bodies, row, ABUT_WOKE_REMOVED, id[gone[island[row]]]);
    // An island that loses its root takes its first other body for one, and so wakes as a whole.
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t root = island[row];
        if (!(flags[row] & BODY_ASLEEP) || new_row[row] == NONE || new_row[root] != NONE)
            continue;
        gone[root] = gone[root] == NONE || new_row[gone[root]] == NONE ? row : gone[root];
        bodies->island.items[row] = gone[root];
    }
}

void abut_move_rows(bodies *bodies, const row_map *map)
{
    if (bodies->has_sleepers)
        wake_broken_islands(bodies, map->new_row, map->room);
    const moves all = {bodies->last_row.items, map->runs, list_runs(bodies, map->runs), map->room};
    // A new body starts like one that was set aside in the last tick: nothing that is known of it counts.
    permute(&all, writable_flags(bodies), 1, BODY_FAULT);
    permute(&all, bodies->island.items, 1, NONE);
    permute_motions(bodies, &all, bodies->frame.items);
    if (bodies->timers_valid)
        permute_motions(bodies, &all, bodies->timer.items);
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        uint32_t *root = &bodies->island.items[row];
        *root =
            bodies->flags.items[row] & BODY_ASLEEP && map->new_row[*root] != NONE ? map->new_row[*root] : row;
    }
}
