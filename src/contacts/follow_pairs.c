// Most lists follow the last one's order, so the two are walked together. The pairs that do not match the
// last list are collected and hashed in batches, so that their cache misses overlap.
//
// Every worker reads the contacts' keys. All else in a contact is for the worker that has claimed it.
#include "follow_pairs.h"
#include "base/tasks.h"
#include "tuning/feeding.h"

// One worker's walk through both lists.
typedef struct follower {
    lookup_view view; // with its own copy of the contacts' struct, which collects their flags
    bool shared;
    followed found;
    uint32_t first, *unsettled; // the span's
    uint32_t last;              // in pairs.last_slot
    uint32_t was;               // the index that the latest claimed contact had in the last list
    // After `patience` unmatched pairs in a row the walk may have lost its place, which hashing them finds
    // again.
    uint32_t in_a_row, patience;
    uint32_t unmatched_count, unmatched[PAIR_BLOCK];
} follower;

bool abut_may_have_faults(const lookup_view *view)
{
    bool faults = view->bodies->fault_count || view->pairs->has_given_faults;
    for (uint32_t i = 0; i < view->pairs->surface_count; i++)
        faults |= view->pairs->surfaces.items[i].bad;
    return faults;
}

// A bit for each pair from `first` on that is culled or composite, and so gets no contact.
static uint32_t bare_bits(const pairs *pairs, uint32_t first)
{
    return culled_bits(pairs, first) |
           (pairs->has_composites ? pairs->composite_bits.items[first / WORD_BITS] : 0);
}

bool abut_needs_contact(const lookup_view *view, uint32_t pair)
{
    const pairs *pairs = view->pairs;
    const uint32_t *flags = view->bodies->flags.items;
    return !pair_fault(pairs, pair) &&
           !((flags[pairs->row[0].items[pair]] | flags[pairs->row[1].items[pair]]) & BODY_FAULT) &&
           !(pair < pairs->submitted && bare_bits(pairs, pair - pair % WORD_BITS) >> pair % WORD_BITS & 1);
}

// Lists the pairs from `first` to `end` that need contacts, and gives how many.
static uint32_t list_block(follower *own, uint32_t first, uint32_t end, bool faults, uint32_t *list)
{
    const pairs *pairs = own->view.pairs;
    uint32_t count = 0;
    if (faults) {
        for (uint32_t pair = first; pair < end; pair++) {
            list[count] = pair;
            count += abut_needs_contact(&own->view, pair);
            own->found.faults += pair_fault(pairs, pair) != ABUT_FAULT_NONE;
        }
    } else if (first < pairs->submitted && (pairs->tested || pairs->has_composites)) {
        for (; first < end; first += WORD_BITS)
            for (uint32_t bits =
                     ~bare_bits(pairs, first) & UINT32_MAX >> (WORD_BITS - at_most(end - first, WORD_BITS));
                 bits; bits &= bits - 1)
                list[count++] = first + lowest_bit(bits);
    } else {
        for (; count < end - first; count++)
            list[count] = first + count;
    }
    return count;
}

static void leave_unsettled(follower *own, uint32_t pair)
{
    own->unsettled[(pair - own->first) / WORD_BITS] |= 1U << (pair - own->first) % WORD_BITS;
}

// False if a duplicate has the contact already.
INLINE bool claim(atomic_uchar *claimed, bool shared)
{
    if (shared)
        return !atomic_exchange_explicit(claimed, 1, memory_order_relaxed);
    const bool had = atomic_load_explicit(claimed, memory_order_relaxed);
    atomic_store_explicit(claimed, 1, memory_order_relaxed);
    return !had;
}

// The contact's side A has the lower id, so no id need be fetched.
INLINE sorted_pair sort_like(const pairs *pairs, uint32_t index, const contact_head *head)
{
    return (sorted_pair){index, head->row[0] != pairs->row[0].items[index]};
}

static bool names(const lookup_view *view, uint32_t index, uint32_t slot)
{
    const contact_query query =
        query_of(view->pairs, sort_like(view->pairs, index, &view->contacts->head.items[slot]));
    return is_contact(view->contacts, slot, &query);
}

OWN_FRAME void update_claimed(follower *own, sorted_pair pair, uint32_t slot)
{
    // It could fail only for want of room for extras.
    (void)give_contact(&own->view, pair, slot, &own->found.later);
}

// With `plain`, the pairs have shapes, one surface and no parts, and are not of searched leaves.
INLINE uint32_t claim_alike(follower *own, const uint32_t *list, const uint32_t *slots, size_t count,
                            bool plain)
{
    const pairs copy = *own->view.pairs, *pairs = &copy;
    contact_head *heads = writable_heads(own->view.contacts);
    const contact_info *infos = own->view.contacts->info.items;
    const shape_entry *shapes = own->view.shapes->entries.items;
    const bool shared = own->shared;
    // A body that became or stopped being dynamic has left its contacts stale. Extras have more to compare.
    const uint32_t compared = CONTACT_SURFACE_FLAGS | CONTACT_KEPT | CONTACT_LEAF | CONTACT_GIVEN |
                              (own->view.dynamic_set_changed ? CONTACT_STALE : 0U);
    uint32_t was = own->was;
    size_t taken = 0;
    for (; taken < count; taken++) {
        const uint32_t index = list[taken], slot = slots[taken], ahead = slots[taken + PAIRS_AHEAD];
        PREFETCH(&heads[ahead]);
        PREFETCH((const void *)&pairs->claimed.items[ahead]);
        PREFETCH(infos[ahead].part);
        PREFETCH(&infos[ahead].material.rolling_resistance);
        contact_head *head = &heads[slot];
        const contact_info *info = &infos[slot];
        const sorted_pair pair = sort_like(pairs, index, head);
        const uint64_t rows =
                           join_sides(pairs->row[0].items[index], pairs->row[1].items[index], pair.flipped),
                       parts = plain ? 0
                                     : join_sides(part_of(pairs, 0, index), part_of(pairs, 1, index),
                                                  pair.flipped);
        if (!same_bytes(head->row, &rows, sizeof rows) || !same_bytes(info->part, &parts, sizeof parts))
            break;
        if (!claim(&pairs->claimed.items[slot], shared)) {
            leave_unsettled(own, index);
            own->found.claimed--;
            continue;
        }
        was = head->pair;
        const mixed_surface *mixed = plain ? pairs->surfaces.items : surface_of(pairs, index);
        const uint32_t state = head->state,
                       digest = !plain && is_given(pairs, index) ? 0 : digest_of(pairs, shapes, pair),
                       expected = mixed->state |
                                  (plain ? 0 : leaf_flag(pairs, index) | (digest ? 0U : CONTACT_GIVEN));
        if (info->shape_digest != digest || (state & compared) != expected ||
            mixed->state & CONTACT_HAS_EXTRAS ||
            !same_bytes(&info->material, &mixed->material, sizeof(material))) {
            update_claimed(own, pair, slot);
            continue;
        }
        head->state = (state & ~(uint32_t)CONTACT_FLIPPED) | pair.flipped * CONTACT_FLIPPED;
        head->pair = index;
        pairs->slot.items[index] = slot;
    }
    own->was = was;
    own->found.claimed += (uint32_t)taken;
    return (uint32_t)taken;
}

// Takes the listed pairs for as long as each names the next of `slots`, which are followed by padding, and
// gives how many. That is most of them, so this is the loop to keep tight: no load in it waits for another
// contact's.
static uint32_t claim_run(follower *own, const uint32_t *list, const uint32_t *slots, uint32_t count)
{
    const pairs *pairs = own->view.pairs;
    const bool plain = !pairs->part[0].items && !pairs->part[1].items && !pairs->surface.items &&
                       pairs->given_count == 0 && list[count - 1] < pairs->first_searched;
    return plain ? claim_alike(own, list, slots, count, true) : claim_alike(own, list, slots, count, false);
}

static void claim_unmatched(follower *own)
{
    const lookup_view *view = &own->view;
    const pairs *pairs = view->pairs;
    const uint64_t *id = view->bodies->now->id.items;
    const uint32_t count = own->unmatched_count;
    uint32_t hashes[PAIR_BLOCK], slots[PAIR_BLOCK + LAST_LIST_PADDING], *list = own->unmatched, known = 0;
    const uint32_t first_in_a_row = own->in_a_row ? list[count - own->in_a_row] : NONE;
    if (count == 0)
        return;
    uint64_t ids[PAIR_BLOCK][2];
    for (size_t i = 0; i < count; i++) {
        ids[i][0] = id[pairs->row[0].items[list[i]]];
        ids[i][1] = id[pairs->row[1].items[list[i]]];
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t flipped = ids[i][0] > ids[i][1];
        hashes[i] =
            hash_of_sides(ids[i][flipped], ids[i][1 - flipped],
                          join_sides(part_of(pairs, 0, list[i]), part_of(pairs, 1, list[i]), flipped));
    }
    abut_search_hashes(view->contacts, hashes, count, slots);
    for (uint32_t i = 0; i < count; i++) {
        if (!slots[i]) {
            leave_unsettled(own, list[i]);
            continue;
        }
        list[known] = list[i];
        slots[known++] = slots[i];
    }
    memset(slots + known, 0, sizeof(uint32_t[LAST_LIST_PADDING]));
    own->was = NONE;
    // A run stops only where two keys have one hash.
    for (uint32_t next = 0; next < known; next++) {
        next += claim_run(own, list + next, slots + next, known - next);
        if (next < known)
            leave_unsettled(own, list[next]);
    }
    // Only a pair that the walk has not got past tells where it is.
    if (known > 0 && own->was < pairs->last_count && list[known - 1] >= first_in_a_row)
        own->last = at_most(pairs->last_rank.items[own->was] + 1, pairs->last_rank.items[pairs->last_count]);
    own->unmatched_count = own->in_a_row = 0;
}

// Whether the pair is one of the next few in the last list; if so, moves there.
static bool skip_to(follower *own, uint32_t index)
{
    const uint32_t *last = own->view.pairs->last_slot.items + own->last;
    for (uint32_t i = 0; i <= MOST_SKIPPED; i++)
        if (names(&own->view, index, last[i])) {
            own->last += i;
            return true;
        }
    return false;
}

static void follow_block(follower *own, const uint32_t *list, uint32_t count)
{
    for (uint32_t next = 0; next < count;) {
        if (skip_to(own, list[next])) {
            const uint32_t taken =
                claim_run(own, list + next, own->view.pairs->last_slot.items + own->last, count - next);
            next += taken;
            own->last += taken;
            own->in_a_row = 0;
            own->patience = FIRST_PATIENCE;
            continue;
        }
        // Once its patience has grown, the walk is taken to be lost, and whole batches are hashed.
        const uint32_t batch = own->patience < HASH_BATCH ? 1 : at_most(own->patience, count - next);
        for (uint32_t i = 0; i < batch; i++)
            own->unmatched[own->unmatched_count++] = list[next++];
        own->in_a_row += batch;
        if (own->in_a_row < own->patience && batch == 1)
            continue;
        own->patience = at_most(2 * own->patience, PAIR_BLOCK);
        claim_unmatched(own);
    }
    claim_unmatched(own);
}

typedef struct worker_result {
    _Alignas(CACHE_LINE) followed found;
    uint32_t changes;
    bool has_sensors, has_leaves, has_elastic;
} worker_result;

typedef struct follow_job {
    const lookup_view *view;
    list_span span;
    bool faults;
    uint32_t *unsettled;
    worker_result *results; // by worker
} follow_job;

static void follow_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const follow_job *job = context;
    const pairs *pairs = job->view->pairs;
    const list_span span = job->span;
    worker_result *result = &job->results[worker];
    contacts table = *job->view->contacts;
    follower own = {
        .view = *job->view,
        .shared = has_helpers(tasks_of(job->view->env)),
        .found = result->found,
        .first = span.first,
        .unsettled = job->unsettled,
        .last = pairs->last_rank.items[at_most(span.last_first + begin * PAIR_BLOCK, pairs->last_count)],
        .patience = FIRST_PATIENCE};
    own.view.contacts = &table;
    memset(job->unsettled + (size_t)begin * PAIR_BLOCK_WORDS, 0,
           (end - begin) * sizeof(uint32_t[PAIR_BLOCK_WORDS]));
    for (uint32_t block = begin; block < end; block++) {
        const uint32_t first = span.first + block * PAIR_BLOCK, size = at_most(span.end - first, PAIR_BLOCK);
        uint32_t list[PAIR_BLOCK];
        const uint32_t count = list_block(&own, first, first + size, job->faults, list);
        memset(pairs->slot.items + first, 0, size * sizeof(uint32_t));
        if (table.live)
            follow_block(&own, list, count);
        for (uint32_t i = 0; !table.live && i < count; i++)
            leave_unsettled(&own, list[i]);
    }
    result->found = own.found;
    result->changes |= table.changes;
    result->has_sensors |= table.has_sensors;
    result->has_leaves |= table.has_leaves;
    result->has_elastic |= table.has_elastic;
}

void abut_follow_pairs(const lookup_view *view, list_span span, uint32_t *unsettled, followed *found)
{
    const tasks *tasks = tasks_of(view->env);
    contacts *contacts = view->contacts;
    worker_result results[ABUT_MAX_WORKERS];
    if (span.first == span.end)
        return;
    memset(results, 0, workers_of(tasks) * sizeof *results);
    abut_share(tasks, follow_blocks,
               &(follow_job){view, span, abut_may_have_faults(view), unsettled, results}, blocks_in(span),
               PAIR_BLOCKS_A_TASK);
    for (const worker_result *result = results; result < results + workers_of(tasks); result++) {
        found->claimed += result->found.claimed;
        found->faults += result->found.faults;
        postpone(&found->later, result->found.later);
        note_state_changes(contacts, result->changes);
        contacts->has_sensors |= result->has_sensors;
        contacts->has_leaves |= result->has_leaves;
        contacts->has_elastic |= result->has_elastic;
    }
}
