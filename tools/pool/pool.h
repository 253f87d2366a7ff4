// A small thread pool for abut_options.run_tasks.
//
//     pool *threads = pool_create(4);
//     options.workers = 4, options.run_tasks = pool_run_tasks, options.task_user = threads;
#ifndef ABUT_TOOLS_POOL_H
#define ABUT_TOOLS_POOL_H

#include <abut/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pool pool;

// `thread_count` includes the caller's own, and is 1 to ABUT_MAX_WORKERS. Null if they cannot be started.
pool *pool_create(uint32_t thread_count);

// Null is allowed.
void pool_destroy(pool *threads);

// An abut_run_tasks_fn whose `user` is a pool. One thread at a time may call it.
void pool_run_tasks(void *user, abut_task_fn task, abut_work *work, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
