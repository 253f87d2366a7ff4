// Prefetching the contacts' records and bundles, where they have left the cache.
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

// Starts fetching the records of the consecutive slots some lanes on, which the CPU would do too late.
INLINE void look_along(const abut_solver *solver, uint32_t slot, size_t record_bytes)
{
    if (slot + LANES_AHEAD + LANES > solver->contacts.capacity)
        return;
    const uint8_t *records =
        (const uint8_t *)solver->contacts.record.items + (slot + LANES_AHEAD) * record_bytes;
    UNROLL
    for (size_t at = 0; at < LANES * record_bytes; at += CACHE_LINE)
        PREFETCH(records + at);
}

// Starts fetching the first `bytes` of the bundle some lanes on. A pass reads a bundle's fields out of order,
// so the CPU does not see a stream in it.
INLINE void look_past(const bundle_run *run, size_t index, size_t bundle_bytes, size_t bytes)
{
    if (!run->streamed || index + LANES_AHEAD / LANES >= run->count)
        return;
    const uint8_t *bundle = run->bundles + (index + LANES_AHEAD / LANES) * bundle_bytes;
    UNROLL
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        PREFETCH(bundle + at);
}

#endif
