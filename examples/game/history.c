// Rollback. The game copies its components, tags included, and Abut keeps a checkpoint of its own state.
#include "game.h"

#include <string.h>

static void save_table(void *context, const table *table)
{
    saved_game *saved = context;
    for (uint32_t row = 0; row < table->count; row++) {
        saved_entity *own = &saved->entities[table->entities[row] - FIRST_ENTITY];
        own->exists = true;
        own->prefab = table->prefab;
        for (component which = 0; which < COMPONENTS; which++) {
            const size_t size = component_sizes[which];
            own->owns[which] = table->owns[which];
            if (own->owns[which] && size)
                memcpy(own->values[which], table->columns[which] + row * size, size);
        }
    }
}

void save_game(game *game, saved_game *saved)
{
    saved->progress = game->progress;
    for (size_t i = 0; i < MAX_ENTITIES; i++)
        saved->entities[i].exists = false;
    world_each(game->world, POSE, save_table, saved);
    check(game->physics.solver, abut_save_checkpoint(game->physics.solver, game->progress.frame, 1));
}

// Abut needs to be told nothing more: the checkpoint undoes the spawns and the removals too.
void restore_game(game *game, const saved_game *saved)
{
    check(game->physics.solver, abut_restore_checkpoint(game->physics.solver, saved->progress.frame));
    for (entity id = saved->progress.next_entity; id < game->progress.next_entity; id++)
        if (world_exists(game->world, id))
            world_despawn(game->world, id);
    game->progress = saved->progress;
    for (entity id = FIRST_ENTITY; id < game->progress.next_entity; id++) {
        const saved_entity *own = &saved->entities[id - FIRST_ENTITY];
        if (own->exists && !world_exists(game->world, id))
            world_spawn(game->world, id, own->prefab);
        for (component which = 0; own->exists && which < COMPONENTS; which++)
            if (own->owns[which])
                world_set(game->world, id, which, component_sizes[which] ? own->values[which] : NULL);
            else
                world_unset(game->world, id, which);
    }
}

// A sum of FNV-1a hashes, one for each entity.
static void hash_table(void *context, const table *table)
{
    uint64_t *sum = context;
    for (uint32_t row = 0; row < table->count; row++) {
        uint64_t hash = UINT64_C(0xcbf29ce484222325) ^ table->entities[row];
        for (component which = POSE; which <= MOTION; which++)
            for (size_t i = 0, size = component_sizes[which]; table->owns[which] && i < size; i++)
                hash = (hash ^ (uint8_t)table->columns[which][row * size + i]) * UINT64_C(0x100000001b3);
        *sum += hash;
    }
}

uint64_t hash_game(game *game)
{
    uint64_t sum = 0;
    world_each(game->world, POSE, hash_table, &sum);
    return sum;
}
