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

// The lower corner of an unused child's box is this far along every axis, and its upper corner as far back.
#define TREE_NOWHERE 1e30f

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
    uint32_t order_count; // the items in the tree, if there is an order
} tree;

typedef struct item_box {
    float lower[3], upper[3];
} item_box;

static inline void set_child(tree_node *node, uint32_t child, const item_box *box, uint32_t link)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->lower[axis][child] = box->lower[axis];
        node->upper[axis][child] = box->upper[axis];
    }
    node->link[child] = link;
}

static inline item_box empty_box(void)
{
    return (item_box){{TREE_NOWHERE, TREE_NOWHERE, TREE_NOWHERE},
                      {-TREE_NOWHERE, -TREE_NOWHERE, -TREE_NOWHERE}};
}

static inline void grow_box(item_box *box, const float lower[3], const float upper[3])
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        box->lower[axis] = box->lower[axis] < lower[axis] ? box->lower[axis] : lower[axis];
        box->upper[axis] = box->upper[axis] > upper[axis] ? box->upper[axis] : upper[axis];
    }
}

// Builds a tree in `scratch`, with runs of up to `run` items, which is at most TREE_RUN. It depends on the
// boxes alone, which are finite. An item with an empty box is left out. There is always a root.
abut_status abut_build_tree(const item_box *boxes, uint32_t count, uint32_t run, scope *scratch, tree *made);

// Refuses a tree from outside unless it is one: no node or item is reached twice, no path is too long, and
// every box lies within `limit` of the origin.
abut_status abut_check_tree(const environment *env, const tree *tree, uint32_t item_count, float limit);

#endif
