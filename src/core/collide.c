// Sorts the contacts that need a new manifold by kind, and hands them to the kernels a full bundle at a time.
#include "state.h"

enum {
    LOCAL_KIND = SHAPE_PAIR_KINDS,
    WORLD_KIND,
    KIND_COUNT
};

typedef struct queue {
    uint32_t count;
    uint32_t slot[MAX_LANES];
} queue;

typedef struct collider {
    abut_solver *solver;
    worker *worker;
    pair_lanes clips[KIND_COUNT];
    queue sweeps[SHAPE_PAIR_KINDS];
} collider;

static void start(collider *collider, abut_solver *solver, worker *worker)
{
    collider->solver = solver;
    collider->worker = worker;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        collider->clips[kind].count = collider->clips[kind].swapped = 0;
        collider->clips[kind].given[0] = NULL;
    }
    for (uint32_t kind = 0; kind < SHAPE_PAIR_KINDS; kind++)
        collider->sweeps[kind].count = 0;
}

static void close_lanes(const abut_solver *solver, pair_lanes *lanes)
{
    abut_close_lanes(lanes, solver->kernels->lanes, solver->bodies.now->position.items,
                     solver->dimension->axes);
}

static void sweep(collider *collider, queue *queue)
{
    abut_solver *solver = collider->solver;
    pair_lanes lanes;
    lanes.count = queue->count;
    lanes.swapped = 0;
    lanes.given[0] = NULL;
    for (uint32_t i = 0; i < queue->count; i++) {
        const contact_head *head = &solver->contacts.head.items[queue->slot[i]];
        const uint32_t flipped = (head->state & CONTACT_FLIPPED) != 0;
        lanes.slot[i] = queue->slot[i];
        lanes.swapped |= put_shapes(&lanes, i, head->row, shape_of(solver, head, flipped),
                                    shape_of(solver, head, 1 - flipped));
    }
    queue->count = 0;
    close_lanes(solver, &lanes);
    collider->worker->tally.swept += lanes.count;
    solver->kernels->sweep(solver, collider->worker, &lanes);
}

static void queue_sweep(collider *collider, uint32_t kind, uint32_t slot)
{
    queue *queue = &collider->sweeps[kind];
    queue->slot[queue->count++] = slot;
    if (queue->count == collider->solver->kernels->lanes)
        sweep(collider, queue);
}

static void clip(collider *collider, uint32_t kind)
{
    pair_lanes *lanes = &collider->clips[kind];
    close_lanes(collider->solver, lanes);
    collider->worker->tally.clipped += lanes->count;
    for (uint32_t left = collider->solver->kernels->collide(collider->solver, collider->worker, lanes); left;
         left &= left - 1)
        queue_sweep(collider, kind, lanes->slot[lowest_bit(left)]);
    lanes->count = lanes->swapped = 0;
}

static void finish(collider *collider)
{
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        if (collider->clips[kind].count)
            clip(collider, kind);
    for (uint32_t kind = 0; kind < SHAPE_PAIR_KINDS; kind++)
        if (collider->sweeps[kind].count)
            sweep(collider, &collider->sweeps[kind]);
}

// A pair waits for its bundle to fill, which is time enough to fetch what the kernel will read.
INLINE void fetch_pair(const abut_solver *solver, uint32_t slot, const uint32_t row[2], size_t axes)
{
    const size_t floats = axes == 2 ? 4 : 8, record_bytes = solver->dimension->record_floats * sizeof(float);
    const uint8_t *record = (const uint8_t *)solver->contacts.record.items + slot * record_bytes;
    UNROLL
    for (size_t line = 0; line < 2 * axes - 3; line++)
        PREFETCH(record + line * CACHE_LINE);
    PREFETCH(record + record_bytes - 1);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        PREFETCH(solver->bodies.now->position.items + row[side] * axes);
        PREFETCH(solver->bodies.frame.items + row[side] * floats);
        PREFETCH(solver->bodies.speed.items + row[side] * floats);
        PREFETCH(solver->bodies.moved.items + row[side] * floats);
    }
}

// The pairs are in another order than the slots, so their handles are fetched together, before any is used.
INLINE void queue_clips(collider *collider, const uint32_t *slots, uint32_t count, size_t axes)
{
    const abut_solver *solver = collider->solver;
    const contact_head *heads = solver->contacts.head.items;
    const shape_entry *entries = solver->shapes.entries.items;
    const uint32_t *first = solver->pairs.shape[0].items, *second = solver->pairs.shape[1].items,
                   width = solver->kernels->lanes;
    uint32_t handles[TRIAGE_SLOTS][2];
    for (uint32_t i = 0; i < count; i++) {
        handles[i][0] = first[heads[slots[i]].pair];
        handles[i][1] = second[heads[slots[i]].pair];
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slots[i];
        const contact_head *head = &heads[slot];
        const uint32_t flipped = (head->state & CONTACT_FLIPPED) != 0;
        uint32_t kind = 0;
        pair_lanes *lanes = NULL;
        fetch_pair(solver, slot, head->row, axes);
        if (head->state & CONTACT_GIVEN) {
            const given_manifold *given = &solver->pairs.given.items[handles[i][1]];
            kind = given->kind == GIVEN_WORLD ? WORLD_KIND : LOCAL_KIND;
            lanes = &collider->clips[kind];
            lanes->swapped |= put_given(lanes, lanes->count, head->row, given);
        } else {
            // The entries give the kinds, so no shape is waited for.
            const shape_entry *a = &entries[handles[i][flipped] & SHAPE_INDEX],
                              *b = &entries[handles[i][1 - flipped] & SHAPE_INDEX];
            const uint32_t kind_a = a->digest & SHAPE_KIND, kind_b = b->digest & SHAPE_KIND;
            PREFETCH(a->shape);
            PREFETCH(b->shape);
            kind = pair_kind(kind_a, kind_b);
            lanes = &collider->clips[kind];
            lanes->swapped |= put_sides(lanes, lanes->count, head->row, a->shape, b->shape, kind_a < kind_b);
        }
        lanes->slot[lanes->count++] = slot;
        if (lanes->count == width)
            clip(collider, kind);
    }
}

static void collide_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    const kernels *kernels = solver->kernels;
    collider collider;
    triage lists;
    start(&collider, solver, worker);
    for (uint32_t first = begin * TRIAGE_SLOTS; first < end * TRIAGE_SLOTS; first += TRIAGE_SLOTS) {
        kernels->scans->triage(&solver->contacts, first,
                               at_most(solver->contacts.count - first, TRIAGE_SLOTS), &lists);
        uint32_t *due = lists.due.slot, count = lists.due.count;
        count += kernels->recycle(solver, &worker->tally, lists.to_recycle.slot, lists.to_recycle.count,
                                  due + count);
        count += kernels->wait(solver, &worker->tally, lists.to_wait.slot, lists.to_wait.count, due + count);
        if (solver->dimension->axes == 2)
            queue_clips(&collider, due, count, 2);
        else
            queue_clips(&collider, due, count, 3);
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
        abut_share(solver, collide_blocks, &solver,
                   (solver->contacts.count + TRIAGE_SLOTS - 1) / TRIAGE_SLOTS, 2);
}

void abut_sweep_contacts(abut_solver *solver, const uint32_t *slots, uint32_t count)
{
    collider collider;
    start(&collider, solver, solver->workers);
    for (uint32_t i = 0; i < count; i++) {
        const contact_head *head = &solver->contacts.head.items[slots[i]];
        queue_sweep(&collider, pair_kind(shape_of(solver, head, 0)->kind, shape_of(solver, head, 1)->kind),
                    slots[i]);
    }
    finish(&collider);
}
