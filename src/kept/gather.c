#include "base/changes.h"
#include "bodies/ids.h"
#include "keeper.h"

// Appends the last tick's resting rows that are not stored, or that a contact or a joint still has.
static abut_status carry_rows(const keep_view *view, scope scratch)
{
    const keeper *keeper = view->keeper;
    const contacts *contacts = view->contacts;
    bodies *bodies = keeper->bodies;
    bool *in_contact = NULL;
    TRY(TAKE_ZEROED(&scratch, in_contact, bodies->last->count));
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        if (head->state & CONTACT_LIVE)
            in_contact[head->row[0]] = in_contact[head->row[1]] = true;
    }
    for (uint32_t index = 0, row[2]; index < view->joints->table.count; index++) {
        find_resting_rows(keeper, &view->joints->table.all.items[index], row);
        if (row[0] != NONE && row[1] != NONE)
            in_contact[row[0]] = in_contact[row[1]] = true;
    }
    for (uint32_t last_row = 0, row = 0; last_row < bodies->last->count; last_row++) {
        const uint64_t id = bodies->last->id.items[last_row];
        if (!is_resting(bodies->flags.items[last_row]) || abut_row_of(bodies, id) != NONE ||
            find_id(&keeper->removed, id) != NONE ||
            (!in_contact[last_row] && find_stored(&keeper->store, id) != NONE))
            continue;
        const packed_body body = abut_pack_body(bodies, last_row);
        TRY(abut_append_input(bodies, &body.input, &row));
    }
    return ABUT_OK;
}

static abut_status gather(const keep_view *view, scope scratch, uint32_t *changes)
{
    const bodies *bodies = view->keeper->bodies;
    const store *store = &view->keeper->store;
    if (!bodies->find_kept)
        return abut_bring_back(view, changes);
    TRY(abut_put_away(view, scratch, changes));
    TRY(abut_bring_back(view, changes));
    TRY(carry_rows(view, scratch));
    if (bodies->now->count + store->body_pool.live > ABUT_MAX_BODIES ||
        view->contacts->live + store->contact_pool.live + view->pairs->count >= MAX_SLOTS)
        return abut_fail(bodies->env, ABUT_OVER_LIMIT,
                         "a solver holds at most %d bodies and %d contacts, kept ones included",
                         ABUT_MAX_BODIES, MAX_SLOTS - 1);
    return ABUT_OK;
}

abut_status abut_gather_kept(const keep_view *view, scope scratch, uint32_t *changes)
{
    keeper *keeper = view->keeper;
    const uint32_t count = keeper->bodies->now->count;
    const abut_status status = gather(view, scratch, changes);
    // A repeat must not take these rows for ones that pairs have named.
    if (status != ABUT_OK)
        abut_drop_appended_rows(keeper->bodies, count);
    if (*changes & CHANGED_ROWS)
        view->pairs->kept_count = 0;
    if (keeper->indexed)
        abut_compare_rows(keeper->bodies);
    return status;
}
