// Prefetching the contacts' records and bundles, where they have left the cache. A CPU drops most of a long
// burst of prefetches, so a kernel fetches a bundle's worth by quarters, spread through its work.
#ifndef ABUT_CORE_LOOK_AHEAD_H
#define ABUT_CORE_LOOK_AHEAD_H

#include "gather.h"

enum {
    QUARTERS = 4,
    AHEAD = LANES < 8 ? 32 : 4 * LANES // lanes
};
_Static_assert((int)AHEAD <= (int)LANES_AHEAD, "the lanes have room for it");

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
INLINE void look_into(const contacts *contacts, const uint32_t *slot, uint32_t left, record_part part,
                      size_t quarter)
{
    if (left > AHEAD / 2)
        fetch_records(contacts, slot + AHEAD / 2, part, quarter);
}

// The same for whole records. Slots that follow each other are taken to go on doing so, past the list's end
// too.
INLINE void look_along(const contacts *contacts, const uint32_t *slot, uint32_t left, size_t record_bytes,
                       size_t quarter)
{
    if (slot[LANES - 1] - slot[0] != LANES - 1)
        look_into(contacts, slot, left, (record_part){record_bytes, 0, record_bytes}, quarter);
    else if (slot[0] + AHEAD + LANES <= contacts->capacity)
        fetch_span((const uint8_t *)contacts->record.items + (slot[0] + AHEAD) * record_bytes,
                   LANES * record_bytes, quarter);
}

// For the collide kernels: the whole records of the bundle that comes next.
INLINE void fetch_pairs(const abut_solver *solver, const pair_lanes *next, size_t record_bytes,
                        size_t quarter)
{
    fetch_records(&solver->contacts, next->slot, (record_part){record_bytes, 0, record_bytes}, quarter);
}

INLINE void fetch_bundle(const bundle_run *run, size_t lane, size_t front_floats, size_t back_floats,
                         size_t quarter)
{
    fetch_span(run->piece[PIECE_FRONT] + lane * front_floats, front_floats * sizeof(wide), quarter);
    fetch_span(run->piece[PIECE_BACK] + lane * back_floats, back_floats * sizeof(wide), quarter);
}

// For prepare: what it will read of the contacts some lanes on, and the bundle that it will write.
INLINE void look_ahead(const bundle_run *run, size_t index, record_part part, size_t front_floats,
                       size_t back_floats, size_t quarter)
{
    const contacts *contacts = &run->solver->contacts;
    const size_t lane = index * LANES + AHEAD;
    fetch_records(contacts, run->slot + lane, part, quarter);
    // Slots mostly follow each other, so these few cover the bundle.
    if (quarter == 0)
        PREFETCH(contacts->friction.items + run->slot[lane]);
    if (quarter * QUARTERS < LANES)
        PREFETCH(contacts->head.items + run->slot[lane + quarter * QUARTERS]);
    if (run->streamed && lane < (size_t)run->count * LANES)
        fetch_bundle(run, lane, front_floats, back_floats, quarter);
}

#endif
