// Matches a new manifold's points with the old one's by position, and carries their impulses over.
#include "match.h"

INLINE wide_vec2 anchor_of(const wide_placed2 *placed, size_t side, size_t point)
{
    const wide_vec2 base = side ? placed->base_b : placed->base_a;
    return point ? wide_add2(base, placed->span) : base;
}

INLINE wide square_distance(wide_vec2 a, wide_vec2 b) { return wide_dot2(wide_sub2(a, b), wide_sub2(a, b)); }

// How each of the contact's sides has turned since the last tick.
INLINE void load_turns(const abut_solver *solver, const pair_lanes *lanes, wide_vec2 turn[2])
{
    const wide_mask swapped = mask_of_bits(lanes->swapped);
    const wide_quad first = wide_gather(solver->bodies.moved.items, lanes->row[0], MOTION2_FLOATS),
                    second = wide_gather(solver->bodies.moved.items, lanes->row[1], MOTION2_FLOATS);
    const wide_vec2 turns[2] = {{first.w, first.z}, {second.w, second.z}};
    turn[0] = wide_select2(swapped, turns[1], turns[0]);
    turn[1] = wide_select2(swapped, turns[0], turns[1]);
}

// A point matches in either body's frame: a box that rides a platform keeps its place on both, and a box
// that slides keeps it on itself.
INLINE void find_costs(const wide_placed2 *placed, const wide_placed2 *old, const wide_vec2 turn[2],
                       wide_mask agrees, wide cost[][MAX_POINTS])
{
    UNROLL
    for (size_t from = 0; from < 2; from++) {
        const wide_vec2 on_a = wide_rotate2(turn[0], anchor_of(old, 0, from)),
                        on_b = wide_rotate2(turn[1], anchor_of(old, 1, from));
        UNROLL
        for (size_t point = 0; point < 2; point++) {
            const wide distance = wide_min(square_distance(anchor_of(placed, 0, point), on_a),
                                           square_distance(anchor_of(placed, 1, point), on_b));
            const wide_mask possible = mask_and(agrees, mask_and(wide_is_point(placed->separation[point]),
                                                                 wide_is_point(old->separation[from])));
            cost[point][from] = match_cost(distance, placed->feature[point], old->feature[from], possible);
        }
    }
}

// `both` are the lanes that had points and still do.
static wide_quad inherit(const abut_solver *solver, const pair_lanes *lanes, const wide_placed2 *placed,
                         const wide_placed2 *old, wide_mask both, wide_quad old_impulses, wide_news *news)
{
    const wide in_world = wide_dot2(old->normal, placed->normal), enough = wide_splat(AGREEING_NORMALS);
    const wide_mask several =
        mask_or(wide_is_point(placed->separation[1]), wide_is_point(old->separation[1]));
    wide_mask agrees = mask_and(both, wide_greater(in_world, enough));
    wide impulse[2] = {wide_keep(agrees, old_impulses.x), wide_zero()};
    news->matched = word_flag(agrees, 1U << CONTACT_MATCHED_SHIFT);
    // That is all, where one point follows one with the same normal.
    if (mask_any(mask_but(both, mask_but(agrees, several)))) {
        wide_vec2 turn[2];
        wide cost[2][MAX_POINTS];
        load_turns(solver, lanes, turn);
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            const wide turned = wide_dot2(wide_rotate2(turn[side], old->normal), placed->normal);
            agrees = mask_or(agrees, mask_and(both, wide_greater(turned, enough)));
        }
        find_costs(placed, old, turn, agrees, cost);
        impulse[0] = wide_zero();
        news->matched = match_points(cost, 2, 2, (const wide[]){old_impulses.x, old_impulses.y}, impulse);
    }
    // Friction is a world vector, projected on the new tangent.
    return (wide_quad){impulse[0], impulse[1], wide_keep(agrees, wide_mul(in_world, old_impulses.z)),
                       wide_keep(agrees, old_impulses.w)};
}

// A caller's manifold that is all but the resting one gives way to it, and lends only its separations.
static wide_mask hold(wide_placed2 *placed, const wide_placed2 *old, const wide_news *news)
{
    const wide limit = wide_mul(news->slack, news->slack);
    wide_mask held = mask_and(word_has(news->state, CONTACT_RECYCLED), wide_is_point(placed->separation[1]));
    held = mask_and(held, wide_greater(wide_dot2(old->normal, placed->normal), wide_splat(HELD_NORMALS)));
    for (size_t i = 0; i < 4; i++)
        held = mask_and(
            held,
            wide_less(square_distance(anchor_of(placed, i / 2, i % 2), anchor_of(old, i / 2, i % 2)), limit));
    placed->normal = wide_select2(held, old->normal, placed->normal);
    placed->base_a = wide_select2(held, old->base_a, placed->base_a);
    placed->base_b = wide_select2(held, old->base_b, placed->base_b);
    placed->span = wide_select2(held, old->span, placed->span);
    return held;
}

void KERNEL(abut2_match)(abut_solver *solver, worker *worker, const pair_lanes *lanes,
                         const wide_placed2 *made, wide_news *news)
{
    const wide_mask swapped = mask_of_bits(lanes->swapped), stored = mask_of_bits(news->lanes);
    float sink[RECORD2_FLOATS] = {0};
    const float *each[LANES];
    const lane_records records =
        records_or_sink(solver->contacts.record.items, lanes->slot, RECORD2_FLOATS, news->lanes, sink, each);
    wide_placed2 placed = unswap2(made, swapped);
    unswap_swings(news, swapped);

    const wide_mask had_points = mask_but(stored, word_lacks(news->state, CONTACT_POINTS)),
                    has_points = mask_and(stored, wide_is_point(placed.separation[0]));
    wide_quad impulses = wide_join2(wide_zero2(), wide_zero2()), drift = impulses;
    if (mask_any(mask_and(had_points, has_points))) {
        const wide_placed2 old = get_placed2(&records);
        if (lanes->given[0]) {
            const wide_quad worn = get(&records, AT2(drift));
            news->held = hold(&placed, &old, news);
            drift = wide_join2(wide_keep2(news->held, wide_first2(worn)),
                               wide_keep2(news->held, wide_last2(worn)));
        }
        impulses = inherit(solver, lanes, &placed, &old, mask_and(had_points, has_points),
                           get(&records, AT2(impulse)), news);
    }
    // What a manifold lacks is stored as zero, so that a record never depends on the rest of its bundle.
    if (mask_any(mask_or(had_points, has_points))) {
        placed = (wide_placed2){wide_keep2(has_points, placed.normal),
                                wide_keep2(has_points, placed.base_a),
                                wide_keep2(has_points, placed.base_b),
                                wide_keep2(has_points, placed.span),
                                {placed.separation[0], placed.separation[1]},
                                {kept_feature(placed.feature[0], placed.separation[0]),
                                 kept_feature(placed.feature[1], placed.separation[1])},
                                placed.gap};
        put_placed2(&records, &placed);
        put_octet(&records, AT2(impulse), impulses, drift);
    }
    put(&records, AT2(slack),
        (wide_quad){news->slack, wide_keep(has_points, news->closing), news->swing[0], news->swing[1]});
    publish(solver, &worker->tally, lanes, news, placed.separation, 2);
}
