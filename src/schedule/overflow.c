// Overflow is solved in rounds. Each contact goes in the round after the last one that used either of its
// bodies, which gives the same result as solving them one at a time, in the order of their keys.
//
// That fills no lanes when they all share one body. So such a hub is split into copies that each take a
// part of its mass and its contacts, and are averaged after every pass (Tonge et al., "Mass splitting for
// jitter-free parallel rigid body simulation", 2012). A partner that is heavier than a copy, and much heavier
// than the other partners, would sink into it, and meets the whole hub instead.
#include "overflow.h"
#include "batches.h"
#include "bodies/inertia.h"
#include "contacts/state.h"

typedef struct planned {
    uint32_t body[2];    // solver bodies of the group
    uint32_t kind;       // its class, plus CLASS_COUNT unless it is on a copy
    uint32_t split_side; // the side that is a copy of a hub, or NONE
    uint32_t round;
} planned;

typedef struct plan {
    group *group;
    uint32_t count;
    uint32_t *slots; // sorted by key
    planned *contacts;
    uint32_t *round_size, *round_lane; // by round: its contacts, and the next lane to fill
    // By solver body:
    uint32_t *degree;     // its contacts
    float *partner_mass;  // the sum of those on their other sides
    uint32_t *hub;        // 1 + its index among the hubs, or 0
    uint32_t *assigned;   // of a hub: the contacts that its copies have been given
    uint32_t *next_round; // the first that it is free in
} plan;

// 0 unless it is dynamic.
// The side of a contact that is to be a copy of a hub, or NONE.
static uint32_t split_side(const schedule_view *view, const plan *plan, uint32_t i)
{
    const uint32_t *row = view->contacts->head.items[plan->slots[i]].row, *body = plan->contacts[i].body;
    const bool crowded[2] = {plan->degree[body[0]] >= FEWEST_HUB_COPIES,
                             plan->degree[body[1]] >= FEWEST_HUB_COPIES};
    const uint32_t side = crowded[1];
    const float partner = abut_mass_of(view->bodies, row[1 - side]);
    const bool light =
        (float)FEWEST_HUB_COPIES * partner <= abut_mass_of(view->bodies, row[side]) ||
        partner * (float)plan->degree[body[side]] <= HEAVY_PARTNER * plan->partner_mass[body[side]];
    return crowded[0] != crowded[1] && partner > 0 && light ? side : NONE;
}

static float load_ratio(const schedule_view *view, const plan *plan, uint32_t body)
{
    const float mass =
        abut_mass_of(view->bodies, view->schedule->body_row.items[plan->group->first_body + body]);
    return mass > 0 ? plan->partner_mass[body] / mass : 0;
}

// Contacts that share a copy are solved one after another. If they outweigh it, that makes a wave which
// grows along them; so the lighter a hub is for its load, the more copies it has, up to one a contact.
static uint32_t count_copies(uint32_t contacts, float ratio)
{
    const float copies = (float)contacts * lesser(ratio / LOAD_RATIO_TO_SPLIT_FULLY, 1);
    return ratio > EASY_LOAD_RATIO && copies > (float)FEWEST_HUB_COPIES ? (uint32_t)copies
                                                                        : FEWEST_HUB_COPIES;
}

static abut_status add_hub(const schedule_view *view, const plan *plan, uint32_t body)
{
    schedule *schedule = view->schedule;
    group *group = plan->group;
    const uint32_t row = schedule->body_row.items[group->first_body + body];
    const uint32_t copies = count_copies(plan->degree[body], load_ratio(view, plan, body));
    TRY(RESERVE(view->env, schedule->hubs, schedule->hub_count + 1));
    schedule->hubs.items[schedule->hub_count++] = (hub){body, group->total_bodies, copies};
    for (uint32_t copy = 0; copy < copies; copy++)
        (void)abut_add_solver_body(schedule, group, row);
    group->hub_count++;
    plan->hub[body] = schedule->hub_count;
    return ABUT_OK;
}

static abut_status split_hubs(const schedule_view *view, const plan *plan)
{
    const schedule *schedule = view->schedule;
    for (uint32_t i = 0; i < plan->count; i++)
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t body = plan->contacts[i].body[side];
            plan->degree[body]++;
            plan->partner_mass[body] +=
                abut_mass_of(view->bodies, view->contacts->head.items[plan->slots[i]].row[1 - side]);
        }
    for (uint32_t i = 0; i < plan->count; i++)
        plan->contacts[i].split_side = split_side(view, plan, i);

    for (uint32_t i = 0; i < plan->count; i++) {
        planned *contact = &plan->contacts[i];
        if (contact->split_side == NONE)
            continue;
        uint32_t *body = &contact->body[contact->split_side];
        if (plan->hub[*body] == 0)
            TRY(add_hub(view, plan, *body));
        const hub *split = &schedule->hubs.items[plan->hub[*body] - 1];
        *body = split->first_copy + plan->assigned[*body]++ % split->copies;
        contact->kind -= CLASS_COUNT;
        // One iteration over a patch's points is not enough to settle it on so light a hub.
        if (view->env->dimension->has_block_solver && load_ratio(view, plan, split->body) > EASY_LOAD_RATIO) {
            contact->kind = CLASS_RARE;
            view->schedule->assignment.items[plan->slots[i]] |= ASSIGNED_BLOCK;
        }
    }
    return ABUT_OK;
}

// Gives the number of rounds, whose sizes are then in round_size.
static uint32_t find_rounds(const plan *plan, uint32_t kind)
{
    uint32_t rounds = 0, *next = plan->next_round;
    memset(next, 0, plan->group->total_bodies * sizeof *next);
    for (uint32_t i = 0; i < plan->count; i++) {
        planned *contact = &plan->contacts[i];
        if (contact->kind != kind)
            continue;
        const uint32_t a = next[contact->body[0]], b = next[contact->body[1]];
        contact->round = a > b ? a : b;
        next[contact->body[0]] = next[contact->body[1]] = contact->round + 1;
        if (contact->round == rounds)
            plan->round_size[rounds++] = 0;
        plan->round_size[contact->round]++;
    }
    return rounds;
}

static abut_status add_rounds(const schedule_view *view, const plan *plan, uint32_t kind)
{
    schedule *schedule = view->schedule;
    const uint32_t rounds = find_rounds(plan, kind), full = view->schedule->kernels->lanes - 1;
    uint64_t contacts = 0, padded = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        contacts += plan->round_size[round];
        padded += (plan->round_size[round] + full) & ~full;
    }
    if (contacts == 0)
        return ABUT_OK;
    const uint32_t width = padded > LANES_A_CONTACT * contacts ? 1 : view->schedule->kernels->lanes;
    uint32_t lane = schedule->lane_count;
    for (uint32_t round = 0; round < rounds; round++) {
        plan->round_lane[round] = lane;
        lane += (plan->round_size[round] + width - 1) & ~(width - 1);
    }
    TRY(abut_add_batch(view, plan->group,
                       (batch_order){width, COLOUR_COUNT * CLASS_COUNT + kind % CLASS_COUNT,
                                     lane - schedule->lane_count, 0}));
    for (uint32_t i = 0; i < plan->count; i++) {
        const planned *contact = &plan->contacts[i];
        if (contact->kind != kind)
            continue;
        lane = plan->round_lane[contact->round]++;
        schedule->lane_slot.items[lane] = plan->slots[i];
        for (uint32_t side = 0; side < 2; side++)
            schedule->lane_body[side].items[lane] = contact->body[side] * view->env->dimension->motion_floats;
    }
    return ABUT_OK;
}

static contact_key key_of_classed_slot(const void *keys, uint32_t item)
{
    return key_of_slot(keys, item / CLASS_COUNT);
}

static abut_status take_plan(plan *plan, scope *scratch)
{
    // Each contact may add a solver body for a non-dynamic side and a copy of a hub, and each kind one for
    // padding.
    const uint64_t count = plan->count, most_bodies = plan->group->total_bodies + 2 * (count + CLASS_COUNT);
    TRY(TAKE(scratch, plan->slots, count));
    TRY(TAKE(scratch, plan->contacts, count));
    TRY(TAKE(scratch, plan->round_size, count));
    TRY(TAKE(scratch, plan->round_lane, count));
    TRY(TAKE(scratch, plan->next_round, most_bodies));
    return ABUT_OK;
}

// Each slot carries its class through the sort, as slot * CLASS_COUNT + class.
static abut_status sort_overflow(const schedule_view *view, const plan *plan, const entry *entries,
                                 uint32_t entry_count, scope scratch)
{
    uint32_t *items = NULL, *room = NULL;
    TRY(TAKE(&scratch, items, plan->count));
    TRY(TAKE(&scratch, room, (uint64_t)plan->count * SORT_ROOM));
    for (uint32_t i = 0, found = 0; i < entry_count; i++)
        if (is_overflow(entries[i].key))
            items[found++] = entries[i].slot * CLASS_COUNT + entries[i].key % CLASS_COUNT;
    const contact_keys keys = keys_of(view->contacts, view->bodies);
    sort_by_key(&keys, key_of_classed_slot, items, plan->count, room);
    for (uint32_t i = 0; i < plan->count; i++) {
        plan->slots[i] = items[i] / CLASS_COUNT;
        plan->contacts[i].kind = CLASS_COUNT + items[i] % CLASS_COUNT;
        for (uint32_t side = 0; side < 2; side++)
            plan->contacts[i].body[side] =
                abut_solver_body(view, plan->group, keys.head[plan->slots[i]].row[side]);
    }
    return ABUT_OK;
}

abut_status abut_lay_out_overflow(const schedule_view *view, group *group, const entry *entries,
                                  uint32_t entry_count, uint32_t count, scope scratch)
{
    plan plan = {.group = group, .count = count};
    TRY(take_plan(&plan, &scratch));
    TRY(sort_overflow(view, &plan, entries, entry_count, scratch));
    TRY(TAKE_ZEROED(&scratch, plan.degree, group->total_bodies));
    TRY(TAKE_ZEROED(&scratch, plan.partner_mass, group->total_bodies));
    TRY(TAKE_ZEROED(&scratch, plan.hub, group->total_bodies));
    TRY(TAKE_ZEROED(&scratch, plan.assigned, group->total_bodies));

    TRY(split_hubs(view, &plan));
    for (uint32_t kind = group->hub_count ? 0 : CLASS_COUNT; kind < 2 * CLASS_COUNT; kind++) {
        if (kind % CLASS_COUNT == 0)
            TRY(abut_add_phase(view, kind == 0 ? PHASE_HUBS : PHASE_ROUNDS));
        TRY(add_rounds(view, &plan, kind));
    }
    return ABUT_OK;
}
