// A box covers what a body can reach if nothing hits it. But a ball that is hit hard can cross a wall in the
// same tick, unless the core is given that pair too. So boxes grow by their deflections, which may bring new
// pairs, through which the next round passes the deflections on. A deflection is the box around all that is
// added to it, so it does not depend on the order of the pairs.
#include "deflect.h"
#include "candidates.h"
#include "collide/hit_estimate.h"
#include "place.h"
#include "tuning/physics.h"

// A proxy that may be in a hard hit. Its mark is its index among these + 1.
typedef struct mover {
    deflection pending, earlier; // with this round's, and without
    hit_side side;               // only if it is in a first hit
    float lower[3], upper[3];    // its box before it grew
    uint32_t proxy;
} mover;

typedef struct movers {
    const finder_view *view;
    mover *all;
    uint32_t count, room;
    scope *scratch;
} movers;

// Makes room for the proxies of `pairs` more pairs.
static abut_status reserve_movers(movers *movers, uint32_t pairs)
{
    const uint32_t most = at_most(movers->count + 2 * pairs, movers->view->finder->by_id.count);
    const mover *old = movers->all;
    if (most <= movers->room)
        return ABUT_OK;
    TRY(TAKE(movers->scratch, movers->all, most));
    if (old)
        memcpy(movers->all, old, movers->count * sizeof *old);
    movers->room = most;
    return ABUT_OK;
}

static void open_side(const finder_view *view, uint32_t index, hit_side *side)
{
    const proxy *own = &view->finder->proxies.items[index];
    *side = (hit_side){.shape = find_shape(view->shapes, view->finder->tags.items[index].shape),
                       .inverse_mass = own->inverse_mass};
    memcpy(side->rotation, own->rotation, sizeof side->rotation);
    (void)abut_normalise(side->rotation, view->env->dimension->rotation_floats);
    for (uint32_t axis = 0; axis < 3; axis++) {
        side->motion[axis] = own->velocity[axis] * view->params->tick.dt;
        side->turn[axis] = own->spin[axis] * view->params->tick.dt;
    }
    if (side->shape)
        abut_finish_side(view->env->dimension, own->centre, side);
}

static void add_mover(movers *movers, uint32_t index, bool with_side)
{
    finder *finder = movers->view->finder;
    mover *own = &movers->all[movers->count];
    finder->marks.items[index] = ++movers->count;
    own->pending = own->earlier = (deflection){float4_splat(0), float4_splat(0)};
    own->proxy = index;
    memcpy(own->lower, finder->boxes.items[index].lower, sizeof own->lower);
    memcpy(own->upper, finder->boxes.items[index].upper, sizeof own->upper);
    if (with_side)
        open_side(movers->view, index, &own->side);
}

INLINE mover *mover_of(movers *movers, uint32_t index, bool with_side)
{
    const uint32_t *mark = &movers->view->finder->marks.items[index];
    if (!*mark)
        add_mover(movers, index, with_side);
    return &movers->all[*mark - 1];
}

static abut_status find_hits(movers *movers, const uint32_t *hits)
{
    const finder_view *view = movers->view;
    const proxy *proxies = view->finder->proxies.items;
    const pair_span pairs = candidates_of(view->finder);
    const hit_view estimating = {view->env, view->params, view->find_leaves};
    TRY(reserve_movers(movers, count_set(hits, pairs.count)));
    FOR_EACH_BIT (i, hits, pairs.count) {
        mover *both[2] = {mover_of(movers, pairs.side[0][i], true), mover_of(movers, pairs.side[1][i], true)};
        const shape *a = both[0]->side.shape, *b = both[1]->side.shape;
        if (!a || !b)
            continue;
        const float size_a = a->reach + a->radius, size_b = b->reach + b->radius;
        const bool swapped = (size_a < size_b) |
                             ((size_a == size_b) & (proxies[both[0]->proxy].id > proxies[both[1]->proxy].id));
        mover *large = both[swapped], *small = both[!swapped];
        const proxy *from = &proxies[large->proxy], *to = &proxies[small->proxy];
        const float offset[3] = {(float)(to->position[0] - from->position[0]),
                                 (float)(to->position[1] - from->position[1]),
                                 (float)(to->position[2] - from->position[2])};
        abut_estimate_hit(&estimating, (const hit_side *const[2]){&large->side, &small->side}, offset,
                          greater(from->bounce, to->bounce),
                          (deflection *const[2]){&large->pending, &small->pending});
    }
    return ABUT_OK;
}

// Lists the candidates of the proxies that grew in the last round.
static abut_status list_grown(const finder *finder, scope *scratch, pair_span *listed)
{
    const pair_span all = candidates_of(finder);
    const proxy_tag *tags = finder->tags.items;
    uint32_t count = 0;
    TRY(TAKE(scratch, listed->side[0], all.count));
    TRY(TAKE(scratch, listed->side[1], all.count));
    for (size_t i = 0; i < all.count; i++) {
        const uint32_t a = listed->side[0][count] = all.side[0][i],
                       b = listed->side[1][count] = all.side[1][i];
        count += ((tags[a].state | tags[b].state) & PROXY_GREW) != 0;
    }
    listed->count = count;
    return ABUT_OK;
}

static abut_status pass_on(movers *movers)
{
    const finder *finder = movers->view->finder;
    pair_span pairs;
    uint32_t *passes = NULL;
    TRY(list_grown(finder, movers->scratch, &pairs));
    TRY(TAKE(movers->scratch, passes, words_for(pairs.count)));
    abut_test_pairs(movers->view, pairs, TEST_PASS_ON, passes, NULL);
    TRY(reserve_movers(movers, count_set(passes, pairs.count)));
    FOR_EACH_BIT (i, passes, pairs.count) {
        const uint32_t index[2] = {pairs.side[0][i], pairs.side[1][i]};
        const hit_record *hit[2] = {&finder->hits.items[index[0]], &finder->hits.items[index[1]]};
        mover *both[2] = {mover_of(movers, index[0], false), mover_of(movers, index[1], false)};
        const float per_mass =
            greater(hit[0]->bounce, hit[1]->bounce) / (hit[0]->inverse_mass + hit[1]->inverse_mass);
        for (uint32_t side = 0; side < 2; side++)
            add_share(&both[side]->pending, &both[!side]->earlier,
                      lesser(hit[side]->inverse_mass * per_mass, 1),
                      finder->boxes.items[index[side]].thickness);
    }
    return ABUT_OK;
}

// Grows the boxes of the movers whose deflections grew, and lists those as due. A sleeper among them is live.
static void close_round(const movers *movers)
{
    finder *finder = movers->view->finder;
    for (mover *own = movers->all; own < movers->all + movers->count; own++) {
        swept_box *box = &finder->boxes.items[own->proxy];
        uint32_t *state = &finder->tags.items[own->proxy].state;
        *state &= ~(uint32_t)PROXY_GREW;
        box->news = 0;
        if (!exceeds(&own->pending, &own->earlier))
            continue;
        float reach[4], growth[2][4];
        own->earlier = own->pending;
        reach_of(&own->earlier, reach);
        memcpy(growth, &own->earlier, sizeof growth);
        box->news = finder->hits.items[own->proxy].deflection = sqrtf(dot(reach, reach));
        for (uint32_t axis = 0; axis < 3; axis++) {
            box->lower[axis] = own->lower[axis] + growth[0][axis];
            box->upper[axis] = own->upper[axis] + growth[1][axis];
        }
        if (!(*state & PROXY_LIVE))
            finder->live.index.items[finder->live.count++] = own->proxy;
        make_due(finder, own->proxy,
                 PROXY_LIVE | PROXY_GREW | (*state & PROXY_LIVE && !finder->crowded ? 0U : PROXY_MOVED));
    }
}

static abut_status deflect(movers *movers, const uint32_t *hits, uint32_t most, bool *grew)
{
    const finder_view *view = movers->view;
    finder *finder = view->finder;
    for (uint32_t round = 0; round < HARD_HIT_ROUNDS; round++) {
        TRY(round == 0 ? find_hits(movers, hits) : pass_on(movers));
        close_round(movers);
        if (finder->due.count == 0)
            break;
        *grew = true;
        view->kernels->loosen(view, finder->due.index.items, finder->due.count);
        TRY(abut_update_trees(view, *movers->scratch));
        TRY(abut_renew_candidates(view, most, *movers->scratch));
    }
    return ABUT_OK;
}

abut_status abut_deflect_proxies(const finder_view *view, const uint32_t *hits, uint32_t most, scope scratch,
                                 bool *grew)
{
    movers movers = {.view = view, .scratch = &scratch};
    const abut_status status = deflect(&movers, hits, most, grew);
    for (uint32_t i = 0; i < movers.count; i++) {
        view->finder->work.deflected += view->finder->hits.items[movers.all[i].proxy].deflection > 0;
        view->finder->marks.items[movers.all[i].proxy] = 0;
        view->finder->tags.items[movers.all[i].proxy].state &= ~(uint32_t)PROXY_GREW;
    }
    return status;
}
