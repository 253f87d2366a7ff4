#include "rows.h"

// Notes each of a group's own bodies under its new row. False if too many are gone.
static bool follow_group(schedule *schedule, const group *group, const uint32_t *new_row,
                         const uint32_t *colours, body_turnover *turnover)
{
    uint32_t *body_row = schedule->body_row.items, *index = schedule->solver_index.items,
             *own_colours = schedule->colours.items;
    const uint32_t own_end = group->first_body + group->body_count;
    for (uint32_t body = group->first_body; body < own_end; body++) {
        const uint32_t old = body_row[body], row = body_row[body] = new_row[old];
        if (row != NONE) {
            index[row] = body;
            own_colours[row] = colours[old];
        } else if (turnover->left_count < MOST_LEAVING_BODIES) {
            turnover->left[turnover->left_count++] = body;
        } else {
            return false;
        }
    }
    for (uint32_t body = own_end, end = group->first_body + group->total_bodies; body < end; body++)
        body_row[body] = body_row[body] == NONE ? NONE : new_row[body_row[body]];
    return true;
}

abut_status abut_follow_rows(const schedule_view *view, scope *scratch, body_turnover *turnover,
                             bool *followed)
{
    schedule *schedule = view->schedule;
    const uint32_t count = view->bodies->now->count, *last_row = view->bodies->last_row.items,
                   *flags = view->bodies->flags.items;
    const uint32_t last_count = schedule->row_count;
    uint32_t *new_row = NULL, *colours = NULL;
    *turnover = (body_turnover){0};
    TRY(TAKE(scratch, turnover->arrived, count));
    scope own = *scratch;
    TRY(TAKE(&own, new_row, last_count));
    TRY(TAKE(&own, colours, last_count));
    memset(new_row, 0xff, last_count * sizeof *new_row);
    memcpy(colours, schedule->colours.items, last_count * sizeof *colours);
    for (uint32_t row = 0; row < count; row++) {
        if (last_row[row] < last_count) {
            new_row[last_row[row]] = row;
        } else if (is_integrated(flags[row])) {
            turnover->arrived[turnover->arrived_count++] = row;
            schedule->solver_index.items[row] = NONE;
            schedule->colours.items[row] = 0;
        }
    }
    *followed = true;
    for (uint32_t i = 0; *followed && i < schedule->group_count; i++)
        *followed = follow_group(schedule, &schedule->groups.items[i], new_row, colours, turnover);
    return ABUT_OK;
}

// The group's last body takes the place.
static void close_gap(const schedule_view *view, uint32_t body)
{
    schedule *schedule = view->schedule;
    group *group = group_of_body(schedule, body);
    const uint32_t last = group->first_body + --group->body_count, row = schedule->body_row.items[last],
                   floats = view->env->dimension->motion_floats,
                   index = (uint32_t)(group - schedule->groups.items), from = floats * group->body_count,
                   to = floats * (body - group->first_body);
    revise(schedule, group);
    if (last == body)
        return;
    schedule->body_row.items[body] = row;
    schedule->body_row.items[last] = NONE;
    schedule->solver_index.items[row] = body;
    for (const batch *batch = schedule->batches.items;
         batch && batch < schedule->batches.items + schedule->batch_count; batch++)
        for (size_t side = 0; side < 2 && batch->group == index; side++) {
            uint32_t *lanes = schedule->lane_body[side].items + batch->first_lane;
            for (size_t lane = 0, used = batch->used; lane < used; lane++)
                lanes[lane] = lanes[lane] == from ? to : lanes[lane];
        }
}

static bool join_group(schedule *schedule, group *group, uint32_t row)
{
    if (group->body_count == group->body_room)
        return false;
    const uint32_t body = group->first_body + group->body_count++;
    revise(schedule, group);
    schedule->body_row.items[body] = row;
    schedule->solver_index.items[row] = body;
    return true;
}

static bool join_partners(const schedule_view *view, const worklist *fresh)
{
    schedule *schedule = view->schedule;
    const uint32_t *flags = view->bodies->flags.items, *index = schedule->solver_index.items;
    for (const entry *entry = fresh->entries; entry < fresh->entries + fresh->entry_count; entry++) {
        const uint32_t *row = view->contacts->head.items[entry->slot].row;
        for (size_t side = 0; side < 2 && is_awake(flags[row[0]]) && is_awake(flags[row[1]]); side++)
            if (index[row[side]] == NONE && index[row[1 - side]] != NONE &&
                !join_group(schedule, group_of_body(schedule, index[row[1 - side]]), row[side]))
                return false;
    }
    return true;
}

bool abut_settle_turnover(const schedule_view *view, const body_turnover *turnover, const worklist *fresh)
{
    schedule *schedule = view->schedule;
    const uint32_t *flags = view->bodies->flags.items;
    for (uint32_t i = turnover->left_count; i-- > 0;)
        close_gap(view, turnover->left[i]);
    if (turnover->arrived_count && !join_partners(view, fresh))
        return false;
    for (uint32_t i = 0, group = 0; i < turnover->arrived_count; i++) {
        const uint32_t row = turnover->arrived[i];
        while (schedule->solver_index.items[row] == NONE &&
               !join_group(schedule, &schedule->groups.items[group], row))
            if (++group == schedule->group_count)
                return false;
    }
    uint32_t awake = 0;
    for (size_t row = 0, count = view->bodies->now->count; row < count; row++)
        awake += is_awake(flags[row]);
    schedule->awake_count = awake;
    return true;
}
