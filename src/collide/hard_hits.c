// A body that is hit hard takes a path that its own velocity did not predict. This estimates each such change
// of velocity, and sweeps the body's other pairs along the new path, so that it cannot be driven through
// them.
#include "collide.h"
#include "contacts/culled.h"
#include "contacts/list_slots.h"
#include "contacts/match_pairs.h"
#include "contacts/state.h"
#include "tuning/physics.h"

typedef struct follower {
    collide_view view; // with the changed paths
    const lookup_view *table;
    hard_hits *hits;
    slot_list solid, separated;
    uint32_t *pairs; // that are to be swept
} follower;

// True if it changed any path.
static bool change_paths(follower *follower, uint32_t bit)
{
    hit_paths *paths = &follower->hits->paths;
    paths->row_count = 0;
    follower->view.kernels->hard_hits->pass_on(&follower->view, paths, bit, follower->solid);
    for (uint32_t i = 0; i < paths->row_count; i++) {
        const uint32_t row = paths->rows[i];
        const hit_offer *next = &paths->next[row];
        path_change *sum = &paths->sum[row];
        straight_path *straight = &follower->hits->straight[row];
        for (uint32_t axis = 0; axis < 3; axis++) {
            sum->velocity[axis] += next->velocity[axis];
            sum->lag[axis] += next->time * next->velocity[axis];
            straight->velocity[axis] += next->velocity[axis];
            straight->position[axis] -= next->time * next->velocity[axis];
        }
        sum->time = straight->start = next->time;
        sum->count++;
    }
    return paths->row_count > 0;
}

// Lists the culled pairs that the round's changes may bring together, and gives them contacts.
static abut_status revive_culled(follower *follower, uint32_t bit, uint32_t *list, uint32_t *count)
{
    const collide_view *view = &follower->view;
    *count = 0;
    if (view->pairs->culled_count == 0)
        return ABUT_OK;
    const uint32_t changed = view->kernels->hard_hits->list_pairs(view, &follower->hits->paths, bit,
                                                                  view->pairs->culled.items, list),
                   meeting =
                       view->kernels->culling->keep_meeting(view, follower->hits->straight, list, changed);
    for (uint32_t i = 0; i < meeting; i++) {
        const mixed_surface *mixed = surface_of(view->pairs, list[i]);
        list[*count] = list[i];
        *count += !view->pairs->slot.items[list[i]] && !mixed->bad &&
                  !(mixed->state & (CONTACT_FILTERED | CONTACT_SENSOR));
    }
    return abut_revive_pairs(follower->table, list, *count);
}

// Adds to the solid contacts those that turn out to be.
static void sweep_separated(follower *follower, collide_counts *counts)
{
    const collide_view *view = &follower->view;
    slot_list *solid = &follower->solid;
    const slot_list separated = follower->separated;
    view->kernels->sweep_slots(view, counts, separated.slot, separated.count);
    for (uint32_t i = 0; i < separated.count; i++) {
        solid->slot[solid->count] = separated.slot[i];
        solid->count += is_solid(state_of(view->contacts, separated.slot[i]));
    }
}

// Sweeps the pairs of the bodies whose paths the round changed, and lists those bodies' solid contacts.
static abut_status sweep_changed(follower *follower, uint32_t bit, collide_counts *counts)
{
    const collide_view *view = &follower->view;
    slot_list *solid = &follower->solid, *separated = &follower->separated;
    view->kernels->hard_hits->list_contacts(view, &follower->hits->paths, bit, solid, separated);
    for (uint32_t i = 0; i < separated->count; i++)
        follower->pairs[i] = view->contacts->head.items[separated->slot[i]].pair;
    const uint32_t meeting = view->kernels->culling->keep_meeting(view, follower->hits->straight,
                                                                  follower->pairs, separated->count);
    uint32_t revived = 0;
    TRY(revive_culled(follower, bit, follower->pairs + meeting, &revived));

    separated->count = 0;
    for (uint32_t i = 0; i < meeting + revived; i++) {
        const uint32_t slot = view->pairs->slot.items[follower->pairs[i]];
        separated->slot[separated->count] = slot;
        separated->count += slot != 0;
    }
    sweep_separated(follower, counts);
    return ABUT_OK;
}

// Nothing may fail once a sweep has changed a contact, or trying again would give another result.
static abut_status open_follower(const collide_view *view, scope *scratch, follower *follower)
{
    const uint32_t most = view->contacts->count + view->pairs->culled_count;
    follower->view = *view;
    follower->view.path_changes = follower->hits->paths.sum;
    TRY(abut_reserve_revivals(follower->table));
    TRY(TAKE(scratch, follower->solid.slot, most));
    TRY(TAKE(scratch, follower->separated.slot, most));
    return TAKE(scratch, follower->pairs, most);
}

abut_status abut_follow_hard_hits(const collide_view *view, const lookup_view *table, scope *scratch,
                                  collide_counts *counts, hard_hits *hits)
{
    contacts *contacts = view->contacts;
    const uint32_t rows = view->bodies->now->count;
    follower follower = {.table = table, .hits = hits};
    TRY(TAKE_ZEROED(scratch, hits->paths.sum, rows));
    TRY(TAKE_ZEROED(scratch, hits->paths.round, rows));
    TRY(TAKE(scratch, hits->paths.next, rows));
    TRY(TAKE(scratch, hits->paths.rows, rows));
    TRY(TAKE(scratch, hits->straight, whole_bundles(rows)));
    scope own = *scratch;
    TRY(open_follower(view, &own, &follower));
    view->kernels->culling->find_paths(view, hits->straight);

    follower.solid.count =
        contacts->scans->list_by_state(contacts, CONTACT_HARD_HIT, CONTACT_HARD_HIT, follower.solid.slot);
    for (uint32_t round = 0; round < HARD_HIT_ROUNDS && change_paths(&follower, 1U << round); round++) {
        TRY(sweep_changed(&follower, 1U << round, counts));
        hits->changed = true;
    }
    note_state_changes(contacts, counts->contact_changes);
    return ABUT_OK;
}

abut_status abut_follow_late_hits(const collide_view *view, const lookup_view *table, scope scratch,
                                  collide_counts *counts, hard_hits *hits, slot_list late)
{
    follower follower = {.table = table, .hits = hits};
    TRY(open_follower(view, &scratch, &follower));
    for (uint32_t i = 0; i < late.count; i++) {
        follower.separated.slot[follower.separated.count] = late.slot[i];
        follower.separated.count += !(state_of(view->contacts, late.slot[i]) & NOT_SWEPT_AFTER_HITS);
    }
    sweep_separated(&follower, counts);
    if (change_paths(&follower, 1U << HARD_HIT_ROUNDS))
        TRY(sweep_changed(&follower, 1U << HARD_HIT_ROUNDS, counts));
    note_state_changes(view->contacts, counts->contact_changes);
    return ABUT_OK;
}
