// A tree of boxes that can be edited. A proxy goes where it adds the least, and a full node is split in two
// (Guttman, "R-Trees", 1984), so an edit costs the logarithm of the size and never deepens one path alone.
#ifndef ABUT_FINDER_PROXY_TREE_H
#define ABUT_FINDER_PROXY_TREE_H

#include "world.h"

// A slot is node * TREE_WIDTH + child. The functions keep each proxy's slot in `slots`.
typedef struct proxy_tree {
    ARRAY(tree_node) nodes;
    ARRAY(uint32_t) parent; // by node: its slot; in a free one, the next free one or 0
    uint32_t node_count, first_free;
    uint32_t count; // of proxies
    uint32_t depth; // no path is longer
    uint64_t moves; // since it was built
    float built_exposure;
} proxy_tree;

// Its fourth floats mean nothing.
typedef struct loose_box {
    float lower[4], upper[4];
} loose_box;

static inline bool is_proxy_link(uint32_t link) { return link & 1; }

// The tree's depth must be below FINDER_DEPTH.
abut_status abut_insert_proxy(const environment *env, proxy_tree *tree, uint32_t *slots, uint32_t index,
                              const loose_box *box);

// These two refit the nodes above the slot only if asked to.
void abut_remove_proxy(proxy_tree *tree, uint32_t slot, bool refit);
void abut_move_proxy(proxy_tree *tree, uint32_t slot, const loose_box *box, bool refit);

// Grows the boxes of a slot and of those above it, until they hold this one too.
void abut_widen_proxy(proxy_tree *tree, uint32_t slot, const loose_box *box);

loose_box abut_box_in_tree(const proxy_tree *tree, uint32_t slot);

static inline void empty_tree(proxy_tree *tree)
{
    tree->moves = tree->count = tree->node_count = tree->first_free = tree->depth = 0;
}

// Refits every node. False if the tree has become slow enough to build again.
bool abut_refit_tree(proxy_tree *tree);

// Builds the tree again, of its own proxies and the `added` ones. If this fails, the tree is as it was.
abut_status abut_rebuild_tree(const environment *env, proxy_tree *tree, uint32_t *slots,
                              const loose_box *boxes, const uint32_t *added, uint32_t added_count,
                              scope scratch);

#endif
