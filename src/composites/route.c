#include "route.h"
#include "base/tasks.h"
#include "contacts/culled.h"
#include "contacts/leaf_pairs.h"
#include "shapes/composite.h"
#include "tuning/feeding.h"
#include "tuning/speed.h"

static bool has_few_leaves(const shape_entry *entry)
{
    return entry->kind != COMPOSITE_KIND || (as_composite(entry->shape)->child_count > 0 &&
                                             as_composite(entry->shape)->leaf_count <= MOST_DIRECT_LEAVES);
}

// Pairs wait for a bundle with others of the same larger side, in one of a few queues.
typedef struct clear_queue {
    clear_query query;
    uint32_t pair[MAX_LANES];
} clear_queue;

typedef struct router {
    const route_view *view;
    const straight_path *paths; // or null
    uint32_t *culled;
    clear_queue queues[CLEAR_QUEUES];
} router;

static void flush(router *router, clear_queue *queue)
{
    const route_view *view = router->view;
    const uint32_t clear = view->kernels->stay_clear(view->collide, router->paths, &queue->query);
    for (uint32_t lane = 0; lane < queue->query.count; lane++)
        router->culled[queue->pair[lane] / WORD_BITS] |= (clear >> lane & 1) << queue->pair[lane] % WORD_BITS;
    queue->query.count = 0;
}

static void flush_all(router *router)
{
    for (clear_queue *queue = router->queues; queue < router->queues + CLEAR_QUEUES; queue++)
        if (queue->query.count)
            flush(router, queue);
}

// One side of a pair.
typedef struct side {
    const shape_entry *entry;
    uint32_t row, flags;
} side;

INLINE side side_of(const route_view *view, size_t which, size_t pair)
{
    const uint32_t row = view->pairs->row[which].items[pair];
    return (side){entry_of(view->shapes, view->pairs->shape[which].items[pair]), row,
                  view->collide->bodies->flags.items[row]};
}

// The pair has its bit in router.culled once the queues are flushed, if it stays clear. Two stationary bodies
// are left as they are, as they would be if their pair were left out.
INLINE void test_clearance(router *router, uint32_t pair, side a, side b)
{
    const bool swapped = b.entry->outer_radius > a.entry->outer_radius;
    const side large = swapped ? b : a, small = swapped ? a : b;
    if (!(large.entry->outer_radius > small.entry->outer_radius) || has_few_leaves(large.entry) ||
        a.flags & b.flags & BODY_STATIONARY)
        return;
    clear_queue *queue = &router->queues[large.row % CLEAR_QUEUES];
    clear_query *query = &queue->query;
    if (query->count && (query->large != large.row || query->whole != large.entry->shape))
        flush(router, queue);
    const uint32_t lane = query->count++;
    query->large = large.row;
    query->whole = large.entry->shape;
    query->small[lane] = small.row;
    query->radius[lane] = small.entry->outer_radius;
    queue->pair[lane] = pair;
    if (lane + 1 == router->view->kernels->lanes)
        flush(router, queue);
}

static const composite_pair *surfaced_of(const pairs *pairs, uint32_t pair)
{
    return pairs->surfaced_count ? abut_find_composite(pairs->surfaced.items, pairs->surfaced_count, pair)
                                 : NULL;
}

// The search knows what to do with faults, filters and leaves that have surfaces of their own.
INLINE bool is_direct(const pairs *pairs, uint32_t pair, side a, side b)
{
    const mixed_surface *mixed = surface_of(pairs, pair);
    return has_few_leaves(a.entry) && has_few_leaves(b.entry) && !mixed->bad &&
           !(mixed->state & CONTACT_FILTERED) && !((a.flags | b.flags) & BODY_FAULT) &&
           (is_dynamic(a.flags) || is_dynamic(b.flags)) && !surfaced_of(pairs, pair);
}

// Overwrites the last tick's list, noting whether it differs.
static void list_searched(pairs *pairs, uint32_t pair)
{
    const composite_pair *surfaced = surfaced_of(pairs, pair);
    composite_pair *own = &pairs->composites.items[pairs->composite_count++];
    pairs->changed |= own->pair != pair || (own->surface[0] != NONE) != (surfaced != NULL);
    *own = surfaced ? *surfaced : (composite_pair){.pair = pair, .surface = {NONE, NONE}};
    own->first_leaf_pair = pairs->count;
}

typedef struct sorting {
    const route_view *view;
    const culling *culling;
    uint32_t *direct; // a bit for each pair
} sorting;

// Marks the direct pairs and the culled ones, among some words of the pairs' bits.
static void sort_out(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const sorting *sorting = context;
    const route_view view = *sorting->view;
    const uint32_t *apart = sorting->culling->bits;
    router router = {&view, sorting->culling->paths, .culled = view.routes->culled.items};
    for (uint32_t word = begin; word < end; word++) {
        const uint32_t composites = view.pairs->composite_bits.items[word],
                       culled = apart ? apart[word] & composites : 0;
        uint32_t direct = 0;
        router.culled[word] = culled;
        for (uint32_t bits = composites & ~culled; bits; bits &= bits - 1) {
            const uint32_t pair = word * WORD_BITS + lowest_bit(bits);
            const side a = side_of(&view, 0, pair), b = side_of(&view, 1, pair);
            if (is_direct(view.pairs, pair, a, b))
                direct |= 1U << pair % WORD_BITS;
            else if (router.paths)
                test_clearance(&router, pair, a, b);
        }
        sorting->direct[word] = direct;
    }
    flush_all(&router);
}

// Overwrites the last tick's lists of the direct and the searched pairs, noting whether they differ.
static abut_status list_routes(const route_view *view, const uint32_t *direct)
{
    pairs *pairs = view->pairs;
    const uint32_t words = words_for(pairs->submitted), *composites = pairs->composite_bits.items,
                   *culled = view->routes->culled.items;
    uint32_t direct_count = 0, searched_count = 0;
    for (uint32_t word = 0; word < words; word++) {
        direct_count += count_bits(direct[word]);
        searched_count += count_bits(composites[word] & ~(direct[word] | culled[word]));
    }
    TRY(RESERVE(pairs->env, pairs->direct, direct_count));
    TRY(RESERVE(pairs->env, pairs->composites, searched_count));
    bool changed = direct_count != pairs->direct_count || searched_count != pairs->composite_count;
    pairs->direct_count = direct_count;
    pairs->composite_count = pairs->late_count = 0;
    direct_pair *next = pairs->direct.items;
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t bits = direct[word]; bits; bits &= bits - 1, next++) {
            changed |= next->pair != word * WORD_BITS + lowest_bit(bits);
            next->pair = word * WORD_BITS + lowest_bit(bits);
        }
        for (uint32_t bits = composites[word] & ~(direct[word] | culled[word]); bits; bits &= bits - 1)
            list_searched(pairs, word * WORD_BITS + lowest_bit(bits));
    }
    pairs->changed |= changed;
    return ABUT_OK;
}

// Leaves in a list the pairs that are not culled, and gives how many.
static uint32_t drop_culled(const uint32_t *culled, uint32_t *list, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        list[kept] = list[i];
        kept += !has_bit(culled, list[i]);
    }
    return kept;
}

// Lets go of the first `count` of those that are held.
static void let_go(routes *routes, shape_table *shapes, uint32_t count)
{
    if (count == 0)
        return;
    for (const few_leaves *own = routes->held.items; own < routes->held.items + count; own++)
        for (uint32_t leaf = 0; leaf < own->count; leaf++)
            abut_let_go(shapes, own->entry[leaf]);
    routes->held_count -= count;
    memmove(routes->held.items, routes->held.items + count, routes->held_count * sizeof(few_leaves));
}

// `known` is by entry: 1 + where its leaves are held, or 0.
static abut_status hold_leaves(const route_view *view, uint32_t entry, uint32_t *known)
{
    routes *routes = view->routes;
    TRY(RESERVE(view->pairs->env, routes->held, routes->held_count + 1));
    few_leaves *own = &routes->held.items[routes->held_count++];
    *own = (few_leaves){0};
    known[entry] = routes->held_count;
    for (uint32_t surface = 0; own->count < leaf_count_of(entry_of(view->shapes, entry)->shape); own->count++)
        TRY(abut_hold_leaf(view->shapes, entry, own->count, &own->entry[own->count], &surface));
    return ABUT_OK;
}

// With constant counts the loops unroll.
INLINE void write_direct(const pairs *pairs, size_t pair, size_t first, const few_leaves *const leaves[2],
                         size_t count_a, size_t count_b)
{
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const uint32_t row = pairs->row[side].items[pair], part = pairs->part[side].items[pair];
        const few_leaves own = *leaves[side];
        uint32_t *restrict rows = pairs->row[side].items + first,
                           *restrict parts = pairs->part[side].items + first,
                           *restrict shapes = pairs->shape[side].items + first;
        for (size_t a = 0; a < count_a; a++)
            for (size_t b = 0; b < count_b; b++) {
                rows[a * count_b + b] = row;
                parts[a * count_b + b] = part + (uint32_t)(side ? b : a);
                shapes[a * count_b + b] = own.entry[side ? b : a] | ~(uint32_t)SHAPE_INDEX;
            }
    }
    for (size_t i = 0; pairs->surface.items && i < count_a * count_b; i++)
        pairs->surface.items[first + i] = pairs->surface.items[pair];
}

static abut_status list_direct(const route_view *view, scope scratch)
{
    pairs *pairs = view->pairs;
    routes *routes = view->routes;
    direct_pair *direct = pairs->direct.items;
    const uint32_t held_before = routes->held_count, count = pairs->direct_count,
                   *shape[2] = {pairs->shape[0].items, pairs->shape[1].items};
    uint32_t *known = NULL;
    uint64_t total = 0;
    TRY(TAKE_ZEROED(&scratch, known, count ? view->shapes->count : 0));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = shape[0][direct[i].pair] & SHAPE_INDEX, b = shape[1][direct[i].pair] & SHAPE_INDEX;
        TRY(known[a] ? ABUT_OK : hold_leaves(view, a, known));
        TRY(known[b] ? ABUT_OK : hold_leaves(view, b, known));
        total += (uint64_t)routes->held.items[known[a] - 1].count * routes->held.items[known[b] - 1].count;
    }
    TRY(abut_open_leaf_pairs(pairs, total));
    const struct pairs own = *pairs;
    uint32_t next = own.count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t pair = direct[i].pair;
        const few_leaves *const leaves[2] = {
            &routes->held.items[known[own.shape[0].items[pair] & SHAPE_INDEX] - 1],
            &routes->held.items[known[own.shape[1].items[pair] & SHAPE_INDEX] - 1]};
        if (leaves[0]->count == 2 && leaves[1]->count == 2)
            write_direct(&own, pair, next, leaves, 2, 2);
        else
            write_direct(&own, pair, next, leaves, leaves[0]->count, leaves[1]->count);
        direct[i].first_leaf_pair = next;
        next += leaves[0]->count * leaves[1]->count;
    }
    routes->first_searched = next;
    let_go(routes, view->shapes, held_before);
    return ABUT_OK;
}

static abut_status choose_routes(const route_view *view, const culling *culling, scope scratch)
{
    pairs *pairs = view->pairs;
    const uint32_t words = words_for(pairs->submitted);
    sorting sorting = {view, culling, NULL};
    TRY(TAKE(&scratch, sorting.direct, words));
    TRY(RESERVE(pairs->env, view->routes->culled, words));
    abut_share(tasks_of(pairs->env), sort_out, &sorting, words, ROUTE_GRAIN);
    TRY(list_routes(view, sorting.direct));
    for (uint32_t word = 0; culling->bits && word < words; word++)
        culling->bits[word] &= ~pairs->composite_bits.items[word];
    return ABUT_OK;
}

static void mark_composites(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const route_view *view = context;
    view->kernels->mark_composites(view->collide, begin * WORD_BITS,
                                   at_most(end * WORD_BITS, view->pairs->submitted),
                                   view->pairs->composite_bits.items);
}

static abut_status find_composites(const route_view *view)
{
    pairs *pairs = view->pairs;
    const uint32_t words = view->shapes->composite_count ? words_for(pairs->submitted) : 0;
    TRY(RESERVE(pairs->env, pairs->composite_bits, words));
    abut_share(tasks_of(pairs->env), mark_composites, view, words, ROUTE_GRAIN);
    pairs->has_composites = false;
    for (uint32_t word = 0; word < words && !pairs->has_composites; word++)
        pairs->has_composites = pairs->composite_bits.items[word];
    return ABUT_OK;
}

abut_status abut_route_composites(const route_view *view, const culling *culling, scope scratch)
{
    pairs *pairs = view->pairs;
    pairs->count = pairs->first_searched = pairs->submitted;
    pairs->changed |= pairs->submitted != pairs->last_submitted;
    if (pairs->changed)
        TRY(find_composites(view));
    if (!pairs->has_composites) {
        pairs->direct_count = pairs->composite_count = pairs->late_count = 0;
        abut_clear_routes(view->routes, view->shapes);
        return ABUT_OK;
    }
    TRY(choose_routes(view, culling, scratch));
    if (pairs->changed)
        TRY(list_direct(view, scratch));
    pairs->count = pairs->first_searched = view->routes->first_searched;
    return ABUT_OK;
}

abut_status abut_route_after_hits(const route_view *view, const hard_hits *hits, scope scratch)
{
    pairs *pairs = view->pairs;
    const collide_kernels *kernels = view->collide->kernels;
    router router = {view, hits->straight, .culled = NULL};
    uint32_t *list = NULL, *culled = view->routes->culled.items;
    TRY(TAKE(&scratch, list, pairs->submitted));
    TRY(TAKE_ZEROED(&scratch, router.culled, words_for(pairs->submitted)));
    uint32_t count = kernels->hard_hits->list_pairs(view->collide, &hits->paths, UINT32_MAX, culled, list);
    count = kernels->culling->keep_meeting(view->collide, hits->straight, list, count);
    for (uint32_t i = 0; i < count; i++)
        test_clearance(&router, list[i], side_of(view, 0, list[i]), side_of(view, 1, list[i]));
    flush_all(&router);
    count = drop_culled(router.culled, list, count);
    TRY(RESERVE(pairs->env, pairs->composites, pairs->composite_count + count));
    for (uint32_t i = 0; i < count; i++) {
        culled[list[i] / WORD_BITS] &= ~(1U << list[i] % WORD_BITS);
        list_searched(pairs, list[i]);
    }
    pairs->late_count += count;
    return ABUT_OK;
}

void abut_clear_routes(routes *routes, shape_table *shapes) { let_go(routes, shapes, routes->held_count); }

void abut_release_routes(routes *routes, shape_table *shapes)
{
    abut_clear_routes(routes, shapes);
    RELEASE(shapes->env, routes->held);
    RELEASE(shapes->env, routes->culled);
}
