// Sorts each body pair's leaves into patches.
#include "merge.h"
#include "contacts/list_slots.h"
#include "contacts/state.h"
#include "loads.h"
#include "spots.h"
#include "tuning/physics.h"
#include "tuning/speed.h"

// A patch that is taking members. The first one's normal and material stand for it.
typedef struct open_patch {
    float normal[3], centres[3]; // the second is from A's centre of mass to B's, as its anchors have it
    uint32_t seed;               // its slot
    uint32_t first, last;        // indices into the body pair's leaves, which `next` links
    uint32_t count, spot;
} open_patch;

typedef struct merger {
    const merge_view *view;
    uint32_t *next;
    uint8_t *spot;
    uint32_t next_load;
    patch_point *points; // room for those of any body pair
} merger;

static bool has_same_surface(const contacts *contacts, uint32_t a, uint32_t b)
{
    const uint32_t state = state_of(contacts, a);
    return !((state ^ state_of(contacts, b)) & CONTACT_SURFACE_FLAGS) &&
           same_bytes(&contacts->info.items[a].material, &contacts->info.items[b].material,
                      sizeof(material)) &&
           (!(state & CONTACT_HAS_EXTRAS) ||
            same_bytes(&contacts->extras.items[a], &contacts->extras.items[b], sizeof(contact_extras)));
}

static open_patch seed_patch(const merge_view *view, uint32_t slot, uint32_t leaf, uint32_t spot)
{
    const dimension *dimension = view->env->dimension;
    const float *record = record_of(view->contacts, slot);
    open_patch patch = {.seed = slot, .first = leaf, .last = leaf, .count = 1, .spot = spot};
    read_vector(dimension, record, patch.normal);
    for (uint32_t axis = 0; axis < dimension->axes; axis++)
        patch.centres[axis] = record[dimension->base_at[0] + axis] - record[dimension->base_at[1] + axis];
    return patch;
}

// In a patch, a leaf's normal changes by d and its anchor on one side by e. It may join if |d| is within what
// its friction makes up for, and the error in its approach is too small to see:
//     (|d · velocity| + |normal · (spin × e)|) * horizon
static open_patch *find_patch(const merge_view *view, const pair_motion *motion, const open_patch *leaf,
                              open_patch *open, uint32_t open_count)
{
    const dimension *dimension = view->env->dimension;
    const uint32_t slot = leaf->seed;
    const float *normal = leaf->normal;
    const float sine =
        greater(lesser(MERGED_FRICTION * view->contacts->friction.items[slot], MERGED_SINE), ALIKE_SINE);
    for (open_patch *patch = open; patch < open + open_count; patch++) {
        const float apart[3] = {normal[0] - patch->normal[0], normal[1] - patch->normal[1],
                                normal[2] - patch->normal[2]};
        if (patch->spot != leaf->spot || !(dot(apart, apart) <= sine * sine))
            continue;
        const float moved[3] = {leaf->centres[0] - patch->centres[0], leaf->centres[1] - patch->centres[1],
                                leaf->centres[2] - patch->centres[2]};
        float velocity[3], swing[3];
        relative_velocity(dimension, motion, record_of(view->contacts, slot), velocity);
        cross(motion->spin[!motion->side], moved, swing);
        const float error = fabsf(dot(apart, velocity)) + fabsf(dot(normal, swing));
        if (error * view->params->horizon <= MERGED_SLOPS * view->params->slop &&
            has_same_surface(view->contacts, slot, patch->seed))
            return patch;
    }
    return NULL;
}

static void leave_unmerged(contacts *contacts, uint32_t slot)
{
    if (is_merged(state_of(contacts, slot)))
        set_state(contacts, slot, state_of(contacts, slot) & ~(uint32_t)CONTACT_COLOUR);
}

// A member that has a colour leads, so that the schedule need not change.
static uint32_t choose_leader(const contacts *contacts, const member *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (colour_of(state_of(contacts, members[i].slot)) < ABUT_NO_COLOUR)
            return members[i].slot;
    return members[0].slot;
}

static void close_patch(const merger *merger, const pair_motion *motion, const uint32_t *slots,
                        const open_patch *open)
{
    const merge_view *view = merger->view;
    contacts *contacts = view->contacts;
    merges *merges = view->merges;
    if (open->count == 1) {
        leave_unmerged(contacts, open->seed);
        return;
    }
    member *members = merges->members.items + merges->member_count;
    for (uint32_t i = 0, leaf = open->first; i < open->count; i++, leaf = merger->next[leaf]) {
        const contact_head *head = &contacts->head.items[slots[leaf]];
        members[i] = (member){
            .slot = slots[leaf], .patch = merges->patch_count, .touched = head->state & CONTACT_TOUCHING};
        merges->by_report.items[head->pair] = merges->member_count + i;
    }
    const uint32_t leader = choose_leader(contacts, members, open->count);
    float *record = patch_record(merges, view->env->dimension, merges->patch_count);
    leave_unmerged(contacts, leader);
    const uint32_t flags = abut_make_patch(view, motion, members, open->count,
                                           colour_of(state_of(contacts, leader)), merger->points, record);
    uint32_t unsettled = flags & CONTACT_UNSETTLED, narrow = 0;
    for (uint32_t i = 0; i < open->count; i++) {
        const uint32_t slot = members[i].slot, state = state_of(contacts, slot);
        if (is_narrow(state))
            narrow = CONTACT_NARROW;
        else
            unsettled |= state & CONTACT_UNSETTLED;
        if (slot != leader)
            set_state(contacts, slot, (state & ~(uint32_t)CONTACT_COLOUR) | CONTACT_MERGED);
    }
    // The patch is at rest only if no member is unsettled.
    const uint32_t led = state_of(contacts, leader) | flags;
    set_state(contacts, leader,
              unsettled ? (led & ~(uint32_t)CONTACT_NARROW) | unsettled
                        : led | (led & CONTACT_RECYCLED ? narrow : 0));
    merges->patches.items[merges->patch_count++] = (patch){merges->member_count, open->count, leader};
    merges->member_count += open->count;
    merges->merged_count += open->count - 1;
}

// `slots` are all the solid leaves of one body pair, in the order of their keys.
static void merge_pair(merger *merger, const uint32_t *slots, uint32_t count)
{
    const merge_view *view = merger->view;
    const pair_motion motion = motion_of(view->bodies, view->contacts->head.items[slots[0]].row,
                                         record_of(view->contacts, slots[0]));
    abut_restore_loads(view, &motion, slots, count, &merger->next_load);
    abut_find_spots(view, &motion, slots, count, merger->spot);
    open_patch open[MOST_OPEN_PATCHES];
    uint32_t open_count = 0;
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        const open_patch own = seed_patch(view, slots[leaf], leaf, merger->spot[leaf]);
        open_patch *patch = find_patch(view, &motion, &own, open, open_count);
        if (patch) {
            merger->next[patch->last] = leaf;
            patch->last = leaf;
            patch->count++;
            continue;
        }
        if (open_count == MOST_OPEN_PATCHES)
            while (open_count > 0)
                close_patch(merger, &motion, slots, &open[--open_count]);
        open[open_count++] = own;
    }
    for (uint32_t i = 0; i < open_count; i++)
        close_patch(merger, &motion, slots, &open[i]);
}

// Leaves only the contacts that will be solved in the list, and gives how many.
static uint32_t keep_awake(const merge_view *view, uint32_t *slots, uint32_t count)
{
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t awake = 0;
    for (uint32_t i = 0; i < count; i++) {
        const contact_head *head = &view->contacts->head.items[slots[i]];
        const bool solved = is_awake(flags[head->row[0]]) || is_awake(flags[head->row[1]]);
        view->merges->merged_count += !solved && is_merged(head->state);
        slots[awake] = slots[i];
        awake += solved;
    }
    return awake;
}

abut_status abut_merge_leaves(const merge_view *view, scope scratch)
{
    const contacts *contacts = view->contacts;
    merges *merges = view->merges;
    ASSERT(!merges->lent && !merges->unshared);
    drop_patches(merges);
    if (!contacts->has_leaves)
        return ABUT_OK;
    uint32_t *slots = NULL, *room = NULL;
    TRY(TAKE(&scratch, slots, contacts->count));
    const uint32_t count = keep_awake(view, slots, list_solid_leaves(contacts, slots));
    merger merger = {.view = view};
    TRY(TAKE(&scratch, room, (uint64_t)count * SORT_ROOM));
    TRY(TAKE(&scratch, merger.next, count));
    TRY(TAKE(&scratch, merger.spot, count));
    TRY(TAKE(&scratch, merger.points, (uint64_t)count * view->env->dimension->max_points));
    const uint32_t members = count > LEAST_MERGED_LEAVES ? count : LEAST_MERGED_LEAVES;
    TRY(RESERVE_BLANK(view->env, merges->members, members));
    TRY(RESERVE_BLANK(view->env, merges->patches, members / 2));
    TRY(RESERVE_BLANK(view->env, merges->records,
                      (uint64_t)(members / 2) * view->env->dimension->record_floats));
    TRY(RESERVE(view->env, merges->by_report, count ? view->pairs->count + view->pairs->kept_count : 0));

    const contact_keys keys = keys_of(contacts, view->bodies);
    sort_by_key(&keys, key_of_slot, slots, count, room);
    for (uint32_t begin = 0, end = 1; begin < count; begin = end++) {
        const uint32_t *row = contacts->head.items[slots[begin]].row;
        while (end < count && same_bytes(row, contacts->head.items[slots[end]].row, sizeof(uint32_t[2])))
            end++;
        if (end - begin == 1)
            leave_unmerged(view->contacts, slots[begin]);
        else
            merge_pair(&merger, slots + begin, end - begin);
    }
    return ABUT_OK;
}

void abut_release_merges(merges *merges, const environment *env)
{
    RELEASE(env, merges->patches);
    RELEASE(env, merges->members);
    RELEASE(env, merges->records);
    RELEASE(env, merges->by_report);
    RELEASE(env, merges->load_ids);
    RELEASE(env, merges->load_records);
}
