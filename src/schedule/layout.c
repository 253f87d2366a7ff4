#include "layout.h"
#include "batches.h"
#include "overflow.h"
#include "slices.h"

enum {
    KEY_COUNT = (COLOUR_COUNT + 1) * CLASS_COUNT
};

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

static void fill_lanes(const schedule_view *view, group *group, const entry *entries, uint32_t count,
                       uint32_t *next_lane)
{
    const schedule *schedule = view->schedule;
    const contact_head *heads = view->contacts->head.items;
    const uint32_t floats = view->env->dimension->motion_floats, *index = schedule->solver_index.items,
                   first = group->first_body;
    uint32_t *slots = schedule->lane_slot.items, *body_a = schedule->lane_body[0].items,
             *body_b = schedule->lane_body[1].items;
    for (uint32_t i = 0; i < count; i++) {
        const entry entry = entries[i];
        const uint32_t a = heads[entry.slot].row[0], b = heads[entry.slot].row[1];
        const bool dynamic = has_dynamic_colour(entry.key);
        if (!dynamic && is_overflow(entry.key))
            continue;
        const uint32_t lane = next_lane[entry.key]++;
        slots[lane] = entry.slot;
        body_a[lane] = floats * (dynamic ? index[a] - first : abut_solver_body(view, group, a));
        body_b[lane] = floats * (dynamic ? index[b] - first : abut_solver_body(view, group, b));
    }
}

// What the slices of a group must agree on.
typedef struct phasing {
    uint32_t colours;         // a bit for each that any slice has
    uint32_t overflow_phases; // of the first, which has all the overflow
} phasing;

static abut_status lay_out_slice(const schedule_view *view, group *group, const entry *entries,
                                 uint32_t count, phasing *phasing, scope scratch)
{
    schedule *schedule = view->schedule;
    uint32_t sizes[KEY_COUNT] = {0}, overflow = 0, non_dynamic = 0;
    for (uint32_t i = 0; i < count; i++)
        sizes[entries[i].key]++;
    for (uint32_t key = 0; key < COLOUR_COUNT * CLASS_COUNT; key++)
        phasing->colours |= (uint32_t)(sizes[key] > 0) << key / CLASS_COUNT;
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
        TRY(abut_lay_out_overflow(view, group, entries, count, overflow, scratch));
    while (schedule->phase_count < before + phasing->overflow_phases)
        TRY(abut_add_phase(view, PHASE_ROUNDS));
    phasing->overflow_phases = schedule->phase_count - before;
    TRY(add_colours(view, group, phasing->colours & ~(uint32_t)DYNAMIC_MASK, sizes));
    fill_lanes(view, group, entries, count, sizes);
    return ABUT_OK;
}

static uint32_t colours_of(const worklist *work)
{
    uint32_t colours = 0;
    for (uint32_t i = 0; i < work->entry_count; i++)
        colours |= (uint32_t)((uint64_t)1 << work->entries[i].key / CLASS_COUNT);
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

abut_status abut_lay_out_group(const schedule_view *view, worklist work, bool large, scope scratch)
{
    schedule *schedule = view->schedule;
    cuts cuts = {1, {blocks_of(work.row_count)}, {work.entry_count}};
    if (large && view->workers > 1)
        TRY(abut_cut_slices(view, &work, &cuts, &scratch));
    TRY(RESERVE(view->env, schedule->body_row,
                (uint64_t)schedule->total_bodies + work.row_count + KEY_COUNT + CLASS_COUNT));
    TRY(RESERVE(view->env, schedule->groups, schedule->group_count + 1));
    TRY(RESERVE(view->env, schedule->slices, schedule->slice_count + cuts.count));
    TRY(abut_reserve_lanes(view, schedule->solved_count + schedule->solved_count / 32));

    group *group = &schedule->groups.items[schedule->group_count++];
    *group = (struct group){.first_body = schedule->total_bodies,
                            .body_count = work.row_count,
                            .total_bodies = work.row_count,
                            .first_slice = schedule->slice_count,
                            .slice_count = cuts.count,
                            .first_hub = schedule->hub_count,
                            .large = large};
    memcpy(schedule->body_row.items + schedule->total_bodies, work.rows, work.row_count * sizeof *work.rows);
    schedule->total_bodies += work.row_count;
    for (uint32_t i = 0, *index = schedule->solver_index.items, first = group->first_body; i < work.row_count;
         i++)
        index[work.rows[i]] = first + i;

    phasing phasing = {.colours = cuts.count > 1 ? colours_of(&work) : 0};
    for (uint32_t i = 0, block = 0, first = 0; i < cuts.count;
         block = cuts.block_end[i], first = cuts.entry_end[i++]) {
        slice *slice = &schedule->slices.items[schedule->slice_count++];
        *slice = (struct slice){
            schedule->phase_count, {block, cuts.block_end[i]}, {blocks_of(group->total_bodies), 0}};
        TRY(lay_out_slice(view, group, work.entries + first, cuts.entry_end[i] - first, &phasing, scratch));
        slice->others.end = blocks_of(group->total_bodies);
        group->phase_count = schedule->phase_count - slice->first_phase;
    }
    group->colours = phasing.colours;
    return add_spare_bodies(view, group,
                            at_most(work.entry_count / CONTACTS_A_SPARE_BODY, MOST_SPARE_BODIES));
}

abut_status abut_close_layout(const schedule_view *view)
{
    schedule *schedule = view->schedule;
    contacts *contacts = view->contacts;
    schedule->lane_limit = schedule->lane_count + schedule->solved_count / CONTACTS_A_SPARE_LANE;
    TRY(abut_reserve_lanes(view, schedule->lane_limit));
    const uint32_t *slots = schedule->lane_slot.items;
    uint32_t *assignments = view->schedule->assignment.items, jumps = 0;
    for (size_t lane = 1; lane < schedule->lane_count; lane++)
        jumps += (slots[lane] != slots[lane - 1] + 1) & (slots[lane] != 0) & (slots[lane - 1] != 0);
    schedule->jumps = jumps;
    for (uint32_t lane = 0, end = schedule->lane_count; lane < end; lane++)
        assignments[slots[lane]] |= lane + 1;
    assignments[0] = 0;
    memset(assignments + contacts->count, 0, (contacts->capacity - contacts->count) * sizeof *assignments);
    return ABUT_OK;
}
