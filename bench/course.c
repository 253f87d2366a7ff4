#include "course.h"
#include "fail.h"
#include "world/builtin.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

typedef struct plan {
    const char *name;
    scene (*make)(uint32_t dimension, uint32_t size);
    uint32_t quick_size;
    uint32_t size; // 0 means that of the built-in scene of this name
    uint32_t lead_in;
    schedule ticks;
    uint32_t dimension; // 0 for both
} plan;

enum {
    SMALL_PYRAMID_MANIFOLDS = 145,
    MILLION_PYRAMIDS = 1000000 / SMALL_PYRAMID_MANIFOLDS + 1,
    WIDE_FIELD_FACTOR = 10,
    QUICK_FIELD = 2
};

// When the lead-ins end, the drum has turned, the mixer's bodies are whirling, and the rain, the rocks, the
// shards and the last of the logs are landing.
static const plan plans[FAMILY_COUNT] = {
    [PYRAMID] = {"pyramid", builtin_pyramid, 12, 0, 0, {80, 11, 6}, 0},
    [FIELD] = {"field", builtin_field, QUICK_FIELD, 0, 0, {20, 9, 3}, 0},
    [TRAY] = {"tray", builtin_tray, 50, 0, 0, {60, 11, 6}, 0},
    [TUMBLER] = {"tumbler", builtin_tumbler, 60, 0, 120, {10, 12, 5}, 0},
    [RAIN] = {"rain", builtin_rain, 60, 0, 60, {5, 12, 3}, 0},
    [SMALL] = {"small", builtin_pyramid, 10, 10, 0, {120, MOST_REPETITIONS, 100}, 0},
    [WIDE_FIELD] = {"widefield", builtin_field, WIDE_FIELD_FACTOR *QUICK_FIELD, 0, 0, {20, 5, 2}, 0},
    [MILLION] = {"million", builtin_field, QUICK_FIELD, MILLION_PYRAMIDS, 0, {4, 3, 1}, 0},
    [LOGS] = {"logs", builtin_logs, 2, 0, 210, {5, 15, 10}, 3},
    [FINE_LOGS] = {"finelogs", builtin_fine_logs, 2, 0, 210, {5, 15, 10}, 3},
    [ROCKS] = {"rocks", builtin_rocks, 80, 0, 300, {5, 12, 7}, 3},
    [MIXER] = {"mixer", builtin_mixer, 200, 0, 240, {5, 12, 6}, 2},
    [SHARDS] = {"shards", builtin_shards, 60, 0, 270, {5, 15, 10}, 2},
    [LEVEL] = {"level", builtin_level, 25, 0, 0, {180, MOST_REPETITIONS, 40}, 3},
    [NET] = {"net", builtin_net, 6, 0, 0, {10, 9, 3}, 0},
    [RAGDOLLS] = {"ragdolls", builtin_ragdolls, 3, 0, 60, {5, 12, 6}, 0},
};

static const schedule quick_ticks = {2, 2, 2};

const char *family_name(family kind) { return plans[kind].name; }

bool family_has_dimension(family kind, uint32_t dimension)
{
    return plans[kind].dimension == 0 || plans[kind].dimension == dimension;
}

static uint32_t full_size(family kind, uint32_t dimension)
{
    if (kind == WIDE_FIELD)
        return WIDE_FIELD_FACTOR * full_size(FIELD, dimension);
    if (plans[kind].size)
        return plans[kind].size;
    char name[sizeof(course){0}.name];
    snprintf(name, sizeof name, "%s%ud", plans[kind].name, dimension);
    return builtin_find(name)->size;
}

static course make_course(family kind, uint32_t dimension, bool quick)
{
    course track = {.family = kind, .dimension = dimension};
    const plan *source = &plans[track.family];
    snprintf(track.name, sizeof track.name, "%s%ud", source->name, track.dimension);
    track.size = quick ? source->quick_size : full_size(track.family, track.dimension);
    track.lead_in = source->lead_in;
    track.ticks = quick ? quick_ticks : source->ticks;
    if (kind == LEVEL) // it must fall asleep first
        track.ticks.settle = source->ticks.settle;
    return track;
}

uint32_t list_courses(bool quick, course courses[MOST_COURSES])
{
    uint32_t count = 0;
    for (uint32_t dimension = 2; dimension <= 3; dimension++)
        for (family kind = 0; kind < FAMILY_COUNT; kind++)
            if (family_has_dimension(kind, dimension))
                courses[count++] = make_course(kind, dimension, quick);
    return count;
}

static void take_state(scene_body *body, world_body state, uint32_t dimension)
{
    memcpy(body->position, state.position, sizeof body->position);
    memcpy(body->velocity, state.velocity, sizeof body->velocity);
    memcpy(body->spin, state.spin, sizeof body->spin);
    if (dimension == 2)
        body->angle = atan2(state.rotation[1], state.rotation[0]);
    else
        memcpy(body->rotation, state.rotation, sizeof body->rotation);
}

// Takes `coarse` over, and gives the fine logs with the states of its bodies.
static scene refine_terrain(const course *track, scene coarse)
{
    scene fine = plans[FINE_LOGS].make(track->dimension, track->size);
    memcpy(fine.bodies, coarse.bodies, fine.body_count * sizeof *fine.bodies);
    scene_free(&coarse);
    return fine;
}

// Piles are chaotic, so contenders that each made their own would be timed on different ones. The fine
// logs take their lead-in on the coarse terrain, so that the two scenes differ only in their cells.
scene course_scene(const course *track)
{
    scene stage =
        plans[track->family == FINE_LOGS ? LOGS : track->family].make(track->dimension, track->size);
    stage.sleep &= track->family != RAGDOLLS;
    scene_error error;
    world *run = world_create(&stage, NULL, &error);
    if (!run)
        FAIL("%s: %s", track->name, error.text);
    while (world_ticks(run) < track->lead_in)
        if (world_tick(run, 0) != ABUT_OK)
            FAIL("%s, tick %u: %s", track->name, world_ticks(run), abut_error(world_solver(run)));

    for (uint32_t index = 0; index < stage.body_count; index++) {
        stage.bodies[index].mass = world_read_mass(run, index).mass;
        if (!stage.bodies[index].late)
            take_state(&stage.bodies[index], world_read_body(run, index), stage.dimension);
    }
    world_destroy(run);
    return track->family == FINE_LOGS ? refine_terrain(track, stage) : stage;
}

bool course_has_lost(const course *track, const double position[3])
{
    const double lowest_ground = -1; // m; no trough of the logs' terrain is this deep
    double x = position[0], y = position[1];
    if (track->family == MIXER)
        return hypot(x, y) > BUILTIN_MIXER_RADIUS;
    if (track->family == SHARDS && y < BUILTIN_BIN_HEIGHT && fabs(x) > BUILTIN_BIN_WIDTH / 2.0)
        return true;
    return family_in(track->family, GEOMETRY_FAMILIES) && y < lowest_ground;
}
