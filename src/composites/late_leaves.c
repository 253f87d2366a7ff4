// A body that is hit hard takes a new path, which may lead to leaves that were not listed.
#include "contacts/state.h"
#include "plan.h"

// The bucket of an open hash table that holds a pair of leaves, plus 1, or the empty one where it belongs.
static uint64_t *find_bucket(uint64_t *buckets, uint32_t mask, const uint32_t leaf[2], uint64_t *key)
{
    *key = ((uint64_t)leaf[0] << 32 | leaf[1]) + 1;
    uint32_t at = (uint32_t)(*key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (buckets[at & mask] && buckets[at & mask] != *key)
        at++;
    return &buckets[at & mask];
}

// Leaves in `found` only those that are not listed.
static abut_status drop_listed(planner *planner, const leaf_list *listed)
{
    scope scratch = planner->scratch;
    uint64_t *buckets = NULL, key = 0;
    uint32_t mask = 1, kept = 0;
    while (mask < 2 * listed->count)
        mask = 2 * mask + 1;
    TRY(TAKE_ZEROED(&scratch, buckets, (uint64_t)mask + 1));
    for (size_t i = 0; i < listed->count; i++) {
        uint64_t *bucket = find_bucket(buckets, mask, listed->pairs[listed_index(listed, i)].leaf, &key);
        *bucket = key;
    }
    for (size_t i = 0; i < planner->found_count; i++)
        if (!*find_bucket(buckets, mask, planner->found[i].leaf, &key))
            planner->found[kept++] = planner->found[i];
    planner->found_count = kept;
    return ABUT_OK;
}

// Makes an expansion's candidates its listed ones, followed by those that were found. If this fails, it is as
// it was.
static abut_status add_late_leaves(const planner *planner, const plan *plan, expansion *own)
{
    const expand_view *view = planner->view;
    expansions *expansions = view->expansions;
    const leaf_list listed = listed_leaves(expansions, &expansions->now, own);
    scope scratch = planner->scratch;
    leaf_pair *all = NULL;
    // No search would give these leaves again, so it has no region and no path.
    expansion extended = {.key = own->key,
                          .box = own->box,
                          .listed_count = listed.count + planner->found_count,
                          .flags = EXPANSION_SEARCHED,
                          .late = own->late + planner->found_count};
    TRY(TAKE(&scratch, all, extended.listed_count));
    for (size_t i = 0; i < listed.count; i++)
        all[i] = listed.pairs[listed_index(&listed, i)];
    memcpy(all + listed.count, planner->found, planner->found_count * sizeof *all);
    TRY(abut_add_candidates(expansions, view->pairs->env, all, extended.listed_count, &extended));
    const leaf_list leaves = listed_leaves(expansions, &expansions->now, &extended);
    const abut_status status = abut_hold_listed(view->shapes, plan, &leaves);
    abut_drop_candidates(expansions, view->shapes, status == ABUT_OK ? own : &extended);
    TRY(status);
    *own = extended;
    return ABUT_OK;
}

static abut_status extend_expansion(planner *planner, uint32_t index)
{
    expansions *expansions = planner->view->expansions;
    const plan *plan = &planner->plans[index];
    const pair_reach *reach = &planner->reaches[index];
    const path_change *changes = planner->view->collide->path_changes;
    expansion *own = &expansions->now.list.items[index];
    if (!(changes[reach->row[0]].count | changes[reach->row[1]].count) || plan->barren ||
        (reach->flags & REACH_IN_REGION && own->listed_count == own->count))
        return ABUT_OK;
    const leaf_list listed = listed_leaves(expansions, &expansions->now, own);
    TRY(abut_search_path(planner, plan, &reach->path, NULL));
    if (planner->found_count)
        TRY(drop_listed(planner, &listed));
    return planner->found_count ? add_late_leaves(planner, plan, own) : ABUT_OK;
}

abut_status abut_expand_after_hits(const expand_view *view, scope scratch, bool *found)
{
    expansion_set *set = &view->expansions->now;
    ASSERT(view->pairs->composite_count >= set->count && view->collide->path_changes);
    planner planner;
    TRY(abut_open_planner(view, scratch, &planner));
    TRY(RESERVE(view->pairs->env, set->list, view->pairs->composite_count));
    // If every pair was culled, nothing has made these yet.
    TRY(RESERVE(view->pairs->env, view->expansions->candidates, 1));
    TRY(RESERVE(view->pairs->env, view->expansions->held, 1));
    for (uint32_t i = 0; i < view->pairs->composite_count; i++) {
        const expansion_key key = abut_open_plan(&planner, i);
        // It was culled until now.
        if (i == set->count)
            set->list.items[set->count++] =
                (expansion){.key = key,
                            .box = abut_track_box(view->shapes, planner.plans[i].entry[1]),
                            .flags = EXPANSION_SEARCHED};
    }
    view->find_reaches(view->collide, set->list.items, planner.reaches, set->count);
    *found = false;
    for (uint32_t i = 0; i < set->count; i++) {
        TRY(extend_expansion(&planner, i));
        *found |= set->list.items[i].late > 0;
    }
    return *found ? abut_list_leaves(&planner) : ABUT_OK;
}

abut_status abut_list_late_leaves(const expand_view *view, scope *scratch, slot_list *late)
{
    TRY(TAKE(scratch, late->slot, view->pairs->count - view->pairs->first_searched));
    late->count = 0;
    for (uint32_t i = 0; i < view->pairs->composite_count; i++) {
        const composite_pair *composite = &view->pairs->composites.items[i];
        const uint32_t *end =
            view->pairs->slot.items + composite->first_leaf_pair + composite->leaf_pair_count;
        for (uint32_t left = view->expansions->now.list.items[i].late; left; left--) {
            late->slot[late->count] = *(end - left);
            late->count += *(end - left) != 0;
        }
    }
    return ABUT_OK;
}
