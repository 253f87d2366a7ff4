#include "tasks.h"
#include "cpu.h"
#include "tuning/feeding.h"
#include "tuning/speed.h"
#include "vector.h"

enum {
    NEXT_BLOCK = 1 << 16
};

// The blocks of the current loop that are one worker's own, as next * NEXT_BLOCK + end.
typedef struct own_blocks {
    _Alignas(CACHE_LINE) atomic_uint range;
} own_blocks;

struct abut_work {
    lead_fn lead;
    void *lead_context;
    uint32_t workers;
    own_blocks *own;
    abut_status status;
    double shared_seconds;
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
    const uint32_t workers = work->workers;
    for (uint32_t i = 0; i < workers; i++) {
        atomic_uint *blocks = &work->own[(self + i) % workers].range;
        unsigned range = atomic_load_explicit(blocks, memory_order_relaxed);
        while (range / NEXT_BLOCK < range % NEXT_BLOCK) {
            if (!atomic_compare_exchange_weak_explicit(blocks, &range, range + NEXT_BLOCK,
                                                       memory_order_acquire, memory_order_relaxed))
                continue;
            const uint64_t block = range / NEXT_BLOCK, count = work->count;
            work->loop(work->context, self, (uint32_t)(block * count / work->block_count),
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
        work->status = work->lead(work->lead_context);
        atomic_store(&work->over, true);
    } else if (self < work->workers) {
        help(work, self);
    }
    abut_leave_float_mode(mode);
}

abut_status abut_lead(tasks *tasks, uint32_t size, lead_fn lead, void *context)
{
    own_blocks own[ABUT_MAX_WORKERS];
    abut_work work = {.lead = lead, .lead_context = context, .workers = tasks->workers, .own = own};
    ASSERT(!tasks->work);
    if (tasks->workers > 1 && size >= LEAST_SHARED_WORK) {
        tasks->work = &work;
        tasks->run(tasks->user, run_task, &work, tasks->workers);
        tasks->work = NULL;
        tasks->shared_seconds += work.shared_seconds;
    }
    if (atomic_load(&work.arrivals) == 0)
        run_task(&work);
    return work.status;
}

void abut_share(const tasks *tasks, loop_fn loop, const void *context, uint32_t count, uint32_t grain)
{
    if (!has_helpers(tasks) || count < 2 * grain) {
        loop(context, 0, 0, count);
        return;
    }
    abut_work *work = tasks->work;
    const uint32_t workers = tasks->workers;
    const double start = tasks->timed ? abut_cpu_seconds() : 0;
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
        atomic_store_explicit(&work->own[i].range, first * NEXT_BLOCK + end, memory_order_release);
    }
    atomic_fetch_add_explicit(&work->loops_begun, 1, memory_order_release);
    take_blocks(work, 0);
    for (uint32_t turn = 0; atomic_load_explicit(&work->blocks_done, memory_order_acquire) < blocks; turn++)
        abut_cpu_wait(turn);
    // By Amdahl's law, fewer blocks than workers gain as much as if this part of the loop were shared by all.
    const double used = at_most(blocks, workers), part = (1 - 1 / used) / (1 - 1.0 / workers);
    work->shared_seconds += tasks->timed ? part * (abut_cpu_seconds() - start) : 0;
}

typedef struct listing {
    list_fn list;
    const void *context;
    uint32_t *out, *listed;
    uint32_t count, run, words;
} listing;

// Each run's list starts where its own items would.
static void list_runs(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const listing *job = context;
    for (uint32_t i = begin; i < end; i++)
        job->listed[i] = job->list(job->context, i * job->run, at_most((i + 1) * job->run, job->count),
                                   job->out + (size_t)i * job->run * job->words);
}

uint32_t abut_share_listing(const tasks *tasks, list_fn list, const void *context, uint32_t count,
                            uint32_t words, uint32_t *out)
{
    const uint32_t wanted = has_helpers(tasks) ? at_most(count / ITEMS_A_LISTING, tasks->workers) : 0;
    if (wanted < 2)
        return list(context, 0, count, out);
    const uint32_t run = (uint32_t)whole_bundles((count + wanted - 1) / wanted),
                   runs = (count + run - 1) / run;
    uint32_t listed[ABUT_MAX_WORKERS] = {0}, total = 0;
    abut_share(tasks, list_runs, &(listing){list, context, out, listed, count, run, words}, runs, 1);
    for (size_t i = 0; i < runs; total += listed[i++]) {
        if (listed[i] == NONE)
            return NONE;
        memmove(out + (size_t)total * words, out + i * run * words, (size_t)listed[i] * words * sizeof *out);
    }
    return total;
}

bool abut_is_worth_tasks(const tasks *tasks, uint32_t size)
{
    return workers_of(tasks) > 1 && size >= LEAST_SHARED_INPUT;
}

typedef struct lone_loop {
    const tasks *tasks;
    loop_fn loop;
    const void *context;
    uint32_t count, grain;
} lone_loop;

static abut_status lead_lone_loop(void *context)
{
    const lone_loop *lone = context;
    abut_share(lone->tasks, lone->loop, lone->context, lone->count, lone->grain);
    return ABUT_OK;
}

void abut_share_alone(tasks *tasks, loop_fn loop, const void *context, uint32_t count, uint32_t grain)
{
    if (has_helpers(tasks))
        abut_share(tasks, loop, context, count, grain);
    else
        (void)abut_lead(tasks, LEAST_SHARED_WORK, lead_lone_loop,
                        &(lone_loop){tasks, loop, context, count, grain});
}
