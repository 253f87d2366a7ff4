#include "groups.h"
#include "bins.h"
#include "layout.h"

static uint32_t group_entries(const schedule *schedule)
{
    const uint32_t *floats = schedule->kernels->lane_floats[CLASS_PATCH];
    return GROUP_FLOATS / (floats[PIECE_FRONT] + floats[PIECE_BACK]);
}

bool abut_outgrows_cache(const schedule *schedule, uint32_t entry_count)
{
    return entry_count > FEWEST_GROUPS * group_entries(schedule);
}

// Gives each listed row its group, and returns how many there are. `weight` is room for a word a row.
static uint32_t assign_groups(const schedule_view *view, const worklist *work, uint32_t *weight,
                              uint32_t *group_of)
{
    schedule *schedule = view->schedule;
    const uint32_t *rows = work->rows, row_count = work->row_count;
    const uint32_t *island = view->bodies->island.items, target = group_entries(schedule);
    uint32_t groups = 0, filled = target, heaviest = 0;
    // A body with no colours counts as one contact: it is in the air, or on a hub.
    for (uint32_t i = 0; i < row_count; i++) {
        const uint32_t row = rows[i], halves = half_contacts_of(view, row);
        weight[row] = 0;
        weight[island[row]] += halves ? halves : 2;
    }
    // A root comes before the rest of its island.
    for (uint32_t i = 0; i < row_count; i++) {
        const uint32_t row = rows[i], own = (weight[row] + 1) / 2;
        if (island[row] == row) {
            if (filled >= target || own >= target) {
                groups++;
                filled = 0;
            }
            filled += own;
            heaviest = own > heaviest ? own : heaviest;
        }
        group_of[row] = island[row] == row ? groups - 1 : group_of[island[row]];
    }
    if (heaviest > work->entry_count / 2)
        schedule->grouping_pause = SCHEDULES_BETWEEN_TRIES;
    return groups;
}

// Gives the rows in the order of their groups, and where each group's rows end.
static void sort_rows(const worklist *work, const uint32_t *group_of, uint32_t groups, uint32_t *sorted,
                      uint32_t *end)
{
    memset(end, 0, groups * sizeof *end);
    for (uint32_t i = 0; i < work->row_count; i++)
        end[group_of[work->rows[i]]]++;
    sum_sizes(end, groups);
    for (uint32_t i = 0; i < work->row_count; i++)
        sorted[end[group_of[work->rows[i]]]++] = work->rows[i];
}

// `row_end` and `entry_end` say where each group ends in the lists.
static abut_status lay_out_each(const schedule_view *view, worklist all, const uint32_t *row_end,
                                const uint32_t *entry_end, uint32_t groups, scope scratch)
{
    const uint32_t most_small = LARGE_GROUPS * group_entries(view->schedule);
    slice_entries *small = NULL; // by group; empty for a large one
    TRY(TAKE(&scratch, small, groups));
    for (uint32_t group = 0, first = 0; group < groups; first = entry_end[group++]) {
        small[group].entries = all.entries + first;
        small[group].count = entry_end[group] - first > most_small ? 0 : entry_end[group] - first;
        small[group].first_body = small[group].first_other = 0;
    }
    abut_count_keys(view, small, groups);
    for (uint32_t group = 0, row = 0, first = 0; group < groups;
         row = row_end[group], first = entry_end[group], group++) {
        const worklist own = {all.entries + first, all.rows + row, entry_end[group] - first,
                              row_end[group] - row};
        TRY(own.entry_count > most_small ? abut_lay_out_large_group(view, own, scratch)
                                         : abut_lay_out_small_group(view, own, &small[group], scratch));
    }
    abut_fill_lanes(view, small, groups);
    return ABUT_OK;
}

abut_status abut_lay_out_groups(const schedule_view *view, const worklist *work, scope scratch)
{
    uint32_t *weight = NULL, *group_of = NULL, *rows = NULL, *row_end = NULL, *entry_end = NULL;
    entry *entries = NULL;
    TRY(TAKE(&scratch, weight, view->bodies->now->count));
    TRY(TAKE(&scratch, group_of, view->bodies->now->count));
    const uint32_t groups = assign_groups(view, work, weight, group_of);
    if (groups == 1)
        return abut_lay_out_large_group(view, *work, scratch);

    TRY(TAKE(&scratch, rows, work->row_count));
    TRY(TAKE(&scratch, entries, work->entry_count));
    TRY(TAKE(&scratch, row_end, groups));
    TRY(TAKE(&scratch, entry_end, groups));
    sort_rows(work, group_of, groups, rows, row_end);
    TRY(abut_bin_entries(view, work, (entry_bins){group_of, groups, false, entry_end}, entries, scratch));
    return lay_out_each(view, (worklist){entries, rows, work->entry_count, work->row_count}, row_end,
                        entry_end, groups, scratch);
}
