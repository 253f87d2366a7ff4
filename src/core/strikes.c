// A body that is struck hard takes a path that its own velocity did not foretell. This estimates each
// such kick, and sweeps the body's other pairs along the new path, so that it cannot be driven through them.
#include "state.h"

enum {
    CONTACTS_AHEAD = 8,
    ROUNDS = 3 // a kick is passed on through this many bodies
};

// The earlier, or else the stronger.
static bool goes_first(const kick *a, const kick *b)
{
    if (a->time != b->time)
        return a->time < b->time;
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

// Offers a contact's bodies the kicks that it gives them, on the paths that the earlier rounds found.
static void pass_on(abut_solver *solver, uint32_t slot, uint32_t round)
{
    const dimension *dimension = solver->dimension;
    const contact_head *head = &solver->contacts.head.items[slot];
    const float *record = record_of(solver, slot);
    kicks *kicks = &solver->kicks;
    const kick *earlier[2] = {&kicks->kick.items[head->row[0]], &kicks->kick.items[head->row[1]]};
    const float normal[3] = {record[0], record[1], dimension->axes == 3 ? record[2] : 0};
    const float closing = (head->state & CONTACT_RECYCLED ? 0 : record[dimension->closing_at]) +
                          dot(earlier[0]->velocity, normal) - dot(earlier[1]->velocity, normal),
                least_travel = SLACKS_A_STRIKE * record[dimension->slack_at];
    if (!(closing > 0 && closing * solver->tick.dt > least_travel))
        return;
    const float inverse_mass[2] = {inverse_mass_along(solver, head->row[0], normal),
                                   inverse_mass_along(solver, head->row[1], normal)};
    if (!(inverse_mass[0] + inverse_mass[1] > 0))
        return;
    const float distance = greater(abut_least_separation(solver, slot), 0) + dot(earlier[0]->lag, normal) -
                           dot(earlier[1]->lag, normal),
                start = greater(greater(0, earlier[0]->time), earlier[1]->time);
    const float time = greater(start, distance / closing);
    for (uint32_t side = 0; side < 2 && time < solver->tick.dt; side++) {
        const uint32_t row = head->row[side];
        const float speed = closing * (inverse_mass[side] / (inverse_mass[0] + inverse_mass[1])),
                    along = side ? speed : -speed;
        const kick kick = {
            .velocity = {along * normal[0] + 0.0f, along * normal[1] + 0.0f, along * normal[2] + 0.0f},
            .time = time};
        // Scenery may turn a body again. Other bodies may not, or two would kick each other back and forth.
        const bool may = inverse_mass[1 - side] == 0 || kicks->kick.items[row].count == 0;
        if (may && speed * solver->tick.dt > least_travel &&
            (!(kicks->round.items[row] & 1U << round) || goes_first(&kick, &kicks->next[row]))) {
            if (!kicks->round.items[row])
                kicks->rows[kicks->row_count++] = row;
            kicks->next[row] = kick;
            kicks->round.items[row] |= 1U << round;
        }
    }
}

// True if it kicked any body.
static bool find_kicks(abut_solver *solver, uint32_t round, const uint32_t *slots, uint32_t count)
{
    const uint32_t *found = solver->kicks.round.items;
    for (uint32_t i = 0; i < count; i++) {
        const float *ahead = record_of(solver, slots[at_most(i + CONTACTS_AHEAD, count - 1)]);
        PREFETCH(ahead);
        PREFETCH(ahead + solver->dimension->slack_at);
        if (is_solid(solver->contacts.head.items[slots[i]].state))
            pass_on(solver, slots[i], round);
    }
    bool kicked = false;
    for (uint32_t i = 0; i < solver->kicks.row_count; i++) {
        const uint32_t row = solver->kicks.rows[i];
        if (!(found[row] & 1U << round))
            continue;
        const kick *next = &solver->kicks.next[row];
        kick *sum = &solver->kicks.kick.items[row];
        for (uint32_t axis = 0; axis < 3; axis++) {
            sum->velocity[axis] += next->velocity[axis];
            sum->lag[axis] += next->time * next->velocity[axis];
        }
        sum->time = next->time;
        sum->count++;
        kicked = true;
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
    TRY(RESERVE_BLANK(solver, solver->scratch,
                      (1 + KICK_FLOATS) * (uint64_t)rows + 2 * (uint64_t)solver->contacts.count));
    kicks->next = (kick *)solver->scratch.items;
    kicks->rows = solver->scratch.items + KICK_FLOATS * rows;

    const uint32_t passed_over =
        CONTACT_POINTS | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_FILTERED | CONTACT_SENSOR;
    uint32_t *struck = kicks->rows + rows, *open = struck + solver->contacts.count;
    const scans *scans = solver->kernels->scans;
    uint32_t count = scans->list_by_state(&solver->contacts, CONTACT_STRIKE, CONTACT_STRIKE, struck);
    kicks->in_use = true;
    for (uint32_t round = 1; round <= ROUNDS && find_kicks(solver, round, struck, count); round++) {
        uint32_t open_count = 0;
        count = scans->list_by_rows(&solver->contacts, kicks->round.items, 1U << round, struck);
        for (uint32_t i = 0; i < count; i++) {
            open[open_count] = struck[i];
            open_count += !(solver->contacts.head.items[struck[i]].state & passed_over);
        }
        solver->kernels->sweep_slots(solver, open, open_count);
    }
    kicks->in_use = false;
    while (kicks->row_count > 0) {
        const uint32_t row = kicks->rows[--kicks->row_count];
        kicks->kick.items[row] = (kick){0};
        kicks->round.items[row] = 0;
    }
    return ABUT_OK;
}
