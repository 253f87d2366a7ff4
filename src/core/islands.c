// Islands of awake bodies, by union and find. An island's root is its lowest row.
#include "state.h"

INLINE uint32_t root_of(uint32_t *island, uint32_t row)
{
    while (island[row] != row) {
        island[row] = island[island[row]];
        row = island[row];
    }
    return row;
}

INLINE void join(bodies *bodies, const uint32_t row[2])
{
    if (!is_awake(bodies->flags.items[row[0]]) || !is_awake(bodies->flags.items[row[1]]))
        return;
    uint32_t *island = bodies->island.items;
    const uint32_t a = root_of(island, row[0]), b = root_of(island, row[1]);
    island[a < b ? b : a] = a < b ? a : b;
}

void abut_find_islands(abut_solver *solver, const uint32_t *slots, size_t stride, uint32_t count)
{
    bodies *bodies = &solver->bodies;
    uint32_t *island = bodies->island.items;
    const uint32_t *flags = bodies->flags.items, rows = bodies->now->count;
    for (uint32_t row = 0; row < rows; row++)
        if (!(flags[row] & BODY_ASLEEP))
            island[row] = row;
    for (size_t i = 0; i < count; i++)
        join(bodies, solver->contacts.head.items[slots[i * stride]].row);
    for (size_t i = 0; solver->tick.sleep && i < solver->pairs.link_count; i++)
        join(bodies, solver->pairs.links.items + 2 * i);
    // Every parent is a lower row, so it has been flattened already.
    for (uint32_t row = 0; row < rows; row++)
        if (is_awake(flags[row]))
            island[row] = island[island[row]];
}
