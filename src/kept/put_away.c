// Only what has lain through a whole tick untouched is stored. Any further tick would leave it as it is.
#include "base/changes.h"
#include "bodies/ids.h"
#include "contacts/asleep.h"
#include "contacts/table.h"
#include "keeper.h"

typedef enum fate {
    STAYS,      // in the rows
    MAY_FOLLOW, // it is not dynamic and the tick has it, so it is stored only if one of its contacts is
    GOES,
    IS_STORED
} fate;

typedef struct sorting {
    const keep_view *view;
    uint8_t *fate;   // by the last tick's row
    uint32_t *index; // likewise: where it is stored
    bool *needed;    // by an island's root
    slot_list going, going_joints;
} sorting;

// False if there is nothing to store.
static bool sort_bodies(const sorting *sort)
{
    const keeper *keeper = sort->view->keeper;
    const bodies *bodies = keeper->bodies;
    bool any = false;
    for (uint32_t row = 0; row < bodies->last->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        const uint64_t id = bodies->last->id.items[row];
        sort->fate[row] = STAYS;
        if (is_resting(flags) && is_inactive(flags) && !(flags & BODY_WAKING) &&
            find_id(&keeper->resting, id) == row) {
            sort->index[row] = find_stored(&keeper->store, id);
            if (sort->index[row] != NONE)
                sort->fate[row] = IS_STORED;
            else if (abut_row_of(bodies, id) == NONE)
                sort->fate[row] = GOES;
            else if (!is_dynamic(flags))
                sort->fate[row] = MAY_FOLLOW;
        }
        any |= sort->fate[row] == GOES;
        if (flags & BODY_ASLEEP && sort->fate[row] != GOES)
            sort->needed[bodies->island.items[row]] = true;
    }
    return any;
}

static bool is_settled(const contacts *contacts, uint32_t slot)
{
    const uint32_t state = state_of(contacts, slot);
    return (state & (CONTACT_KEPT | CONTACT_TOGGLED)) == CONTACT_KEPT &&
           is_solid(state) == ((state & CONTACT_COLOUR) != 0) &&
           !(is_solid(state) && abut_changed_in_sleep(contacts, slot));
}

// An island stays if something may yet wake it, or it is held by what cannot go with it. A row may be NONE.
static void hold_back(const sorting *sort, const uint32_t row[2], bool settled, bool holds)
{
    const bodies *bodies = sort->view->keeper->bodies;
    const uint32_t *flags = bodies->flags.items, *island = bodies->island.items;
    for (size_t side = 0; side < 2; side++) {
        const uint32_t own = row[side], other = row[1 - side];
        if (own == NONE || sort->fate[own] != GOES || !(flags[own] & BODY_ASLEEP))
            continue;
        const bool goes_along = other != NONE && (flags[other] & BODY_ASLEEP ? island[other] == island[own]
                                                                             : sort->fate[other] != STAYS);
        sort->needed[island[own]] |= !settled || (holds && !goes_along);
    }
}

static void hold_back_islands(const sorting *sort)
{
    const bodies *bodies = sort->view->keeper->bodies;
    const contacts *contacts = sort->view->contacts;
    const joint_list *table = &sort->view->joints->table;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        if (head->state & CONTACT_LIVE &&
            (sort->fate[head->row[0]] == GOES || sort->fate[head->row[1]] == GOES))
            hold_back(sort, head->row, is_settled(contacts, slot), is_solid(head->state));
    }
    for (uint32_t index = 0, row[2]; index < table->count; index++) {
        find_resting_rows(sort->view->keeper, &table->all.items[index], row);
        hold_back(sort, row, true, true);
    }
    for (uint32_t row = 0; row < bodies->last->count; row++)
        if (sort->fate[row] == GOES && bodies->flags.items[row] & BODY_ASLEEP &&
            sort->needed[bodies->island.items[row]])
            sort->fate[row] = STAYS;
}

// A joint goes with one of its bodies, and takes the other along.
static void list_joints(sorting *sort)
{
    const joint_list *table = &sort->view->joints->table;
    for (uint32_t index = 0, row[2]; index < table->count; index++) {
        find_resting_rows(sort->view->keeper, &table->all.items[index], row);
        if (row[0] == NONE || row[1] == NONE || sort->fate[row[0]] == STAYS || sort->fate[row[1]] == STAYS ||
            (sort->fate[row[0]] != GOES && sort->fate[row[1]] != GOES))
            continue;
        sort->going_joints.slot[sort->going_joints.count++] = index;
        for (size_t side = 0; side < 2; side++)
            sort->fate[row[side]] = sort->fate[row[side]] == MAY_FOLLOW ? GOES : sort->fate[row[side]];
    }
}

// Gives a bound on the indices of the shapes that they remember.
static uint32_t list_contacts(sorting *sort)
{
    const contacts *contacts = sort->view->contacts;
    uint32_t shape_indices = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const uint32_t *row = contacts->head.items[slot].row;
        if (sort->fate[row[0]] == STAYS || sort->fate[row[1]] == STAYS || !is_settled(contacts, slot))
            continue;
        sort->going.slot[sort->going.count++] = slot;
        for (size_t side = 0; side < 2; side++) {
            const uint32_t index = contacts->sleep.items[slot].shape[side].handle & SHAPE_INDEX;
            shape_indices = index < shape_indices ? shape_indices : index + 1;
            if (sort->fate[row[side]] == MAY_FOLLOW)
                sort->fate[row[side]] = GOES;
        }
    }
    return shape_indices;
}

// The rows stay, as copies, until the tick finds that it does not need them.
static void store_bodies(const sorting *sort, uint32_t *stored_root)
{
    keeper *keeper = sort->view->keeper;
    bodies *bodies = keeper->bodies;
    memset(stored_root, 0xff, bodies->last->count * sizeof *stored_root);
    for (uint32_t row = 0; row < bodies->last->count; row++) {
        if (sort->fate[row] != GOES)
            continue;
        const packed_body body = abut_pack_body(bodies, row);
        uint32_t alone = NONE,
                 *root = body.flags & BODY_ASLEEP ? &stored_root[bodies->island.items[row]] : &alone;
        sort->index[row] = abut_store_body(&keeper->store, &body, *root);
        *root = *root == NONE ? sort->index[row] : *root;
        set_island(bodies, row, row);
    }
}

static void store_contacts(const sorting *sort)
{
    contacts *contacts = sort->view->contacts;
    for (const uint32_t *slot = sort->going.slot; slot < sort->going.slot + sort->going.count; slot++) {
        contact_parts parts = parts_of(contacts, *slot);
        for (size_t side = 0; side < 2; side++)
            parts.head.row[side] = sort->index[parts.head.row[side]];
        if (parts.sleep.substep == 0)
            parts.sleep.substep = contacts->substep;
        abut_store_contact(&sort->view->keeper->store, &parts, record_of(contacts, *slot));
        abut_end_contact(contacts, *slot);
    }
}

// From the last, since taking one out moves the table's last. Only a forged snapshot can repeat an id.
static void store_joints(const sorting *sort)
{
    store *store = &sort->view->keeper->store;
    for (uint32_t left = sort->going_joints.count; left-- > 0;) {
        joint own = sort->view->joints->table.all.items[sort->going_joints.slot[left]];
        find_resting_rows(sort->view->keeper, &own, own.row);
        for (size_t side = 0; side < 2; side++)
            own.row[side] = sort->index[own.row[side]];
        if (find_id(&store->by_joint, own.input.id) == NONE)
            abut_store_joint(store, &own);
        abut_take_out_joint(sort->view->joints, sort->going_joints.slot[left]);
    }
}

abut_status abut_put_away(const keep_view *view, scope scratch, uint32_t *changes)
{
    const uint32_t rows = view->keeper->bodies->last->count;
    sorting sort = {.view = view};
    uint32_t *stored_root = NULL, going = 0;
    TRY(TAKE(&scratch, sort.fate, rows));
    TRY(TAKE(&scratch, sort.index, rows));
    TRY(TAKE_ZEROED(&scratch, sort.needed, rows));
    TRY(TAKE(&scratch, sort.going.slot, view->contacts->live));
    TRY(TAKE(&scratch, sort.going_joints.slot, view->joints->table.count));
    TRY(TAKE(&scratch, stored_root, rows));
    if (rows == 0)
        return ABUT_OK;
    if (sort_bodies(&sort)) {
        hold_back_islands(&sort);
        list_joints(&sort);
    }
    const uint32_t shape_indices = list_contacts(&sort);
    for (uint32_t row = 0; row < rows; row++)
        going += sort.fate[row] == GOES;
    if (going + sort.going.count == 0)
        return ABUT_OK;
    TRY(abut_reserve_store(&view->keeper->store,
                           (store_room){going, sort.going.count, sort.going_joints.count, shape_indices}));
    store_bodies(&sort, stored_root);
    store_contacts(&sort);
    store_joints(&sort);
    *changes |= CHANGED_ROWS;
    return ABUT_OK;
}
