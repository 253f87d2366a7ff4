// Each body's touching contacts, and what it stands on.
#include "state.h"

abut_status abut_reserve_body_contacts(abut_solver *solver)
{
    const uint32_t live = solver->contacts.live;
    TRY(RESERVE_BLANK(solver, solver->scratch, (uint64_t)(live + 1) * (1 + SORT_SCRATCH)));
    TRY(RESERVE(solver, solver->events.first_of_row, solver->bodies.now->count + 2));
    return RESERVE(solver, solver->events.of_rows, 2 * live);
}

void abut_list_body_contacts(abut_solver *solver)
{
    const contacts *contacts = &solver->contacts;
    events *events = &solver->events;
    const uint32_t rows = solver->bodies.now->count;
    uint32_t *slots = solver->scratch.items, *start = events->first_of_row.items, count = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        slots[count] = slot;
        count += (contacts->head.items[slot].state & CONTACT_TOUCHING) != 0;
    }
    sort_by_key(solver, key_of, slots, count, slots + count);

    // Counted two places on and filled one place on, each start ends up in its own.
    memset(start, 0, (rows + 2) * sizeof *start);
    for (uint32_t i = 0; i < 2 * count; i++)
        start[contacts->head.items[slots[i / 2]].row[i % 2] + 2]++;
    for (uint32_t row = 2; row <= rows; row++)
        start[row] += start[row - 1];
    for (uint32_t i = 0; i < 2 * count; i++)
        events->of_rows.items[start[contacts->head.items[slots[i / 2]].row[i % 2] + 1]++] = slots[i / 2];
}

// The other side's velocity at the middle of the manifold, as friction sees it.
static void find_other_velocity(const abut_solver *solver, uint32_t slot, uint32_t other,
                                const manifold_view *view, float velocity[3])
{
    const dimension *dimension = solver->dimension;
    const contact_head *head = &solver->contacts.head.items[slot];
    const size_t at = (size_t)head->row[other] * dimension->motion_floats;
    float anchor[3] = {0}, belt[3] = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t point = 0; point < view->count; point++)
            anchor[axis] += view->offset[point][axis] / (float)view->count;
        anchor[axis] += view->base[other][axis];
    }
    const size_t row = head->row[other];
    if (is_advanced(solver->bodies.flags.items[row])) {
        const body_set *next = solver->bodies.next;
        float motion[MAX_MOTION_FLOATS] = {0};
        memcpy(motion, next->field[FIELD_VELOCITY].items + row * dimension->axes,
               dimension->axes * sizeof *motion);
        memcpy(motion + dimension->motion_floats / 2,
               next->field[FIELD_SPIN].items + row * dimension->turn_axes,
               dimension->turn_axes * sizeof *motion);
        abut_point_velocity(dimension, motion, anchor, velocity);
    }
    if (!(head->state & CONTACT_SPECIAL))
        return;
    const contact_extras *extras = &solver->contacts.extras.items[slot];
    abut_rotate(dimension, solver->bodies.frame.items + at, other ? extras->belt_b : extras->belt_a, belt);
    for (uint32_t axis = 0; axis < 3; axis++)
        velocity[axis] +=
            belt[axis] + (other ? -extras->surface_velocity[axis] : extras->surface_velocity[axis]);
}

static abut_body_contact describe(const abut_solver *solver, uint32_t row, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    const contact_key key = key_of(solver, slot);
    const uint32_t own = head->row[1] == row, other = 1 - own;
    manifold_view view;
    abut_view_contact(solver, slot, &view);
    abut_body_contact contact = {.other_id = key.id[other],
                                 .other_row = head->row[other],
                                 .part = key.part[own],
                                 .other_part = key.part[other],
                                 .report = head->pair,
                                 .flip = own == ((head->state & CONTACT_FLIPPED) != 0),
                                 .sensor = (head->state & CONTACT_SENSOR) != 0,
                                 .separation = abut_least_separation(solver, slot)};
    abut_read_loads(solver, &head->pair, 1, &contact.normal_impulse);
    for (uint32_t axis = 0; axis < 3; axis++)
        contact.normal[axis] = own ? view.normal[axis] : 0 - view.normal[axis];
    find_other_velocity(solver, slot, other, &view, contact.other_velocity);
    return contact;
}

typedef struct slot_list {
    const uint32_t *slots;
    uint32_t count;
} slot_list;

static abut_status contacts_of(const abut_solver *solver, const char *call, uint32_t row, slot_list *list)
{
    TRY(abut_check_stage(solver, call, STAGE_DONE, STAGE_DONE));
    if (!wants(solver, ABUT_REPORT_BODY_CONTACTS))
        return abut_fail(solver, ABUT_BAD_ORDER, "%s needs a tick that asked for ABUT_REPORT_BODY_CONTACTS",
                         call);
    TRY(abut_check_range(solver, "rows", row, 1, solver->bodies.now->count));
    const uint32_t *start = solver->events.first_of_row.items;
    *list = (slot_list){0};
    if (!is_paused(solver) && start[row + 1] > start[row])
        *list = (slot_list){solver->events.of_rows.items + start[row], start[row + 1] - start[row]};
    return ABUT_OK;
}

static abut_status read_body_contacts(const abut_solver *solver, uint32_t row, abut_body_contact *out,
                                      uint32_t size, uint32_t capacity, uint32_t *count)
{
    slot_list list = {0};
    TRY(contacts_of(solver, "abut_read_body_contacts", row, &list));
    if (!count || (capacity && !out))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_read_body_contacts: %s is null",
                         count ? "contacts" : "count");
    if (capacity)
        TRY(abut_check_size(solver, "abut_body_contact", size, sizeof *out));
    for (size_t i = 0; i < at_most(list.count, capacity); i++) {
        const abut_body_contact contact = describe(solver, row, list.slots[i]);
        give_struct((uint8_t *)out + i * size, size, &contact, sizeof contact);
    }
    *count = list.count;
    return ABUT_OK;
}

abut_status abut_read_body_contacts(const abut_solver *solver, uint32_t row, abut_body_contact *contacts,
                                    uint32_t size, uint32_t capacity, uint32_t *count)
{
    RETURN_IN_PLAIN_MODE(solver, read_body_contacts(solver, row, contacts, size, capacity, count));
}

static abut_status find_ground(const abut_solver *solver, uint32_t row, const float *up,
                               float min_slope_cosine, abut_body_contact *ground, uint32_t size,
                               uint32_t *standing)
{
    slot_list list = {0};
    float unit_up[3] = {0};
    TRY(contacts_of(solver, "abut_find_ground", row, &list));
    if (!up || !standing)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_find_ground: %s is null", up ? "standing" : "up");
    if (ground)
        TRY(abut_check_size(solver, "abut_body_contact", size, sizeof *ground));
    memcpy(unit_up, up, solver->dimension->axes * sizeof *up);
    if (!abut_normalise(unit_up, 3) || !in_range(min_slope_cosine, -1, 1))
        return abut_fail(solver, ABUT_BAD_ARGUMENT,
                         "abut_find_ground: up must have length 1, and min_slope_cosine be -1 to 1");

    abut_body_contact best = {0};
    *standing = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const abut_body_contact contact = describe(solver, row, list.slots[i]);
        const float level = dot(contact.normal, unit_up);
        if (!contact.sensor && level >= min_slope_cosine &&
            (!*standing || level > dot(best.normal, unit_up))) {
            best = contact;
            *standing = 1;
        }
    }
    if (ground)
        give_struct(ground, size, &best, sizeof best);
    return ABUT_OK;
}

abut_status abut_find_ground(const abut_solver *solver, uint32_t row, const float *up, float min_slope_cosine,
                             abut_body_contact *ground, uint32_t size, uint32_t *standing)
{
    RETURN_IN_PLAIN_MODE(solver, find_ground(solver, row, up, min_slope_cosine, ground, size, standing));
}
