// Matches a new manifold's points with the old one's by position, and carries their impulses over.
#include "match.h"
#include "collide/match.h"
#include "collide/paddles.h"

INLINE wide_vec2 anchor_of(const world_manifold2 *world, size_t side, size_t point)
{
    const wide_vec2 base = side ? world->base_b : world->base_a;
    return point ? wide_add2(base, world->span) : base;
}

INLINE wide square_distance(wide_vec2 a, wide_vec2 b) { return wide_dot2(wide_sub2(a, b), wide_sub2(a, b)); }

// How each of the contact's sides has turned since the last tick.
INLINE void load_turns(const collide_view *view, const pair_lanes *lanes, wide_vec2 turn[2])
{
    const wide_mask swapped = mask_of_bits(lanes->swapped);
    const wide_quad first = wide_gather(view->bodies->moved.items, lanes->row[0], MOTION2_FLOATS),
                    second = wide_gather(view->bodies->moved.items, lanes->row[1], MOTION2_FLOATS);
    const wide_vec2 turns[2] = {{first.w, first.z}, {second.w, second.z}};
    turn[0] = wide_select2(swapped, turns[1], turns[0]);
    turn[1] = wide_select2(swapped, turns[0], turns[1]);
}

// A point matches in either body's frame: a box that rides a platform keeps its place on both, and a box
// that slides keeps it on itself.
INLINE void find_costs(const world_manifold2 *world, const world_manifold2 *old, const wide_vec2 turn[2],
                       wide_mask agrees, wide cost[][MAX_POINTS])
{
    UNROLL
    for (size_t from = 0; from < 2; from++) {
        const wide_vec2 on_a = wide_rotate2(turn[0], anchor_of(old, 0, from)),
                        on_b = wide_rotate2(turn[1], anchor_of(old, 1, from));
        UNROLL
        for (size_t point = 0; point < 2; point++) {
            const wide distance = wide_min(square_distance(anchor_of(world, 0, point), on_a),
                                           square_distance(anchor_of(world, 1, point), on_b));
            const wide_mask possible = mask_and(agrees, mask_and(wide_is_point(world->separation[point]),
                                                                 wide_is_point(old->separation[from])));
            cost[point][from] = match_cost(distance, world->feature[point], old->feature[from], possible);
        }
    }
}

// `both` are the lanes that had points and still do.
static wide_quad inherit(const collide_view *view, const pair_lanes *lanes, const world_manifold2 *world,
                         const world_manifold2 *old, wide_mask both, wide_quad old_impulses,
                         manifold_update *update)
{
    const wide in_world = wide_dot2(old->normal, world->normal), enough = wide_splat(AGREEING_NORMALS);
    const wide_mask several = mask_or(wide_is_point(world->separation[1]), wide_is_point(old->separation[1]));
    wide_mask agrees = mask_and(both, wide_greater(in_world, enough));
    wide impulse[2] = {wide_keep(agrees, old_impulses.x), wide_zero()};
    update->matched = word_flag(agrees, 1U << CONTACT_MATCHED_SHIFT);
    // That is all, where one point follows one with the same normal.
    if (mask_any(mask_but(both, mask_but(agrees, several)))) {
        wide_vec2 turn[2];
        wide cost[2][MAX_POINTS];
        load_turns(view, lanes, turn);
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            const wide turned = wide_dot2(wide_rotate2(turn[side], old->normal), world->normal);
            agrees = mask_or(agrees, mask_and(both, wide_greater(turned, enough)));
        }
        find_costs(world, old, turn, agrees, cost);
        impulse[0] = wide_zero();
        update->matched = match_points(cost, 2, 2, (const wide[]){old_impulses.x, old_impulses.y}, impulse);
    }
    // Friction is a world vector, projected on the new tangent.
    return (wide_quad){impulse[0], impulse[1], wide_keep(agrees, wide_mul(in_world, old_impulses.z)),
                       wide_keep(agrees, old_impulses.w)};
}

// A caller's manifold that is all but the resting one is replaced by it, and lends only its separations.
static wide_mask keep_resting(world_manifold2 *world, const world_manifold2 *old,
                              const manifold_update *update)
{
    const wide limit = wide_mul(update->slack, update->slack);
    wide_mask held = mask_and(word_has(update->state, CONTACT_RECYCLED), wide_is_point(world->separation[1]));
    held = mask_and(held, wide_greater(wide_dot2(old->normal, world->normal), wide_splat(HELD_NORMALS)));
    for (size_t i = 0; i < 4; i++)
        held = mask_and(
            held,
            wide_less(square_distance(anchor_of(world, i / 2, i % 2), anchor_of(old, i / 2, i % 2)), limit));
    world->normal = wide_select2(held, old->normal, world->normal);
    world->base_a = wide_select2(held, old->base_a, world->base_a);
    world->base_b = wide_select2(held, old->base_b, world->base_b);
    world->span = wide_select2(held, old->span, world->span);
    return held;
}

INLINE void lead_paddles(const collide_view *view, const pair_lanes *lanes, const manifold_update *update,
                         world_manifold2 *world)
{
    if (!may_have_paddles(view->params, update))
        return;
    const wide zero = wide_zero();
    wide_touch touch = {{world->normal.x, world->normal.y, zero},
                        {{world->base_a.x, world->base_a.y, zero}, {world->base_b.x, world->base_b.y, zero}},
                        least_of(world->separation, 2)};
    KERNEL(abut_lead_paddles)(view, lanes, update, &touch);
    world->base_a = (wide_vec2){touch.anchor[0].x, touch.anchor[0].y};
    world->base_b = (wide_vec2){touch.anchor[1].x, touch.anchor[1].y};
}

void KERNEL(abut2_match)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         const world_manifold2 *made, manifold_update *update)
{
    const wide_mask swapped = mask_of_bits(lanes->swapped), stored = mask_of_bits(update->lanes);
    float sink[RECORD2_FLOATS] = {0};
    const float *each[LANES];
    const lane_records records =
        records_or_sink(view->contacts->record.items, lanes->slot, RECORD2_FLOATS, update->lanes, sink, each);
    const wide_mask had_points = mask_but(stored, word_lacks(update->state, CONTACT_POINTS)),
                    has_points = mask_and(stored, wide_is_point(made->separation[0]));
    world_manifold2 world = *made;
    lead_paddles(view, lanes, update, &world);
    world = unswap2(&world, swapped);
    unswap_extents(update, swapped);

    wide_quad impulses = wide_join2(wide_zero2(), wide_zero2()), drift = impulses;
    if (mask_any(mask_and(had_points, has_points))) {
        const world_manifold2 old = get_manifold2(&records);
        if (lanes->given[0]) {
            const wide_quad drifted = get(&records, AT2(drift));
            update->held = keep_resting(&world, &old, update);
            drift = wide_join2(wide_keep2(update->held, wide_first2(drifted)),
                               wide_keep2(update->held, wide_last2(drifted)));
        }
        impulses = inherit(view, lanes, &world, &old, mask_and(had_points, has_points),
                           get(&records, AT2(impulse)), update);
    }
    // What a manifold lacks is stored as zero, so that a record never depends on the rest of its bundle.
    if (mask_any(mask_or(had_points, has_points))) {
        world = (world_manifold2){wide_keep2(has_points, world.normal),
                                  wide_keep2(has_points, world.base_a),
                                  wide_keep2(has_points, world.base_b),
                                  wide_keep2(has_points, world.span),
                                  {world.separation[0], world.separation[1]},
                                  {kept_feature(world.feature[0], world.separation[0]),
                                   kept_feature(world.feature[1], world.separation[1])},
                                  world.gap};
        put_manifold2(&records, &world);
        put_octet(&records, AT2(impulse), impulses, drift);
    }
    put(&records, AT2(slack),
        (wide_quad){update->slack, wide_keep(has_points, update->closing), update->extent[0],
                    update->extent[1]});
    store_update(view, counts, lanes, update, world.separation, 2);
}
