// Stores the caller's 2D manifolds that repeat the last tick's; see collide/carry_given.h.
#include "collide/carry_given.h"
#include "collide/match.h"
#include "given.h"
#include "kernels.h"

INLINE wide_mask is_within(wide_vec2 apart, wide square_limit)
{
    return wide_less(wide_dot2(apart, apart), square_limit);
}

// One point always follows one whose normal agrees. Two must be where they were on both bodies.
INLINE wide_mask repeats(const world_manifold2 *world, const world_manifold2 *old, wide slack)
{
    const wide cosine = wide_dot2(old->normal, world->normal), limit = wide_mul(slack, slack);
    const wide_vec2 on_a = wide_sub2(world->base_a, old->base_a),
                    on_b = wide_sub2(world->base_b, old->base_b), stretch = wide_sub2(world->span, old->span);
    const wide_mask both = mask_and(wide_is_point(world->separation[1]), wide_is_point(old->separation[1])),
                    neither = mask_not(
                        mask_or(wide_is_point(world->separation[1]), wide_is_point(old->separation[1])));
    wide_mask stays = mask_and(both, wide_greater(cosine, wide_splat(HELD_NORMALS)));
    stays = mask_and(stays, mask_and(word_equal(world->feature[0], old->feature[0]),
                                     word_equal(world->feature[1], old->feature[1])));
    stays = mask_and(stays, mask_and(is_within(on_a, limit), is_within(wide_add2(on_a, stretch), limit)));
    stays = mask_and(stays, mask_and(is_within(on_b, limit), is_within(wide_add2(on_b, stretch), limit)));
    return mask_or(stays, mask_and(mask_and(neither, wide_is_point(world->separation[0])),
                                   wide_greater(cosine, wide_splat(AGREEING_NORMALS))));
}

// A resting manifold keeps its geometry and its drift, and takes only the new separations. Friction is a
// world vector, so it is projected on a new tangent.
INLINE void store_manifolds(const lane_records *records, const world_manifold2 *world,
                            const world_manifold2 *old, const manifold_update *update)
{
    const wide_mask held = update->held;
    const wide_vec2 normal = wide_select2(held, old->normal, world->normal),
                    span = wide_select2(held, old->span, world->span);
    put(records, AT2(normal), (wide_quad){normal.x, normal.y, world->separation[0], world->separation[1]});
    put(records, AT2(slack),
        (wide_quad){update->slack, update->closing, update->extent[0], update->extent[1]});
    if (mask_all(held))
        return;
    const wide_octet last = get_octet(records, AT2(impulse));
    wide_quad impulses = last.first;
    impulses.z = wide_select(held, impulses.z, wide_mul(wide_dot2(old->normal, normal), impulses.z));
    put_octet(records, AT2(base_a),
              wide_join2(wide_select2(held, old->base_a, world->base_a),
                         wide_select2(held, old->base_b, world->base_b)),
              (wide_quad){span.x, span.y, wide_of_bits(world->feature[0]),
                          wide_of_bits(kept_feature(world->feature[1], world->separation[1]))});
    put_octet(
        records, AT2(impulse), impulses,
        wide_join2(wide_keep2(held, wide_first2(last.second)), wide_keep2(held, wide_last2(last.second))));
}

INLINE uint32_t carry(const collide_view *view, collide_counts *counts, pair_lanes *lanes)
{
    wide value[GIVEN2_FLOATS];
    gather_given_values(lanes->given, GIVEN2_FLOATS, value);
    const wide_mask swapped = orient_lanes(view, value[0], lanes);
    world_manifold2 world = transform_given2(lanes, value, view->bodies->frame.items);
    const wide_quad a = wide_gather(view->bodies->velocity.items, lanes->row[0], MOTION2_FLOATS),
                    b = wide_gather(view->bodies->velocity.items, lanes->row[1], MOTION2_FLOATS);
    manifold_update update;
    wide_sample sample = {.separation = {world.separation[0], world.separation[1]}};
    begin_update(lanes, &update);
    size_by_patch(view, wide_length2(world.span), &update);
    opening2(&world, wide_neg2(relative_motion2(&world, a, b)), wide_sub(a.z, b.z), sample.closing);
    update.closing = fastest_closing(&sample, 2);
    if (lanes->swapped)
        world = unswap2(&world, swapped);

    uint32_t offset[LANES];
    const lane_records all = records_of_slots(view->contacts, lanes->slot, RECORD2_FLOATS, offset);
    const world_manifold2 old = get_manifold2(&all);
    update.lanes &= mask_bits(repeats(&world, &old, update.slack));
    if (!update.lanes)
        return 0;
    update.held = mask_and(word_has(update.state, CONTACT_RECYCLED), wide_is_point(world.separation[1]));
    update.matched = match_all(world.separation, 2);
    if (update.lanes == ALL_LANES) {
        store_manifolds(&all, &world, &old, &update);
    } else {
        float sink[RECORD2_FLOATS] = {0};
        const float *each[LANES];
        const lane_records some = records_or_sink(view->contacts->record.items, lanes->slot, RECORD2_FLOATS,
                                                  update.lanes, sink, each);
        store_manifolds(&some, &world, &old, &update);
    }
    store_update(view, counts, lanes, &update, world.separation, 2);
    return update.lanes;
}

uint32_t KERNEL(abut2_refresh)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                               uint32_t count, uint32_t *due)
{
    return recycle_and_carry(view, counts, slots, count, due, 2, KERNEL(abut2_recycle), carry);
}
