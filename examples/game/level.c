// The level: its terrain, its prefabs, and where everything starts.
#include "game.h"

enum {
    SAMPLES = 65,    // along each side of the terrain
    FOREST_SIDE = 20 // places along each side of the forest
};

#define CELL 2.0f                        // m
#define EDGE (-CELL * (SAMPLES - 1) / 2) // m, the terrain's least x and z
#define ROAD (-20.0f)                    // m, its z
#define TREAD 0.4f                       // m, of a step
#define WOOD 500.0f                      // kg/m³

static entity take_id(game *game, entity id) { return id ? id : game->progress.next_entity++; }

entity add_prefab(game *game, entity id, abut_body_type type, uint32_t surface, abut_shape shape,
                  float density)
{
    abut_solver *solver = game->physics.solver;
    solid made = {type, surface, shape, .mass.size = sizeof(abut_mass)};
    id = take_id(game, id);
    world_add_prefab(game->world, id);
    if (type == ABUT_DYNAMIC)
        check(solver, abut_compute_mass(solver, &shape, 1, density, &made.mass));
    world_set(game->world, id, SOLID, &made);
    return id;
}

entity spawn(game *game, entity id, entity prefab, float x, float y, float z)
{
    id = take_id(game, id);
    const solid *inherited = world_get(game->world, prefab, SOLID);
    const bool moves = inherited->type != ABUT_STATIC;
    world_spawn(game->world, id, prefab);
    world_set(game->world, id, POSE, &(pose){{x, y, z}, {0, 0, 0, 1}});
    if (moves)
        world_set(game->world, id, MOTION, &(motion){{0}, {0}});
    physics_change(&game->physics, id);
    return id;
}

abut_shape build_shape(game *game, const block *blocks, uint32_t count)
{
    abut_solver *solver = game->physics.solver;
    abut_shape boxes[STEPS], compound;
    expect(count <= STEPS, "no shape has more blocks than the stairs");
    for (uint32_t i = 0; i < count; i++)
        check(solver, abut3_create_box(solver, blocks[i].half, blocks[i].centre, NULL, &boxes[i]));
    const abut_children children = {.size = sizeof children, .shape.data = boxes};
    check(solver, abut_create_compound(solver, &children, count, &compound));
    for (uint32_t i = 0; i < count; i++)
        check(solver, abut_destroy_shape(solver, boxes[i]));
    return compound;
}

// Its origin is the middle of its underside.
static abut_shape build_box(game *game, float x, float y, float z)
{
    abut_shape box;
    check(game->physics.solver, abut3_create_box(game->physics.solver, (float[]){x / 2, y / 2, z / 2},
                                                 (float[]){0, y / 2, 0}, NULL, &box));
    return box;
}

static abut_shape build_post(game *game, float radius, float height)
{
    abut_shape post;
    check(game->physics.solver, abut3_create_cylinder(game->physics.solver, (float[]){0, 0, 0},
                                                      (float[]){0, height, 0}, radius, &post));
    return post;
}

// Spawns the only one of its kind.
static entity place(game *game, entity id, abut_body_type type, uint32_t surface, abut_shape shape, float x,
                    float y, float z)
{
    return spawn(game, id, add_prefab(game, 0, type, surface, shape, 0), x, y, z);
}

static float height_at(float x, float z)
{
    // The hero's hill, the hump in the road, and two hills in the forest.
    static const struct {
        float x, z, radius, height;
    } hills[] = {{-12, 0, 10, 2}, {-36, ROAD, 8, 0.5f}, {-20, 36, 24, 3}, {24, 40, 20, 2}};
    float height = 0;
    for (size_t i = 0; i < sizeof hills / sizeof *hills; i++) {
        const float u = (x - hills[i].x) / hills[i].radius, v = (z - hills[i].z) / hills[i].radius;
        const float inside = fmaxf(1 - u * u - v * v, 0);
        height += hills[i].height * inside * inside;
    }
    return height;
}

static abut_shape build_terrain(game *game)
{
    static float samples[SAMPLES][SAMPLES];
    for (int j = 0; j < SAMPLES; j++)
        for (int i = 0; i < SAMPLES; i++)
            samples[j][i] = height_at(EDGE + CELL * (float)i, EDGE + CELL * (float)j);
    const abut_heights heights = {sizeof heights, SAMPLES, SAMPLES, CELL, CELL, .height.data = samples};
    abut_cooker *cooker;
    abut_cooked cooked;
    abut_shape terrain;
    check(NULL, abut_create_cooker(NULL, &cooker));
    if (abut3_cook_heights(cooker, &heights, &cooked) != ABUT_OK)
        expect(false, abut_cooker_error(cooker));
    check(game->physics.solver,
          abut_create_cooked(game->physics.solver, cooked.bytes, cooked.length, &terrain));
    abut_destroy_cooker(cooker);
    return terrain;
}

// The stairs rise from x = 0 to 4. The lift is from there to 6, and the deck from there to 10.
static void build_tower(game *game, entity crate)
{
    block steps[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const float front = TREAD * (float)i;
        steps[i] =
            (block){{(4 - front) / 2, STEP_RISE / 2, 1}, {(4 + front) / 2, STEP_RISE * ((float)i + 0.5f), 0}};
    }
    place(game, 0, ABUT_STATIC, SCENERY, build_shape(game, steps, STEPS), 0, 0, 0);
    const block floor = {{1, 0.1f, 1}, {0, -0.1f, 0}};
    place(game, LIFT, ABUT_KINEMATIC, SCENERY, build_shape(game, &floor, 1), 5, LANDING, 0);
    place(game, LIFT_CALL, ABUT_STATIC, TRIGGER, build_box(game, 0.4f, 1, 2), 5.3f, LANDING, 0);
    const entity deck = place(game, 0, ABUT_STATIC, SCENERY, build_box(game, 4, DECK, 2), 8, 0, 0);
    place(game, COIN, ABUT_STATIC, TRIGGER, build_post(game, 0.2f, 0.05f), 8, DECK + 1, 0);

    const drive unused = {.lower = -INFINITY, .upper = INFINITY};
    world_set(
        game->world, spawn(game, PRIZE, crate, 8, 3, 2), JOINT,
        &(joint){deck, ABUT_BALL, {0, 4, 2}, {0, 1, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, unused, unused, unused});
}

// Most places have a tree. The props are dropped on the others, and soon fall asleep.
static void build_forest(game *game, entity table, entity crate)
{
    const entity tree = add_prefab(game, 0, ABUT_STATIC, SCENERY, build_post(game, 0.3f, 6), 0);
    for (int i = 0; i < FOREST_SIDE * FOREST_SIDE; i++) {
        const int column = i % FOREST_SIDE, row = i / FOREST_SIDE;
        const float x = 4.7f * (float)column - 45, z = 2.3f * (float)row + 14;
        const entity prefab = i % 7 ? tree : i % 3 ? crate : table;
        spawn(game, 0, prefab, x, height_at(x, z) + (prefab == tree ? -0.2f : 0.2f), z);
    }
}

static void build_props(game *game)
{
    const block top_and_legs[] = {{{0.8f, 0.02f, 0.5f}, {0, 0.74f, 0}},
                                  {{0.04f, 0.36f, 0.04f}, {-0.7f, 0.36f, -0.4f}},
                                  {{0.04f, 0.36f, 0.04f}, {-0.7f, 0.36f, 0.4f}},
                                  {{0.04f, 0.36f, 0.04f}, {0.7f, 0.36f, -0.4f}},
                                  {{0.04f, 0.36f, 0.04f}, {0.7f, 0.36f, 0.4f}}};
    const entity table = add_prefab(game, 0, ABUT_DYNAMIC, PROP, build_shape(game, top_and_legs, 5), WOOD),
                 crate =
                     add_prefab(game, 0, ABUT_DYNAMIC, PROP, build_box(game, 0.8f, 0.8f, 0.8f), WOOD / 20);
    build_tower(game, crate);
    build_forest(game, table, crate);
    spawn(game, TARGET, table, 15.5f, 0, 0);
    for (int i = 0; i < 3; i++)
        spawn(game, i == 2 ? TOP_CRATE : 0, crate, 28, 0.8f * (float)i, ROAD - 4.4f);

    abut_shape ball;
    check(game->physics.solver, abut3_create_sphere(game->physics.solver, NULL, 0.15f, &ball));
    add_prefab(game, BALL_PREFAB, ABUT_DYNAMIC, BALL, ball, WOOD);
}

void open_game(game *game)
{
    *game = (struct game){.world = world_create(), .progress.next_entity = FIRST_UNNAMED};
    physics_open(&game->physics, game->world);
    abut_surface *surfaces = game->physics.surfaces;
    for (uint32_t i = SCENERY; i <= TRIGGER; i++)
        surfaces[i].category = 1U << i;
    surfaces[BALL].rolling_resistance = 0.05f;
    surfaces[TRIGGER].sensor = 1;
    surfaces[TRIGGER].mask = 1U << PLAYER;

    place(game, 0, ABUT_STATIC, SCENERY, build_terrain(game), EDGE, 0, EDGE);
    build_props(game);
    add_prefab(game, HERO_PREFAB, ABUT_KINEMATIC, PLAYER, build_post(game, HERO_RADIUS, HERO_HEIGHT), 0);
    spawn(game, HERO, HERO_PREFAB, -9, 3, 0.3f);
    place(game, GATE, ABUT_STATIC, TRIGGER, build_box(game, 0.2f, 3, 6), 0, 0, ROAD);
    build_car(game, -56, ROAD);
}

void close_game(game *game)
{
    physics_close(&game->physics);
    world_destroy(game->world);
}
