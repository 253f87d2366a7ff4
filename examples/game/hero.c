// The hero is a kinematic cylinder. Shape casts find where it may go, and it is given the velocity that takes
// it there in the next tick.
#include "game.h"

#include <string.h>

#define HIGHEST_STEP 0.3f // m
#define LEVEL_COSINE 0.7f // of the steepest slope that it stands on

typedef struct walker {
    const abut_solver *solver;
    abut_shape shape;
    float position[3];
    // What the last cast met, if anything.
    entity met;
    float normal[3];
} walker;

// Goes as far along `way` as it can, and gives the fraction that that is.
static float advance(walker *hero, const float way[3])
{
    float fraction;
    const abut_casts cast = {.size = sizeof cast,
                             .flags = ABUT_SKIP_INITIAL_OVERLAP,
                             .shape.data = &hero->shape,
                             .position.data = hero->position,
                             .translation.data = way,
                             .margin.data = &(const float){SKIN}};
    const abut_filter others = {.size = sizeof others, .ignored = {&(const entity){HERO}, 0, ABUT_64_BIT}};
    const abut_hits hit = {.size = sizeof hit,
                           .fraction.data = &fraction,
                           .normal.data = hero->normal,
                           .id = {&hero->met, 0, ABUT_64_BIT}};
    check(hero->solver, abut_cast_shapes_in_world(hero->solver, &cast, &others, &hit, 1));
    for (int i = 0; i < 3; i++)
        hero->position[i] += fraction * way[i];
    return fraction;
}

// Takes the rest of the way along whatever it meets. That is a wall to it, however it leans.
static void slide(walker *hero, float x, float z)
{
    for (int turn = 0; turn < 3; turn++) {
        const float rest = 1 - advance(hero, (const float[]){x, 0, z});
        const float *normal = hero->normal, square = normal[0] * normal[0] + normal[2] * normal[2];
        if (!hero->met || square == 0)
            return;
        const float into = (x * normal[0] + z * normal[2]) / square;
        x = rest * (x - into * normal[0]);
        z = rest * (z - into * normal[2]);
    }
}

// Gives whether it then stands on something.
static bool descend(walker *hero, float depth)
{
    advance(hero, (const float[]){0, -depth, 0});
    return hero->met && hero->normal[1] >= LEVEL_COSINE;
}

// Going up, across and down again takes it over steps and slopes alike. If it finds no footing that way, it
// only goes across.
static bool walk_on_ground(walker *hero, float x, float z)
{
    const walker start = *hero;
    const float rise = HIGHEST_STEP * advance(hero, (const float[]){0, HIGHEST_STEP, 0});
    slide(hero, x, z);
    if (descend(hero, rise + HIGHEST_STEP))
        return true;
    *hero = start;
    slide(hero, x, z);
    return descend(hero, SKIN);
}

void move_hero(game *game, const float walk[2])
{
    progress *progress = &game->progress;
    const abut_tick *tick = &game->physics.tick;
    const pose *now = world_get(game->world, HERO, POSE);
    const solid *own = world_get(game->world, HERO_PREFAB, SOLID);
    walker hero = {game->physics.solver, own->shape, .position = {0}};
    memcpy(hero.position, now->position, sizeof hero.position);

    bool stands;
    if (progress->ground) {
        stands = walk_on_ground(&hero, walk[0] * tick->dt, walk[1] * tick->dt);
    } else {
        progress->fall_speed -= tick->gravity[1] * tick->dt;
        slide(&hero, walk[0] * tick->dt, walk[1] * tick->dt);
        stands = descend(&hero, progress->fall_speed * tick->dt);
    }
    progress->ground = stands ? hero.met : 0;
    progress->fall_speed = stands ? 0 : progress->fall_speed;

    // The casts saw the ground where it is now, so the hero must also keep up with it. They may also have
    // seen a body that has been despawned since the tick.
    const motion *ground =
        stands && world_exists(game->world, hero.met) ? world_get(game->world, hero.met, MOTION) : NULL;
    motion *next = world_get(game->world, HERO, MOTION);
    bool changes = false;
    for (int i = 0; i < 3; i++) {
        const float speed =
            (hero.position[i] - now->position[i]) / tick->dt + (ground ? ground->velocity[i] : 0);
        changes |= speed != next->velocity[i];
        next->velocity[i] = speed;
    }
    if (changes)
        physics_change(&game->physics, HERO);
}
