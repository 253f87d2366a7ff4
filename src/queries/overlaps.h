// Puts overlaps in order within the caller's array, with no memory of its own.
#ifndef ABUT_QUERIES_OVERLAPS_H
#define ABUT_QUERIES_OVERLAPS_H

#include "abut/queries.h"

typedef struct overlap_list {
    uint8_t *items;
    uint32_t size, capacity; // of an item in bytes, and of the array in items
    uint32_t count;          // in the array
    uint32_t found;          // which may be more
    uint32_t region, first;  // the latest region, and where its items start
} overlap_list;

// Regions come in their order, and their bodies in any.
void abut_list_overlap(overlap_list *list, abut_overlap added);
// Sorts the latest region's items.
void abut_close_region(overlap_list *list);

#endif
