#include "state.h"

enum {
    LEAST_SHARED_WORK = 1536, // pairs and bodies: below this, waking a thread costs more than it gains
    BLOCKS_A_WORKER = 8,
    NEXT_BLOCK = 1 << 16
};

struct abut_work {
    abut_solver *solver;
    lead_fn lead;
    abut_status status;
    atomic_uint arrivals;

    // The current loop. Only a task that holds one of its blocks reads it.
    _Alignas(CACHE_LINE) loop_fn loop;
    const void *context;
    uint32_t count, block_count;
    atomic_uint loops_begun;
    atomic_bool over;
    _Alignas(CACHE_LINE) atomic_uint blocks_done;
};

// Runs blocks until none is left: the worker's own first, which keeps its data in its own cache.
static void take_blocks(abut_work *work, uint32_t self)
{
    const uint32_t workers = work->solver->options.workers;
    for (uint32_t i = 0; i < workers; i++) {
        atomic_uint *blocks = &work->solver->workers[(self + i) % workers].blocks;
        unsigned range = atomic_load_explicit(blocks, memory_order_relaxed);
        while (range / NEXT_BLOCK < range % NEXT_BLOCK) {
            if (!atomic_compare_exchange_weak_explicit(blocks, &range, range + NEXT_BLOCK,
                                                       memory_order_acquire, memory_order_relaxed))
                continue;
            const uint64_t block = range / NEXT_BLOCK, count = work->count;
            work->loop(work->context, &work->solver->workers[self],
                       (uint32_t)(block * count / work->block_count),
                       (uint32_t)((block + 1) * count / work->block_count));
            atomic_fetch_add_explicit(&work->blocks_done, 1, memory_order_release);
            range += NEXT_BLOCK;
        }
    }
}

static void help(abut_work *work, uint32_t self)
{
    unsigned seen = 0;
    for (uint32_t turn = 0; !atomic_load_explicit(&work->over, memory_order_relaxed); turn++) {
        const unsigned begun = atomic_load_explicit(&work->loops_begun, memory_order_acquire);
        if (begun == seen) {
            abut_cpu_wait(turn);
            continue;
        }
        seen = begun;
        turn = 0;
        take_blocks(work, self);
    }
}

static void run_task(abut_work *work)
{
    const uint32_t self = atomic_fetch_add(&work->arrivals, 1);
    const float_mode mode = abut_enter_float_mode();
    if (self == 0) {
        work->status = work->lead(work->solver);
        atomic_store(&work->over, true);
    } else if (self < work->solver->options.workers) {
        help(work, self);
    }
    abut_leave_float_mode(mode);
}

abut_status abut_lead(abut_solver *solver, lead_fn lead)
{
    abut_work work = {.solver = solver, .lead = lead};
    const abut_options *options = &solver->options;
    if (options->workers > 1 && solver->pairs.count + solver->bodies.now->count >= LEAST_SHARED_WORK) {
        solver->work = &work;
        options->run_tasks(options->task_user, run_task, &work, options->workers);
        solver->work = NULL;
    }
    if (atomic_load(&work.arrivals) == 0)
        run_task(&work);
    return work.status;
}

void abut_share(abut_solver *solver, loop_fn loop, const void *context, uint32_t count, uint32_t grain)
{
    abut_work *work = solver->work;
    const uint32_t workers = solver->options.workers;
    if (!work || count < 2 * grain) {
        loop(context, solver->workers, 0, count);
        return;
    }
    // Whole numbers of blocks a worker, so that none is left with one more than the others.
    const uint32_t most = at_most(count / grain, BLOCKS_A_WORKER * workers);
    const uint32_t blocks = most < workers ? most : most - most % workers;
    work->loop = loop;
    work->context = context;
    work->count = count;
    work->block_count = blocks;
    atomic_store_explicit(&work->blocks_done, 0, memory_order_relaxed);
    for (uint32_t i = 0; i < workers; i++) {
        const uint32_t first = (i * blocks + workers - 1) / workers,
                       end = ((i + 1) * blocks + workers - 1) / workers;
        atomic_store_explicit(&solver->workers[i].blocks, first * NEXT_BLOCK + end, memory_order_release);
    }
    atomic_fetch_add_explicit(&work->loops_begun, 1, memory_order_release);
    take_blocks(work, 0);
    for (uint32_t turn = 0; atomic_load_explicit(&work->blocks_done, memory_order_acquire) < blocks; turn++)
        abut_cpu_wait(turn);
}

tally abut_sum_tallies(const abut_solver *solver)
{
    tally sum = solver->workers[0].tally;
    for (uint32_t i = 1; i < solver->options.workers; i++) {
        const tally *own = &solver->workers[i].tally;
        sum.clipped += own->clipped;
        sum.recycled += own->recycled;
        sum.swept += own->swept;
        sum.points += own->points;
        sum.matched_points += own->matched_points;
        sum.faults += own->faults;
        sum.contact_changes |= own->contact_changes;
        sum.contact_flags |= own->contact_flags;
        sum.body_changes |= own->body_changes;
        sum.body_flags |= own->body_flags;
        sum.stirred |= own->stirred;
        for (uint32_t timer = 0; timer < TIMER_COUNT; timer++)
            sum.seconds[timer] += own->seconds[timer];
    }
    return sum;
}
