// The world, in flecs 4.
#include "world.h"

#include "../check.h"

#include <flecs.h>

struct world {
    ecs_world_t *ecs;
    ecs_entity_t ids[COMPONENTS];
    ecs_query_t *queries[COMPONENTS]; // each needs one component, and has a field for every one
};

world *world_create(void)
{
    world *made = calloc(1, sizeof *made);
    expect(made, "there is memory for a world");
    made->ecs = ecs_mini();
    for (int i = 0; i < COMPONENTS; i++) {
        const ecs_component_desc_t type = {
            .type = {.size = (ecs_size_t)component_sizes[i],
                     .alignment = i == JOINT ? _Alignof(joint) : _Alignof(float)}};
        made->ids[i] = component_sizes[i] ? ecs_component_init(made->ecs, &type) : ecs_new(made->ecs);
        ecs_add_pair(made->ecs, made->ids[i], EcsOnInstantiate, EcsInherit);
    }
    for (int with = 0; with < COMPONENTS; with++) {
        ecs_query_desc_t query = {.cache_kind = EcsQueryCacheAuto};
        for (int i = 0; i < COMPONENTS; i++)
            query.terms[i] = i == with ? (ecs_term_t){.id = made->ids[i], .src.id = EcsSelf}
                                       : (ecs_term_t){.id = made->ids[i], .oper = EcsOptional};
        made->queries[with] = ecs_query_init(made->ecs, &query);
    }
    return made;
}

void world_destroy(world *world)
{
    ecs_fini(world->ecs);
    free(world);
}

void world_add_prefab(world *world, entity id)
{
    ecs_make_alive(world->ecs, id);
    ecs_add_id(world->ecs, id, EcsPrefab);
}

void world_spawn(world *world, entity id, entity prefab)
{
    ecs_make_alive(world->ecs, id);
    if (prefab)
        ecs_add_pair(world->ecs, id, EcsIsA, prefab);
}

void world_despawn(world *world, entity id) { ecs_delete(world->ecs, id); }

bool world_exists(const world *world, entity id) { return ecs_is_alive(world->ecs, id); }

void *world_get(const world *world, entity id, component which)
{
    return ecs_get_mut_id(world->ecs, id, world->ids[which]);
}

void world_set(world *world, entity id, component which, const void *value)
{
    if (value)
        ecs_set_id(world->ecs, id, world->ids[which], component_sizes[which], value);
    else
        ecs_add_id(world->ecs, id, world->ids[which]);
}

void world_unset(world *world, entity id, component which)
{
    ecs_remove_id(world->ecs, id, world->ids[which]);
}

void world_unset_all(world *world, component which) { ecs_remove_all(world->ecs, world->ids[which]); }

void world_each(world *world, component with, table_fn *visit, void *context)
{
    for (ecs_iter_t it = ecs_query_iter(world->ecs, world->queries[with]); ecs_query_next(&it);) {
        table found = {.count = (uint32_t)it.count,
                       .entities = it.entities,
                       .prefab = ecs_get_target(world->ecs, it.entities[0], EcsIsA, 0)};
        for (int i = 0; i < COMPONENTS; i++) {
            const int8_t field = (int8_t)i;
            found.owns[i] = ecs_field_is_set(&it, field) && ecs_field_is_self(&it, field);
            found.columns[i] = component_sizes[i] ? ecs_field_w_size(&it, component_sizes[i], field) : NULL;
        }
        visit(context, &found);
    }
}
