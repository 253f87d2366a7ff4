// A character in a small level uses each query as a game would. It walks along a wall, looks for the ground,
// shoots, and sets off a blast. A door, which is not a body, is queried by name.
#include "check.h"

#include <abut/abut3.h>

enum {
    FLOOR,
    WALL,
    CRATE,
    FAR_CRATE,
    PLAYER,
    BODIES
};

// A body's surface is its layer, and its category is that bit.
enum {
    SCENERY,
    PROPS,
    LAYERS
};

#define SKIN 0.01f // m, that the character keeps from what it touches

typedef struct body {
    uint32_t type, layer;
    abut_shape shape;
    float position[3];
} body;

typedef struct hit {
    uint32_t result, id;
    float fraction, point[3], normal[3];
} hit;

static abut_solver *solver;

static abut_hits outputs_to(hit *hits)
{
    return (abut_hits){.size = sizeof(abut_hits),
                       .result = FIELD(hits, result),
                       .fraction = FIELD(hits, fraction),
                       .point = FIELD(hits, point),
                       .normal = FIELD(hits, normal),
                       .id = FIELD(hits, id)};
}

static abut_shape make_box(float x, float y, float z)
{
    abut_shape box;
    check(solver, abut3_create_box(solver, (const float[]){x, y, z}, NULL, NULL, &box));
    return box;
}

// The queries of the world see the bodies of the last tick that found its pairs.
static void run_tick(body *bodies)
{
    abut_surface layers[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        check(solver, abut_default_surface(solver, &layers[i], sizeof layers[i]));
        layers[i].category = 1U << i;
    }
    const abut_bodies in = {.size = sizeof in,
                            .type = FIELD(bodies, type),
                            .position = FIELD(bodies, position),
                            .shape = FIELD(bodies, shape),
                            .surface = FIELD(bodies, layer)};
    const abut_search search = {
        .size = sizeof search, .surfaces = layers, .surface_count = LAYERS, .surface_size = sizeof *layers};
    const abut_body_results out = {.size = sizeof out, .position = FIELD(bodies, position)};
    check(solver, abut_begin(solver, NULL));
    check(solver, abut_add_bodies(solver, &in, BODIES, NULL));
    check(solver, abut_find_pairs(solver, &search, NULL));
    check(solver, abut_solve(solver));
    check(solver, abut_read_bodies(solver, 0, &out, BODIES));
}

static const uint32_t player_id = PLAYER;
static const abut_filter not_the_player = {.size = sizeof(abut_filter),
                                           .ignored = {&player_id, 0, ABUT_SHARED}};

// Collide and slide: go as far as the cast does, and take the rest of the way along what it hit.
static void walk(body *player, float x, float y, float z)
{
    float way[3] = {x, y, z};
    hit met = {.result = ABUT_STRUCK};
    const abut_casts cast = {.size = sizeof cast,
                             .flags = ABUT_SKIP_INITIAL_OVERLAP,
                             .shape.data = &player->shape,
                             .position.data = player->position,
                             .translation.data = way,
                             .margin.data = &(const float){SKIN}};
    const abut_hits out = outputs_to(&met);
    for (int slide = 0; slide < 4 && met.result == ABUT_STRUCK; slide++) {
        check(solver, abut_cast_shapes_in_world(solver, &cast, &not_the_player, &out, 1));
        const float into = way[0] * met.normal[0] + way[1] * met.normal[1] + way[2] * met.normal[2];
        for (int i = 0; i < 3; i++) {
            player->position[i] += met.fraction * way[i];
            way[i] = (1 - met.fraction) * (way[i] - into * met.normal[i]);
        }
    }
}

// Three rays from the player's middle in one batch: at the ground, ahead, and at the sky.
static void look_around(const body *player)
{
    const float ways[3][3] = {{0, -2, 0}, {0, 0, 100}, {0, 100, 0}};
    const abut_rays rays = {
        .size = sizeof rays, .origin = {player->position, 0, ABUT_SHARED}, .translation.data = ways};
    hit hits[3];
    const abut_hits out = outputs_to(hits);
    check(solver, abut_cast_rays_in_world(solver, &rays, &not_the_player, &out, 3));
    expect(hits[0].result == ABUT_STRUCK && hits[0].id == FLOOR && hits[0].normal[1] > 0.7f,
           "the player is on the floor");
    expect(hits[1].result == ABUT_STRUCK && hits[1].id == CRATE, "the shot hits the nearer crate");
    expect(hits[2].result == ABUT_MISSED, "the sky is empty");
    printf("The shot hits body %u at z = %.2f m.\n", hits[1].id, hits[1].point[2]);
}

// A point with a margin is a sphere. The mask leaves the scenery out.
static void set_off_blast(const float centre[3], float radius)
{
    const abut_regions blast = {.size = sizeof blast, .position.data = centre, .margin.data = &radius};
    const abut_filter props = {.size = sizeof props, .mask.data = &(const uint32_t){1U << PROPS}};
    abut_overlap caught[BODIES];
    uint32_t count;
    check(solver, abut_find_overlaps(solver, &blast, &props, 1, caught, sizeof *caught, BODIES, &count));
    expect(count == 2 && caught[0].id == CRATE && caught[1].id == FAR_CRATE, "the blast catches both crates");
    printf("The blast catches %u props.\n", count);
}

// These need no tick, and no body.
static void query_by_name(const body *player)
{
    const abut_shape door_shape = make_box(0.05f, 1, 0.5f);
    const float door_at[3] = {0, 1, 4}, way[3] = {5, 0, 0};
    const abut_posed_shapes door = {.size = sizeof door, .shape.data = &door_shape, .position.data = door_at},
                            person = {.size = sizeof person,
                                      .shape.data = &player->shape,
                                      .position.data = player->position};

    float distance, handle[3];
    const abut_distances gap = {.size = sizeof gap, .distance.data = &distance, .point_a.data = handle};
    check(solver, abut_compute_distances(solver, &door, &person, 3, &gap, 1));
    expect_near(distance, player->position[0] - 0.35, 1e-4, "the distance to the door");
    printf("The door is in reach, at x = %.2f m.\n", handle[0]);

    hit met;
    const abut_hits out = outputs_to(&met);
    const abut_casts sliding = {
        .size = sizeof sliding, .shape = door.shape, .position = door.position, .translation.data = way};
    check(solver, abut_cast_shapes(solver, &sliding, &person, &out, 1));
    expect_near(5 * met.fraction, distance, 1e-4, "how far the door can slide");

    const abut_rays cursor = {
        .size = sizeof cursor, .origin.data = (const float[]){-3, 1.5f, 4}, .translation.data = way};
    check(solver, abut_cast_rays(solver, &cursor, &door, &out, 1));
    expect(met.result == ABUT_STRUCK && met.normal[0] == -1, "the cursor is on the door");
}

int main(void)
{
    check(NULL, abut3_create(NULL, &solver));
    abut_shape capsule;
    check(solver, abut3_create_capsule(solver, (const float[]){0, -0.6f, 0}, (const float[]){0, 0.6f, 0},
                                       0.3f, &capsule));
    const abut_shape crate = make_box(0.5f, 1, 0.5f);
    body bodies[BODIES] = {[FLOOR] = {ABUT_STATIC, SCENERY, make_box(50, 1, 50), {0, -1, 0}},
                           [WALL] = {ABUT_STATIC, SCENERY, make_box(1, 2, 20), {3, 2, 0}},
                           [CRATE] = {ABUT_DYNAMIC, PROPS, crate, {1.4f, 1, 10}},
                           [FAR_CRATE] = {ABUT_DYNAMIC, PROPS, crate, {1.4f, 1, 13}},
                           [PLAYER] = {ABUT_KINEMATIC, PROPS, capsule, {0, 1.5f, 0}}};
    body *player = &bodies[PLAYER];

    // The player falls, and heads into the wall at a slant.
    for (int tick = 0; tick < 80; tick++) {
        run_tick(bodies);
        walk(player, 0.05f, -0.1f, 0.05f);
    }
    expect_near(player->position[0], 2 - 0.3 - SKIN, 1e-4, "the player's x, by the wall");
    expect_near(player->position[1], 0.9 + SKIN, 1e-4, "the player's height");
    expect_near(player->position[2], 4, 1e-3, "how far the player slid");

    look_around(player);
    set_off_blast((const float[]){1.4f, 0.5f, 11}, 2);
    query_by_name(player);
    abut_destroy(solver);
    return 0;
}
