// Islands of awake bodies, by union and find. An island's root is its lowest row. A sleeper keeps the root
// that it had when it fell asleep, which names the bodies that wake with it.
#ifndef ABUT_BODIES_ISLANDS_H
#define ABUT_BODIES_ISLANDS_H

#include "bodies.h"

INLINE uint32_t root_of(uint32_t *island, uint32_t row)
{
    while (island[row] != row) {
        island[row] = island[island[row]];
        row = island[row];
    }
    return row;
}

INLINE void join_roots(uint32_t *island, uint32_t one, uint32_t other)
{
    const uint32_t a = root_of(island, one), b = root_of(island, other);
    island[a < b ? b : a] = a < b ? a : b;
}

INLINE void join_islands(bodies *bodies, const uint32_t row[2])
{
    if (!is_awake(bodies->flags.items[row[0]]) || !is_awake(bodies->flags.items[row[1]]))
        return;
    join_roots(bodies->island.items, row[0], row[1]);
}

// Before the joins: makes each body that is not asleep an island of its own.
static inline void reset_islands(bodies *bodies)
{
    uint32_t *island = bodies->island.items;
    const uint32_t *flags = bodies->flags.items;
    for (uint32_t row = 0, count = bodies->now->count; row < count; row++)
        if (!(flags[row] & BODY_ASLEEP))
            island[row] = row;
}

// After the joins: points each awake body at its root. A parent is a lower row, so it is flat already.
static inline void flatten_islands(bodies *bodies)
{
    uint32_t *island = bodies->island.items;
    const uint32_t *flags = bodies->flags.items;
    for (uint32_t row = 0, count = bodies->now->count; row < count; row++)
        if (is_awake(flags[row]))
            island[row] = island[island[row]];
}

#endif
