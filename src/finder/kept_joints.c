// Two bodies at rest are paired when a surface changes, or when one may be hit hard. The caller may have left
// out the joint between them, which is then in the last tick's table or in the store, and keeps them apart
// all the same.
#include "find.h"
#include "joints/joints.h"

static bool is_at_rest(const finder *finder, uint32_t index)
{
    return (finder->tags.items[index].state & (PROXY_LIVE | PROXY_STILL)) != PROXY_LIVE;
}

static bool has_pair_at_rest(const finder *finder, pair_span pairs)
{
    for (uint32_t i = 0; i < pairs.count; i++)
        if (is_at_rest(finder, pairs.side[0][i]) && is_at_rest(finder, pairs.side[1][i]))
            return true;
    return false;
}

static bool keeps_apart(const joint *own)
{
    return own && !own->fault && !(own->input.flags & ABUT_JOINT_COLLIDES);
}

static bool has_stored_joint(const store *store, uint64_t id_a, uint64_t id_b)
{
    const uint32_t a = find_stored(store, id_a), b = find_stored(store, id_b);
    if (a == NONE || b == NONE)
        return false;
    // The ground's list is as long as the world.
    const stored_body *bodies = store->bodies.items;
    const uint32_t own = bodies[a].contact_count < bodies[b].contact_count ? a : b, other = a + b - own;
    for (uint32_t end = bodies[own].first_end; end != NONE; end = next_end(store, end))
        if (other_body(store, end) == other && keeps_apart(stored_joint_at(store, end / 2)))
            return true;
    return false;
}

// Where the pair of these ids is, or NONE.
static uint32_t find_pair(const finder *finder, pair_span pairs, id_pair wanted)
{
    for (uint32_t first = 0, end = pairs.count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        const uint64_t a = finder->proxies.items[pairs.side[0][middle]].id,
                       b = finder->proxies.items[pairs.side[1][middle]].id;
        if (a == wanted.id[0] && b == wanted.id[1])
            return middle;
        if (a < wanted.id[0] || (a == wanted.id[0] && b < wanted.id[1]))
            first = middle + 1;
        else
            end = middle;
    }
    return NONE;
}

abut_status abut_drop_jointed_pairs(const finder_view *view, scope *scratch, pair_span *pairs)
{
    const finder *finder = view->finder;
    const joint_list *table = &view->joints->table;
    const store *store = &view->keeper->store;
    if (!(finder->has_still || finder->work.deflected) || !(table->count || store->joint_pool.live) ||
        !has_pair_at_rest(finder, *pairs))
        return ABUT_OK;
    bool *jointed = NULL;
    pair_span rest = {0};
    TRY(TAKE_ZEROED(scratch, jointed, pairs->count));
    TRY(TAKE(scratch, rest.side[0], pairs->count));
    TRY(TAKE(scratch, rest.side[1], pairs->count));
    for (uint32_t i = 0; i < table->count; i++) {
        const joint *own = &table->all.items[i];
        const uint32_t at = find_pair(finder, *pairs, id_pair_of(own->input.body[0], own->input.body[1]));
        if (at != NONE)
            jointed[at] |= keeps_apart(own);
    }
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint32_t a = pairs->side[0][i], b = pairs->side[1][i];
        rest.side[0][rest.count] = a;
        rest.side[1][rest.count] = b;
        rest.count += !is_at_rest(finder, a) || !is_at_rest(finder, b) ||
                      !(jointed[i] ||
                        has_stored_joint(store, finder->proxies.items[a].id, finder->proxies.items[b].id));
    }
    *pairs = rest;
    return ABUT_OK;
}
