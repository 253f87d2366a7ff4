// A bounding volume hierarchy whose nodes hold the boxes of eight children, which are tested together.
// Cooked shapes store these nodes, so their layout is frozen.
#ifndef ABUT_SHAPES_TREE_H
#define ABUT_SHAPES_TREE_H

#include "base/arena.h"

enum {
    TREE_WIDTH = 8,
    TREE_RUN = 8,      // the most items under one box
    TREE_RUN_BITS = 4, // of a link
    TREE_DEPTH = 24    // the most nodes on a path from the root
};

// A link is (first << TREE_RUN_BITS) + count for a run of items, and (index << TREE_RUN_BITS) for a node,
// which comes later in the array. A child that is not used has the link 0 and a box that overlaps nothing.
typedef struct tree_node {
    float lower[3][TREE_WIDTH], upper[3][TREE_WIDTH]; // z is 0 in 2D
    uint32_t link[TREE_WIDTH];
} tree_node;

// Node 0 is the root. Element i of a run is item order[first + i], or item first + i if there is no order.
typedef struct tree {
    const tree_node *nodes;
    const uint32_t *order;
    uint32_t node_count;
} tree;

typedef struct item_box {
    float lower[3], upper[3];
} item_box;

// Builds a tree in `scratch`, with runs of up to `run` items, which is at most TREE_RUN. It depends on the
// boxes alone.
abut_status abut_build_tree(const item_box *boxes, uint32_t count, uint32_t run, scope *scratch, tree *made);

#endif
