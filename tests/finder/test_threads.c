// The caller's tasks share the search, and do not show in its result.
#include "finding.h"
#include "pool/pool.h"

enum {
    BODIES = 1800,
    WORKERS = 3
};

typedef struct counted_pool {
    pool *threads;
    uint32_t calls;
} counted_pool;

static void run_counted(void *user, abut_task_fn task, abut_work *work, uint32_t count)
{
    counted_pool *own = user;
    own->calls++;
    pool_run_tasks(own->threads, task, work, count);
}

TEST(any_number_of_workers_finds_the_same_pairs)
{
    counted_pool tasks = {pool_create(WORKERS), 0};
    const abut_options options = {.workers = WORKERS, .run_tasks = run_counted, .task_user = &tasks};
    finding alone = {.rig = rig_create(r->axes, NULL, BODIES + 8)},
            shared = {.rig = rig_create(r->axes, &options, BODIES + 8)};
    rig_churn(alone.rig, seed_from(1), BODIES);
    rig_churn(shared.rig, seed_from(1), BODIES);
    for (uint32_t tick = 0; tick < 20; tick++) {
        run_found(&alone, 1);
        assert_ok(shared.rig, give_bodies(shared.rig));
        tasks.calls = 0;
        assert_ok(shared.rig, find_pairs(&shared));
        assert_true(tasks.calls > 0);
        assert_ok(shared.rig, end_tick(shared.rig));
        assert_int_equal(hash_pairs(alone.rig), hash_pairs(shared.rig));
        assert_int_equal(rig_hash(alone.rig), rig_hash(shared.rig));
    }
    rig_destroy(alone.rig);
    rig_destroy(shared.rig);
    pool_destroy(tasks.threads);
}
