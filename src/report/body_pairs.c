#include "body_pairs.h"
#include "base/digest.h"
#include "contacts/list_slots.h"

abut_status abut_open_body_pairs(body_pairs *table, const contacts *contacts, uint32_t events, scope *scratch)
{
    uint64_t count = 2;
    while (count < 2 * (uint64_t)events)
        count *= 2;
    table->mask = (uint32_t)(count - 1);
    TRY(TAKE_ZEROED(scratch, table->buckets, count));
    return TAKE(scratch, table->slots, contacts->count);
}

// The pair's bucket, or the empty one that it would take. Its higher id is never 0.
static body_pair *find_pair(const body_pairs *table, uint64_t low, uint64_t high, uint32_t sensor)
{
    for (uint32_t at = (uint32_t)(mix_bits(mix_bits(low) + high) >> 32);; at++) {
        body_pair *pair = &table->buckets[at & table->mask];
        if (pair->id[1] == 0 || (pair->id[0] == low && pair->id[1] == high && pair->sensor == sensor))
            return pair;
    }
}

static body_pair *pair_of_event(body_pairs *table, const abut_event *event)
{
    const uint64_t low = event->id_a < event->id_b ? event->id_a : event->id_b,
                   high = event->id_a ^ event->id_b ^ low;
    body_pair *pair = find_pair(table, low, high, event->sensor);
    pair->id[0] = low;
    pair->id[1] = high;
    pair->sensor = event->sensor;
    return pair;
}

void abut_count_event(body_pairs *table, const abut_event *event)
{
    body_pair *pair = pair_of_event(table, event);
    pair->events[event->kind]++;
    pair->fastest = greater(pair->fastest, event->speed);
}

void abut_count_touches(body_pairs *table, const report_view *view)
{
    const contacts *contacts = view->contacts;
    const uint64_t *id = view->bodies->last->id.items;
    const uint32_t count =
        contacts->scans->list_by_state(contacts, CONTACT_TOUCHING, CONTACT_TOUCHING, table->slots);
    for (uint32_t i = 0; i < count; i++) {
        const contact_head *head = &contacts->head.items[table->slots[i]];
        body_pair *pair =
            find_pair(table, id[head->row[0]], id[head->row[1]], (head->state & CONTACT_SENSOR) != 0);
        pair->touching += pair->id[1] != 0;
    }
}

bool abut_stands_for_pair(body_pairs *table, const abut_event *event)
{
    body_pair *pair = pair_of_event(table, event);
    // An end that is passed over stays counted, so that it also silences the begins of its tick.
    const bool stands = pair->events[event->kind] > 0 &&
                        (event->kind == ABUT_END ? pair->touching == 0
                         : event->kind == ABUT_BEGIN
                             ? pair->touching == pair->events[ABUT_BEGIN] && pair->events[ABUT_END] == 0
                             : event->speed == pair->fastest);
    if (stands)
        pair->events[event->kind] = 0;
    return stands;
}
