#include "body_contacts.h"
#include "columns/descriptor.h"

abut_status abut_reserve_body_contacts(body_contacts *lists, const report_view *view)
{
    TRY(RESERVE(view->env, lists->first, view->bodies->now->count + 1));
    return RESERVE(view->env, lists->next, 2 * (uint64_t)view->contacts->capacity);
}

void abut_list_body_contacts(body_contacts *lists, const report_view *view)
{
    const contact_head *heads = view->contacts->head.items;
    uint32_t *first = lists->first.items, *next = lists->next.items;
    memset(first, 0, view->bodies->now->count * sizeof *first);
    for (uint32_t slot = 1, count = view->contacts->count; slot < count; slot++) {
        const contact_head head = heads[slot];
        for (uint32_t side = 0; side < 2 && head.state & CONTACT_TOUCHING; side++) {
            next[2 * slot + side] = first[head.row[side]];
            first[head.row[side]] = 2 * slot + side;
        }
    }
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
    RELEASE(env, lists->next);
}

static uint32_t first_end(const body_contacts *lists, const report_view *view, uint32_t row)
{
    return is_paused(view->params) ? 0 : lists->first.items[row];
}

static bool comes_before(const report_view *view, uint32_t slot, uint32_t other)
{
    const contact_keys keys = keys_of(view->contacts, view->bodies);
    return abut_precedes(&keys, key_of_slot, slot, other);
}

// A query may write nothing in the solver, so it sorts in the caller's array, with a slot at the start of
// each struct. That is first a heap of the lowest keys so far, with the highest of them at its top.
static uint32_t slot_at(const body_contact_array *out, size_t index)
{
    uint32_t slot = 0;
    memcpy(&slot, out->bytes + index * out->size, sizeof slot);
    return slot;
}

static void put_slot(const body_contact_array *out, size_t index, uint32_t slot)
{
    memcpy(out->bytes + index * out->size, &slot, sizeof slot);
}

static void sift_up(const report_view *view, const body_contact_array *out, uint32_t at, uint32_t slot)
{
    for (; at > 0 && comes_before(view, slot_at(out, (at - 1) / 2), slot); at = (at - 1) / 2)
        put_slot(out, at, slot_at(out, (at - 1) / 2));
    put_slot(out, at, slot);
}

static void replace_top(const report_view *view, const body_contact_array *out, uint32_t count, uint32_t slot)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(view, slot_at(out, child), slot_at(out, child + 1));
        if (!comes_before(view, slot, slot_at(out, child)))
            break;
        put_slot(out, at, slot_at(out, child));
    }
    put_slot(out, at, slot);
}

uint32_t abut_write_body_contacts(const body_contacts *lists, const report_view *view, uint32_t row,
                                  const body_contact_array *out)
{
    uint32_t count = 0;
    for (uint32_t end = first_end(lists, view, row); end; end = lists->next.items[end], count++) {
        if (count < out->capacity)
            sift_up(view, out, count, end / 2);
        else if (out->capacity > 0 && comes_before(view, end / 2, slot_at(out, 0)))
            replace_top(view, out, out->capacity, end / 2);
    }
    for (uint32_t left = at_most(count, out->capacity); left-- > 0;) {
        const abut_body_contact contact = describe(view, row, slot_at(out, 0));
        replace_top(view, out, left, slot_at(out, left));
        give_struct(out->bytes + (size_t)left * out->size, out->size, &contact, sizeof contact);
    }
    return count;
}

bool abut_find_ground_contact(const body_contacts *lists, const report_view *view, uint32_t row,
                              const float up[3], float min_slope_cosine, abut_body_contact *ground)
{
    uint32_t best = 0;
    *ground = (abut_body_contact){0};
    for (uint32_t end = first_end(lists, view, row); end; end = lists->next.items[end]) {
        const abut_body_contact contact = describe(view, row, end / 2);
        const float level = dot(contact.normal, up), most = dot(ground->normal, up);
        if (!contact.sensor && level >= min_slope_cosine &&
            (!best || level > most || (level == most && comes_before(view, end / 2, best)))) {
            *ground = contact;
            best = end / 2;
        }
    }
    return best != 0;
}
