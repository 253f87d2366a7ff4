// Contacts that found no colour. Each goes in the round after the last one that used either of its bodies,
// which gives what solving them one at a time, in the order of their keys, would give.
//
// That fills no lanes when they all share one body. So such a hub is split into copies that each take a
// part of its mass and its contacts, and are averaged after every pass (Tonge et al., "Mass splitting for
// jitter-free parallel rigid body simulation", 2012). A partner that is heavier than a copy, and much heavier
// than the other partners, would sink into it, and meets the whole hub instead.
#include "state.h"

#define HEAVY_PARTNER 4.0f // times the mean

// Of the mass of a hub's partners to its own.
#define EASY_LOAD_RATIO 3.0f
#define LOAD_RATIO_TO_SPLIT_FULLY 64.0f

enum {
    FEWEST_COPIES = 16,  // and the fewest contacts of overflow that make a hub
    LANES_A_CONTACT = 4, // rounds emptier than this go to the scalar kernels
    CONTACT_WORDS = 4
};

typedef struct planned {
    uint32_t place[2];
    uint32_t kind; // its class, plus CLASS_COUNT unless it is on a copy
    uint32_t round;
} planned;

typedef struct plan {
    group *group;
    uint32_t count;
    const uint32_t *slots; // sorted by key
    planned *contacts;
    uint32_t *of_place, *of_round; // working space
    float *burden;                 // by place: the mass of its partners
    uint32_t *hub;                 // by place: 1 + its index among the hubs, or 0
} plan;

// 0 for scenery.
static float mass_of(const abut_solver *solver, uint32_t row)
{
    const float *mass = solver->bodies.mass.items + (size_t)row * solver->dimension->mass_floats;
    const float inverse = greater(greater(mass[0], mass[1]), mass[solver->dimension->axes - 1]);
    return inverse > 0 ? 1 / inverse : 0;
}

// The side of a contact that is to be a copy of a hub, or NONE.
static uint32_t split_side(const abut_solver *solver, const plan *plan, uint32_t i)
{
    const uint32_t *row = solver->contacts.head.items[plan->slots[i]].row, *place = plan->contacts[i].place;
    const bool crowded[2] = {plan->of_place[place[0]] >= FEWEST_COPIES,
                             plan->of_place[place[1]] >= FEWEST_COPIES};
    const uint32_t side = crowded[1];
    const float partner = mass_of(solver, row[1 - side]);
    const bool light =
        (float)FEWEST_COPIES * partner <= mass_of(solver, row[side]) ||
        partner * (float)plan->of_place[place[side]] <= HEAVY_PARTNER * plan->burden[place[side]];
    return crowded[0] != crowded[1] && partner > 0 && light ? side : NONE;
}

static float load_ratio(const abut_solver *solver, const plan *plan, uint32_t place)
{
    const float mass = mass_of(solver, solver->schedule.place_row.items[plan->group->first_place + place]);
    return mass > 0 ? plan->burden[place] / mass : 0;
}

// Contacts that share a copy are solved one after another. If they outweigh it, that makes a wave which
// grows along them; so the lighter a hub is for its load, the more copies it has, up to one a contact.
static uint32_t count_copies(uint32_t contacts, float ratio)
{
    const float copies = (float)contacts * lesser(ratio / LOAD_RATIO_TO_SPLIT_FULLY, 1);
    return ratio > EASY_LOAD_RATIO && copies > (float)FEWEST_COPIES ? (uint32_t)copies : FEWEST_COPIES;
}

static abut_status add_hub(abut_solver *solver, const plan *plan, uint32_t place)
{
    schedule *schedule = &solver->schedule;
    group *group = plan->group;
    const uint32_t row = schedule->place_row.items[group->first_place + place];
    const uint32_t copies = count_copies(plan->of_place[place], load_ratio(solver, plan, place));
    TRY(RESERVE(solver, schedule->hubs, schedule->hub_count + 1));
    schedule->hubs.items[schedule->hub_count++] = (hub){place, group->place_count, copies};
    for (uint32_t copy = 0; copy < copies; copy++)
        schedule->place_row.items[schedule->place_count++] = row;
    group->hub_count++;
    group->place_count += copies;
    plan->hub[place] = schedule->hub_count;
    plan->of_place[place] = 0;
    return ABUT_OK;
}

static abut_status split_hubs(abut_solver *solver, const plan *plan)
{
    schedule *schedule = &solver->schedule;
    group *group = plan->group;
    memset(plan->of_place, 0, group->place_count * sizeof(uint32_t));
    memset(plan->burden, 0, group->place_count * sizeof(float));
    for (uint32_t i = 0; i < plan->count; i++)
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t place = plan->contacts[i].place[side];
            plan->of_place[place]++;
            plan->burden[place] += mass_of(solver, solver->contacts.head.items[plan->slots[i]].row[1 - side]);
        }
    for (uint32_t i = 0; i < plan->count; i++)
        plan->contacts[i].round = split_side(solver, plan, i);

    memset(plan->hub, 0, group->place_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < plan->count; i++) {
        planned *contact = &plan->contacts[i];
        if (contact->round == NONE)
            continue;
        uint32_t *place = &contact->place[contact->round];
        if (plan->hub[*place] == 0)
            TRY(add_hub(solver, plan, *place));
        const hub *split = &schedule->hubs.items[plan->hub[*place] - 1];
        *place = split->first_copy + plan->of_place[*place]++ % split->copies;
        contact->kind -= CLASS_COUNT;
        // One sweep over a patch's points is not enough to settle it on so light a hub.
        if (solver->dimension->solves_impacts_apart &&
            load_ratio(solver, plan, split->place) > EASY_LOAD_RATIO) {
            contact->kind = CLASS_RARE;
            solver->contacts.head.items[plan->slots[i]].state |= CONTACT_BRACED;
        }
    }
    return ABUT_OK;
}

// Gives the number of rounds, whose sizes are then in of_round.
static uint32_t find_rounds(const plan *plan, uint32_t kind)
{
    uint32_t rounds = 0, *next = plan->of_place;
    memset(next, 0, plan->group->place_count * sizeof *next);
    for (uint32_t i = 0; i < plan->count; i++) {
        planned *contact = &plan->contacts[i];
        if (contact->kind != kind)
            continue;
        const uint32_t a = next[contact->place[0]], b = next[contact->place[1]];
        contact->round = a > b ? a : b;
        next[contact->place[0]] = next[contact->place[1]] = contact->round + 1;
        if (contact->round == rounds)
            plan->of_round[rounds++] = 0;
        plan->of_round[contact->round]++;
    }
    return rounds;
}

static abut_status add_rounds(abut_solver *solver, const plan *plan, uint32_t kind)
{
    schedule *schedule = &solver->schedule;
    const uint32_t rounds = find_rounds(plan, kind), full = solver->kernels->lanes - 1;
    uint64_t contacts = 0, padded = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        contacts += plan->of_round[round];
        padded += (plan->of_round[round] + full) & ~full;
    }
    if (contacts == 0)
        return ABUT_OK;
    const kernels *kernels = padded > LANES_A_CONTACT * contacts
                                 ? solver->dimension->kernels[ABUT_BACKEND_SCALAR]
                                 : solver->kernels;
    uint32_t lane = schedule->lane_count;
    for (uint32_t round = 0; round < rounds; round++) {
        const uint32_t size = plan->of_round[round];
        plan->of_round[round] = lane;
        lane += (size + kernels->lanes - 1) & ~(kernels->lanes - 1);
    }
    TRY(abut_add_batch(solver, plan->group,
                       (batch_order){kernels, COLOUR_COUNT * CLASS_COUNT + kind % CLASS_COUNT,
                                     lane - schedule->lane_count, 0}));
    for (uint32_t i = 0; i < plan->count; i++) {
        const planned *contact = &plan->contacts[i];
        if (contact->kind != kind)
            continue;
        lane = plan->of_round[contact->round]++;
        schedule->lane_slot.items[lane] = plan->slots[i];
        for (uint32_t side = 0; side < 2; side++)
            schedule->lane_place[side].items[lane] = contact->place[side] * solver->dimension->motion_floats;
    }
    return ABUT_OK;
}

static contact_key key_of_classed_slot(const abut_solver *solver, uint32_t item)
{
    return key_of(solver, item / CLASS_COUNT);
}

// Each contact may add a place for scenery and a copy of a hub, and each kind one for padding.
static uint64_t most_places(uint64_t places, uint64_t count) { return places + 2 * (count + CLASS_COUNT); }

static uint64_t plan_words(uint64_t places, uint64_t count)
{
    return count * (2 + CONTACT_WORDS) + 3 * most_places(places, count);
}

// Until its overflow, a group has places for its bodies, and for the padding of its dynamic colours.
uint64_t abut_overflow_words(const abut_solver *solver)
{
    return plan_words(solver->bodies.now->count + DYNAMIC_COLOURS * CLASS_COUNT,
                      solver->schedule.overflow_count);
}

abut_status abut_lay_out_overflow(abut_solver *solver, group *group, const entry *entries,
                                  uint32_t entry_count, uint32_t count)
{
    _Static_assert((int)SORT_SCRATCH <= (int)CONTACT_WORDS, "the plan's room serves the sort first");
    const uint64_t places = most_places(group->place_count, count);
    uint32_t *slots = solver->scratch.items + solver->scratch.bytes / sizeof *slots -
                      plan_words(group->place_count, count),
             *rest = slots + (size_t)count * (1 + CONTACT_WORDS);
    const plan plan = {group,
                       count,
                       slots,
                       (planned *)(slots + count),
                       rest + count,
                       rest,
                       (float *)(rest + count + places),
                       rest + count + 2 * places};

    // Each item carries its class through the sort.
    for (uint32_t i = 0, found = 0; i < entry_count; i++)
        if (is_overflow(entries[i].bucket))
            slots[found++] = entries[i].slot * CLASS_COUNT + entries[i].bucket % CLASS_COUNT;
    sort_by_key(solver, key_of_classed_slot, slots, count, slots + count);
    for (uint32_t i = 0; i < count; i++) {
        plan.contacts[i].kind = CLASS_COUNT + slots[i] % CLASS_COUNT;
        slots[i] /= CLASS_COUNT;
        for (uint32_t side = 0; side < 2; side++)
            plan.contacts[i].place[side] =
                abut_place_of(solver, group, solver->contacts.head.items[slots[i]].row[side]);
    }
    TRY(split_hubs(solver, &plan));
    for (uint32_t kind = group->hub_count ? 0 : CLASS_COUNT; kind < 2 * CLASS_COUNT; kind++) {
        if (kind % CLASS_COUNT == 0)
            TRY(abut_add_phase(solver, kind == 0 ? PHASE_HUBS : PHASE_ROUNDS));
        TRY(add_rounds(solver, &plan, kind));
    }
    return ABUT_OK;
}
