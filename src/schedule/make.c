#include "make.h"
#include "bodies/islands.h"
#include "colour.h"
#include "groups.h"
#include "layout.h"
#include "update.h"
#include "validate.h"

static void list_rows(const schedule_view *view, worklist *work)
{
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t listed = 0, awake = 0;
    for (uint32_t row = 0, count = view->bodies->now->count; row < count; row++) {
        work->rows[listed] = row;
        listed += is_integrated(flags[row]);
        awake += is_awake(flags[row]);
    }
    work->row_count = listed;
    view->schedule->awake_count = awake;
}

// The solved contacts' slots are `stride` words apart.
static void find_islands(const schedule_view *view, const uint32_t *slots, size_t stride, uint32_t count)
{
    bodies *bodies = view->bodies;
    const contact_head *heads = view->contacts->head.items;
    reset_islands(bodies);
    for (size_t i = 0; i < count; i++)
        join_islands(bodies, heads[slots[i * stride]].row);
    for (size_t i = 0; i < view->pairs->link_count; i++)
        join_islands(bodies, view->pairs->links.items + 2 * i);
    flatten_islands(bodies);
}

static abut_status remake(const schedule_view *view, scope scratch)
{
    schedule *schedule = view->schedule;
    worklist work = {0};
    TRY(TAKE(&scratch, work.entries, classify_room(view)));
    TRY(TAKE(&scratch, work.rows, view->bodies->now->count));
    list_rows(view, &work);
    TRY(abut_colour_contacts(view, &work, scratch));
    schedule->solved_count = work.entry_count;
    schedule->group_count = schedule->slice_count = schedule->phase_count = schedule->batch_count = 0;
    schedule->hub_count = schedule->total_bodies = schedule->lane_count = 0;
    memset(schedule->colour_size, 0, sizeof schedule->colour_size);

    const bool grouped = schedule->grouping_pause == 0 && abut_outgrows_cache(schedule, work.entry_count);
    schedule->grouping_pause -= schedule->grouping_pause > 0;
    if (grouped || view->params->tick.sleep)
        find_islands(view, &work.entries->slot, sizeof(entry) / sizeof(uint32_t), work.entry_count);
    TRY(grouped ? abut_lay_out_groups(view, &work, scratch) : abut_lay_out_large_group(view, work, scratch));
    return abut_close_layout(view);
}

abut_status abut_make_schedule(const schedule_view *view, schedule_validity validity, scope scratch)
{
    schedule *schedule = view->schedule;
    const bool sleep = view->params->tick.sleep, fits = validity != SCHEDULE_INVALID;
    TRY(RESERVE(view->env, schedule->solver_index, view->bodies->now->count + 1));
    TRY(RESERVE(view->env, schedule->colours, view->bodies->now->count + 1));
    if (view->contacts->has_elastic)
        TRY(RESERVE(view->env, schedule->relays, view->bodies->now->count + 1));
    TRY(RESERVE(view->env, schedule->assignment, view->contacts->capacity));
    if (!fits || validity != SCHEDULE_CURRENT || (sleep && !schedule->has_islands)) {
        bool updated = false;
        if (fits)
            TRY(abut_update_schedule(view, validity == SCHEDULE_MOVED, scratch, &updated));
        if (!updated)
            TRY(remake(view, scratch));
        else if (sleep)
            find_islands(view, schedule->lane_slot.items, 1, schedule->lane_count);
        schedule->row_count = view->bodies->now->count;
    }
    schedule->has_islands = sleep;
    VALIDATE(abut_validate_schedule(view));
    return ABUT_OK;
}
