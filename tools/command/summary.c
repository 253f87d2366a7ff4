// What a run prints at its end, for a person or as JSON.
#include "command.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const stage_names[STAGE_COUNT] = {"input",   "pair table", "collide", "schedule",
                                                     "prepare", "solve",      "store",   "integrate"};

static void print_share(const char *label, double share, double whole, const char *meaning)
{
    if (whole > 0)
        printf("  %-12s%.1f%% %s\n", label, 100 * share / whole, meaning);
}

static void print_times(const run_result *result)
{
    double total_ms = 0;
    for (int i = 0; i < STAGE_COUNT; i++)
        total_ms += result->stage_ms[i];
    printf("  tick        %.4g ms median, %.4g ms slowest", result->median_ms, result->slowest_ms);
    if (result->last.manifolds > 0)
        printf(", %.0f ns a manifold", 1e6 * result->median_ms / result->last.manifolds);
    printf("\n  step        %.4g ms median, with the search for pairs", result->step_ms);
    printf("\n\n  mean ms a tick\n");
    for (int i = 0; i < STAGE_COUNT; i++)
        printf("    %-12s%9.4f %4.0f%%\n", stage_names[i], result->stage_ms[i] / result->ticks,
               total_ms > 0 ? 100 * result->stage_ms[i] / total_ms : 0);
    printf("    %-12s%9.4f  in the step, but not in the tick\n", "find pairs",
           result->search_ms / result->ticks);
}

void print_summary(const request *wanted, const scene *stage, const run_result *result)
{
    const abut_counters *last = &result->last;
    printf("%s: %" PRIu32 "D, %" PRIu32 " tick%s\n", wanted->source, stage->dimension, result->ticks,
           plural(result->ticks));
    printf("  back end    %s, %" PRIu32 " lane%s, %" PRIu32 " thread%s\n", abut_backend_name(last->backend),
           last->lanes, plural(last->lanes), wanted->threads, plural(wanted->threads));
    printf("  bodies      %" PRIu32 ", %" PRIu32 " awake\n", last->bodies, last->awake_bodies);
    printf("  manifolds   %" PRIu32 " from %" PRIu32 " pair%s, in %" PRIu32 " colour%s\n", last->manifolds,
           last->reports, plural(last->reports), last->colours, plural(last->colours));
    print_share("lane fill", result->solved_manifolds, result->solver_lanes,
                "of the solver's lanes held a manifold");
    print_share("match rate", result->matched_points, result->points, "of points were warm started");
    printf("  memory      %.2f MB at the peak\n", (double)last->peak_bytes / 1e6);
    printf("  hash        %016" PRIx64 "\n", result->hash);
    if (wanted->html)
        printf("  replay      %s\n", wanted->html);
    if (wanted->record)
        printf("  recording   %s\n", wanted->record);
    if (result->ticks > 0)
        print_times(result);
}

void print_json_summary(const request *wanted, const run_result *result)
{
    const abut_counters *last = &result->last;
    printf("{\"summary\": {\"backend\": \"%s\", \"lanes\": %" PRIu32 ", \"threads\": %" PRIu32 ", ",
           abut_backend_name(last->backend), last->lanes, wanted->threads);
    printf("\"ticks\": %" PRIu32 ", \"bodies\": %" PRIu32 ", \"manifolds\": %" PRIu32 ", ", result->ticks,
           last->bodies, last->manifolds);
    printf("\"median_ms\": %.9g, \"step_ms\": %.9g, ", result->median_ms, result->step_ms);
    printf("\"bytes\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"}}\n", last->peak_bytes, result->hash);
}
