// Trials that run a scene in a world. The world's own arithmetic stays in the plain mode.
#include "scenes.h"
#include "trial.h"
#include "world/builtin.h"
#include "world/world.h"

#include <stdlib.h>

enum {
    SNAPSHOT_PERIOD = 30 // ticks
};

static void pass_through_snapshot(abut_solver *solver)
{
    size_t bytes = 0;
    SUCCEED(abut_save(solver, NULL, 0, &bytes));
    uint8_t *buffer = malloc(bytes);
    REQUIRE(buffer != NULL);
    SUCCEED(abut_save(solver, buffer, bytes, &bytes));
    SUCCEED(abut_clear(solver));
    SUCCEED(abut_restore(solver, buffer, bytes));
    free(buffer);
}

static void play(trial *run, scene stage, uint32_t ticks)
{
    scene_error error;
    world *engine = world_create(&stage, &(abut_options){.backend = run->backend}, &error);
    REQUIRE(engine != NULL);
    while (world_ticks(engine) < ticks) {
        SUCCEED(world_apply_due_actions(engine));
        mode_set(run->mode);
        SUCCEED(world_run_stage(engine, ALL_REPORTS));
        trial_observe(run, world_solver(engine));
        if (world_ticks(engine) % SNAPSHOT_PERIOD == 0)
            pass_through_snapshot(world_solver(engine));
        REQUIRE(mode_is(run->mode));
        mode_set(MODE_PLAIN);

        const uint64_t bodies = world_hash(engine);
        trial_hash(run, &bodies, sizeof bodies);
    }
    world_destroy(engine);
    scene_free(&stage);
}

void trial_rain(trial *run) { play(run, golden_rain(run->dimension), 70); }

void trial_tumbler(trial *run) { play(run, builtin_tumbler(run->dimension, 18), 70); }

void trial_tray(trial *run) { play(run, builtin_tray(run->dimension, 80), 6); }

void trial_yard(trial *run) { play(run, golden_yard(run->dimension), 110); }

void trial_quarry(trial *run) { play(run, golden_quarry(run->dimension), 70); }

void trial_workshop(trial *run) { play(run, golden_workshop(run->dimension), 70); }
