// Sorts the contacts that need a new manifold by kind, and hands them to the kernels a full bundle at a time.
#include "state.h"

enum {
    LOCAL_KIND = SHAPE_PAIR_KINDS,
    WORLD_KIND,
    KIND_COUNT,
    BLOCK = 128, // slots refreshed at a time
    BLOCKS_A_TASK = 2
};

typedef struct queue {
    uint32_t count;
    uint32_t slot[MAX_LANES];
} queue;

typedef struct collider {
    abut_solver *solver;
    worker *worker;
    queue clips[KIND_COUNT], sweeps[SHAPE_PAIR_KINDS];
} collider;

static void start(collider *collider, abut_solver *solver, worker *worker)
{
    collider->solver = solver;
    collider->worker = worker;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        collider->clips[kind].count = 0;
    for (uint32_t kind = 0; kind < SHAPE_PAIR_KINDS; kind++)
        collider->sweeps[kind].count = 0;
}

static const given_manifold *given_of(const abut_solver *solver, const contact_head *head)
{
    return &solver->pairs.given.items[solver->pairs.shape[1].items[head->pair]];
}

INLINE uint32_t kind_of(const abut_solver *solver, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    if (head->state & CONTACT_GIVEN)
        return given_of(solver, head)->kind == GIVEN_WORLD ? WORLD_KIND : LOCAL_KIND;
    const shape_entry *a = entry_of(solver, solver->pairs.shape[0].items[head->pair]),
                      *b = entry_of(solver, solver->pairs.shape[1].items[head->pair]);
    // The pair waits for its bundle to fill, which is time enough to fetch what the kernel will read.
    PREFETCH(a->shape);
    PREFETCH(b->shape);
    for (size_t side = 0; side < 2; side++) {
        PREFETCH(solver->bodies.now->position.items + (size_t)head->row[side] * solver->dimension->axes);
        PREFETCH(solver->bodies.frame.items + (size_t)head->row[side] * solver->dimension->motion_floats);
    }
    return pair_kind(a->digest & SHAPE_KIND, b->digest & SHAPE_KIND);
}

// Empties a queue into a bundle.
static void fill_lanes(const abut_solver *solver, queue *queue, pair_lanes *lanes)
{
    const contact_head *heads = solver->contacts.head.items;
    const uint32_t count = queue->count;
    const bool given = heads[queue->slot[0]].state & CONTACT_GIVEN;
    uint32_t swapped = 0;
    lanes->given[0] = NULL;
    for (uint32_t i = 0; given && i < count; i++)
        swapped |= put_given(lanes, i, heads[queue->slot[i]].row, given_of(solver, &heads[queue->slot[i]]));
    for (uint32_t i = 0; !given && i < count; i++) {
        const contact_head *head = &heads[queue->slot[i]];
        const uint32_t flipped = (head->state & CONTACT_FLIPPED) != 0;
        swapped |= put_shapes(lanes, i, head->row, shape_of(solver, head, flipped),
                              shape_of(solver, head, 1 - flipped));
    }
    memcpy(lanes->slot, queue->slot, sizeof lanes->slot);
    lanes->count = count;
    lanes->swapped = swapped;
    abut_close_lanes(lanes, solver->kernels->lanes, solver->bodies.now->position.items,
                     solver->dimension->axes);
    queue->count = 0;
}

// True once the queue holds a bundle.
static bool push(const collider *collider, queue *queue, uint32_t slot)
{
    queue->slot[queue->count++] = slot;
    return queue->count == collider->solver->kernels->lanes;
}

static void sweep(collider *collider, uint32_t kind)
{
    pair_lanes lanes;
    fill_lanes(collider->solver, &collider->sweeps[kind], &lanes);
    collider->worker->tally.swept += lanes.count;
    collider->solver->kernels->sweep(collider->solver, collider->worker, &lanes);
}

static void clip(collider *collider, uint32_t kind)
{
    pair_lanes lanes;
    fill_lanes(collider->solver, &collider->clips[kind], &lanes);
    collider->worker->tally.clipped += lanes.count;
    for (uint32_t left = collider->solver->kernels->collide(collider->solver, collider->worker, &lanes); left;
         left &= left - 1)
        if (push(collider, &collider->sweeps[kind], lanes.slot[lowest_bit(left)]))
            sweep(collider, kind);
}

static void finish(collider *collider)
{
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        if (collider->clips[kind].count)
            clip(collider, kind);
    for (uint32_t kind = 0; kind < SHAPE_PAIR_KINDS; kind++)
        if (collider->sweeps[kind].count)
            sweep(collider, kind);
}

static void collide_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    collider collider;
    start(&collider, solver, worker);
    for (uint32_t first = begin * BLOCK; first < end * BLOCK; first += BLOCK) {
        uint32_t due[BLOCK];
        const uint32_t count = solver->kernels->refresh(solver, worker, first,
                                                        at_most(solver->contacts.count - first, BLOCK), due);
        // In a loop of its own, the cache misses of many pairs overlap.
        uint8_t kinds[BLOCK];
        for (uint32_t i = 0; i < count; i++)
            kinds[i] = (uint8_t)kind_of(solver, due[i]);
        for (uint32_t i = 0; i < count; i++)
            if (push(&collider, &collider.clips[kinds[i]], due[i]))
                clip(&collider, kinds[i]);
    }
    finish(&collider);
}

// Stored impulses are those of one substep, so they follow its length.
static void rescale_impulses(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    if (contacts->substep > 0 && contacts->substep != solver->step.h) {
        const float ratio = solver->step.h / contacts->substep;
        for (uint32_t slot = 1; slot < contacts->count; slot++)
            for (uint32_t i = 0; i < solver->dimension->impulse_floats; i++)
                record_of(solver, slot)[solver->dimension->impulses_at + i] *= ratio;
    }
    contacts->substep = solver->step.h;
}

void abut_collide_contacts(abut_solver *solver)
{
    rescale_impulses(solver);
    if (solver->bodies.stirred)
        abut_share(solver, collide_blocks, &solver, (solver->contacts.count + BLOCK - 1) / BLOCK,
                   BLOCKS_A_TASK);
}

void abut_sweep_contacts(abut_solver *solver, const uint32_t *slots, uint32_t count)
{
    collider collider;
    start(&collider, solver, solver->workers);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kind = kind_of(solver, slots[i]);
        if (push(&collider, &collider.sweeps[kind], slots[i]))
            sweep(&collider, kind);
    }
    finish(&collider);
}
