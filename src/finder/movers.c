// A deflection is the box around all that is added to it, so it does not depend on the order of the pairs.
#include "movers.h"
#include "intake.h"

static bool can_push(float inverse_mass, float other)
{
    return lesser(inverse_mass, other) >= 0 && inverse_mass + other > 0;
}

// Makes room for the proxies of `pairs` more pairs.
static abut_status reserve_movers(movers *movers, uint32_t pairs)
{
    const uint32_t all = movers->view->finder->by_id.count, most = at_most(movers->count + 2 * pairs, all);
    const mover *old = movers->all;
    if (most <= movers->room)
        return ABUT_OK;
    const uint32_t room = at_most(most + movers->count, all);
    TRY(TAKE(movers->scratch, movers->all, room));
    if (old)
        memcpy(movers->all, old, movers->count * sizeof *old);
    movers->room = room;
    return ABUT_OK;
}

static void open_side(const finder_view *view, uint32_t index, hit_side *side)
{
    const proxy *own = &view->finder->proxies.items[index];
    *side = (hit_side){.shape = find_shape(view->shapes, view->finder->tags.items[index].shape),
                       .inverse_mass = own->inverse_mass};
    memcpy(side->rotation, own->rotation, sizeof side->rotation);
    (void)abut_normalise(side->rotation, view->env->dimension->rotation_floats);
    if (is_flat(view))
        copy_motion(view->bodies->now, view->finder->tags.items[index], side->motion, side->turn, 2);
    else
        copy_motion(view->bodies->now, view->finder->tags.items[index], side->motion, side->turn, 3);
    for (uint32_t axis = 0; axis < 3; axis++) {
        side->motion[axis] *= view->params->tick.dt;
        side->turn[axis] *= view->params->tick.dt;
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
    own->box = finder->boxes.items[index];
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

abut_status abut_add_hits(movers *movers, const uint32_t *hits)
{
    const finder_view *view = movers->view;
    const proxy *proxies = view->finder->proxies.items;
    const pair_span pairs = candidates_of(view->finder);
    const hit_view estimating = {view->env, view->params, view->find_leaves};
    TRY(reserve_movers(movers, count_set(hits, pairs.count)));
    FOR_EACH_BIT (i, hits, pairs.count) {
        mover *both[2] = {mover_of(movers, pairs.side[0][i], true), mover_of(movers, pairs.side[1][i], true)};
        const shape *a = both[0]->side.shape, *b = both[1]->side.shape;
        if (!a || !b || !can_push(both[0]->side.inverse_mass, both[1]->side.inverse_mass))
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
                          greater(large->box.bounce, small->box.bounce),
                          (deflection *const[2]){&large->pending, &small->pending});
    }
    return ABUT_OK;
}

abut_status abut_pass_on(movers *movers, pair_span pairs)
{
    const finder *finder = movers->view->finder;
    TRY(reserve_movers(movers, pairs.count));
    for (uint32_t i = 0; i < pairs.count; i++) {
        const uint32_t index[2] = {pairs.side[0][i], pairs.side[1][i]};
        const swept_box *box[2] = {&finder->boxes.items[index[0]], &finder->boxes.items[index[1]]};
        const float inverse_mass[2] = {finder->proxies.items[index[0]].inverse_mass,
                                       finder->proxies.items[index[1]].inverse_mass};
        if (!can_push(inverse_mass[0], inverse_mass[1]) || lesser(box[0]->bounce, box[1]->bounce) == 0)
            continue;
        const float per_mass = greater(box[0]->bounce, box[1]->bounce) / (inverse_mass[0] + inverse_mass[1]);
        for (uint32_t side = 0; side < 2; side++)
            if (finder->tags.items[index[!side]].state & PROXY_GREW)
                add_share(&mover_of(movers, index[side], false)->pending,
                          &mover_of(movers, index[!side], false)->earlier,
                          lesser(inverse_mass[side] * per_mass, 1), box[side]->thickness);
    }
    return ABUT_OK;
}

bool abut_close_round(const movers *movers)
{
    finder *finder = movers->view->finder;
    bool grew = false;
    for (mover *own = movers->all; movers->count && own < movers->all + movers->count; own++) {
        uint32_t *state = &finder->tags.items[own->proxy].state;
        *state &= ~(uint32_t)PROXY_GREW;
        if (!exceeds(&own->pending, &own->earlier))
            continue;
        finder->work.deflected += !(*state & PROXY_DEFLECTED);
        *state |= PROXY_DEFLECTED | PROXY_GREW;
        own->earlier = own->pending;
        grew = true;

        float reach[4], growth[2][4];
        reach_of(&own->earlier, reach);
        memcpy(growth, &own->earlier, sizeof growth);
        swept_box *box = &finder->boxes.items[own->proxy];
        box->reach = own->box.reach + sqrtf(dot(reach, reach));
        box->turning = INFINITY; // it counts as fast
        for (uint32_t axis = 0; axis < 3; axis++) {
            box->lower[axis] = own->box.lower[axis] + growth[0][axis];
            box->upper[axis] = own->box.upper[axis] + growth[1][axis];
        }
    }
    return grew;
}

void abut_drop_movers(const movers *movers)
{
    finder *finder = movers->view->finder;
    for (uint32_t i = 0; i < movers->count; i++) {
        const uint32_t index = movers->all[i].proxy;
        finder->boxes.items[index] = movers->all[i].box;
        finder->marks.items[index] = 0;
        finder->tags.items[index].state &= ~(uint32_t)(PROXY_DEFLECTED | PROXY_GREW);
    }
}
