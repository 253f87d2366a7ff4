#include "table.h"
#include "base/flagged.h"
#include "state.h"
#include "tuning/speed.h"

// A bucket is the first slot of its chain, under a bit for each tag that the chain may hold. So a new pair
// seldom has to follow the chain, whose members are far apart in memory.
enum {
    TAGS = 5,

    FIRST_SLOT = MAX_SLOTS - 1
};

static uint32_t tag_of(uint32_t hash) { return (uint32_t)MAX_SLOTS << ((hash >> 24) * TAGS >> 8); }
static uint32_t *bucket_of(const contacts *contacts, uint32_t hash)
{
    return &contacts->buckets.items[hash & contacts->bucket_mask];
}

// Puts a slot at the head of its chain, and gives the one that follows it.
static uint32_t chain(contacts *contacts, uint32_t slot, uint32_t hash)
{
    uint32_t *bucket = bucket_of(contacts, hash);
    const uint32_t next = *bucket & FIRST_SLOT;
    *bucket = (*bucket - next) | tag_of(hash) | slot;
    return next;
}

static void unchain(contacts *contacts, uint32_t slot)
{
    const contact_info *info = &contacts->info.items[slot];
    uint32_t *from = bucket_of(contacts, info->hash);
    if ((*from & FIRST_SLOT) == slot) {
        *from = info->next ? *from - slot + info->next : 0;
        return;
    }
    while ((*from & FIRST_SLOT) != slot)
        from = &contacts->info.items[*from & FIRST_SLOT].next;
    *from = info->next;
}

static void free_slot(contacts *contacts, uint32_t slot)
{
    writable_heads(contacts)[slot] = (contact_head){0};
    contacts->info.items[slot].next = contacts->first_free;
    contacts->first_free = slot;
}

void abut_rebuild_table(contacts *contacts)
{
    memset(contacts->buckets.items, 0, (contacts->bucket_mask + (size_t)1) * sizeof(uint32_t));
    contacts->first_free = contacts->live = 0;
    for (uint32_t slot = contacts->count; slot-- > 1;) {
        if (contacts->head.items[slot].state & CONTACT_LIVE) {
            contact_info *info = &contacts->info.items[slot];
            info->next = chain(contacts, slot, info->hash);
            contacts->friction.items[slot] = info->material.friction;
            contacts->live++;
        } else {
            free_slot(contacts, slot);
        }
    }
}

static uint32_t buckets_for(uint64_t capacity)
{
    uint32_t buckets = 16;
    while (buckets < capacity)
        buckets *= 2;
    return buckets;
}

static uint32_t slots_needed(const contacts *contacts, uint32_t pair_count)
{
    return 1 + (pair_count > contacts->live ? pair_count : contacts->live);
}

bool abut_is_sparse(const contacts *contacts, uint32_t pair_count)
{
    return contacts->capacity > FEW_SLOTS &&
           contacts->capacity / SPARSE_SLOTS > slots_needed(contacts, pair_count);
}

void abut_fit_table(contacts *contacts, uint32_t pair_count)
{
    if (abut_is_sparse(contacts, pair_count)) {
        contacts->capacity = (uint32_t)whole_bundles(2 * (size_t)slots_needed(contacts, pair_count));
        contacts->bucket_mask = buckets_for(contacts->capacity) - 1;
    }
    abut_rebuild_table(contacts);
}

abut_status abut_reserve_contacts(contacts *contacts, uint32_t slots, uint32_t with, arena *not_closing)
{
    const uint32_t had = contacts->capacity, most = contacts->most_capacity;
    if (slots > MAX_SLOTS)
        return abut_fail(contacts->env, ABUT_OVER_LIMIT,
                         "a solver holds at most %d contacts, kept ones included", MAX_SLOTS - 1);

    const uint32_t stepped = had + had / GROWTH_SHARE,
                   wanted = slots > stepped ? slots + slots / CONTACTS_A_SPARE_SLOT : stepped;
    const uint64_t capacity =
        slots <= had ? had : whole_bundles(at_most(wanted, slots <= most ? most : MAX_SLOTS));
    // An array is held twice while it is copied, so the largest goes while the others are still small.
    if (capacity > most && not_closing)
        abut_release_arena(not_closing);
    TRY(RESERVE(contacts->env, contacts->record, capacity * contacts->env->dimension->record_floats));
    TRY(RESERVE(contacts->env, contacts->info, capacity));
    TRY(RESERVE(contacts->env, contacts->head, capacity));
    TRY(RESERVE(contacts->env, contacts->friction, capacity));

    if (with & WITH_EXTRAS || contacts->extras.items)
        TRY(RESERVE(contacts->env, contacts->extras, capacity));
    if (with & WITH_WORDS || contacts->word.items)
        TRY(RESERVE(contacts->env, contacts->word, capacity));
    if (with & WITH_SLEEP || contacts->sleep.items)
        TRY(RESERVE(contacts->env, contacts->sleep, capacity));
    if (capacity == had)
        return ABUT_OK;

    const uint32_t buckets = buckets_for(capacity);
    TRY(RESERVE(contacts->env, contacts->buckets, buckets));
    contacts->capacity = (uint32_t)capacity;
    contacts->most_capacity = capacity > most ? contacts->capacity : most;
    if (had == 0) {
        contacts->count = 1;
        abut_clear_manifold(contacts, 0);
    }
    if (buckets - 1 != contacts->bucket_mask) {
        contacts->bucket_mask = buckets - 1;
        abut_rebuild_table(contacts);
    }
    return ABUT_OK;
}

static uint32_t hash_of(const uint64_t *id, const contact_query *query)
{
    return hash_of_sides(id[query->row[0]], id[query->row[1]],
                         query->part[0] | (uint64_t)query->part[1] << 32);
}

static bool may_hold(uint32_t bucket, uint32_t hash) { return bucket & tag_of(hash); }

INLINE uint32_t find_contact(const contacts *contacts, const contact_query *query, uint32_t hash)
{
    const uint32_t bucket = *bucket_of(contacts, hash);
    if (!may_hold(bucket, hash))
        return 0;
    uint32_t slot = bucket & FIRST_SLOT;
    while (slot && !(contacts->info.items[slot].hash == hash && is_contact(contacts, slot, query)))
        slot = contacts->info.items[slot].next;
    return slot;
}

// The table has room for it. Its material is left to the pair.
INLINE uint32_t add_contact(contacts *contacts, const contact_query *query, uint32_t hash, size_t axes)
{
    const uint32_t slot = contacts->first_free ? contacts->first_free : contacts->count++;
    ASSERT(slot < contacts->capacity && !state_of(contacts, slot));
    float *record = contacts->record.items + slot * floats_of_record(axes);
    if (contacts->first_free)
        contacts->first_free = contacts->info.items[slot].next;
    else if (slot + SLOTS_AHEAD < contacts->capacity)
        PREFETCH(record + SLOTS_AHEAD * floats_of_record(axes));
    contact_head head = {.state = CONTACT_LIVE | CONTACT_STALE, .pair = NONE};
    contact_info info = {.hash = hash, .next = chain(contacts, slot, hash)};
    memcpy(head.row, query->row, sizeof head.row);
    memcpy(info.part, query->part, sizeof info.part);
    writable_heads(contacts)[slot] = head;
    contacts->info.items[slot] = info;
    if (contacts->word.items)
        contacts->word.items[slot] = 0;
    if (contacts->sleep.items)
        contacts->sleep.items[slot] = (contact_sleep){0};
    clear_record(contacts, record, axes);
    contacts->live++;
    return slot;
}

INLINE abut_status find_or_add(contacts *contacts, const contact_query *queries, const uint32_t *hashes,
                               size_t count, uint32_t *slots, arena *not_closing, size_t axes)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t hash = hashes[i], found = find_contact(contacts, &queries[i], hash);
        if (!found && contacts->count == contacts->capacity && !contacts->first_free)
            TRY(abut_reserve_contacts(contacts, contacts->count + 1, 0, not_closing));
        slots[i] = found ? found : add_contact(contacts, &queries[i], hash, axes);
    }
    return ABUT_OK;
}

abut_status abut_find_contacts(contacts *contacts, const uint64_t *id, const contact_query *queries,
                               uint32_t count, uint32_t *slots, arena *not_closing)
{
    uint32_t hashes[HASH_BATCH];
    ASSERT(count <= HASH_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = hash_of(id, &queries[i]);
        PREFETCH(bucket_of(contacts, hashes[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        // A branch here would be mispredicted.
        const uint32_t bucket = *bucket_of(contacts, hashes[i]);
        PREFETCH(
            &contacts->info.items[bucket & FIRST_SLOT & (0 - (uint32_t)may_hold(bucket, hashes[i]))].hash);
    }
    return contacts->env->dimension->axes == 2
               ? find_or_add(contacts, queries, hashes, count, slots, not_closing, 2)
               : find_or_add(contacts, queries, hashes, count, slots, not_closing, 3);
}

void abut_put_parts(contacts *contacts, uint32_t slot, const contact_parts *parts, const float *record)
{
    writable_heads(contacts)[slot] = parts->head;
    contacts->info.items[slot] = parts->info;
    if (parts->head.state & CONTACT_HAS_EXTRAS)
        contacts->extras.items[slot] = parts->extras;
    if (contacts->sleep.items)
        contacts->sleep.items[slot] = parts->sleep;
    if (contacts->word.items)
        contacts->word.items[slot] = parts->word;
    memcpy(record_to_fill(contacts, slot), record, contacts->env->dimension->record_floats * sizeof(float));
}

void abut_put_back_contact(contacts *contacts, const uint64_t *id, const contact_parts *parts,
                           const float *record)
{
    const contact_query query = {{parts->head.row[0], parts->head.row[1]},
                                 {parts->info.part[0], parts->info.part[1]}};
    uint32_t slot = 0;
    const abut_status status = abut_find_contacts(contacts, id, &query, 1, &slot, NULL);
    ASSERT(status == ABUT_OK);
    contact_parts own = *parts;
    own.head.pair = NONE;
    own.info.next = contacts->info.items[slot].next;
    abut_put_parts(contacts, slot, &own, record);
    restore_contact(contacts, slot, own.head.state, own.info.shape_digest, own.info.sleep_digest);
    set_material(contacts, slot, own.info.material);
    set_sleep(contacts, slot, own.sleep);
}

void abut_end_contact(contacts *contacts, uint32_t slot)
{
    const contact_head *head = &contacts->head.items[slot];
    ASSERT(head->state & CONTACT_LIVE);
    unchain(contacts, slot);
    contacts->changes |= head->state & (CONTACT_POINTS | CONTACT_COLOUR);
    contacts->live--;
    free_slot(contacts, slot);
}

void abut_init_contacts(contacts *contacts, const environment *env, const struct contact_scans *scans,
                        unpack_fn *unpack)
{
    contacts->env = env;
    contacts->scans = scans;
    contacts->unpack = unpack;
}

void abut_release_contacts(contacts *contacts)
{
    RELEASE(contacts->env, contacts->head);
    RELEASE(contacts->env, contacts->info);
    RELEASE(contacts->env, contacts->record);
    RELEASE(contacts->env, contacts->extras);
    RELEASE(contacts->env, contacts->word);
    RELEASE(contacts->env, contacts->sleep);
    RELEASE(contacts->env, contacts->lost_shapes);
    RELEASE(contacts->env, contacts->friction);
    RELEASE(contacts->env, contacts->buckets);
}

void abut_clear_contacts(contacts *contacts)
{
    contacts->substep = 0;
    contacts->lost_count = 0;
    contacts->has_sensors = contacts->has_elastic = contacts->has_own_substeps = false;
    if (contacts->capacity == 0)
        return;
    memset(writable_heads(contacts), 0, contacts->count * sizeof(contact_head));
    contacts->count = 1;
    abut_rebuild_table(contacts);
}

uint32_t abut_search_table(const contacts *contacts, const uint64_t *id, const contact_query *query)
{
    return find_contact(contacts, query, hash_of(id, query));
}

// Follows all the chains at once, in rounds. So their cache misses overlap, and no branch depends on a key.
void abut_search_hashes(const contacts *contacts, const uint32_t *hashes, uint32_t count, uint32_t *slots)
{
    const contact_info *infos = contacts->info.items;
    const uint32_t *buckets = contacts->buckets.items, mask = contacts->bucket_mask;
    uint32_t left[PAIR_BLOCK];
    bool goes_on[PAIR_BLOCK];
    ASSERT(count <= PAIR_BLOCK);
    for (size_t i = 0; i < count; i++)
        slots[i] = buckets[hashes[i] & mask];
    for (size_t i = 0; i < count; i++) {
        slots[i] &= FIRST_SLOT & (0 - (uint32_t)may_hold(slots[i], hashes[i]));
        goes_on[i] = slots[i] != 0;
        PREFETCH(&infos[slots[i]].hash);
    }
    for (size_t open = list_flagged(left, goes_on, count); open > 0; open = keep_flagged(left, goes_on, open))
        for (size_t i = 0; i < open; i++) {
            const uint32_t index = left[i], slot = slots[index], next = infos[slot].next,
                           other = infos[slot].hash != hashes[index];
            slots[index] = slot ^ ((slot ^ next) & (0 - other));
            goes_on[i] = other & (next != 0);
            PREFETCH(&infos[slots[index]].hash);
        }
    for (size_t i = 0; i < at_most(count, PAIRS_AHEAD); i++)
        PREFETCH(&contacts->head.items[slots[i]]);
}
