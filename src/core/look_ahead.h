// Prefetching the contacts' records and bundles, where they have left the cache.
#ifndef ABUT_CORE_LOOK_AHEAD_H
#define ABUT_CORE_LOOK_AHEAD_H

#include "gather.h"

// Starts fetching the first `bytes` of the record, of the contacts some lanes on.
INLINE void look_ahead(const bundle_run *run, const uint32_t *slot, size_t record_bytes, size_t bytes)
{
    prefetch_records(run->solver->contacts.record.items, slot + LANES_AHEAD, record_bytes, bytes);
    // Slots mostly follow each other, so these few cover the bundle.
    PREFETCH(run->solver->contacts.friction.items + slot[LANES_AHEAD]);
    UNROLL
    for (size_t lane = 0; lane < LANES; lane += CACHE_LINE / sizeof(contact_head))
        PREFETCH(run->solver->contacts.head.items + slot[LANES_AHEAD + lane]);
}

// Starts fetching the lines with two offsets into each record of a list, some lanes on.
INLINE void look_into(const abut_solver *solver, const uint32_t *slot, uint32_t left, size_t record_bytes,
                      size_t first, size_t last)
{
    if (left <= LANES_AHEAD / 2)
        return;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint8_t *record =
            (const uint8_t *)solver->contacts.record.items + slot[LANES_AHEAD / 2 + lane] * record_bytes;
        PREFETCH(record + first);
        if (last != first)
            PREFETCH(record + last);
    }
}

// Starts fetching the records some lanes on in a list of slots, of which `left` remain. Slots that follow
// each other are taken to go on doing so, past the end of the list too.
INLINE void look_along(const abut_solver *solver, const uint32_t *slot, uint32_t left, size_t record_bytes)
{
    const contacts *contacts = &solver->contacts;
    if (slot[LANES - 1] - slot[0] != LANES - 1) {
        if (left > LANES_AHEAD / 2)
            prefetch_records(contacts->record.items, slot + LANES_AHEAD / 2, record_bytes, record_bytes);
    } else if (slot[0] + LANES_AHEAD + LANES <= contacts->capacity) {
        const uint8_t *records =
            (const uint8_t *)contacts->record.items + (slot[0] + LANES_AHEAD) * record_bytes;
        UNROLL
        for (size_t at = 0; at < LANES * record_bytes; at += CACHE_LINE)
            PREFETCH(records + at);
    }
}

// Starts fetching the bundle some lanes on, which prepare is to write. The passes that only stream through
// bundles are faster without this.
INLINE void look_past(const bundle_run *run, size_t index, size_t front_floats, size_t back_floats)
{
    const size_t lane = index * LANES + LANES_AHEAD / 2;
    if (!run->streamed || lane >= (size_t)run->count * LANES)
        return;
    UNROLL
    for (size_t at = 0; at < front_floats * LANES; at += CACHE_LINE / sizeof(float))
        PREFETCH(run->piece[PIECE_FRONT] + lane * front_floats + at);
    UNROLL
    for (size_t at = 0; at < back_floats * LANES; at += CACHE_LINE / sizeof(float))
        PREFETCH(run->piece[PIECE_BACK] + lane * back_floats + at);
}

#endif
