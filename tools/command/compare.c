// abut compare: one scene on every back end.
#include "command.h"

#include <inttypes.h>
#include <stdio.h>

static void print_row(abut_backend backend, const run_result *result, const run_result *scalar)
{
    if (backend == ABUT_BACKEND_SCALAR)
        printf("%-8s  %5s  %10s  %8s  %s\n", "back end", "lanes", "median ms", "speed-up", "hash");
    printf("%-8s  %5" PRIu32 "  %10.4f  %7.2fx  %016" PRIx64 "\n", abut_backend_name(backend),
           result->last.lanes, result->median_ms,
           result->median_ms > 0 ? scalar->median_ms / result->median_ms : 1, result->hash);
}

void warn_of_omitted_backends(void)
{
    if (sizeof OMITTED_BACKENDS > 1)
        complain(EXIT_DONE, "this build leaves out %s; scripts/compare builds and compares every back end",
                 OMITTED_BACKENDS);
}

exit_status compare_backends(const request *wanted, const scene *stage)
{
    warn_of_omitted_backends();
    request one = *wanted;
    run_result scalar = {0};
    bool agree = true;
    for (one.backend = ABUT_BACKEND_SCALAR; abut_backend_name(one.backend); one.backend++) {
        if (abut_backend_lanes(one.backend) == 0)
            continue;
        run_result result;
        exit_status status = run_scene(&one, stage, &result);
        if (status != EXIT_DONE)
            return status;
        if (one.backend == ABUT_BACKEND_SCALAR)
            scalar = result;
        agree &= result.hash == scalar.hash;
        if (wanted->json)
            print_json_summary(&one, &result);
        else
            print_row(one.backend, &result, &scalar);
        fflush(stdout);
    }
    if (!agree)
        return complain(EXIT_RUN_FAILED, "the hashes differ, which is a bug in Abut");
    if (!wanted->json)
        puts("The hashes agree.");
    return EXIT_DONE;
}
