// All that the game asks of an archetype ECS. world_flecs.c answers with flecs, and world_tables.c with a few
// arrays of its own.
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include "components.h"

#include <stdbool.h>

// The game numbers its entities itself. Abut's results depend on the order of the ids, so a frame that is
// played again must spawn the same ones, which an ECS that recycles ids does not promise.
typedef uint64_t entity;

enum {
    FIRST_ENTITY = 4096, // flecs keeps low ids for itself
    MAX_ENTITIES = 1024
};

typedef struct world world;

// Entities that have the same components and the same prefab.
typedef struct table {
    uint32_t count;
    const entity *entities;
    entity prefab;             // or 0
    bool owns[COMPONENTS];     // false for a component that they lack or inherit
    char *columns[COMPONENTS]; // an array if it is owned, one value if it is inherited, and otherwise null
} table;

typedef void table_fn(void *context, const table *table);

world *world_create(void);
void world_destroy(world *world);

// A prefab holds components for others to inherit, and is in no table that world_each visits.
void world_add_prefab(world *world, entity id);
void world_spawn(world *world, entity id, entity prefab);
void world_despawn(world *world, entity id);
bool world_exists(const world *world, entity id);

// The entity's own component, or null. The pointer lasts until an entity gains or loses a component.
void *world_get(const world *world, entity id, component which);
// `value` is null for a tag.
void world_set(world *world, entity id, component which, const void *value);
void world_unset(world *world, entity id, component which);
void world_unset_all(world *world, component which);

// Visits the tables that own a component. `visit` must not add or remove any.
void world_each(world *world, component with, table_fn *visit, void *context);

#endif
