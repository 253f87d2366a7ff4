#include "place.h"
#include "intake.h"
#include "kernels.h"
#include "proxies.h"
#include "tuning/finder.h"

enum {
    BLOCK = 64
};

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
    for (uint32_t first = begin; first < end; first += BLOCK) {
        uint32_t list[BLOCK], count = 0;
        for (uint32_t i = first; i < at_most(first + BLOCK, end); i++) {
            list[count] = view->finder->due.index.items[i];
            count += (view->finder->tags.items[list[count]].state & PROXY_USED) != 0;
        }
        abut_copy_rows(view, list, count);
        job->most[worker].travel = greater(job->most[worker].travel, view->kernels->bound(view, list, count));
        view->kernels->loosen(view, list, count);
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
        anchor = finder->proxies.items[index].anchor;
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

// A stray's loose box becomes empty, so that it moves in the next search.
static void hold_strays(const finder_view *view, uint32_t *list, uint32_t count)
{
    finder *finder = view->finder;
    loose_box boxes[BLOCK];
    count = view->kernels->find_strays(view, list, count, boxes);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t which = tree_of(finder->tags.items[list[i]].state);
        abut_widen_proxy(&finder->trees[which], finder->slots.items[list[i]], &boxes[i]);
        finder->loose.items[list[i]] = (loose_box){{TREE_NOWHERE}, {-TREE_NOWHERE}};
    }
}

INLINE void take_results_in(const finder_view *view, size_t axes)
{
    finder *finder = view->finder;
    const bodies *bodies = view->bodies;
    const double *positions = bodies->next->position.items;
    const float *rotations = bodies->next->field[FIELD_ROTATION].items;
    uint32_t list[BLOCK], count = 0;
    for (size_t row = 0; row < bodies->now->count; row++) {
        if (!is_integrated(bodies->flags.items[row]))
            continue;
        const uint32_t index = row < finder->by_row.count
                                   ? finder->by_row.index.items[row]
                                   : find_id(&finder->by_id, bodies->now->id.items[row]);
        if (index == NONE || !(finder->tags.items[index].state & PROXY_IN_TREE))
            continue;
        set_pose(&finder->proxies.items[index], positions + row * axes, rotations + row * (2 * axes - 2),
                 axes);
        list[count++] = index;
        if (count == BLOCK)
            hold_strays(view, list, count);
        count %= BLOCK;
    }
    hold_strays(view, list, count);
}

void abut_take_results(const finder_view *view)
{
    if (is_flat(view))
        take_results_in(view, 2);
    else
        take_results_in(view, 3);
}
