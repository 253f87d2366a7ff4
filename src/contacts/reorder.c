#include "reorder.h"
#include "state.h"
#include "table.h"

// Follows each cycle of the permutation, so that it needs no second copy of the records.
static void move_contacts(contacts *contacts, uint32_t *source)
{
    float spare_record[MAX_RECORD_FLOATS];
    for (uint32_t start = 1; start < contacts->count; start++) {
        if (source[start] == start)
            continue;
        const contact_parts spare = parts_of(contacts, start);
        memcpy(spare_record, record_of(contacts, start),
               contacts->env->dimension->record_floats * sizeof(float));
        for (uint32_t slot = start, from = source[start]; source[slot] != slot;
             slot = from, from = source[from]) {
            const contact_parts parts = from == start ? spare : parts_of(contacts, from);
            abut_put_parts(contacts, slot, &parts, from == start ? spare_record : record_of(contacts, from));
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
static uint32_t number_listed(const contacts *contacts, const uint32_t *slots, uint32_t count,
                              uint32_t *target, uint32_t next)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slots ? slots[i] : i;
        if (slot < contacts->count && !target[slot] && contacts->head.items[slot].state & CONTACT_LIVE)
            target[slot] = next++;
    }
    return next;
}

abut_status abut_reorder_contacts(contacts *contacts, pairs *pairs, const uint32_t *first,
                                  uint32_t first_count, scope scratch)
{
    const uint32_t count = contacts->count, listed = pairs->last_count + pairs->kept_count;
    uint32_t *target = NULL, *source = NULL;
    TRY(TAKE_ZEROED(&scratch, target, count));
    TRY(TAKE(&scratch, source, count));
    uint32_t live_end = number_listed(contacts, first, first_count, target, 1);
    live_end = number_listed(contacts, pairs->slot.items, listed, target, live_end);
    live_end = number_listed(contacts, NULL, count, target, live_end);
    for (uint32_t slot = 1, next_free = live_end; slot < count; slot++)
        source[target[slot] ? target[slot] : next_free++] = slot;

    move_contacts(contacts, source);
    renumber(pairs->slot.items, listed, target, count);

    contacts->count = live_end;
    abut_fit_table(contacts, pairs->count);
    return ABUT_OK;
}
