// Graph colouring. A contact keeps its colour for as long as it has points, and new ones are coloured in
// the order of their keys, so the colours depend on nothing but the ids and the history.
#include "state.h"

static bool may_bounce(uint32_t state)
{
    return state & CONTACT_BOUNCY && state & (CONTACT_IMPACT | CONTACT_SPECIAL);
}

static contact_head *head_of(const abut_solver *solver, const worklist *work, uint32_t index)
{
    return &solver->contacts.head.items[work->entries[index].slot];
}

// The entries are at the start of the scratch array.
INLINE contact_key entry_key(const abut_solver *solver, uint32_t index)
{
    return key_of(solver, ((const entry *)solver->scratch.items)[index].slot);
}

// Gives a contact the first colour that both its bodies lack. False if there is none.
INLINE bool give_colour(uint32_t *colours, contact_head *head, entry *entry, bool dynamic_a, bool dynamic_b)
{
    const uint32_t row[2] = {head->row[0], head->row[1]}, a = colours[row[0]], b = colours[row[1]];
    const uint32_t open =
        dynamic_a && dynamic_b ? ~(a | b) & DYNAMIC_MASK : ~((dynamic_a ? a : b) | DYNAMIC_MASK);
    const uint32_t colour = open ? lowest_bit(open) : COLOUR_COUNT, bit = open & (0 - open);
    colours[row[0]] = a | bit;
    colours[row[1]] = b | bit;
    head->state |= (colour + 1) << CONTACT_COLOUR_SHIFT;
    entry->bucket -= CLASS_COUNT * (ABUT_NO_COLOUR - colour);
    return open;
}

// If every body of a regular stack met its left support before its right, each pass would nudge them all the
// same way, and the stack would sway. So about half of the bodies take their contacts backwards. Which do is
// drawn from a body's depth along the fresh contacts, which depends on the order of the ids alone, and on no
// other island.
static void colour_in_order(abut_solver *solver, const worklist *work, const uint32_t *order, size_t count,
                            uint32_t *depth)
{
    const uint32_t *flags = solver->bodies.flags.items;
    memset(depth, 0, solver->bodies.now->count * sizeof *depth);
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        const uint32_t own = head_of(solver, work, order[begin])->row[0], own_depth = depth[own];
        while (end < count && head_of(solver, work, order[end])->row[0] == own)
            end++;
        const bool dynamic = is_dynamic(flags[own]);
        const size_t backwards = (size_t)(mix_bits(own_depth) >> 63);
        for (size_t left = end - begin, i = begin + backwards * (left - 1); left > 0;
             left--, i += 1 - 2 * backwards) {
            contact_head *head = head_of(solver, work, order[i]);
            const bool other_dynamic = is_dynamic(flags[head->row[1]]);
            if (dynamic && other_dynamic)
                depth[head->row[1]] = own_depth + 1;
            if (!give_colour(solver->schedule.colours.items, head, &work->entries[order[i]], dynamic,
                             other_dynamic))
                solver->schedule.overflow_count++;
        }
    }
}

void abut_colour_fresh(abut_solver *solver, const worklist *work, uint32_t fresh)
{
    uint32_t *order = work->room;
    if (fresh == 0)
        return;
    sort_by_key(solver, entry_key, order, fresh, order + fresh);
    colour_in_order(solver, work, order, fresh, order + fresh);
}

// A body that has run out of colours gives up those that it has, so that it is a hub to all its partners.
static void evict_crowded(abut_solver *solver, const worklist *work)
{
    schedule *schedule = &solver->schedule;
    const uint32_t *colours = schedule->colours.items;
    for (entry *entry = work->entries; entry < work->entries + work->entry_count; entry++) {
        contact_head *head = &solver->contacts.head.items[entry->slot];
        const uint32_t colour = entry->bucket / CLASS_COUNT;
        if (colour < DYNAMIC_COLOURS &&
            !((~colours[head->row[0]] & DYNAMIC_MASK) && (~colours[head->row[1]] & DYNAMIC_MASK))) {
            head->state = (head->state & ~(uint32_t)CONTACT_COLOUR) | (COLOUR_COUNT + 1)
                                                                          << CONTACT_COLOUR_SHIFT;
            entry->bucket += CLASS_COUNT * (COLOUR_COUNT - colour);
            schedule->overflow_count++;
        }
    }
}

// A ball that bounces off a crate also bounces off the floor under it, so the contacts of both bodies
// join the bounce pass.
static void brace(abut_solver *solver, const worklist *work)
{
    schedule *schedule = &solver->schedule;
    uint32_t *struck = schedule->place.items;
    memset(struck, 0, solver->bodies.now->count * sizeof *struck);
    for (uint32_t i = 0; i < work->entry_count; i++) {
        const contact_head *head = &solver->contacts.head.items[work->entries[i].slot];
        for (uint32_t side = 0; side < 2 && may_bounce(head->state); side++)
            struck[head->row[side]] = is_dynamic(solver->bodies.flags.items[head->row[side]]);
    }
    for (uint32_t i = 0; i < work->entry_count; i++) {
        entry *entry = &work->entries[i];
        contact_head *head = &solver->contacts.head.items[entry->slot];
        if (struck[head->row[0]] | struck[head->row[1]]) {
            head->state |= CONTACT_BRACED;
            entry->bucket += CLASS_RARE - entry->bucket % CLASS_COUNT;
        }
    }
}

// The scenery under a hub carries all its load, so the points of those contacts are solved together.
static void brace_hubs(abut_solver *solver, const worklist *work)
{
    schedule *schedule = &solver->schedule;
    entry *const end = work->entries + work->entry_count;
    uint32_t *overflow = schedule->place.items;
    memset(overflow, 0, solver->bodies.now->count * sizeof *overflow);
    for (const entry *entry = work->entries; entry < end; entry++)
        for (uint32_t side = 0; side < 2 && is_overflow(entry->bucket); side++) {
            const uint32_t row = solver->contacts.head.items[entry->slot].row[side];
            overflow[row] += is_dynamic(solver->bodies.flags.items[row]);
        }
    for (entry *entry = work->entries; entry < end; entry++) {
        contact_head *head = &solver->contacts.head.items[entry->slot];
        const uint32_t colour = entry->bucket / CLASS_COUNT;
        if (colour >= DYNAMIC_COLOURS && colour < COLOUR_COUNT &&
            overflow[head->row[0]] + overflow[head->row[1]] > DYNAMIC_COLOURS) {
            head->state |= CONTACT_BRACED;
            entry->bucket = colour * CLASS_COUNT + CLASS_RARE;
        }
    }
}

void abut_colour_contacts(abut_solver *solver, worklist *work)
{
    schedule *schedule = &solver->schedule;
    census census = {0};
    memset(schedule->colours.items, 0, solver->bodies.now->count * sizeof(uint32_t));
    solver->kernels->scans->classify(solver, work, &census);
    schedule->manifold_count = census.manifolds;
    schedule->overflow_count = census.overflow;
    schedule->bounces = census.bounces;
    schedule->fresh_count = census.fresh;
    abut_colour_fresh(solver, work, census.fresh);
    // cppcheck-suppress knownConditionTrueFalse ; it grows through `solver`
    if (schedule->overflow_count > census.overflow)
        evict_crowded(solver, work);
    if (schedule->overflow_count && solver->dimension->solves_impacts_apart)
        brace_hubs(solver, work);
    if (census.bounces)
        brace(solver, work);
}
