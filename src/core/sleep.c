// Sleep, by island. A sleeper's `island` stays as it was when it fell asleep, and names the bodies that wake
// with it.
#include "state.h"

#define STEADY_FRACTION 0.1f // of the sleep speed: how much a resting body's velocity may wander

static uint32_t sleep_digest(const contacts *contacts, uint32_t slot)
{
    const contact_link *link = &contacts->link.items[slot];
    uint64_t digest = abut_digest(link->shape_digest, &link->material, sizeof link->material);
    const contact_extras extras =
        contacts->head.items[slot].state & CONTACT_SPECIAL ? contacts->extras.items[slot] : plain_extras();
    digest = abut_digest(digest, &extras, sizeof extras);
    return (uint32_t)(digest >> 32);
}

// Whether a body gives those that it touches no rest: awake, or scenery on the move.
static bool is_lively(uint32_t flags)
{
    return !(flags & BODY_FAULT) &&
           (is_awake(flags) || (!is_dynamic(flags) && flags & (BODY_MOVED | BODY_MOVING)));
}

static bool cannot_sleep_on(const bodies *bodies, const uint32_t row[2])
{
    const uint32_t a = bodies->flags.items[row[0]], b = bodies->flags.items[row[1]];
    if ((a | b) & BODY_FAULT)
        return false;
    return is_lively(a) || is_lively(b) ||
           (a & b & BODY_ASLEEP && bodies->island.items[row[0]] != bodies->island.items[row[1]]);
}

static void wake_both(bodies *bodies, const uint32_t row[2])
{
    for (uint32_t side = 0; side < 2; side++)
        if (bodies->flags.items[row[side]] & BODY_ASLEEP)
            bodies->flags.items[row[side]] |= BODY_WAKES;
}

static void find_disturbances(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    contacts *contacts = &solver->contacts;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        contact_head *head = &contacts->head.items[slot];
        const uint32_t state = head->state;
        if (!(state & (CONTACT_POINTS | CONTACT_COLOUR)) ||
            !((bodies->flags.items[head->row[0]] | bodies->flags.items[head->row[1]]) & BODY_ASLEEP))
            continue;
        // A contact that was solved when its island fell asleep still has its colour.
        const bool held = state & CONTACT_COLOUR, holds = is_solid(state);
        if (held != holds ||
            (holds && (cannot_sleep_on(bodies, head->row) ||
                       (state & CONTACT_RESTATED &&
                        sleep_digest(contacts, slot) != contacts->link.items[slot].sleep_digest))))
            wake_both(bodies, head->row);
        head->state = state & ~(uint32_t)CONTACT_RESTATED;
    }
    for (size_t i = 0; i < solver->pairs.link_count; i++)
        if (cannot_sleep_on(bodies, solver->pairs.links.items + 2 * i))
            wake_both(bodies, solver->pairs.links.items + 2 * i);
}

static void clear_marks(bodies *bodies)
{
    for (size_t row = 0, count = bodies->now->count; row < count; row++)
        bodies->flags.items[row] &= ~(uint32_t)BODY_MARKED;
}

void abut_wake_islands(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    if (!bodies->has_sleepers || !bodies->stirred)
        return;
    find_disturbances(solver);
    uint32_t *flags = bodies->flags.items;
    const uint32_t *island = bodies->island.items, count = bodies->now->count;
    const size_t floats = solver->dimension->motion_floats;
    bool any = false;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_WAKES) {
            flags[island[row]] |= BODY_MARKED;
            any = true;
        }
    if (!any)
        return;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && flags[island[row]] & BODY_MARKED) {
            flags[row] &= ~(uint32_t)(BODY_ASLEEP | BODY_WAKES | BODY_COPIED);
            if (bodies->rest_valid)
                memset(bodies->rest.items + row * floats, 0, floats * sizeof(float));
        }
    clear_marks(bodies);
    solver->schedule.valid = false;
}

// What each float of a motion record adds to the square of the body's fastest point's speed.
static void find_weights(const abut_solver *solver, const float *mass, float *weight)
{
    const dimension *dimension = solver->dimension;
    const float inverse_mass = greater(greater(mass[0], mass[1]), mass[dimension->axes - 1]),
                unit = solver->options.length_unit;
    for (uint32_t i = 0; i < dimension->axes; i++)
        weight[i] = 1;
    // A solid's corners are about sqrt(3) radii of gyration out.
    for (uint32_t i = dimension->motion_floats / 2, end = i + dimension->turn_axes; i < end; i++)
        weight[i] = mass[i] > 0 && inverse_mass > 0 ? 3 * inverse_mass / mass[i] : unit * unit;
}

void abut_time_rest(abut_solver *solver, const workspace *space, const uint32_t *rows, uint32_t first,
                    uint32_t count)
{
    const size_t floats = solver->dimension->motion_floats;
    const float dt = solver->tick.dt, slow = solver->tick.sleep_speed * solver->tick.sleep_speed;
    for (size_t place = first; place < first + count; place++) {
        const float *velocity = space->velocity + place * floats, *delta = space->delta + place * floats;
        float *rest = solver->bodies.rest.items + rows[place] * floats, *seconds = &rest[floats - 1];
        float weight[MAX_MOTION_FLOATS] = {0}, speed = 0, travel = 0, wander = 0;
        find_weights(solver, space->mass + place * solver->dimension->mass_floats, weight);
        for (size_t i = 0; i < floats - 1; i++) {
            speed += weight[i] * velocity[i] * velocity[i];
            travel += weight[i] * delta[i] * delta[i];
            wander += weight[i] * (velocity[i] - rest[i]) * (velocity[i] - rest[i]);
        }
        if (speed <= slow && travel <= slow * dt * dt &&
            wander <= slow * (STEADY_FRACTION * STEADY_FRACTION)) {
            *seconds += dt;
        } else {
            memcpy(rest, velocity, floats * sizeof *rest);
            *seconds = 0;
        }
    }
}

static void keep_awake(bodies *bodies, const uint32_t row[2], bool driven)
{
    uint32_t *flags = bodies->flags.items;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t other = flags[row[1 - side]];
        if (is_awake(flags[row[side]]) && (driven || (!is_dynamic(other) && is_lively(other))))
            flags[bodies->island.items[row[side]]] |= BODY_MARKED;
    }
}

static bool has_belt(const contacts *contacts, uint32_t slot)
{
    if (!(contacts->head.items[slot].state & CONTACT_SPECIAL))
        return false;
    const contact_extras *extras = &contacts->extras.items[slot];
    return !all_within(extras->belt_a, 3, 0) || !all_within(extras->belt_b, 3, 0) ||
           !all_within(extras->surface_velocity, 3, 0);
}

static bool is_ready(const bodies *bodies, uint32_t row)
{
    return is_awake(bodies->flags.items[row]) &&
           !(bodies->flags.items[bodies->island.items[row]] & BODY_MARKED);
}

static bool any_ready(const bodies *bodies)
{
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (is_ready(bodies, row))
            return true;
    return false;
}

// A body falls asleep where the tick found it, so the next tick can compare its pose bit for bit.
static void put_to_sleep(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (is_ready(bodies, row)) {
            bodies->flags.items[row] = (bodies->flags.items[row] & ~(uint32_t)BODY_PARKED) | BODY_ASLEEP;
            abut_halt_result(solver, row);
        }
    bodies->has_sleepers = true;
    for (uint32_t i = 0; i < solver->schedule.lane_count; i++) {
        const uint32_t slot = solver->schedule.lane_slot.items[i];
        if (slot && abut_contact_is_asleep(solver, slot))
            solver->contacts.link.items[slot].sleep_digest = sleep_digest(&solver->contacts, slot);
    }
    // A pair of this tick is stale only for having moved briskly, and a sleeper's no longer does.
    for (uint32_t slot = 1; slot < solver->contacts.count; slot++) {
        uint32_t *state = &solver->contacts.head.items[slot].state;
        if ((*state & (CONTACT_STALE | CONTACT_KEPT | CONTACT_FILTERED)) == CONTACT_STALE &&
            abut_contact_is_asleep(solver, slot))
            *state &= ~(uint32_t)CONTACT_STALE;
    }
    solver->schedule.valid = false;
}

void abut_sleep_islands(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    const size_t floats = solver->dimension->motion_floats;
    if (!solver->tick.sleep || solver->schedule.awake_count == 0)
        return;
    // Marks the roots of the islands that stay awake.
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const float seconds = bodies->rest.items[(row + 1) * floats - 1];
        if (is_awake(bodies->flags.items[row]) && (seconds == 0 || seconds < solver->tick.sleep_time))
            bodies->flags.items[bodies->island.items[row]] |= BODY_MARKED;
    }
    if (any_ready(bodies)) {
        for (uint32_t i = 0; i < solver->schedule.lane_count; i++) {
            const uint32_t slot = solver->schedule.lane_slot.items[i];
            if (slot)
                keep_awake(bodies, solver->contacts.head.items[slot].row, has_belt(&solver->contacts, slot));
        }
        for (size_t i = 0; i < solver->pairs.link_count; i++)
            keep_awake(bodies, solver->pairs.links.items + 2 * i, false);
        if (any_ready(bodies))
            put_to_sleep(solver);
    }
    clear_marks(bodies);
}
