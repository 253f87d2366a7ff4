// What the searches for leaves have in common: a composite as the target, the probe that is tested against
// it, and the list of what is found. The file that includes this defines AXES first, and afterwards the
// tests of leaves that are declared below.
//
// Every test is a lower bound of the distance: the separation along some axes. A probe is put in the middle
// of its sweep, and half of the sweep's length along an axis is taken from the separation along it.
#ifndef ABUT_SHAPES_LEAF_PROBE_H
#define ABUT_SHAPES_LEAF_PROBE_H

#include "base/lanes.h"
#include "base/vector.h"
#include "composite.h"
#include "leaves.h"

enum {
    ITEM_BATCH = 64, // triangles or segments that are listed before they are tested
    ITEM_ROOM = ITEM_BATCH + TREE_WIDTH * TREE_RUN + MAX_LANES
};

// In the query's units.
typedef struct search {
    const leaf_query *query;
    leaf_pair *found;
    uint32_t count, capacity;
    uint32_t most;      // it ends once it has found more
    float allowance[2]; // for a target on each side, the most by which a separation can be too large
} search;

// A composite that is being searched, and the query in its frame and units.
typedef struct target {
    const composite *whole;
    uint32_t first_leaf, side;
    float unit; // the query's length that is 1 here
    float limit;
    transform in_a;          // only its axes are kept
    float sweep[3], turn[3]; // a point of the other side at p moves by sweep + turn × p
} target;

// A shape, or all that is under one box of a tree, in a target's frame.
typedef struct probe {
    const boxed_shape *boxed;
    transform own;
    uint32_t first_leaf;
    transform midway;         // `own` in the middle of the sweep
    float sweep[3];           // half of it
    float stray;              // the most by which turning takes a point of its core off that sweep
    float centre[3], half[3]; // of its swept core, along its own axes
    float lower[3], upper[3]; // of its swept core, along the target's
    float reach;              // the limit, plus its radius and its stray
} probe;

// Each gives or reports a lower bound of the distance along the path, in the target's units. Once that is
// above the limit it need not be improved. The second may overwrite the list, and the bundle after it.
static float gap_between(const target *target, const boxed_shape *leaf, const probe *probe);
static void test_items(search *search, const target *target, const probe *probe, uint32_t *items,
                       uint32_t count);

// May shrink `lower` and `upper` from around the probe's box to around its shape.
static void tighten_probe(probe *probe);

INLINE bool has_enough(const search *search) { return search->count > search->most; }

INLINE void add_found(search *search, leaf_pair pair)
{
    if (search->count < search->capacity)
        search->found[search->count] = pair;
    search->count++;
}

INLINE leaf_pair pair_of(const search *search, const target *target, uint32_t leaf, const probe *probe,
                         float gap)
{
    const uint32_t own = target->first_leaf + leaf;
    return (leaf_pair){
        .leaf = {target->side ? probe->first_leaf : own, target->side ? own : probe->first_leaf},
        .gap = greater(gap * target->unit - search->allowance[target->side], 0),
        .cooked = COOKED_NEITHER};
}

// Reports these lanes of a bundle of items, whose normals are along the probe's axes.
INLINE void report_items(search *search, const target *target, const probe *probe, const uint32_t *items,
                         uint32_t lanes, wide gap, const wide normal[AXES])
{
    const cooked_shape *cooked = &target->whole->cooked;
    float gaps[LANES], normals[AXES][LANES], axes[AXES][3];
    wide_store(gaps, wide_positive_part(wide_sub(wide_times(target->unit, gap),
                                                 wide_splat(search->allowance[target->side]))));
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        turn_vector(AXES, &target->in_a, probe->own.axis[i], axes[i]);
    UNROLL
    for (size_t k = 0; k < AXES; k++) {
        wide sum = wide_times(axes[0][k], normal[0]);
        UNROLL
        for (size_t i = 1; i < AXES; i++)
            sum = wide_add(sum, wide_times(axes[i][k], normal[i]));
        wide_store(normals[k],
                   wide_times((float)NORMAL_STEPS, wide_clamp(sum, wide_splat(-1), wide_splat(1))));
    }
    // Each field is stored by itself: a pair that was put together and then copied would wait for its own
    // stores.
    FOR_EACH_LANE (lane, lanes)
        for (uint32_t back = 0; back < (cooked->two_sided ? 2U : 1U); back++) {
            if (search->count++ >= search->capacity)
                continue;
            leaf_pair *pair = &search->found[search->count - 1];
            pair->leaf[target->side] = target->first_leaf + back * cooked->item_count + items[lane];
            pair->leaf[!target->side] = probe->first_leaf;
            pair->gap = gaps[lane];
            pair->cooked = (uint8_t)target->side;
            UNROLL
            for (size_t k = 0; k < 3; k++)
                pair->normal[k] = (int8_t)(k < AXES ? normals[k % AXES][lane] : 0);
        }
}

INLINE void turn_about(const float turn[3], const float *point, float *moved)
{
    if (AXES == 3) {
        cross(turn, point, moved);
        return;
    }
    moved[0] = -turn[2] * point[1];
    moved[1] = turn[2] * point[0];
}

INLINE void sweep_at(const target *target, const float *point, float *sweep)
{
    turn_about(target->turn, point, sweep);
    UNROLL
    for (uint32_t i = 0; i < AXES; i++)
        sweep[i] += target->sweep[i];
}

// The greatest length of ±edges[0] ± edges[1] ± edges[2].
INLINE float farthest_corner(float edges[3][3])
{
    float square = 0;
    UNROLL
    for (uint32_t i = 0; i < AXES; i++)
        square += dot_in(AXES, edges[i], edges[i]) +
                  (AXES == 3 || i == 0 ? 2 * fabsf(dot_in(AXES, edges[i], edges[(i + 1) % AXES])) : 0);
    return sqrtf(square);
}

// Fills in the path of a probe whose frame is set: all but its boxes.
INLINE void move_probe(const target *target, const float *middle, const float *half, float radius,
                       probe *probe)
{
    const transform *own = &probe->own;
    float swings[3][3];
    transform_point(AXES, own, middle, probe->centre);
    sweep_at(target, probe->centre, probe->sweep);
    probe->midway = *own;
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        probe->sweep[i] /= 2;
        probe->midway.origin[i] += probe->sweep[i];
        probe->centre[i] += probe->sweep[i];
        turn_about(target->turn, own->axis[i], swings[i]);
        UNROLL
        for (uint32_t k = 0; k < AXES; k++)
            swings[i][k] *= half[i];
    }
    probe->stray = own->scale * farthest_corner(swings);
    probe->reach = target->limit + own->scale * radius + probe->stray;
}

// Fills in the rest of a probe whose frame is set.
INLINE void aim_probe(const target *target, const float *middle, const float *half, float radius,
                      probe *probe)
{
    const transform *own = &probe->own;
    float scaled[3];
    move_probe(target, middle, half, radius, probe);
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        scaled[i] = own->scale * half[i];
        probe->half[i] = scaled[i] + fabsf(dot_in(AXES, own->axis[i], probe->sweep));
    }
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        const float row[3] = {fabsf(own->axis[0][i]), fabsf(own->axis[1][i]),
                              AXES == 2 ? 0 : fabsf(own->axis[2][i])};
        const float extent = dot_in(AXES, row, scaled) + fabsf(probe->sweep[i]);
        probe->lower[i] = probe->centre[i] - extent;
        probe->upper[i] = probe->centre[i] + extent;
    }
}

INLINE void aim_at_shape(const target *target, probe *probe)
{
    aim_probe(target, probe->boxed->middle, probe->boxed->half, probe->boxed->radius, probe);
    tighten_probe(probe);
}

// The target for a composite whose frame stands at `own` in the frame of `outer`.
INLINE target enter(const search *search, const target *outer, const shape *whole, const transform *own,
                    uint32_t first_leaf, uint32_t side)
{
    const float sign = side == outer->side ? 1.0f : -1.0f, unit = outer->unit * own->scale;
    target inner = {
        as_composite(whole), first_leaf, side, unit, (search->query->margin + search->allowance[side]) / unit,
        {{{0}}, {0}, 1},     {0},        {0}};
    UNROLL
    for (uint32_t i = 0; i < AXES; i++)
        turn_vector(AXES, &outer->in_a, own->axis[i], inner.in_a.axis[i]);
    float sweep[3];
    sweep_at(outer, own->origin, sweep);
    unturn_vector(AXES, own, sweep, inner.sweep);
    inner.turn[2] = outer->turn[2];
    if (AXES == 3)
        unturn_vector(3, own, outer->turn, inner.turn);
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        inner.sweep[i] *= sign / own->scale;
        inner.turn[i] *= sign;
    }
    return inner;
}

// Starts a search. Gives the target for A's own frame, in which B stands at `b_in_a`.
INLINE target open_search(const leaf_query *query, leaf_pair *found, uint32_t capacity, search *search,
                          transform *b_in_a)
{
    const placement *where = &query->b_in_a;
    *b_in_a = transform_of(AXES, where->position, where->rotation, 1);
    target a = {.unit = 1, .in_a = no_transform(), .turn = {query->turn[0], query->turn[1], query->turn[2]}};
    float size = query->margin, centre[3], swing[3], travel[3];
    turn_about(a.turn, b_in_a->origin, swing);
    UNROLL
    for (uint32_t i = 0; i < AXES; i++) {
        a.sweep[i] = query->sweep[i] - swing[i];
        size += fabsf(where->position[i]) + fabsf(query->sweep[i]);
    }
    transform_point(AXES, b_in_a, query->b->centre, centre);
    sweep_at(&a, centre, travel);
    const float turn = sqrtf(dot(a.turn, a.turn)),
                farthest = sqrtf(dot_in(AXES, travel, travel)) + turn * query->b->reach;
    search->query = query;
    search->found = found;
    search->count = 0;
    search->capacity = capacity;
    search->most = query->any ? 0 : ABUT_MAX_PAIRS;
    search->allowance[0] = (1 + turn) * (rounding_of(query->a) + rounding_of(query->b) + rounding_at(size));
    a.limit = query->margin + search->allowance[0];
    // A probe from A goes the other way along the path of the point of B that is where it is, and not of the
    // point that comes to it.
    search->allowance[1] = search->allowance[0] + turn * (a.limit + farthest);
    if (is_composite(query->a))
        a.whole = as_composite(query->a);
    return a;
}

#endif
