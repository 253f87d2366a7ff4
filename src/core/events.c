// Begin, end and hit events.
#include "state.h"

abut_status abut_reserve_events(abut_solver *solver, uint32_t more)
{
    return wants(solver, ABUT_REPORT_EVENTS | ABUT_REPORT_HITS)
               ? RESERVE(solver, solver->events.list, (uint64_t)solver->events.count + more)
               : ABUT_OK;
}

void abut_add_event(abut_solver *solver, uint32_t slot, abut_event_kind kind, uint32_t report, float speed)
{
    const uint32_t state = solver->contacts.head.items[slot].state, a = (state & CONTACT_FLIPPED) != 0;
    const contact_key key = abut_contact_key(solver, slot);
    solver->events.list.items[solver->events.count++] = (abut_event){
        key.id[a], key.id[1 - a], key.part[a], key.part[1 - a], kind, (state & CONTACT_SENSOR) != 0,
        report,    speed};
}

// The store pass has judged the contacts that it solved. This judges the rest, and lists all that toggled.
static uint32_t list_toggled(abut_solver *solver, uint32_t *slots)
{
    contact_head *heads = solver->contacts.head.items;
    uint32_t count = 0;
    for (uint32_t slot = 1, end = solver->contacts.count; slot < end; slot++) {
        uint32_t state = heads[slot].state;
        if (!(state &
              (is_solid(state) ? CONTACT_TOGGLED : CONTACT_TOGGLED | CONTACT_TOUCHING | CONTACT_SENSOR)))
            continue;
        const bool overlaps = (state & (CONTACT_SENSOR | CONTACT_OFF)) == CONTACT_SENSOR &&
                              abut_least_separation(solver, slot) < 0;
        if (!is_solid(state) && overlaps != ((state & CONTACT_TOUCHING) != 0))
            heads[slot].state = state ^= CONTACT_TOUCHING | CONTACT_TOGGLED;
        slots[count] = slot;
        count += (state & CONTACT_TOGGLED) != 0;
    }
    return count;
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

static contact_key event_key(const abut_solver *solver, uint32_t index)
{
    const abut_event *event = &solver->events.list.items[index];
    const contact_key given = {{event->id_a, event->id_b}, {event->part_a, event->part_b}};
    const contact_key flipped = {{event->id_b, event->id_a}, {event->part_b, event->part_a}};
    return event->id_a < event->id_b ? given : flipped;
}

static void sort_events(abut_solver *solver)
{
    static const abut_event_kind kinds[] = {ABUT_END, ABUT_BEGIN, ABUT_HIT};
    events *events = &solver->events;
    for (uint32_t k = 0, found = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const uint32_t first = found;
        for (uint32_t i = 0; i < events->count; i++) {
            events->order.items[found] = i;
            found += events->list.items[i].kind == kinds[k];
        }
        abut_sort(solver, event_key, events->order.items + first, found - first, solver->scratch[0].items);
    }
}

abut_status abut_make_events(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    events *events = &solver->events;
    const uint32_t candidates = wants(solver, ABUT_REPORT_HITS) ? solver->schedule.entry_count : 0;
    TRY(RESERVE(solver, solver->scratch[0], (uint64_t)contacts->live + candidates + 1));
    uint32_t *slots = solver->scratch[0].items, hits = 0;
    const uint32_t toggled = contacts->touches_due || (contacts->has_sensors && solver->bodies.stirred)
                                 ? list_toggled(solver, slots)
                                 : 0;
    for (uint32_t i = 0; i < candidates; i++) {
        slots[toggled + hits] = solver->schedule.entries.items[i].slot;
        hits += hit_speed(solver, slots[toggled + hits]) > 0;
    }
    const uint32_t more = (wants(solver, ABUT_REPORT_EVENTS) ? toggled : 0) + hits;
    TRY(abut_reserve_events(solver, more));
    TRY(RESERVE(solver, events->order, events->count + more + 1));
    TRY(RESERVE(solver, solver->scratch[0], (uint64_t)(events->count + more) * SORT_SCRATCH));

    slots = solver->scratch[0].items;
    for (uint32_t i = 0; i < toggled + hits; i++) {
        contact_head *head = &contacts->head.items[slots[i]];
        head->state &= ~(uint32_t)CONTACT_TOGGLED;
        if (i >= toggled)
            abut_add_event(solver, slots[i], ABUT_HIT, head->pair, hit_speed(solver, slots[i]));
        else if (wants(solver, ABUT_REPORT_EVENTS))
            abut_add_event(solver, slots[i], head->state & CONTACT_TOUCHING ? ABUT_BEGIN : ABUT_END,
                           head->pair, 0);
    }
    contacts->touches_due = false;
    sort_events(solver);
    events->ready = events->count;
    return ABUT_OK;
}

abut_status abut_read_events(const abut_solver *solver, uint32_t first, abut_event *out, uint32_t size,
                             uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_events", STAGE_DONE, STAGE_DONE));
    const events *events = &solver->events;
    TRY(abut_check_size(solver, "abut_event", size, sizeof *out));
    TRY(abut_check_range(solver, "events", first, count, events->ready));
    if (count && !out)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_read_events: events is null");
    for (size_t i = 0; i < count; i++)
        abut_give_struct((uint8_t *)out + i * size, size, &events->list.items[events->order.items[first + i]],
                         sizeof *out);
    return ABUT_OK;
}
