// Most lists follow the last one's order, so the two are walked together. The pairs that do not match the
// last list are collected and hashed in batches, so that their cache misses overlap.
#include "match_pairs.h"
#include "culled.h"
#include "update.h"

// The pairs from `first` to `end` include all that hold a contact and have yet to update it.
typedef struct postponed {
    uint32_t first, end;
} postponed;

// Where the walk through both lists is.
typedef struct cursor {
    uint32_t next, count, pair[PAIR_BLOCK]; // those of a block that need contacts
    uint32_t last, last_count;              // in pairs.last_slot
    uint32_t claimed;                       // contacts that the list has named
    arena *not_closing;
    postponed later;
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

bool abut_may_have_faults(const lookup_view *view)
{
    bool faults = view->bodies->fault_count || view->pairs->given_count;
    for (uint32_t i = 0; i < view->pairs->surface_count; i++)
        faults |= view->pairs->surfaces.items[i].bad;
    return faults;
}

// The pair of this tick that has the contact, or NONE.
static uint32_t holder_of(const lookup_view *view, uint32_t slot)
{
    const uint32_t pair = view->contacts->head.items[slot].pair;
    return pair < view->pairs->count && view->pairs->slot.items[pair] == slot ? pair : NONE;
}

// Whether the update would cost the contact its manifold or its colour, which no later one could give back.
INLINE bool would_lose_history(const lookup_view *view, sorted_pair pair, uint32_t slot)
{
    const uint32_t state = state_of(view->contacts, slot),
                   given = surface_of(view->pairs, pair.index)->state | leaf_flag(view->pairs, pair.index);
    if ((state & (CONTACT_STALE | CONTACT_POINTS | CONTACT_COLOUR)) == CONTACT_STALE)
        return false;
    // A contact that is filtered has nothing to lose.
    return !(state & CONTACT_FILTERED) &&
           ((state ^ given) & (CONTACT_FILTERED | CONTACT_LEAF) ||
            view->contacts->info.items[slot].shape_digest != digest_shapes(view, pair));
}

// Gives a pair the contact, unless a better duplicate has it. One may still come, so an update that cannot be
// undone waits until all the pairs are in.
INLINE abut_status contest(const lookup_view *view, sorted_pair pair, uint32_t slot, uint32_t holder,
                           postponed *later)
{
    if (holder != NONE) {
        if (!beats(view, pair, holder))
            return ABUT_OK;
        view->pairs->slot.items[holder] = 0;
    }
    view->pairs->slot.items[pair.index] = slot;
    if (!would_lose_history(view, pair, slot))
        return update_contact(view, slot, pair);
    writable_heads(view->contacts)[slot].pair = pair.index;
    later->first = later->end ? at_most(later->first, pair.index) : pair.index;
    later->end = pair.index < later->end ? later->end : pair.index + 1;
    return ABUT_OK;
}

static abut_status update_postponed(const lookup_view *view, postponed later)
{
    for (uint32_t index = later.first; index < later.end; index++) {
        const uint32_t slot = view->pairs->slot.items[index];
        if (slot && would_lose_history(view, sort_sides(view, index), slot))
            TRY(update_contact(view, slot, sort_sides(view, index)));
    }
    return ABUT_OK;
}

// Slots of 0 match nothing. The last list ends in them, and each contact that is claimed becomes one.
INLINE abut_status claim(const lookup_view *view, cursor *at, sorted_pair pair, uint32_t slot, bool latest)
{
    pairs *pairs = view->pairs;
    const uint32_t was = view->contacts->head.items[slot].pair, holder = holder_of(view, slot);
    at->claimed += holder == NONE;
    if (was < pairs->last_count && pairs->last_slot.items[pairs->last_rank.items[was]] == slot) {
        pairs->last_slot.items[pairs->last_rank.items[was]] = 0;
        if (latest) {
            at->last = pairs->last_rank.items[was] + 1;
            at->patience = FIRST_PATIENCE;
        }
    }
    return contest(view, pair, slot, holder, &at->later);
}

static abut_status find_contacts(const lookup_view *view, const uint32_t *list, uint32_t count,
                                 arena *not_closing, sorted_pair *sorted, uint32_t *slots)
{
    contact_query queries[HASH_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = sort_sides(view, list[i]);
        queries[i] = query_of(view->pairs, sorted[i]);
    }
    return abut_find_contacts(view->contacts, view->bodies->now->id.items, queries, count, slots,
                              not_closing);
}

// `latest` is whether the last of them is the latest pair that the walk has met.
static abut_status claim_unmatched(const lookup_view *view, cursor *at, bool latest)
{
    const uint32_t count = at->unmatched_count;
    if (count == 0)
        return ABUT_OK;
    sorted_pair sorted[HASH_BATCH];
    uint32_t slots[HASH_BATCH];
    at->unmatched_count = at->in_a_row = 0;
    TRY(find_contacts(view, at->unmatched, count, at->not_closing, sorted, slots));
    for (uint32_t i = 0; i < count; i++)
        TRY(claim(view, at, sorted[i], slots[i], latest && i + 1 == count));
    return ABUT_OK;
}

// Takes the next pairs as unmatched, where there is no last list to follow.
static abut_status claim_batch(const lookup_view *view, cursor *at)
{
    const uint32_t count = at_most(HASH_BATCH - at->unmatched_count, at->count - at->next);
    memcpy(at->unmatched + at->unmatched_count, at->pair + at->next, count * sizeof(uint32_t));
    at->next += count;
    at->unmatched_count += count;
    return claim_unmatched(view, at, true);
}

// Takes any one pair.
static abut_status claim_pair(const lookup_view *view, cursor *at)
{
    const pairs *pairs = view->pairs;
    const uint32_t index = at->pair[at->next++], *last = pairs->last_slot.items + at->last;
    for (uint32_t i = 0; i <= MOST_SKIPPED; i++) {
        // Its side A has the lower id, so no id need be fetched.
        const sorted_pair pair = {index,
                                  view->contacts->head.items[last[i]].row[0] != pairs->row[0].items[index]};
        const contact_query query = query_of(pairs, pair);
        if (last[i] && is_contact(view->contacts, last[i], &query)) {
            at->in_a_row = 0;
            return claim(view, at, pair, last[i], true);
        }
    }
    at->unmatched[at->unmatched_count++] = index;
    if (++at->in_a_row < at->patience && at->unmatched_count < HASH_BATCH)
        return ABUT_OK;
    at->patience = at_most(2 * at->patience, HASH_BATCH);
    return claim_unmatched(view, at, true);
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
    size_t next = at->next;
    for (const size_t end = at->count; next < end; next++, last++) {
        const size_t i = at->pair[next], slot = *last, ahead = last[PAIRS_AHEAD];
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
    const uint32_t taken = (uint32_t)next - at->next;
    at->next += taken;
    at->last += taken;
    at->claimed += taken;
    at->in_a_row = taken ? 0 : at->in_a_row;
}

static bool is_set_aside(const lookup_view *view, uint32_t index)
{
    pairs *pairs = view->pairs;
    const uint32_t *flags = view->bodies->flags.items;
    const bool bad = pair_fault(pairs, index);
    pairs->fault_count += bad;
    return bad || (flags[pairs->row[0].items[index]] | flags[pairs->row[1].items[index]]) & BODY_FAULT;
}

// A bit for each pair from `first` on that is culled or composite, and so gets no contact.
static uint32_t bare_bits(const pairs *pairs, uint32_t first)
{
    return culled_bits(pairs, first) |
           (pairs->has_composites ? pairs->composite_bits.items[first / WORD_BITS] : 0);
}

// Lists the pairs from `first` to `end` that need contacts.
static void open_block(const lookup_view *view, uint32_t first, uint32_t end, bool faults, cursor *at)
{
    const pairs *pairs = view->pairs;
    const bool some_bare = first < pairs->submitted && (pairs->tested || pairs->has_composites);
    uint32_t count = 0, *list = at->pair;
    if (faults) {
        for (uint32_t pair = first; pair < end; pair++) {
            list[count] = pair;
            count += !is_set_aside(view, pair) &&
                     !(some_bare && bare_bits(pairs, pair - pair % WORD_BITS) >> pair % WORD_BITS & 1);
        }
    } else if (some_bare) {
        for (; first < end; first += WORD_BITS)
            for (uint32_t bits =
                     ~bare_bits(pairs, first) & UINT32_MAX >> (WORD_BITS - at_most(end - first, WORD_BITS));
                 bits; bits &= bits - 1)
                list[count++] = first + lowest_bit(bits);
    } else {
        for (; count < end - first; count++)
            list[count] = first + count;
    }
    at->next = 0;
    at->count = count;
}

// Takes the pairs from `first` to `end`, which followed `last_first` others in the last list.
static abut_status claim_span(const lookup_view *view, cursor *at, uint32_t first, uint32_t end,
                              uint32_t last_first)
{
    const bool faults = abut_may_have_faults(view);
    // A run takes every pair for one of shapes.
    const bool in_runs = !view->dynamic_set_changed && view->pairs->given_count == 0;
    at->last = view->pairs->last_rank.items[at_most(last_first, view->pairs->last_count)];
    for (; first < end; first += PAIR_BLOCK) {
        open_block(view, first, at_most(first + PAIR_BLOCK, end), faults, at);
        while (at->next < at->count) {
            if (in_runs && at->last < at->last_count)
                claim_run(view, at);
            if (at->next < at->count)
                TRY(at->last == at->last_count ? claim_batch(view, at) : claim_pair(view, at));
        }
    }
    return ABUT_OK;
}

abut_status abut_match_pairs(const lookup_view *view, arena *not_closing, uint32_t *claimed)
{
    pairs *pairs = view->pairs;
    cursor at = {.last_count = pairs->last_rank.items[pairs->last_count],
                 .not_closing = not_closing,
                 .patience = FIRST_PATIENCE};
    pairs->fault_count = 0;
    memset(pairs->slot.items, 0, pairs->count * sizeof(uint32_t));
    TRY(claim_span(view, &at, 0, pairs->submitted, 0));
    TRY(claim_span(view, &at, pairs->submitted, pairs->count, pairs->last_submitted));
    TRY(claim_unmatched(view, &at, false));
    *claimed = at.claimed;
    return update_postponed(view, at.later);
}

abut_status abut_match_searched(const lookup_view *view)
{
    pairs *pairs = view->pairs;
    cursor at = {.last_count = pairs->last_rank.items[pairs->last_count], .patience = FIRST_PATIENCE};
    memset(pairs->slot.items + pairs->first_searched, 0,
           (pairs->count - pairs->first_searched) * sizeof(uint32_t));
    TRY(claim_span(view, &at, pairs->first_searched, pairs->count, pairs->first_searched));
    TRY(claim_unmatched(view, &at, false));
    return update_postponed(view, at.later);
}

// A culled pair takes no contact from a duplicate that is not culled, or has points.
static abut_status claim_late(const lookup_view *view, sorted_pair pair, uint32_t slot, postponed *later)
{
    const uint32_t holder = holder_of(view, slot);
    if (holder != NONE &&
        (!is_culled(view->pairs, holder) || state_of(view->contacts, slot) & CONTACT_POINTS))
        return ABUT_OK;
    return contest(view, pair, slot, holder, later);
}

abut_status abut_revive_pairs(const lookup_view *view, const uint32_t *list, uint32_t count)
{
    postponed later = {0};
    for (uint32_t first = 0; first < count; first += HASH_BATCH) {
        const uint32_t batch = at_most(count - first, HASH_BATCH);
        sorted_pair sorted[HASH_BATCH];
        uint32_t slots[HASH_BATCH];
        TRY(find_contacts(view, list + first, batch, NULL, sorted, slots));
        for (uint32_t i = 0; i < batch; i++)
            TRY(claim_late(view, sorted[i], slots[i], &later));
    }
    TRY(update_postponed(view, later));
    for (uint32_t i = 0; i < count; i++)
        unmark_culled(view->pairs, list[i]);
    return ABUT_OK;
}

abut_status abut_claim_spared(const lookup_view *view)
{
    pairs *pairs = view->pairs;
    const uint32_t listed = pairs->spared_count;
    postponed later = {0};
    pairs->spared_count = 0;
    for (uint32_t i = 0; i < listed; i++) {
        const sorted_pair pair = sort_sides(view, pairs->spared.items[i]);
        const contact_query query = query_of(pairs, pair);
        const uint32_t slot = abut_search_table(view->contacts, view->bodies->now->id.items, &query),
                       holder = slot ? holder_of(view, slot) : NONE;
        if (!slot || !must_last(view->contacts, slot) || (holder != NONE && !is_culled(pairs, holder)) ||
            pair_fault(pairs, pair.index))
            continue;
        pairs->spared.items[pairs->spared_count++] = pair.index;
        TRY(contest(view, pair, slot, holder, &later));
    }
    return update_postponed(view, later);
}
