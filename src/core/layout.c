// Lays a group's contacts out in lanes, colour by colour and class by class.
#include "state.h"

enum {
    BUCKETS = (COLOUR_COUNT + 1) * CLASS_COUNT,
    CONTACTS_A_SPARE_LANE = 128,
    CONTACTS_A_SPARE_PLACE = 64,
    MOST_SPARE_PLACES = 64,
    SPARE_PHASES = 16 // and batches: a new colour in a small scene should not need an allocation
};

static uint32_t add_place(schedule *schedule, group *group, uint32_t row)
{
    schedule->place_row.items[schedule->place_count++] = row;
    return group->place_count++;
}

uint32_t abut_place_of(abut_solver *solver, group *group, uint32_t row)
{
    return is_dynamic(solver->bodies.flags.items[row])
               ? solver->schedule.place.items[row] - group->first_place
               : add_place(&solver->schedule, group, row);
}

abut_status abut_add_phase(abut_solver *solver, phase_kind kind)
{
    schedule *schedule = &solver->schedule;
    TRY(RESERVE(solver, schedule->phases, schedule->phase_count + SPARE_PHASES));
    schedule->phases.items[schedule->phase_count++] = (phase){kind, NONE, NONE};
    return ABUT_OK;
}

static abut_status reserve_lanes(abut_solver *solver, uint64_t lanes)
{
    TRY(RESERVE(solver, solver->schedule.lane_slot, lanes + LANES_AHEAD));
    TRY(RESERVE(solver, solver->schedule.lane_place[0], lanes));
    return RESERVE(solver, solver->schedule.lane_place[1], lanes);
}

// Batches start on a whole bundle of the solver's width, even those for the scalar kernels.
static uint32_t pad_lanes(const abut_solver *solver, uint32_t lanes)
{
    return (lanes + solver->kernels->lanes - 1) & ~(solver->kernels->lanes - 1);
}

void abut_append_batch(abut_solver *solver, group *group, phase *phase, batch_order order, uint32_t padding)
{
    schedule *schedule = &solver->schedule;
    const uint32_t padded = pad_lanes(solver, order.lanes), index = schedule->batch_count++;
    batch *added = &schedule->batches.items[index];
    *added = (batch){.kernels = order.kernels,
                     .first_lane = schedule->lane_count,
                     .bundle_count = order.kernels == solver->kernels
                                         ? padded >> lowest_bit(solver->kernels->lanes)
                                         : order.lanes,
                     .lanes = padded,
                     .used = order.used,
                     .padding = padding,
                     .group = (uint32_t)(group - schedule->groups.items),
                     .colour = order.bucket / CLASS_COUNT,
                     .next = NONE,
                     .contact_class = order.bucket % CLASS_COUNT};
    *(phase->last_batch == NONE ? &phase->first_batch : &schedule->batches.items[phase->last_batch].next) =
        index;
    phase->last_batch = index;
    for (size_t i = 0; i < PIECE_COUNT; i++) {
        added->first_float[i] = group->floats[i];
        group->floats[i] += (uint64_t)padded * order.kernels->lane_floats[added->contact_class][i];
    }
    for (size_t lane = schedule->lane_count + order.used; lane < schedule->lane_count + padded; lane++) {
        schedule->lane_slot.items[lane] = 0;
        schedule->lane_place[0].items[lane] = schedule->lane_place[1].items[lane] = padding;
    }
    schedule->lane_count += padded;
}

abut_status abut_add_batch(abut_solver *solver, group *group, batch_order order)
{
    schedule *schedule = &solver->schedule;
    TRY(RESERVE(solver, schedule->batches, schedule->batch_count + SPARE_PHASES));
    TRY(reserve_lanes(solver, (uint64_t)schedule->lane_count + pad_lanes(solver, order.lanes)));
    abut_append_batch(solver, group, &schedule->phases.items[schedule->phase_count - 1], order,
                      add_place(schedule, group, NONE) * solver->dimension->motion_floats);
    return ABUT_OK;
}

// Adds a phase for each of `colours`, and turns the sizes of their buckets into their first lanes.
static abut_status add_colours(abut_solver *solver, group *group, uint32_t colours, uint32_t *buckets)
{
    for (; colours; colours &= colours - 1) {
        const uint32_t colour = lowest_bit(colours);
        TRY(abut_add_phase(solver, PHASE_COLOUR));
        for (uint32_t bucket = colour * CLASS_COUNT; bucket < (colour + 1) * CLASS_COUNT; bucket++) {
            const uint32_t size = buckets[bucket];
            buckets[bucket] = solver->schedule.lane_count;
            solver->schedule.colour_size[colour] += size;
            if (size > 0)
                TRY(abut_add_batch(solver, group, (batch_order){solver->kernels, bucket, size, size}));
        }
    }
    return ABUT_OK;
}

static void fill_lanes(abut_solver *solver, group *group, const entry *entries, uint32_t count,
                       uint32_t *next_lane)
{
    const schedule *schedule = &solver->schedule;
    const contact_head *heads = solver->contacts.head.items;
    const uint32_t floats = solver->dimension->motion_floats, *place = schedule->place.items,
                   first = group->first_place;
    uint32_t *slots = schedule->lane_slot.items, *place_a = schedule->lane_place[0].items,
             *place_b = schedule->lane_place[1].items;
    for (uint32_t i = 0; i < count; i++) {
        const entry entry = entries[i];
        const uint32_t a = heads[entry.slot].row[0], b = heads[entry.slot].row[1];
        const bool dynamic = has_dynamic_colour(entry.bucket);
        if (!dynamic && is_overflow(entry.bucket))
            continue;
        const uint32_t lane = next_lane[entry.bucket]++;
        slots[lane] = entry.slot;
        place_a[lane] = floats * (dynamic ? place[a] - first : abut_place_of(solver, group, a));
        place_b[lane] = floats * (dynamic ? place[b] - first : abut_place_of(solver, group, b));
    }
}

// What the slices of a group must agree on.
typedef struct phasing {
    uint32_t colours;         // a bit for each that any slice has
    uint32_t overflow_phases; // of the first, which has all the overflow
} phasing;

static abut_status lay_out_slice(abut_solver *solver, group *group, const entry *entries, uint32_t count,
                                 phasing *phasing)
{
    schedule *schedule = &solver->schedule;
    uint32_t buckets[BUCKETS] = {0}, overflow = 0, scenery = 0;
    for (uint32_t i = 0; i < count; i++)
        buckets[entries[i].bucket]++;
    for (uint32_t bucket = 0; bucket < COLOUR_COUNT * CLASS_COUNT; bucket++)
        phasing->colours |= (uint32_t)(buckets[bucket] > 0) << bucket / CLASS_COUNT;
    for (uint32_t bucket = DYNAMIC_COLOURS * CLASS_COUNT; bucket < BUCKETS; bucket++)
        *(is_overflow(bucket) ? &overflow : &scenery) += buckets[bucket];
    // An overflow contact adds at most a place for scenery, and its share of the copies of two hubs.
    TRY(RESERVE(solver, schedule->place_row,
                (uint64_t)schedule->place_count + scenery + 2 * (uint64_t)overflow + BUCKETS + CLASS_COUNT));

    TRY(add_colours(solver, group, phasing->colours & DYNAMIC_MASK, buckets));
    const uint32_t before = schedule->phase_count;
    if (overflow > 0)
        TRY(abut_lay_out_overflow(solver, group, entries, count, overflow));
    while (schedule->phase_count < before + phasing->overflow_phases)
        TRY(abut_add_phase(solver, PHASE_ROUNDS));
    phasing->overflow_phases = schedule->phase_count - before;
    TRY(add_colours(solver, group, phasing->colours & ~(uint32_t)DYNAMIC_MASK, buckets));
    fill_lanes(solver, group, entries, count, buckets);
    return ABUT_OK;
}

static uint32_t colours_of(const worklist *work)
{
    uint32_t colours = 0;
    for (uint32_t i = 0; i < work->entry_count; i++)
        colours |= (uint32_t)((uint64_t)1 << work->entries[i].bucket / CLASS_COUNT);
    return colours;
}

// They go to the last slice.
static abut_status add_spare_places(abut_solver *solver, group *group, uint32_t count)
{
    schedule *schedule = &solver->schedule;
    TRY(RESERVE(solver, schedule->place_row, (uint64_t)schedule->place_count + count));
    for (group->spare_places = 0; group->spare_places < count; group->spare_places++)
        (void)add_place(schedule, group, NONE);
    schedule->slices.items[schedule->slice_count - 1].others.end = blocks_of(group->place_count);
    return ABUT_OK;
}

abut_status abut_lay_out_group(abut_solver *solver, worklist work, bool large)
{
    schedule *schedule = &solver->schedule;
    cuts cuts = {1, {blocks_of(work.row_count)}, {work.entry_count}};
    if (large && solver->options.workers > 1)
        abut_cut_slices(solver, &work, &cuts);
    TRY(RESERVE(solver, schedule->place_row,
                (uint64_t)schedule->place_count + work.row_count + BUCKETS + CLASS_COUNT));
    TRY(RESERVE(solver, schedule->groups, schedule->group_count + 1));
    TRY(RESERVE(solver, schedule->slices, schedule->slice_count + cuts.count));
    TRY(reserve_lanes(solver, schedule->solved_count + schedule->solved_count / 32));

    group *group = &schedule->groups.items[schedule->group_count++];
    *group = (struct group){.first_place = schedule->place_count,
                            .body_count = work.row_count,
                            .place_count = work.row_count,
                            .first_slice = schedule->slice_count,
                            .slice_count = cuts.count,
                            .first_hub = schedule->hub_count,
                            .large = large};
    memcpy(schedule->place_row.items + schedule->place_count, work.rows, work.row_count * sizeof *work.rows);
    schedule->place_count += work.row_count;
    for (uint32_t i = 0, *place = schedule->place.items, first = group->first_place; i < work.row_count; i++)
        place[work.rows[i]] = first + i;

    phasing phasing = {.colours = cuts.count > 1 ? colours_of(&work) : 0};
    for (uint32_t i = 0, block = 0, first = 0; i < cuts.count;
         block = cuts.block_end[i], first = cuts.entry_end[i++]) {
        slice *slice = &schedule->slices.items[schedule->slice_count++];
        *slice = (struct slice){
            schedule->phase_count, {block, cuts.block_end[i]}, {blocks_of(group->place_count), 0}};
        TRY(lay_out_slice(solver, group, work.entries + first, cuts.entry_end[i] - first, &phasing));
        slice->others.end = blocks_of(group->place_count);
        group->phase_count = schedule->phase_count - slice->first_phase;
    }
    group->colours = phasing.colours;
    return add_spare_places(solver, group,
                            at_most(work.entry_count / CONTACTS_A_SPARE_PLACE, MOST_SPARE_PLACES));
}

abut_status abut_close_layout(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    contacts *contacts = &solver->contacts;
    schedule->lane_limit = schedule->lane_count + schedule->solved_count / CONTACTS_A_SPARE_LANE;
    TRY(reserve_lanes(solver, schedule->lane_limit));
    const uint32_t *slots = schedule->lane_slot.items;
    uint32_t *seats = contacts->seat.items, jumps = 0;
    for (size_t lane = 1; lane < schedule->lane_count; lane++)
        jumps += (slots[lane] != slots[lane - 1] + 1) & (slots[lane] != 0) & (slots[lane - 1] != 0);
    schedule->jumps = jumps;
    for (uint32_t lane = 0, end = schedule->lane_count; lane < end; lane++)
        seats[slots[lane]] |= lane + 1;
    seats[0] = 0;
    memset(seats + contacts->count, 0, (contacts->capacity - contacts->count) * sizeof *seats);
    return ABUT_OK;
}
