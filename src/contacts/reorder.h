// Keeps the contacts' slots in the order of the solver's lanes. Prepare and store then stream through memory,
// and the pairs without points lie together. No result depends on a slot, so this is done whenever it pays.
#ifndef ABUT_CONTACTS_REORDER_H
#define ABUT_CONTACTS_REORDER_H

#include "base/arena.h"
#include "contacts.h"

// Between ticks: gives the contacts in `first` the lowest slots, in that order, then the rest in the order of
// their pairs. `first` may hold zeros, and slots that have ended.
abut_status abut_reorder_contacts(contacts *contacts, pairs *pairs, const uint32_t *first,
                                  uint32_t first_count, scope scratch);

#endif
