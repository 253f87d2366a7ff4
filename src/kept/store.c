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

abut_status abut_reserve_store(store *store, store_room more)
{
    const uint64_t contacts = indices_needed(&store->contact_pool, more.contacts + more.joints);
    TRY(RESERVE(store->env, store->bodies, indices_needed(&store->body_pool, more.bodies)));
    TRY(RESERVE(store->env, store->contacts, contacts));
    TRY(RESERVE(store->env, store->records, contacts * store->env->dimension->record_floats));
    TRY(RESERVE(store->env, store->joints, indices_needed(&store->joint_pool, more.joints)));
    TRY(RESERVE(store->env, store->shape_uses, more.shape_indices + (more.joints > 0)));
    TRY(abut_reserve_ids(&store->by_id, store->env, more.bodies));
    TRY(abut_reserve_ids(&store->by_joint, store->env, more.joints));
    return abut_reserve_removals(store, (uint64_t)more.bodies + more.contacts + more.joints);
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
    if (own->joint == NONE)
        return;
    store->joint_pool.live += step;
    if (own->live)
        put_id(&store->by_joint, store->joints.items[own->joint].joint.input.id, index);
    else
        abut_erase_id(&store->by_joint, store->joints.items[own->joint].joint.input.id);
}

static bool is_removal(store_edit edit) { return edit.kind == REMOVED_BODY || edit.kind == REMOVED_CONTACT; }

static uint32_t *next_free_of(store *store, const record_pool *pool, uint32_t index)
{
    if (pool == &store->body_pool)
        return &store->bodies.items[index].next_free;
    return pool == &store->contact_pool ? &store->contacts.items[index].next_free
                                        : &store->joints.items[index].next_free;
}

static uint32_t take_index(store *store, record_pool *pool)
{
    if (pool->free_count == 0)
        return pool->used++;
    const uint32_t index = pool->first_free - 1;
    pool->first_free = *next_free_of(store, pool, index);
    pool->free_count--;
    return index;
}

static void free_index(store *store, record_pool *pool, uint32_t index)
{
    *next_free_of(store, pool, index) = pool->first_free;
    pool->first_free = index + 1;
    pool->free_count++;
}

static void free_record(store *store, store_edit edit)
{
    free_index(store, is_of_body(edit) ? &store->body_pool : &store->contact_pool, edit.index);
    if (!is_of_body(edit) && store->contacts.items[edit.index].joint != NONE)
        free_index(store, &store->joint_pool, store->contacts.items[edit.index].joint);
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
    const uint32_t index = take_index(store, &store->body_pool);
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
    const uint32_t index = take_index(store, &store->contact_pool);
    const size_t floats = store->env->dimension->record_floats;
    store->contacts.items[index] = (stored_contact){.parts = *parts, .joint = NONE};
    memcpy(store->records.items + index * floats, record, floats * sizeof *record);
    store->with |= WITH_SLEEP | (parts->head.state & CONTACT_HAS_EXTRAS ? WITH_EXTRAS : 0U) |
                   (parts->word ? WITH_WORDS : 0U);
    make_edit(store, (store_edit){ADDED_CONTACT, index});
}

void abut_store_joint(store *store, const joint *own)
{
    const uint32_t index = take_index(store, &store->contact_pool),
                   held = take_index(store, &store->joint_pool);
    store->joints.items[held].joint = *own;
    store->contacts.items[index] =
        (stored_contact){.parts.head.row = {own->row[0], own->row[1]}, .joint = held};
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
    store->body_pool = store->contact_pool = store->joint_pool = (record_pool){0};
    store->sleeper_count = store->unheld_count = store->present = store->with = store->journal_count = 0;
    store->journalling = store->has_colliders = false;
    clear_ids(&store->by_id);
    clear_ids(&store->by_joint);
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
        if (is_stored_contact(from, index)) {
            abut_store_contact(to, &parts, stored_record(from, index));
            continue;
        }
        joint own = from->joints.items[from->contacts.items[index].joint].joint;
        memcpy(own.row, parts.head.row, sizeof own.row);
        abut_store_joint(to, &own);
    }
}

abut_status abut_trim_store(store *store)
{
    ASSERT(!store->journalling);
    struct store fitting = {.env = store->env};
    uint32_t shape_indices = (uint32_t)(store->shape_uses.bytes / sizeof(uint32_t));
    while (shape_indices > 0 && store->shape_uses.items[shape_indices - 1] == 0)
        shape_indices--;
    const abut_status status = abut_reserve_store(
        &fitting, (store_room){store->body_pool.live, store->contact_pool.live - store->joint_pool.live,
                               store->joint_pool.live, shape_indices});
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
    RELEASE(store->env, store->joints);
    abut_release_ids(&store->by_id, store->env);
    abut_release_ids(&store->by_joint, store->env);
}
