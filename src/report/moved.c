#include "moved.h"

abut_status abut_list_moved(moved_bodies *moved, const report_view *view)
{
    const uint32_t *flags = view->bodies->flags.items,
                   rows = view->params->tick.keep_bodies ? view->bodies->now->count : 0;
    TRY(RESERVE(view->env, moved->rows, rows));
    uint32_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        moved->rows.items[count] = row;
        count += is_integrated(flags[row]) || flags[row] & BODY_FELL_ASLEEP;
    }
    moved->count = count;
    return ABUT_OK;
}
