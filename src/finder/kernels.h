// The finder's kernels. Each back end has its own, which serve both dimensions.
#ifndef ABUT_FINDER_KERNELS_H
#define ABUT_FINDER_KERNELS_H

#include "finder.h"

enum {
    PAIRS_A_WORD = 32,
    WALK_BATCH = 16, // nodes that are tested before their children are listed
    WALK_STACK = (FINDER_DEPTH + 1) * WALK_BATCH * TREE_WIDTH,
    WALK_FOUND = 512
};

// A search of a tree by the loose boxes of several proxies, which goes on from call to call.
typedef struct tree_walk {
    const tree_node *nodes;
    const loose_box *boxes;
    const uint32_t *seekers;
    uint32_t seekers_left, top;
    uint32_t node[WALK_STACK], seeker[WALK_STACK];
    uint32_t found[2][WALK_FOUND + MAX_LANES]; // the seekers, and the proxies that they have met
} tree_walk;

typedef enum pair_test {
    TEST_OVERLAP, // of their boxes
    TEST_HIT,     // that too, and they may hit each other hard
    TEST_PASS_ON  // that too, and one may pass a new deflection on to the other
} pair_test;

// Makes the boxes of the listed proxies, and flags those that are unsound. Gives the farthest that a point of
// any moves within the tick.
typedef float bound_kernel(const finder_view *view, const uint32_t *list, uint32_t count);
// Flags those whose loose boxes no longer fit as moved, and gives all that are moved a new one.
typedef void loosen_kernel(const finder_view *view, const uint32_t *list, uint32_t count);
// Keeps in the list those whose shapes are not within their loose boxes, and gives their number and boxes.
typedef uint32_t stray_kernel(const finder_view *view, uint32_t *list, uint32_t count, loose_box *boxes);
// Gives how many pairs it has put in `found`, or 0 once the walk is over.
typedef uint32_t walk_kernel(tree_walk *walk, uint32_t axes);
// Writes a bit for each pair that passes. With TEST_HIT, `overlaps` gets those of TEST_OVERLAP.
typedef void pair_kernel(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                         uint32_t *overlaps);

typedef struct finder_kernels {
    bound_kernel *bound;
    loosen_kernel *loosen;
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
