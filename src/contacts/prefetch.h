// Prefetching the contacts' records, where they have left the cache. A CPU drops most of a long burst of
// prefetches, so a kernel fetches a bundle's worth by quarters, spread through its work.
#ifndef ABUT_CONTACTS_PREFETCH_H
#define ABUT_CONTACTS_PREFETCH_H

#include "base/lanes.h"
#include "contacts.h"
#include "tuning/speed.h"

enum {
    QUARTERS = 4,
    AHEAD = PREPARE_AHEAD * ((LANES + 7) / 8 * 8) // lanes
};

// Of `count` things, the first of a quarter.
INLINE size_t quarter_of(size_t count, size_t quarter) { return (count * quarter + QUARTERS - 1) / QUARTERS; }

INLINE void fetch_span(const void *start, size_t bytes, size_t quarter)
{
    const size_t lines = (bytes + CACHE_LINE - 1) / CACHE_LINE;
    UNROLL
    for (size_t line = quarter_of(lines, quarter); line < quarter_of(lines, quarter + 1); line++)
        PREFETCH((const uint8_t *)start + line * CACHE_LINE);
}

// The part of a record that a kernel reads, in bytes.
typedef struct record_part {
    size_t stride, first, end;
} record_part;

INLINE void fetch_records(const contacts *contacts, const uint32_t *slot, record_part part, size_t quarter)
{
    UNROLL
    for (size_t lane = quarter_of(LANES, quarter); lane < quarter_of(LANES, quarter + 1); lane++) {
        const uint8_t *record = (const uint8_t *)contacts->record.items + slot[lane] * part.stride;
        UNROLL
        for (size_t at = part.first; at < part.end + CACHE_LINE - 16; at += CACHE_LINE)
            PREFETCH(record + (at < part.end ? at : part.end - 1));
    }
}

// For the contacts some lanes on in a list, of which `left` remain.
INLINE void prefetch_parts(const contacts *contacts, const uint32_t *slot, uint32_t left, record_part part,
                           size_t quarter)
{
    if (left > AHEAD / 2)
        fetch_records(contacts, slot + AHEAD / 2, part, quarter);
}

// The same for whole records. Slots that follow each other are taken to go on doing so, past the list's end
// too.
INLINE void prefetch_whole(const contacts *contacts, const uint32_t *slot, uint32_t left, size_t record_bytes,
                           size_t quarter)
{
    if (slot[LANES - 1] - slot[0] != LANES - 1)
        prefetch_parts(contacts, slot, left, (record_part){record_bytes, 0, record_bytes}, quarter);
    else if (slot[0] + AHEAD + LANES <= contacts->capacity)
        fetch_span((const uint8_t *)contacts->record.items + (slot[0] + AHEAD) * record_bytes,
                   LANES * record_bytes, quarter);
}

#endif
