// Each proxy has a loose box around its tight one, and the pairs of overlapping loose boxes are kept in a
// sorted list. Only a proxy that leaves its loose box searches the trees, so at rest a tick is one pass
// over that list.
#include "broadphase.h"

#include "array.h"

#include <math.h>
#include <stdlib.h>

static const double MARGIN_OF_WIDTH = 0.125; // a loose box's margin, over the tight box's least width
static const double TICKS_AHEAD = 4;         // of motion that a loose box has room for

typedef struct proxy_owner {
    uint32_t body;
    bool dynamic, fixed;
    bool moved; // its loose box has changed since the last search
} proxy_owner;

typedef struct pair_list {
    proxy_pair *pairs;
    uint32_t count, capacity;
} pair_list;

struct broadphase {
    proxy_owner *owners;
    bounds *tight, *loose;
    bounds *listed; // the loose boxes that `candidates` was made from
    uint32_t *moved, *found;
    uint32_t moved_count;
    uint32_t moves_before_build; // a tree that is only refitted grows slow
    tree fixed_tree, moving_tree;
    pair_list candidates, fresh, overlaps;
    bool changed; // some tight box, since `overlaps` was made
};

broadphase *broadphase_create(uint32_t proxy_count)
{
    broadphase *finder = array_make(1, sizeof *finder);
    finder->owners = array_make(proxy_count, sizeof(proxy_owner));
    finder->tight = array_make(proxy_count, sizeof(bounds));
    for (uint32_t i = 0; i < proxy_count; i++)
        finder->tight[i] = BOUNDS_EMPTY;
    finder->loose = array_copy(finder->tight, proxy_count, sizeof(bounds));
    finder->listed = array_copy(finder->tight, proxy_count, sizeof(bounds));
    finder->moved = array_make(proxy_count, sizeof(uint32_t));
    finder->found = array_make(proxy_count, sizeof(uint32_t));
    return finder;
}

void broadphase_destroy(broadphase *finder)
{
    if (!finder)
        return;
    void *arrays[] = {finder->owners,           finder->tight,       finder->loose,
                      finder->listed,           finder->moved,       finder->found,
                      finder->candidates.pairs, finder->fresh.pairs, finder->overlaps.pairs};
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++)
        free(arrays[i]);
    tree_free(&finder->fixed_tree);
    tree_free(&finder->moving_tree);
    free(finder);
}

void broadphase_add(broadphase *finder, uint32_t proxy, uint32_t body, abut_body_type type)
{
    finder->owners[proxy] =
        (proxy_owner){body, .dynamic = type == ABUT_DYNAMIC, .fixed = type == ABUT_STATIC};
    tree_add(type == ABUT_STATIC ? &finder->fixed_tree : &finder->moving_tree, proxy);
}

static void set_loose(broadphase *finder, uint32_t proxy, const bounds *box)
{
    finder->loose[proxy] = *box;
    if (!finder->owners[proxy].moved)
        finder->moved[finder->moved_count++] = proxy;
    finder->owners[proxy].moved = true;
}

static double least_width(const bounds *box)
{
    double least = box->upper[0] - box->lower[0];
    for (int axis = 1; axis < 3; axis++) {
        double width = box->upper[axis] - box->lower[axis];
        least = width > 0 && width < least ? width : least;
    }
    return least;
}

void broadphase_place(broadphase *finder, uint32_t proxy, const bounds *box, const float motion[3])
{
    finder->tight[proxy] = *box;
    finder->changed = true;
    double margin = finder->owners[proxy].fixed ? 0 : MARGIN_OF_WIDTH * least_width(box);
    bounds loose, too_loose;
    for (int axis = 0; axis < 3; axis++) {
        double ahead = TICKS_AHEAD * motion[axis], slack = 4 * margin + 2 * fabs(ahead);
        loose.lower[axis] = box->lower[axis] - margin + (ahead < 0 ? ahead : 0);
        loose.upper[axis] = box->upper[axis] + margin + (ahead > 0 ? ahead : 0);
        too_loose.lower[axis] = box->lower[axis] - slack;
        too_loose.upper[axis] = box->upper[axis] + slack;
    }
    if (!bounds_contain(&finder->loose[proxy], box) || !bounds_contain(&too_loose, &finder->loose[proxy]))
        set_loose(finder, proxy, &loose);
}

void broadphase_remove(broadphase *finder, uint32_t proxy)
{
    finder->tight[proxy] = BOUNDS_EMPTY;
    finder->changed = true;
    set_loose(finder, proxy, &finder->tight[proxy]);
}

static void update_trees(broadphase *finder)
{
    uint32_t fixed_moves = 0;
    for (uint32_t i = 0; i < finder->moved_count; i++)
        fixed_moves += finder->owners[finder->moved[i]].fixed;
    if (fixed_moves > finder->fixed_tree.item_count / 8)
        tree_build(&finder->fixed_tree, finder->loose);
    else if (fixed_moves > 0)
        tree_refit(&finder->fixed_tree, finder->loose);

    if (finder->moved_count >= finder->moves_before_build) {
        tree_build(&finder->moving_tree, finder->loose);
        finder->moves_before_build = finder->moving_tree.item_count;
    } else {
        tree_refit(&finder->moving_tree, finder->loose);
        finder->moves_before_build -= finder->moved_count;
    }
}

// Adds to `fresh` the pairs of a moved proxy that are not yet candidates.
static void search(broadphase *finder, const tree *hierarchy, uint32_t proxy)
{
    pair_list *fresh = &finder->fresh;
    const proxy_owner *own = &finder->owners[proxy];
    uint32_t count = tree_query(hierarchy, finder->loose, &finder->loose[proxy], finder->found);
    ARRAY_RESERVE(fresh->pairs, fresh->capacity, (size_t)fresh->count + count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = finder->found[i];
        const proxy_owner *its = &finder->owners[other];
        // Of two that moved, the moving one searches a fixed one, or else the first the second.
        bool found_by_other = its->moved && !its->fixed && (own->fixed || other < proxy);
        if (found_by_other || its->body == own->body || !(own->dynamic || its->dynamic) ||
            bounds_overlap(&finder->listed[proxy], &finder->listed[other]))
            continue;
        fresh->pairs[fresh->count++] = own->body < its->body
                                           ? (proxy_pair){own->body, its->body, proxy, other}
                                           : (proxy_pair){its->body, own->body, other, proxy};
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const proxy_pair *one = left, *other = right;
    if (one->body_a != other->body_a)
        return one->body_a < other->body_a ? -1 : 1;
    if (one->body_b != other->body_b)
        return one->body_b < other->body_b ? -1 : 1;
    if (one->a != other->a)
        return one->a < other->a ? -1 : 1;
    return (one->b > other->b) - (one->b < other->b);
}

// `to` may be `from`.
static void keep_overlapping(pair_list *to, const pair_list *from, const bounds *boxes)
{
    uint32_t kept = 0;
    ARRAY_RESERVE(to->pairs, to->capacity, from->count);
    for (uint32_t i = 0; i < from->count; i++) {
        proxy_pair pair = from->pairs[i];
        to->pairs[kept] = pair;
        kept += bounds_overlap(&boxes[pair.a], &boxes[pair.b]);
    }
    to->count = kept;
}

// From the back, so that it needs no third list.
static void merge(pair_list *list, const pair_list *more)
{
    uint32_t old = list->count, added = more->count;
    ARRAY_RESERVE(list->pairs, list->capacity, (size_t)old + added);
    list->count = old + added;
    for (uint32_t end = list->count; added > 0;) {
        bool take_old = old > 0 && compare_pairs(&list->pairs[old - 1], &more->pairs[added - 1]) > 0;
        list->pairs[--end] = take_old ? list->pairs[--old] : more->pairs[--added];
    }
}

static void update_candidates(broadphase *finder)
{
    update_trees(finder);
    finder->fresh.count = 0;
    for (uint32_t i = 0; i < finder->moved_count; i++) {
        search(finder, &finder->moving_tree, finder->moved[i]);
        if (finder->owners[finder->moved[i]].dynamic)
            search(finder, &finder->fixed_tree, finder->moved[i]);
    }
    qsort(finder->fresh.pairs, finder->fresh.count, sizeof(proxy_pair), compare_pairs);
    keep_overlapping(&finder->candidates, &finder->candidates, finder->loose);
    merge(&finder->candidates, &finder->fresh);
    for (uint32_t i = 0; i < finder->moved_count; i++) {
        finder->owners[finder->moved[i]].moved = false;
        finder->listed[finder->moved[i]] = finder->loose[finder->moved[i]];
    }
    finder->moved_count = 0;
}

const proxy_pair *broadphase_find(broadphase *finder, uint32_t *count)
{
    if (finder->moved_count > 0)
        update_candidates(finder);
    if (finder->changed)
        keep_overlapping(&finder->overlaps, &finder->candidates, finder->tight);
    finder->changed = false;
    *count = finder->overlaps.count;
    return finder->overlaps.pairs;
}
