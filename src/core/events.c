// Begin, end and hit events. One of a live contact is only its slot until it is read.
#include "state.h"

// An item of `order` with this bit is an index into `removed`.
#define REMOVED UINT32_C(0x80000000)

INLINE abut_event event_of(const abut_solver *solver, uint32_t slot, abut_event_kind kind, float speed)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    const uint32_t a = (head->state & CONTACT_FLIPPED) != 0, sensor = (head->state & CONTACT_SENSOR) != 0;
    const contact_key key = key_of(solver, slot);
    return (abut_event){key.id[a], key.id[1 - a], key.part[a], key.part[1 - a],
                        kind,      sensor,        head->pair,  speed};
}

abut_status abut_reserve_removals(abut_solver *solver, uint32_t more)
{
    events *events = &solver->events;
    return RESERVE(solver, events->removed,
                   wants(solver, ABUT_REPORT_EVENTS) ? (uint64_t)events->removed_count + more : 0);
}

void abut_report_removal(abut_solver *solver, uint32_t slot)
{
    abut_event *event = &solver->events.removed.items[solver->events.removed_count++];
    *event = event_of(solver, slot, ABUT_END, 0);
    event->report = ABUT_NO_INDEX;
}

// The fastest approach of a point that then took an impulse, or 0.
static float hit_speed(const abut_solver *solver, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    const float least = solver->tick.hit_speed;
    const bool slow = head->state & CONTACT_RECYCLED
                          ? least >= solver->step.impact_speed
                          : record_of(solver, slot)[solver->dimension->closing_at] < least / 2;
    if (slow || abut_contact_is_asleep(solver, slot))
        return 0;
    manifold_view view;
    float fastest = 0;
    abut_view_contact(solver, slot, &view);
    for (uint32_t point = 0; point < view.count; point++)
        if (view.total.normal[point] > 0)
            fastest = greater(fastest, -abut_point_speed(solver, head->row, &view, point));
    return fastest > least ? fastest : 0;
}

INLINE contact_key event_key(const abut_solver *solver, uint32_t item)
{
    if (!(item & REMOVED))
        return key_of(solver, item);
    const abut_event *event = &solver->events.removed.items[item & ~REMOVED];
    const contact_key given = {{event->id_a, event->id_b}, {event->part_a, event->part_b}};
    const contact_key flipped = {{event->id_b, event->id_a}, {event->part_b, event->part_a}};
    return event->id_a < event->id_b ? given : flipped;
}

// Clears the toggles. Those that end a touch are appended to the order, and the rest stay listed: gives how
// many.
static uint32_t settle_toggles(abut_solver *solver, uint32_t *slots, uint32_t toggled, bool reported)
{
    contact_head *heads = solver->contacts.head.items;
    uint32_t *ends = solver->events.order.items + solver->events.removed_count, begins = 0;
    for (uint32_t i = 0; i < toggled; i++) {
        const uint32_t slot = slots[i], state = heads[slot].state;
        heads[slot].state = state & ~(uint32_t)CONTACT_TOGGLED;
        if (reported) {
            ends[i - begins] = slots[begins] = slot;
            begins += (state & CONTACT_TOUCHING) != 0;
        }
    }
    return begins;
}

abut_status abut_make_events(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    events *events = &solver->events;
    const uint32_t candidates = wants(solver, ABUT_REPORT_HITS) ? solver->schedule.lane_count : 0;
    TRY(RESERVE_BLANK(solver, solver->scratch, (uint64_t)contacts->live + candidates + 1));
    uint32_t *slots = solver->scratch.items, hits = 0;
    const bool due = contacts->touches_due || (contacts->has_sensors && solver->bodies.stirred);
    const uint32_t toggled = due ? solver->kernels->scans->list_toggled(solver, slots) : 0,
                   reported = wants(solver, ABUT_REPORT_EVENTS) ? toggled : 0;
    for (uint32_t i = 0; i < candidates; i++) {
        slots[toggled + hits] = solver->schedule.lane_slot.items[i];
        hits += slots[toggled + hits] && hit_speed(solver, slots[toggled + hits]) > 0;
    }
    const uint32_t count = events->removed_count + reported + hits;
    TRY(RESERVE(solver, events->order, count + 1));
    TRY(RESERVE(solver, solver->scratch, (uint64_t)count * SORT_SCRATCH));

    uint32_t *order = events->order.items;
    slots = solver->scratch.items;
    for (uint32_t i = 0; i < events->removed_count; i++)
        order[i] = REMOVED | i;
    const uint32_t begins = settle_toggles(solver, slots, toggled, reported > 0);
    events->first_hit = events->removed_count + reported;
    events->first_begin = events->first_hit - begins;
    memcpy(order + events->first_begin, slots, begins * sizeof *order);
    memcpy(order + events->first_hit, slots + toggled, hits * sizeof *order);
    contacts->touches_due = false;

    const uint32_t bounds[] = {0, events->first_begin, events->first_hit, count};
    for (uint32_t kind = 0; kind < 3; kind++)
        sort_by_key(solver, event_key, order + bounds[kind], bounds[kind + 1] - bounds[kind], slots);
    events->ready = count;
    events->removed_count = 0;
    return ABUT_OK;
}

INLINE abut_event event_at(const abut_solver *solver, uint32_t index)
{
    const events *events = &solver->events;
    const uint32_t item = events->order.items[index];
    if (item & REMOVED)
        return events->removed.items[item & ~REMOVED];
    if (index < events->first_hit)
        return event_of(solver, item, index < events->first_begin ? ABUT_END : ABUT_BEGIN, 0);
    return event_of(solver, item, ABUT_HIT, hit_speed(solver, item));
}

static abut_status read_events(const abut_solver *solver, uint32_t first, abut_event *out, uint32_t size,
                               uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_events", STAGE_DONE, STAGE_DONE));
    TRY(abut_check_size(solver, "abut_event", size, sizeof *out));
    TRY(abut_check_range(solver, "events", first, count, solver->events.ready));
    if (count && !out)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_read_events: events is null");
    for (uint32_t i = 0; size == sizeof *out && i < count; i++)
        out[i] = event_at(solver, first + i);
    for (uint32_t i = 0; size != sizeof *out && i < count; i++) {
        const abut_event event = event_at(solver, first + i);
        give_struct((uint8_t *)out + (size_t)i * size, size, &event, sizeof event);
    }
    return ABUT_OK;
}

abut_status abut_read_events(const abut_solver *solver, uint32_t first, abut_event *events, uint32_t size,
                             uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_events(solver, first, events, size, count));
}
