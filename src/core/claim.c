// Gives each pair its contact. Most lists follow the last one's order, so the two are walked together. The
// pairs that stray from it are put by, and hashed in batches, so that their cache misses overlap.
#include "restate.h"

enum {
    LOOK_AHEAD = LAST_LIST_PADDING - 1, // pairs, for prefetching
    MOST_SKIPPED = 3,                   // of the last list's pairs, to find the next one
    FIRST_PATIENCE = 4,
    MOST_STRAYS = 64
};

// Where the walk through both lists is.
typedef struct cursor {
    uint32_t pair, last; // in this tick's list, and in the last one
    uint32_t claimed;    // contacts that the list has named
    bool faults;
    // After `patience` strays in a row the walk may have lost its place, which hashing them finds again.
    uint32_t in_a_row, patience;
    uint32_t stray_count, strays[MOST_STRAYS];
} cursor;

// All that a duplicate is judged by.
typedef struct contents {
    uint32_t shape_digest, state;
    material material;
    float belt[2][3];
    given_manifold given;
} contents;

static contents contents_of(const abut_solver *solver, sorted_pair pair)
{
    const pairs *pairs = &solver->pairs;
    const mixture *mixed = mixture_of(pairs, pair.index);
    contents contents = {
        .shape_digest = digest_shapes(solver, pair), .state = mixed->state, .material = mixed->material};
    memcpy(contents.belt[0], mixed->belt[pair.flipped], sizeof contents.belt[0]);
    memcpy(contents.belt[1], mixed->belt[1 - pair.flipped], sizeof contents.belt[1]);
    if (is_given(pairs, pair.index))
        contents.given = pairs->given.items[pairs->shape[1].items[pair.index]];
    return contents;
}

static bool beats(const abut_solver *solver, sorted_pair challenger, uint32_t holder)
{
    const contents first = contents_of(solver, challenger),
                   second = contents_of(solver, sort_sides(solver, holder));
    const int order = compare_bytes(&first, &second, sizeof first);
    return order < 0 || (order == 0 && challenger.index < holder);
}

static bool may_have_faults(const abut_solver *solver)
{
    bool faults = solver->bodies.fault_count || solver->pairs.given_count;
    for (uint32_t i = 0; i < solver->pairs.mixture_count; i++)
        faults |= solver->pairs.mixtures.items[i].bad;
    return faults;
}

// Slots of 0 match nothing. The last list ends in them, and each contact that is claimed becomes one.
INLINE abut_status claim(abut_solver *solver, cursor *at, sorted_pair pair, uint32_t slot)
{
    pairs *pairs = &solver->pairs;
    uint32_t *slots = pairs->slot.items;
    const uint32_t was = solver->contacts.head.items[slot].pair;
    if (was < at->pair && slots[was] == slot) {
        if (!beats(solver, pair, was))
            return ABUT_OK;
        slots[was] = 0;
    } else {
        at->claimed++;
        if (was < pairs->last_count && pairs->last_slot.items[was] == slot) {
            pairs->last_slot.items[was] = 0;
            if (pair.index + 1 == at->pair) {
                at->last = was + 1;
                at->patience = FIRST_PATIENCE;
            }
        }
    }
    slots[pair.index] = slot;
    return restate(solver, slot, pair);
}

static abut_status claim_strays(abut_solver *solver, cursor *at)
{
    const uint32_t count = at->stray_count;
    if (count == 0)
        return ABUT_OK;
    sorted_pair sorted[MOST_STRAYS];
    contact_query queries[MOST_STRAYS];
    uint32_t slots[MOST_STRAYS];
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = sort_sides(solver, at->strays[i]);
        queries[i] = query_of(&solver->pairs, sorted[i]);
    }
    at->stray_count = at->in_a_row = 0;
    TRY(abut_find_contacts(solver, queries, count, slots));
    for (uint32_t i = 0; i < count; i++)
        TRY(claim(solver, at, sorted[i], slots[i]));
    return ABUT_OK;
}

// Takes the next pairs as strays, where there is no last list to follow.
static abut_status claim_batch(abut_solver *solver, cursor *at)
{
    const uint32_t count = at_most(MOST_STRAYS - at->stray_count, solver->pairs.count - at->pair);
    memset(solver->pairs.slot.items + at->pair, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0, first = at->pair, *strays = at->strays + at->stray_count; i < count; i++)
        strays[i] = first + i;
    at->pair += count;
    at->stray_count += count;
    return claim_strays(solver, at);
}

static bool is_set_aside(abut_solver *solver, uint32_t index)
{
    pairs *pairs = &solver->pairs;
    const uint32_t *flags = solver->bodies.flags.items;
    const bool bad = abut_pair_fault(pairs, index);
    pairs->fault_count += bad;
    return bad || (flags[pairs->row[0].items[index]] | flags[pairs->row[1].items[index]]) & BODY_FAULT;
}

// Takes any one pair.
static abut_status claim_pair(abut_solver *solver, cursor *at)
{
    const pairs *pairs = &solver->pairs;
    const uint32_t index = at->pair++, *last = pairs->last_slot.items + at->last;
    pairs->slot.items[index] = 0;
    if (at->faults && is_set_aside(solver, index))
        return ABUT_OK;
    for (uint32_t i = 0; i <= MOST_SKIPPED; i++) {
        // Its side A has the lower id, so no id need be fetched.
        const sorted_pair pair = {index,
                                  solver->contacts.head.items[last[i]].row[0] != pairs->row[0].items[index]};
        const contact_query query = query_of(pairs, pair);
        if (last[i] && is_contact(&solver->contacts, last[i], &query)) {
            at->in_a_row = 0;
            return claim(solver, at, pair, last[i]);
        }
    }
    at->strays[at->stray_count++] = index;
    if (++at->in_a_row < at->patience && at->stray_count < MOST_STRAYS)
        return ABUT_OK;
    at->patience = at_most(2 * at->patience, MOST_STRAYS);
    return claim_strays(solver, at);
}

// Takes pairs for as long as each is the next of the last list, with nothing new to say. That is most of
// them, so this is the loop to keep tight: no load in it waits for another contact's.
static void claim_run(abut_solver *solver, cursor *at)
{
    const pairs own = solver->pairs, *pairs = &own;
    const contacts table = solver->contacts;
    contact_head *heads = table.head.items;
    const contact_link *links = table.link.items;
    const shape_entry *shapes = solver->shapes.entries.items;
    uint32_t *last = pairs->last_slot.items + at->last;
    size_t i = at->pair;
    for (; i < pairs->count; i++, last++) {
        const size_t slot = *last, ahead = last[LOOK_AHEAD];
        PREFETCH(&heads[ahead]);
        PREFETCH(links[ahead].part);
        PREFETCH(&links[ahead].material.rolling_resistance);
        contact_head *head = &heads[slot];
        const contact_link *link = &links[slot];
        const mixture *mixed = mixture_of(pairs, i);
        const sorted_pair pair = {(uint32_t)i, (head->state & CONTACT_FLIPPED) != 0};
        const contact_query query = query_of(pairs, pair);
        // A special contact has more to compare.
        if (!is_contact(&table, (uint32_t)slot, &query) ||
            link->shape_digest != digest_of(pairs, shapes, pair) ||
            (head->state & (CONTACT_MIXED | CONTACT_KEPT)) != mixed->state ||
            mixed->state & CONTACT_SPECIAL ||
            !same_bytes(&link->material, &mixed->material, sizeof(material)))
            break;
        head->pair = (uint32_t)i;
        pairs->slot.items[i] = (uint32_t)slot;
        *last = 0;
    }
    const uint32_t taken = (uint32_t)i - at->pair;
    at->pair += taken;
    at->last += taken;
    at->claimed += taken;
    at->in_a_row = taken ? 0 : at->in_a_row;
}

abut_status abut_claim_contacts(abut_solver *solver, uint32_t *claimed)
{
    cursor at = {.faults = may_have_faults(solver), .patience = FIRST_PATIENCE};
    const bool in_runs = !at.faults && !solver->pairs.retyped;
    solver->pairs.fault_count = 0;
    while (at.pair < solver->pairs.count) {
        const bool all_stray = !at.faults && at.last == solver->pairs.last_count;
        TRY(all_stray ? claim_batch(solver, &at) : claim_pair(solver, &at));
        if (in_runs && at.last < solver->pairs.last_count)
            claim_run(solver, &at);
    }
    TRY(claim_strays(solver, &at));
    solver->pairs.retyped = false;
    *claimed = at.claimed;
    return ABUT_OK;
}
