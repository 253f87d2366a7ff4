// cmocka, and what the tests of the tools add to it.
#ifndef ABUT_TESTS_TOOLS_CHECK_H
#define ABUT_TESTS_TOOLS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "world/array.h"
#include "world/world.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))

static inline world *start(const scene *stage, abut_backend backend)
{
    scene_error error;
    world *run = world_create(stage, &(abut_options){.backend = backend}, &error);
    if (!run)
        fail_msg("%s", error.text);
    return run;
}

static inline void run_for(world *run, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        if (world_tick(run, 0) != ABUT_OK)
            fail_msg("tick %u: %s", (unsigned)world_ticks(run), abut_error(world_solver(run)));
    }
}

static inline void finish(world *run, scene *stage)
{
    world_destroy(run);
    scene_free(stage);
}

#endif
