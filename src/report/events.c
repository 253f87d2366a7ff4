// An event of a live contact is only its slot until it is read.
#include "events.h"
#include "body_pairs.h"
#include "columns/descriptor.h"
#include "contacts/list_slots.h"
#include "contacts/state.h"
#include "sensors.h"

// An item of `order` with this bit is an index into `removed`.
#define REMOVED UINT32_C(0x80000000)

INLINE abut_event event_of(const report_view *view, uint32_t slot, abut_event_kind kind, float speed)
{
    const contact_head *head = &view->contacts->head.items[slot];
    const uint32_t a = (head->state & CONTACT_FLIPPED) != 0, sensor = (head->state & CONTACT_SENSOR) != 0;
    const contact_key key = key_of(view->contacts, view->bodies, slot);
    return (abut_event){key.id[a], key.id[1 - a], key.part[a], key.part[1 - a],
                        kind,      sensor,        head->pair,  speed};
}

abut_status abut_note_removals(events *events, const report_view *view, slot_list ending)
{
    if (!wants(view->params, ABUT_REPORT_EVENTS))
        return ABUT_OK;
    TRY(RESERVE(view->env, events->removed, (uint64_t)events->removed_count + ending.count));
    for (uint32_t i = 0; i < ending.count; i++) {
        // A toggle that is still waiting to be reported has not been seen by the caller.
        const uint32_t state = state_of(view->contacts, ending.slot[i]);
        if (!(state & CONTACT_TOUCHING) == !(state & CONTACT_TOGGLED))
            continue;
        abut_event *event = &events->removed.items[events->removed_count++];
        *event = event_of(view, ending.slot[i], ABUT_END, 0);
        event->report = ABUT_NO_INDEX;
    }
    return ABUT_OK;
}

// The fastest approach of a point that then took an impulse, or 0.
static float hit_speed(const report_view *view, uint32_t slot)
{
    const contact_head *head = &view->contacts->head.items[slot];
    const float least = view->params->tick.hit_speed;
    const bool slow = head->state & CONTACT_RECYCLED
                          ? least >= view->params->impact_speed
                          : record_of(view->contacts, slot)[view->env->dimension->closing_at] < least / 2;
    if (slow || is_contact_asleep(view->contacts, view->bodies, slot))
        return 0;
    manifold_view manifold;
    float fastest = 0;
    abut_view_contact(view, slot, &manifold);
    for (uint32_t point = 0; point < manifold.count; point++)
        if (manifold.total.normal[point] > 0)
            fastest = greater(fastest, -abut_point_speed(view, head->row, &manifold, point));
    return fastest > least ? fastest : 0;
}

typedef struct event_keys {
    contact_keys keys;
    const abut_event *removed;
} event_keys;

INLINE contact_key event_key(const void *context, uint32_t item)
{
    const event_keys *own = context;
    if (!(item & REMOVED))
        return key_of_slot(&own->keys, item);
    const abut_event *event = &own->removed[item & ~REMOVED];
    const contact_key given = {{event->id_a, event->id_b}, {event->part_a, event->part_b}};
    const contact_key flipped = {{event->id_b, event->id_a}, {event->part_b, event->part_a}};
    return event->id_a < event->id_b ? given : flipped;
}

// Decides whether the contacts that were not solved touch. Lists all that began or stopped, and gives how
// many.
static uint32_t list_toggled(const report_view *view, contacts *contacts, uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t i = 0, listed = contacts->scans->list_toggling(contacts, slots); i < listed; i++) {
        const uint32_t slot = slots[i], state = state_of(contacts, slot);
        if (state & (CONTACT_TOUCHING | CONTACT_SENSOR) && !is_solid(state)) {
            const bool senses =
                (state & (CONTACT_SENSOR | CONTACT_OFF)) == CONTACT_SENSOR && abut_senses(view, slot);
            if (senses != ((state & CONTACT_TOUCHING) != 0))
                toggle_touching(contacts, slot);
        }
        slots[count] = slot;
        count += (state_of(contacts, slot) & CONTACT_TOGGLED) != 0;
    }
    return count;
}

// Clears the toggles. Those that end a touch are appended to the order, and the rest stay listed: gives how
// many.
static uint32_t clear_toggles(events *events, contacts *contacts, uint32_t *slots, uint32_t toggled,
                              bool reported)
{
    uint32_t *ends = events->order.items + events->removed_count, begins = 0;
    for (uint32_t i = 0; i < toggled; i++) {
        const uint32_t slot = slots[i], state = state_of(contacts, slot);
        clear_toggle(contacts, slot);
        if (reported) {
            ends[i - begins] = slots[begins] = slot;
            begins += (state & CONTACT_TOUCHING) != 0;
        }
    }
    return begins;
}

INLINE abut_event event_at(const events *events, const report_view *view, uint32_t index)
{
    const uint32_t item = events->order.items[index];
    if (item & REMOVED)
        return events->removed.items[item & ~REMOVED];
    if (index < events->first_hit)
        return event_of(view, item, index < events->first_begin ? ABUT_END : ABUT_BEGIN, 0);
    return event_of(view, item, ABUT_HIT, hit_speed(view, item));
}

static void keep_one_a_pair(events *events, const report_view *view, body_pairs *table)
{
    for (uint32_t i = 0; i < events->ready; i++) {
        const abut_event event = event_at(events, view, i);
        abut_count_event(table, &event);
    }
    if (events->first_hit > 0)
        abut_count_touches(table, view);
    uint32_t kept[ABUT_HIT + 1] = {0}, count = 0;
    for (uint32_t i = 0; i < events->ready; i++) {
        const abut_event event = event_at(events, view, i);
        const bool stands = abut_stands_for_pair(table, &event);
        events->order.items[count] = events->order.items[i];
        count += stands;
        kept[event.kind] += stands;
    }
    events->first_begin = kept[ABUT_END];
    events->first_hit = kept[ABUT_END] + kept[ABUT_BEGIN];
    events->ready = count;
}

abut_status abut_make_events(events *events, const report_view *view, contacts *contacts, bool touches_due,
                             scope scratch)
{
    const uint32_t lanes = view->schedule->lane_count, candidates = wants(view->params, ABUT_REPORT_HITS)
                                                                        ? lanes + view->merges->member_count
                                                                        : 0;
    uint32_t *slots = NULL, *room = NULL, hits = 0;
    TRY(TAKE(&scratch, slots, (uint64_t)contacts->count + candidates));
    const uint32_t toggled = touches_due ? list_toggled(view, contacts, slots) : 0,
                   reported = wants(view->params, ABUT_REPORT_EVENTS) ? toggled : 0;
    for (uint32_t i = 0; i < candidates; i++) {
        const uint32_t slot =
            i < lanes ? view->schedule->lane_slot.items[i] : view->merges->members.items[i - lanes].slot;
        slots[toggled + hits] = slot;
        hits += (i < lanes ? slot != 0 : is_merged(state_of(contacts, slot))) && hit_speed(view, slot) > 0;
    }
    const uint32_t count = events->removed_count + reported + hits;
    TRY(RESERVE(view->env, events->order, count + 1));
    TRY(TAKE(&scratch, room, (uint64_t)count * SORT_ROOM));
    const bool by_pair = count > 0 && wants(view->params, ABUT_REPORT_BODY_PAIRS);
    body_pairs table;
    if (by_pair)
        TRY(abut_open_body_pairs(&table, contacts, count, &scratch));

    uint32_t *order = events->order.items;
    for (uint32_t i = 0; i < events->removed_count; i++)
        order[i] = REMOVED | i;
    const uint32_t begins = clear_toggles(events, contacts, slots, toggled, reported > 0);
    events->first_hit = events->removed_count + reported;
    events->first_begin = events->first_hit - begins;
    memcpy(order + events->first_begin, slots, begins * sizeof *order);
    memcpy(order + events->first_hit, slots + toggled, hits * sizeof *order);

    const event_keys keys = {keys_of(contacts, view->bodies), events->removed.items};
    const uint32_t bounds[] = {0, events->first_begin, events->first_hit, count};
    for (uint32_t kind = 0; kind < 3; kind++)
        sort_by_key(&keys, event_key, order + bounds[kind], bounds[kind + 1] - bounds[kind], room);
    events->ready = count;
    if (by_pair)
        keep_one_a_pair(events, view, &table);
    events->removed_count = 0;
    return ABUT_OK;
}

void abut_write_events(const events *events, const report_view *view, uint32_t first, uint8_t *out,
                       uint32_t size, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const abut_event event = event_at(events, view, first + i);
        give_struct(out + (size_t)i * size, size, &event, sizeof event);
    }
}

void abut_release_events(events *events, const environment *env)
{
    RELEASE(env, events->removed);
    RELEASE(env, events->order);
}
