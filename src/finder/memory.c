// Counting the finder's memory, and giving it back.
#include "proxies.h"

uint64_t abut_finder_bytes(const finder *finder)
{
    const filters *filters = &finder->filters;
    uint64_t bytes =
        (uint64_t)finder->proxies.bytes + finder->tags.bytes + finder->boxes.bytes + finder->loose.bytes +
        finder->slots.bytes + finder->marks.bytes + finder->by_id.entries.bytes + finder->by_row.index.bytes +
        finder->row_ids.bytes + finder->live.index.bytes + finder->due.index.bytes + finder->shapes.bytes +
        finder->candidates[0].bytes + finder->candidates[1].bytes + finder->deflected_tree.nodes.bytes +
        finder->deflected_tree.parent.bytes + filters->surfaces.bytes + filters->marks.bytes +
        filters->excluded.bytes + filters->by_ids.bytes;
    for (uint32_t i = 0; i < FINDER_TREES; i++)
        bytes += finder->trees[i].nodes.bytes + finder->trees[i].parent.bytes;
    return bytes;
}

static void release_proxies(const environment *env, finder *finder)
{
    RELEASE(env, finder->proxies);
    RELEASE(env, finder->tags);
    RELEASE(env, finder->boxes);
    RELEASE(env, finder->row_ids);
    RELEASE(env, finder->loose);
    RELEASE(env, finder->slots);
    RELEASE(env, finder->marks);
    abut_release_ids(&finder->by_id, env);
    RELEASE(env, finder->by_row.index);
    RELEASE(env, finder->live.index);
    RELEASE(env, finder->due.index);
    for (uint32_t i = 0; i < FINDER_TREES; i++) {
        RELEASE(env, finder->trees[i].nodes);
        RELEASE(env, finder->trees[i].parent);
    }
}

static void release_candidates(const environment *env, finder *finder)
{
    RELEASE(env, finder->candidates[0]);
    RELEASE(env, finder->candidates[1]);
    RELEASE(env, finder->deflected_tree.nodes);
    RELEASE(env, finder->deflected_tree.parent);
    empty_tree(&finder->deflected_tree);
    finder->candidate_count = 0;
}

// Copies the proxies that are in the trees, all into the resting one. The next search finds the others again.
static abut_status copy_proxies(const environment *env, const finder *from, finder *to, scope scratch)
{
    for (uint32_t old = 0, index = 0; old < from->proxy_count; old++) {
        const proxy_tag tag = from->tags.items[old];
        if (!(tag.state & PROXY_IN_TREE))
            continue;
        TRY(abut_add_proxy(env, to, from->proxies.items[old].id, &index));
        to->boxes.items[index] = from->boxes.items[old];
        to->proxies.items[index] = from->proxies.items[old];
        to->tags.items[index] = (proxy_tag){(tag.state & ~(uint32_t)PROXY_IN_TREE) | PROXY_IN_RESTING_TREE |
                                                PROXY_DUE | PROXY_MOVED,
                                            NONE, tag.shape, tag.surface};
        to->loose.items[index] = abut_box_in_tree(&from->trees[tree_of(tag.state)], from->slots.items[old]);
    }
    if (to->due.count == 0)
        return ABUT_OK;
    return abut_rebuild_tree(env, &to->trees[RESTING_TREE], to->slots.items, to->loose.items,
                             to->due.index.items, to->due.count, scratch);
}

abut_status abut_trim_finder(const environment *env, finder *finder, scope scratch)
{
    if (finder->by_id.count < finder->proxy_count - finder->proxy_count / 4) {
        struct finder fitting = {.most_thinness = finder->most_thinness,
                                 .most_bounce = finder->most_bounce,
                                 .filters = finder->filters,
                                 .origin = {finder->origin[0], finder->origin[1], finder->origin[2]},
                                 .unsettled = true,
                                 .fate = finder->fate};
        const abut_status status = copy_proxies(env, finder, &fitting, scratch);
        release_proxies(env, status == ABUT_OK ? finder : &fitting);
        TRY(status);
        release_candidates(env, finder);
        fitting.shapes = finder->shapes;
        *finder = fitting;
    }
    release_candidates(env, finder);
    finder->crowded = true;
    return ABUT_OK;
}

void abut_release_finder(const environment *env, finder *finder)
{
    release_proxies(env, finder);
    release_candidates(env, finder);
    RELEASE(env, finder->shapes);
    abut_release_filters(env, &finder->filters);
}
