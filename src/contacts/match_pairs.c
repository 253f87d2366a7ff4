// Most lists follow the last one's order, so the two are walked together. The pairs that do not match the
// last list are collected and hashed in batches, so that their cache misses overlap.
#include "match_pairs.h"
#include "leaf_pairs.h"
#include "update.h"

// Where the walk through both lists is.
typedef struct cursor {
    uint32_t pair, last; // in this tick's list, and in the last one
    uint32_t claimed;    // contacts that the list has named
    bool faults;
    arena *not_closing;
    // After `patience` unmatched pairs in a row the walk may have lost its place, which hashing them finds
    // again.
    uint32_t in_a_row, patience;
    uint32_t unmatched_count, unmatched[HASH_BATCH];
} cursor;

// All that a duplicate is ranked by.
typedef struct contents {
    uint32_t shape_digest, state;
    material material;
    float belt[2][3];
    given_manifold given;
} contents;

static contents contents_of(const lookup_view *view, sorted_pair pair)
{
    const pairs *pairs = view->pairs;
    const mixed_surface *mixed = surface_of(pairs, pair.index);
    contents contents = {
        .shape_digest = digest_shapes(view, pair), .state = mixed->state, .material = mixed->material};
    memcpy(contents.belt[0], mixed->belt[pair.flipped], sizeof contents.belt[0]);
    memcpy(contents.belt[1], mixed->belt[1 - pair.flipped], sizeof contents.belt[1]);
    if (is_given(pairs, pair.index))
        contents.given = *given_of(pairs, pair.index);
    return contents;
}

static bool beats(const lookup_view *view, sorted_pair challenger, uint32_t holder)
{
    const contents first = contents_of(view, challenger),
                   second = contents_of(view, sort_sides(view, holder));
    const int order = compare_bytes(&first, &second, sizeof first);
    return order < 0 || (order == 0 && challenger.index < holder);
}

static bool may_have_faults(const lookup_view *view)
{
    bool faults = view->bodies->fault_count || view->pairs->given_count;
    for (uint32_t i = 0; i < view->pairs->surface_count; i++)
        faults |= view->pairs->surfaces.items[i].bad;
    return faults;
}

// Slots of 0 match nothing. The last list ends in them, and each contact that is claimed becomes one.
INLINE abut_status claim(const lookup_view *view, cursor *at, sorted_pair pair, uint32_t slot)
{
    pairs *pairs = view->pairs;
    uint32_t *slots = pairs->slot.items;
    const uint32_t was = view->contacts->head.items[slot].pair;
    if (was < at->pair && slots[was] == slot) {
        if (!beats(view, pair, was))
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
    return update_contact(view, slot, pair);
}

static abut_status claim_unmatched(const lookup_view *view, cursor *at)
{
    const uint32_t count = at->unmatched_count;
    if (count == 0)
        return ABUT_OK;
    sorted_pair sorted[HASH_BATCH];
    contact_query queries[HASH_BATCH];
    uint32_t slots[HASH_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = sort_sides(view, at->unmatched[i]);
        queries[i] = query_of(view->pairs, sorted[i]);
    }
    at->unmatched_count = at->in_a_row = 0;
    TRY(abut_find_contacts(view->contacts, view->bodies->now->id.items, queries, count, slots,
                           at->not_closing));
    for (uint32_t i = 0; i < count; i++)
        TRY(claim(view, at, sorted[i], slots[i]));
    return ABUT_OK;
}

// Takes the next pairs as unmatched, where there is no last list to follow.
static abut_status claim_batch(const lookup_view *view, cursor *at)
{
    const uint32_t count = at_most(HASH_BATCH - at->unmatched_count, view->pairs->count - at->pair);
    memset(view->pairs->slot.items + at->pair, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0, first = at->pair, *unmatched = at->unmatched + at->unmatched_count; i < count; i++)
        unmatched[i] = first + i;
    at->pair += count;
    at->unmatched_count += count;
    return claim_unmatched(view, at);
}

static bool is_set_aside(const lookup_view *view, uint32_t index)
{
    pairs *pairs = view->pairs;
    const uint32_t *flags = view->bodies->flags.items;
    const bool bad = pair_fault(pairs, index);
    pairs->fault_count += bad;
    return bad || (flags[pairs->row[0].items[index]] | flags[pairs->row[1].items[index]]) & BODY_FAULT;
}

// Takes any one pair.
static abut_status claim_pair(const lookup_view *view, cursor *at)
{
    const pairs *pairs = view->pairs;
    const uint32_t index = at->pair++, *last = pairs->last_slot.items + at->last;
    pairs->slot.items[index] = 0;
    if (at->faults && is_set_aside(view, index))
        return ABUT_OK;
    if (is_composite_pair(pairs, view->shapes, index)) {
        at->last += at->last < pairs->last_count && last[0] == 0;
        return ABUT_OK;
    }
    for (uint32_t i = 0; i <= MOST_SKIPPED; i++) {
        // Its side A has the lower id, so no id need be fetched.
        const sorted_pair pair = {index,
                                  view->contacts->head.items[last[i]].row[0] != pairs->row[0].items[index]};
        const contact_query query = query_of(pairs, pair);
        if (last[i] && is_contact(view->contacts, last[i], &query)) {
            at->in_a_row = 0;
            return claim(view, at, pair, last[i]);
        }
    }
    at->unmatched[at->unmatched_count++] = index;
    if (++at->in_a_row < at->patience && at->unmatched_count < HASH_BATCH)
        return ABUT_OK;
    at->patience = at_most(2 * at->patience, HASH_BATCH);
    return claim_unmatched(view, at);
}

// Takes pairs for as long as each is the next of the last list, with nothing new to say. That is most of
// them, so this is the loop to keep tight: no load in it waits for another contact's.
static void claim_run(const lookup_view *view, cursor *at)
{
    const pairs own = *view->pairs, *pairs = &own;
    const contacts table = *view->contacts;
    contact_head *heads = writable_heads(view->contacts);
    const contact_info *infos = table.info.items;
    const shape_entry *shapes = view->shapes->entries.items;
    uint32_t *last = pairs->last_slot.items + at->last;
    size_t i = at->pair;
    for (; i < pairs->count; i++, last++) {
        const size_t slot = *last, ahead = last[PAIRS_AHEAD];
        PREFETCH(&heads[ahead]);
        PREFETCH(infos[ahead].part);
        PREFETCH(&infos[ahead].material.rolling_resistance);
        contact_head *head = &heads[slot];
        const contact_info *info = &infos[slot];
        const mixed_surface *mixed = surface_of(pairs, i);
        const sorted_pair pair = {(uint32_t)i, (head->state & CONTACT_FLIPPED) != 0};
        const contact_query query = query_of(pairs, pair);
        // A contact with extras has more to compare.
        if (!is_contact(&table, (uint32_t)slot, &query) ||
            info->shape_digest != digest_of(pairs, shapes, pair) ||
            (head->state & (CONTACT_SURFACE_FLAGS | CONTACT_KEPT | CONTACT_LEAF)) !=
                (mixed->state | leaf_flag(pairs, i)) ||
            mixed->state & CONTACT_HAS_EXTRAS ||
            !same_bytes(&info->material, &mixed->material, sizeof(material)))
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

abut_status abut_match_pairs(const lookup_view *view, arena *not_closing, uint32_t *claimed)
{
    cursor at = {.faults = may_have_faults(view), .not_closing = not_closing, .patience = FIRST_PATIENCE};
    const bool in_runs = !at.faults && !view->dynamic_set_changed;
    view->pairs->fault_count = 0;
    while (at.pair < view->pairs->count) {
        if (at.pair == view->pairs->submitted)
            at.last = at_most(view->pairs->last_submitted, view->pairs->last_count);
        const bool all_unmatched = !at.faults && at.last == view->pairs->last_count &&
                                   (view->pairs->composite_count == 0 || at.pair > view->pairs->submitted);
        TRY(all_unmatched ? claim_batch(view, &at) : claim_pair(view, &at));
        if (in_runs && at.last < view->pairs->last_count)
            claim_run(view, &at);
    }
    TRY(claim_unmatched(view, &at));

    *claimed = at.claimed;
    return ABUT_OK;
}
