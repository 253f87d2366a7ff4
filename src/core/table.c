// The contacts' slots, and the hash table that finds them by ids and parts.
#include "state.h"

// A bucket is the first slot of its chain, under a bit for each tag that the chain may hold. So a new pair
// seldom has to follow the chain, whose links are far apart in memory.
enum {
    TAGS = 5,
    CONTACTS_A_SPARE_SLOT = 8,
    SLOTS_AHEAD = 16,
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
    const contact_link *link = &contacts->link.items[slot];
    uint32_t *from = bucket_of(contacts, link->hash);
    if ((*from & FIRST_SLOT) == slot) {
        *from = link->next ? *from - slot + link->next : 0;
        return;
    }
    while ((*from & FIRST_SLOT) != slot)
        from = &contacts->link.items[*from & FIRST_SLOT].next;
    *from = link->next;
}

static void free_slot(contacts *contacts, uint32_t slot)
{
    contacts->head.items[slot] = (contact_head){0};
    contacts->link.items[slot].next = contacts->first_free;
    contacts->first_free = slot;
}

void abut_rebuild_table(contacts *contacts)
{
    memset(contacts->buckets.items, 0, (contacts->bucket_mask + (size_t)1) * sizeof(uint32_t));
    contacts->first_free = contacts->live = 0;
    for (uint32_t slot = contacts->count; slot-- > 1;) {
        if (contacts->head.items[slot].state & CONTACT_LIVE) {
            contact_link *link = &contacts->link.items[slot];
            link->next = chain(contacts, slot, link->hash);
            contacts->friction.items[slot] = link->material.friction;
            contacts->live++;
        } else {
            free_slot(contacts, slot);
        }
    }
}

INLINE size_t floats_of_record(size_t axes) { return axes == 2 ? LEAST_RECORD_FLOATS : MAX_RECORD_FLOATS; }

// With constant axes this becomes plain moves.
INLINE void clear_record(const abut_solver *solver, float *record, size_t axes)
{
    UNROLL
    for (size_t i = 0; i < floats_of_record(axes); i += 4)
        memset(record + i, 0, sizeof(float[4]));
    for (size_t i = 0; i < 2 * (axes - 1); i++)
        record[solver->dimension->separation_at + i] = NO_POINT;
}

abut_status abut_reserve_contacts(abut_solver *solver, uint32_t slots, uint32_t with)
{
    contacts *contacts = &solver->contacts;
    const uint32_t had = contacts->capacity;
    if (slots > MAX_SLOTS)
        return abut_fail(solver, ABUT_OVER_LIMIT, "a solver holds at most %d contacts, kept ones included",
                         MAX_SLOTS - 1);
    // New contacts are made before the absent ones end, so even a list of constant length needs spare slots.
    const uint32_t stepped = had + had / GROWTH_SHARE,
                   wanted = slots > stepped ? slots + slots / CONTACTS_A_SPARE_SLOT : stepped;
    const uint64_t capacity = slots <= had ? had : whole_bundles(at_most(wanted, MAX_SLOTS));
    // An array is held twice while it is copied, so the largest goes while the others are still small. In a
    // look-up the scratch array is idle, and makes way; a restore that fails must leave it as it was.
    if (capacity > had && solver->stage == STAGE_SURVEYED)
        RELEASE(solver, solver->scratch);
    TRY(RESERVE(solver, contacts->record, capacity * solver->dimension->record_floats));
    TRY(RESERVE(solver, contacts->link, capacity));
    TRY(RESERVE(solver, contacts->head, capacity));
    TRY(RESERVE(solver, contacts->friction, capacity));
    TRY(RESERVE(solver, contacts->seat, capacity));
    if (with & WITH_EXTRAS || contacts->extras.items)
        TRY(RESERVE(solver, contacts->extras, capacity));
    if (with & WITH_WORDS || contacts->word.items)
        TRY(RESERVE(solver, contacts->word, capacity));
    if (capacity == had)
        return ABUT_OK;

    uint32_t buckets = 16;
    while (buckets < capacity)
        buckets *= 2;
    TRY(RESERVE(solver, contacts->buckets, buckets));
    contacts->capacity = (uint32_t)capacity;
    if (had == 0) {
        contacts->count = 1;
        abut_clear_manifold(solver, 0);
    }
    if (buckets - 1 != contacts->bucket_mask) {
        contacts->bucket_mask = buckets - 1;
        abut_rebuild_table(contacts);
    }
    return ABUT_OK;
}

static uint32_t hash_of(const uint64_t *id, const contact_query *query)
{
    const uint64_t a = id[query->row[0]] + ((uint64_t)query->part[0] << 32),
                   b = id[query->row[1]] + ((uint64_t)query->part[1] << 32);
    return (uint32_t)(mix_bits(mix_bits(a) + b) >> 32);
}

static bool may_hold(uint32_t bucket, uint32_t hash) { return bucket & tag_of(hash); }

INLINE uint32_t find_contact(const contacts *contacts, const contact_query *query, uint32_t hash)
{
    const uint32_t bucket = *bucket_of(contacts, hash);
    if (!may_hold(bucket, hash))
        return 0;
    uint32_t slot = bucket & FIRST_SLOT;
    while (slot && !(contacts->link.items[slot].hash == hash && is_contact(contacts, slot, query)))
        slot = contacts->link.items[slot].next;
    return slot;
}

// There is room for it. Its material is left to the pair.
INLINE uint32_t add_contact(abut_solver *solver, const contact_query *query, uint32_t hash, size_t axes)
{
    contacts *contacts = &solver->contacts;
    const uint32_t slot = contacts->first_free ? contacts->first_free : contacts->count++;
    float *record = contacts->record.items + slot * floats_of_record(axes);
    if (contacts->first_free)
        contacts->first_free = contacts->link.items[slot].next;
    else if (slot + SLOTS_AHEAD < contacts->capacity)
        PREFETCH(record + SLOTS_AHEAD * floats_of_record(axes));
    contact_head head = {.state = CONTACT_LIVE | CONTACT_STALE, .pair = NONE};
    contact_link link = {.hash = hash, .next = chain(contacts, slot, hash)};
    memcpy(head.row, query->row, sizeof head.row);
    memcpy(link.part, query->part, sizeof link.part);
    contacts->head.items[slot] = head;
    contacts->link.items[slot] = link;
    if (contacts->word.items)
        contacts->word.items[slot] = 0;
    clear_record(solver, record, axes);
    contacts->live++;
    return slot;
}

// Turns each hash into its slot.
INLINE abut_status find_or_add(abut_solver *solver, const contact_query *queries, size_t count,
                               uint32_t *slots, size_t axes)
{
    const contacts *contacts = &solver->contacts;
    for (size_t i = 0; i < count; i++) {
        const uint32_t hash = slots[i], found = find_contact(contacts, &queries[i], hash);
        if (!found && contacts->count == contacts->capacity && !contacts->first_free)
            TRY(abut_reserve_contacts(solver, contacts->count + 1, 0));
        slots[i] = found ? found : add_contact(solver, &queries[i], hash, axes);
    }
    return ABUT_OK;
}

abut_status abut_find_contacts(abut_solver *solver, const contact_query *queries, uint32_t count,
                               uint32_t *slots)
{
    const contacts *contacts = &solver->contacts;
    uint32_t *hashes = slots;
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = hash_of(solver->bodies.now->id.items, &queries[i]);
        PREFETCH(bucket_of(contacts, hashes[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        // A branch here would be mispredicted.
        const uint32_t bucket = *bucket_of(contacts, hashes[i]);
        PREFETCH(
            &contacts->link.items[bucket & FIRST_SLOT & (0 - (uint32_t)may_hold(bucket, hashes[i]))].hash);
    }
    return solver->dimension->axes == 2 ? find_or_add(solver, queries, count, slots, 2)
                                        : find_or_add(solver, queries, count, slots, 3);
}

void abut_end_contact(abut_solver *solver, uint32_t slot)
{
    contacts *contacts = &solver->contacts;
    const contact_head *head = &contacts->head.items[slot];
    // A toggle that is still waiting to be reported has not been seen by the caller.
    if (!(head->state & CONTACT_TOUCHING) != !(head->state & CONTACT_TOGGLED) &&
        wants(solver, ABUT_REPORT_EVENTS))
        abut_report_removal(solver, slot);
    for (uint32_t side = 0; side < 2 && head->state & CONTACT_COLOUR; side++) {
        uint32_t *flags = &solver->bodies.flags.items[head->row[side]];
        if (*flags & BODY_ASLEEP)
            *flags |= BODY_WAKES;
    }
    unchain(contacts, slot);
    contacts->changes |= head->state & (CONTACT_POINTS | CONTACT_COLOUR);
    contacts->live--;
    free_slot(contacts, slot);
}

void abut_clear_manifold(abut_solver *solver, uint32_t slot)
{
    clear_record(solver, record_of(solver, slot), solver->dimension->axes);
    set_state(&solver->contacts, slot, solver->contacts.head.items[slot].state & ~(uint32_t)CONTACT_GEOMETRY);
}

void abut_strip_contact(abut_solver *solver, uint32_t slot)
{
    uint32_t *state = &solver->contacts.head.items[slot].state;
    *state &= ~(uint32_t)CONTACT_BRACED;
    if (is_solid(*state))
        return;
    *state &= ~(uint32_t)CONTACT_COLOUR;
    memset(record_of(solver, slot) + solver->dimension->impulses_at, 0,
           solver->dimension->impulse_floats * sizeof(float));
}

float abut_least_separation(const abut_solver *solver, uint32_t slot)
{
    const float *separation = record_of(solver, slot) + solver->dimension->separation_at;
    float least = separation[0];
    for (uint32_t i = 1; i < solver->dimension->max_points; i++)
        least = lesser(separation[i], least);
    return least;
}
