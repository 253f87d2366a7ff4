// Sorts the contacts that need a new manifold by kind, and hands them to the kernels a full bundle at a time.
#include "queues.h"

enum {
    LOCAL_KIND = SHAPE_PAIR_KINDS,
    WORLD_KIND,
    KIND_COUNT,
    QUEUE_LENGTH = 64 // bundles of one kind in a row take the same branches
};

// A ticket is a contact's slot, doubled, plus 1 if the kernel's first side is the contact's B.
typedef struct queues {
    abut_solver *solver;
    worker *worker;
    uint32_t clip_count[KIND_COUNT], clips[KIND_COUNT][QUEUE_LENGTH];
    uint32_t sweep_count[SHAPE_PAIR_KINDS], sweeps[SHAPE_PAIR_KINDS][LANES];
    // A bundle is clipped only once the next is filled, which is time enough to fetch what it will read.
    pair_lanes lanes[2];
    uint32_t waiting, waiting_kind;
} queues;

static void start(queues *queues, abut_solver *solver, worker *worker)
{
    queues->solver = solver;
    queues->worker = worker;
    memset(queues->clip_count, 0, sizeof queues->clip_count);
    memset(queues->sweep_count, 0, sizeof queues->sweep_count);
    queues->waiting = queues->waiting_kind = queues->lanes[0].count = 0;
}

INLINE void find_shapes(const abut_solver *solver, const uint32_t pair[LANES], wide_mask swapped,
                        pair_lanes *lanes)
{
    const wide_word index = word_splat(SHAPE_INDEX),
                    first = word_and(gather_words(solver->pairs.shape[0].items, pair), index),
                    second = word_and(gather_words(solver->pairs.shape[1].items, pair), index);
    const wide_mask straight = word_lacks(word_load(lanes->state), CONTACT_FLIPPED);
    const wide_word a = word_select(straight, first, second), b = word_select(straight, second, first);
    const shape_entry *entries = solver->shapes.entries.items;
    uint32_t entry[2][LANES];
    word_store(entry[0], word_select(swapped, b, a));
    word_store(entry[1], word_select(swapped, a, b));
    lanes->given[0] = NULL;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        lanes->shape[0][lane] = entries[entry[0][lane]].shape;
        lanes->shape[1][lane] = entries[entry[1][lane]].shape;
    }
}

// All but the offsets. The tickets have room for a whole bundle.
static void fill(const abut_solver *solver, uint32_t kind, uint32_t *tickets, uint32_t count,
                 pair_lanes *lanes)
{
    for (size_t lane = count; lane < LANES; lane++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): no queue is taken while it is empty
        tickets[lane] = tickets[0];
    const wide_word ticket = word_load(tickets);
    const wide_mask swapped = word_matches(ticket, 1, 1);
    word_store(lanes->slot, word_shift_down(ticket, 1));
    const wide_quad head = wide_gather((const float *)solver->contacts.head.items, lanes->slot, 4);
    uint32_t pair[LANES];
    lanes->count = count;
    lanes->swapped = mask_bits(swapped);
    word_store(lanes->row[0], word_of_bits(wide_select(swapped, head.y, head.x)));
    word_store(lanes->row[1], word_of_bits(wide_select(swapped, head.x, head.y)));
    word_store(lanes->state, word_of_bits(head.z));
    word_store(pair, word_of_bits(head.w));
    if (kind < LOCAL_KIND)
        find_shapes(solver, pair, swapped, lanes);
    else
        for (size_t lane = 0; lane < LANES; lane++)
            lanes->given[lane] = &solver->pairs.given.items[solver->pairs.shape[1].items[pair[lane]]];
}

static void find_offsets(const abut_solver *solver, pair_lanes *lanes)
{
    abut_find_offsets(lanes, LANES, solver->bodies.now->position.items, solver->dimension->axes);
}

static void sweep(queues *queues, uint32_t kind)
{
    pair_lanes lanes;
    fill(queues->solver, kind, queues->sweeps[kind], queues->sweep_count[kind], &lanes);
    find_offsets(queues->solver, &lanes);
    queues->sweep_count[kind] = 0;
    queues->worker->tally.swept += lanes.count;
    queues->solver->kernels->sweep(queues->solver, queues->worker, &lanes);
}

static void queue_sweep(queues *queues, uint32_t kind, uint32_t ticket)
{
    queues->sweeps[kind][queues->sweep_count[kind]++] = ticket;
    if (queues->sweep_count[kind] == LANES)
        sweep(queues, kind);
}

static void clip_waiting(queues *queues, const pair_lanes *next)
{
    const pair_lanes *lanes = &queues->lanes[queues->waiting];
    if (lanes->count == 0)
        return;
    queues->worker->tally.clipped += lanes->count;
    FOR_EACH_LANE (lane, queues->solver->kernels->collide(queues->solver, queues->worker, lanes, next))
        queue_sweep(queues, queues->waiting_kind, 2 * lanes->slot[lane] + (lanes->swapped >> lane & 1));
}

static void clip(queues *queues, uint32_t kind)
{
    for (uint32_t first = 0, count = queues->clip_count[kind]; first < count; first += LANES) {
        pair_lanes *next = &queues->lanes[1 - queues->waiting];
        fill(queues->solver, kind, queues->clips[kind] + first, at_most(count - first, LANES), next);
        clip_waiting(queues, next);
        find_offsets(queues->solver, next);
        queues->waiting = 1 - queues->waiting;
        queues->waiting_kind = kind;
    }
    queues->clip_count[kind] = 0;
}

static void finish(queues *queues)
{
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        if (queues->clip_count[kind])
            clip(queues, kind);
    clip_waiting(queues, &queues->lanes[queues->waiting]);
    for (uint32_t kind = 0; kind < SHAPE_PAIR_KINDS; kind++)
        if (queues->sweep_count[kind])
            sweep(queues, kind);
}

// Each contact's kind of pair, doubled, plus 1 if the kernel's first side is its B.
static void find_routes(const abut_solver *solver, const uint32_t *slots, uint32_t count,
                        uint32_t *restrict routes)
{
    const contact_head *heads = solver->contacts.head.items;
    const shape_entry *entries = solver->shapes.entries.items;
    const uint32_t *first = solver->pairs.shape[0].items, *second = solver->pairs.shape[1].items;
    for (size_t i = 0; i < count; i++) {
        const contact_head *head = &heads[slots[i]];
        const uint32_t a = first[head->pair], b = second[head->pair];
        if (head->state & CONTACT_GIVEN) {
            const given_manifold *given = &solver->pairs.given.items[b];
            routes[i] = (given->kind == GIVEN_WORLD ? 2U * WORLD_KIND : 2U * LOCAL_KIND) + given->swapped;
            continue;
        }
        // The entries give the kinds, so no shape is waited for.
        const uint32_t kind_a = entries[a & SHAPE_INDEX].digest & SHAPE_KIND,
                       kind_b = entries[b & SHAPE_INDEX].digest & SHAPE_KIND,
                       flipped = (head->state & CONTACT_FLIPPED) != 0;
        // Of two shapes of one kind, the contact's A goes first.
        routes[i] = 2 * pair_kind(kind_a, kind_b) + ((kind_a < kind_b + flipped) ^ flipped);
    }
}

static void queue_clips(queues *queues, const uint32_t *slots, uint32_t count)
{
    uint32_t routes[TRIAGE_SLOTS];
    find_routes(queues->solver, slots, count, routes);
    for (size_t i = 0; i < count; i++) {
        const size_t kind = routes[i] / 2, place = queues->clip_count[kind]++;
        queues->clips[kind][place] = 2 * slots[i] + routes[i] % 2;
        if (place == QUEUE_LENGTH - 1)
            clip(queues, (uint32_t)kind);
    }
}

void KERNEL(abut_collide_slots)(abut_solver *solver, worker *worker, uint32_t begin, uint32_t end)
{
    const kernels *kernels = solver->kernels;
    queues queues;
    triage lists;
    start(&queues, solver, worker);
    for (uint32_t first = begin; first < end; first += TRIAGE_SLOTS) {
        kernels->scans->triage(&solver->contacts, first, at_most(end - first, TRIAGE_SLOTS), &lists);
        uint32_t *due = lists.due.slot, count = lists.due.count;
        count += kernels->recycle(solver, &worker->tally, lists.to_recycle.slot, lists.to_recycle.count,
                                  due + count);
        count += kernels->wait(solver, &worker->tally, lists.to_wait.slot, lists.to_wait.count, due + count);
        queue_clips(&queues, due, count);
    }
    finish(&queues);
}

void KERNEL(abut_sweep_slots)(abut_solver *solver, const uint32_t *slots, uint32_t count)
{
    queues queues;
    start(&queues, solver, solver->workers);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t route = 0;
        find_routes(solver, &slots[i], 1, &route);
        queue_sweep(&queues, route / 2, 2 * slots[i] + route % 2);
    }
    finish(&queues);
}
