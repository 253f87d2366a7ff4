// The finder's kernels. Each back end has its own, which serve both dimensions.
#ifndef ABUT_FINDER_KERNELS_H
#define ABUT_FINDER_KERNELS_H

#include "finder.h"

#include <float.h>

#define BOX_ROUNDING (4 * FLT_EPSILON) // of a few sums, over the size of their terms

enum {
    PROXY_BLOCK = 64,
    PAIRS_A_WORD = 32,
    WALK_BATCH = 16, // nodes that are tested before their children are listed
    WALK_STACK = (FINDER_DEPTH + 1) * WALK_BATCH * TREE_WIDTH,
    WALK_FOUND = 512
};

// A body as the kernels take it. 2D is the plane z = 0, and its spin is about z.
typedef struct staged_body {
    float anchor[4], rest[4]; // its position is their sum
    float rotation[4], centre[4];
    float velocity[4], spin[4];
} staged_body;

// The last proxy is repeated to fill a whole bundle.
typedef struct proxy_block {
    uint32_t count, index[PROXY_BLOCK];
    staged_body body[PROXY_BLOCK];
} proxy_block;

// Adds a proxy, as it is when at rest.
INLINE staged_body *stage_proxy(proxy_block *block, uint32_t index, const proxy *own, size_t axes)
{
    staged_body *body = &block->body[block->count];
    block->index[block->count++] = index;
    *body = (staged_body){0};
    for (size_t axis = 0; axis < axes; axis++) {
        body->anchor[axis] = (float)own->position[axis];
        body->rest[axis] = (float)(own->position[axis] - (float)own->position[axis]);
    }
    memcpy(body->rotation, own->rotation, sizeof own->rotation);
    memcpy(body->centre, own->centre, sizeof own->centre);
    return body;
}

static inline void pad_block(proxy_block *block)
{
    for (size_t i = block->count; i < whole_bundles(block->count); i++) {
        block->index[i] = block->index[i - 1];
        block->body[i] = block->body[i - 1];
    }
}

// A search of a tree by the loose boxes of several proxies, which goes on from call to call.
typedef struct tree_walk {
    const tree_node *nodes;
    const loose_box *boxes;
    const uint32_t *seekers;
    uint32_t seekers_left, top;
    uint32_t node[WALK_STACK], seeker[WALK_STACK];
    uint32_t found[2][WALK_FOUND + MAX_LANES]; // the seekers, and the proxies that they have met
} tree_walk;

static inline void start_walk(tree_walk *walk, const proxy_tree *tree, const loose_box *boxes,
                              const uint32_t *seekers, uint32_t count)
{
    walk->nodes = tree->nodes.items;
    walk->boxes = boxes;
    walk->seekers = seekers;
    walk->seekers_left = tree->count ? count : 0;
    walk->top = 0;
}

typedef enum pair_test {
    TEST_OVERLAP, // of their boxes
    TEST_MEETING, // that too, and if either is fast their spheres meet as they move
    TEST_HIT      // that too, and they may hit each other hard
} pair_test;

// Makes the boxes of a block's proxies. Flags those that are unsound, flags as moved those whose loose boxes
// no longer fit, and gives all that are moved a new one. Gives the farthest that a point of any moves.
typedef float bound_kernel(const finder_view *view, const proxy_block *block);
// Lists those whose shapes are not within their loose boxes, with their own boxes, and gives their number.
typedef uint32_t stray_kernel(const finder_view *view, const proxy_block *block, uint32_t *strays,
                              loose_box *boxes);
// Gives how many pairs it has put in `found`, or 0 once the walk is over.
typedef uint32_t walk_kernel(tree_walk *walk, uint32_t axes);
// Writes a bit for each pair that passes. With TEST_HIT, `overlaps` gets those of TEST_MEETING.
typedef void pair_kernel(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                         uint32_t *overlaps);

typedef struct finder_kernels {
    bound_kernel *bound;
    stray_kernel *find_strays;
    walk_kernel *walk;
    pair_kernel *test_pairs;
} finder_kernels;

static inline uint32_t words_for(uint32_t pairs) { return (pairs + PAIRS_A_WORD - 1) / PAIRS_A_WORD; }

static inline uint32_t count_set(const uint32_t *bits, uint32_t count)
{
    uint32_t set = 0;
    for (uint32_t word = 0; word < words_for(count); word++)
        set += count_bits(bits[word]);
    return set;
}

// Visits the index of each bit that is set.
#define FOR_EACH_BIT(index, bits, count)                                                               \
    for (uint32_t index##_word = 0; index##_word < words_for(count); index##_word++)                   \
        for (uint32_t index##_left = (bits)[index##_word], (index) = 0;                                \
             index##_left && ((index) = index##_word * PAIRS_A_WORD + lowest_bit(index##_left), true); \
             index##_left &= index##_left - 1)

#endif
