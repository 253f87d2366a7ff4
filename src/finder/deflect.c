// A box covers what a body can reach if nothing hits it. But a ball that is hit hard can cross a wall in the
// same tick, unless the core is given that pair too. So boxes grow by their deflections, which may bring new
// pairs, through which the next round passes the deflections on. The grown boxes have a tree of their own,
// and leave nothing behind for the next tick.
#include "deflect.h"
#include "candidates.h"
#include "movers.h"
#include "tuning/physics.h"

// Arrays are by a deflected proxy's place in `proxy`.
typedef struct grown_boxes {
    movers *movers;
    tree_walk *walk;
    uint32_t *proxy, *seekers;
    loose_box *boxes;
    uint32_t seeker_count;
    pair_span pairs; // that have a deflected side, and meet
    uint32_t room, most;
    bool passes_on;
} grown_boxes;

// With the margin of a pair.
static loose_box box_for_trees(const finder_view *view, const swept_box *box)
{
    const float margin = box_margin(view->params);
    loose_box moved = {{0}, {0}};
    for (uint32_t axis = 0; axis < view->env->dimension->axes; axis++) {
        const float shift = box->anchor[axis] - (float)view->finder->origin[axis],
                    skin = margin + BOX_ROUNDING * (fabsf(shift) + fabsf(box->lower[axis]) +
                                                    fabsf(box->upper[axis]) + margin);
        moved.lower[axis] = shift + (box->lower[axis] - skin);
        moved.upper[axis] = shift + (box->upper[axis] + skin);
    }
    return moved;
}

static abut_status plant_tree(grown_boxes *grown)
{
    const movers *movers = grown->movers;
    const finder_view *view = movers->view;
    finder *finder = view->finder;
    uint32_t *all = NULL, *slots = NULL, count = 0;
    TRY(TAKE(movers->scratch, grown->proxy, finder->work.deflected));
    TRY(TAKE(movers->scratch, grown->seekers, finder->work.deflected));
    TRY(TAKE(movers->scratch, grown->boxes, finder->work.deflected));
    scope scratch = *movers->scratch;
    TRY(TAKE(&scratch, all, finder->work.deflected));
    TRY(TAKE(&scratch, slots, finder->work.deflected));
    grown->seeker_count = 0;
    for (const mover *own = movers->all; movers->count && own < movers->all + movers->count; own++) {
        const uint32_t state = finder->tags.items[own->proxy].state;
        if (!(state & PROXY_DEFLECTED))
            continue;
        grown->proxy[count] = own->proxy;
        grown->boxes[count] = box_for_trees(view, &finder->boxes.items[own->proxy]);
        all[count] = grown->seekers[grown->seeker_count] = count;
        grown->seeker_count += (state & PROXY_GREW) != 0;
        count++;
    }
    empty_tree(&finder->deflected_tree);
    return abut_rebuild_tree(view->env, &finder->deflected_tree, slots, grown->boxes, all, count, scratch);
}

// Turns what a walk found into pairs of proxies. A deflected proxy counts only in its own tree, and of two
// that both search, the one with the lower index keeps the pair. Each seeker is dynamic.
static uint32_t keep_once(const grown_boxes *grown, pair_span met, bool in_own_tree)
{
    const proxy_tag *tags = grown->movers->view->finder->tags.items;
    const uint32_t doubled = in_own_tree ? PROXY_GREW : PROXY_DEFLECTED;
    uint32_t kept = 0;
    for (size_t i = 0; i < met.count; i++) {
        const uint32_t a = grown->proxy[met.side[0][i]],
                       b = in_own_tree ? grown->proxy[met.side[1][i]] : met.side[1][i];
        met.side[0][kept] = a;
        met.side[1][kept] = b;
        kept += (uint32_t)((tags[b].state & doubled) == 0) | ((uint32_t)in_own_tree & (uint32_t)(a < b));
    }
    return kept;
}

static abut_status append(grown_boxes *grown, pair_span met)
{
    pair_span *found = &grown->pairs;
    if (found->count + met.count > grown->most)
        return abut_refuse_crowd(grown->movers->view, met.side[0][0]);
    const bool is_full = found->count + met.count > grown->room;
    grown->room = is_full ? 2 * (found->count + met.count) : grown->room;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *old = found->side[side];
        if (is_full) {
            TRY(TAKE(grown->movers->scratch, found->side[side], grown->room));
            if (old)
                memcpy(found->side[side], old, found->count * sizeof *old);
        }
        memcpy(found->side[side] + found->count, met.side[side], met.count * sizeof *old);
    }
    found->count += met.count;
    return ABUT_OK;
}

static abut_status search_tree(grown_boxes *grown, const proxy_tree *tree)
{
    const finder_view *view = grown->movers->view;
    tree_walk *walk = grown->walk;
    start_walk(walk, tree, grown->boxes, grown->seekers, grown->seeker_count);
    pair_span met = {{walk->found[0], walk->found[1]}, 0};
    while ((met.count = view->kernels->walk(walk, view->env->dimension->axes)) > 0) {
        met.count = keep_once(grown, met, tree == &view->finder->deflected_tree);
        met.count = abut_keep_meeting(view, met, PROXY_DEFLECTED);
        met.count = abut_keep_unfiltered(view->finder, met);
        if (met.count == 0)
            continue;
        TRY(append(grown, met));
        TRY(grown->passes_on ? abut_pass_on(grown->movers, met) : ABUT_OK);
    }
    return ABUT_OK;
}

static abut_status search_trees(grown_boxes *grown)
{
    const finder *finder = grown->movers->view->finder;
    TRY(plant_tree(grown));
    TRY(search_tree(grown, &finder->trees[RESTING_TREE]));
    TRY(search_tree(grown, &finder->trees[LIVE_TREE]));
    return search_tree(grown, &finder->deflected_tree);
}

// Replaces the pairs in `found` that have a deflected side. Those that stay come first, and are `sorted`.
static abut_status deflect(movers *movers, const uint32_t *hits, uint32_t most, pair_span *found,
                           uint32_t *sorted)
{
    const finder *finder = movers->view->finder;
    grown_boxes grown = {.movers = movers, .most = most};
    TRY(abut_add_hits(movers, hits));
    for (uint32_t round = 1; round <= HARD_HIT_ROUNDS && abut_close_round(movers); round++) {
        TRY(grown.walk ? ABUT_OK : TAKE(movers->scratch, grown.walk, 1));
        grown.pairs.count = abut_drop_flagged(finder, grown.pairs, PROXY_GREW);
        grown.passes_on = round < HARD_HIT_ROUNDS;
        TRY(search_trees(&grown));
    }
    if (grown.pairs.count == 0)
        return ABUT_OK;
    *sorted = abut_drop_flagged(finder, *found, PROXY_DEFLECTED);
    found->count = *sorted + grown.pairs.count;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *old = found->side[side];
        TRY(TAKE(movers->scratch, found->side[side], found->count));
        memcpy(found->side[side], old, *sorted * sizeof *old);
        memcpy(found->side[side] + *sorted, grown.pairs.side[side], grown.pairs.count * sizeof *old);
    }
    return ABUT_OK;
}

abut_status abut_add_deflected(const finder_view *view, const uint32_t *hits, uint32_t most, scope *scratch,
                               pair_span *found)
{
    movers movers = {.view = view, .scratch = scratch};
    uint32_t sorted = found->count;
    const abut_status status = deflect(&movers, hits, most, found, &sorted);
    abut_drop_movers(&movers);
    return status == ABUT_OK ? abut_sort_pairs(view->finder, *found, sorted, *scratch) : status;
}
