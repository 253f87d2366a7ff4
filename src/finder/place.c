#include "place.h"
#include "intake.h"
#include "kernels.h"
#include "proxies.h"
#include "tuning/finder.h"

typedef struct worker_most {
    _Alignas(CACHE_LINE) float travel;
} worker_most;

typedef struct bound_job {
    const finder_view *view;
    worker_most *most;
} bound_job;

static void bound_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const bound_job *job = context;
    const finder_view *view = job->view;
    proxy_block block;
    for (uint32_t first = begin; first < end; first += PROXY_BLOCK) {
        abut_stage_proxies(view, view->finder->due.index.items + first, at_most(end - first, PROXY_BLOCK),
                           &block);
        job->most[worker].travel = greater(job->most[worker].travel, view->kernels->bound(view, &block));
    }
}

float abut_bound_due(const finder_view *view)
{
    finder *finder = view->finder;
    worker_most most[ABUT_MAX_WORKERS];
    memset(most, 0, view->tasks->workers * sizeof *most);
    abut_share(view->tasks, bound_blocks, &(bound_job){view, most}, finder->due.count, PLACINGS_A_TASK);
    for (uint32_t i = 1; i < view->tasks->workers; i++)
        most->travel = greater(most->travel, most[i].travel);

    uint32_t *live = finder->live.index.items, count = 0;
    for (size_t i = 0, end = finder->due.count; i < end; i++) {
        live[count] = finder->due.index.items[i];
        count += (finder->tags.items[live[count]].state & PROXY_LIVE) != 0;
    }
    finder->live.count = count;
    return most->travel;
}

static uint32_t flag_of_tree(uint32_t which)
{
    return which == LIVE_TREE ? PROXY_IN_LIVE_TREE : PROXY_IN_RESTING_TREE;
}

static uint32_t wanted_tree(uint32_t state)
{
    if ((state & (PROXY_USED | PROXY_UNSOUND)) != PROXY_USED)
        return 0;
    return flag_of_tree(state & PROXY_LIVE ? LIVE_TREE : RESTING_TREE);
}

// Moves or removes the due proxies that are in a tree. False if it has become slow.
static bool edit_tree(finder *finder, uint32_t which)
{
    proxy_tree *tree = &finder->trees[which];
    const uint32_t flag = flag_of_tree(which), *due = finder->due.index.items;
    uint32_t edits = 0;
    for (uint32_t i = 0; i < finder->due.count; i++)
        edits += (finder->tags.items[due[i]].state & flag) != 0;
    const bool in_bulk = edits > tree->count / PROXIES_A_BULK_CHANGE;
    for (uint32_t i = 0; edits && i < finder->due.count; i++) {
        uint32_t *state = &finder->tags.items[due[i]].state;
        if (!(*state & flag))
            continue;
        if (wanted_tree(*state) == flag) {
            abut_move_proxy(tree, finder->slots.items[due[i]], &finder->loose.items[due[i]], !in_bulk);
        } else {
            abut_remove_proxy(tree, finder->slots.items[due[i]], !in_bulk);
            *state &= ~flag;
        }
    }
    return (!in_bulk || abut_refit_tree(tree)) && tree->moves <= (uint64_t)MOVES_A_BUILD * tree->count;
}

// Adds the due proxies that belong in a tree and are in none.
static abut_status fill_tree(const finder_view *view, uint32_t which, bool is_slow, scope scratch)
{
    finder *finder = view->finder;
    proxy_tree *tree = &finder->trees[which];
    const uint32_t flag = flag_of_tree(which);
    uint32_t *added = NULL, count = 0, done = 0;
    TRY(TAKE(&scratch, added, finder->due.count));
    for (uint32_t i = 0; i < finder->due.count; i++) {
        const uint32_t state = finder->tags.items[finder->due.index.items[i]].state;
        added[count] = finder->due.index.items[i];
        count += !(state & flag) && wanted_tree(state) == flag;
    }
    const bool in_bulk = is_slow || count > tree->count / PROXIES_A_BULK_CHANGE;
    for (; !in_bulk && done < count && tree->depth < FINDER_DEPTH; done++) {
        TRY(abut_insert_proxy(view->env, tree, finder->slots.items, added[done],
                              &finder->loose.items[added[done]]));
        finder->tags.items[added[done]].state |= flag;
    }
    if (done < count || is_slow)
        TRY(abut_rebuild_tree(view->env, tree, finder->slots.items, finder->loose.items, added + done,
                              count - done, scratch));
    for (; done < count; done++)
        finder->tags.items[added[done]].state |= flag;
    return ABUT_OK;
}

abut_status abut_update_trees(const finder_view *view, scope scratch)
{
    finder *finder = view->finder;
    uint32_t *due = finder->due.index.items, moved = 0;
    for (size_t i = 0, end = finder->due.count; i < end; i++) {
        uint32_t *state = &finder->tags.items[due[i]].state;
        due[moved] = due[i];
        moved += (*state & PROXY_MOVED) != 0;
        *state &= *state & PROXY_MOVED ? UINT32_MAX : ~(uint32_t)PROXY_DUE;
    }
    finder->due.count = moved;
    if (moved == 0)
        return ABUT_OK;
    const bool is_slow[FINDER_TREES] = {!edit_tree(finder, RESTING_TREE), !edit_tree(finder, LIVE_TREE)};
    for (uint32_t which = 0; which < FINDER_TREES; which++)
        TRY(fill_tree(view, which, is_slow[which] && finder->trees[which].count, scratch));
    return ABUT_OK;
}

bool abut_follow_live_proxies(const finder_view *view)
{
    finder *finder = view->finder;
    const double far = FAR_FROM_ORIGIN * view->env->length_unit;
    const float *anchor = NULL;
    for (uint32_t i = 0; i < finder->live.count; i++) {
        const uint32_t index = finder->live.index.items[i];
        if ((finder->tags.items[index].state & (PROXY_DYNAMIC | PROXY_UNSOUND)) != PROXY_DYNAMIC)
            continue;
        anchor = finder->boxes.items[index].anchor;
        const double offset[3] = {anchor[0] - finder->origin[0], anchor[1] - finder->origin[1],
                                  anchor[2] - finder->origin[2]};
        if (position_within(offset, 3, far))
            return false;
    }
    // A few bodies that fly off are not worth placing a whole world again.
    if (!anchor || finder->live.count < LEAST_FAR_CROWD)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++)
        finder->origin[axis] = anchor[axis];
    for (proxy_tree *tree = finder->trees; tree < finder->trees + FINDER_TREES; tree++)
        empty_tree(tree);
    for (uint32_t index = 0; index < finder->proxy_count; index++)
        finder->tags.items[index].state &= ~(uint32_t)PROXY_IN_TREE;
    return true;
}
