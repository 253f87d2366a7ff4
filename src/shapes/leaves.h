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
// For an entry that is held already.
static inline void hold_again(shape_table *table, uint32_t entry)
{
    table->entries.items[entry].references++;
}
void abut_let_go(shape_table *table, uint32_t entry);

// Stores a copy of a leaf under a handle of its own.
abut_status abut_store_leaf(shape_table *table, uint32_t index, uint32_t leaf, abut_shape *handle,
                            uint32_t *surface);

// Which of two leaves is a triangle or segment of a cooked shape.
typedef enum cooked_side {
    COOKED_A,
    COOKED_B,
    COOKED_NEITHER
} cooked_side;

enum {
    NORMAL_STEPS = 126
};

typedef struct leaf_pair {
    uint32_t leaf[2];
    float gap;        // 0 or more, and no more than their least distance along the path
    uint8_t cooked;   // a cooked_side
    int8_t normal[3]; // of that triangle or segment, in A's frame, with a length of about NORMAL_STEPS
} leaf_pair;

// Asks for the leaves of A and B that come within `margin` of each other, as each point of B moves by
// sweep + turn × (its offset from B's origin). Vectors are in A's frame, and a 2D turn is about z.
typedef struct leaf_query {
    const shape *a, *b; // either may be convex
    placement b_in_a;   // between their bodies' frames; its scale is 1
    float sweep[3], turn[3];
    float margin;
    bool any; // only whether there are any is wanted, so the search may end at the first
    // If not null, only these are tried: what a query found with B at `then`, with no motion.
    const leaf_pair *candidates;
    uint32_t candidate_count;
    placement then;
} leaf_query;

// Writes up to `capacity` pairs, and gives the number that there are, or any number above ABUT_MAX_PAIRS.
// The pairs and their order depend on the query alone, and are the same on every back end. It leaves out two
// triangles or two segments. Candidates keep their order.
typedef uint32_t leaf_search_kernel(const leaf_query *query, leaf_pair *found, uint32_t capacity);

#endif
