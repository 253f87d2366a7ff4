// Most lists follow the last one's order, so the two are walked together. The pairs that do not match the
// last list are collected and hashed in batches, so that their cache misses overlap.
//
// Every worker reads the contacts' keys. All else in a contact is for the worker that has claimed it.
#include "follow_pairs.h"
#include "base/tasks.h"
#include "tuning/feeding.h"

// What the pairs of a list have, which decides the loop that takes them.
typedef enum list_kind {
    LIST_PLAIN,  // shapes, one surface and no parts
    LIST_SHAPES, // shapes, and both columns of parts
    LIST_ANY
} list_kind;

// One worker's walk through both lists.
typedef struct follower {
    lookup_view view; // with its own copy of the contacts' struct, which collects their flags
    bool shared;
    followed found;
    list_kind kind;             // of this block
    uint32_t leaf;              // the leaf_flag of its first pair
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

// Why a run ended.
typedef enum run_end {
    END_OF_MATCHES,
    END_AT_DUPLICATE,
    END_AT_NEWS // the contact is claimed, and its pair has more to say than its index and its order of sides
} run_end;

// Takes pairs from `*next` on. Unless the list is of any kind, they all have `leaf` for their leaf_flag.
INLINE run_end claim_alike(follower *own, const uint32_t *list, const uint32_t *slots, size_t count,
                           size_t *next, uint32_t leaf, list_kind kind)
{
    const pairs *pairs = own->view.pairs;
    const uint32_t *a = pairs->row[0].items, *b = pairs->row[1].items, *part_a = pairs->part[0].items,
                   *part_b = pairs->part[1].items, *shape_a = pairs->shape[0].items,
                   *shape_b = pairs->shape[1].items, *surface = pairs->surface.items;
    const mixed_surface *surfaces = pairs->surfaces.items;
    const contact_info *infos = own->view.contacts->info.items;
    const shape_entry *shapes = own->view.shapes->entries.items;
    contact_head *heads = writable_heads(own->view.contacts);
    atomic_uchar *claimed = pairs->claimed.items;
    uint32_t *slot_of = pairs->slot.items;
    const bool shared = own->shared;
    // A body that became or stopped being dynamic has left its contacts stale. A contact with extras has more
    // to compare.
    const uint32_t compared = CONTACT_SURFACE_FLAGS | CONTACT_KEPT | CONTACT_LEAF | CONTACT_GIVEN |
                              (own->view.dynamic_set_changed ? CONTACT_STALE : 0U);
    size_t i = *next;
    uint32_t was = own->was;
    run_end end = END_OF_MATCHES;
    for (; i < count; i++) {
        const size_t index = list[i], slot = slots[i], ahead = slots[i + PAIRS_AHEAD];
        PREFETCH(&heads[ahead]);
        PREFETCH(infos[ahead].part);
        PREFETCH(&infos[ahead].material.rolling_resistance);
        contact_head *head = &heads[slot];
        const contact_info *info = &infos[slot];
        const uint32_t flipped = head->row[0] != a[index];
        const uint64_t rows = join_sides(a[index], b[index], flipped),
                       parts = kind == LIST_PLAIN    ? 0
                               : kind == LIST_SHAPES ? join_sides(part_a[index], part_b[index], flipped)
                                                     : join_sides(part_a ? part_a[index] : 0,
                                                                  part_b ? part_b[index] : 0, flipped);
        if (!same_bytes(head->row, &rows, sizeof rows) || !same_bytes(info->part, &parts, sizeof parts))
            break;
        if (!claim(&claimed[slot], shared)) {
            end = END_AT_DUPLICATE;
            break;
        }
        const mixed_surface *mixed = kind != LIST_PLAIN && surface ? surfaces + surface[index] : surfaces;
        const bool given = kind == LIST_ANY && shape_a[index] == 0;
        const uint32_t state = head->state,
                       expected = mixed->state | (kind == LIST_ANY ? leaf_flag(pairs, index) : leaf) |
                                  (given ? CONTACT_GIVEN : 0U),
                       digest =
                           given ? 0 : digest_of_handles(shapes, shape_a[index], shape_b[index], flipped);
        was = head->pair;
        if (info->shape_digest != digest || (state & compared) != expected || state & CONTACT_HAS_EXTRAS ||
            !same_bytes(&info->material, &mixed->material, sizeof(material))) {
            end = END_AT_NEWS;
            break;
        }
        head->state = (state & ~(uint32_t)CONTACT_FLIPPED) | flipped * CONTACT_FLIPPED;
        head->pair = (uint32_t)index;
        slot_of[index] = (uint32_t)slot;
    }
    *next = i;
    own->was = was;
    return end;
}

// That is most pairs, so these are the loops to keep tight: no load in them waits for another contact's.
OWN_FRAME run_end claim_quiet(follower *own, const uint32_t *list, const uint32_t *slots, size_t count,
                              size_t *next)
{
    if (own->kind == LIST_PLAIN)
        return claim_alike(own, list, slots, count, next, own->leaf, LIST_PLAIN);
    return own->kind == LIST_SHAPES ? claim_alike(own, list, slots, count, next, own->leaf, LIST_SHAPES)
                                    : claim_alike(own, list, slots, count, next, 0, LIST_ANY);
}

// Takes the listed pairs for as long as each names the next of `slots`, which are followed by padding, and
// gives how many.
static uint32_t claim_run(follower *own, const uint32_t *list, const uint32_t *slots, uint32_t count)
{
    size_t next = 0;
    for (run_end end; (end = claim_quiet(own, list, slots, count, &next)) != END_OF_MATCHES; next++) {
        if (end == END_AT_DUPLICATE) {
            leave_unsettled(own, list[next]);
            own->found.claimed--;
            continue;
        }
        const sorted_pair pair =
            sort_like(own->view.pairs, list[next], &own->view.contacts->head.items[slots[next]]);
        // It could fail only for want of room for extras.
        (void)give_contact(&own->view, pair, slots[next], &own->found.later);
    }
    own->found.claimed += (uint32_t)next;
    return (uint32_t)next;
}

// For a block that runs from `first` to `last`.
static void choose_kind(follower *own, uint32_t first, uint32_t last)
{
    const pairs *pairs = own->view.pairs;
    const bool a = pairs->part[0].items, b = pairs->part[1].items;
    own->leaf = leaf_flag(pairs, first);
    own->kind = pairs->given_count || own->leaf != leaf_flag(pairs, last) ? LIST_ANY
                : a && b                                                  ? LIST_SHAPES
                : a || b || pairs->surface.items                          ? LIST_ANY
                                                                          : LIST_PLAIN;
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
        PREFETCH((const void *)&pairs->claimed.items[slots[i]]);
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
        choose_kind(&own, first, first + size - 1);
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
