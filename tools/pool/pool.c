// The library asks for tasks several times in a tick that may last 20 microseconds, and waking a thread
// takes longer than that. So workers spin for a while before they sleep, and the caller never waits for
// one to start: it runs whatever is unclaimed itself.
#define _POSIX_C_SOURCE 200809L
#include "pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    POLLS_A_YIELD = 256,        // the thread that is waited for may need this very core
    YIELDS_BEFORE_SLEEP = 16384 // about a frame, so a worker is still up after the broadphase
};

struct pool {
    atomic_uint unclaimed, unfinished; // tasks of the current call
    atomic_uint sleepers;
    atomic_bool stopping;
    abut_task_fn task; // valid for whoever holds a claim, as is `work`
    abut_work *work;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    uint32_t worker_count;
    pthread_t workers[ABUT_MAX_WORKERS];
};

static void run_unclaimed(pool *threads)
{
    unsigned left = atomic_load(&threads->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&threads->unclaimed, &left, left - 1))
            continue;
        threads->task(threads->work);
        atomic_fetch_sub(&threads->unfinished, 1);
        left = atomic_load(&threads->unclaimed);
    }
}

static bool is_needed(pool *threads)
{
    return atomic_load(&threads->unclaimed) > 0 || atomic_load(&threads->stopping);
}

static void wait_until_needed(pool *threads)
{
    for (uint32_t poll = 1; poll < POLLS_A_YIELD * YIELDS_BEFORE_SLEEP; poll++) {
        if (is_needed(threads))
            return;
        if (poll % POLLS_A_YIELD == 0)
            sched_yield();
    }
    // Counted before the last look, so a caller either sees a sleeper or has its tasks seen.
    pthread_mutex_lock(&threads->lock);
    atomic_fetch_add(&threads->sleepers, 1);
    if (!is_needed(threads))
        pthread_cond_wait(&threads->wake, &threads->lock);
    atomic_fetch_sub(&threads->sleepers, 1);
    pthread_mutex_unlock(&threads->lock);
}

static void wake_sleepers(pool *threads)
{
    if (atomic_load(&threads->sleepers) == 0)
        return;
    pthread_mutex_lock(&threads->lock);
    pthread_cond_broadcast(&threads->wake);
    pthread_mutex_unlock(&threads->lock);
}

static void *run_worker(void *user)
{
    pool *threads = user;
    while (!atomic_load(&threads->stopping)) {
        run_unclaimed(threads);
        wait_until_needed(threads);
    }
    return NULL;
}

pool *pool_create(uint32_t thread_count)
{
    pool *threads = thread_count >= 1 && thread_count <= ABUT_MAX_WORKERS ? calloc(1, sizeof *threads) : NULL;
    if (!threads)
        return NULL;
    pthread_mutex_init(&threads->lock, NULL);
    pthread_cond_init(&threads->wake, NULL);
    for (; threads->worker_count < thread_count - 1; threads->worker_count++) {
        if (pthread_create(&threads->workers[threads->worker_count], NULL, run_worker, threads) != 0) {
            pool_destroy(threads);
            return NULL;
        }
    }
    return threads;
}

void pool_destroy(pool *threads)
{
    if (!threads)
        return;
    atomic_store(&threads->stopping, true);
    wake_sleepers(threads);
    for (uint32_t i = 0; i < threads->worker_count; i++)
        pthread_join(threads->workers[i], NULL);
    pthread_cond_destroy(&threads->wake);
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}

void pool_run_tasks(void *user, abut_task_fn task, abut_work *work, uint32_t count)
{
    pool *threads = user;
    if (count == 0)
        return;
    threads->task = task;
    threads->work = work;
    atomic_store(&threads->unfinished, count - 1);
    atomic_store(&threads->unclaimed, count - 1);
    if (count > 1)
        wake_sleepers(threads);
    task(work);
    run_unclaimed(threads);
    for (uint32_t poll = 1; atomic_load(&threads->unfinished) > 0; poll++) {
        if (poll % POLLS_A_YIELD == 0)
            sched_yield();
    }
}
