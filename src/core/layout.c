// Lays a group's contacts out in lanes, colour by colour and class by class.
#include "state.h"

enum {
    BUCKETS = (COLOUR_COUNT + 1) * CLASS_COUNT
};

static uint32_t add_place(schedule *schedule, group *group, uint32_t row)
{
    schedule->place_row.items[schedule->place_count++] = row;
    return group->place_count++;
}

uint32_t abut_place_of(abut_solver *solver, group *group, uint32_t row)
{
    return is_dynamic(solver->bodies.flags.items[row]) ? solver->schedule.place.items[row]
                                                       : add_place(&solver->schedule, group, row);
}

abut_status abut_add_phase(abut_solver *solver, group *group, phase_kind kind)
{
    schedule *schedule = &solver->schedule;
    TRY(RESERVE(solver, schedule->phases, schedule->phase_count + COLOUR_COUNT));
    schedule->phases.items[schedule->phase_count++] =
        (phase){.kind = kind, .first_batch = schedule->batch_count};
    group->phase_count++;
    return ABUT_OK;
}

static abut_status reserve_lanes(abut_solver *solver, uint64_t lanes)
{
    TRY(RESERVE(solver, solver->schedule.lane_slot, lanes + LANES_AHEAD));
    TRY(RESERVE(solver, solver->schedule.lane_place[0], lanes));
    return RESERVE(solver, solver->schedule.lane_place[1], lanes);
}

abut_status abut_add_batch(abut_solver *solver, group *group, const kernels *kernels,
                           contact_class contact_class, uint32_t lanes, uint32_t used)
{
    schedule *schedule = &solver->schedule;
    // Batches start on a whole bundle of the solver's width, even those for the scalar kernels.
    const uint32_t width = solver->kernels->lanes, padded = (lanes + width - 1) & ~(width - 1);
    const uint32_t bundles = kernels == solver->kernels ? padded >> lowest_bit(width) : lanes;
    TRY(RESERVE(solver, schedule->batches, schedule->batch_count + COLOUR_COUNT));
    TRY(reserve_lanes(solver, (uint64_t)schedule->lane_count + padded));
    schedule->batches.items[schedule->batch_count++] =
        (batch){kernels, group->lane_count, group->rare_lane_count, bundles, contact_class};
    phase *phase = &schedule->phases.items[schedule->phase_count - 1];
    phase->batch_count++;
    phase->bundle_count += bundles;

    const uint32_t padding = add_place(schedule, group, NONE) * solver->dimension->motion_floats;
    for (size_t lane = schedule->lane_count + used; lane < schedule->lane_count + padded; lane++) {
        schedule->lane_slot.items[lane] = 0;
        schedule->lane_place[0].items[lane] = schedule->lane_place[1].items[lane] = padding;
    }
    schedule->lane_count += padded;
    group->lane_count += padded;
    group->rare_lane_count += contact_class == CLASS_RARE ? padded : 0;
    return ABUT_OK;
}

// Turns the sizes of these colours' buckets into their first lanes.
static abut_status add_colours(abut_solver *solver, group *group, uint32_t first, uint32_t end,
                               uint32_t *buckets)
{
    for (size_t colour = first; colour < end; colour++) {
        uint32_t *sizes = buckets + colour * CLASS_COUNT;
        if (sizes[CLASS_POINT] + sizes[CLASS_PATCH] + sizes[CLASS_RARE] == 0)
            continue;
        TRY(abut_add_phase(solver, group, PHASE_COLOUR));
        for (uint32_t contact_class = 0; contact_class < CLASS_COUNT; contact_class++) {
            const uint32_t size = sizes[contact_class];
            sizes[contact_class] = solver->schedule.lane_count;
            if (size > 0)
                TRY(abut_add_batch(solver, group, solver->kernels, contact_class, size, size));
        }
    }
    return ABUT_OK;
}

static void fill_lanes(abut_solver *solver, group *group, const entry *entries, uint32_t count,
                       uint32_t *next_lane)
{
    const schedule *schedule = &solver->schedule;
    const contact_head *heads = solver->contacts.head.items;
    const uint32_t floats = solver->dimension->motion_floats, *place = schedule->place.items;
    uint32_t *slots = schedule->lane_slot.items, *place_a = schedule->lane_place[0].items,
             *place_b = schedule->lane_place[1].items;
    for (uint32_t i = 0; i < count; i++) {
        const entry entry = entries[i];
        const uint32_t a = heads[entry.slot].row[0], b = heads[entry.slot].row[1];
        const bool dynamic = entry.bucket < DYNAMIC_COLOURS * CLASS_COUNT;
        if (!dynamic && entry.bucket >= COLOUR_COUNT * CLASS_COUNT)
            continue;
        const uint32_t lane = next_lane[entry.bucket]++;
        slots[lane] = entry.slot;
        place_a[lane] = floats * (dynamic ? place[a] : abut_place_of(solver, group, a));
        place_b[lane] = floats * (dynamic ? place[b] : abut_place_of(solver, group, b));
    }
}

abut_status abut_lay_out_group(abut_solver *solver, const uint32_t *rows, uint32_t row_count,
                               const entry *entries, uint32_t entry_count)
{
    schedule *schedule = &solver->schedule;
    uint32_t buckets[BUCKETS] = {0}, overflow = 0, scenery = 0;
    for (uint32_t i = 0; i < entry_count; i++)
        buckets[entries[i].bucket]++;
    for (uint32_t bucket = DYNAMIC_COLOURS * CLASS_COUNT; bucket < BUCKETS; bucket++)
        *(bucket < COLOUR_COUNT * CLASS_COUNT ? &scenery : &overflow) += buckets[bucket];
    // An overflow contact adds at most a place for scenery, and its share of the copies of two hubs.
    TRY(RESERVE(solver, schedule->place_row,
                (uint64_t)schedule->place_count + row_count + scenery + 2 * (uint64_t)overflow + BUCKETS +
                    CLASS_COUNT));
    TRY(RESERVE(solver, schedule->groups, schedule->group_count + 1));
    TRY(reserve_lanes(solver, schedule->entry_count + schedule->entry_count / 32));

    group *group = &schedule->groups.items[schedule->group_count++];
    *group = (struct group){.first_place = schedule->place_count,
                            .body_count = row_count,
                            .first_lane = schedule->lane_count,
                            .first_phase = schedule->phase_count,
                            .first_hub = schedule->hub_count};
    for (uint32_t i = 0; i < row_count; i++)
        schedule->place.items[rows[i]] = add_place(schedule, group, rows[i]);
    TRY(add_colours(solver, group, 0, DYNAMIC_COLOURS, buckets));
    if (overflow > 0)
        TRY(abut_lay_out_overflow(solver, group, entries, entry_count, overflow));
    TRY(add_colours(solver, group, DYNAMIC_COLOURS, COLOUR_COUNT, buckets));
    fill_lanes(solver, group, entries, entry_count, buckets);
    return ABUT_OK;
}
