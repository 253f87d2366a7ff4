#include "route.h"
#include "contacts/culled.h"
#include "contacts/leaf_pairs.h"
#include "shapes/composite.h"

static bool has_few_leaves(const shape_entry *entry)
{
    return entry->kind != COMPOSITE_KIND || (as_composite(entry->shape)->child_count > 0 &&
                                             as_composite(entry->shape)->leaf_count <= MOST_DIRECT_LEAVES);
}

// Two bodies at rest are left as they are, as they would be if their pair were left out.
INLINE bool stays_clear(const route_view *view, const straight_path *paths, uint32_t pair)
{
    const pairs *pairs = view->pairs;
    const uint32_t row[2] = {pairs->row[0].items[pair], pairs->row[1].items[pair]},
                   *flags = view->collide->bodies->flags.items;
    const shape_entry *entry[2] = {entry_of(view->shapes, pairs->shape[0].items[pair]),
                                   entry_of(view->shapes, pairs->shape[1].items[pair])};
    const size_t large = entry[1]->outer_radius > entry[0]->outer_radius;
    return entry[large]->outer_radius > entry[1 - large]->outer_radius && !has_few_leaves(entry[large]) &&
           !(flags[row[0]] & flags[row[1]] & BODY_STATIONARY) &&
           view->is_clear(view->collide, paths, row[large], entry[large]->shape, row[1 - large],
                          entry[1 - large]->outer_radius);
}

// The search knows what to do with faults, filters and leaves that have surfaces of their own.
static bool is_direct(const route_view *view, const composite_pair *composite)
{
    const pairs *pairs = view->pairs;
    const uint32_t pair = composite->pair, a = view->collide->bodies->flags.items[pairs->row[0].items[pair]],
                   b = view->collide->bodies->flags.items[pairs->row[1].items[pair]];
    const mixed_surface *mixed = surface_of(pairs, pair);
    return has_few_leaves(entry_of(view->shapes, pairs->shape[0].items[pair])) &&
           has_few_leaves(entry_of(view->shapes, pairs->shape[1].items[pair])) &&
           composite->surface[0] == NONE && !mixed->bad && !(mixed->state & CONTACT_FILTERED) &&
           !((a | b) & BODY_FAULT) && (is_dynamic(a) || is_dynamic(b));
}

static void list_searched(pairs *pairs, composite_pair *composite)
{
    composite->route = ROUTE_SEARCHED;
    composite->searched = pairs->composite_count++;
    pairs->composites.items[composite->searched] = *composite;
}

// Gives how many are direct, which it lists.
static uint32_t choose_routes(const route_view *view, const culling *culling, uint32_t *direct)
{
    pairs *pairs = view->pairs;
    uint32_t count = 0, changed = 0, *bits = pairs->composite_bits.items;
    for (uint32_t i = 0; i < pairs->all_composite_count; i++) {
        composite_pair *composite = &pairs->all_composites.items[i];
        const uint32_t word = composite->pair / WORD_BITS, bit = 1U << composite->pair % WORD_BITS;
        const uint32_t apart = culling->bits && culling->bits[word] & bit;
        uint32_t route = ROUTE_DIRECT + apart;
        if (!is_direct(view, composite))
            route = apart || (culling->paths && stays_clear(view, culling->paths, composite->pair))
                        ? ROUTE_CULLED
                        : ROUTE_SEARCHED;
        bits[word] |= bit;
        changed |= route ^ composite->route;
        composite->route = route;
        direct[count] = i;
        count += route == ROUTE_DIRECT;
        if (route == ROUTE_SEARCHED)
            list_searched(pairs, composite);
    }
    for (uint32_t word = 0; culling->bits && word < words_for(pairs->submitted); word++)
        culling->bits[word] &= ~bits[word];
    pairs->changed |= changed != 0;
    return count;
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

static abut_status list_direct(const route_view *view, const uint32_t *direct, uint32_t count, scope scratch)
{
    pairs *pairs = view->pairs;
    const uint32_t held_before = view->routes->held_count;
    uint32_t *known = NULL;
    uint64_t total = 0;
    TRY(TAKE_ZEROED(&scratch, known, count ? view->shapes->count : 0));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t product = 1;
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t entry =
                pairs->shape[side].items[pairs->all_composites.items[direct[i]].pair] & SHAPE_INDEX;
            if (!known[entry])
                TRY(hold_leaves(view, entry, known));
            product *= view->routes->held.items[known[entry] - 1].count;
        }
        total += product;
    }
    TRY(abut_open_leaf_pairs(pairs, total));
    uint32_t next = pairs->count;
    for (uint32_t i = 0; i < pairs->all_composite_count; i++)
        pairs->all_composites.items[i].leaf_pair_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        composite_pair *own = &pairs->all_composites.items[direct[i]];
        const few_leaves *const leaves[2] = {
            &view->routes->held.items[known[pairs->shape[0].items[own->pair] & SHAPE_INDEX] - 1],
            &view->routes->held.items[known[pairs->shape[1].items[own->pair] & SHAPE_INDEX] - 1]};
        if (leaves[0]->count == 2 && leaves[1]->count == 2)
            write_direct(pairs, own->pair, next, leaves, 2, 2);
        else
            write_direct(pairs, own->pair, next, leaves, leaves[0]->count, leaves[1]->count);
        next += own->leaf_pair_count = leaves[0]->count * leaves[1]->count;
    }
    for (uint32_t i = 0, first = pairs->count; i < pairs->all_composite_count; i++) {
        pairs->all_composites.items[i].first_leaf_pair = first;
        first += pairs->all_composites.items[i].leaf_pair_count;
    }
    view->routes->first_searched = next;
    let_go(view->routes, view->shapes, held_before);
    return ABUT_OK;
}

abut_status abut_route_composites(const route_view *view, const culling *culling, scope scratch)
{
    pairs *pairs = view->pairs;
    pairs->count = pairs->first_searched = pairs->submitted;
    pairs->composite_count = 0;
    pairs->changed |= pairs->submitted != pairs->last_submitted;
    if (pairs->all_composite_count == 0) {
        abut_clear_routes(view->routes, view->shapes);
        return ABUT_OK;
    }
    uint32_t *direct = NULL;
    TRY(TAKE(&scratch, direct, pairs->all_composite_count));
    TRY(RESERVE(pairs->env, pairs->composites, pairs->all_composite_count));
    TRY(RESERVE(pairs->env, pairs->composite_bits, words_for(pairs->submitted)));
    memset(pairs->composite_bits.items, 0, words_for(pairs->submitted) * sizeof(uint32_t));
    const uint32_t count = choose_routes(view, culling, direct);
    if (pairs->changed)
        TRY(list_direct(view, direct, count, scratch));
    pairs->count = pairs->first_searched = view->routes->first_searched;
    return ABUT_OK;
}

abut_status abut_route_after_hits(const route_view *view, const hard_hits *hits, scope scratch)
{
    pairs *pairs = view->pairs;
    uint32_t *list = NULL, count = 0;
    TRY(TAKE(&scratch, list, pairs->all_composite_count));
    for (uint32_t i = 0; i < pairs->all_composite_count; i++) {
        const composite_pair *composite = &pairs->all_composites.items[i];
        const uint32_t pair = list[count] = composite->pair;
        count += (uint32_t)(composite->route == ROUTE_CULLED) &
                 ((hits->paths.round[pairs->row[0].items[pair]] |
                   hits->paths.round[pairs->row[1].items[pair]]) != 0);
    }
    count = view->collide->kernels->culling->keep_meeting(view->collide, hits->straight, list, count);
    composite_pair *composite = pairs->all_composites.items;
    for (uint32_t i = 0; i < count; i++) {
        if (stays_clear(view, hits->straight, list[i]))
            continue;
        while (composite->pair != list[i])
            composite++;
        list_searched(pairs, composite);
        pairs->composites.items[composite->searched].first_leaf_pair = pairs->count;
    }
    return ABUT_OK;
}

void abut_clear_routes(routes *routes, shape_table *shapes) { let_go(routes, shapes, routes->held_count); }

void abut_release_routes(routes *routes, shape_table *shapes)
{
    abut_clear_routes(routes, shapes);
    RELEASE(shapes->env, routes->held);
}
