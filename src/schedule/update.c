#include "update.h"
#include "base/tasks.h"
#include "batches.h"
#include "colour.h"
#include "contacts/state.h"
#include "rows.h"

static batch *batch_of_lane(const schedule *schedule, uint32_t lane)
{
    batch *first = schedule->batches.items;
    for (uint32_t count = schedule->batch_count; count > 1; count -= count / 2)
        first += first[count / 2].first_lane <= lane ? count / 2 : 0;
    return first;
}

static group *group_of_row(const schedule *schedule, uint32_t row)
{
    return group_of_body(schedule, schedule->solver_index.items[row]);
}

// 1 + the class that a solid contact's own state calls for.
static uint32_t assigned_class(const dimension *dimension, uint32_t state)
{
    const contact_class plain = state & CONTACT_MULTI ? CLASS_PATCH : CLASS_POINT;
    const uint32_t own_class = state & CONTACT_HAS_EXTRAS  ? CLASS_RARE
                               : state & CONTACT_UNSETTLED ? with_impact(dimension, plain)
                                                           : plain;
    return takes_lane(state) ? (own_class + 1) * ASSIGNED_CLASS : 0;
}

// What a lane holds.
typedef struct lane_contents {
    uint32_t slot, body[2];
} lane_contents;

static lane_contents contents_of(const schedule *schedule, uint32_t lane)
{
    return (lane_contents){schedule->lane_slot.items[lane],
                           {schedule->lane_body[0].items[lane], schedule->lane_body[1].items[lane]}};
}

static void fill_lane(const schedule_view *view, uint32_t lane, lane_contents contents)
{
    view->schedule->lane_slot.items[lane] = contents.slot;
    view->schedule->lane_body[0].items[lane] = contents.body[0];
    view->schedule->lane_body[1].items[lane] = contents.body[1];
    view->schedule->jumps++;
    uint32_t *own = &view->schedule->assignment.items[contents.slot];
    if (contents.slot)
        *own = (*own & ~ASSIGNED_LANE) | (lane + 1);
}

static void resize(const schedule_view *view, batch *batch, uint32_t used)
{
    revise(view->schedule, &view->schedule->groups.items[batch->group]);
    batch->used = used;
    batch->bundle_count = (used + view->schedule->kernels->lanes - 1) / view->schedule->kernels->lanes;
}

// The batch's last contact takes its lane. The contact may have ended, so its bodies are found from the lane.
static void remove_contact(const schedule_view *view, uint32_t slot, bool keeps_colour)
{
    schedule *schedule = view->schedule;
    const uint32_t lane = lane_of(schedule, slot);
    batch *batch = batch_of_lane(schedule, lane);
    const lane_contents gone = contents_of(schedule, lane);
    const uint32_t *rows = schedule->body_row.items + schedule->groups.items[batch->group].first_body,
                   last = batch->first_lane + batch->used - 1;
    for (uint32_t side = 0; side < 2 && !keeps_colour; side++) {
        const uint32_t row = rows[gone.body[side] / view->env->dimension->motion_floats];
        if (row != NONE)
            schedule->colours.items[row] &= ~(1U << batch->colour);
    }
    fill_lane(view, lane, contents_of(schedule, last));
    fill_lane(view, last, (lane_contents){0, {batch->padding, batch->padding}});
    resize(view, batch, batch->used - 1);
    schedule->colour_size[batch->colour]--;
    schedule->solved_count--;
}

// As lane_body has it; NONE if the group has no more.
static uint32_t take_spare_body(const schedule_view *view, group *group, uint32_t row)
{
    if (group->spare_bodies == 0)
        return NONE;
    const uint32_t body = group->total_bodies - group->spare_bodies--;
    view->schedule->body_row.items[group->first_body + body] = row;
    return body * view->env->dimension->motion_floats;
}

// Null if the phase is full, and there is no room for another bundle.
static batch *find_room(const schedule_view *view, group *group, phase *phase, uint32_t key)
{
    schedule *schedule = view->schedule;
    for (uint32_t i = phase->first_batch; i != NONE; i = schedule->batches.items[i].next) {
        batch *batch = &schedule->batches.items[i];
        if (batch->contact_class == key % CLASS_COUNT && batch->used < batch->lanes)
            return batch;
    }
    const uint32_t width = view->schedule->kernels->lanes, padding = take_spare_body(view, group, NONE);
    if (padding == NONE || schedule->lane_count + width > schedule->lane_limit ||
        (schedule->batch_count + (size_t)1) * sizeof(batch) > schedule->batches.bytes)
        return NULL;
    abut_append_batch(view, group, phase, (batch_order){width, key, width, 0}, padding);
    return &schedule->batches.items[schedule->batch_count - 1];
}

static phase *find_phase(const schedule *schedule, const group *group, uint32_t row, uint32_t colour)
{
    const slice *slice = schedule->slices.items + group->first_slice;
    while ((schedule->solver_index.items[row] - group->first_body) / MAX_LANES >= slice->bodies.end)
        slice++;
    return &schedule->phases.items[slice->first_phase + count_bits(group->colours & ((1U << colour) - 1))];
}

static bool insert_contact(const schedule_view *view, entry entry)
{
    schedule *schedule = view->schedule;
    const uint32_t *row = view->contacts->head.items[entry.slot].row, *flags = view->bodies->flags.items;
    const uint32_t colour = entry.key / CLASS_COUNT,
                   own = dynamic_row(view->contacts, view->bodies, entry.slot);
    group *group = group_of_row(schedule, own);
    if (colour >= COLOUR_COUNT || !(group->colours >> colour & 1))
        return false;
    lane_contents contents = {.slot = entry.slot};
    for (uint32_t side = 0; side < 2; side++) {
        const bool dynamic = is_dynamic(flags[row[side]]);
        if (dynamic && group_of_row(schedule, row[side]) != group)
            return false;
        contents.body[side] = dynamic ? (schedule->solver_index.items[row[side]] - group->first_body) *
                                            view->env->dimension->motion_floats
                                      : take_spare_body(view, group, row[side]);
        if (contents.body[side] == NONE)
            return false;
    }
    batch *batch = find_room(view, group, find_phase(schedule, group, own, colour), entry.key);
    if (!batch)
        return false;
    fill_lane(view, batch->first_lane + batch->used, contents);
    resize(view, batch, batch->used + 1);
    schedule->colour_size[colour]++;
    schedule->solved_count++;
    return true;
}

// Takes the changed contacts out of their lanes, and leaves listed those that are to be solved. Gives how
// many of them have no colour; their indices are in `fresh`.
static uint32_t remove_changed(const schedule_view *view, worklist *work, uint32_t *fresh)
{
    uint32_t count = 0, fresh_count = 0;
    for (uint32_t i = 0; i < work->entry_count; i++) {
        const entry change = work->entries[i];
        const uint32_t slot = change.slot, state = view->contacts->head.items[slot].state;
        uint32_t *own = &view->schedule->assignment.items[slot];
        if (*own & ASSIGNED_LANE)
            remove_contact(view, slot, takes_lane(state) && state & CONTACT_COLOUR);
        view->schedule->manifold_count += (uint32_t)takes_lane(state) - (*own >= ASSIGNED_CLASS);
        *own = assigned_class(view->env->dimension, state);
        if (!takes_lane(state)) {
            abut_unschedule_contact(view->contacts, slot);
            continue;
        }
        fresh[fresh_count] = count;
        fresh_count += !(state & CONTACT_COLOUR);
        work->entries[count++] = change;
    }
    work->entry_count = count;
    return fresh_count;
}

abut_status abut_update_schedule(const schedule_view *view, bool moved, scope scratch, bool *updated)
{
    const schedule *schedule = view->schedule;
    const uint32_t most =
        at_most(FEW_CHANGES + schedule->solved_count / CONTACTS_A_CHANGE, view->contacts->count);
    *updated = false;
    // After a tick with many new contacts the next is likely to have as many, so even the search is skipped.
    if (schedule->overflow_count || schedule->bounces || schedule->fresh_count > most)
        return ABUT_OK;
    worklist work = {0};
    uint32_t *fresh = NULL;
    TRY(TAKE(&scratch, work.entries, has_helpers(tasks_of(view->env)) ? view->contacts->count : most));
    TRY(TAKE(&scratch, fresh, most));
    if (!schedule->kernels->list_changes(view, most, &work))
        return ABUT_OK;
    body_turnover turnover;
    bool followed = true;
    if (moved)
        TRY(abut_follow_rows(view, &scratch, &turnover, &followed));
    if (!followed)
        return ABUT_OK;
    const uint32_t fresh_count = remove_changed(view, &work, fresh);
    if (moved && !abut_settle_turnover(view, &turnover, &work))
        return ABUT_OK;
    TRY(abut_colour_fresh(view, &work, fresh, fresh_count, scratch));
    *updated = true;
    for (uint32_t i = 0; *updated && i < work.entry_count; i++)
        *updated = insert_contact(view, work.entries[i]);
    // A new schedule must see which are new, since that is what evicts a crowded body.
    for (uint32_t i = 0; !*updated && i < fresh_count; i++)
        clear_colour(view->contacts, work.entries[fresh[i]].slot);
    return ABUT_OK;
}
