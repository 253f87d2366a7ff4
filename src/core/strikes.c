// A body that is struck hard takes a path that its own velocity did not foretell. This estimates each
// such kick, and sweeps the body's other pairs along the new path, so that it cannot be driven through them.
#include "state.h"

enum {
    ROUNDS = 3 // a kick is passed on through this many bodies
};

static bool is_stronger(const kick *a, const kick *b)
{
    const float square_a = dot(a->velocity, a->velocity), square_b = dot(b->velocity, b->velocity);
    return square_a != square_b ? square_a > square_b : compare_bytes(a, b, sizeof *a) > 0;
}

static float inverse_mass_along(const abut_solver *solver, uint32_t row, const float *normal)
{
    const float *mass = solver->bodies.mass.items + (size_t)row * solver->dimension->mass_floats;
    float sum = 0;
    for (uint32_t axis = 0; axis < solver->dimension->axes; axis++)
        sum += mass[axis] * normal[axis] * normal[axis];
    return sum;
}

// Kicks the bodies of a contact that no earlier round has kicked. True if it did.
static bool pass_on(abut_solver *solver, uint32_t slot, uint32_t round)
{
    const dimension *dimension = solver->dimension;
    const contact_head *head = &solver->contacts.head.items[slot];
    const float *record = record_of(solver, slot);
    kicks *kicks = &solver->kicks;
    float normal[3] = {0}, inverse_mass[2], start = 0;
    float closing = head->state & CONTACT_RECYCLED ? 0 : record[dimension->closing_at];
    memcpy(normal, record, dimension->axes * sizeof *normal);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t row = head->row[side], found = kicks->round.items[row];
        inverse_mass[side] = inverse_mass_along(solver, row, normal);
        if (found && found < round) {
            closing += (side ? -1.0f : 1.0f) * dot(kicks->kick.items[row].velocity, normal);
            start = greater(start, kicks->kick.items[row].time);
        }
    }
    if (!(closing > 0 && inverse_mass[0] + inverse_mass[1] > 0))
        return false;
    const float time = start + greater(abut_least_separation(solver, slot), 0) / closing;
    bool kicked = false;
    for (uint32_t side = 0; side < 2 && time < solver->tick.dt; side++) {
        const uint32_t row = head->row[side], found = kicks->round.items[row];
        const float speed = closing * (inverse_mass[side] / (inverse_mass[0] + inverse_mass[1])),
                    along = side ? speed : -speed;
        const kick kick = {{along * normal[0] + 0.0f, along * normal[1] + 0.0f, along * normal[2] + 0.0f},
                           time};
        if (speed * solver->tick.dt > SLACKS_A_STRIKE * record[dimension->slack_at] &&
            (!found || (found == round && is_stronger(&kick, &kicks->kick.items[row])))) {
            kicks->kick.items[row] = kick;
            kicks->round.items[row] = round;
            kicked = true;
        }
    }
    return kicked;
}

static bool find_kicks(abut_solver *solver, uint32_t round)
{
    const uint32_t *found = solver->kicks.round.items;
    bool kicked = false;
    for (uint32_t slot = 1; slot < solver->contacts.count; slot++) {
        const contact_head *head = &solver->contacts.head.items[slot];
        const bool struck = round == 1
                                ? head->state & CONTACT_STRIKE
                                : (found[head->row[0]] == round - 1) | (found[head->row[1]] == round - 1);
        if (struck && is_solid(head->state))
            kicked |= pass_on(solver, slot, round);
    }
    return kicked;
}

abut_status abut_follow_strikes(abut_solver *solver)
{
    if (!(abut_sum_tallies(solver).contact_flags & CONTACT_STRIKE))
        return ABUT_OK;
    kicks *kicks = &solver->kicks;
    const size_t rows = solver->bodies.now->count;
    TRY(RESERVE(solver, kicks->kick, rows));
    TRY(RESERVE(solver, kicks->round, rows));
    TRY(RESERVE(solver, solver->scratch[0], solver->contacts.count));
    memset(kicks->kick.items, 0, rows * sizeof(kick));
    memset(kicks->round.items, 0, rows * sizeof(uint32_t));

    const uint32_t passed_over =
        CONTACT_POINTS | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_FILTERED | CONTACT_SENSOR;
    const uint32_t *found = kicks->round.items;
    kicks->in_use = true;
    for (uint32_t round = 1; round <= ROUNDS && find_kicks(solver, round); round++) {
        uint32_t count = 0, *slots = solver->scratch[0].items;
        for (uint32_t slot = 1; slot < solver->contacts.count; slot++) {
            const contact_head *head = &solver->contacts.head.items[slot];
            slots[count] = slot;
            count += ((head->state & (CONTACT_LIVE | passed_over)) == CONTACT_LIVE) &
                     ((found[head->row[0]] == round) | (found[head->row[1]] == round));
        }
        abut_sweep_contacts(solver, slots, count);
    }
    kicks->in_use = false;
    return ABUT_OK;
}
