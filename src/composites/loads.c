#include "loads.h"
#include "bodies/ids.h"
#include "contacts/list_slots.h"
#include "contacts/state.h"
#include "tuning/physics.h"
#include "tuning/speed.h"

// Leaves in the list the loaded contacts whose bodies both have a patch that is awake. Gives how many.
static uint32_t keep_loaded(const merge_view *view, bool *has_patch, uint32_t *slots, uint32_t count)
{
    const contact_head *heads = view->contacts->head.items;
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *row = heads[slots[i]].row;
        if (is_merged(heads[slots[i]].state) && (is_awake(flags[row[0]]) || is_awake(flags[row[1]])))
            has_patch[row[0]] = has_patch[row[1]] = true;
    }
    for (size_t i = 0; i < count; i++) {
        const contact_head *head = &heads[slots[i]];
        slots[kept] = slots[i];
        kept += has_patch[head->row[0]] && has_patch[head->row[1]] &&
                load_of_record(view->env->dimension, record_of(view->contacts, slots[i])) > 0;
    }
    return kept;
}

abut_status abut_note_loads(const merge_view *view, scope scratch)
{
    const contacts *contacts = view->contacts;
    const size_t floats = view->env->dimension->record_floats;
    merges *merges = view->merges;
    merges->load_count = 0;
    if (!contacts->has_leaves)
        return ABUT_OK;
    uint32_t *slots = NULL, *room = NULL;
    bool *has_patch = NULL;
    TRY(TAKE(&scratch, slots, contacts->count));
    TRY(TAKE_ZEROED(&scratch, has_patch, view->bodies->now->count));
    const uint32_t count = keep_loaded(view, has_patch, slots, list_solid_leaves(contacts, slots));
    TRY(TAKE(&scratch, room, (uint64_t)count * SORT_ROOM));
    const uint64_t loads = count > LEAST_MERGED_LEAVES ? count : LEAST_MERGED_LEAVES;
    TRY(RESERVE_BLANK(view->env, merges->load_ids, 2 * loads));
    TRY(RESERVE_BLANK(view->env, merges->load_records, loads * floats));
    const contact_keys keys = keys_of(contacts, view->bodies);
    sort_by_key(&keys, key_of_slot, slots, count, room);
    for (size_t i = 0; i < count; i++) {
        memcpy(merges->load_ids.items + 2 * i, key_of_slot(&keys, slots[i]).id, sizeof(uint64_t[2]));
        memcpy(merges->load_records.items + i * floats, record_of(contacts, slots[i]),
               floats * sizeof(float));
    }
    merges->load_count = count;
    return ABUT_OK;
}

void abut_drop_noted_loads(const merge_view *view, const bool *eased)
{
    const dimension *dimension = view->env->dimension;
    const merges *merges = view->merges;
    for (size_t i = 0; eased && i < merges->load_count; i++) {
        const uint64_t *ids = merges->load_ids.items + 2 * i;
        const uint32_t a = abut_row_of(view->bodies, ids[0]), b = abut_row_of(view->bodies, ids[1]);
        if (a != NONE && b != NONE && (eased[a] || eased[b]))
            memset(merges->load_records.items + i * dimension->record_floats + dimension->impulses_at, 0,
                   dimension->impulse_floats * sizeof(float));
    }
}

static void anchor_of(const dimension *dimension, const float *record, uint32_t side, uint32_t point,
                      float anchor[3])
{
    read_vector(dimension, record + dimension->base_at[side], anchor);
    for (uint32_t axis = 0; point > 0 && axis < at_most(dimension->axes, 3); axis++)
        anchor[axis] += record[dimension->offset_at[point] + axis];
}

// Gives one old point's impulse, and its share of the friction, to the nearest point whose normal agrees.
static void pass_load_on(const merge_view *view, const pair_motion *motion, const float *old, uint32_t point,
                         const uint32_t *slots, uint32_t count)
{
    const dimension *dimension = view->env->dimension;
    float normal[3], anchor[3], velocity[3], swing[3], *nearest = NULL;
    uint32_t index = 0;
    read_vector(dimension, old, normal);
    anchor_of(dimension, old, motion->side, point, anchor);
    relative_velocity(dimension, motion, old, velocity);
    cross(motion->spin[motion->side], anchor, swing);
    const float range = LOAD_RANGE_MARGINS * view->params->margin +
                        view->params->horizon * (sqrtf(dot(velocity, velocity)) + sqrtf(dot(swing, swing)));
    float least = range * range;
    for (size_t i = 0; i < count; i++) {
        float *record = record_to_fill(view->contacts, slots[i]), own[3];
        read_vector(dimension, record, own);
        if (!(dot(own, normal) > AGREEING_NORMALS))
            continue;
        for (uint32_t k = 0; k < dimension->max_points && record[dimension->separation_at + k] < NO_POINT;
             k++) {
            anchor_of(dimension, record, motion->side, k, own);
            const float apart[3] = {own[0] - anchor[0], own[1] - anchor[1], own[2] - anchor[2]};
            if (dot(apart, apart) < least) {
                least = dot(apart, apart);
                nearest = record;
                index = k;
            }
        }
    }
    if (!nearest)
        return;
    const float *impulses = old + dimension->impulses_at,
                share = impulses[point] / load_of_record(dimension, old);
    nearest[dimension->impulses_at + index] += impulses[point];
    for (uint32_t i = dimension->max_points; i < dimension->impulse_floats; i++)
        nearest[dimension->impulses_at + i] += share * impulses[i];
}

void abut_restore_loads(const merge_view *view, const pair_motion *motion, const uint32_t *slots,
                        uint32_t count, uint32_t *cursor)
{
    const dimension *dimension = view->env->dimension;
    const merges *merges = view->merges;
    const contact_key key = key_of(view->contacts, view->bodies, slots[0]);
    const uint64_t *ids = merges->load_ids.items;
    size_t first = *cursor;
    while (first < merges->load_count &&
           (ids[2 * first] != key.id[0] ? ids[2 * first] < key.id[0] : ids[2 * first + 1] < key.id[1]))
        first++;
    size_t end = first;
    float before = 0, now = 0;
    for (; end < merges->load_count && same_bytes(ids + 2 * end, key.id, sizeof key.id); end++)
        before += load_of_record(dimension, merges->load_records.items + end * dimension->record_floats);
    *cursor = (uint32_t)end;
    if (end == first || end - first > MOST_RESTORED_LOADS)
        return;
    for (size_t i = 0; i < count; i++)
        now += load_of_record(dimension, record_of(view->contacts, slots[i]));
    if (!(now < (1 - LEAST_LOST_LOAD) * before))
        return;

    for (size_t i = 0; i < count; i++)
        memset(record_to_fill(view->contacts, slots[i]) + dimension->impulses_at, 0,
               dimension->impulse_floats * sizeof(float));
    for (size_t i = first; i < end; i++) {
        const float *old = merges->load_records.items + i * dimension->record_floats;
        for (uint32_t point = 0; point < dimension->max_points; point++)
            if (old[dimension->impulses_at + point] > 0)
                pass_load_on(view, motion, old, point, slots, count);
    }
}
