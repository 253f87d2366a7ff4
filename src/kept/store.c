#include "store.h"
#include "contacts/table.h"
#include "shapes/table.h"

static uint64_t indices_needed(const record_pool *pool, uint32_t more)
{
    return (uint64_t)pool->used + (more > pool->free_count ? more - pool->free_count : 0);
}

abut_status abut_reserve_removals(store *store, uint64_t count)
{
    if (store->journalling && store->journal_count + count > MAX_SLOTS)
        return abut_fail(
            store->env, ABUT_OVER_LIMIT,
            "too many kept bodies and contacts have changed since the oldest checkpoint: save new "
            "ones, or call abut_drop_checkpoints");
    return RESERVE(store->env, store->journal, store->journalling ? store->journal_count + count : 0);
}

abut_status abut_reserve_store(store *store, uint32_t body_count, uint32_t contact_count,
                               uint32_t shape_indices)
{
    const uint64_t contacts = indices_needed(&store->contact_pool, contact_count);
    TRY(RESERVE(store->env, store->bodies, indices_needed(&store->body_pool, body_count)));
    TRY(RESERVE(store->env, store->contacts, contacts));
    TRY(RESERVE(store->env, store->records, contacts * store->env->dimension->record_floats));
    TRY(RESERVE(store->env, store->shape_uses, shape_indices));
    TRY(abut_reserve_ids(&store->by_id, store->env, body_count));
    return abut_reserve_removals(store, (uint64_t)body_count + contact_count);
}

// `step` is 1 or -1, here and below.
static void count_body(store *store, uint32_t index, uint32_t step)
{
    stored_body *own = &store->bodies.items[index];
    ASSERT(own->live == (step != 1) && own->contact_count == 0);
    own->live = !own->live;
    store->body_pool.live += step;
    store->sleeper_count += own->body.flags & BODY_ASLEEP ? step : 0;
    if (own->live)
        put_id(&store->by_id, own->body.input.id, index);
    else
        abut_erase_id(&store->by_id, own->body.input.id);
}

static void link_end(store *store, stored_body *body, uint32_t end)
{
    stored_contact *all = store->contacts.items;
    all[end / 2].previous[end % 2] = NONE;
    all[end / 2].next[end % 2] = body->first_end;
    if (body->first_end != NONE)
        all[body->first_end / 2].previous[body->first_end % 2] = end;
    body->first_end = end;
}

static void unlink_end(store *store, stored_body *body, uint32_t end)
{
    stored_contact *all = store->contacts.items;
    const uint32_t previous = all[end / 2].previous[end % 2], next = next_end(store, end);
    *(previous == NONE ? &body->first_end : &all[previous / 2].next[previous % 2]) = next;
    if (next != NONE)
        all[next / 2].previous[next % 2] = previous;
}

static void count_contact(store *store, uint32_t index, uint32_t step)
{
    stored_contact *own = &store->contacts.items[index];
    ASSERT(own->live == (step != 1));
    own->live = !own->live;
    store->contact_pool.live += step;
    uint32_t flags = 0;
    for (uint32_t side = 0; side < 2; side++) {
        stored_body *body = &store->bodies.items[own->parts.head.row[side]];
        ASSERT(body->live);
        (own->live ? link_end : unlink_end)(store, body, 2 * index + side);
        body->contact_count += step;
        store->shape_uses.items[own->parts.sleep.shape[side].handle & SHAPE_INDEX] += step;
        flags |= body->body.flags;
    }
    store->unheld_count += flags & BODY_ASLEEP ? 0 : step;
}

static bool is_removal(store_edit edit) { return edit.kind == REMOVED_BODY || edit.kind == REMOVED_CONTACT; }

static uint32_t *next_free_of(store *store, bool of_body, uint32_t index)
{
    return of_body ? &store->bodies.items[index].next_free : &store->contacts.items[index].next_free;
}

static uint32_t take_index(store *store, bool of_body)
{
    record_pool *pool = of_body ? &store->body_pool : &store->contact_pool;
    if (pool->free_count == 0)
        return pool->used++;
    const uint32_t index = pool->first_free - 1;
    pool->first_free = *next_free_of(store, of_body, index);
    pool->free_count--;
    return index;
}

static void free_record(store *store, store_edit edit)
{
    record_pool *pool = is_of_body(edit) ? &store->body_pool : &store->contact_pool;
    *next_free_of(store, is_of_body(edit), edit.index) = pool->first_free;
    pool->first_free = edit.index + 1;
    pool->free_count++;
}

static void count_record(store *store, store_edit edit, bool adds)
{
    (is_of_body(edit) ? count_body : count_contact)(store, edit.index, adds ? 1 : UINT32_MAX);
}

static void make_edit(store *store, store_edit edit)
{
    count_record(store, edit, !is_removal(edit));
    if (store->journalling)
        store->journal.items[store->journal_count++] = edit;
    else if (is_removal(edit))
        free_record(store, edit);
}

uint32_t abut_store_body(store *store, const packed_body *body, uint32_t root)
{
    const uint32_t index = take_index(store, true);
    stored_body *all = store->bodies.items;
    all[index] = (stored_body){.body = *body, .root = index, .next = NONE, .first_end = NONE};
    if (root != NONE) {
        all[index].root = root;
        all[index].next = all[root].next;
        all[root].next = index;
    }
    store->present |= body->input.present;
    store->has_colliders |= has_collider(&body->input);
    make_edit(store, (store_edit){ADDED_BODY, index});
    return index;
}

void abut_store_contact(store *store, const contact_parts *parts, const float *record)
{
    const uint32_t index = take_index(store, false);
    const size_t floats = store->env->dimension->record_floats;
    store->contacts.items[index] = (stored_contact){.parts = *parts};
    memcpy(store->records.items + index * floats, record, floats * sizeof *record);
    store->with |= WITH_SLEEP | (parts->head.state & CONTACT_HAS_EXTRAS ? WITH_EXTRAS : 0U) |
                   (parts->word ? WITH_WORDS : 0U);
    make_edit(store, (store_edit){ADDED_CONTACT, index});
}

void abut_unstore_body(store *store, uint32_t index) { make_edit(store, (store_edit){REMOVED_BODY, index}); }

void abut_unstore_contact(store *store, uint32_t index)
{
    make_edit(store, (store_edit){REMOVED_CONTACT, index});
}

// The map has held every set of ids that this passes through, so it has room.
void abut_undo_edits(store *store, uint32_t first)
{
    while (store->journal_count > first) {
        const store_edit edit = store->journal.items[--store->journal_count];
        count_record(store, edit, is_removal(edit));
        if (!is_removal(edit))
            free_record(store, edit);
    }
}

void abut_forget_edits(store *store, uint32_t count)
{
    store_edit *journal = store->journal.items;
    for (uint32_t i = 0; i < count; i++)
        if (is_removal(journal[i]))
            free_record(store, journal[i]);
    store->journal_count -= count;
    if (count > 0)
        memmove(journal, journal + count, store->journal_count * sizeof *journal);
}

void abut_clear_store(store *store)
{
    if (store->contact_pool.live)
        memset(store->shape_uses.items, 0, store->shape_uses.bytes);
    store->body_pool = store->contact_pool = (record_pool){0};
    store->sleeper_count = store->unheld_count = store->present = store->with = store->journal_count = 0;
    store->journalling = store->has_colliders = false;
    clear_ids(&store->by_id);
}

static void copy_records(store *to, const store *from)
{
    const stored_body *bodies = from->bodies.items;
    for (uint32_t first = 0; first < from->body_pool.used; first++) {
        if (!bodies[first].live || bodies[first].root != first)
            continue;
        const uint32_t root = abut_store_body(to, &bodies[first].body, NONE);
        for (uint32_t member = bodies[first].next; member != NONE; member = bodies[member].next)
            (void)abut_store_body(to, &bodies[member].body, root);
    }
    for (uint32_t index = 0; index < from->contact_pool.used; index++) {
        if (!from->contacts.items[index].live)
            continue;
        contact_parts parts = from->contacts.items[index].parts;
        for (size_t side = 0; side < 2; side++)
            parts.head.row[side] = find_stored(to, bodies[parts.head.row[side]].body.input.id);
        abut_store_contact(to, &parts, stored_record(from, index));
    }
}

abut_status abut_trim_store(store *store)
{
    ASSERT(!store->journalling);
    struct store fitting = {.env = store->env};
    uint32_t shape_indices = (uint32_t)(store->shape_uses.bytes / sizeof(uint32_t));
    while (shape_indices > 0 && store->shape_uses.items[shape_indices - 1] == 0)
        shape_indices--;
    const abut_status status =
        abut_reserve_store(&fitting, store->body_pool.live, store->contact_pool.live, shape_indices);
    if (status == ABUT_OK)
        copy_records(&fitting, store);
    abut_release_store(status == ABUT_OK ? store : &fitting);
    if (status == ABUT_OK)
        *store = fitting;
    return status;
}

void abut_release_store(store *store)
{
    RELEASE(store->env, store->bodies);
    RELEASE(store->env, store->contacts);
    RELEASE(store->env, store->records);
    RELEASE(store->env, store->shape_uses);
    RELEASE(store->env, store->journal);
    abut_release_ids(&store->by_id, store->env);
}
