// Keeps the contacts' slots in the order of the solver's lanes. Prepare and store then stream through
// memory, and the pairs without points lie together, so that a bundle of them skips the rest of the refresh.
// No result depends on a slot, so this can be done whenever it is likely to pay.
#include "state.h"

enum {
    JUMPS_A_CONTACT = 8, // met by the solver since the last tidying, which is about what one costs
    FEW_CONTACTS = 512   // these stay in cache in any order
};

// All that a slot holds between ticks.
typedef struct held_contact {
    contact_head head;
    contact_link link;
    uint32_t seat;
    contact_extras extras;
    uint64_t word;
    float record[MAX_RECORD_FLOATS];
} held_contact;

// Where one contact's parts are; the optional ones may be null.
typedef struct contact_parts {
    contact_head *head;
    contact_link *link;
    uint32_t *seat;
    contact_extras *extras;
    uint64_t *word;
    float *record;
} contact_parts;

static contact_parts parts_of(const abut_solver *solver, uint32_t slot)
{
    const contacts *contacts = &solver->contacts;
    return (contact_parts){contacts->head.items + slot,
                           contacts->link.items + slot,
                           contacts->seat.items + slot,
                           contacts->extras.items ? contacts->extras.items + slot : NULL,
                           contacts->word.items ? contacts->word.items + slot : NULL,
                           record_of(solver, slot)};
}

static void copy_contact(const abut_solver *solver, contact_parts to, contact_parts from)
{
    *to.head = *from.head;
    *to.link = *from.link;
    *to.seat = *from.seat;
    if (to.extras && from.extras)
        *to.extras = *from.extras;
    if (to.word && from.word)
        *to.word = *from.word;
    memcpy(to.record, from.record, solver->dimension->record_floats * sizeof(float));
}

// Follows each cycle of the permutation, so that it needs no second copy of the records.
static void move_contacts(abut_solver *solver, uint32_t *source)
{
    held_contact held = {0};
    const contact_parts spare = {&held.head, &held.link, &held.seat, &held.extras, &held.word, held.record};
    for (uint32_t start = 1; start < solver->contacts.count; start++) {
        if (source[start] == start)
            continue;
        copy_contact(solver, spare, parts_of(solver, start));
        for (uint32_t slot = start, from = source[start]; source[slot] != slot;
             slot = from, from = source[from]) {
            copy_contact(solver, parts_of(solver, slot), from == start ? spare : parts_of(solver, from));
            source[slot] = slot;
        }
    }
}

static void renumber(uint32_t *slots, size_t count, const uint32_t *target, uint32_t slot_count)
{
    for (size_t i = 0; i < count; i++)
        slots[i] = slots[i] < slot_count ? target[slots[i]] : 0;
}

// Gives new slots to the live contacts of a list that have none yet.
static uint32_t place_listed(const contacts *contacts, const uint32_t *slots, uint32_t count,
                             uint32_t *target, uint32_t next)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slots ? slots[i] : i;
        if (slot < contacts->count && !target[slot] && contacts->head.items[slot].state & CONTACT_LIVE)
            target[slot] = next++;
    }
    return next;
}

static void tidy(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    schedule *schedule = &solver->schedule;
    pairs *pairs = &solver->pairs;
    const uint32_t count = contacts->count, listed = pairs->last_count + pairs->kept_count;
    uint32_t *target = solver->scratch.items, *source = target + count;
    memset(target, 0, count * sizeof *target);
    uint32_t live_end = place_listed(contacts, schedule->lane_slot.items, schedule->lane_count, target, 1);
    live_end = place_listed(contacts, pairs->slot.items, listed, target, live_end);
    live_end = place_listed(contacts, NULL, count, target, live_end);
    for (uint32_t slot = 1, next_free = live_end; slot < count; slot++)
        source[target[slot] ? target[slot] : next_free++] = slot;

    move_contacts(solver, source);
    renumber(pairs->slot.items, listed, target, count);
    renumber(schedule->lane_slot.items, schedule->lane_count, target, count);
    contacts->count = live_end;
    abut_rebuild_table(contacts);
    schedule->jumps = 0;
    schedule->jumps_met = 0;
}

abut_status abut_tidy_contacts(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    const uint32_t count = solver->contacts.count;
    if (count < FEW_CONTACTS)
        return ABUT_OK;
    // Reserved in every tick, so that the one which tidies is as steady as the rest.
    TRY(RESERVE_BLANK(solver, solver->scratch, 2 * (uint64_t)count));
    schedule->jumps_met += schedule->jumps;
    if (schedule->jumps_met > (uint64_t)JUMPS_A_CONTACT * schedule->solved_count)
        tidy(solver);
    return ABUT_OK;
}
