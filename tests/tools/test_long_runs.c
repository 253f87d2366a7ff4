// A built-in scene, named by the argument, for all of its ticks on every back end.
#include "check.h"
#include "world/builtin.h"

#include <math.h>

// Drums turn about z, and the terrain lies above y = 0, between walls.
static bool is_contained(const builtin *entry, const world_body *ground, const double position[3])
{
    if (entry->make != builtin_tumbler)
        return position[1] > 0;
    const float *turn = ground->rotation;
    double angle = entry->dimension == 2 ? atan2(turn[1], turn[0]) : 2 * atan2(turn[2], turn[3]);
    double x = cos(angle) * position[0] + sin(angle) * position[1];
    double y = cos(angle) * position[1] - sin(angle) * position[0];
    return fmax(fmax(fabs(x), fabs(y)), fabs(position[2])) < builtin_drum_half_width(entry->dimension);
}

static uint64_t run_and_check(const builtin *entry, const scene *stage, abut_backend backend)
{
    world *run = start(stage, backend);
    run_for(run, stage->ticks);
    world_body ground = world_read_body(run, 0);
    for (uint32_t id = 1; id < stage->body_count; id++) {
        world_body body = world_read_body(run, id);
        if (!is_contained(entry, &ground, body.position))
            fail_msg("body %u is at %g, %g, %g", (unsigned)id, body.position[0], body.position[1],
                     body.position[2]);
    }
    uint64_t hash = world_hash(run);
    world_destroy(run);
    return hash;
}

static void no_body_escapes_and_every_backend_gives_one_hash(void **state)
{
    const builtin *entry = builtin_find(*state);
    assert_non_null(entry);
    scene stage = builtin_make(entry);
    uint64_t hash = run_and_check(entry, &stage, ABUT_BACKEND_SCALAR);
    for (abut_backend backend = ABUT_BACKEND_SIMD4; abut_backend_name(backend); backend++) {
        if (abut_backend_lanes(backend) > 0)
            assert_int_equal(run_and_check(entry, &stage, backend), hash);
    }
    scene_free(&stage);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(no_body_escapes_and_every_backend_gives_one_hash,
                                  count > 1 ? arguments[1] : ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
