// A walk down a tree, nearest box first. Each box gets a key, which no result within it can be less than: the
// fraction at which a moving box meets it, or its distance from one that stands still.
#ifndef ABUT_QUERIES_WALK_H
#define ABUT_QUERIES_WALK_H

#include "leaf_tests.h"
#include "shapes/composite.h"

enum {
    KEY_ROOM = LANES > TREE_WIDTH ? LANES : TREE_WIDTH
};

// The most entries on the stack of a tree of this depth.
#define WALK_STACK(depth) ((TREE_WIDTH - 1) * (depth) + 1)

INLINE uint32_t item_in_order(const tree *tree, uint32_t at) { return tree->order ? tree->order[at] : at; }

// The box that walks, in the tree's frame.
typedef struct walker {
    bool moves;
    // If it moves, it meets a box along axis i between the fractions (side - front[i]) rate[i] and
    // (other side - rear[i]) rate[i]. Otherwise these are its upper and lower corner.
    float front[3], rear[3], rate[3];
    uint32_t near_at[3], far_at[3]; // the floats of a node at which those sides start
    float scale;                    // from the tree's units to the world's
} walker;

// `path` is null if it stands still.
INLINE void aim_walker(const float centre[3], const float half[3], const float *path, float scale,
                       walker *made)
{
    made->moves = path != NULL;
    made->scale = scale;
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const float along = path ? path[i] : 0, sign = along < 0 ? -1.0f : 1.0f;
        const uint32_t lower = i * TREE_WIDTH, upper = lower + 3 * TREE_WIDTH;
        made->front[i] = centre[i] + sign * half[i];
        made->rear[i] = centre[i] - sign * half[i];
        made->rate[i] = sign / greater(fabsf(along), 1e-30f);
        made->near_at[i] = along < 0 ? upper : lower;
        made->far_at[i] = along < 0 ? lower : upper;
    }
}

// Gives a bit for each of a node's boxes whose key is at most `limit`.
INLINE uint32_t key_boxes(const tree_node *node, const walker *walker, float limit, float keys[KEY_ROOM])
{
    uint32_t within = 0;
    for (uint32_t first = 0; first < TREE_WIDTH; first += LANES) {
        const float *sides = (const float *)node + first;
        wide key = wide_zero(), most = wide_splat(limit);
        UNROLL
        for (uint32_t i = 0; i < 3; i++) {
            const wide ahead = wide_sub(wide_load(sides + walker->near_at[i]), wide_splat(walker->front[i])),
                       through = wide_sub(wide_load(sides + walker->far_at[i]), wide_splat(walker->rear[i]));
            if (walker->moves) {
                key = wide_max(wide_times(walker->rate[i], ahead), key);
                most = wide_min(wide_times(walker->rate[i], through), most);
            } else {
                const wide apart =
                    wide_times(walker->scale, wide_positive_part(wide_max(ahead, wide_neg(through))));
                key = wide_add_mul(key, apart, apart);
            }
        }
        key = walker->moves ? key : wide_sqrt(key);
        wide_store(keys + first, key);
        within |= mask_bits(wide_at_most(key, most)) << first;
    }
    return within & ((1U << TREE_WIDTH) - 1);
}

typedef struct walk_entry {
    uint32_t link;
    float key;
} walk_entry;

// A walk starts with the root alone on its stack, as an entry of zeros.
typedef struct walk {
    const tree_node *nodes;
    walk_entry *stack;
    uint32_t depth;
} walk;

INLINE walk start_walk(const tree *tree, walk_entry *stack)
{
    stack[0] = (walk_entry){0, 0};
    return (walk){tree->nodes, stack, tree->node_count > 0};
}

INLINE void prefetch_node(const tree_node *node)
{
    UNROLL
    for (size_t at = 0; at < sizeof *node; at += CACHE_LINE)
        PREFETCH((const uint8_t *)node + at);
}

// Starts to load what the run from this item on will need.
typedef void prefetch_fn(const void *context, uint32_t first);

INLINE void prefetch_in_tree(const void *context, uint32_t first)
{
    const tree *own = context;
    if (own->order)
        PREFETCH(&own->order[first]);
}

// Gives the link to the next run of items whose key is at most `limit`, or 0 at the end. A walk mostly waits
// for memory, so all that it may come to is asked for at once.
INLINE uint32_t next_run(walk *walk, const walker *walker, float limit, prefetch_fn *prefetch,
                         const void *context)
{
    walk_entry *stack = walk->stack;
    while (walk->depth > 0) {
        const walk_entry top = stack[--walk->depth];
        if (top.key > limit)
            continue;
        if (link_count(top.link))
            return top.link;
        const tree_node *node = &walk->nodes[top.link >> TREE_RUN_BITS];
        const uint32_t base = walk->depth;
        float keys[KEY_ROOM];
        FOR_EACH_LANE (box, key_boxes(node, walker, limit, keys)) {
            const uint32_t link = node->link[box];
            if (!link)
                continue;
            if (link_count(link))
                prefetch(context, link >> TREE_RUN_BITS);
            else
                prefetch_node(&walk->nodes[link >> TREE_RUN_BITS]);
            uint32_t at = walk->depth++;
            for (; at > base && stack[at - 1].key < keys[box]; at--)
                stack[at] = stack[at - 1];
            stack[at] = (walk_entry){link, keys[box]};
        }
    }
    return 0;
}

#endif
