#include "checkpoints.h"

abut_status abut_hold_snapshot(held_snapshot *held, const save_view *view)
{
    const store empty = {0};
    save_view rows = *view;
    rows.store = &empty;
    const sections plan = abut_plan_snapshot(&rows);
    TRY(RESERVE(view->bodies->env, held->bytes, plan.bytes));
    held->sections = plan;
    abut_write_snapshot(&rows, &plan, held->bytes.items);
    return ABUT_OK;
}

// Their memory goes to the end of the list.
static void drop_oldest(checkpoints *all, store *store, uint32_t count)
{
    checkpoint *list = all->list.items;
    const uint32_t edits = list[count].first_edit;
    for (uint32_t i = count; i < all->count; i++) {
        const checkpoint dropped = list[i - count];
        list[i].first_edit -= edits;
        if (count > 0) {
            list[i - count] = list[i];
            list[i] = dropped;
        }
    }
    all->count -= count;
    abut_forget_edits(store, edits);
}

abut_status abut_add_checkpoint(checkpoints *all, const save_view *view, store *store, uint64_t name,
                                uint32_t depth)
{
    const uint32_t at = all->count - (all->count > 0 && all->list.items[all->count - 1].name == name);
    TRY(RESERVE(store->env, all->list, at + 1));
    checkpoint *added = &all->list.items[at];
    TRY(abut_hold_snapshot(&added->snapshot, view));
    added->name = name;
    added->first_edit = store->journal_count;
    store->journalling = true;
    all->count = at + 1;
    drop_oldest(all, store, all->count > depth ? all->count - depth : 0);
    return ABUT_OK;
}

const checkpoint *abut_find_checkpoint(const checkpoints *all, uint64_t name)
{
    for (uint32_t i = all->count; i-- > 0;)
        if (all->list.items[i].name == name)
            return &all->list.items[i];
    return NULL;
}

void abut_rewind_to(checkpoints *all, store *store, const checkpoint *target)
{
    abut_undo_edits(store, target->first_edit);
    all->count = (uint32_t)(target - all->list.items) + 1;
}

void abut_clear_checkpoints(checkpoints *all, store *store)
{
    abut_forget_edits(store, store->journal_count);
    store->journalling = false;
    all->count = 0;
}

static uint64_t journalled(const record_pool *pool) { return pool->used - pool->live - pool->free_count; }

uint64_t abut_checkpoint_bytes(const checkpoints *all, const store *store)
{
    uint64_t bytes = store->journal_count * (uint64_t)sizeof(store_edit) +
                     journalled(&store->body_pool) * sizeof(stored_body) +
                     journalled(&store->contact_pool) *
                         (sizeof(stored_contact) + store->env->dimension->record_floats * sizeof(float));
    bytes += journalled(&store->joint_pool) * sizeof(stored_joint);
    for (uint32_t i = 0; i < all->count; i++)
        bytes += all->list.items[i].snapshot.sections.bytes;
    return bytes;
}

void abut_trim_checkpoints(checkpoints *all, const environment *env)
{
    for (size_t i = all->count; i < all->list.bytes / sizeof(checkpoint); i++)
        RELEASE(env, all->list.items[i].snapshot.bytes);
    if (all->count == 0)
        RELEASE(env, all->list);
}
