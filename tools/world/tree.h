// A bounding volume hierarchy over some of the boxes of an array.
#ifndef ABUT_TOOLS_TREE_H
#define ABUT_TOOLS_TREE_H

#include <stdbool.h>
#include <stdint.h>

// In 2D both z are 0.
typedef struct bounds {
    double lower[3], upper[3];
} bounds;

// Overlaps nothing, and adds nothing to a union.
#define BOUNDS_EMPTY ((bounds){{1e300, 1e300, 1e300}, {-1e300, -1e300, -1e300}})

// Touching counts. It has no branches, since the answer is hard to predict.
static inline bool bounds_overlap(const bounds *a, const bounds *b)
{
    int overlap = 1;
    for (int axis = 0; axis < 3; axis++)
        overlap &= (a->lower[axis] <= b->upper[axis]) & (b->lower[axis] <= a->upper[axis]);
    return overlap;
}

static inline bool bounds_contain(const bounds *outer, const bounds *inner)
{
    int contain = 1;
    for (int axis = 0; axis < 3; axis++)
        contain &= (outer->lower[axis] <= inner->lower[axis]) & (inner->upper[axis] <= outer->upper[axis]);
    return contain;
}

static inline void bounds_include(bounds *box, const bounds *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->lower[axis] = other->lower[axis] < box->lower[axis] ? other->lower[axis] : box->lower[axis];
        box->upper[axis] = other->upper[axis] > box->upper[axis] ? other->upper[axis] : box->upper[axis];
    }
}

// Nodes are in depth-first order, so a first child follows its parent.
typedef struct tree_node {
    bounds box;
    uint32_t skip;         // the node after this one's subtree
    uint32_t first, count; // a leaf's items; a count of 0 marks an inner node
} tree_node;

// Zero is an empty tree.
typedef struct tree {
    uint32_t *items; // indices of boxes
    tree_node *nodes;
    uint32_t item_count, item_capacity, node_count, node_capacity;
} tree;

void tree_free(tree *hierarchy);

// Takes effect at the next tree_build.
void tree_add(tree *hierarchy, uint32_t item);

void tree_build(tree *hierarchy, const bounds *boxes);

// Follows boxes that have changed, keeping the tree's shape.
void tree_refit(tree *hierarchy, const bounds *boxes);

// Writes the items that overlap `box` to `found`, which has room for all, and gives their number.
uint32_t tree_query(const tree *hierarchy, const bounds *boxes, const bounds *box, uint32_t *found);

#endif
