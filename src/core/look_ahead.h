// Prepare visits the contacts colour by colour, an order that no CPU can foresee.
#ifndef ABUT_CORE_LOOK_AHEAD_H
#define ABUT_CORE_LOOK_AHEAD_H

#include "gather.h"

// Starts fetching the material, and the first `bytes` of the record, of the contacts some lanes on.
INLINE void look_ahead(const bundle_run *run, const uint32_t *slot, size_t record_bytes, size_t bytes)
{
    const contacts *contacts = &run->solver->contacts;
    prefetch_records(contacts->record.items, slot + LANES_AHEAD, record_bytes, bytes);
    prefetch_records(&contacts->link.items->material, slot + LANES_AHEAD, sizeof(contact_link),
                     sizeof(float));
}

#endif
