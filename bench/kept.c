#include "kept.h"
#include "clock.h"
#include "fail.h"
#include "fed_field.h"
#include "world/array.h"
#include "world/builtin.h"
#include "world/world.h"
#include "yard.h"

#include <math.h>

enum {
    QUICK_DIVISOR = 100,
    QUICK_CELLS = 25,
    BALLS = 100,
    TURNS = 12,
    TICKS_A_TURN = 100, // even, since spawning adds and removes in turn
    LARGE_TICKS_A_TURN = 2,
    UNTIMED_TICKS = 8, // which fill the caches, and see the last turn's new crates stored
    CALM_TICKS = 120,
    LEVEL_LEAD_IN = 180,
    LEVEL_TICKS_A_TURN = 30,
    CHECKPOINTS = 8,
    PYRAMIDS = 2000, // of 145 manifolds each
    FIELD_SETTLING_TICKS = 4,
    FIELD_TURNS = 5
};

static uint32_t sized(const results *all, uint32_t full) { return all->quick ? full / QUICK_DIVISOR : full; }

static uint32_t turns(const results *all, uint32_t full) { return all->quick ? 1 : full; }

static void record(results *all, kept_case measured)
{
    if (all->kept_count == KEPT_COUNT)
        FAIL("kept: too many cases");
    all->kept[all->kept_count++] = measured;
}

static void check(const abut_solver *solver, abut_status status)
{
    if (status != ABUT_OK)
        FAIL("kept: %s", abut_error(solver));
}

static double snapshot_kilobytes(const abut_solver *solver)
{
    size_t bytes = 0;
    check(solver, abut_save(solver, NULL, 0, &bytes));
    return 1e-3 * (double)bytes;
}

static double mean_tick_us(yard *place, yard_job job, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < UNTIMED_TICKS && tick < ticks; tick++)
        yard_tick(place, job);
    const double start = thread_ms();
    for (uint32_t tick = 0; tick < ticks; tick++)
        yard_tick(place, job);
    return 1e3 * (thread_ms() - start) / ticks;
}

// Ticks of `place` that do a job, against plain ticks of `base`, which may be the same yard.
typedef struct comparison {
    const char *name;
    yard *place, *base;
    yard_job job;
    uint32_t ticks;
    double target;
} comparison;

// The two take turns, so that both meet the same machine.
static void compare(results *all, comparison of)
{
    kept_case best = {of.name, "µs", INFINITY, INFINITY, of.target};
    for (uint32_t turn = 0; turn < turns(all, TURNS); turn++) {
        best.base = fmin(best.base, mean_tick_us(of.base, YARD_PLAIN, of.ticks));
        best.cost = fmin(best.cost, mean_tick_us(of.place, of.job, of.ticks));
    }
    record(all, best);
}

static void race_sleepers(results *all)
{
    static const struct crowd {
        const char *name;
        uint32_t crates, balls;
        double target;
    } crowds[] = {{"100 awake bodies beside 30,000 sleepers, over the same alone", 30000, BALLS, 3},
                  {"100 awake bodies beside 300,000 sleepers, over the same alone", 300000, BALLS, 3},
                  {"One ball beside 80,000 sleepers, over the same alone", 80000, 1, 0}};
    for (const struct crowd *own = crowds; own < crowds + ARRAY_LENGTH(crowds); own++) {
        yard *crowded = yard_create(sized(all, own->crates), own->balls), *alone = yard_create(0, own->balls);
        compare(all, (comparison){own->name, crowded, alone, YARD_PLAIN, TICKS_A_TURN, own->target});
        yard_destroy(crowded);
        yard_destroy(alone);
    }
}

static void race_jobs(results *all)
{
    yard *mixed = yard_create(sized(all, 20000), BALLS), *asleep = yard_create(sized(all, 20000), 0),
         *awake = yard_create(0, sized(all, 20000));
    const comparison jobs[] = {
        {"One body added or removed in each tick, over none: 100 awake, 20,000 asleep", mixed, mixed,
         YARD_SPAWN, TICKS_A_TURN, 1.2},
        {"The same with all 20,000 asleep", asleep, asleep, YARD_SPAWN, TICKS_A_TURN, 1.2},
        {"A tick with one ground query, over one without: 100 awake, 20,000 asleep", mixed, mixed,
         YARD_GROUND, TICKS_A_TURN, 0},
        {"The same with all 20,000 awake", awake, awake, YARD_GROUND, LARGE_TICKS_A_TURN, 0}};
    for (size_t i = 0; i < ARRAY_LENGTH(jobs); i++)
        compare(all, jobs[i]);
    yard_destroy(mixed);
    yard_destroy(asleep);
    yard_destroy(awake);
}

static void race_spike(results *all)
{
    yard *calm = yard_create(sized(all, 400000), BALLS), *fresh = yard_create(0, BALLS);
    yard_remove_crates(calm);
    for (uint32_t tick = 0; tick < CALM_TICKS; tick++) {
        yard_tick(calm, YARD_PLAIN);
        yard_tick(fresh, YARD_PLAIN);
    }
    check(yard_solver(calm), abut_trim(yard_solver(calm)));
    compare(all, (comparison){"A tick after a spike of 400,000 bodies and `abut_trim`, over a fresh world's",
                              calm, fresh, YARD_PLAIN, TICKS_A_TURN, 2});
    record(all,
           (kept_case){"Its snapshot, over the fresh world's", "kB", snapshot_kilobytes(yard_solver(calm)),
                       snapshot_kilobytes(yard_solver(fresh)), 2});
    yard_destroy(calm);
    yard_destroy(fresh);
}

typedef struct rollback_times {
    double save, tick, restore;
} rollback_times;

// Each tick is saved, run, rolled back and run again, so a restore has one tick to undo. Gives mean µs.
static rollback_times time_rollbacks(world *run)
{
    abut_solver *solver = world_solver(run);
    const double scale = 1e3 / LEVEL_TICKS_A_TURN;
    rollback_times mean = {0};
    for (uint32_t tick = 0; tick < LEVEL_TICKS_A_TURN; tick++) {
        check(solver, world_apply_due_actions(run));
        const double start = wall_ms();
        check(solver, abut_save_checkpoint(solver, world_ticks(run), CHECKPOINTS));
        const double saved = wall_ms();
        check(solver, world_submit(run, 0));
        check(solver, abut_solve(solver));
        const double solved = wall_ms();
        check(solver, abut_restore_checkpoint(solver, world_ticks(run)));
        mean.restore += scale * (wall_ms() - solved);
        mean.tick += scale * (solved - saved);
        mean.save += scale * (saved - start);
        check(solver, world_run_stage(run, 0));
    }
    return mean;
}

static void race_checkpoints(results *all)
{
    scene stage = builtin_level(3, all->quick ? QUICK_CELLS : builtin_find("level3d")->size);
    scene_error error;
    world *run = world_create(&stage, NULL, &error);
    if (!run)
        FAIL("kept: %s", error.text);
    while (world_ticks(run) < LEVEL_LEAD_IN)
        check(world_solver(run), world_tick(run, 0));
    rollback_times best = {INFINITY, INFINITY, INFINITY};
    for (uint32_t turn = 0; turn < turns(all, TURNS); turn++) {
        const rollback_times mean = time_rollbacks(run);
        best = (rollback_times){fmin(best.save, mean.save), fmin(best.tick, mean.tick),
                                fmin(best.restore, mean.restore)};
    }
    record(all, (kept_case){"Eight checkpoints of `level3d`, over one snapshot", "kB",
                            1e-3 * (double)world_counters(run).checkpoint_bytes,
                            snapshot_kilobytes(world_solver(run)), 2});
    record(all, (kept_case){"Saving one, over a tick", "µs", best.save, best.tick, 2});
    record(all, (kept_case){"Restoring one, over a tick", "µs", best.restore, best.tick, 2});
    world_destroy(run);
    scene_free(&stage);
}

static void race_stages(results *all, const char *name, uint32_t axes, bool everywhere)
{
    feed how = {.axes = axes, .pyramids = sized(all, PYRAMIDS), .ids = true};
    fed_field *whole = fed_field_create(how, NULL);
    how.stages = true;
    how.jointed = everywhere ? how.pyramids : (how.pyramids + 9) / 10;
    fed_field *staged = fed_field_create(how, NULL);
    for (uint32_t tick = 0; tick < FIELD_SETTLING_TICKS; tick++) {
        (void)fed_field_tick(whole, 0);
        (void)fed_field_tick(staged, 0);
    }
    kept_case best = {name, "ms", INFINITY, INFINITY, 1.4};
    for (uint32_t turn = 0; turn < turns(all, FIELD_TURNS); turn++) {
        best.base = fmin(best.base, fed_field_tick(whole, 0));
        best.cost = fmin(best.cost, fed_field_tick(staged, 0));
    }
    record(all, best);
    fed_field_destroy(whole);
    fed_field_destroy(staged);
}

void race_kept(results *all)
{
    race_sleepers(all);
    race_jobs(all);
    race_spike(all);
    race_checkpoints(all);
    race_stages(all,
                "The stages one by one, over `abut_solve`: 290,000 awake manifolds in 2D, with a joint of "
                "the caller's on a tenth of the pyramids",
                2, false);
    race_stages(all, "The same in 3D", 3, false);
    race_stages(all, "The same in 2D, with such a joint on every pyramid", 2, true);
    race_stages(all, "The same in 3D, with such a joint on every pyramid", 3, true);
}
