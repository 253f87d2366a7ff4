// What running a scene and playing a recording both need.
#define _POSIX_C_SOURCE 200809L
#include "command.h"
#include "pool/pool.h"

#include <stdlib.h>
#include <sys/stat.h>

bool is_same_file(const char *one, const char *other)
{
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_ino != 0 &&
           first.st_ino == second.st_ino && first.st_dev == second.st_dev;
}

static int compare_times(const void *left, const void *right)
{
    float one = *(const float *)left, other = *(const float *)right;
    return (one > other) - (one < other);
}

float median_of(float *times, uint32_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    return (times[count / 2] + times[(count - 1) / 2]) / 2;
}

const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

exit_status start_threads(const request *wanted, abut_options *options)
{
    *options = (abut_options){.size = sizeof *options, .backend = wanted->backend};
    if (wanted->threads == 1)
        return EXIT_DONE;
    options->workers = wanted->threads;
    options->run_tasks = pool_run_tasks;
    options->task_user = pool_create(wanted->threads);
    return options->task_user
               ? EXIT_DONE
               : complain(EXIT_RUN_FAILED, "cannot start %u threads", (unsigned)wanted->threads);
}
