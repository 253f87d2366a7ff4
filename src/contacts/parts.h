// All that a contact holds between ticks, for copying it whole.
#ifndef ABUT_CONTACTS_PARTS_H
#define ABUT_CONTACTS_PARTS_H

#include "contacts.h"

// Everything but its record, whose size depends on the dimension.
typedef struct contact_parts {
    contact_head head;
    contact_info info;
    contact_extras extras;
    contact_sleep sleep;
    uint64_t word;
} contact_parts;

// Those that the table has no array for are 0.
static inline contact_parts parts_of(const contacts *contacts, uint32_t slot)
{
    contact_parts parts = {.head = contacts->head.items[slot], .info = contacts->info.items[slot]};
    if (parts.head.state & CONTACT_HAS_EXTRAS)
        parts.extras = contacts->extras.items[slot];
    if (contacts->sleep.items)
        parts.sleep = contacts->sleep.items[slot];
    if (contacts->word.items)
        parts.word = contacts->word.items[slot];
    return parts;
}

#endif
