// Packs islands into groups small enough to stay in cache from prepare to store, and to be one task each.
#include "state.h"

enum {
    ENTRY_WORDS = sizeof(entry) / sizeof(uint32_t),
    GROUP_FLOATS = 40 << 10,     // of bundles
    LARGE_GROUPS = 6,            // a group of this many times that is shared between workers instead
    FEWEST_GROUPS = 4,           // with less than this many times that, all is in cache already
    SCHEDULES_BETWEEN_TRIES = 32 // after one island turned out to be most of the world
};

static uint32_t group_entries(const abut_solver *solver)
{
    const uint32_t *floats = solver->kernels->lane_floats[CLASS_PATCH];
    return GROUP_FLOATS / (floats[PIECE_FRONT] + floats[PIECE_BACK]);
}

// Sets each listed row's `place` to its group, and gives how many there are.
static uint32_t assign_groups(abut_solver *solver, const worklist *work)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *rows = work->rows, row_count = work->row_count;
    const uint32_t *island = solver->bodies.island.items, target = group_entries(solver);
    uint32_t *weight = schedule->place.items, groups = 0, filled = target, heaviest = 0;
    // In half contacts, since one between dynamic bodies is counted from both sides, and a body seldom has
    // two with scenery. A body with no colours counts as one: it is in the air, or on a hub.
    for (uint32_t i = 0; i < row_count; i++) {
        const uint32_t row = rows[i], colours = is_dynamic(solver->bodies.flags.items[row])
                                                    ? schedule->colours.items[row]
                                                    : 0;
        weight[row] = 0;
        weight[island[row]] += colours ? count_bits(colours) + (colours > DYNAMIC_MASK) : 2;
    }
    // A root comes before the rest of its island, so its weight can give way to its group.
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
        weight[row] = island[row] == row ? groups - 1 : weight[island[row]];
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
static void sort_rows(const abut_solver *solver, const worklist *work, uint32_t groups, uint32_t *sorted,
                      uint32_t *end)
{
    const uint32_t *group_of = solver->schedule.place.items;
    memset(end, 0, groups * sizeof *end);
    for (uint32_t i = 0; i < work->row_count; i++)
        end[group_of[work->rows[i]]]++;
    sum_sizes(end, groups);
    for (uint32_t i = 0; i < work->row_count; i++)
        sorted[end[group_of[work->rows[i]]]++] = work->rows[i];
}

// Likewise for the entries, which are mostly in that order already, and then stay where they are.
static entry *sort_entries(const abut_solver *solver, const worklist *work, uint32_t groups, entry *sorted,
                           uint32_t *end)
{
    const uint32_t *group_of = solver->schedule.place.items;
    uint32_t in_order = 0, latest = 0;
    for (; in_order < work->entry_count; in_order++) {
        const uint32_t group = group_of[dynamic_row(solver, work->entries[in_order].slot)];
        if (group < latest)
            break;
        while (latest < group)
            end[latest++] = in_order;
    }
    while (latest < groups)
        end[latest++] = in_order;
    if (in_order == work->entry_count)
        return work->entries;

    memset(end, 0, groups * sizeof *end);
    for (uint32_t i = 0; i < work->entry_count; i++)
        end[group_of[dynamic_row(solver, work->entries[i].slot)]]++;
    sum_sizes(end, groups);
    for (uint32_t i = 0; i < work->entry_count; i++)
        sorted[end[group_of[dynamic_row(solver, work->entries[i].slot)]]++] = work->entries[i];
    return sorted;
}

static abut_status lay_out_groups(abut_solver *solver, const worklist *work)
{
    const uint32_t groups = assign_groups(solver, work);
    if (groups == 1)
        return abut_lay_out_group(solver, *work, true);

    uint32_t *rows = work->room, *row_end = rows + work->row_count, *entry_end = row_end + groups;
    entry *spare = (entry *)(entry_end + groups),
          *entries = sort_entries(solver, work, groups, spare, entry_end);
    sort_rows(solver, work, groups, rows, row_end);
    for (uint32_t group = 0, row = 0, first = 0; group < groups;
         row = row_end[group], first = entry_end[group], group++) {
        const worklist own = {entries + first, rows + row, entry_end[group] - first, row_end[group] - row,
                              (uint32_t *)(spare + work->entry_count)};
        TRY(abut_lay_out_group(solver, own, own.entry_count > LARGE_GROUPS * group_entries(solver)));
    }
    return ABUT_OK;
}

// The room must serve the sort of the fresh entries, and later the lists sorted by group and by slice.
static uint64_t worklist_words(const abut_solver *solver)
{
    _Static_assert(2 * sizeof(entry) < sizeof(uint32_t[1 + SORT_SCRATCH]), "the sort needs the most");
    return (solver->contacts.live + (uint64_t)1) * (ENTRY_WORDS + 1 + SORT_SCRATCH) +
           (solver->bodies.now->count + (uint64_t)1) * 5;
}

static void carve_worklist(const abut_solver *solver, worklist *work)
{
    work->entries = (entry *)solver->scratch.items;
    work->rows = solver->scratch.items + (solver->contacts.live + (size_t)1) * ENTRY_WORDS;
    work->room = work->rows + solver->bodies.now->count + 1;
}

static void list_rows(abut_solver *solver, worklist *work)
{
    const uint32_t *flags = solver->bodies.flags.items;
    uint32_t listed = 0, awake = 0;
    for (uint32_t row = 0, count = solver->bodies.now->count; row < count; row++) {
        work->rows[listed] = row;
        listed += is_advanced(flags[row]);
        awake += is_awake(flags[row]);
    }
    work->row_count = listed;
    solver->schedule.awake_count = awake;
}

static abut_status rebuild(abut_solver *solver, worklist work, bool whole)
{
    schedule *schedule = &solver->schedule;
    list_rows(solver, &work);
    abut_colour_contacts(solver, &work);
    if (schedule->overflow_count) {
        TRY(RESERVE(solver, solver->scratch, worklist_words(solver) + abut_overflow_words(solver)));
        carve_worklist(solver, &work);
    }
    schedule->solved_count = work.entry_count;
    schedule->group_count = schedule->slice_count = schedule->phase_count = schedule->batch_count = 0;
    schedule->hub_count = schedule->place_count = schedule->lane_count = 0;
    memset(schedule->colour_size, 0, sizeof schedule->colour_size);

    const bool grouped =
        !whole && schedule->grouping_pause == 0 && work.entry_count > FEWEST_GROUPS * group_entries(solver);
    schedule->grouping_pause -= schedule->grouping_pause > 0;
    if (grouped || solver->tick.sleep)
        abut_find_islands(solver, (const uint32_t *)work.entries, ENTRY_WORDS, work.entry_count);
    TRY(grouped ? lay_out_groups(solver, &work) : abut_lay_out_group(solver, work, true));
    return abut_close_layout(solver);
}

static abut_status update(abut_solver *solver, bool mendable, bool whole)
{
    const schedule *schedule = &solver->schedule;
    worklist work = {0};
    TRY(RESERVE(solver, solver->schedule.place, solver->bodies.now->count + 1));
    TRY(RESERVE(solver, solver->schedule.colours, solver->bodies.now->count + 1));
    TRY(RESERVE_BLANK(solver, solver->scratch, worklist_words(solver)));
    carve_worklist(solver, &work);
    if (!mendable || !abut_mend_schedule(solver, work))
        return rebuild(solver, work, whole);
    if (solver->tick.sleep)
        abut_find_islands(solver, schedule->lane_slot.items, 1, schedule->lane_count);
    return ABUT_OK;
}

abut_status abut_make_schedule(abut_solver *solver, bool whole)
{
    schedule *schedule = &solver->schedule;
    contacts *contacts = &solver->contacts;
    const bool changed = contacts->changes & CONTACT_SCHEDULED,
               fits = schedule->valid && (whole ? schedule->group_count <= 1 : !schedule->whole);
    contacts->touches_due |= changed;
    contacts->changes = 0;
    if (changed || !fits || solver->tick.sleep > schedule->has_islands) {
        schedule->valid = false;
        TRY(update(solver, fits, whole));
        schedule->valid = true;
        schedule->whole = whole;
        schedule->has_islands = solver->tick.sleep;
    }
    schedule->has_islands &= solver->tick.sleep != 0;
    TRY(abut_reserve_outcomes(solver));
    return abut_reserve_workspaces(solver);
}
