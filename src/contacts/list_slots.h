// The passes over every contact that pick some out. Each back end has its own.
#ifndef ABUT_CONTACTS_LIST_SLOTS_H
#define ABUT_CONTACTS_LIST_SLOTS_H

#include "contacts.h"

// Each lists slots, and gives how many. It needs room for that many, and may write a bundle beyond.
typedef struct contact_scans {
    // The contacts whose state has `value`, which is not 0, under `mask`.
    uint32_t (*list_by_state)(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots);
    // The contacts that began or stopped touching. The solver has decided that for those that it solved, and
    // this decides it for sensors and the rest.
    uint32_t (*list_toggled)(contacts *contacts, uint32_t *slots);
} contact_scans;

#endif
