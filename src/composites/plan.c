#include "plan.h"
#include "tuning/physics.h"
#include "tuning/speed.h"

abut_status abut_open_planner(const expand_view *view, scope scratch, planner *planner)
{
    *planner = (struct planner){.view = view, .found_capacity = FIRST_LEAF_ROOM, .scratch = scratch};
    TRY(TAKE(&planner->scratch, planner->plans, view->pairs->composite_count));
    TRY(TAKE(&planner->scratch, planner->reaches, view->pairs->composite_count));
    return TAKE(&planner->scratch, planner->found, planner->found_capacity);
}

static bool is_barren(const expand_view *view, const composite_pair *composite, const uint32_t row[2])
{
    const mixed_surface *mixed = surface_of(view->pairs, composite->pair);
    const uint32_t a = view->bodies->flags.items[row[0]], b = view->bodies->flags.items[row[1]];
    if (mixed->bad || (a | b) & BODY_FAULT)
        return true;
    // Leaves with surfaces of their own have their own filters, and may be sensors.
    return composite->surface[0] == NONE &&
           (mixed->state & CONTACT_FILTERED ||
            !(is_dynamic(a) || is_dynamic(b) || mixed->state & CONTACT_SENSOR));
}

// Puts the smaller shape second, or of two alike the one with the higher id.
expansion_key abut_open_plan(const planner *planner, uint32_t index)
{
    const expand_view *view = planner->view;
    const composite_pair *composite = &view->pairs->composites.items[index];
    plan *plan = &planner->plans[index];
    pair_reach *reach = &planner->reaches[index];
    expansion_key key;
    const pairs *pairs = view->pairs;
    const body_set *set = view->bodies->now;
    const uint32_t pair = composite->pair, axes = pairs->env->dimension->axes;
    const shape *a = entry_of(view->shapes, pairs->shape[0].items[pair])->shape,
                *b = entry_of(view->shapes, pairs->shape[1].items[pair])->shape;
    const float size_a = a->reach + a->radius, size_b = b->reach + b->radius;
    plan->swapped = size_a != size_b
                        ? size_a < size_b
                        : set->id.items[pairs->row[0].items[pair]] > set->id.items[pairs->row[1].items[pair]];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t own = side ^ plan->swapped;
        plan->entry[side] = pairs->shape[own].items[pair] & SHAPE_INDEX;
        reach->row[side] = pairs->row[own].items[pair];
        key.id[side] = set->id.items[reach->row[side]];
        key.part[side] = part_of(pairs, own, pair);
        key.digest[side] = entry_of(view->shapes, plan->entry[side])->digest;
    }
    plan->barren = is_barren(view, composite, reach->row);
    for (uint32_t axis = 0; axis < 3; axis++)
        reach->offset[axis] = axis < axes && !plan->barren
                                  ? (float)(set->position.items[(size_t)reach->row[1] * axes + axis] -
                                            set->position.items[(size_t)reach->row[0] * axes + axis])
                                  : 0;
    return key;
}

tracked_box abut_track_box(const shape_table *shapes, uint32_t entry)
{
    const shape *shape = entry_of(shapes, entry)->shape;
    const shape_outline outline = abut_outline_of(shapes, shape);
    tracked_box box = {.thickness = outline.thickness};
    for (size_t i = 0; i < 3; i++) {
        box.centre[i] = outline.centre[i];
        box.half[i] = greater(outline.half[i] - shape->radius, 0);
    }
    return box;
}

static placement pose_of(const search_region *region)
{
    placement pose = {.scale = 1};
    memcpy(pose.position, region->position, sizeof pose.position);
    memcpy(pose.rotation, region->rotation, sizeof pose.rotation);
    return pose;
}

static leaf_query query_of(const planner *planner, const plan *plan, const search_region *region)
{
    const shape_table *shapes = planner->view->shapes;
    return (leaf_query){.a = entry_of(shapes, plan->entry[0])->shape,
                        .b = entry_of(shapes, plan->entry[1])->shape,
                        .b_in_a = pose_of(region),
                        .margin = region->margin};
}

static abut_status run_query(planner *planner, const leaf_query *query)
{
    const expand_view *view = planner->view;
    const expansions *expansions = view->expansions;
    leaf_search_kernel *search = view->collide->kernels->find_leaves;
    planner->found_count = search(query, planner->found, planner->found_capacity);
    // The last tick's candidates are still there.
    if (planner->found_count > ABUT_MAX_PAIRS ||
        expansions->used - expansions->dropped + planner->found_count > 2 * (uint32_t)ABUT_MAX_PAIRS)
        return abut_fail(view->pairs->env, ABUT_OVER_LIMIT,
                         "with the leaves of its composite shapes, the tick has over %d pairs",
                         ABUT_MAX_PAIRS);
    if (planner->found_count <= planner->found_capacity)
        return ABUT_OK;
    planner->found_capacity = 2 * planner->found_count;
    TRY(TAKE(&planner->scratch, planner->found, planner->found_capacity));
    planner->found_count = search(query, planner->found, planner->found_capacity);
    return ABUT_OK;
}

abut_status abut_search_region(planner *planner, const plan *plan, const search_region *region)
{
    const leaf_query query = query_of(planner, plan, region);
    return run_query(planner, &query);
}

// A shape that touches a triangle or segment can reach those that face the same way only by tilting, which
// the path foresees. So they need next to no speculative margin. Nothing of the present tick is read: a path
// may be searched again in a later one, after a restore, and must give the same leaves.
static void drop_shadowed(planner *planner, const search_path *path)
{
    const tick_params *params = planner->view->collide->params;
    leaf_pair *found = planner->found,
              nearest = {.gap = SHADOWED_SLOPS * params->slop, .cooked = COOKED_NEITHER};
    for (size_t i = 0; i < planner->found_count; i++)
        if (found[i].gap < nearest.gap && found[i].cooked != COOKED_NEITHER)
            nearest = found[i];
    if (nearest.cooked == COOKED_NEITHER)
        return;
    const float lit = path->start.margin - path->speculative + SHADOWED_SLOPS * params->slop;
    const int32_t least_facing = (int32_t)(SHADOWED_NORMALS * (float)(NORMAL_STEPS * NORMAL_STEPS));
    uint32_t kept = 0;
    for (size_t i = 0; i < planner->found_count; i++) {
        const int8_t *normal = found[i].normal;
        const int32_t facing =
            normal[0] * nearest.normal[0] + normal[1] * nearest.normal[1] + normal[2] * nearest.normal[2];
        const bool stays = (found[i].gap <= lit) | (facing < least_facing);
        found[kept] = found[i];
        kept += stays;
    }
    planner->found_count = kept;
}

abut_status abut_search_path(planner *planner, const plan *plan, const search_path *path,
                             const expansion *from)
{
    leaf_query query = query_of(planner, plan, &path->start);
    memcpy(query.sweep, path->sweep, sizeof query.sweep);
    memcpy(query.turn, path->turn, sizeof query.turn);
    if (from) {
        query.candidates = planner->view->expansions->candidates.items + from->first;
        query.candidate_count = from->count;
        query.then = pose_of(&from->region);
    }
    TRY(run_query(planner, &query));
    drop_shadowed(planner, path);
    return ABUT_OK;
}

abut_status abut_hold_listed(shape_table *shapes, const plan *plan, const leaf_list *leaves)
{
    // A leaf is often one side of many pairs in a row, and need not be looked for again.
    const leaf_pair *last_pair = NULL;
    const held_leaves *last = NULL;
    for (size_t i = 0; i < leaves->count; i++) {
        const leaf_pair *pair = &leaves->pairs[listed_index(leaves, i)];
        held_leaves *held = &leaves->held[listed_index(leaves, i)], made = *held;
        for (size_t side = 0; side < 2 && held->entry[0] == NONE; side++) {
            if (last && last_pair->leaf[side] == pair->leaf[side]) {
                made.entry[side] = last->entry[side];
                made.surface[side] = last->surface[side];
                hold_again(shapes, made.entry[side]);
                continue;
            }
            const abut_status status = abut_hold_leaf(shapes, plan->entry[side], pair->leaf[side],
                                                      &made.entry[side], &made.surface[side]);
            if (status != ABUT_OK && side == 1)
                abut_let_go(shapes, made.entry[0]);
            TRY(status);
        }
        *held = made;
        last_pair = pair;
        last = held;
    }
    return ABUT_OK;
}

abut_status abut_list_leaves(const planner *planner)
{
    const expand_view *view = planner->view;
    const expansion_set *set = &view->expansions->now;
    mixer mixer = {.params = view->collide->params};
    uint64_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        count += set->list.items[i].listed_count;
    TRY(abut_open_leaf_pairs(view->pairs, count));
    for (uint32_t i = 0; i < set->count; i++) {
        const leaf_list leaves = listed_leaves(view->expansions, set, &set->list.items[i]);
        TRY(abut_append_leaf_pairs(view->pairs, &mixer, i, &leaves, planner->plans[i].swapped));
    }
    return ABUT_OK;
}
