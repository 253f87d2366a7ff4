// The built-in level: a large world at rest, in the middle of which balls are thrown about.
#include "builtin.h"
#include "random.h"
#include "terrain.h"

#include <math.h>

enum {
    FULL_CELLS = 250,
    FULL_SITES_X = 200,
    FULL_SITES_Z = 110,
    SITE_CYCLE = 11,  // of this many sites in a row,
    STATIC_SITES = 6, // this many have a static prop, and the rest a stack of crates
    BALLS = 3600,
    BALL_TICKS = 90 // that each lasts
};

// Metres.
static const float CELL = 2, CRATE_HALF = 0.4f, BALL_RADIUS = 0.25f;
static const float CLEARANCE = 0.02f;    // of a stack above the ground, which is flat between its vertices
static const float PLAYGROUND_HALF = 40; // the balls start within this of the origin

// Adds a body that stands square on the ground, with its origin this far above it.
static scene_body *stand(scene *stage, const terrain *ground, abut_body_type type, const double site[2],
                         double lift, scene_shape shape)
{
    const double x = site[0], z = site[1];
    const double slope_x = terrain_height(ground, x + 0.5, z) - terrain_height(ground, x - 0.5, z),
                 slope_z = terrain_height(ground, x, z + 0.5) - terrain_height(ground, x, z - 0.5),
                 up = 1 / sqrt(1 + slope_x * slope_x + slope_z * slope_z), scale = 1 / sqrt(2 + 2 * up);
    scene_body *body =
        scene_add_body(stage, type, x - lift * up * slope_x, terrain_height(ground, x, z) + lift * up,
                       z - lift * up * slope_z, shape);
    body->rotation[0] = (float)(-scale * up * slope_z);
    body->rotation[2] = (float)(scale * up * slope_x);
    body->rotation[3] = (float)(scale * (1 + up));
    return body;
}

static void add_props(scene *stage, const terrain *ground, uint32_t sites_x, uint32_t sites_z, uint64_t *seed)
{
    static const uint32_t stacks[SITE_CYCLE - STATIC_SITES] = {2, 1, 3, 2, 2};
    const scene_shape props[] = {scene_box(0.5f, 1.5f, 0.5f), scene_box(1, 0.5f, 0.7f), scene_ball(0.9f)};
    for (uint32_t i = 0; i < sites_x * sites_z; i++) {
        const uint32_t column = i % sites_x, row = i / sites_x, kind = i * 7 % SITE_CYCLE;
        double site[2];
        site[0] =
            ground->width * (((float)column + random_between(seed, 0.3f, 0.7f)) / (double)sites_x - 0.5);
        site[1] = ground->length * (((float)row + random_between(seed, 0.3f, 0.7f)) / (double)sites_z - 0.5);
        if (kind < STATIC_SITES) {
            stand(stage, ground, ABUT_STATIC, site, 0.4, props[kind % 3]);
            continue;
        }
        for (uint32_t level = 0; level < stacks[kind - STATIC_SITES]; level++)
            stand(stage, ground, ABUT_DYNAMIC, site, CLEARANCE + CRATE_HALF * (2.0 * level + 1),
                  scene_box(CRATE_HALF, CRATE_HALF, CRATE_HALF))
                ->mass = 10;
    }
}

static void add_balls(scene *stage, const terrain *ground, uint64_t *seed)
{
    const float half = fminf(PLAYGROUND_HALF, ground->length / 4);
    for (uint32_t tick = 0; tick < BALLS; tick++) {
        const double x = random_between(seed, -half, half), z = random_between(seed, -half, half);
        scene_body *ball = scene_add_body(stage, ABUT_DYNAMIC, x, terrain_height(ground, x, z) + 3, z,
                                          scene_ball(BALL_RADIUS));
        ball->late = true;
        ball->mass = 1;
        ball->velocity[0] = random_between(seed, -4, 4);
        ball->velocity[1] = -5;
        ball->velocity[2] = random_between(seed, -4, 4);
        const uint32_t body = stage->body_count - 1;
        scene_add_action(stage, (scene_action){.tick = tick, .body = body, .sets = SCENE_SPAWN});
        scene_add_action(stage,
                         (scene_action){.tick = tick + BALL_TICKS, .body = body, .sets = SCENE_REMOVE});
    }
}

scene builtin_level(uint32_t dimension, uint32_t cells)
{
    (void)dimension;
    uint64_t seed = 1;
    const terrain ground = {2 * CELL * (float)cells, CELL * (float)cells, CELL, 2, 170, 130};
    scene stage = scene_make(3);
    stage.sleep = true;
    terrain_add(&stage, &ground);
    add_props(&stage, &ground, FULL_SITES_X * cells / FULL_CELLS, FULL_SITES_Z * cells / FULL_CELLS, &seed);
    add_balls(&stage, &ground, &seed);
    return stage;
}
