// The thread pool.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include "pool/pool.h"

#include <stdatomic.h>
#include <time.h>

// The library keeps this type to itself, so a test may define its own.
struct abut_work {
    atomic_uint arrived, finished;
    unsigned party;
};

static void nap(long milliseconds) { nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL); }

static void count(abut_work *work) { work->finished++; }

// Finishes only if the whole party is in it at once.
static void meet(abut_work *work)
{
    work->arrived++;
    for (int naps = 0; naps < 10000 && work->arrived < work->party; naps++)
        nap(1);
    work->finished += work->arrived == work->party;
}

TEST(every_task_has_run_once_when_the_call_returns)
{
    for (uint32_t thread_count = 1; thread_count <= 4; thread_count++) {
        pool *threads = pool_create(thread_count);
        for (uint32_t call = 0; call < 2000; call++) {
            abut_work work = {0};
            pool_run_tasks(threads, count, &work, call % 9);
            assert_int_equal(work.finished, call % 9);
        }
        pool_destroy(threads);
    }
}

TEST(tasks_run_at_once_even_after_the_workers_have_slept)
{
    pool *threads = pool_create(3);
    for (int call = 0; call < 3; call++) {
        abut_work work = {.party = 3};
        pool_run_tasks(threads, meet, &work, 3);
        assert_int_equal(work.finished, 3);
        nap(50);
    }
    pool_destroy(threads);
}

TEST(a_thread_count_out_of_range_gives_no_pool)
{
    assert_null(pool_create(0));
    assert_null(pool_create(ABUT_MAX_WORKERS + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_has_run_once_when_the_call_returns),
        cmocka_unit_test(tasks_run_at_once_even_after_the_workers_have_slept),
        cmocka_unit_test(a_thread_count_out_of_range_gives_no_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
