// A mesh, height field or chain, as read in place from cooked bytes that have been checked.
#ifndef ABUT_SHAPES_COOKED_H
#define ABUT_SHAPES_COOKED_H

#include "placement.h"
#include "tree.h"

typedef enum cooked_kind {
    COOKED_MESH = 0,
    COOKED_HEIGHTS = 1,
    COOKED_CHAIN = 2
} cooked_kind;

// The tree's items are the triangles or segments. Item i is leaf i, and if the shape is two-sided its back is
// leaf item_count + i.
typedef struct cooked_shape {
    cooked_kind kind;
    uint32_t item_count;
    bool two_sided;
    uint32_t most_surface;
    uint32_t digest; // of the bytes
    item_box bounds;
    tree tree;
} cooked_shape;

// `bytes` are aligned to a cache line, and must outlive `shape`. Refuses bytes that are damaged, newer, or of
// another dimension or length unit.
abut_status abut_open_cooked(const environment *env, const uint8_t *bytes, size_t length,
                             cooked_shape *shape);

// Writes an item's corners: 3 of a triangle, or 2 of a segment, with z = 0. False if it collides with
// nothing, as a hole does.
bool abut_cooked_corners(const cooked_shape *shape, uint32_t item, float corners[3][3]);
uint32_t abut_cooked_surface(const cooked_shape *shape, uint32_t item);

#endif
