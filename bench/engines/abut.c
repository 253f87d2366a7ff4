// Abut, driven by the sample world: its ordinary tick, and three ticks of other kinds.
#include "clock.h"
#include "engine.h"
#include "fail.h"
#include "pool/pool.h"
#include "world/array.h"

enum {
    GAME_REPORTS = ABUT_REPORT_IMPULSES | ABUT_REPORT_EVENTS,
    MOST_TICKS_TO_SLEEP = 600
};

typedef struct abut_run {
    simulation base;
    world *bodies;
    pool *threads;
    abut_event *events;
    float *impulses;
    double *positions; // these two take the results of a rehearsal
    float *motions;
    uint8_t *snapshot;
    uint32_t event_capacity, impulse_capacity, snapshot_capacity;
} abut_run;

static void check(const abut_run *run, abut_status status)
{
    if (status != ABUT_OK)
        FAIL("tick %u: %s", world_ticks(run->bodies), abut_error(world_solver(run->bodies)));
}

static void describe(char *text, size_t capacity) { snprintf(text, capacity, "Abut %s", abut_version()); }

static simulation *create(const scene *stage, engine_settings settings)
{
    abut_run *run = array_make(1, sizeof *run);
    abut_options options = {.size = sizeof options, .backend = settings.backend};
    if (settings.threads > 1) {
        run->threads = pool_create(settings.threads);
        if (!run->threads)
            FAIL("cannot start %u threads", settings.threads);
        options.workers = settings.threads;
        options.run_tasks = pool_run_tasks;
        options.task_user = run->threads;
    }
    scene_error error;
    run->base.stage = stage;
    run->bodies = world_create(stage, &options, &error);
    if (!run->bodies)
        FAIL("%s", error.text);
    return &run->base;
}

static void destroy(simulation *base)
{
    abut_run *run = (abut_run *)base;
    world_destroy(run->bodies);
    pool_destroy(run->threads);
    free(run->events);
    free(run->impulses);
    free(run->positions);
    free(run->motions);
    free(run->snapshot);
    free(run);
}

// What a game reads each tick: every event, and every contact's normal impulse.
static void read_reports(abut_run *run)
{
    const abut_solver *solver = world_solver(run->bodies);
    abut_counters counters = world_counters(run->bodies);
    ARRAY_RESERVE(run->events, run->event_capacity, counters.events);
    ARRAY_RESERVE(run->impulses, run->impulse_capacity, counters.reports);
    abut_reports reports = {.size = sizeof reports, .normal_impulse = {.data = run->impulses}};
    check(run, abut_read_events(solver, 0, run->events, sizeof *run->events, counters.events));
    check(run, abut_read_reports(solver, 0, &reports, counters.reports));
}

// The time since `start`, less the search for pairs.
static double stage_ms(const abut_run *run, double start)
{
    return wall_ms() - start - world_search_counters(run->bodies).search_ms;
}

static double tick(abut_run *run, uint32_t reports)
{
    check(run, world_apply_due_actions(run->bodies));
    double start = wall_ms();
    check(run, world_run_stage(run->bodies, reports));
    read_reports(run);
    return stage_ms(run, start);
}

static double step(simulation *base) { return tick((abut_run *)base, GAME_REPORTS); }

static contact_counts counted_step(simulation *base)
{
    abut_run *run = (abut_run *)base;
    tick(run, GAME_REPORTS | ABUT_REPORT_TIMES);
    contact_counts found = {.counters = world_counters(run->bodies)};
    found.manifolds = found.counters.manifolds;
    found.recycled_pairs = found.counters.recycled;
    found.points = found.counters.points;
    found.collide_ms = found.counters.collide_ms;
    found.bytes = found.counters.peak_bytes;
    found.finder_bytes = world_search_counters(run->bodies).bytes;

    // A composite pair counts as the pairs of its leaves.
    float *separations = run->impulses;
    uint32_t *flags = array_make(found.counters.reports, sizeof *flags);
    abut_reports reports = {
        .size = sizeof reports, .flags = {.data = flags}, .separation = {.data = separations}};
    check(run, abut_read_reports(world_solver(run->bodies), 0, &reports, found.counters.reports));
    for (uint32_t i = 0; i < found.counters.reports; i++) {
        if (flags[i] & ABUT_CONTACT_COMPOSITE)
            continue;
        found.pairs++;
        count_overlap(&found, separations[i]);
    }
    free(flags);
    return found;
}

static world_body read_body(simulation *base, uint32_t index)
{
    return world_read_body(((abut_run *)base)->bodies, index);
}

// A scene that never falls asleep is timed as it is, and so misses its target.
static simulation *create_asleep(const scene *stage, engine_settings settings)
{
    abut_run *run = (abut_run *)create(stage, settings);
    world_settings(run->bodies)->sleep = 1;
    do
        step(&run->base);
    while (world_counters(run->bodies).awake_bodies > 0 && world_ticks(run->bodies) < MOST_TICKS_TO_SLEEP);
    return &run->base;
}

static size_t reserve_snapshot(abut_run *run)
{
    size_t bytes = 0;
    check(run, abut_save(world_solver(run->bodies), NULL, 0, &bytes));
    ARRAY_RESERVE(run->snapshot, run->snapshot_capacity, bytes);
    return bytes;
}

static simulation *create_rehearsing(const scene *stage, engine_settings settings)
{
    abut_run *run = (abut_run *)create(stage, settings);
    run->positions = array_make(stage->body_count, sizeof(double[3]));
    run->motions = array_make(stage->body_count, sizeof(float[4 + 3 + 3]));
    return &run->base;
}

// The world's own arrays stay as they are.
static void read_aside(abut_run *run, uint32_t count)
{
    abut_body_results results = {.size = sizeof results,
                                 .position = {.data = run->positions, .format = ABUT_DOUBLE},
                                 .rotation = {.data = run->motions},
                                 .velocity = {.data = run->motions + 4 * (size_t)count},
                                 .spin = {.data = run->motions + 7 * (size_t)count}};
    check(run, abut_read_bodies(world_solver(run->bodies), 0, &results, count));
}

// Rehearses the next tick in a solver that has forgotten everything, and then takes it in earnest. Otherwise
// the scene would sag for want of its warm start, and no longer be the one that the steady ticks run.
static double measure_all_new(simulation *base)
{
    abut_run *run = (abut_run *)base;
    abut_solver *solver = world_solver(run->bodies);
    size_t bytes = reserve_snapshot(run);
    check(run, abut_save(solver, run->snapshot, bytes, &bytes));
    check(run, abut_clear(solver));
    check(run, world_apply_due_actions(run->bodies));

    double start = wall_ms();
    check(run, world_submit(run->bodies, GAME_REPORTS));
    check(run, abut_solve(solver));
    read_aside(run, base->stage->body_count);
    read_reports(run);
    double ms = stage_ms(run, start);

    check(run, abut_restore(solver, run->snapshot, bytes));
    check(run, world_run_stage(run->bodies, GAME_REPORTS));
    return ms;
}

static double measure_snapshot(simulation *base)
{
    abut_run *run = (abut_run *)base;
    abut_solver *solver = world_solver(run->bodies);
    step(base);
    size_t bytes = reserve_snapshot(run);

    double start = wall_ms();
    check(run, abut_save(solver, run->snapshot, bytes, &bytes));
    check(run, abut_restore(solver, run->snapshot, bytes));
    return wall_ms() - start;
}

#define ABUT_CALLS                                                                              \
    .profiled = true, .detailed = true, .describe = describe, .destroy = destroy, .step = step, \
    .counted_step = counted_step, .read_body = read_body

const engine abut_steady = {ABUT_CALLS, .name = "abut", .create = create};
const engine abut_asleep = {ABUT_CALLS, .name = "asleep", .create = create_asleep};
const engine abut_snapshot = {ABUT_CALLS, .name = "snapshot", .create = create, .measure = measure_snapshot};
const engine abut_all_new = {ABUT_CALLS, .name = "all-new", .create = create_rehearsing,
                             .measure = measure_all_new};
