// Packs islands into groups small enough to stay in cache from prepare to store, and to be one task each.
#include "state.h"

enum {
    GROUP_BYTES = 320 << 10,     // of bundles
    LARGE_GROUPS = 3,            // a group of this many times that is shared between workers instead
    SCHEDULES_BETWEEN_TRIES = 32 // after one island turned out to be most of the world
};

static uint32_t group_entries(const abut_solver *solver) { return GROUP_BYTES / solver->kernels->lane_bytes; }

static uint32_t awake_row(const abut_solver *solver, const entry *entry)
{
    const uint32_t *row = solver->contacts.head.items[entry->slot].row;
    return row[!is_awake(solver->bodies.flags.items[row[0]])];
}

// Sets each listed row's `place` to its group, and gives how many there are.
static uint32_t assign_groups(abut_solver *solver, const uint32_t *rows, uint32_t row_count)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *island = solver->bodies.island.items, target = group_entries(solver);
    uint32_t *weight = schedule->place.items, groups = 0, filled = target, heaviest = 0;
    for (uint32_t i = 0; i < row_count; i++)
        weight[rows[i]] = 1;
    for (uint32_t i = 0; i < schedule->entry_count; i++)
        weight[island[awake_row(solver, &schedule->entries.items[i])]]++;
    // A root comes before the rest of its island, so its weight can give way to its group.
    for (uint32_t i = 0; i < row_count; i++) {
        const uint32_t row = rows[i], own = weight[row];
        if (island[row] == row) {
            if (filled >= target || own >= target) {
                groups++;
                filled = 0;
            }
            filled += own;
            heaviest = own > heaviest ? own : heaviest;
        }
        weight[row] = island[row] == row ? groups - 1 : weight[island[row]];
    }
    if (heaviest > schedule->entry_count / 2)
        schedule->grouping_pause = SCHEDULES_BETWEEN_TRIES;
    return groups;
}

static abut_status lay_out_groups(abut_solver *solver, uint32_t row_count)
{
    schedule *schedule = &solver->schedule;
    const uint32_t groups = assign_groups(solver, solver->scratch[0].items, row_count),
                   entry_count = schedule->entry_count;
    if (groups == 1)
        return abut_lay_out_group(solver, solver->scratch[0].items, row_count, schedule->entries.items,
                                  entry_count);

    TRY(RESERVE(solver, solver->scratch[0], 2 * ((uint64_t)row_count + entry_count + groups + 1)));
    const uint32_t *rows = solver->scratch[0].items, *group_of = schedule->place.items;
    uint32_t *sorted_rows = solver->scratch[0].items + row_count;
    uint32_t *row_end = sorted_rows + row_count, *entry_end = row_end + groups + 1;
    entry *sorted_entries = (entry *)(entry_end + groups + 1);
    memset(row_end, 0, sizeof *row_end * 2 * (groups + 1));
    for (uint32_t i = 0; i < row_count; i++)
        row_end[group_of[rows[i]] + 1]++;
    for (uint32_t i = 0; i < entry_count; i++)
        entry_end[group_of[awake_row(solver, &schedule->entries.items[i])] + 1]++;
    for (uint32_t group = 1; group < groups; group++) {
        row_end[group] += row_end[group - 1];
        entry_end[group] += entry_end[group - 1];
    }
    for (uint32_t i = 0; i < row_count; i++)
        sorted_rows[row_end[group_of[rows[i]]]++] = rows[i];
    for (uint32_t i = 0; i < entry_count; i++)
        sorted_entries[entry_end[group_of[awake_row(solver, &schedule->entries.items[i])]]++] =
            schedule->entries.items[i];

    for (uint32_t group = 0, row = 0, first = 0; group < groups;
         row = row_end[group], first = entry_end[group], group++)
        TRY(abut_lay_out_group(solver, sorted_rows + row, row_end[group] - row, sorted_entries + first,
                               entry_end[group] - first));
    return ABUT_OK;
}

static abut_status rebuild(abut_solver *solver, bool whole)
{
    schedule *schedule = &solver->schedule;
    TRY(abut_colour_contacts(solver));
    TRY(RESERVE(solver, solver->scratch[0], solver->bodies.now->count + 1));
    uint32_t row_count = 0, awake = 0, *rows = solver->scratch[0].items;
    for (uint32_t row = 0, count = solver->bodies.now->count; row < count; row++) {
        rows[row_count] = row;
        row_count += is_advanced(solver->bodies.flags.items[row]);
        awake += is_awake(solver->bodies.flags.items[row]);
    }
    schedule->awake_count = awake;
    schedule->group_count = schedule->phase_count = schedule->batch_count = schedule->hub_count = 0;
    schedule->place_count = schedule->lane_count = 0;

    const bool grouped =
        !whole && schedule->grouping_pause == 0 && schedule->entry_count > 2 * group_entries(solver);
    schedule->grouping_pause -= schedule->grouping_pause > 0;
    if (grouped || solver->tick.sleep)
        abut_find_islands(solver);
    TRY(grouped
            ? lay_out_groups(solver, row_count)
            : abut_lay_out_group(solver, rows, row_count, schedule->entries.items, schedule->entry_count));
    for (uint32_t i = 0; i < schedule->group_count; i++) {
        group *group = &schedule->groups.items[i];
        group->large = schedule->group_count == 1 || group->lane_count > LARGE_GROUPS * group_entries(solver);
    }
    abut_count_jumps(schedule);
    return ABUT_OK;
}

abut_status abut_make_schedule(abut_solver *solver, bool whole)
{
    schedule *schedule = &solver->schedule;
    contacts *contacts = &solver->contacts;
    if (contacts->changes & CONTACT_SCHEDULED) {
        schedule->valid = false;
        contacts->touches_due = true;
    }
    contacts->changes = 0;
    if (!schedule->valid || (whole && schedule->group_count > 1) || (!whole && schedule->whole) ||
        solver->tick.sleep > schedule->has_islands) {
        schedule->valid = false;
        TRY(rebuild(solver, whole));
        schedule->valid = true;
        schedule->whole = whole;
        schedule->has_islands = solver->tick.sleep;
    }
    schedule->has_islands &= solver->tick.sleep != 0;
    return abut_reserve_workspaces(solver);
}
