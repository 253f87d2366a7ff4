#include "reorder.h"
#include "state.h"
#include "table.h"

// All that a slot holds between ticks.
typedef struct held_contact {
    contact_head head;
    contact_info info;

    contact_extras extras;
    uint64_t word;
    float record[MAX_RECORD_FLOATS];
} held_contact;

// Where one contact's parts are; the optional ones may be null.
typedef struct contact_parts {
    contact_head *head;
    contact_info *info;

    contact_extras *extras;
    uint64_t *word;
    float *record;
} contact_parts;

static contact_parts parts_of(contacts *contacts, uint32_t slot)
{

    return (contact_parts){writable_heads(contacts) + slot, contacts->info.items + slot,

                           contacts->extras.items ? contacts->extras.items + slot : NULL,
                           contacts->word.items ? contacts->word.items + slot : NULL,
                           record_to_fill(contacts, slot)};
}

static void copy_contact(const contacts *contacts, contact_parts to, contact_parts from)
{
    *to.head = *from.head;
    *to.info = *from.info;

    if (to.extras && from.extras)
        *to.extras = *from.extras;
    if (to.word && from.word)
        *to.word = *from.word;
    memcpy(to.record, from.record, contacts->env->dimension->record_floats * sizeof(float));
}

// Follows each cycle of the permutation, so that it needs no second copy of the records.
static void move_contacts(contacts *contacts, uint32_t *source)
{
    held_contact held = {0};
    const contact_parts spare = {&held.head, &held.info, &held.extras, &held.word, held.record};
    for (uint32_t start = 1; start < contacts->count; start++) {
        if (source[start] == start)
            continue;
        copy_contact(contacts, spare, parts_of(contacts, start));
        for (uint32_t slot = start, from = source[start]; source[slot] != slot;
             slot = from, from = source[from]) {
            copy_contact(contacts, parts_of(contacts, slot),
                         from == start ? spare : parts_of(contacts, from));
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
    abut_rebuild_table(contacts);
    return ABUT_OK;
}
