// Lists from flags, with no branch on a flag. The flags are found in a loop of their own, since a load that
// follows a store to an unknown address may have to wait for it.
#ifndef ABUT_BASE_FLAGGED_H
#define ABUT_BASE_FLAGGED_H

#include "compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// A byte for each of up to 8 flags.
INLINE uint64_t load_flags(const bool *flags, size_t count)
{
    _Static_assert(sizeof(bool) == 1, "flags are read 8 at a time");
    uint64_t bytes = 0;
    if (count >= 8)
        memcpy(&bytes, flags, 8);
    for (size_t i = 0; count < 8 && i < count; i++)
        bytes |= (uint64_t)flags[i] << 8 * i;
    return bytes;
}

// Lists the indices of the flags that are set, and gives how many. The list has room for `count`, rounded up
// to a multiple of 8.
INLINE size_t list_flagged(uint32_t *list, const bool *flags, size_t count)
{
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 8) {
        const uint64_t bytes = load_flags(flags + first, count - first);
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            list[listed] = (uint32_t)(first + i);
            listed += bytes >> 8 * i & 1;
        }
    }
    return listed;
}

// Keeps the items whose flags are set, and gives how many.
INLINE size_t keep_flagged(uint32_t *list, const bool *flags, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        list[kept] = list[i];
        kept += flags[i];
    }
    return kept;
}

#endif
