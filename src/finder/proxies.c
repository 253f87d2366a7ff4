#include "proxies.h"
#include "collide/hit_estimate.h"
#include "shapes/composite.h"
#include "tuning/limits.h"

#include <inttypes.h>

abut_status abut_reserve_proxies(const environment *env, finder *finder, uint32_t count)
{
    TRY(RESERVE(env, finder->proxies, count));
    TRY(RESERVE(env, finder->tags, count));
    TRY(RESERVE(env, finder->boxes, count));
    TRY(RESERVE(env, finder->loose, count));
    TRY(RESERVE(env, finder->slots, count));
    TRY(RESERVE(env, finder->marks, count));
    TRY(RESERVE(env, finder->live.index, count));
    return RESERVE(env, finder->due.index, count);
}

abut_status abut_add_proxy(const environment *env, finder *finder, uint64_t id, uint32_t *index)
{
    TRY(abut_reserve_ids(&finder->by_id, env, 1));
    if (finder->first_free) {
        *index = finder->first_free - 1;
        finder->first_free = finder->slots.items[*index];
    } else {
        TRY(abut_reserve_proxies(env, finder, finder->proxy_count + 1));
        *index = finder->proxy_count++;
    }
    put_id(&finder->by_id, id, *index);
    finder->proxies.items[*index] = (proxy){.id = id};
    finder->tags.items[*index] =
        (proxy_tag){.state = finder->tags.items[*index].state & PROXY_DUE, .row = NONE};
    make_due(finder, *index, PROXY_USED | PROXY_MOVED);
    return ABUT_OK;
}

void abut_end_proxy(finder *finder, uint32_t index)
{
    proxy_tag *tag = &finder->tags.items[index];
    ASSERT(tag->state & PROXY_USED);
    if (tag->state & PROXY_IN_TREE)
        abut_remove_proxy(&finder->trees[tree_of(tag->state)], finder->slots.items[index], true);
    abut_erase_id(&finder->by_id, finder->proxies.items[index].id);
    *tag = (proxy_tag){.state = tag->state & PROXY_DUE, .row = NONE};
    make_due(finder, index, PROXY_MOVED);
    finder->slots.items[index] = finder->first_free;
    finder->first_free = index + 1;
}

static shape_record describe_shape(const shape_table *shapes, abut_shape handle)
{
    const shape_entry *entry = entry_of(shapes, handle);
    const shape *own = entry->shape;
    boxed_shape boxed = {0};
    if (is_composite(own))
        box_composite(as_composite(own), &boxed);
    else
        shapes->geometry->box(own, &boxed);
    shape_record record = {.radius = own->radius,
                           .reach = own->reach,
                           .outer_radius = entry->outer_radius,
                           .thickness = thickness_of(own),
                           .digest = entry->digest,
                           .handle = handle,
                           .most_surface = is_composite(own) ? as_composite(own)->most_surface : 0};
    const uint32_t axes = shapes->env->dimension->axes;
    float edges[3][3] = {{0}};
    if (axes == 2)
        transform_point(2, &boxed.own, boxed.middle, record.middle);
    else
        transform_point(3, &boxed.own, boxed.middle, record.middle);
    for (uint32_t i = 0; i < axes; i++) {
        record.centre[i] = own->centre[i];
        for (uint32_t edge = 0; edge < axes; edge++)
            edges[edge][i] =
                (greater(boxed.half[edge], 0) + (boxed.radius - own->radius)) * boxed.own.axis[edge][i];
    }
    memcpy(record.axis0, edges[0], sizeof edges[0]);
    memcpy(record.axis1, edges[1], sizeof edges[1]);
    memcpy(record.axis2, edges[2], sizeof edges[2]);
    return record;
}

abut_status abut_check_collider(const finder_view *view, uint64_t id, collider given, bool has_table,
                                uint32_t surface_count)
{
    finder *finder = view->finder;
    const uint32_t entry = given.shape & SHAPE_INDEX;
    if (!is_shape(view->shapes, given.shape))
        return abut_fail(view->env, ABUT_BAD_ARGUMENT,
                         "abut_find_pairs: body %" PRIu64
                         " has the shape 0x%x, which is not a shape of this solver",
                         id, given.shape);
    TRY(RESERVE(view->env, finder->shapes, entry + 1));
    shape_record *record = &finder->shapes.items[entry];
    if (record->handle != given.shape || record->digest != entry_of(view->shapes, given.shape)->digest) {
        *record = describe_shape(view->shapes, given.shape);
        finder->most_thinness = greater(finder->most_thinness, 1 / record->thickness);
    }
    const uint64_t last = (uint64_t)given.surface + (has_table ? record->most_surface : 0);
    if (last < surface_count)
        return ABUT_OK;
    if (!has_table)
        return abut_fail(view->env, ABUT_BAD_ARGUMENT,
                         "abut_find_pairs: body %" PRIu64
                         " names surface %u, but abut_search.surfaces is null",
                         id, given.surface);
    return abut_fail(view->env, ABUT_BAD_ARGUMENT,
                     "abut_find_pairs: body %" PRIu64 " names surface %" PRIu64 ", but surface_count is %u",
                     id, last, surface_count);
}

void abut_set_collider(finder *finder, uint32_t index, collider given)
{
    const abut_surface *surfaces = finder->filters.surfaces.items + given.surface;
    const uint32_t more = more_surfaces(finder, given.shape);
    uint32_t flags = more ? PROXY_MANY_SURFACES : 0;
    float bounce = 0;
    for (uint32_t i = 0; i <= more; i++) {
        flags |= surfaces[i].sensor ? PROXY_SENSOR : 0U;
        if (!surfaces[i].sensor && in_range(surfaces[i].restitution, 0, MAX_RESTITUTION))
            bounce = greater(bounce, 1 + surfaces[i].restitution);
    }
    proxy_tag *tag = &finder->tags.items[index];
    tag->shape = given.shape;
    tag->surface = given.surface;
    tag->state &= ~(uint32_t)(PROXY_MANY_SURFACES | PROXY_SENSOR);
    make_due(finder, index, flags | PROXY_MOVED);
    finder->boxes.items[index].bounce = bounce;
    finder->most_bounce = greater(finder->most_bounce, bounce);
}

finder_world abut_finder_world(const finder *finder)
{
    finder_world world = {.proxies = finder->proxies.items,
                          .tags = finder->tags.items,
                          .surfaces = finder->filters.surfaces.items,
                          .surface_count = finder->filters.has_table ? finder->filters.known_count : 1};
    for (uint32_t i = 0; finder->fate == WORLD_FOLLOWED && i < FINDER_TREES; i++)
        world.trees[i] =
            (tree){.nodes = finder->trees[i].nodes.items, .node_count = finder->trees[i].node_count};
    memcpy(world.origin, finder->origin, sizeof world.origin);
    return world;
}
