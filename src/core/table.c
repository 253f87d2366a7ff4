// The contacts' slots, and the hash table that finds them by ids and parts.
#include "state.h"

// A bucket is the first slot of its chain, under a bit for each tag that the chain may hold. So a new pair
// seldom has to follow the chain, whose links are far apart in memory.
enum {
    TAGS = 5,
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

// With constant sizes this becomes plain moves.
INLINE void clear_floats(float *record, size_t floats, size_t separation_at, size_t points)
{
    UNROLL
    for (size_t i = 0; i < floats; i += 4)
        memset(record + i, 0, sizeof(float[4]));
    for (size_t i = 0; i < points; i++)
        record[separation_at + i] = NO_POINT;
}

INLINE void clear_record(abut_solver *solver, uint32_t slot)
{
    const dimension *dimension = solver->dimension;
    if (dimension->axes == 2)
        clear_floats(record_of(solver, slot), LEAST_RECORD_FLOATS, dimension->separation_at, 2);
    else
        clear_floats(record_of(solver, slot), MAX_RECORD_FLOATS, dimension->separation_at, MAX_POINTS);
}

abut_status abut_reserve_contacts(abut_solver *solver, uint32_t slots, uint32_t with)
{
    contacts *contacts = &solver->contacts;
    const uint32_t had = contacts->capacity;
    if (slots > MAX_SLOTS)
        return abut_fail(solver, ABUT_OVER_LIMIT, "a solver holds at most %d contacts, kept ones included",
                         MAX_SLOTS - 1);
    const uint64_t capacity =
        slots <= had ? had : whole_bundles(at_most(slots > had + had / 2 ? slots : had + had / 2, MAX_SLOTS));
    TRY(RESERVE(solver, contacts->head, capacity));
    TRY(RESERVE(solver, contacts->link, capacity));
    TRY(RESERVE(solver, contacts->friction, capacity));
    TRY(RESERVE(solver, contacts->seat, capacity));
    TRY(RESERVE(solver, contacts->record, capacity * solver->dimension->record_floats));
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
        clear_record(solver, 0);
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

// The slot to start from, or 0 if the contact cannot be in its bucket. A branch here would be mispredicted.
static uint32_t first_of_chain(const contacts *contacts, uint32_t hash)
{
    const uint32_t bucket = *bucket_of(contacts, hash);
    return bucket & FIRST_SLOT & (0 - (uint32_t)((bucket & tag_of(hash)) != 0));
}

static abut_status add_contact(abut_solver *solver, const contact_query *query, uint32_t hash,
                               uint32_t *added)
{
    contacts *contacts = &solver->contacts;
    if (!contacts->first_free && contacts->count == contacts->capacity)
        TRY(abut_reserve_contacts(solver, contacts->count + 1, 0));
    const uint32_t slot = contacts->first_free ? contacts->first_free : contacts->count++;
    if (contacts->first_free)
        contacts->first_free = contacts->link.items[slot].next;
    contacts->head.items[slot] =
        (contact_head){{query->row[0], query->row[1]}, CONTACT_LIVE | CONTACT_STALE, NONE};
    contacts->link.items[slot] = (contact_link){
        .part = {query->part[0], query->part[1]}, .hash = hash, .next = chain(contacts, slot, hash)};
    contacts->friction.items[slot] = 0;
    if (contacts->word.items)
        contacts->word.items[slot] = 0;
    // New slots mostly follow each other.
    PREFETCH(record_of(solver, at_most(slot + SLOTS_AHEAD, contacts->capacity - 1)));
    clear_record(solver, slot);
    contacts->live++;
    *added = slot;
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
    for (uint32_t i = 0; i < count; i++)
        PREFETCH(&contacts->link.items[first_of_chain(contacts, hashes[i])].hash);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t hash = hashes[i];
        uint32_t slot = first_of_chain(contacts, hash);
        while (slot && !(contacts->link.items[slot].hash == hash && is_contact(contacts, slot, &queries[i])))
            slot = contacts->link.items[slot].next;
        slots[i] = slot;
        if (!slot)
            TRY(add_contact(solver, &queries[i], hash, &slots[i]));
    }
    return ABUT_OK;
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
    clear_record(solver, slot);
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
