#include "id_map.h"

#include <string.h>

abut_status abut_reserve_ids(id_map *map, const environment *env, uint32_t more)
{
    const uint64_t wanted = 2 * ((uint64_t)map->count + more);
    if (wanted <= map->size)
        return ABUT_OK;
    uint32_t size = 16;
    while (size < wanted)
        size *= 2;

    // The old entries wait behind the new table, so growing within memory that the map has had takes none.
    const uint32_t waiting = map->count;
    TRY(RESERVE(env, map->entries, (uint64_t)size + waiting));
    id_entry *entries = map->entries.items, *old = entries + size;
    for (uint32_t i = 0, moved = 0; moved < waiting; i++)
        if (entries[i].index)
            old[moved++] = entries[i];
    memset(entries, 0, size * sizeof *entries);
    map->size = size;
    for (uint32_t i = 0; i < waiting; i++)
        *probe_id(map, old[i].id) = old[i];
    return ABUT_OK;
}

// Each later entry of the run moves back into the gap, unless that would put it before its home.
void abut_erase_id(id_map *map, uint64_t id)
{
    id_entry *entries = map->entries.items;
    const uint32_t mask = map->size - 1;
    uint32_t gap = (uint32_t)(probe_id(map, id) - entries);
    ASSERT(entries[gap].index);
    for (uint32_t at = (gap + 1) & mask; entries[at].index; at = (at + 1) & mask) {
        const uint32_t home = (uint32_t)(mix_bits(entries[at].id) >> 32);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap] = (id_entry){0};
    map->count--;
}

void abut_release_ids(id_map *map, const environment *env)
{
    RELEASE(env, map->entries);
    clear_ids(map);
}
