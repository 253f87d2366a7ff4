#include "groups.h"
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
    // In half contacts, since one between dynamic bodies is counted from both sides, and a body seldom has
    // two with the ground. A body with no colours counts as one: it is in the air, or on a hub.
    for (uint32_t i = 0; i < row_count; i++) {
        const uint32_t row = rows[i], colours = is_dynamic(view->bodies->flags.items[row])
                                                    ? schedule->colours.items[row]
                                                    : 0;
        weight[row] = 0;
        weight[island[row]] += colours ? count_bits(colours) + (colours > DYNAMIC_MASK) : 2;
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

// Turns each group's size into its start, in place.
static void sum_sizes(uint32_t *sizes, uint32_t groups)
{
    for (uint32_t group = 0, sum = 0; group < groups; group++) {
        const uint32_t size = sizes[group];
        sizes[group] = sum;
        sum += size;
    }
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

// Likewise for the entries.
static abut_status sort_entries(const schedule_view *view, const worklist *work, const uint32_t *group_of,
                                uint32_t groups, entry *sorted, uint32_t *end, scope scratch)
{
    uint32_t *own = NULL; // each entry's group
    TRY(TAKE(&scratch, own, work->entry_count));
    memset(end, 0, groups * sizeof *end);
    for (uint32_t i = 0; i < work->entry_count; i++) {
        own[i] = group_of[dynamic_row(view->contacts, view->bodies, work->entries[i].slot)];
        end[own[i]]++;
    }
    sum_sizes(end, groups);
    for (uint32_t i = 0; i < work->entry_count; i++)
        sorted[end[own[i]]++] = work->entries[i];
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
        return abut_lay_out_group(view, *work, true, scratch);

    TRY(TAKE(&scratch, rows, work->row_count));
    TRY(TAKE(&scratch, entries, work->entry_count));
    TRY(TAKE(&scratch, row_end, groups));
    TRY(TAKE(&scratch, entry_end, groups));
    sort_rows(work, group_of, groups, rows, row_end);
    TRY(sort_entries(view, work, group_of, groups, entries, entry_end, scratch));
    for (uint32_t group = 0, row = 0, first = 0; group < groups;
         row = row_end[group], first = entry_end[group], group++) {
        const worklist own = {entries + first, rows + row, entry_end[group] - first, row_end[group] - row};
        TRY(abut_lay_out_group(view, own, own.entry_count > LARGE_GROUPS * group_entries(view->schedule),
                               scratch));
    }
    return ABUT_OK;
}
