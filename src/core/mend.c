// Mends the schedule where a few contacts have changed, which spares laying all the others out again. It
// gives the colours that a new schedule would, takes no memory, and gives up at anything out of the ordinary.
#include "state.h"

enum {
    CONTACTS_A_CHANGE = 32, // with more changes than this, and the few below, a new schedule costs no more
    FEW_CHANGES = 4
};

static batch *batch_of_lane(const schedule *schedule, uint32_t lane)
{
    batch *first = schedule->batches.items;
    for (uint32_t count = schedule->batch_count; count > 1; count -= count / 2)
        first += first[count / 2].first_lane <= lane ? count / 2 : 0;
    return first;
}

static group *group_of_row(const schedule *schedule, uint32_t row)
{
    group *first = schedule->groups.items;
    for (uint32_t count = schedule->group_count; count > 1; count -= count / 2)
        first += first[count / 2].first_place <= schedule->place.items[row] ? count / 2 : 0;
    return first;
}

// What a lane holds.
typedef struct sitter {
    uint32_t slot, place[2];
} sitter;

static sitter sitter_at(const schedule *schedule, uint32_t lane)
{
    return (sitter){schedule->lane_slot.items[lane],
                    {schedule->lane_place[0].items[lane], schedule->lane_place[1].items[lane]}};
}

static void seat(abut_solver *solver, uint32_t lane, sitter sitter)
{
    solver->schedule.lane_slot.items[lane] = sitter.slot;
    solver->schedule.lane_place[0].items[lane] = sitter.place[0];
    solver->schedule.lane_place[1].items[lane] = sitter.place[1];
    solver->schedule.jumps++;
    if (sitter.slot)
        seat_in_lane(&solver->contacts, sitter.slot, lane);
}

static void resize(const abut_solver *solver, batch *batch, uint32_t used)
{
    batch->used = used;
    batch->bundle_count = (used + solver->kernels->lanes - 1) / solver->kernels->lanes;
}

// The contact may have ended, so its bodies are found from its lane. The batch's last contact takes its
// place.
static void unseat(abut_solver *solver, uint32_t slot, bool keeps_colour)
{
    schedule *schedule = &solver->schedule;
    const uint32_t lane = seated_lane(&solver->contacts, slot);
    batch *batch = batch_of_lane(schedule, lane);
    const sitter gone = sitter_at(schedule, lane);
    const uint32_t *rows = schedule->place_row.items + schedule->groups.items[batch->group].first_place,
                   last = batch->first_lane + batch->used - 1;
    for (uint32_t side = 0; side < 2 && !keeps_colour; side++)
        schedule->colours.items[rows[gone.place[side] / solver->dimension->motion_floats]] &=
            ~(1U << batch->colour);
    seat(solver, lane, sitter_at(schedule, last));
    seat(solver, last, (sitter){0, {batch->padding, batch->padding}});
    resize(solver, batch, batch->used - 1);
    schedule->colour_size[batch->colour]--;
    schedule->solved_count--;
}

// As a lane has it; NONE if the group has no more.
static uint32_t take_spare_place(abut_solver *solver, group *group, uint32_t row)
{
    if (group->spare_places == 0)
        return NONE;
    const uint32_t place = group->place_count - group->spare_places--;
    solver->schedule.place_row.items[group->first_place + place] = row;
    return place * solver->dimension->motion_floats;
}

// Null if the phase is full, and there is no room for another bundle.
static batch *find_room(abut_solver *solver, group *group, phase *phase, uint32_t bucket)
{
    schedule *schedule = &solver->schedule;
    for (uint32_t i = phase->first_batch; i != NONE; i = schedule->batches.items[i].next) {
        batch *batch = &schedule->batches.items[i];
        if (batch->contact_class == bucket % CLASS_COUNT && batch->used < batch->lanes)
            return batch;
    }
    const uint32_t width = solver->kernels->lanes, padding = take_spare_place(solver, group, NONE);
    if (padding == NONE || schedule->lane_count + width > schedule->lane_limit ||
        (schedule->batch_count + (size_t)1) * sizeof(batch) > schedule->batches.bytes)
        return NULL;
    abut_append_batch(solver, group, phase, (batch_order){solver->kernels, bucket, width, 0}, padding);
    return abut_workspaces_fit(solver, group) ? &schedule->batches.items[schedule->batch_count - 1] : NULL;
}

static phase *find_phase(const schedule *schedule, const group *group, uint32_t row, uint32_t colour)
{
    const slice *slice = schedule->slices.items + group->first_slice;
    while ((schedule->place.items[row] - group->first_place) / MAX_LANES >= slice->bodies.end)
        slice++;
    return &schedule->phases.items[slice->first_phase + count_bits(group->colours & ((1U << colour) - 1))];
}

static bool find_seat(abut_solver *solver, entry entry)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *row = solver->contacts.head.items[entry.slot].row, *flags = solver->bodies.flags.items;
    const uint32_t colour = entry.bucket / CLASS_COUNT, own = dynamic_row(solver, entry.slot);
    group *group = group_of_row(schedule, own);
    if (colour >= COLOUR_COUNT || !(group->colours >> colour & 1))
        return false;
    sitter sitter = {.slot = entry.slot};
    for (uint32_t side = 0; side < 2; side++) {
        const bool dynamic = is_dynamic(flags[row[side]]);
        if (dynamic && group_of_row(schedule, row[side]) != group)
            return false;
        sitter.place[side] = dynamic ? (schedule->place.items[row[side]] - group->first_place) *
                                           solver->dimension->motion_floats
                                     : take_spare_place(solver, group, row[side]);
        if (sitter.place[side] == NONE)
            return false;
    }
    batch *batch = find_room(solver, group, find_phase(schedule, group, own, colour), entry.bucket);
    if (!batch)
        return false;
    seat(solver, batch->first_lane + batch->used, sitter);
    resize(solver, batch, batch->used + 1);
    schedule->colour_size[colour]++;
    schedule->solved_count++;
    return true;
}

// Takes the changed contacts out of their lanes, and leaves listed those that are to be solved. Gives how
// many of them have no colour; their indices are at the start of the room.
static uint32_t unseat_changed(abut_solver *solver, worklist *work)
{
    uint32_t count = 0, fresh = 0;
    for (uint32_t i = 0; i < work->entry_count; i++) {
        const entry change = work->entries[i];
        const uint32_t slot = change.slot, state = solver->contacts.head.items[slot].state;
        uint32_t *own = &solver->contacts.seat.items[slot];
        if (*own & SEAT_LANE)
            unseat(solver, slot, is_solid(state) && state & CONTACT_COLOUR);
        solver->schedule.manifold_count += (uint32_t)is_solid(state) - (*own >= SEAT_KIND);
        *own = seat_kind(state);
        if (!is_solid(state)) {
            abut_strip_contact(solver, slot);
            continue;
        }
        work->room[fresh] = count;
        fresh += !(state & CONTACT_COLOUR);
        work->entries[count++] = change;
    }
    work->entry_count = count;
    return fresh;
}

bool abut_mend_schedule(abut_solver *solver, worklist work)
{
    schedule *schedule = &solver->schedule;
    const uint32_t most =
        at_most(FEW_CHANGES + schedule->solved_count / CONTACTS_A_CHANGE, solver->contacts.live);
    // A scene that has just churned will again, and even the search for changes would be wasted.
    if (schedule->overflow_count || schedule->bounces || schedule->fresh_count > most ||
        !solver->kernels->scans->list_changes(solver, most, &work))
        return false;
    const uint32_t fresh = unseat_changed(solver, &work);
    abut_colour_fresh(solver, &work, fresh);
    for (uint32_t i = 0; i < work.entry_count; i++)
        if (!find_seat(solver, work.entries[i])) {
            // A new schedule must see which are new, since that is what evicts a crowded body.
            for (uint32_t j = 0; j < fresh; j++)
                solver->contacts.head.items[work.entries[work.room[j]].slot].state &=
                    ~(uint32_t)CONTACT_COLOUR;
            return false;
        }
    return true;
}
