#include "layout.h"
#include "batches.h"
#include "overflow.h"
#include "slices.h"
#include "tuning/feeding.h"

// Adds a phase for each of `colours`, and turns the sizes of their batches into their first lanes.
static abut_status add_colours(const schedule_view *view, group *group, uint32_t colours, uint32_t *sizes)
{
    for (; colours; colours &= colours - 1) {
        const uint32_t colour = lowest_bit(colours);
        TRY(abut_add_phase(view, PHASE_COLOUR));
        for (uint32_t key = colour * CLASS_COUNT; key < (colour + 1) * CLASS_COUNT; key++) {
            const uint32_t size = sizes[key];
            sizes[key] = view->schedule->lane_count;
            view->schedule->colour_size[colour] += size;
            if (size > 0)
                TRY(abut_add_batch(view, group,
                                   (batch_order){view->schedule->kernels->lanes, key, size, size}));
        }
    }
    return ABUT_OK;
}

// What the slices of a group must agree on.
typedef struct phasing {
    uint32_t colours;         // a bit for each that any slice has
    uint32_t overflow_phases; // of the first, which has all the overflow
} phasing;

static abut_status lay_out_slice(const schedule_view *view, group *group, slice_entries *own,
                                 phasing *phasing, scope scratch)
{
    schedule *schedule = view->schedule;
    uint32_t *sizes = own->by_key, overflow = 0, non_dynamic = 0;
    for (uint32_t key = DYNAMIC_COLOURS * CLASS_COUNT; key < KEY_COUNT; key++)
        *(is_overflow(key) ? &overflow : &non_dynamic) += sizes[key];
    // An overflow contact adds at most a solver body for a non-dynamic side, and its share of the copies of
    // two hubs.
    TRY(RESERVE(view->env, schedule->body_row,
                (uint64_t)schedule->total_bodies + non_dynamic + 2 * (uint64_t)overflow + KEY_COUNT +
                    CLASS_COUNT));

    TRY(add_colours(view, group, phasing->colours & DYNAMIC_MASK, sizes));
    const uint32_t before = schedule->phase_count;
    if (overflow > 0)
        TRY(abut_lay_out_overflow(view, group, own->entries, own->count, overflow, scratch));
    while (schedule->phase_count < before + phasing->overflow_phases)
        TRY(abut_add_phase(view, PHASE_ROUNDS));
    phasing->overflow_phases = schedule->phase_count - before;
    TRY(add_colours(view, group, phasing->colours & ~(uint32_t)DYNAMIC_MASK, sizes));
    own->first_body = group->first_body;
    own->first_other = group->total_bodies;
    group->total_bodies += non_dynamic;
    schedule->total_bodies += non_dynamic;
    return ABUT_OK;
}

static uint32_t colours_of(const slice_entries *slices, uint32_t count)
{
    uint32_t colours = 0;
    for (const slice_entries *own = slices; own < slices + count; own++)
        for (uint32_t key = 0; key < COLOUR_COUNT * CLASS_COUNT; key++)
            colours |= (uint32_t)(own->by_key[key] > 0) << key / CLASS_COUNT;
    return colours;
}

// The spare solver bodies belong to the last slice.
static abut_status add_spare_bodies(const schedule_view *view, group *group, uint32_t count)
{
    schedule *schedule = view->schedule;
    TRY(RESERVE(view->env, schedule->body_row, (uint64_t)schedule->total_bodies + count));
    for (group->spare_bodies = 0; group->spare_bodies < count; group->spare_bodies++)
        (void)abut_add_solver_body(schedule, group, NONE);
    schedule->slices.items[schedule->slice_count - 1].others.end = blocks_of(group->total_bodies);
    return ABUT_OK;
}

// Leaves the lanes of the coloured contacts to be filled.
static abut_status lay_out_slices(const schedule_view *view, worklist work, bool large, const cuts *cuts,
                                  slice_entries *slices, scope scratch)
{
    schedule *schedule = view->schedule;
    const uint32_t room = work.row_count + FEW_NEW_BODIES + work.row_count / BODIES_A_NEW_BODY;
    TRY(RESERVE(view->env, schedule->body_row,
                (uint64_t)schedule->total_bodies + room + KEY_COUNT + CLASS_COUNT));
    TRY(RESERVE(view->env, schedule->groups, schedule->group_count + 1));
    TRY(RESERVE(view->env, schedule->slices, schedule->slice_count + cuts->count));
    TRY(abut_reserve_lanes(view, schedule->solved_count + schedule->solved_count / 32));

    group *group = &schedule->groups.items[schedule->group_count++];
    *group = (struct group){.revision = ++schedule->revisions,
                            .first_body = schedule->total_bodies,
                            .body_count = work.row_count,
                            .body_room = room,
                            .total_bodies = work.row_count,
                            .first_slice = schedule->slice_count,
                            .slice_count = cuts->count,
                            .first_hub = schedule->hub_count,
                            .large = large};
    memcpy(schedule->body_row.items + schedule->total_bodies, work.rows, work.row_count * sizeof *work.rows);
    schedule->total_bodies += work.row_count;
    while (group->total_bodies < room)
        (void)abut_add_solver_body(schedule, group, NONE);
    for (uint32_t i = 0, *index = schedule->solver_index.items, first = group->first_body; i < work.row_count;
         i++)
        index[work.rows[i]] = first + i;

    phasing phasing = {.colours = colours_of(slices, cuts->count)};
    for (uint32_t i = 0, block = 0; i < cuts->count; block = cuts->block_end[i++]) {
        slice *slice = &schedule->slices.items[schedule->slice_count++];
        *slice = (struct slice){schedule->phase_count,
                                {block, i + 1 < cuts->count ? cuts->block_end[i] : blocks_of(room)},
                                {blocks_of(group->total_bodies), 0}};
        TRY(lay_out_slice(view, group, &slices[i], &phasing, scratch));
        slice->others.end = blocks_of(group->total_bodies);
        group->phase_count = schedule->phase_count - slice->first_phase;
    }
    group->colours = phasing.colours;
    return add_spare_bodies(view, group,
                            at_most(work.entry_count / CONTACTS_A_SPARE_BODY, MOST_SPARE_BODIES));
}

abut_status abut_lay_out_small_group(const schedule_view *view, worklist work, slice_entries *entries,
                                     scope scratch)
{
    const cuts whole = {1, {blocks_of(work.row_count)}, {work.entry_count}};
    return lay_out_slices(view, work, false, &whole, entries, scratch);
}

abut_status abut_lay_out_large_group(const schedule_view *view, worklist work, scope scratch)
{
    cuts cuts = {1, {blocks_of(work.row_count)}, {work.entry_count}};
    slice_entries *slices = NULL;
    if (view->workers > 1)
        TRY(abut_cut_slices(view, &work, &cuts, &scratch));
    TRY(TAKE(&scratch, slices, cuts.count));
    for (uint32_t i = 0, first = 0; i < cuts.count; first = cuts.entry_end[i++]) {
        slices[i].entries = work.entries + first;
        slices[i].count = cuts.entry_end[i] - first;
    }
    abut_count_keys(view, slices, cuts.count);
    TRY(lay_out_slices(view, work, true, &cuts, slices, scratch));
    abut_fill_lanes(view, slices, cuts.count);
    return ABUT_OK;
}

abut_status abut_close_layout(const schedule_view *view)
{
    schedule *schedule = view->schedule;
    contacts *contacts = view->contacts;
    schedule->lane_limit = schedule->lane_count + schedule->solved_count / CONTACTS_A_SPARE_LANE;
    TRY(abut_reserve_lanes(view, schedule->lane_limit));
    abut_assign_lanes(view);
    uint32_t *assignments = schedule->assignment.items;
    assignments[0] = 0;
    memset(assignments + contacts->count, 0, (contacts->capacity - contacts->count) * sizeof *assignments);
    return ABUT_OK;
}
