// The submitted pairs that hold composite shapes, and the pairs of leaves that follow them in the list.
#ifndef ABUT_CONTACTS_LEAF_PAIRS_H
#define ABUT_CONTACTS_LEAF_PAIRS_H

#include "shapes/leaves.h"
#include "surfaces.h"

static inline bool names_composite(const shape_table *shapes, abut_shape handle)
{
    return entry_of(shapes, handle)->kind == COMPOSITE_KIND;
}

// Checks the composite pairs of a block that has just been taken, and lists those whose leaves have surfaces.
// Raises `named` to the number of the caller's surfaces that their leaves may name.
abut_status abut_list_composites(pairs *pairs, const shape_table *shapes, const abut_pairs *from, span block,
                                 uint32_t *named);
// At the end of a call: copies those surfaces, since the leaves are found only later.
abut_status abut_copy_palette(pairs *pairs, const abut_pairs *from, uint32_t named);

// A composite pair and the pairs of its leaves.
typedef struct leaf_range {
    uint32_t pair, first, count;
} leaf_range;

// Of the composite pair that a submitted pair is, or that a pair of leaves is one of. Otherwise `pair` is
// NONE.
leaf_range abut_leaves_of(const pairs *pairs, uint32_t pair);
// In a list that is in the order submitted. Null if it is not there.
const composite_pair *abut_find_composite(const composite_pair *list, uint32_t count, uint32_t pair);

// Two leaves that are held as shapes. The first entry is NONE while they are not.
typedef struct held_leaves {
    uint32_t entry[2], surface[2];
} held_leaves;

// Some elements of two arrays.
typedef struct leaf_list {
    const leaf_pair *pairs;
    held_leaves *held;
    const uint32_t *indices; // null for the first `count`
    uint32_t count;
} leaf_list;

static inline size_t listed_index(const leaf_list *list, size_t i)
{
    return list->indices ? list->indices[i] : i;
}

// Makes room for `count` pairs of leaves from first_searched on, and drops those that the list has there.
abut_status abut_open_leaf_pairs(pairs *pairs, uint64_t count);
// Appends those of one composite pair. With `swapped` their first side is the pair's B.
abut_status abut_append_leaf_pairs(pairs *pairs, mixer *mixer, uint32_t composite, const leaf_list *leaves,
                                   bool swapped);

// For a list that repeats the last one: takes the last tick's pairs of leaves again, where they stand.
static inline void repeat_leaf_pairs(pairs *pairs, uint32_t composite, uint32_t count)
{
    pairs->composites.items[composite].first_leaf_pair = pairs->count;
    pairs->composites.items[composite].leaf_pair_count = count;
    pairs->count += count;
    pairs->surface_count = pairs->all_surfaces;
}

#endif
