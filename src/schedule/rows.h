// Updates the bodies of a schedule, when some have come, gone or changed rows.
#ifndef ABUT_SCHEDULE_ROWS_H
#define ABUT_SCHEDULE_ROWS_H

#include "tuning/feeding.h"
#include "work.h"

// The bodies that the tick moves and that are new, and the solver bodies of those that are gone.
typedef struct body_turnover {
    uint32_t *arrived, arrived_count;
    uint32_t left[MOST_LEAVING_BODIES], left_count; // in rising order
} body_turnover;

// Gives all that the schedule holds its new rows, and NONE where a body is gone. `followed` is false if too
// many are gone: the schedule must then be made anew.
abut_status abut_follow_rows(const schedule_view *view, scope *scratch, body_turnover *turnover,
                             bool *followed);

// Once the lanes of the bodies that are gone are empty: closes their gaps, and gives each new body a place,
// in the group of a body that it touches in `fresh`. False if there is no room.
bool abut_settle_turnover(const schedule_view *view, const body_turnover *turnover, const worklist *fresh);

// The group that holds a solver body, counted from the first group's.
static inline group *group_of_body(const schedule *schedule, uint32_t body)
{
    group *first = schedule->groups.items;
    for (uint32_t count = schedule->group_count; count > 1; count -= count / 2)
        first += first[count / 2].first_body <= body ? count / 2 : 0;
    return first;
}

#endif
