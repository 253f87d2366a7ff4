// The leaves of composite shapes: which are near another shape, and each as a convex shape of its own.
#ifndef ABUT_SHAPES_LEAVES_H
#define ABUT_SHAPES_LEAVES_H

#include "placement.h"
#include "table.h"

// What is known of any shape, convex or not.
typedef struct shape_outline {
    uint32_t leaf_count, most_surface;
    float centre[3], half[3]; // a box around it, radius included, along the axes of its body
    float thickness;          // of its thinnest solid leaf, or 0 if none is solid
} shape_outline;

shape_outline abut_outline_of(const shape_table *table, const shape *shape);

// Gives the index of an entry that holds a leaf in its body's frame, and the leaf's own surface index. The
// leaf of a convex shape is that shape. An entry is made when first held and shared by all who hold it. It
// lasts until each has let go, even if the handle is destroyed, and its memory then serves another leaf.
abut_status abut_hold_leaf(shape_table *table, uint32_t index, uint32_t leaf, uint32_t *entry,
                           uint32_t *surface);
void abut_let_go(shape_table *table, uint32_t entry);

// Stores a copy of a leaf under a handle of its own.
abut_status abut_store_leaf(shape_table *table, uint32_t index, uint32_t leaf, abut_shape *handle,
                            uint32_t *surface);

// Asks for the leaves of A and B that come within `margin` of each other as B moves by `sweep`.
typedef struct leaf_query {
    const shape *a, *b; // either may be convex
    placement b_in_a;   // between their bodies' frames; its scale is 1
    float sweep[3];     // in A's frame
    float margin;
} leaf_query;

typedef struct leaf_pair {
    uint32_t leaf[2];
    float gap; // 0 or more, and no more than their least distance along the sweep
} leaf_pair;

// Writes up to `capacity` pairs, and gives the number that there are, or any number above ABUT_MAX_PAIRS.
// The pairs and their order depend on the query alone, and are the same on every back end. It leaves out two
// triangles or two segments, and may leave out a leaf that is wholly behind a one-sided one.
typedef uint32_t leaf_search_kernel(const leaf_query *query, leaf_pair *found, uint32_t capacity);

#endif
