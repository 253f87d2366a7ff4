// Makes each tick's expansions from the last tick's.
#include "base/tasks.h"
#include "bodies/sleep.h"
#include "plan.h"
#include "tuning/feeding.h"
#include "tuning/physics.h"

typedef struct expander {
    planner planner;
    bool *inherited;  // by the last tick's expansions
    bool same_leaves; // so far, the new expansions list what the last ones did, in the same places
} expander;

// Leaves each pair's key in its next expansion.
static void open_plans(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const planner *planner = context;
    for (uint32_t i = begin; i < end; i++)
        planner->view->expansions->next.list.items[i].key = abut_open_plan(planner, i);
}

static void find_reaches(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const planner *planner = context;
    const expand_view *view = planner->view;
    view->find_reaches(view->collide, view->expansions->next.list.items + begin, planner->reaches + begin,
                       end - begin);
}

// Starts each pair's next expansion from its last one.
static abut_status open_expansions(planner *planner)
{
    const expand_view *view = planner->view;
    const expansion_set *last = &view->expansions->now;
    expansion_index index = {.set = last};
    abut_share(tasks_of(view->pairs->env), open_plans, planner, view->pairs->composite_count,
               COMPOSITE_GRAIN);
    for (uint32_t i = 0; i < view->pairs->composite_count; i++) {
        plan *plan = &planner->plans[i];
        expansion *next = &view->expansions->next.list.items[i];
        const expansion_key key = next->key;
        bool replaced = false;
        TRY(abut_find_expansion(&index, &key, &planner->scratch, &plan->last, &replaced));
        if (plan->last == NONE)
            *next = (expansion){.key = key};
        else
            *next = last->list.items[plan->last];
        if (!(next->flags & EXPANSION_SEARCHED))
            next->box = abut_track_box(view->shapes, plan->entry[1]);
        // The contacts of the old shape's leaves would be kept, as if they had been left out.
        if (replaced)
            disturb_both(view->bodies, planner->reaches[i].row, ABUT_WOKE_SHAPE);
    }
    return ABUT_OK;
}

// The region around the start of a path that lasts for some ticks, or none if `spare` is too little for that.
static search_region lasting_region(const search_path *path, float spare)
{
    search_region region = path->start;
    region.margin = path->speculative + path->travel + spare;
    return LEAST_LASTING_TICKS * path->travel < spare ? region : (search_region){0};
}

// What of its last expansion a pair keeps.
typedef enum kept_part {
    KEEPS_NOTHING,
    KEEPS_REGION,
    KEEPS_PATH_TOO
} kept_part;

// Gives an expansion its region and its path for this tick. Those of a pair at rest stay, but are not used
// once it moves again, so that it makes no difference whether the pair was left out meanwhile.
static kept_part choose_search(const expand_view *view, const plan *plan, const pair_reach *reach,
                               expansion *next)
{
    const tick_params *params = view->collide->params;
    const uint32_t a = view->bodies->flags.items[reach->row[0]], b = view->bodies->flags.items[reach->row[1]],
                   had = next->flags, rested = is_inactive(a) && is_inactive(b) ? EXPANSION_RESTED : 0U;
    const bool known = next->region.margin + next->path.start.margin > 0 && !((a | b) & BODY_NEW) &&
                       !plan->barren,
               in_region = known && !(had & EXPANSION_RESTED) && reach->flags & REACH_IN_REGION;
    next->flags = (had & EXPANSION_STILL) | rested | EXPANSION_SEARCHED;
    if ((known && rested) || (in_region && had & EXPANSION_STILL && reach->flags & REACH_IN_PATH))
        return KEEPS_PATH_TOO;
    next->flags = rested | EXPANSION_SEARCHED;
    if (plan->barren) {
        next->region = (search_region){0};
        next->path = (search_path){0};
        return KEEPS_NOTHING;
    }
    if (!in_region)
        next->region = lasting_region(&reach->path, reach->spare);
    const search_region still = lasting_region(&reach->path, RESTING_SPARE_SLOPS * params->slop);
    next->path = reach->path;
    if (still.margin > 0) {
        next->path = (search_path){.start = still, .speculative = reach->path.speculative};
        next->flags |= EXPANSION_STILL;
    }
    return in_region ? KEEPS_REGION : KEEPS_NOTHING;
}

static abut_status find_candidates(planner *planner, const plan *plan, expansion *next)
{
    planner->found_count = 0;
    if (next->region.margin > 0)
        TRY(abut_search_region(planner, plan, &next->region));
    else if (!plan->barren)
        TRY(abut_search_path(planner, plan, &next->path, NULL));
    return abut_add_candidates(planner->view->expansions, planner->view->pairs->env, planner->found,
                               planner->found_count, next);
}

// Lists the candidates along the path, or with `indices` those that were listed before.
static abut_status list_some(planner *planner, const plan *plan, const uint32_t *indices, expansion *next)
{
    expansions *expansions = planner->view->expansions;
    expansion_set *set = &expansions->next;
    if (!indices) {
        TRY(abut_search_path(planner, plan, &next->path, next));
        next->listed_count = planner->found_count;
    }
    TRY(RESERVE(planner->view->pairs->env, set->listed,
                (uint64_t)set->listed_count + next->listed_count + 1));
    const leaf_pair *candidates = expansions->candidates.items + next->first;
    uint32_t *listed = set->listed.items + set->listed_count;
    if (indices)
        memcpy(listed, indices, next->listed_count * sizeof *listed);
    for (uint32_t i = 0, count = 0; !indices && count < next->listed_count; i++) {
        ASSERT(i < next->count);
        listed[count] = i;
        count += same_bytes(candidates[i].leaf, planner->found[count].leaf, sizeof candidates->leaf);
    }
    next->first_listed = set->listed_count;
    set->listed_count += next->listed_count;
    return ABUT_OK;
}

// Adds an expansion to the next set. If this fails, it has the candidates that it came to have.
static abut_status fill_expansion(expander *expander, uint32_t index)
{
    planner *planner = &expander->planner;
    const expand_view *view = planner->view;
    expansions *expansions = view->expansions;
    plan *plan = &planner->plans[index];
    expansion *next = &expansions->next.list.items[expansions->next.count++];
    const bool searched = next->flags & EXPANSION_SEARCHED;
    const leaf_list before = listed_leaves(expansions, &expansions->now, next);
    const kept_part kept = choose_search(view, plan, &planner->reaches[index], next);
    plan->inherits = kept != KEEPS_NOTHING && searched && !expander->inherited[plan->last];
    next->late = 0;
    if (plan->inherits) {
        expander->inherited[plan->last] = true;
    } else {
        next->count = 0;
        TRY(find_candidates(planner, plan, next));
    }

    const bool lists_all = next->region.margin == 0 || next->count <= FEW_LEAVES,
               lists_same = plan->inherits && (lists_all || kept == KEEPS_PATH_TOO);
    if (lists_all)
        next->listed_count = next->count;
    else if (!lists_same || before.indices)
        TRY(list_some(planner, plan, lists_same ? before.indices : NULL, next));
    expander->same_leaves &= plan->last == index && (lists_same || before.count + next->listed_count == 0);
    const leaf_list leaves = listed_leaves(expansions, &expansions->next, next);
    return lists_same ? ABUT_OK : abut_hold_listed(view->shapes, plan, &leaves);
}

// Makes the next set, and has it take the place of the last. If this fails, the last is as it was.
static abut_status replace_expansions(expander *expander)
{
    const expand_view *view = expander->planner.view;
    const expansion_set last = view->expansions->now;
    expansion_set *next = &view->expansions->next;
    abut_status status = ABUT_OK;
    next->count = next->listed_count = 0;
    for (uint32_t i = 0; i < view->pairs->composite_count && status == ABUT_OK; i++)
        status = fill_expansion(expander, i);
    const expansion_set *dropped = status == ABUT_OK ? &last : next;
    for (uint32_t i = 0; i < dropped->count; i++)
        if (!(status == ABUT_OK ? expander->inherited[i] : expander->planner.plans[i].inherits))
            abut_drop_candidates(view->expansions, view->shapes, &dropped->list.items[i]);
    TRY(status);
    view->expansions->now = *next;
    *next = last;
    return ABUT_OK;
}

abut_status abut_expand_pairs(const expand_view *view, scope scratch)
{
    pairs *pairs = view->pairs;
    expansions *expansions = view->expansions;
    const uint32_t count = pairs->composite_count;
    if (count == 0) {
        abut_clear_expansions(expansions, view->shapes);
        return ABUT_OK;
    }
    expander expander = {.same_leaves = count == expansions->now.count};
    TRY(abut_pack_candidates(expansions, pairs->env, scratch));
    TRY(abut_open_planner(view, scratch, &expander.planner));
    TRY(TAKE_ZEROED(&expander.planner.scratch, expander.inherited, expansions->now.count));
    TRY(RESERVE(pairs->env, expansions->next.list, count));
    TRY(open_expansions(&expander.planner));
    abut_share(tasks_of(pairs->env), find_reaches, &expander.planner, count, COMPOSITE_GRAIN);
    TRY(replace_expansions(&expander));
    if (pairs->changed || !expander.same_leaves)
        return abut_list_leaves(&expander.planner);
    for (uint32_t i = 0; i < count; i++)
        repeat_leaf_pairs(pairs, i, expansions->now.list.items[i].listed_count);
    return ABUT_OK;
}
