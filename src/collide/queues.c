// Sorts the contacts that need a new manifold by kind, and hands them to the kernels a full bundle at a time.
#include "queues.h"

enum {
    LOCAL_KIND = SHAPE_PAIR_KINDS,
    WORLD_KIND,
    KIND_COUNT
};

// Less than a bundle of pairs of one kind, and the manifolds that their sweeps start from.
typedef struct sweep_queue {
    uint32_t kind, count, entries[LANES];
    float clipped[CLIPPED_VALUES][LANES];
} sweep_queue;

// A queue's entry is a contact's slot, doubled, plus 1 if the kernel's first side is the contact's B.
typedef struct queues {
    const collide_view *view;
    collide_counts *counts;

    uint32_t clip_count[KIND_COUNT], clips[KIND_COUNT][QUEUE_LENGTH];
    sweep_queue sweeps[SWEEP_QUEUES];
    // A bundle is clipped only once the next is filled, which is time enough to fetch what it will read.
    pair_lanes lanes[2];
    uint32_t pending, pending_kind;
} queues;

// Its last slot is repeated to fill a bundle.
typedef struct padded_list {
    uint32_t count;
    uint32_t slot[COLLIDE_BLOCK + MAX_LANES];
} padded_list;

// The contacts of this tick's pairs, by what they need first.
typedef struct collide_lists {
    padded_list to_recycle, separated, due;
} collide_lists;

static void pad(padded_list *list, uint32_t count)
{
    list->count = count;
    uint32_t *end = list->slot + count;
    word_store(end, word_splat(end == list->slot ? 0 : end[-1]));
}

static void sort_out(const contacts *contacts, uint32_t first, uint32_t count, collide_lists *lists)
{
    const contact_head *heads = contacts->head.items;
    uint32_t to_recycle = 0, separated = 0, due = 0;
    for (uint32_t slot = first; slot < first + count; slot += LANES) {
        const wide_word state = load_heads(heads, slot).state;
        const wide_mask listed =
            word_matches(state, CONTACT_LIVE | CONTACT_FILTERED | CONTACT_KEPT, CONTACT_LIVE);
        const wide_mask plain = word_lacks(state, CONTACT_STALE | CONTACT_GIVEN);
        // The caller's manifolds are always due, but the resting ones must be known as such.
        const wide_mask with_points = mask_and(mask_but(listed, word_lacks(state, CONTACT_POINTS)),
                                               mask_or(plain, word_has(state, CONTACT_GIVEN)));
        const wide_mask others = mask_but(listed, with_points);
        to_recycle += list_lanes(lists->to_recycle.slot + to_recycle, slot, with_points);
        if (!mask_any(others))
            continue;
        separated += list_lanes(lists->separated.slot + separated, slot, mask_and(others, plain));
        due += list_lanes(lists->due.slot + due, slot, mask_but(others, plain));
    }
    pad(&lists->to_recycle, to_recycle);
    pad(&lists->separated, separated);
    lists->due.count = due;
}

static void start(queues *queues, const collide_view *view, collide_counts *counts)
{
    queues->view = view;
    queues->counts = counts;
    memset(queues->clip_count, 0, sizeof queues->clip_count);
    for (size_t i = 0; i < SWEEP_QUEUES; i++)
        queues->sweeps[i].kind = queues->sweeps[i].count = 0;
    queues->pending = queues->pending_kind = queues->lanes[0].count = 0;
}

INLINE void find_shapes(const collide_view *view, const uint32_t pair[LANES], wide_mask swapped,
                        pair_lanes *lanes)
{
    const wide_word index = word_splat(SHAPE_INDEX),
                    first = word_and(gather_words(view->pairs->shape[0].items, pair), index),
                    second = word_and(gather_words(view->pairs->shape[1].items, pair), index);
    const wide_mask straight = word_lacks(word_load(lanes->state), CONTACT_FLIPPED);
    const wide_word a = word_select(straight, first, second), b = word_select(straight, second, first);
    const shape_entry *entries = view->shapes->entries.items;
    uint32_t at[2][LANES];
    word_store(at[0], word_select(swapped, b, a));
    word_store(at[1], word_select(swapped, a, b));
    lanes->given[0] = NULL;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        lanes->shape[0][lane] = entries[at[0][lane]].shape;
        lanes->shape[1][lane] = entries[at[1][lane]].shape;
    }
}

// All but the offsets. The entries have room for a whole bundle.
static void fill(const collide_view *view, uint32_t kind, uint32_t *entries, uint32_t count,
                 pair_lanes *lanes)
{
    for (size_t lane = count; lane < LANES; lane++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): no queue is taken while it is empty
        entries[lane] = entries[0];
    const wide_word entry = word_load(entries);
    const wide_mask swapped = word_matches(entry, 1, 1);
    word_store(lanes->slot, word_shift_down(entry, 1));
    const wide_quad head = wide_gather((const float *)view->contacts->head.items, lanes->slot, 4);
    uint32_t pair[LANES];
    lanes->count = count;
    lanes->swapped = mask_bits(swapped);
    word_store(lanes->row[0], word_of_bits(wide_select(swapped, head.y, head.x)));
    word_store(lanes->row[1], word_of_bits(wide_select(swapped, head.x, head.y)));
    word_store(lanes->state, word_of_bits(head.z));
    word_store(pair, word_of_bits(head.w));
    if (kind < LOCAL_KIND)
        find_shapes(view, pair, swapped, lanes);
    else
        for (size_t lane = 0; lane < LANES; lane++)
            lanes->given[lane] = given_of(view->pairs, pair[lane]);
}

static void find_offsets(const collide_view *view, pair_lanes *lanes)
{
    abut_find_offsets(lanes, LANES, view->bodies->now->position.items, view->env->dimension->axes);
}

INLINE void copy_clipped(const float *from, size_t from_lane, sweep_queue *queue, size_t lane)
{
    UNROLL
    for (size_t i = 0; i < CLIPPED_VALUES; i++)
        memcpy(&queue->clipped[i][lane], from + i * LANES + from_lane, sizeof(float));
}

static void sweep(queues *queues, sweep_queue *queue)
{
    pair_lanes lanes;
    fill(queues->view, queue->kind, queue->entries, queue->count, &lanes);
    find_offsets(queues->view, &lanes);
    for (size_t lane = queue->count; lane < LANES && !queues->view->path_changes; lane++)
        copy_clipped(queue->clipped[0], 0, queue, lane);
    queue->count = 0;
    queues->counts->swept += lanes.count;
    queues->view->kernels->sweep(queues->view, queues->counts, &lanes, queue->clipped[0]);
}

// The kind's own queue, or else an empty one, or else the fullest, once it has been swept.
static sweep_queue *find_sweep_queue(queues *queues, uint32_t kind)
{
    sweep_queue *chosen = queues->sweeps;
    for (sweep_queue *queue = queues->sweeps; queue < queues->sweeps + SWEEP_QUEUES; queue++) {
        if (queue->kind == kind)
            return queue;
        if (chosen->count && (queue->count == 0 || queue->count > chosen->count))
            chosen = queue;
    }
    if (chosen->count)
        sweep(queues, chosen);
    chosen->kind = kind;
    return chosen;
}

static void queue_sweep(queues *queues, sweep_queue *queue, uint32_t entry)
{
    queue->entries[queue->count++] = entry;
    if (queue->count == LANES)
        sweep(queues, queue);
}

static void clip_pending(queues *queues, const pair_lanes *next)
{
    const pair_lanes *lanes = &queues->lanes[queues->pending];
    if (lanes->count == 0)
        return;
    queues->counts->clipped += lanes->count;
    float clipped[CLIPPED_VALUES * LANES];
    const uint32_t to_sweep =
        queues->view->kernels->collide(queues->view, queues->counts, lanes, next, clipped);
    if (!to_sweep)
        return;
    sweep_queue *queue = find_sweep_queue(queues, queues->pending_kind);
    FOR_EACH_LANE (lane, to_sweep) {
        copy_clipped(clipped, lane, queue, queue->count);
        queue_sweep(queues, queue, 2 * lanes->slot[lane] + (lanes->swapped >> lane & 1));
    }
}

static void clip(queues *queues, uint32_t kind)
{
    for (uint32_t first = 0, count = queues->clip_count[kind]; first < count; first += LANES) {
        pair_lanes *next = &queues->lanes[1 - queues->pending];
        fill(queues->view, kind, queues->clips[kind] + first, at_most(count - first, LANES), next);
        clip_pending(queues, next);
        find_offsets(queues->view, next);
        queues->pending = 1 - queues->pending;
        queues->pending_kind = kind;
    }
    queues->clip_count[kind] = 0;
}

static void finish(queues *queues)
{
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        if (queues->clip_count[kind])
            clip(queues, kind);
    clip_pending(queues, &queues->lanes[queues->pending]);
    for (size_t i = 0; i < SWEEP_QUEUES; i++)
        if (queues->sweeps[i].count)
            sweep(queues, &queues->sweeps[i]);
}

// Each contact's kind of pair, doubled, plus 1 if the kernel's first side is its B.
static void find_routes(const collide_view *view, const uint32_t *slots, uint32_t count,
                        uint32_t *restrict routes)
{
    const contact_head *heads = view->contacts->head.items;
    const shape_entry *entries = view->shapes->entries.items;
    const uint32_t *first = view->pairs->shape[0].items, *second = view->pairs->shape[1].items;
    for (size_t i = 0; i < count; i++) {
        const contact_head *head = &heads[slots[i]];
        const uint32_t a = first[head->pair], b = second[head->pair];
        if (head->state & CONTACT_GIVEN) {
            const given_manifold *given = given_of(view->pairs, head->pair);
            routes[i] = (given->kind == GIVEN_WORLD ? 2U * WORLD_KIND : 2U * LOCAL_KIND) + given->swapped;
            continue;
        }
        // The entries give the kinds, so no shape is waited for.
        const uint32_t kind_a = entries[a & SHAPE_INDEX].kind, kind_b = entries[b & SHAPE_INDEX].kind,
                       flipped = (head->state & CONTACT_FLIPPED) != 0;
        // Of two shapes of one kind, the contact's A goes first.
        routes[i] = 2 * pair_kind(kind_a, kind_b) + ((kind_a < kind_b + flipped) ^ flipped);
    }
}

static void queue_clips(queues *queues, const uint32_t *slots, uint32_t count)
{
    uint32_t routes[COLLIDE_BLOCK];
    find_routes(queues->view, slots, count, routes);
    for (size_t i = 0; i < count; i++) {
        const size_t kind = routes[i] / 2, at = queues->clip_count[kind]++;
        queues->clips[kind][at] = 2 * slots[i] + routes[i] % 2;
        if (at == QUEUE_LENGTH - 1)
            clip(queues, (uint32_t)kind);
    }
}

void KERNEL(abut_collide_slots)(const collide_view *view, collide_counts *counts, uint32_t begin,
                                uint32_t end)
{
    const collide_kernels *kernels = view->kernels;
    queues queues;
    collide_lists lists;
    start(&queues, view, counts);
    for (uint32_t first = begin; first < end; first += COLLIDE_BLOCK) {
        sort_out(view->contacts, first, at_most(end - first, COLLIDE_BLOCK), &lists);
        uint32_t *due = lists.due.slot, count = lists.due.count;
        count += kernels->recycle(view, counts, lists.to_recycle.slot, lists.to_recycle.count, due + count);
        count += kernels->watch_gaps(view, counts, lists.separated.slot, lists.separated.count, due + count);
        queue_clips(&queues, due, count);
    }
    finish(&queues);
}

void KERNEL(abut_sweep_slots)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                              uint32_t count)
{
    queues queues;
    ASSERT(view->path_changes);
    start(&queues, view, counts);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t route = 0;
        find_routes(view, &slots[i], 1, &route);
        queue_sweep(&queues, find_sweep_queue(&queues, route / 2), 2 * slots[i] + route % 2);
    }
    finish(&queues);
}
