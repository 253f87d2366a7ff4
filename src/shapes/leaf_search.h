// The search for the leaves of two shapes that are near each other, as both dimensions do it.
//
// A tree is descended in its own frame, by a probe: the oriented box of one convex shape. When both shapes
// are composite, each child of one of them probes the other.
#ifndef ABUT_SHAPES_LEAF_SEARCH_H
#define ABUT_SHAPES_LEAF_SEARCH_H

#include "leaf_retest.h"

enum {
    SEARCH_STACK = (TREE_WIDTH - 1) * TREE_DEPTH + 2
};

// Gives a bit for each of a node's boxes that is within the probe's reach. With s the separations of two
// boxes along the axes of either, their distance is at least |max(s, 0)|.
INLINE uint32_t near_boxes(const tree_node *node, const probe *probe)
{
    const wide most = wide_splat(probe->reach * probe->reach);
    uint32_t near = 0;
    for (uint32_t first = 0; first < TREE_WIDTH; first += LANES) {
        wide lower[AXES], upper[AXES], square = wide_zero();
        UNROLL
        for (uint32_t i = 0; i < AXES; i++) {
            lower[i] = wide_load(node->lower[i] + first);
            upper[i] = wide_load(node->upper[i] + first);
            const wide apart = wide_positive_part(wide_max(wide_sub(lower[i], wide_splat(probe->upper[i])),
                                                           wide_sub(wide_splat(probe->lower[i]), upper[i])));
            square = i ? wide_add_mul(square, apart, apart) : wide_mul(apart, apart);
        }
        const uint32_t aligned = mask_bits(wide_less(square, most)) & ((1U << TREE_WIDTH) - 1);
        if (!aligned)
            continue;

        wide offset[AXES], half[AXES];
        UNROLL
        for (uint32_t i = 0; i < AXES; i++) {
            half[i] = wide_times(0.5f, wide_sub(upper[i], lower[i]));
            offset[i] = wide_add(wide_sub(lower[i], wide_splat(probe->centre[i])), half[i]);
        }
        UNROLL
        for (uint32_t k = 0; k < AXES; k++) {
            const float *axis = probe->own.axis[k];
            wide along = wide_times(axis[0], offset[0]), extent = wide_splat(probe->half[k]);
            UNROLL
            for (uint32_t i = 0; i < AXES; i++) {
                along = i ? wide_add(along, wide_times(axis[i], offset[i])) : along;
                extent = wide_add_mul(extent, wide_abs(wide_splat(axis[i])), half[i]);
            }
            const wide apart = wide_positive_part(wide_sub(wide_abs(along), extent));
            square = k ? wide_add_mul(square, apart, apart) : wide_mul(apart, apart);
        }
        near |= (aligned & mask_bits(wide_less(square, most))) << first;
    }
    return near;
}

INLINE void push_node(const tree *tree, uint32_t node, uint32_t *stack, uint32_t *depth)
{
    stack[(*depth)++] = node;
    UNROLL
    for (size_t at = 0; at < sizeof(tree_node); at += CACHE_LINE)
        PREFETCH((const uint8_t *)&tree->nodes[node] + at);
}

static void descend_cooked(search *search, const target *target, uint32_t start, const probe *probe)
{
    const tree *tree = &target->whole->tree;
    uint32_t stack[SEARCH_STACK], depth = 0, items[ITEM_ROOM], count = 0;
    for (stack[depth++] = start; depth > 0 && !has_enough(search);) {
        const tree_node *node = &tree->nodes[stack[--depth]];
        FOR_EACH_LANE (box, near_boxes(node, probe)) {
            const uint32_t link = node->link[box], first = link >> TREE_RUN_BITS;
            if (!link_count(link) && link)
                push_node(tree, first, stack, &depth);
            else if (tree->order)
                PREFETCH(&tree->order[first]);
            for (uint32_t i = first; i < first + link_count(link); i++)
                items[count++] = i;
        }
        if (count >= ITEM_BATCH || (count > 0 && depth == 0)) {
            for (size_t i = 0; tree->order && i < count; i++)
                items[i] = tree->order[items[i]];
            test_items(search, target, probe, items, count);
            count = 0;
        }
    }
}

// NOLINTBEGIN(misc-no-recursion): each call enters a compound, and they nest at most ABUT_MAX_NESTING deep
static void descend(search *search, const target *target, uint32_t start, const probe *probe);

static void enter_child(search *search, const target *outer, const compound_child *child, const probe *given)
{
    const target inner = enter(search, outer, child->boxed.shape, &child->boxed.own,
                               outer->first_leaf + child->first_leaf, outer->side);
    probe moved;
    moved.boxed = given->boxed;
    moved.first_leaf = given->first_leaf;
    relative_transform(AXES, &child->boxed.own, &given->own, &moved.own);
    aim_at_shape(&inner, &moved);
    descend(search, &inner, 0, &moved);
}

// From the node `start`, with a convex shape.
static void descend(search *search, const target *target, uint32_t start, const probe *probe)
{
    const composite *whole = target->whole;
    if (whole->child_count == 0) {
        descend_cooked(search, target, start, probe);
        return;
    }
    uint32_t stack[SEARCH_STACK], depth = 0;
    for (stack[depth++] = start; depth > 0 && !has_enough(search);) {
        const tree_node *node = &whole->tree.nodes[stack[--depth]];
        FOR_EACH_LANE (box, near_boxes(node, probe)) {
            const uint32_t link = node->link[box], index = link >> TREE_RUN_BITS;
            if (!link_count(link)) {
                stack[depth++] = index;
            } else if (is_composite(whole->children[index].boxed.shape)) {
                enter_child(search, target, &whole->children[index], probe);
            } else {
                const float gap = gap_between(target, &whole->children[index].boxed, probe);
                if (gap <= target->limit)
                    add_found(search, pair_of(search, target, whole->children[index].first_leaf, probe, gap));
            }
        }
    }
}

// Gives the deepest node at or under `start` that holds all that is near one box of another tree, or NONE.
static uint32_t narrow_down(const target *target, uint32_t start, const transform *own, const tree_node *node,
                            uint32_t box)
{
    float middle[3], half[3];
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        middle[i] = (node->lower[i][box] + node->upper[i][box]) / 2;
        half[i] = (node->upper[i][box] - node->lower[i][box]) / 2;
    }
    probe around;
    around.own = *own;
    aim_probe(target, middle, half, 0, &around);
    for (;;) {
        const tree_node *at = &target->whole->tree.nodes[start];
        const uint32_t near = near_boxes(at, &around);
        if (!near)
            return NONE;
        const uint32_t link = at->link[lowest_bit(near)];
        if ((near & (near - 1)) || link_count(link) || !link)
            return start;
        start = link >> TREE_RUN_BITS;
    }
}

static void meet(search *search, const target *first, const shape *other, const transform *own,
                 uint32_t first_leaf);

// Probes a target with each child of a compound that is near it. `own` is the compound's frame in the
// target's, and `reverse` the target's in the compound's.
static void probe_with_children(search *search, const target *probed, const target *compound,
                                const transform *own, const transform *reverse)
{
    const item_box *bounds = &probed->whole->bounds;
    float half[3];
    UNROLL
    for (uint32_t i = 0; i < AXES; i++)
        half[i] = (bounds->upper[i] - bounds->lower[i]) / 2;
    probe around;
    around.own = *reverse;
    aim_probe(compound, probed->whole->base.centre, half, 0, &around);

    uint32_t stack[SEARCH_STACK], starts[SEARCH_STACK], depth = 1;
    stack[0] = starts[0] = 0;
    while (depth > 0 && !has_enough(search)) {
        const tree_node *node = &compound->whole->tree.nodes[stack[--depth]];
        const uint32_t start = starts[depth];
        FOR_EACH_LANE (box, near_boxes(node, &around)) {
            const uint32_t link = node->link[box];
            if (!link_count(link)) {
                stack[depth] = link >> TREE_RUN_BITS;
                starts[depth] = narrow_down(probed, start, own, node, box);
                depth += starts[depth] != NONE;
                continue;
            }
            const compound_child *child = &compound->whole->children[link >> TREE_RUN_BITS];
            probe probe;
            probe.boxed = &child->boxed;
            probe.first_leaf = compound->first_leaf + child->first_leaf;
            chain_transforms(AXES, own, &child->boxed.own, &probe.own);
            if (is_composite(child->boxed.shape)) {
                meet(search, probed, child->boxed.shape, &probe.own, probe.first_leaf);
            } else {
                aim_at_shape(probed, &probe);
                descend(search, probed, start, &probe);
            }
        }
    }
}

// Of two composites, the compound with fewer children probes the other. Two cooked shapes never meet.
static void meet(search *search, const target *first, const shape *other, const transform *own,
                 uint32_t first_leaf)
{
    const target second = enter(search, first, other, own, first_leaf, first->side ^ 1);
    const uint32_t first_count = first->whole->child_count, second_count = second.whole->child_count;
    transform reverse;
    invert_transform(AXES, own, &reverse);
    if (second_count > 0 && (first_count == 0 || second_count <= first_count))
        probe_with_children(search, first, &second, own, &reverse);
    else if (first_count > 0)
        probe_with_children(search, &second, first, &reverse, own);
}
// NOLINTEND(misc-no-recursion)

// `box` is the dimension's function of shape_geometry.
INLINE uint32_t find_leaves(const leaf_query *query, leaf_pair *found, uint32_t capacity,
                            void (*box)(const shape *, boxed_shape *))
{
    search search;
    transform b_in_a;
    const target a = open_search(query, found, capacity, &search, &b_in_a);
    if (query->candidates) {
        retest_candidates(&search, &a, &b_in_a, box);
        return search.count;
    }
    if (is_composite(query->a) && is_composite(query->b)) {
        meet(&search, &a, query->b, &b_in_a, 0);
        return search.count;
    }

    boxed_shape convex;
    probe probe;
    probe.boxed = &convex;
    probe.first_leaf = 0;
    if (is_composite(query->b)) {
        const target b = enter(&search, &a, query->b, &b_in_a, 0, 1);
        box(query->a, &convex);
        relative_transform(AXES, &b_in_a, &convex.own, &probe.own);
        aim_at_shape(&b, &probe);
        descend(&search, &b, 0, &probe);
        return search.count;
    }
    box(query->b, &convex);
    chain_transforms(AXES, &b_in_a, &convex.own, &probe.own);
    aim_at_shape(&a, &probe);
    if (is_composite(query->a)) {
        descend(&search, &a, 0, &probe);
    } else {
        boxed_shape alone;
        box(query->a, &alone);
        const float gap = gap_between(&a, &alone, &probe);
        if (gap <= a.limit)
            add_found(&search, pair_of(&search, &a, 0, &probe, gap));
    }
    return search.count;
}

#endif
