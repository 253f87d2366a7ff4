#include "expand.h"
#include "bodies/sleep.h"
#include "contacts/state.h"
#include "tuning/speed.h"

// What the tick works out for one composite pair.
typedef struct plan {
    uint32_t entry[2]; // of its shapes, in the order of the expansion's sides
    uint32_t last;     // its expansion of the last tick, or NONE
    bool swapped;      // the expansion's side 0 is the pair's B
    bool inherits;     // it takes over the leaves of that one
    bool barren;       // none of its leaves can collide, so they are not searched for
} plan;

typedef struct expander {
    const expand_view *view;
    plan *plans;
    pair_reach *reaches;
    bool *inherited; // by the last tick's expansions
    leaf_pair *found;
    uint32_t found_capacity;
    scope scratch;
} expander;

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
static void open_plan(const expand_view *view, const composite_pair *composite, plan *plan,
                      expansion_key *key, pair_reach *reach)
{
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
        key->id[side] = set->id.items[reach->row[side]];
        key->part[side] = part_of(pairs, own, pair);
        key->digest[side] = entry_of(view->shapes, plan->entry[side])->digest;
    }
    plan->barren = is_barren(view, composite, reach->row);
    for (uint32_t axis = 0; axis < 3; axis++)
        reach->offset[axis] = axis < axes && !plan->barren
                                  ? (float)(set->position.items[(size_t)reach->row[1] * axes + axis] -
                                            set->position.items[(size_t)reach->row[0] * axes + axis])
                                  : 0;
}

static tracked_box box_of(const shape_table *shapes, uint32_t entry)
{
    const shape_outline outline = abut_outline_of(shapes, entry_of(shapes, entry)->shape);
    tracked_box box = {.thickness = outline.thickness};
    memcpy(box.centre, outline.centre, sizeof box.centre);
    memcpy(box.half, outline.half, sizeof box.half);
    return box;
}

// Starts each pair's next expansion from its last one.
static abut_status open_expansions(expander *expander)
{
    const expand_view *view = expander->view;
    const expansion_set *last = &view->expansions->now;
    expansion_index index = {.set = last};
    for (uint32_t i = 0; i < view->pairs->composite_count; i++) {
        plan *plan = &expander->plans[i];
        expansion *next = &view->expansions->next.list.items[i];
        expansion_key key;
        bool replaced = false;
        open_plan(view, &view->pairs->composites.items[i], plan, &key, &expander->reaches[i]);
        TRY(abut_find_expansion(&index, &key, &expander->scratch, &plan->last, &replaced));
        *next = plan->last == NONE ? (expansion){.key = key} : last->list.items[plan->last];
        if (!(next->flags & EXPANSION_SEARCHED))
            next->box = box_of(view->shapes, plan->entry[1]);
        // The contacts of the old shape's leaves would be kept, as if they had been left out.
        for (uint32_t side = 0; side < 2 && replaced; side++)
            disturb(view->bodies, expander->reaches[i].row[side]);
    }
    return ABUT_OK;
}

// Gives an expansion the region for this tick. That of a pair at rest stays, but is not used once it moves
// again, so that it makes no difference whether the pair was left out meanwhile.
static void choose_region(const expander *expander, uint32_t index, expansion *next)
{
    plan *plan = &expander->plans[index];
    const pair_reach *reach = &expander->reaches[index];
    const uint32_t *flags = expander->view->bodies->flags.items, a = flags[reach->row[0]],
                   b = flags[reach->row[1]];
    const bool resting = is_inactive(a) && is_inactive(b),
               known = plan->last != NONE && next->region.margin > 0;
    const bool stays = known && !((a | b) & BODY_NEW) &&
                       (resting || (next->flags & EXPANSION_LASTING && reach->flags & REACH_COVERED));
    plan->inherits =
        stays && !plan->barren && next->flags & EXPANSION_SEARCHED && !expander->inherited[plan->last];
    if (plan->inherits)
        expander->inherited[plan->last] = true;
    if (!stays || plan->barren)
        next->region = plan->barren ? (search_region){0} : reach->region;
    const bool lasting = !resting && !plan->barren && (stays || reach->flags & REACH_LASTING);
    next->flags = EXPANSION_SEARCHED | (lasting ? EXPANSION_LASTING : 0U);
}

static abut_status find_leaves(expander *expander, const plan *plan, const search_region *region,
                               uint32_t *count)
{
    const expand_view *view = expander->view;
    const leaf_query query = {entry_of(view->shapes, plan->entry[0])->shape,
                              entry_of(view->shapes, plan->entry[1])->shape,
                              region->pose,
                              {region->sweep[0], region->sweep[1], region->sweep[2]},
                              region->margin};
    leaf_search_kernel *search = view->collide->kernels->find_leaves;
    *count = search(&query, expander->found, expander->found_capacity);
    if (*count > ABUT_MAX_PAIRS - view->pairs->submitted - view->expansions->next.leaf_count)
        return abut_fail(view->pairs->env, ABUT_OVER_LIMIT,
                         "with the leaves of its composite shapes, the tick has over %d pairs",
                         ABUT_MAX_PAIRS);
    if (*count > expander->found_capacity) {
        expander->found_capacity = 2 * *count;
        TRY(TAKE(&expander->scratch, expander->found, expander->found_capacity));
        (void)search(&query, expander->found, expander->found_capacity);
    }
    return ABUT_OK;
}

static abut_status hold_leaves(shape_table *shapes, const plan *plan, const leaf_pair *found,
                               held_leaves *held)
{
    memcpy(held->leaf, found->leaf, sizeof held->leaf);
    TRY(abut_hold_leaf(shapes, plan->entry[0], found->leaf[0], &held->entry[0], &held->surface[0]));
    const abut_status status =
        abut_hold_leaf(shapes, plan->entry[1], found->leaf[1], &held->entry[1], &held->surface[1]);
    if (status != ABUT_OK)
        abut_let_go(shapes, held->entry[0]);
    return status;
}

// Adds an expansion to the next set, with its leaves. If this fails, it has those that it came to hold.
static abut_status fill_expansion(expander *expander, uint32_t index)
{
    const expand_view *view = expander->view;
    const plan *plan = &expander->plans[index];
    expansion_set *set = &view->expansions->next;
    expansion *next = &set->list.items[index];
    const uint32_t last_first = next->first;
    uint32_t count = plan->inherits ? next->count : 0;
    next->first = set->leaf_count;
    next->count = next->late = 0;
    set->count++;
    if (!plan->inherits && !plan->barren)
        TRY(find_leaves(expander, plan, &next->region, &count));
    TRY(RESERVE(view->pairs->env, set->leaves, (uint64_t)set->leaf_count + count + 1));
    held_leaves *leaves = set->leaves.items + next->first;
    if (plan->inherits) {
        memcpy(leaves, view->expansions->now.leaves.items + last_first, count * sizeof *leaves);
        next->count = count;
    }
    for (; next->count < count; next->count++)
        TRY(hold_leaves(view->shapes, plan, &expander->found[next->count], &leaves[next->count]));
    set->leaf_count += count;
    return ABUT_OK;
}

// Makes the next set, and has it take the place of the last. If this fails, the last is as it was.
static abut_status replace_expansions(expander *expander)
{
    const expand_view *view = expander->view;
    const expansion_set last = view->expansions->now;
    expansion_set *next = &view->expansions->next;
    abut_status status = ABUT_OK;
    next->count = next->leaf_count = 0;
    for (uint32_t i = 0; i < view->pairs->composite_count && status == ABUT_OK; i++)
        status = fill_expansion(expander, i);
    const expansion_set *dropped = status == ABUT_OK ? &last : next;
    for (uint32_t i = 0; i < dropped->count; i++) {
        const expansion *own = &dropped->list.items[i];
        if (own->count && !(status == ABUT_OK ? expander->inherited[i] : expander->plans[i].inherits))
            abut_let_go_of_leaves(view->shapes, dropped->leaves.items + own->first, own->count);
    }
    TRY(status);
    view->expansions->now = *next;
    *next = last;
    return ABUT_OK;
}

static abut_status append_leaves(const expander *expander)
{
    const expand_view *view = expander->view;
    const expansion_set *set = &view->expansions->now;
    mixer mixer = {.params = view->collide->params};
    TRY(abut_open_leaf_pairs(view->pairs, set->leaf_count));
    for (uint32_t i = 0; i < set->count; i++)
        TRY(abut_append_leaf_pairs(view->pairs, &mixer, i, set->leaves.items + set->list.items[i].first,
                                   set->list.items[i].count, expander->plans[i].swapped));
    return ABUT_OK;
}

static void repeat_leaves(const expand_view *view)
{
    const expansion_set *set = &view->expansions->now;
    for (uint32_t i = 0; i < set->count; i++)
        repeat_leaf_pairs(view->pairs, i, set->list.items[i].count);
}

// Whether the new set has the leaves of the one that it replaced, in the same places.
static bool has_same_leaves(const expansions *expansions)
{
    const expansion_set *now = &expansions->now, *last = &expansions->next;
    bool same = now->count == last->count && now->leaf_count == last->leaf_count;
    for (uint32_t i = 0; same && i < now->count; i++)
        same = now->list.items[i].count == last->list.items[i].count;
    return same && (now->leaf_count == 0 ||
                    same_bytes(now->leaves.items, last->leaves.items, now->leaf_count * sizeof(held_leaves)));
}

abut_status abut_expand_pairs(const expand_view *view, scope scratch)
{
    pairs *pairs = view->pairs;
    const uint32_t count = pairs->composite_count;
    if (count == 0) {
        abut_clear_expansions(view->expansions, view->shapes);
        return ABUT_OK;
    }
    expander expander = {.view = view, .found_capacity = FIRST_LEAF_ROOM, .scratch = scratch};
    TRY(TAKE(&expander.scratch, expander.plans, count));
    TRY(TAKE(&expander.scratch, expander.reaches, count));
    TRY(TAKE(&expander.scratch, expander.found, expander.found_capacity));
    TRY(TAKE_ZEROED(&expander.scratch, expander.inherited, view->expansions->now.count));
    TRY(RESERVE(pairs->env, view->expansions->next.list, count));
    TRY(open_expansions(&expander));
    view->find_reaches(view->collide, view->expansions->next.list.items, expander.reaches, count);
    for (uint32_t i = 0; i < count; i++)
        choose_region(&expander, i, &view->expansions->next.list.items[i]);
    TRY(replace_expansions(&expander));
    if (pairs->changed || pairs->count != pairs->last_submitted || !has_same_leaves(view->expansions))
        return append_leaves(&expander);
    repeat_leaves(view);
    return ABUT_OK;
}

// The bucket of an open hash table that holds a pair of leaves, plus 1, or the empty one where it belongs.
static uint64_t *find_bucket(uint64_t *buckets, uint32_t mask, const uint32_t leaf[2], uint64_t *key)
{
    *key = ((uint64_t)leaf[0] << 32 | leaf[1]) + 1;
    uint32_t at = (uint32_t)(*key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (buckets[at & mask] && buckets[at & mask] != *key)
        at++;
    return &buckets[at & mask];
}

// Leaves in `found` only those of its `*count` that the expansion lacks.
static abut_status drop_known(const expander *expander, const expansion *own, uint32_t *count)
{
    const held_leaves *known = expander->view->expansions->now.leaves.items + own->first;
    scope scratch = expander->scratch;
    uint64_t *buckets = NULL, key = 0;
    uint32_t mask = 1, kept = 0;
    while (mask < 2 * own->count)
        mask = 2 * mask + 1;
    TRY(TAKE_ZEROED(&scratch, buckets, (uint64_t)mask + 1));
    for (uint32_t i = 0; i < own->count; i++) {
        uint64_t *bucket = find_bucket(buckets, mask, known[i].leaf, &key);
        *bucket = key;
    }
    for (uint32_t i = 0; i < *count; i++)
        if (!*find_bucket(buckets, mask, expander->found[i].leaf, &key))
            expander->found[kept++] = expander->found[i];
    *count = kept;
    return ABUT_OK;
}

// Adds an expansion to the next set, with its leaves and the late ones. If this fails, it has those that it
// came to hold.
static abut_status extend_expansion(expander *expander, uint32_t index)
{
    const expand_view *view = expander->view;
    const pair_reach *reach = &expander->reaches[index];
    const path_change *changes = view->collide->path_changes;
    const expansion *own = &view->expansions->now.list.items[index];
    expansion_set *set = &view->expansions->next;
    expansion *next = &set->list.items[set->count++];
    uint32_t late = 0;
    *next = *own;
    next->first = set->leaf_count;
    if (changes[reach->row[0]].count | changes[reach->row[1]].count && !expander->plans[index].barren &&
        !(own->flags & EXPANSION_LASTING && reach->flags & REACH_COVERED)) {
        TRY(find_leaves(expander, &expander->plans[index], &reach->region, &late));
        TRY(drop_known(expander, own, &late));
    }
    TRY(RESERVE(view->pairs->env, set->leaves, (uint64_t)set->leaf_count + own->count + late + 1));
    held_leaves *leaves = set->leaves.items + next->first;
    memcpy(leaves, view->expansions->now.leaves.items + own->first, own->count * sizeof *leaves);
    for (uint32_t i = 0; i < late; i++, next->count++, next->late++)
        TRY(hold_leaves(view->shapes, &expander->plans[index], &expander->found[i], &leaves[next->count]));
    // A snapshot holds only the region, which would not give these leaves again.
    if (late)
        next->region.margin = 0;
    set->leaf_count += next->count;
    return ABUT_OK;
}

// As replace_expansions.
static abut_status extend_expansions(expander *expander)
{
    const expand_view *view = expander->view;
    const expansion_set last = view->expansions->now;
    expansion_set *next = &view->expansions->next;
    abut_status status = ABUT_OK;
    next->count = next->leaf_count = 0;
    for (uint32_t i = 0; i < last.count && status == ABUT_OK; i++)
        status = extend_expansion(expander, i);
    for (uint32_t i = 0; i < next->count && status != ABUT_OK; i++) {
        const expansion *own = &next->list.items[i];
        const uint32_t before = last.list.items[i].count;
        if (own->count > before)
            abut_let_go_of_leaves(view->shapes, next->leaves.items + own->first + before,
                                  own->count - before);
    }
    TRY(status);
    view->expansions->now = *next;
    *next = last;
    return ABUT_OK;
}

abut_status abut_expand_after_hits(const expand_view *view, scope scratch, bool *found)
{
    const expansion_set *set = &view->expansions->now;
    const uint32_t count = view->pairs->composite_count;
    ASSERT(count == set->count && view->collide->path_changes);
    expander expander = {.view = view, .found_capacity = FIRST_LEAF_ROOM, .scratch = scratch};
    TRY(TAKE(&expander.scratch, expander.plans, count));
    TRY(TAKE(&expander.scratch, expander.reaches, count));
    TRY(TAKE(&expander.scratch, expander.found, expander.found_capacity));
    TRY(RESERVE(view->pairs->env, view->expansions->next.list, count));
    for (uint32_t i = 0; i < count; i++) {
        expansion_key key;
        open_plan(view, &view->pairs->composites.items[i], &expander.plans[i], &key, &expander.reaches[i]);
    }
    view->find_reaches(view->collide, set->list.items, expander.reaches, count);
    TRY(extend_expansions(&expander));
    *found = false;
    for (uint32_t i = 0; i < count; i++)
        *found |= set->list.items[i].late > 0;
    return *found ? append_leaves(&expander) : ABUT_OK;
}

abut_status abut_clip_late_leaves(const expand_view *view, scope scratch, collide_counts *counts)
{
    const collide_view *collide = view->collide;
    uint32_t *slots = NULL, count = 0;
    TRY(TAKE(&scratch, slots, view->expansions->now.leaf_count));
    for (uint32_t i = 0; i < view->pairs->composite_count; i++) {
        const composite_pair *composite = &view->pairs->composites.items[i];
        const uint32_t *end =
            view->pairs->slot.items + composite->first_leaf_pair + composite->leaf_pair_count;
        for (uint32_t *late = &view->expansions->now.list.items[i].late; *late; --*late) {
            slots[count] = *(end - *late);
            count += slots[count] && !(state_of(collide->contacts, slots[count]) & CONTACT_FILTERED);
        }
    }
    collide->kernels->clip_slots(collide, counts, slots, count);
    note_state_changes(collide->contacts, counts->contact_changes);
    return ABUT_OK;
}
