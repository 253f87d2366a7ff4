// The contacts' slots, and the hash table that finds them by ids and parts.
#ifndef ABUT_CONTACTS_TABLE_H
#define ABUT_CONTACTS_TABLE_H

#include "base/arena.h"
#include "base/digest.h"
#include "parts.h"

void abut_init_contacts(contacts *contacts, const environment *env, const struct contact_scans *scans,
                        unpack_fn *unpack);
void abut_release_contacts(contacts *contacts);
// Drops every contact, and keeps the memory.
void abut_clear_contacts(contacts *contacts);

// Which of the optional arrays to have, besides those that exist.
enum {
    WITH_EXTRAS = 1 << 0,
    WITH_WORDS = 1 << 1,
    WITH_SLEEP = 1 << 2
};

// If the slots must grow, `not_closing` (may be null) is released first, which lowers the peak of memory.
abut_status abut_reserve_contacts(contacts *contacts, uint32_t slots, uint32_t with, arena *not_closing);
// Remakes all that follows from the heads and infos: the buckets, the free list and the frictions.
void abut_rebuild_table(contacts *contacts);

// Whether most slots are free, so that the passes over them cost more than reordering would. A
// list of `pair_count` needs a slot for each.
bool abut_is_sparse(const contacts *contacts, uint32_t pair_count);
// Once the contacts are in the first slots: takes the capacity down to suit them, and rebuilds the table. The
// arrays keep their memory.
void abut_fit_table(contacts *contacts, uint32_t pair_count);

// Overwrites a slot. Nothing that follows from its head and info is updated.
void abut_put_parts(contacts *contacts, uint32_t slot, const contact_parts *parts, const float *record);
// Adds a contact that was copied out of the table, with the rows in its head. There is room for it.
void abut_put_back_contact(contacts *contacts, const uint64_t *id, const contact_parts *parts,
                           const float *record);

// Finds each of up to HASH_BATCH contacts, or makes an empty one. `id` is by row.
abut_status abut_find_contacts(contacts *contacts, const uint64_t *id, const contact_query *queries,
                               uint32_t count, uint32_t *slots, arena *not_closing);
// Frees a slot. Its event, and waking what it held, are for the tick to see to first.
void abut_end_contact(contacts *contacts, uint32_t slot);

// Of a contact's sides, with the lower id first.
static inline uint32_t hash_of_sides(uint64_t id_a, uint64_t id_b, uint64_t parts)
{
    const uint64_t a = id_a + (parts << 32), b = id_b + (parts >> 32 << 32);
    return (uint32_t)(mix_bits(mix_bits(a) + b) >> 32);
}

// For each of up to PAIR_BLOCK hashes, finds a contact that has it, or else 0. It reads only keys and chains.
void abut_search_hashes(const contacts *contacts, const uint32_t *hashes, uint32_t count, uint32_t *slots);

// 0 if there is no such contact.
uint32_t abut_search_table(const contacts *contacts, const uint64_t *id, const contact_query *query);

#endif
