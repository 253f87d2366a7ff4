// Graph colouring. A contact keeps its colour for as long as it has points, and new ones are coloured in
// the order of their keys, so the colours depend on nothing but the ids and the history.
#include "state.h"

enum {
    DYNAMIC_MASK = (1 << DYNAMIC_COLOURS) - 1
};

static uint32_t colour_of(uint32_t state) { return ((state & CONTACT_COLOUR) >> CONTACT_COLOUR_SHIFT) - 1; }
static bool may_bounce(uint32_t state)
{
    return state & CONTACT_BOUNCY && state & (CONTACT_IMPACT | CONTACT_SPECIAL);
}

// Lists the solid contacts in `entries`, and takes the colours and warm starts of the others away.
static uint32_t list_solid(abut_solver *solver)
{
    contact_head *heads = solver->contacts.head.items;
    entry *entries = solver->schedule.entries.items;
    const uint32_t slots = solver->contacts.count;
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < slots; slot++) {
        const uint32_t state = heads[slot].state;
        entries[count].slot = slot;
        count += is_solid(state);
        const uint32_t lost = state & (is_solid(state) ? CONTACT_BRACED : CONTACT_BRACED | CONTACT_COLOUR);
        if (!lost)
            continue;
        heads[slot].state = state ^ lost;
        if (!is_solid(state))
            memset(record_of(solver, slot) + solver->dimension->impulses_at, 0,
                   solver->dimension->impulse_floats * sizeof(float));
    }
    return count;
}

typedef struct census {
    uint32_t fresh, bouncers;
} census;

// Drops the entries that are asleep, gives the rest their buckets, and notes which colours each body has.
// Fresh ones, which have no colour yet, are left with their class alone.
static census classify(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *flags = solver->bodies.flags.items, solid = schedule->manifold_count;
    uint32_t *colours = schedule->place.items, count = 0, overflow = 0, used = 0;
    entry *entries = schedule->entries.items;
    census census = {0};
    for (uint32_t i = 0; i < solid; i++) {
        const uint32_t slot = entries[i].slot;
        const contact_head head = solver->contacts.head.items[slot];
        const uint32_t a = flags[head.row[0]], b = flags[head.row[1]], colour = colour_of(head.state);
        if (!((uint32_t)is_awake(a) | (uint32_t)is_awake(b)))
            continue;
        const bool rare = (head.state & (CONTACT_IMPACT | CONTACT_SPECIAL)) |
                          ((a | b) & (BODY_LINEAR_LOCKS | BODY_TURNING));
        const uint32_t contact_class = rare                         ? CLASS_RARE
                                       : head.state & CONTACT_MULTI ? CLASS_PATCH
                                                                    : CLASS_POINT;
        const uint32_t bit = colour < COLOUR_COUNT ? 1U << colour : 0;
        colours[head.row[0]] |= bit;
        colours[head.row[1]] |= bit;
        used |= bit;
        overflow += colour == COLOUR_COUNT;
        census.fresh += colour == NONE;
        census.bouncers += may_bounce(head.state);
        entries[count++] =
            (entry){slot, contact_class + CLASS_COUNT * (colour == NONE ? ABUT_NO_COLOUR : colour)};
    }
    schedule->entry_count = count;
    schedule->overflow_count = overflow;
    schedule->colours_used = used;
    return census;
}

static contact_key entry_key(const abut_solver *solver, uint32_t index)
{
    return abut_contact_key(solver, solver->schedule.entries.items[index].slot);
}

static abut_status colour_fresh(abut_solver *solver, uint32_t fresh)
{
    schedule *schedule = &solver->schedule;
    TRY(RESERVE(solver, solver->scratch[0], (uint64_t)fresh * (1 + SORT_SCRATCH)));
    uint32_t *order = solver->scratch[0].items, *colours = schedule->place.items;
    for (uint32_t i = 0, found = 0; found < fresh; i++) {
        order[found] = i;
        found += schedule->entries.items[i].bucket >= ABUT_NO_COLOUR * CLASS_COUNT;
    }
    abut_sort(solver, entry_key, order, fresh, order + fresh);

    for (uint32_t i = 0; i < fresh; i++) {
        entry *entry = &schedule->entries.items[order[i]];
        contact_head *head = &solver->contacts.head.items[entry->slot];
        const bool dynamic_a = is_dynamic(solver->bodies.flags.items[head->row[0]]),
                   dynamic_b = is_dynamic(solver->bodies.flags.items[head->row[1]]);
        const uint32_t taken =
            (dynamic_a ? colours[head->row[0]] : 0) | (dynamic_b ? colours[head->row[1]] : 0);
        const uint32_t open =
            ~taken & (dynamic_a && dynamic_b ? (uint32_t)DYNAMIC_MASK : ~(uint32_t)DYNAMIC_MASK);
        const uint32_t colour = open ? lowest_bit(open) : COLOUR_COUNT, bit = open & (0 - open);
        colours[head->row[0]] |= bit;
        colours[head->row[1]] |= bit;
        schedule->colours_used |= bit;
        schedule->overflow_count += !open;
        head->state |= (colour + 1) << CONTACT_COLOUR_SHIFT;
        entry->bucket = entry->bucket % CLASS_COUNT + CLASS_COUNT * colour;
    }
    return ABUT_OK;
}

// A body that has run out of colours gives up those that it has, so that it is a hub to all its partners.
static void evict_crowded(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *colours = schedule->place.items;
    schedule->colours_used = 0;
    for (entry *entry = schedule->entries.items; entry < schedule->entries.items + schedule->entry_count;
         entry++) {
        contact_head *head = &solver->contacts.head.items[entry->slot];
        const uint32_t colour = entry->bucket / CLASS_COUNT;
        if (colour < DYNAMIC_COLOURS &&
            !((~colours[head->row[0]] & DYNAMIC_MASK) && (~colours[head->row[1]] & DYNAMIC_MASK))) {
            head->state = (head->state & ~(uint32_t)CONTACT_COLOUR) | (COLOUR_COUNT + 1)
                                                                          << CONTACT_COLOUR_SHIFT;
            entry->bucket += CLASS_COUNT * (COLOUR_COUNT - colour);
            schedule->overflow_count++;
        } else if (colour < COLOUR_COUNT) {
            schedule->colours_used |= 1U << colour;
        }
    }
}

// A ball that bounces off a crate also bounces off the floor under it, so the contacts of both bodies
// join the bounce pass.
static void brace(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    uint32_t *struck = schedule->place.items;
    memset(struck, 0, solver->bodies.now->count * sizeof *struck);
    for (uint32_t i = 0; i < schedule->entry_count; i++) {
        const contact_head *head = &solver->contacts.head.items[schedule->entries.items[i].slot];
        for (uint32_t side = 0; side < 2 && may_bounce(head->state); side++)
            struck[head->row[side]] = is_dynamic(solver->bodies.flags.items[head->row[side]]);
    }
    for (uint32_t i = 0; i < schedule->entry_count; i++) {
        entry *entry = &schedule->entries.items[i];
        contact_head *head = &solver->contacts.head.items[entry->slot];
        if (struck[head->row[0]] | struck[head->row[1]]) {
            head->state |= CONTACT_BRACED;
            entry->bucket += CLASS_RARE - entry->bucket % CLASS_COUNT;
        }
    }
}

// The scenery under a hub carries all its load, so the points of those contacts are solved together.
static void brace_hubs(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    entry *const end = schedule->entries.items + schedule->entry_count;
    uint32_t *overflow = schedule->place.items;
    memset(overflow, 0, solver->bodies.now->count * sizeof *overflow);
    for (const entry *entry = schedule->entries.items; entry < end; entry++)
        for (uint32_t side = 0; side < 2 && entry->bucket / CLASS_COUNT == COLOUR_COUNT; side++) {
            const uint32_t row = solver->contacts.head.items[entry->slot].row[side];
            overflow[row] += is_dynamic(solver->bodies.flags.items[row]);
        }
    for (entry *entry = schedule->entries.items; entry < end; entry++) {
        contact_head *head = &solver->contacts.head.items[entry->slot];
        const uint32_t colour = entry->bucket / CLASS_COUNT;
        if (colour >= DYNAMIC_COLOURS && colour < COLOUR_COUNT &&
            overflow[head->row[0]] + overflow[head->row[1]] > DYNAMIC_COLOURS) {
            head->state |= CONTACT_BRACED;
            entry->bucket = colour * CLASS_COUNT + CLASS_RARE;
        }
    }
}

abut_status abut_colour_contacts(abut_solver *solver)
{
    schedule *schedule = &solver->schedule;
    const uint32_t rows = solver->bodies.now->count;
    TRY(RESERVE(solver, schedule->entries, solver->contacts.live + 1));
    TRY(RESERVE(solver, schedule->place, rows + 1));
    memset(schedule->place.items, 0, rows * sizeof(uint32_t));
    schedule->manifold_count = list_solid(solver);
    const census census = classify(solver);
    const uint32_t overflow = schedule->overflow_count;
    if (census.fresh)
        TRY(colour_fresh(solver, census.fresh));
    // cppcheck-suppress knownConditionTrueFalse ; it grows through `solver`
    if (schedule->overflow_count > overflow)
        evict_crowded(solver);
    if (schedule->overflow_count && solver->dimension->solves_impacts_apart)
        brace_hubs(solver);
    if (census.bouncers)
        brace(solver);
    schedule->bounces = census.bouncers > 0;
    return ABUT_OK;
}
