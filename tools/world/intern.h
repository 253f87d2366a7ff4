// Numbers byte strings in the order first seen, so that equal shapes and surfaces can be shared.
#ifndef ABUT_TOOLS_INTERN_H
#define ABUT_TOOLS_INTERN_H

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

// FNV-1a.
uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes);

typedef struct intern_slot {
    uint64_t hash;
    uint32_t start, bytes; // in the table's `keys`; an empty slot has no bytes
    uint32_t number;
} intern_slot;

// Zero is an empty table.
typedef struct intern_table {
    intern_slot *slots;
    uint8_t *keys; // back to back, so keys of one type form an array
    uint32_t count, slot_count, key_bytes, key_capacity;
} intern_table;

// A new key gets the number that `count` had before the call. `bytes` is not 0.
uint32_t intern(intern_table *table, const void *key, size_t bytes);

// The number of a key, or `count` if the table lacks it.
uint32_t intern_find(const intern_table *table, const void *key, size_t bytes);

void intern_free(intern_table *table);

#endif
