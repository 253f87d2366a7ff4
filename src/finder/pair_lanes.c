// The tests of pairs, and the walk through a tree that finds them. With p and m the offset and the motion of
// one anchor against the other, the gap between the spheres around two shapes is at least
//     |p + t m| - reach_A - reach_B,    at t = clamp(-p · m / m · m, 0, 1)
#include "lanes.h"

// A batch of nodes is tested before any of their children is listed, so that no branch depends on a box.
INLINE uint32_t walk_in(tree_walk *restrict walk, size_t axes)
{
    enum {
        MOST_MET = WALK_BATCH * TREE_WIDTH
    };
    const tree_node *nodes = walk->nodes;
    const wide_mask in_node = mask_of_bits((1U << TREE_WIDTH) - 1);
    size_t found = 0, top = walk->top;
    while (found + MOST_MET <= WALK_FOUND) {
        for (; top < WALK_BATCH && walk->seekers_left; walk->seekers_left--, top++) {
            walk->node[top] = 0;
            walk->seeker[top] = *walk->seekers++;
        }
        if (top == 0)
            break;
        // cppcheck-suppress unassignedVariable ; list_lanes writes it
        uint32_t slot[MOST_MET + MAX_LANES], seeker[MOST_MET + MAX_LANES];
        size_t met = 0;
        for (const size_t end = top > WALK_BATCH ? top - WALK_BATCH : 0; top > end;) {
            const uint32_t node = walk->node[--top];
            const loose_box *box = &walk->boxes[walk->seeker[top]];
            UNROLL
            for (uint32_t child = 0; child < TREE_WIDTH; child += LANES) {
                wide_mask meets = in_node;
                FOR_EACH_AXIS (axis, axes)
                    meets = mask_and(meets, mask_and(wide_at_most(wide_load(nodes[node].lower[axis] + child),
                                                                  wide_splat(box->upper[axis])),
                                                     wide_at_least(wide_load(nodes[node].upper[axis] + child),
                                                                   wide_splat(box->lower[axis]))));
                word_store(seeker + met, word_splat(walk->seeker[top]));
                met += list_lanes(slot + met, node * TREE_WIDTH + child, meets);
            }
        }
        for (size_t i = 0; i < met; i++) {
            const uint32_t link = nodes[slot[i] / TREE_WIDTH].link[slot[i] % TREE_WIDTH];
            walk->node[top] = walk->found[1][found] = link >> TREE_RUN_BITS;
            walk->seeker[top] = walk->found[0][found] = seeker[i];
            found += link & 1;
            top += ~link & 1;
        }
        ASSERT(top < WALK_STACK);
    }
    walk->top = (uint32_t)top;
    return (uint32_t)found;
}

static uint32_t walk_tree(tree_walk *walk, uint32_t axes)
{
    return axes == 2 ? walk_in(walk, 2) : walk_in(walk, 3);
}

// A bundle of a list that has `left` more items. Lanes past its end repeat the last, in `room`.
INLINE const uint32_t *bundle_of(const uint32_t *list, uint32_t left, uint32_t room[LANES])
{
    if (left >= LANES)
        return list;
    for (uint32_t lane = 0; lane < LANES; lane++)
        room[lane] = list[at_most(lane, left - 1)];
    return room;
}

typedef struct wide_side {
    wide_row anchor, lower, upper, motion;
} wide_side;

INLINE wide_side load_side(const finder *finder, const uint32_t index[LANES])
{
    const lane_records boxes = records_at(FLOATS_IN(finder->boxes), index, FLOATS_OF(swept_box));
    const wide_octet front = get_octet(&boxes, 0);
    return (wide_side){row_of(front.first), row_of(front.second),
                       row_of(get(&boxes, FLOAT_AT(swept_box, upper))),
                       row_of(get(&boxes, FLOAT_AT(swept_box, motion)))};
}

// Whether a point of it moves further than its thickness.
INLINE wide_mask is_fast(const wide_side *own, size_t axes)
{
    const wide room = wide_sub(own->lower.w, own->upper.w);
    return wide_greater(dot_rows(&own->motion, &own->motion, axes), wide_mul(room, wide_abs(room)));
}

// Every test gives the same answer with the sides swapped.
INLINE wide_mask test_bundle(const finder *finder, const uint32_t *first, const uint32_t *second, wide margin,
                             pair_test test, wide_mask *overlap, size_t axes)
{
    const wide_side a = load_side(finder, first), b = load_side(finder, second);
    wide_row offset = zero_row(), motion = zero_row();
    wide apart = wide_zero();
    FOR_EACH_AXIS (axis, axes) {
        offset.at[axis] = wide_sub(b.anchor.at[axis], a.anchor.at[axis]);
        motion.at[axis] = wide_sub(b.motion.at[axis], a.motion.at[axis]);
        apart = wide_max(apart,
                         wide_max(wide_add(wide_sub(b.lower.at[axis], a.upper.at[axis]), offset.at[axis]),
                                  wide_sub(wide_sub(a.lower.at[axis], b.upper.at[axis]), offset.at[axis])));
    }
    *overlap = wide_at_most(apart, margin);
    if (test == TEST_OVERLAP)
        return *overlap;

    const wide square = dot_rows(&motion, &motion, axes),
               part = wide_clamp(wide_div_or_zero(wide_neg(dot_rows(&offset, &motion, axes)), square),
                                 wide_zero(), wide_splat(1));
    FOR_EACH_AXIS (axis, axes)
        offset.at[axis] = wide_add_mul(offset.at[axis], part, motion.at[axis]);
    const wide reach = wide_add(wide_add(a.anchor.w, b.anchor.w), margin);
    const wide_mask near =
        mask_and(*overlap, wide_at_most(dot_rows(&offset, &offset, axes), wide_mul(reach, reach)));
    *overlap = mask_or(near, mask_but(*overlap, mask_or(is_fast(&a, axes), is_fast(&b, axes))));
    if (test == TEST_MEETING)
        return *overlap;

    const wide closing = wide_add(wide_sqrt(square), wide_add(a.upper.w, b.upper.w));
    const wide_mask hard =
        wide_greater(wide_mul(wide_max(a.motion.w, b.motion.w), closing), wide_min(a.lower.w, b.lower.w));
    return mask_and(mask_and(near, hard), wide_is_positive(wide_min(a.motion.w, b.motion.w)));
}

INLINE void test_in(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                    uint32_t *overlaps, size_t axes)
{
    const wide margin = wide_splat(box_margin(view->params));
    for (uint32_t word = 0; word < words_for(pairs.count); word++) {
        uint32_t passed = 0, overlapping = 0, room[2][LANES];
        for (uint32_t first = word * PAIRS_A_WORD, end = at_most(first + PAIRS_A_WORD, pairs.count);
             first < end; first += LANES) {
            wide_mask overlap;
            const wide_mask passes = test_bundle(
                view->finder, bundle_of(pairs.side[0] + first, end - first, room[0]),
                bundle_of(pairs.side[1] + first, end - first, room[1]), margin, test, &overlap, axes);
            passed |= (mask_bits(passes) & first_lanes(end - first)) << first % PAIRS_A_WORD;
            overlapping |= (mask_bits(overlap) & first_lanes(end - first)) << first % PAIRS_A_WORD;
        }
        bits[word] = passed;
        if (test == TEST_HIT)
            overlaps[word] = overlapping;
    }
}

INLINE void choose_test(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                        uint32_t *overlaps, size_t axes)
{
    if (test == TEST_OVERLAP)
        test_in(view, pairs, TEST_OVERLAP, bits, overlaps, axes);
    else if (test == TEST_HIT)
        test_in(view, pairs, TEST_HIT, bits, overlaps, axes);
    else
        test_in(view, pairs, TEST_MEETING, bits, overlaps, axes);
}

static void test_pairs(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                       uint32_t *overlaps)
{
    if (is_flat(view))
        choose_test(view, pairs, test, bits, overlaps, 2);
    else
        choose_test(view, pairs, test, bits, overlaps, 3);
}

const finder_kernels KERNEL(abut_finder_kernels) = {KERNEL(abut_bound_proxies), KERNEL(abut_find_strays),
                                                    walk_tree, test_pairs};
