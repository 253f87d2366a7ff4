// A hash map from 64-bit keys to indices, with linear probing.
#ifndef ABUT_BASE_ID_MAP_H
#define ABUT_BASE_ID_MAP_H

#include "digest.h"
#include "memory.h"

typedef struct id_entry {
    uint64_t id;
    uint32_t index; // + 1; 0 in an empty entry
} id_entry;

typedef struct id_map {
    ARRAY(id_entry) entries;
    uint32_t count;
    uint32_t size; // the entries that are in use as the table: 0, or a power of two
} id_map;

// Where an id is, or the empty entry where it would go. The map has a size.
static inline id_entry *probe_id(const id_map *map, uint64_t id)
{
    for (uint32_t at = (uint32_t)(mix_bits(id) >> 32);; at++) {
        id_entry *entry = &map->entries.items[at & (map->size - 1)];
        if (!entry->index || entry->id == id)
            return entry;
    }
}

// NONE if the map lacks the id.
static inline uint32_t find_id(const id_map *map, uint64_t id)
{
    return map->count ? probe_id(map, id)->index - 1 : NONE;
}

// Adds an id, for which there is room, or gives it another index.
static inline void put_id(id_map *map, uint64_t id, uint32_t index)
{
    id_entry *entry = probe_id(map, id);
    map->count += !entry->index;
    *entry = (id_entry){id, index + 1};
}

// Keeps the memory. The next abut_reserve_ids sizes the table afresh, so a map costs what it holds now.
static inline void clear_ids(id_map *map) { map->count = map->size = 0; }

// Makes room for `more` ids beside those that it has. A map only shrinks by being cleared.
abut_status abut_reserve_ids(id_map *map, const environment *env, uint32_t more);
// The map has the id.
void abut_erase_id(id_map *map, uint64_t id);
void abut_release_ids(id_map *map, const environment *env);

#endif
