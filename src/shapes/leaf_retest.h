// Tries again the leaves that a wider search found a little earlier, which needs no tree. A triangle or
// segment is not even tested while
//     its gap then - the farthest that the probe has moved since, and will move > the margin
#ifndef ABUT_SHAPES_LEAF_RETEST_H
#define ABUT_SHAPES_LEAF_RETEST_H

#include "leaf_probe.h"

// Gives the child that is a leaf or is the cooked shape that has it, or null for a shape that is no compound.
// `own` receives the frame of that child, and `first_leaf` its first leaf.
INLINE const boxed_shape *find_child(const shape *whole, uint32_t leaf, transform *own, uint32_t *first_leaf)
{
    const boxed_shape *boxed = NULL;
    *first_leaf = 0;
    for (; is_composite(whole) && !is_cooked(whole); whole = boxed->shape) {
        const compound_child *child = child_with(as_composite(whole), leaf - *first_leaf);
        if (boxed) {
            const transform outer = *own;
            chain_transforms(AXES, &outer, &child->boxed.own, own);
        } else {
            *own = child->boxed.own;
        }
        boxed = &child->boxed;
        *first_leaf += child->first_leaf;
    }
    return boxed;
}

// A cooked shape, and where the other side's body stands in its frame, now and then.
typedef struct retested {
    target target;
    transform other[2];
} retested;

INLINE void open_retested(const search *search, const target *a, const transform b_in_a[2],
                          const leaf_pair *pair, retested *cooked)
{
    const uint32_t side = pair->cooked;
    const shape *whole = side ? search->query->b : search->query->a;
    transform own = no_transform(), in_a[2];
    uint32_t first_leaf = 0;
    const boxed_shape *child = find_child(whole, pair->leaf[side], &own, &first_leaf);
    for (size_t when = 0; when < 2; when++) {
        if (side) {
            chain_transforms(AXES, &b_in_a[when], &own, &in_a[when]);
            invert_transform(AXES, &in_a[when], &cooked->other[when]);
        } else {
            relative_transform(AXES, &own, &b_in_a[when], &cooked->other[when]);
        }
    }
    cooked->target = enter(search, a, child ? child->shape : whole, side ? &in_a[0] : &own, first_leaf, side);
}

INLINE bool is_item_of(const target *target, const leaf_pair *pair)
{
    return pair->cooked == target->side &&
           pair->leaf[target->side] - target->first_leaf < target->whole->leaf_count;
}

// The farthest that a point of a shape's core is from where it was.
INLINE float farthest_move(const boxed_shape *boxed, const transform *now, const transform *then)
{
    float centre[2][3], edges[3][3];
    transform_point(AXES, now, boxed->middle, centre[0]);
    transform_point(AXES, then, boxed->middle, centre[1]);
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        centre[0][i] -= centre[1][i];
        UNROLL
        for (uint32_t k = 0; k < AXES; k++)
            edges[i][k] = boxed->half[i] * (now->axis[i][k] - then->axis[i][k]);
    }
    return sqrtf(dot_in(AXES, centre[0], centre[0])) + now->scale * farthest_corner(edges);
}

// Takes the candidates from `pair` on that have its probe and its cooked shape. Gives the first of the rest.
INLINE const leaf_pair *retest_probe(search *search, const retested *cooked, const boxed_shape *convex,
                                     const leaf_pair *pair, const leaf_pair *end)
{
    const target *target = &cooked->target;
    const uint32_t side = target->side;
    transform own, then;
    probe probe;
    probe.boxed =
        find_child(side ? search->query->a : search->query->b, pair->leaf[!side], &own, &probe.first_leaf);
    if (!probe.boxed) {
        probe.boxed = convex;
        own = convex->own;
    }
    chain_transforms(AXES, &cooked->other[0], &own, &probe.own);
    chain_transforms(AXES, &cooked->other[1], &own, &then);
    move_probe(target, probe.boxed->middle, probe.boxed->half, probe.boxed->radius, &probe);
    const float moved = farthest_move(probe.boxed, &probe.own, &then) + probe.stray +
                        2 * sqrtf(dot_in(AXES, probe.sweep, probe.sweep)),
                limit = (target->limit + moved) * target->unit + search->allowance[0];

    uint32_t items[ITEM_ROOM], count = 0;
    for (; pair < end && is_item_of(target, pair) && pair->leaf[!side] == probe.first_leaf; pair++) {
        // The back of a triangle is reported with its front.
        items[count] = pair->leaf[side] - target->first_leaf;
        count += (pair->gap <= limit) & (items[count] < target->whole->cooked.item_count);
        if (count == ITEM_BATCH) {
            test_items(search, target, &probe, items, count);
            count = 0;
        }
    }
    if (count)
        test_items(search, target, &probe, items, count);
    return pair;
}

// Two convex leaves are passed as they are: their own contact watches their gap as cheaply.
static void retest_candidates(search *search, const target *a, const transform *b_in_a,
                              void (*box)(const shape *, boxed_shape *))
{
    const leaf_query *query = search->query;
    const transform poses[2] = {*b_in_a, transform_of(AXES, query->then.position, query->then.rotation, 1)};
    boxed_shape convex = {0};
    retested cooked = {0};
    if (!is_composite(query->a) || !is_composite(query->b))
        box(is_composite(query->a) ? query->b : query->a, &convex);
    for (const leaf_pair *pair = query->candidates, *end = pair + query->candidate_count; pair < end;) {
        if (pair->cooked == COOKED_NEITHER) {
            add_found(search, (leaf_pair){.leaf = {pair->leaf[0], pair->leaf[1]}, .cooked = COOKED_NEITHER});
            pair++;
            continue;
        }
        if (!cooked.target.whole || !is_item_of(&cooked.target, pair))
            open_retested(search, a, poses, pair, &cooked);
        pair = retest_probe(search, &cooked, &convex, pair, end);
    }
}

#endif
