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
} plan;

enum {
    SMALL_PYRAMID_MANIFOLDS = 145,
    MILLION_PYRAMIDS = 1000000 / SMALL_PYRAMID_MANIFOLDS + 1,
    WIDE_FIELD_FACTOR = 10,
    QUICK_FIELD = 2
};

// The drum has turned and the rain is landing when their lead-ins end.
static const plan plans[FAMILY_COUNT] = {
    [PYRAMID] = {"pyramid", builtin_pyramid, 12, 0, 0, {80, 11, 6}},
    [FIELD] = {"field", builtin_field, QUICK_FIELD, 0, 0, {20, 9, 3}},
    [TRAY] = {"tray", builtin_tray, 50, 0, 0, {60, 11, 6}},
    [TUMBLER] = {"tumbler", builtin_tumbler, 60, 0, 120, {10, 12, 5}},
    [RAIN] = {"rain", builtin_rain, 60, 0, 60, {5, 12, 3}},
    [SMALL] = {"small", builtin_pyramid, 10, 10, 0, {120, MOST_REPETITIONS, 100}},
    [WIDE_FIELD] = {"widefield", builtin_field, WIDE_FIELD_FACTOR *QUICK_FIELD, 0, 0, {20, 5, 2}},
    [MILLION] = {"million", builtin_field, QUICK_FIELD, MILLION_PYRAMIDS, 0, {4, 3, 1}},
};

static const schedule quick_ticks = {2, 2, 2};

const char *family_name(family kind) { return plans[kind].name; }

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

course course_at(uint32_t index, bool quick)
{
    course track = {.family = (family)(index % FAMILY_COUNT), .dimension = index < FAMILY_COUNT ? 2 : 3};
    const plan *source = &plans[track.family];
    snprintf(track.name, sizeof track.name, "%s%ud", source->name, track.dimension);
    track.size = quick ? source->quick_size : full_size(track.family, track.dimension);
    track.lead_in = source->lead_in;
    track.ticks = quick ? quick_ticks : source->ticks;
    return track;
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

// Piles are chaotic, so contenders that each made their own would be timed on different ones.
scene course_scene(const course *track)
{
    scene stage = plans[track->family].make(track->dimension, track->size);
    scene_error error;
    world *run = world_create(&stage, NULL, &error);
    if (!run)
        FAIL("%s: %s", track->name, error.text);
    while (world_ticks(run) < track->lead_in)
        if (world_tick(run, 0) != ABUT_OK)
            FAIL("%s, tick %u: %s", track->name, world_ticks(run), abut_error(world_solver(run)));

    for (uint32_t index = 0; index < stage.body_count; index++) {
        stage.bodies[index].mass = world_read_mass(run, index).mass;
        take_state(&stage.bodies[index], world_read_body(run, index), stage.dimension);
    }
    world_destroy(run);
    return stage;
}
