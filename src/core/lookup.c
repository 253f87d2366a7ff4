// Gives each pair its contact. Most lists follow the last one's order, so that is tried before the hash.
#include "state.h"

enum {
    LOOK_AHEAD = 24 // pairs, for prefetching
};

// A pair, with the lower id first.
typedef struct sorted_pair {
    uint32_t index, flipped;
} sorted_pair;

static sorted_pair sort_sides(const abut_solver *solver, uint32_t index)
{
    const uint64_t *id = solver->bodies.now->id.items;
    return (sorted_pair){index,
                         id[solver->pairs.row[0].items[index]] > id[solver->pairs.row[1].items[index]]};
}

static bool is_given(const pairs *pairs, uint32_t index) { return pairs->shape[0].items[index] == 0; }

static uint32_t digest_pair(uint32_t a, uint32_t b) { return (a * 0x9e3779b1U + b) | 1; }

// 0 for a manifold from the caller.
static uint32_t digest_shapes(const abut_solver *solver, sorted_pair pair)
{
    const pairs *pairs = &solver->pairs;
    if (is_given(pairs, pair.index))
        return 0;
    const uint32_t a = entry_of(solver, pairs->shape[pair.flipped].items[pair.index])->digest;
    const uint32_t b = entry_of(solver, pairs->shape[1 - pair.flipped].items[pair.index])->digest;
    return digest_pair(a, b);
}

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
    const mixture *mixed = &pairs->mixtures.items[pairs->mixture.items[pair.index]];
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
    return compare_bytes(&first, &second, sizeof first) < 0;
}

// Writes what a pair says into its contact.
INLINE abut_status restate(abut_solver *solver, uint32_t slot, sorted_pair pair, uint32_t either_dynamic)
{
    contacts *contacts = &solver->contacts;
    const mixture *mixed = &solver->pairs.mixtures.items[solver->pairs.mixture.items[pair.index]];
    const uint32_t old = contacts->head.items[slot].state, digest = digest_shapes(solver, pair);
    uint32_t state = (old & ~(uint32_t)(CONTACT_FLIPPED | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_MIXED)) |
                     mixed->state | pair.flipped * CONTACT_FLIPPED | (digest ? 0 : CONTACT_GIVEN);
    if (!either_dynamic && !(state & CONTACT_SENSOR))
        state |= CONTACT_FILTERED | CONTACT_OFF;
    contacts->head.items[slot].pair = pair.index;
    contact_link *link = &contacts->link.items[slot];
    if (state == old && !(state & CONTACT_SPECIAL) && link->shape_digest == digest &&
        same_bytes(&link->material, &mixed->material, sizeof(material)))
        return ABUT_OK;

    if (state & CONTACT_SPECIAL) {
        if (!contacts->extras.items)
            TRY(abut_reserve_contacts(solver, 1, WITH_EXTRAS));
        contact_extras *extras = &contacts->extras.items[slot];
        *extras = plain_extras();
        memcpy(extras->belt_a, mixed->belt[pair.flipped], sizeof extras->belt_a);
        memcpy(extras->belt_b, mixed->belt[1 - pair.flipped], sizeof extras->belt_b);
    }
    if (link->shape_digest != digest || old & CONTACT_FILTERED)
        state |= CONTACT_STALE;
    link->shape_digest = digest;
    set_material(contacts, slot, mixed->material);
    contacts->has_sensors |= (state & CONTACT_SENSOR) != 0;
    set_state(contacts, slot, state | CONTACT_RESTATED);
    if (state & CONTACT_FILTERED && state & CONTACT_POINTS)
        abut_clear_manifold(solver, slot);
    return ABUT_OK;
}

static bool may_have_faults(const abut_solver *solver)
{
    bool faults = solver->bodies.fault_count || solver->pairs.given_count;
    for (uint32_t i = 0; i < solver->pairs.mixture_count; i++)
        faults |= solver->pairs.mixtures.items[i].bad;
    return faults;
}

// Where the walk through both lists is.
typedef struct cursor {
    uint32_t pair, last; // in this tick's list, and in the last one
    uint32_t claimed;    // contacts that the list has named
    bool faults;
} cursor;

// Takes any one pair.
static abut_status claim_pair(abut_solver *solver, cursor *at)
{
    pairs *pairs = &solver->pairs;
    const uint32_t i = at->pair++, *flags = solver->bodies.flags.items;
    const sorted_pair pair = sort_sides(solver, i);
    const uint32_t row[2] = {pairs->row[pair.flipped].items[i], pairs->row[1 - pair.flipped].items[i]};
    const uint32_t part[2] = {pairs->part[pair.flipped].items[i], pairs->part[1 - pair.flipped].items[i]};
    const bool bad = at->faults && abut_pair_fault(pairs, i);
    uint32_t *slots = pairs->slot.items;
    slots[i] = 0;
    pairs->fault_count += bad;
    if (bad || (flags[row[0]] | flags[row[1]]) & BODY_FAULT)
        return ABUT_OK;

    // Slots of 0 match nothing. The last list ends in them, and each contact that is claimed becomes one.
    const uint32_t *last = pairs->last_slot.items + at->last;
    uint32_t slot = last[0] && is_contact(&solver->contacts, last[0], row, part) ? last[0] : last[1];
    if (!slot || !is_contact(&solver->contacts, slot, row, part))
        TRY(abut_claim_contact(solver, row, part, &slot));
    const uint32_t was = solver->contacts.head.items[slot].pair;
    if (was < i && slots[was] == slot) {
        if (!beats(solver, pair, was))
            return ABUT_OK;
        slots[was] = 0;
    } else {
        at->claimed++;
        if (was < pairs->last_count && pairs->last_slot.items[was] == slot) {
            pairs->last_slot.items[was] = 0;
            at->last = was + 1;
        }
    }
    slots[i] = slot;
    return restate(solver, slot, pair,
                   (uint32_t)is_dynamic(flags[row[0]]) | (uint32_t)is_dynamic(flags[row[1]]));
}

// Both sides' words as one, the right way round for the contact: `turn` is 32 if it is flipped, or else 0.
static uint64_t join_sides(uint32_t a, uint32_t b, uint32_t turn)
{
    const uint64_t both = a | (uint64_t)b << 32;
    return both << turn | both >> (-turn & 63);
}

// Takes pairs for as long as each is the next of the last list, with nothing new to say. That is most of
// them, so this is the loop to keep tight: no load in it waits for another contact's.
static void claim_run(abut_solver *solver, cursor *at)
{
    const pairs own = solver->pairs, *pairs = &own;
    contact_head *heads = solver->contacts.head.items;
    const contact_link *links = solver->contacts.link.items;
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
        const mixture *mixed = &pairs->mixtures.items[pairs->mixture.items[i]];
        const uint32_t turn = head->state & CONTACT_FLIPPED ? 32 : 0;
        const uint64_t rows = join_sides(pairs->row[0].items[i], pairs->row[1].items[i], turn),
                       parts = join_sides(pairs->part[0].items[i], pairs->part[1].items[i], turn),
                       digests = join_sides(shapes[pairs->shape[0].items[i] & SHAPE_INDEX].digest,
                                            shapes[pairs->shape[1].items[i] & SHAPE_INDEX].digest, turn);
        // A special contact has more to compare.
        if (!same_bytes(head->row, &rows, sizeof rows) || !same_bytes(link->part, &parts, sizeof parts) ||
            link->shape_digest != digest_pair((uint32_t)digests, (uint32_t)(digests >> 32)) ||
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
}

// Gives the number of contacts that the list names.
static abut_status claim_contacts(abut_solver *solver, uint32_t *claimed)
{
    cursor at = {.faults = may_have_faults(solver)};
    const bool in_runs = !at.faults && !solver->pairs.retyped;
    solver->pairs.fault_count = 0;
    while (at.pair < solver->pairs.count) {
        TRY(claim_pair(solver, &at));
        if (in_runs && at.last < solver->pairs.last_count)
            claim_run(solver, &at);
    }
    solver->pairs.retyped = false;
    *claimed = at.claimed;
    return ABUT_OK;
}

// Keeps or ends each of these contacts, which may be the kept list itself.
static abut_status settle_absent(abut_solver *solver, const uint32_t *absent, uint32_t count)
{
    pairs *pairs = &solver->pairs;
    const uint32_t *flags = solver->bodies.flags.items;
    TRY(abut_reserve_removals(solver, count));
    pairs->kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = absent[i];
        contact_head *head = &solver->contacts.head.items[slot];
        if (flags[head->row[0]] & flags[head->row[1]] & BODY_PARKED) {
            head->state |= CONTACT_KEPT;
            head->pair = pairs->count + pairs->kept_count++;
            pairs->slot.items[head->pair] = slot;
        } else {
            abut_end_contact(solver, slot);
        }
    }
    return ABUT_OK;
}

static bool is_absent(const abut_solver *solver, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    return head->state & CONTACT_LIVE &&
           !(head->pair < solver->pairs.count && solver->pairs.slot.items[head->pair] == slot);
}

static abut_status look_up_list(abut_solver *solver)
{
    pairs *pairs = &solver->pairs;
    contacts *contacts = &solver->contacts;
    TRY(abut_reserve_contacts(solver, pairs->count + 1, 0));
    TRY(RESERVE(solver, pairs->last_slot, pairs->last_count + LOOK_AHEAD + 1));
    TRY(RESERVE(solver, pairs->slot, pairs->count + 1));
    if (pairs->last_count)
        memcpy(pairs->last_slot.items, pairs->slot.items, pairs->last_count * sizeof(uint32_t));
    memset(pairs->last_slot.items + pairs->last_count, 0, sizeof(uint32_t[LOOK_AHEAD + 1]));
    uint32_t claimed = 0, found = 0;
    const uint32_t last_count = pairs->last_count;
    const abut_status status = claim_contacts(solver, &claimed);
    // From here on `slot` is no longer the last list, should this fail and be tried again.
    pairs->last_count = pairs->kept_count = 0;
    TRY(status);

    const uint32_t absent = contacts->live - claimed;
    TRY(RESERVE_BLANK(solver, solver->scratch[0], absent + 1));
    TRY(RESERVE(solver, pairs->slot, pairs->count + absent + 1));
    // Most absent contacts are what is left of the last list. If that is not all, every slot is looked at.
    uint32_t *list = solver->scratch[0].items;
    for (size_t i = 0; i < last_count && found < absent; i++)
        if (pairs->last_slot.items[i] && contacts->head.items[pairs->last_slot.items[i]].pair == i &&
            is_absent(solver, pairs->last_slot.items[i]))
            list[found++] = pairs->last_slot.items[i];
    found = found < absent ? 0 : found;
    for (uint32_t slot = 1; found < absent; slot++) {
        list[found] = slot;
        found += is_absent(solver, slot);
    }
    return settle_absent(solver, list, absent);
}

abut_status abut_look_up_pairs(abut_solver *solver)
{
    pairs *pairs = &solver->pairs;
    TRY(abut_tidy_contacts(solver));
    if (pairs->links_changed || pairs->link_count != pairs->last_link_count) {
        solver->bodies.stirred = true;
        solver->schedule.valid &= !solver->tick.sleep;
    }
    pairs->links_changed = false;
    pairs->last_link_count = pairs->link_count;

    pairs->changed |= pairs->count != pairs->last_count;
    if (!pairs->changed)
        return solver->bodies.stirred && pairs->kept_count
                   ? settle_absent(solver, pairs->slot.items + pairs->count, pairs->kept_count)
                   : ABUT_OK;
    TRY(look_up_list(solver));
    solver->bodies.stirred = true;
    pairs->last_count = pairs->count;
    // The caller's manifolds are not compared with the last tick's.
    pairs->changed = pairs->given_count > 0;
    return ABUT_OK;
}
