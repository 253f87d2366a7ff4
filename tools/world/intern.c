#include "intern.h"

#include "array.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

// The slot that holds the key, or the empty one where it belongs.
static intern_slot *find_slot(const intern_table *table, uint64_t hash, const void *key, size_t bytes)
{
    for (uint32_t index = (uint32_t)(hash ^ (hash >> 32));; index++) {
        intern_slot *slot = &table->slots[index & (table->slot_count - 1)];
        if (slot->bytes == 0 || (slot->hash == hash && slot->bytes == bytes &&
                                 memcmp(table->keys + slot->start, key, bytes) == 0))
            return slot;
    }
}

static void double_slots(intern_table *table)
{
    intern_slot *old = table->slots;
    uint32_t old_count = table->slot_count;
    table->slot_count = old_count ? 2 * old_count : 16;
    table->slots = array_make(table->slot_count, sizeof *old);
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i].bytes > 0)
            *find_slot(table, old[i].hash, table->keys + old[i].start, old[i].bytes) = old[i];
    }
    free(old);
}

uint32_t intern(intern_table *table, const void *key, size_t bytes)
{
    if (2 * table->count >= table->slot_count)
        double_slots(table);
    uint64_t hash = hash_bytes(HASH_START, key, bytes);
    intern_slot *slot = find_slot(table, hash, key, bytes);
    if (slot->bytes == 0) {
        ARRAY_RESERVE(table->keys, table->key_capacity, table->key_bytes + bytes);
        memcpy(table->keys + table->key_bytes, key, bytes);
        *slot = (intern_slot){hash, table->key_bytes, (uint32_t)bytes, table->count++};
        table->key_bytes += (uint32_t)bytes;
    }
    return slot->number;
}

uint32_t intern_find(const intern_table *table, const void *key, size_t bytes)
{
    const intern_slot *slot =
        table->count ? find_slot(table, hash_bytes(HASH_START, key, bytes), key, bytes) : NULL;
    return slot && slot->bytes > 0 ? slot->number : table->count;
}

void intern_free(intern_table *table)
{
    free(table->slots);
    free(table->keys);
}
