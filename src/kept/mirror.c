#include "mirror.h"
#include "bodies/ids.h"

abut_status abut_list_kept_changes(const keeper *keeper, uint64_t seen, scope *scratch, kept_changes *changes)
{
    const bodies *bodies = keeper->bodies;
    const store *store = &keeper->store;
    const bool all = seen <= keeper->first_tick || seen + 1 < keeper->tick;
    uint64_t *ids = NULL;
    uint32_t count = 0;
    TRY(TAKE(scratch, ids,
             (uint64_t)bodies->last->count + bodies->request_count + keeper->rolled_back_count +
                 (all ? store->body_pool.live : 0)));
    for (uint32_t row = 0; !bodies->same_rows && row < bodies->last->count; row++) {
        const uint64_t id = bodies->last->id.items[row];
        const bool in_place = row < bodies->given_count && bodies->now->id.items[row] == id;
        ids[count] = id;
        count += !in_place && abut_row_of(bodies, id) >= bodies->given_count;
    }
    for (uint32_t i = 0; i < bodies->request_count; i++)
        if (bodies->requests.items[i].kind == REQUEST_REMOVE)
            ids[count++] = bodies->requests.items[i].id;
    for (uint32_t i = 0; i < keeper->rolled_back_count; i++)
        ids[count++] = keeper->rolled_back.items[i];
    for (uint32_t index = 0; all && index < store->body_pool.used; index++)
        if (store->bodies.items[index].live)
            ids[count++] = store->bodies.items[index].body.input.id;
    *changes = (kept_changes){ids, count, all};
    return ABUT_OK;
}

abut_status abut_note_rollback(keeper *keeper, uint32_t first_edit)
{
    const body_set *last = keeper->bodies->last;
    const store *store = &keeper->store;
    const uint64_t most =
        (uint64_t)keeper->rolled_back_count + last->count + store->journal_count - first_edit;
    // Restoring again and again with no tick between must not take ever more memory.
    if (keeper->rolled_back_count > last->count + store->body_pool.used) {
        keeper->first_tick = ++keeper->tick;
        drop_rollbacks(keeper);
        return ABUT_OK;
    }
    TRY(RESERVE(store->env, keeper->rolled_back, most));
    for (uint32_t row = 0; row < last->count; row++)
        keeper->rolled_back.items[keeper->rolled_back_count++] = last->id.items[row];
    for (uint32_t i = first_edit; i < store->journal_count; i++) {
        const store_edit edit = store->journal.items[i];
        if (is_of_body(edit))
            keeper->rolled_back.items[keeper->rolled_back_count++] =
                store->bodies.items[edit.index].body.input.id;
    }
    return ABUT_OK;
}
