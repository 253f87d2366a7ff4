#include "colour.h"
#include "base/digest.h"
#include "contacts/state.h"
#include "relays.h"

static bool may_bounce(uint32_t state)
{
    return ((state & CONTACT_BOUNCY) != 0) & ((state & (CONTACT_IMPACT | CONTACT_HAS_EXTRAS)) != 0);
}

static const contact_head *head_of(const schedule_view *view, const worklist *work, uint32_t index)
{
    return &view->contacts->head.items[work->entries[index].slot];
}

typedef struct entry_keys {
    contact_keys keys;
    const entry *entries;
} entry_keys;

INLINE contact_key key_of_entry(const void *context, uint32_t index)
{
    const entry_keys *own = context;
    return key_of_slot(&own->keys, own->entries[index].slot);
}

// Gives a contact the first colour that both its bodies lack. False if there is none.
INLINE bool colour_entry(contacts *contacts, uint32_t *colours, const contact_head *head, entry *entry,
                         bool dynamic_a, bool dynamic_b)
{
    const uint32_t row[2] = {head->row[0], head->row[1]}, a = colours[row[0]], b = colours[row[1]];
    const uint32_t open =
        dynamic_a && dynamic_b ? ~(a | b) & DYNAMIC_MASK : ~((dynamic_a ? a : b) | DYNAMIC_MASK);
    const uint32_t colour = open ? lowest_bit(open) : COLOUR_COUNT, bit = open & (0 - open);
    colours[row[0]] = a | bit;
    colours[row[1]] = b | bit;
    give_colour(contacts, entry->slot, colour);
    entry->key -= CLASS_COUNT * (ABUT_NO_COLOUR - colour);
    return open;
}

// If every body of a regular stack met its left support before its right, each pass would nudge them all the
// same way, and the stack would sway. So about half of the bodies take their contacts backwards. Which do is
// drawn from a body's depth along the fresh contacts, which depends on the order of the ids alone, and on no
// other island.
static void colour_in_order(const schedule_view *view, const worklist *work, const uint32_t *order,
                            size_t count, uint32_t *depth)
{
    const uint32_t *flags = view->bodies->flags.items;
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        const uint32_t own = head_of(view, work, order[begin])->row[0], own_depth = depth[own];
        while (end < count && head_of(view, work, order[end])->row[0] == own)
            end++;
        const bool dynamic = is_dynamic(flags[own]);
        const size_t backwards = (size_t)(mix_bits(own_depth) >> 63);
        for (size_t left = end - begin, i = begin + backwards * (left - 1); left > 0;
             left--, i += 1 - 2 * backwards) {
            const contact_head *head = head_of(view, work, order[i]);
            const bool other_dynamic = is_dynamic(flags[head->row[1]]);
            if (dynamic && other_dynamic)
                depth[head->row[1]] = own_depth + 1;
            if (!colour_entry(view->contacts, view->schedule->colours.items, head, &work->entries[order[i]],
                              dynamic, other_dynamic))
                view->schedule->overflow_count++;
        }
    }
}

abut_status abut_colour_fresh(const schedule_view *view, const worklist *work, uint32_t *fresh,
                              uint32_t count, scope scratch)
{
    if (count == 0)
        return ABUT_OK;
    uint32_t *depth = NULL, *room = NULL;
    TRY(TAKE_ZEROED(&scratch, depth, view->bodies->now->count));
    TRY(TAKE(&scratch, room, (uint64_t)count * SORT_ROOM));
    sort_by_key(&(entry_keys){keys_of(view->contacts, view->bodies), work->entries}, key_of_entry, fresh,
                count, room);
    colour_in_order(view, work, fresh, count, depth);
    return ABUT_OK;
}

// A body that has run out of colours gives up those that it has, so that it is a hub to all its partners.
static void evict_crowded(const schedule_view *view, const worklist *work)
{
    schedule *schedule = view->schedule;
    const uint32_t *colours = schedule->colours.items;
    for (entry *entry = work->entries; entry < work->entries + work->entry_count; entry++) {
        const contact_head *head = &view->contacts->head.items[entry->slot];
        const uint32_t colour = entry->key / CLASS_COUNT;
        if (colour < DYNAMIC_COLOURS &&
            !((~colours[head->row[0]] & DYNAMIC_MASK) && (~colours[head->row[1]] & DYNAMIC_MASK))) {
            clear_colour(view->contacts, entry->slot);
            give_colour(view->contacts, entry->slot, ABUT_OVERFLOW_COLOUR);
            entry->key += CLASS_COUNT * (COLOUR_COUNT - colour);
            schedule->overflow_count++;
        }
    }
}

// A ball that bounces off a crate also bounces off the floor under it, so the contacts of both bodies
// join the bounce pass.
static abut_status couple_bounces(const schedule_view *view, const worklist *work, scope scratch)
{
    const contact_head *heads = view->contacts->head.items;
    const uint32_t *flags = view->bodies->flags.items;
    entry *const end = work->entries + work->entry_count;
    uint32_t *bouncing = NULL; // by row: 1 or 0
    TRY(TAKE_ZEROED(&scratch, bouncing, view->bodies->now->count));
    // Branches on single contacts would be mispredicted.
    for (const entry *entry = work->entries; entry < end; entry++) {
        const contact_head head = heads[entry->slot];
        bouncing[head.row[0]] |= may_bounce(head.state);
        bouncing[head.row[1]] |= may_bounce(head.state);
    }
    for (size_t row = 0, count = view->bodies->now->count; row < count; row++)
        bouncing[row] &= is_dynamic(flags[row]);
    if (view->contacts->has_elastic)
        TRY(abut_find_relays(view, work, bouncing, scratch));
    uint32_t rise[CLASS_COUNT];
    for (contact_class own = 0; own < CLASS_COUNT; own++)
        rise[own] = with_impact(view->env->dimension, own) - own;
    for (entry *entry = work->entries; entry < end; entry++) {
        const uint32_t *row = heads[entry->slot].row, joins = bouncing[row[0]] | bouncing[row[1]];
        couple_if(view->contacts, entry->slot, joins);
        entry->key += joins * rise[entry->key % CLASS_COUNT];
    }
    return ABUT_OK;
}

// The ground under a hub carries all its load, so the points of those contacts are solved together.
static abut_status mark_hub_supports(const schedule_view *view, const worklist *work, scope scratch)
{
    entry *const end = work->entries + work->entry_count;
    uint32_t *overflow = NULL; // by row: its contacts that found no colour
    TRY(TAKE_ZEROED(&scratch, overflow, view->bodies->now->count));
    for (const entry *entry = work->entries; entry < end; entry++)
        for (uint32_t side = 0; side < 2 && is_overflow(entry->key); side++) {
            const uint32_t row = view->contacts->head.items[entry->slot].row[side];
            overflow[row] += is_dynamic(view->bodies->flags.items[row]);
        }
    for (entry *entry = work->entries; entry < end; entry++) {
        const contact_head *head = &view->contacts->head.items[entry->slot];
        const uint32_t colour = entry->key / CLASS_COUNT;
        if (colour >= DYNAMIC_COLOURS && colour < COLOUR_COUNT &&
            overflow[head->row[0]] + overflow[head->row[1]] > DYNAMIC_COLOURS) {
            view->schedule->assignment.items[entry->slot] |= ASSIGNED_BLOCK;
            entry->key = colour * CLASS_COUNT + CLASS_RARE;
        }
    }
    return ABUT_OK;
}

abut_status abut_colour_contacts(const schedule_view *view, worklist *work, scope scratch)
{
    schedule *schedule = view->schedule;
    contact_counts counts = {0};
    uint32_t *fresh = NULL;
    TRY(TAKE(&scratch, fresh, classify_room(view)));
    memset(schedule->colours.items, 0, view->bodies->now->count * sizeof(uint32_t));
    schedule->kernels->classify(view, work, fresh, &counts);
    schedule->manifold_count = counts.manifolds;
    schedule->overflow_count = counts.overflow;
    schedule->bounces = counts.bounces;
    schedule->has_relays = false;
    schedule->fresh_count = counts.fresh;
    TRY(abut_colour_fresh(view, work, fresh, counts.fresh, scratch));
    // cppcheck-suppress knownConditionTrueFalse ; it grows through `view`
    if (schedule->overflow_count > counts.overflow)
        evict_crowded(view, work);
    if (schedule->overflow_count && view->env->dimension->has_block_solver)
        TRY(mark_hub_supports(view, work, scratch));
    return counts.bounces ? couple_bounces(view, work, scratch) : ABUT_OK;
}
