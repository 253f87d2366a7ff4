// Stores the caller's 3D manifolds that repeat the last tick's; see collide/carry_given.h.
#include "collide/carry_given.h"
#include "collide/match.h"
#include "given.h"
#include "kernels.h"

// Whether the normal, and every point on both bodies, is where it was.
INLINE wide_mask stays(const world_manifold3 *world, const world_manifold3 *old, wide cosine, wide slack)
{
    const wide limit = wide_mul(slack, slack);
    const wide_vec3 on_a = wide_sub3(world->base_a, old->base_a),
                    on_b = wide_sub3(world->base_b, old->base_b);
    wide_mask same = wide_greater(cosine, wide_splat(HELD_NORMALS));
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        const wide_vec3 stretch = wide_sub3(world->offset[i], old->offset[i]), a = wide_add3(on_a, stretch),
                        b = wide_add3(on_b, stretch);
        const wide_mask present = wide_is_point(world->separation[i]),
                        was = wide_is_point(old->separation[i]),
                        alike = mask_and(word_equal(world->feature[i], old->feature[i]),
                                         wide_less(wide_max(wide_dot3(a, a), wide_dot3(b, b)), limit));
        same =
            mask_and(same, mask_or(mask_and(mask_and(present, was), alike), mask_not(mask_or(present, was))));
    }
    return same;
}

// A resting manifold keeps its geometry and its drift, and takes only the new separations. The warm start
// stays as it is, since friction is a world vector.
INLINE void store_manifolds(const lane_records *records, world_manifold3 *world, const world_manifold3 *old,
                            const manifold_update *update)
{
    const wide_mask held = update->held;
    const wide_octet drifted = get_octet(records, AT3(drift));
    world->normal = wide_select3(held, old->normal, world->normal);
    world->base_a = wide_select3(held, old->base_a, world->base_a);
    world->base_b = wide_select3(held, old->base_b, world->base_b);
    UNROLL
    for (size_t i = 1; i < 4; i++) {
        world->offset[i] = wide_select3(held, old->offset[i], world->offset[i]);
        world->feature[i] = kept_feature(world->feature[i], world->separation[i]);
    }
    put_manifold3(records, world, update->extent[0], update->extent[1]);
    put_octet(records, AT3(drift), wide_join3(wide_keep3(held, wide_first3(drifted.first)), update->slack),
              wide_join3(wide_keep3(held, wide_first3(drifted.second)), update->closing));
    if (mask_all(held))
        return;
    const wide_quad turn = get(records, AT3(turn_b));
    put(records, AT3(turn_b), wide_join3(wide_keep3(held, wide_first3(turn)), turn.w));
}

INLINE uint32_t carry(const collide_view *view, collide_counts *counts, pair_lanes *lanes)
{
    wide value[GIVEN3_FLOATS], extent[2];
    world_manifold3 world, old;
    gather_given_values(lanes->given, GIVEN3_FLOATS, value);
    const wide_mask swapped = orient_lanes(view, value[0], lanes);
    transform_given3(lanes, value, view->bodies->frame.items, &world);
    const wide_motion3 a = gather_motion3(view->bodies->velocity.items, lanes->row[0], MOTION3_FLOATS),
                       b = gather_motion3(view->bodies->velocity.items, lanes->row[1], MOTION3_FLOATS);
    manifold_update update;
    wide_sample sample = {
        .separation = {world.separation[0], world.separation[1], world.separation[2], world.separation[3]}};
    begin_update(lanes, &update);
    size_by_patch(view, wide_max(wide_length3(world.offset[1]), wide_length3(world.offset[2])), &update);
    opening3(&world, wide_neg3(relative_motion3(&world, a, b)), wide_sub3(a.angular, b.angular),
             sample.closing);

    update.closing = fastest_closing(&sample, 4);
    if (lanes->swapped)
        unswap3(&world, swapped);

    uint32_t offset[LANES];
    const lane_records all = records_of_slots(view->contacts, lanes->slot, RECORD3_FLOATS, offset);
    get_manifold3(&all, 4, &old, extent);
    // One point always follows one whose normal agrees.
    const wide cosine = wide_dot3(old.normal, world.normal);
    const wide_mask in_place = stays(&world, &old, cosine, update.slack),
                    single = mask_but(
                        wide_is_point(world.separation[0]),
                        mask_or(wide_is_point(world.separation[1]), wide_is_point(old.separation[1])));
    update.lanes &=
        mask_bits(mask_or(in_place, mask_and(single, wide_greater(cosine, wide_splat(AGREEING_NORMALS)))));
    if (!update.lanes)
        return 0;
    update.held = mask_and(in_place, word_has(update.state, CONTACT_RECYCLED));
    update.matched = match_all(world.separation, 4);
    float sink[RECORD3_FLOATS] = {0};
    const float *each[LANES];
    const lane_records records =
        records_or_sink(view->contacts->record.items, lanes->slot, RECORD3_FLOATS, update.lanes, sink, each);
    store_manifolds(&records, &world, &old, &update);
    store_update(view, counts, lanes, &update, world.separation, 4);
    return update.lanes;
}

uint32_t KERNEL(abut3_refresh)(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                               uint32_t count, uint32_t *due)
{
    return recycle_and_carry(view, counts, slots, count, due, 3, KERNEL(abut3_recycle), carry);
}
