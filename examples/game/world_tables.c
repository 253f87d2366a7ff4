// The world, as the least that can be called an archetype ECS. An entity moves to another table when it gains
// or loses a component, and the last of its old table takes its place.
#include "world.h"

#include "../check.h"

#include <string.h>

enum {
    MAX_TABLES = 64,
    IS_PREFAB = 1 << COMPONENTS // in a type, whose other bits are its components
};

// Its arrays are never longer than it has needed, so that a sanitizer sees a read past their end.
typedef struct archetype {
    uint32_t type, count, capacity;
    entity prefab, *entities;
    char *columns[COMPONENTS];
} archetype;

typedef struct location {
    archetype *table; // null if the entity does not exist
    uint32_t row;
} location;

struct world {
    archetype tables[MAX_TABLES];
    uint32_t table_count;
    location locations[MAX_ENTITIES];
};

static uint32_t bit(component which) { return 1U << which; }

static size_t index_of(entity id)
{
    expect(id - FIRST_ENTITY < MAX_ENTITIES, "the entity's id is in range");
    return (size_t)(id - FIRST_ENTITY);
}

static void *resize(void *array, size_t bytes)
{
    void *resized = realloc(array, bytes);
    expect(resized, "there is memory for a table");
    return resized;
}

static char *cell(location at, component which)
{
    char *column = at.table ? at.table->columns[which] : NULL;
    return column ? column + at.row * component_sizes[which] : NULL;
}

static void copy_row(location to, location from)
{
    for (component which = 0; which < COMPONENTS; which++) {
        char *target = cell(to, which), *source = cell(from, which);
        if (target && source)
            memmove(target, source, component_sizes[which]);
    }
}

static location add_row(world *world, entity id, uint32_t type, entity prefab)
{
    archetype *to = world->tables, *const end = to + world->table_count;
    while (to < end && (to->type != type || to->prefab != prefab))
        to++;
    if (to == end) {
        expect(world->table_count++ < MAX_TABLES, "there is room for another table");
        *to = (archetype){.type = type, .prefab = prefab};
    }
    if (to->count == to->capacity) {
        to->entities = resize(to->entities, ++to->capacity * sizeof id);
        for (component which = 0; which < COMPONENTS; which++)
            if (type & bit(which) && component_sizes[which])
                to->columns[which] = resize(to->columns[which], to->capacity * component_sizes[which]);
    }
    to->entities[to->count] = id;
    return (location){to, to->count++};
}

static void change_type(world *world, entity id, uint32_t added, uint32_t removed)
{
    const location from = world->locations[index_of(id)];
    expect(from.table, "the entity exists");
    const uint32_t type = (from.table->type | added) & ~removed;
    if (type == from.table->type)
        return;
    const location to = add_row(world, id, type, from.table->prefab);
    copy_row(to, from);
    world_despawn(world, id);
    world->locations[index_of(id)] = to;
}

world *world_create(void)
{
    world *made = calloc(1, sizeof *made);
    expect(made, "there is memory for a world");
    return made;
}

void world_destroy(world *world)
{
    for (archetype *own = world->tables; own < world->tables + world->table_count; own++) {
        free(own->entities);
        for (component which = 0; which < COMPONENTS; which++)
            free(own->columns[which]);
    }
    free(world);
}

void world_add_prefab(world *world, entity id)
{
    world->locations[index_of(id)] = add_row(world, id, IS_PREFAB, 0);
}

void world_spawn(world *world, entity id, entity prefab)
{
    world->locations[index_of(id)] = add_row(world, id, 0, prefab);
}

void world_despawn(world *world, entity id)
{
    const location gap = world->locations[index_of(id)], last = {gap.table, --gap.table->count};
    const entity moved = gap.table->entities[gap.row] = gap.table->entities[last.row];
    copy_row(gap, last);
    world->locations[index_of(moved)] = gap;
    world->locations[index_of(id)].table = NULL;
}

bool world_exists(const world *world, entity id) { return world->locations[index_of(id)].table; }

void *world_get(const world *world, entity id, component which)
{
    return cell(world->locations[index_of(id)], which);
}

void world_set(world *world, entity id, component which, const void *value)
{
    change_type(world, id, bit(which), 0);
    char *target = world_get(world, id, which);
    if (target)
        memcpy(target, value, component_sizes[which]);
}

void world_unset(world *world, entity id, component which) { change_type(world, id, 0, bit(which)); }

void world_unset_all(world *world, component which)
{
    for (archetype *own = world->tables; own < world->tables + world->table_count; own++)
        while (own->type & bit(which) && own->count > 0)
            world_unset(world, own->entities[0], which);
}

void world_each(world *world, component with, table_fn *visit, void *context)
{
    for (const archetype *own = world->tables; own < world->tables + world->table_count; own++) {
        if (!(own->type & bit(with)) || own->type & IS_PREFAB || own->count == 0)
            continue;
        table found = {.count = own->count, .entities = own->entities, .prefab = own->prefab};
        for (component which = 0; which < COMPONENTS; which++) {
            found.owns[which] = own->type & bit(which);
            found.columns[which] = found.owns[which] || !own->prefab ? own->columns[which]
                                                                     : world_get(world, own->prefab, which);
        }
        visit(context, &found);
    }
}
