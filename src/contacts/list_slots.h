// The kernels of this module, most of them passes over every contact that pick some out. Each back end has
// its own.
#ifndef ABUT_CONTACTS_LIST_SLOTS_H
#define ABUT_CONTACTS_LIST_SLOTS_H

#include "contacts.h"

struct given_block;

// Each scan lists slots, and gives how many. It needs room for every slot, and may write a bundle beyond.
typedef struct contact_scans {
    // The contacts whose state has `value`, which is not 0, under `mask`.
    uint32_t (*list_by_state)(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots);
    // The contacts that began or stopped touching in the solver, and those that it has not decided on: the
    // sensors, and any other that touched and is no longer solid.
    uint32_t (*list_toggling)(const contacts *contacts, uint32_t *slots);
    // Checks and orients a block of the caller's manifolds; see given_block.h.
    bool (*finish_given)(const struct given_block *block, float *to);
} contact_scans;

#endif
