// Each step takes its memory first, so one that fails has left every record in the store or out of it.
#include "base/changes.h"
#include "bodies/check.h"
#include "contacts/asleep.h"
#include "contacts/table.h"
#include "keeper.h"

typedef struct bringing {
    const keep_view *view;
    store *store;
    uint32_t *changes;
} bringing;

static abut_status make_room(const bringing *bring, uint32_t body_count, uint32_t contact_count)
{
    keeper *keeper = bring->view->keeper;
    contacts *contacts = bring->view->contacts;
    // Each contact may need a copy of the body at its other end.
    const uint32_t rows = at_most(body_count + contact_count, bring->store->body_pool.live);
    *bring->changes |= CHANGED_ROWS;
    TRY(abut_reserve_last_rows(keeper->bodies, rows, bring->store->present, bring->store->has_colliders));
    TRY(abut_reserve_ids(&keeper->resting, contacts->env, rows));
    TRY(abut_reserve_contacts(contacts, contacts->live + contact_count + 1, bring->store->with, NULL));
    TRY(abut_reserve_kept_joints(bring->view->joints, at_most(contact_count, bring->store->joint_pool.live)));
    return abut_reserve_removals(bring->store, (uint64_t)body_count + contact_count);
}

// A stored body's row in the last tick. If it has none, it is given a copy.
static uint32_t row_for(const bringing *bring, uint32_t index)
{
    keeper *keeper = bring->view->keeper;
    const packed_body *body = &bring->store->bodies.items[index].body;
    uint32_t row = find_id(&keeper->resting, body->input.id);
    if (row == NONE) {
        row = abut_append_last_row(keeper->bodies, body);
        put_id(&keeper->resting, body->input.id, row);
    }
    return row;
}

static void take_contact(const bringing *bring, uint32_t index)
{
    contacts *contacts = bring->view->contacts;
    const bodies *bodies = bring->view->keeper->bodies;
    contact_parts parts = stored_parts(bring->store, index, contacts->substep);
    for (size_t side = 0; side < 2; side++)
        parts.head.row[side] = row_for(bring, parts.head.row[side]);
    const joint *held = stored_joint_at(bring->store, index);
    if (held)
        abut_add_kept_joint(bring->view->joints, held);
    else
        abut_put_back_contact(contacts, bodies->last->id.items, &parts, stored_record(bring->store, index));
    abut_unstore_contact(bring->store, index);
}

// A body that is not dynamic is an island of its own here.
static abut_status take_island(const bringing *bring, uint32_t index)
{
    const stored_body *all = bring->store->bodies.items;
    const uint32_t root = all[index].root;
    uint32_t body_count = 0, contact_count = 0;
    for (uint32_t member = root; member != NONE; member = all[member].next) {
        body_count++;
        contact_count += all[member].contact_count;
    }
    TRY(make_room(bring, body_count, at_most(contact_count, bring->store->contact_pool.live)));
    const uint32_t root_row = row_for(bring, root);
    for (uint32_t member = root; member != NONE; member = all[member].next) {
        set_island(bring->view->keeper->bodies, row_for(bring, member), root_row);
        while (all[member].first_end != NONE)
            take_contact(bring, all[member].first_end / 2);
        abut_unstore_body(bring->store, member);
    }
    return ABUT_OK;
}

static bool is_sleeper(const store *store, uint32_t index)
{
    return store->bodies.items[index].body.flags & BODY_ASLEEP;
}

// The islands on a body that is not dynamic come with it, since a change to it may wake them.
static abut_status take_body(const bringing *bring, uint32_t index)
{
    const store *store = bring->store;
    while (!is_sleeper(store, index) && store->bodies.items[index].first_end != NONE) {
        const uint32_t end = store->bodies.items[index].first_end, other = other_body(store, end);
        TRY(is_sleeper(store, other) ? take_island(bring, other) : make_room(bring, 1, 1));
        if (!is_sleeper(store, other))
            take_contact(bring, end / 2);
    }
    return take_island(bring, index);
}

// With the island of a sleeper, if it has one.
static abut_status take_along(const bringing *bring, uint32_t contact)
{
    const uint32_t *body = bring->store->contacts.items[contact].parts.head.row;
    return take_body(bring, body[!is_sleeper(bring->store, body[0])]);
}

static abut_status follow_joints(const bringing *bring)
{
    const joints *joints = bring->view->joints;
    for (uint32_t i = 0; bring->store->joint_pool.live && i < joints->given_count + joints->removed_count;
         i++) {
        const uint64_t id = i < joints->given_count ? joints->given.items[i].id
                                                    : joints->removed.items[i - joints->given_count];
        const uint32_t contact = find_id(&bring->store->by_joint, id);
        TRY(contact == NONE ? ABUT_OK : take_along(bring, contact));
    }
    return ABUT_OK;
}

static abut_status take_all(const bringing *bring, bool sleepers_only)
{
    const store *store = bring->store;
    for (uint32_t index = 0; sleepers_only ? store->sleeper_count : store->body_pool.live; index++)
        if (store->bodies.items[index].live && (!sleepers_only || is_sleeper(store, index)))
            TRY(take_body(bring, index));
    return ABUT_OK;
}

static abut_status follow_requests(const bringing *bring)
{
    const bodies *bodies = bring->view->keeper->bodies;
    for (uint32_t i = 0; i < bodies->request_count; i++) {
        const uint32_t index = find_stored(bring->store, bodies->requests.items[i].id);
        if (index != NONE &&
            (bodies->requests.items[i].kind != REQUEST_WAKE || is_sleeper(bring->store, index)))
            TRY(take_body(bring, index));
    }
    return ABUT_OK;
}

static abut_status follow_rows(const bringing *bring)
{
    const keeper *keeper = bring->view->keeper;
    const bodies *bodies = keeper->bodies;
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const uint64_t id = bodies->now->id.items[row];
        if (row < bodies->last->count && bodies->last->id.items[row] == id &&
            is_awake(bodies->flags.items[row]))
            continue;
        const uint32_t index = find_stored(bring->store, id);
        if (index == NONE)
            continue;
        if (is_sleeper(bring->store, index) ||
            (row < bodies->given_count &&
             !abut_has_input(bodies, row, &bring->store->bodies.items[index].body.input))) {
            TRY(take_body(bring, index));
        } else if (find_id(&keeper->resting, id) == NONE) {
            TRY(make_room(bring, 1, 0));
            (void)row_for(bring, index);
        }
    }
    return ABUT_OK;
}

static abut_status take_contacts_between(const bringing *bring, uint32_t a, uint32_t b)
{
    const store *store = bring->store;
    const uint32_t fewer =
        store->bodies.items[a].contact_count < store->bodies.items[b].contact_count ? a : b;
    for (uint32_t end = store->bodies.items[fewer].first_end, next = NONE; end != NONE; end = next) {
        next = next_end(store, end);
        if (other_body(store, end) != (a ^ b ^ fewer))
            continue;
        TRY(make_room(bring, 1, 1));
        take_contact(bring, end / 2);
    }
    return ABUT_OK;
}

// The sleepers that pairs name are back by now, so this is for pairs of two bodies that are not dynamic.
static abut_status follow_pairs(const bringing *bring)
{
    const body_set *now = bring->view->keeper->bodies->now;
    const pairs *pairs = bring->view->pairs;
    for (uint32_t pair = 0; bring->store->unheld_count && pair < pairs->submitted; pair++) {
        const uint32_t a = pairs->row[0].items[pair], b = pairs->row[1].items[pair];
        if (is_dynamic(now->input_flags.items[a]) || is_dynamic(now->input_flags.items[b]))
            continue;
        const uint32_t first = find_stored(bring->store, now->id.items[a]),
                       second = find_stored(bring->store, now->id.items[b]);
        if (first != NONE && second != NONE)
            TRY(take_contacts_between(bring, first, second));
    }
    return ABUT_OK;
}

// The store is searched only if it uses a lost shape, which it does not if its bodies were removed as well.
static abut_status follow_lost_shapes(const bringing *bring)
{
    const contacts *contacts = bring->view->contacts;
    const store *store = bring->store;
    bool used = false;
    for (uint32_t i = 0; i < contacts->lost_count; i++) {
        const uint32_t index = contacts->lost_shapes.items[i].handle & SHAPE_INDEX;
        used |= index < store->shape_uses.bytes / sizeof(uint32_t) && store->shape_uses.items[index];
    }
    for (uint32_t index = 0; used && index < store->contact_pool.used; index++) {
        const stored_contact *contact = &store->contacts.items[index];
        if (contact->live && abut_has_lost_shape(&bring->view->keeper->lost, &contact->parts.sleep))
            TRY(take_along(bring, index));
    }
    return ABUT_OK;
}

abut_status abut_bring_back(const keep_view *view, uint32_t *changes)
{
    bringing bring = {view, &view->keeper->store, NULL};
    bring.changes = changes;
    if (bring.store->body_pool.live == 0)
        return ABUT_OK;
    TRY(abut_index_resting(view->keeper));
    if (!view->params->tick.keep_bodies)
        return take_all(&bring, false);
    if (abut_wakes_all(view->keeper->bodies, view->params))
        TRY(take_all(&bring, true));
    TRY(follow_requests(&bring));
    TRY(follow_rows(&bring));
    TRY(follow_pairs(&bring));
    TRY(follow_joints(&bring));
    return follow_lost_shapes(&bring);
}
