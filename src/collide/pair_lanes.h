// Gathers and prefetches for a bundle of pairs.
#ifndef ABUT_COLLIDE_PAIR_LANES_H
#define ABUT_COLLIDE_PAIR_LANES_H

#include "contacts/prefetch.h"
#include "contacts/state_lanes.h"
#include "kernels.h"
#include "shapes/clip_lanes.h"

INLINE wide_quad gather_given(const pair_lanes *lanes, size_t offset)
{
    const float *from[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        from[i] = (const float *)lanes->given[i];
    return wide_gather_each(from, offset);
}

// For the collide kernels: the whole records of the bundle that comes next.
INLINE void fetch_pairs(const collide_view *view, const pair_lanes *next, size_t record_bytes, size_t quarter)
{
    fetch_records(view->contacts, next->slot, (record_part){record_bytes, 0, record_bytes}, quarter);
}

#endif
