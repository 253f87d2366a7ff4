// The part of the look-up that one thread does: new contacts, and duplicates.
#include "match_pairs.h"
#include "duplicates.h"

// Gives a pair the contact, unless a better duplicate has it. Sets `differs` if that holds something else.
INLINE abut_status contest(const lookup_view *view, sorted_pair pair, uint32_t slot, uint32_t holder,
                           postponed *later, bool *differs)
{
    if (holder != NONE) {
        const int order = abut_rank_duplicates(view, pair, sort_sides(view, holder));
        *differs |= order != 0;
        if (order > 0 || (order == 0 && pair.index > holder))
            return ABUT_OK;
        view->pairs->slot.items[holder] = 0;
    }
    return give_contact(view, pair, slot, later);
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

static abut_status settle_batch(const lookup_view *view, const uint32_t *list, uint32_t count,
                                arena *not_closing, followed *found)
{
    sorted_pair sorted[HASH_BATCH];
    uint32_t slots[HASH_BATCH];
    TRY(find_contacts(view, list, count, not_closing, sorted, slots));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t holder = holder_of(view, slots[i]);
        found->claimed += holder == NONE;
        view->pairs->has_duplicates |= holder != NONE;
        TRY(contest(view, sorted[i], slots[i], holder, &found->later, &found->has_conflicts));
    }
    return ABUT_OK;
}

static abut_status settle_span(const lookup_view *view, list_span span, const uint32_t *unsettled,
                               arena *not_closing, followed *found)
{
    uint32_t list[HASH_BATCH], count = 0;
    for (uint32_t word = 0, words = words_for(span.end - span.first); word < words; word++)
        for (uint32_t bits = unsettled[word]; bits; bits &= bits - 1) {
            list[count++] = span.first + word * WORD_BITS + lowest_bit(bits);
            if (count == HASH_BATCH)
                TRY(settle_batch(view, list, count, not_closing, found));
            count %= HASH_BATCH;
        }
    return settle_batch(view, list, count, not_closing, found);
}

// Makes the room that workers need, and clears the claims but for those of the first `settled` pairs.
static abut_status open_claims(const lookup_view *view, uint32_t settled)
{
    pairs *pairs = view->pairs;
    uint32_t with = 0;
    for (uint32_t i = 0; i < pairs->surface_count; i++)
        with |= pairs->surfaces.items[i].state & CONTACT_HAS_EXTRAS ? WITH_EXTRAS : 0U;
    TRY(abut_reserve_contacts(view->contacts, 1, with, NULL));
    TRY(RESERVE(view->env, pairs->claimed, view->contacts->capacity));
    TRY(RESERVE(view->env, pairs->unsettled, words_for(pairs->count) + 2 * PAIR_BLOCK_WORDS));
    memset((void *)pairs->claimed.items, 0, view->contacts->capacity);
    for (uint32_t i = 0; i < settled; i++)
        atomic_store_explicit(&pairs->claimed.items[pairs->slot.items[i]], 1, memory_order_relaxed);
    return ABUT_OK;
}

// Every contact that exists is claimed before any is made, so that the workers' claims are all that there
// are.
static abut_status match_spans(const lookup_view *view, const list_span spans[2], arena *not_closing,
                               followed *found)
{
    pairs *pairs = view->pairs;
    TRY(open_claims(view, spans[0].first));
    uint32_t *const unsettled[2] = {pairs->unsettled.items,
                                    pairs->unsettled.items + (size_t)blocks_in(spans[0]) * PAIR_BLOCK_WORDS};
    for (size_t i = 0; i < 2; i++)
        abut_follow_pairs(view, spans[i], unsettled[i], found);
    for (size_t i = 0; i < 2; i++)
        TRY(settle_span(view, spans[i], unsettled[i], not_closing, found));
    TRY(update_postponed(view, found->later));
    if (found->has_conflicts)
        abut_count_conflicts(view);
    return ABUT_OK;
}

abut_status abut_match_pairs(const lookup_view *view, arena *not_closing, uint32_t *claimed)
{
    pairs *pairs = view->pairs;
    const list_span spans[2] = {{0, pairs->submitted, 0},
                                {pairs->submitted, pairs->count, pairs->last_submitted}};
    followed found = {0};
    pairs->has_duplicates = false;
    pairs->conflict_count = 0;
    const abut_status status = match_spans(view, spans, not_closing, &found);
    pairs->fault_count = found.faults;
    *claimed = found.claimed;
    return status;
}

abut_status abut_match_searched(const lookup_view *view)
{
    const pairs *pairs = view->pairs;
    const list_span spans[2] = {{pairs->first_searched, pairs->count, pairs->first_searched}, {0}};
    return match_spans(view, spans, NULL, &(followed){0});
}

// A culled pair takes no contact from a duplicate that is not culled, or has points.
static abut_status claim_late(const lookup_view *view, sorted_pair pair, uint32_t slot, postponed *later)
{
    const uint32_t holder = holder_of(view, slot);
    if (holder != NONE &&
        (!is_culled(view->pairs, holder) || state_of(view->contacts, slot) & CONTACT_POINTS))
        return ABUT_OK;
    return contest(view, pair, slot, holder, later, &(bool){false});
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
        TRY(contest(view, pair, slot, holder, &later, &(bool){false}));
    }
    return update_postponed(view, later);
}
