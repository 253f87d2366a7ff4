// A body that has lost the impulse u takes it off the contacts whose impulses f oppose it, in proportion:
//     f = f (1 - min(1, u · u / Σ -f · u))
// What their other bodies lose in turn is passed on in the next round. Sums are made in the order of the
// keys.
#include "unload.h"
#include "state.h"
#include "tuning/physics.h"

typedef struct unloading_body {
    float lost[3];
    float opposed;  // Σ -f · u
    uint32_t round; // in which it passes its loss on, or 0
} unloading_body;

static float inverse_mass_of(const bodies *bodies, uint32_t row)
{
    const uint32_t flags = bodies->flags.items[row];
    const float *masses = field_of(bodies->last, FIELD_MASS),
                mass = masses ? masses[row] : field_default(FIELD_MASS);
    return !is_dynamic(flags) ? 0 : flags & BODY_INVERSE_MASS ? mass : 1 / mass;
}

static float load_at(const contacts *contacts, uint32_t slot)
{
    const float *impulse = record_of(contacts, slot) + contacts->env->dimension->impulses_at;
    float load = 0;
    for (uint32_t i = 0; i < contacts->env->dimension->max_points; i++)
        load += impulse[i];
    return load;
}

static bool is_heavy(const unload_view *view, float impulse, uint32_t row)
{
    return impulse > 0 &&
           impulse * inverse_mass_of(view->bodies, row) > HEAVY_LOAD_SPEED * view->contacts->env->length_unit;
}

static bool has_heavy_load(const unload_view *view, uint32_t slot)
{
    const uint32_t *row = view->contacts->head.items[slot].row;
    const float load = load_at(view->contacts, slot);
    return is_heavy(view, load, row[0]) || is_heavy(view, load, row[1]);
}

bool abut_is_releasing(const unload_view *view, uint32_t slot)
{
    const contact_head *head = &view->contacts->head.items[slot];
    const uint32_t a = view->bodies->flags.items[head->row[0]], b = view->bodies->flags.items[head->row[1]];
    if (!is_solid(head->state) || head->state & (CONTACT_RECYCLED | CONTACT_KEPT) ||
        (a & BODY_TYPE) == ABUT_STATIC || (b & BODY_TYPE) == ABUT_STATIC ||
        (is_inactive(a) && is_inactive(b)))
        return false;
    const float first = inverse_mass_of(view->bodies, head->row[0]),
                second = inverse_mass_of(view->bodies, head->row[1]);
    return RELEASING_MASS_RATIO * lesser(first, second) < greater(first, second) &&
           record_of(view->contacts, slot)[view->contacts->env->dimension->closing_at] <
               -view->params->impact_speed &&
           has_heavy_load(view, slot);
}

// The normal impulse that a contact gives one of its sides.
static void find_push(const contacts *contacts, uint32_t slot, size_t side, float push[3])
{
    const float load = load_at(contacts, slot), *normal = record_of(contacts, slot);
    for (size_t i = 0; i < 3; i++)
        push[i] = i < contacts->env->dimension->axes ? (side ? load : -load) * normal[i] : 0;
}

// Its bodies pass what they lose on in `next_round`, unless they have had their turn.
static void ease(const unloading *state, uint32_t slot, float fraction, uint32_t next_round)
{
    contacts *contacts = state->view->contacts;
    for (size_t side = 0; side < 2; side++) {
        const uint32_t row = contacts->head.items[slot].row[side];
        unloading_body *body = &state->bodies[row];
        if (!is_dynamic(state->view->bodies->flags.items[row]) || (body->round && body->round < next_round))
            continue;
        float push[3];
        find_push(contacts, slot, side, push);
        for (size_t i = 0; i < 3; i++)
            body->lost[i] += fraction * push[i];
        state->eased[row] = true;
        if (is_heavy(state->view, sqrtf(dot(body->lost, body->lost)), row))
            body->round = next_round;
    }
    abut_scale_impulses(contacts, slot, 1 - fraction);
}

// -f · u, or 0 unless the side passes its loss on in this round and the contact opposes that.
static float opposition(const unloading *state, uint32_t slot, size_t side, uint32_t round)
{
    const unloading_body *body = &state->bodies[state->view->contacts->head.items[slot].row[side]];
    float push[3];
    if (body->round != round)
        return 0;
    find_push(state->view->contacts, slot, side, push);
    const float against = -dot(push, body->lost);
    return against > OPPOSING_NORMALS * sqrtf(dot(push, push)) * sqrtf(dot(body->lost, body->lost)) ? against
                                                                                                    : 0;
}

static void sort_listed(const unloading *state)
{
    const contact_keys keys = keys_of(state->view->contacts, state->view->bodies);
    sort_by_key(&keys, key_of_slot, state->slots, state->count, state->room);
}

// False if no contact was left to ease.
static bool pass_losses_on(unloading *state, uint32_t round)
{
    const contacts *contacts = state->view->contacts;
    const contact_head *heads = contacts->head.items;
    state->count = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++)
        if (is_solid(heads[slot].state) && (state->bodies[heads[slot].row[0]].round == round ||
                                            state->bodies[heads[slot].row[1]].round == round))
            state->slots[state->count++] = slot;
    sort_listed(state);
    for (const uint32_t *slot = state->slots; slot < state->slots + state->count; slot++)
        for (size_t side = 0; side < 2; side++)
            state->bodies[heads[*slot].row[side]].opposed += opposition(state, *slot, side, round);
    bool any = false;
    for (const uint32_t *slot = state->slots; slot < state->slots + state->count; slot++) {
        float fraction = 0;
        for (size_t side = 0; side < 2; side++) {
            const unloading_body *body = &state->bodies[heads[*slot].row[side]];
            if (opposition(state, *slot, side, round) > 0)
                fraction = greater(fraction, lesser(dot(body->lost, body->lost) / body->opposed, 1));
        }
        if (fraction > 0)
            ease(state, *slot, fraction, round + 1);
        any |= fraction > 0;
    }
    return any;
}

abut_status abut_open_unloading(const unload_view *view, scope *scratch, unloading *state)
{
    const uint32_t now = view->bodies->now->count, last = view->bodies->last->count,
                   rows = now > last ? now : last;
    *state = (unloading){.view = view};
    TRY(TAKE_ZEROED(scratch, state->eased, rows));
    TRY(TAKE_ZEROED(scratch, state->bodies, rows));
    TRY(TAKE(scratch, state->slots, view->contacts->live));
    return TAKE(scratch, state->room, (uint64_t)view->contacts->live * SORT_ROOM);
}

// The listed contacts lose all their load, so to do this again changes nothing.
static const bool *unload_listed(unloading *state)
{
    sort_listed(state);
    for (uint32_t i = 0; i < state->count; i++)
        ease(state, state->slots[i], 1, 1);
    for (uint32_t round = 1; state->count && round <= UNLOADING_ROUNDS && pass_losses_on(state, round);)
        round++;
    return state->eased;
}

abut_status abut_unload_releasing(const unload_view *view, scope *scratch, const bool **eased)
{
    unloading state;
    TRY(abut_open_unloading(view, scratch, &state));
    for (uint32_t slot = 1; slot < view->contacts->count; slot++)
        if (is_solid(state_of(view->contacts, slot)) && abut_is_releasing(view, slot))
            state.slots[state.count++] = slot;
    *eased = unload_listed(&state);
    return ABUT_OK;
}

abut_status abut_unload_ending(const unload_view *view, slot_list ending, bool with_leaves, scope *scratch,
                               const bool **eased)
{
    unloading state = {0};
    for (uint32_t i = 0; i < ending.count; i++) {
        const uint32_t slot = ending.slot[i], flags = state_of(view->contacts, slot);
        if (!is_solid(flags) || (flags & CONTACT_LEAF && !with_leaves) || !has_heavy_load(view, slot))
            continue;
        if (!state.view)
            TRY(abut_open_unloading(view, scratch, &state));
        state.slots[state.count++] = slot;
    }
    *eased = state.view ? unload_listed(&state) : NULL;
    return ABUT_OK;
}

void abut_unload_forgotten(unloading *state)
{
    const contacts *contacts = state->view->contacts;
    const uint32_t *flags = state->view->bodies->flags.items;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        if (is_solid(head->state) && (flags[head->row[0]] | flags[head->row[1]]) & BODY_NEW &&
            has_heavy_load(state->view, slot))
            state->slots[state->count++] = slot;
    }
    (void)unload_listed(state);
}
