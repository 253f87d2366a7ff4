#include "body_contacts.h"

abut_status abut_reserve_body_contacts(body_contacts *lists, const report_view *view, scope *scratch,
                                       uint32_t **room)
{
    const uint32_t live = view->contacts->live;
    TRY(TAKE(scratch, *room, (uint64_t)(live + 1) * (1 + SORT_ROOM)));
    TRY(RESERVE(view->env, lists->first, view->bodies->now->count + 2));
    return RESERVE(view->env, lists->slots, 2 * live);
}

void abut_list_body_contacts(body_contacts *lists, const report_view *view, uint32_t *room)
{
    const contacts *contacts = view->contacts;
    const uint32_t rows = view->bodies->now->count;
    uint32_t *slots = room, *start = lists->first.items, count = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        slots[count] = slot;
        count += (contacts->head.items[slot].state & CONTACT_TOUCHING) != 0;
    }
    const contact_keys keys = keys_of(contacts, view->bodies);
    sort_by_key(&keys, key_of_slot, slots, count, slots + count);

    // A row's count goes in start[row + 2]. After the sum, start[row + 1] is where its list begins, and
    // filling the list advances that to where the next row's begins.
    memset(start, 0, (rows + 2) * sizeof *start);
    for (uint32_t i = 0; i < 2 * count; i++)
        start[contacts->head.items[slots[i / 2]].row[i % 2] + 2]++;
    for (uint32_t row = 2; row <= rows; row++)
        start[row] += start[row - 1];
    for (uint32_t i = 0; i < 2 * count; i++)
        lists->slots.items[start[contacts->head.items[slots[i / 2]].row[i % 2] + 1]++] = slots[i / 2];
}

// The other side's velocity at the middle of the manifold, as friction sees it.
static void find_other_velocity(const report_view *view, uint32_t slot, uint32_t other,
                                const manifold_view *manifold, float velocity[3])
{
    const dimension *dimension = view->env->dimension;
    const contact_head *head = &view->contacts->head.items[slot];
    const size_t at = (size_t)head->row[other] * dimension->motion_floats;
    float anchor[3] = {0}, belt[3] = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t point = 0; point < manifold->count; point++)
            anchor[axis] += manifold->offset[point][axis] / (float)manifold->count;
        anchor[axis] += manifold->base[other][axis];
    }
    const size_t row = head->row[other];
    if (is_integrated(view->bodies->flags.items[row])) {
        const body_set *next = view->bodies->next;
        float motion[MAX_MOTION_FLOATS] = {0};
        memcpy(motion, next->field[FIELD_VELOCITY].items + row * dimension->axes,
               dimension->axes * sizeof *motion);
        memcpy(motion + dimension->motion_floats / 2,
               next->field[FIELD_SPIN].items + row * dimension->turn_axes,
               dimension->turn_axes * sizeof *motion);
        abut_point_velocity(dimension, motion, anchor, velocity);
    }
    if (!(head->state & CONTACT_HAS_EXTRAS))
        return;
    const contact_extras *extras = &view->contacts->extras.items[slot];
    abut_rotate(dimension, view->bodies->frame.items + at, other ? extras->belt_b : extras->belt_a, belt);
    for (uint32_t axis = 0; axis < 3; axis++)
        velocity[axis] +=
            belt[axis] + (other ? -extras->surface_velocity[axis] : extras->surface_velocity[axis]);
}

static abut_body_contact describe(const report_view *view, uint32_t row, uint32_t slot)
{
    const contact_head *head = &view->contacts->head.items[slot];
    const contact_key key = key_of(view->contacts, view->bodies, slot);
    const uint32_t own = head->row[1] == row, other = 1 - own;
    manifold_view manifold;
    abut_view_contact(view, slot, &manifold);
    abut_body_contact contact = {.other_id = key.id[other],
                                 .other_row = head->row[other],
                                 .part = key.part[own],
                                 .other_part = key.part[other],
                                 .report = head->pair,
                                 .flip = own == ((head->state & CONTACT_FLIPPED) != 0),
                                 .sensor = (head->state & CONTACT_SENSOR) != 0,
                                 .separation = least_separation_of(view->contacts, slot)};
    abut_read_loads(view, &head->pair, 1, &contact.normal_impulse);
    for (uint32_t axis = 0; axis < 3; axis++)
        contact.normal[axis] = own ? manifold.normal[axis] : 0 - manifold.normal[axis];
    find_other_velocity(view, slot, other, &manifold, contact.other_velocity);
    return contact;
}

void abut_release_body_contacts(body_contacts *lists, const environment *env)
{
    RELEASE(env, lists->first);
    RELEASE(env, lists->slots);
}

uint32_t abut_count_body_contacts(const body_contacts *lists, const report_view *view, uint32_t row)
{
    return is_paused(view->params) ? 0 : lists->first.items[row + 1] - lists->first.items[row];
}

abut_body_contact abut_body_contact_at(const body_contacts *lists, const report_view *view, uint32_t row,
                                       uint32_t index)
{
    ASSERT(index < abut_count_body_contacts(lists, view, row));
    return describe(view, row, lists->slots.items[lists->first.items[row] + index]);
}

bool abut_find_ground_contact(const body_contacts *lists, const report_view *view, uint32_t row,
                              const float up[3], float min_slope_cosine, abut_body_contact *ground)
{
    bool found = false;
    *ground = (abut_body_contact){0};
    for (uint32_t i = 0, count = abut_count_body_contacts(lists, view, row); i < count; i++) {
        const abut_body_contact contact = abut_body_contact_at(lists, view, row, i);
        const float level = dot(contact.normal, up);
        if (!contact.sensor && level >= min_slope_cosine && (!found || level > dot(ground->normal, up))) {
            *ground = contact;
            found = true;
        }
    }
    return found;
}
