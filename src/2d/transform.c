// Puts manifolds into the world's axes: clipped ones, and the caller's local and world ones.
#include "kernels.h"
#include "manifold.h"

// From the origin of A's body to a point on B, less a point on A. Large parts cancel first.
INLINE wide_vec2 across(const pair_lanes *lanes, wide_vec2 on_a, wide_vec2 on_b)
{
    const wide_vec2 high = {wide_load(lanes->high), wide_load(lanes->high + LANES)};
    const wide_vec2 low = {wide_load(lanes->low), wide_load(lanes->low + LANES)};
    const wide_mask a_longer = wide_greater(wide_dot2(on_a, on_a), wide_dot2(on_b, on_b));
    const wide_vec2 minus_a = wide_neg2(on_a);
    return wide_add2(wide_add2(high, wide_select2(a_longer, minus_a, on_b)),
                     wide_add2(low, wide_select2(a_longer, on_b, minus_a)));
}

void KERNEL(abut2_pose_shapes)(const pair_lanes *lanes, const float *frames, wide_poses2 *poses)
{
    const wide_quad a = wide_gather(frames, lanes->row[0], MOTION2_FLOATS),
                    b = wide_gather(frames, lanes->row[1], MOTION2_FLOATS);
    const wide_vec2 centre_a = wide_rotate2(wide_first2(a), wide_first2(gather_shapes(lanes->shape[0], 0)));
    const wide_vec2 centre_b = wide_rotate2(wide_first2(b), wide_first2(gather_shapes(lanes->shape[1], 0)));
    *poses = (wide_poses2){wide_first2(a), wide_first2(b), wide_sub2(centre_a, wide_last2(a)),
                           wide_sub2(centre_b, wide_last2(b)), across(lanes, centre_a, centre_b)};
}

void KERNEL(abut2_clip_posed)(const pair_lanes *lanes, const wide_poses2 *poses, const wide *margin,
                              float slop, world_manifold2 *world)
{
    const wide_vec2 rotation = poses->rotation_a;
    const wide_vec2 world_x = {wide_negate_if(mask_of_bits(lanes->swapped), wide_splat(1)), wide_zero()};
    wide_pair2 pair;
    memcpy(pair.a, lanes->shape[0], sizeof pair.a);
    memcpy(pair.b, lanes->shape[1], sizeof pair.b);
    pair.b_in_a =
        (wide_pose2){wide_unrotate2(rotation, poses->between), wide_unrotate2(rotation, poses->rotation_b)};
    pair.margin = *margin;
    pair.tie = wide_unrotate2(rotation, world_x);
    pair.slop = slop;
    wide_manifold2 manifold;
    KERNEL(abut2_clip)(&pair, &manifold);

    const wide_vec2 first = wide_rotate2(rotation, manifold.point[0]);
    const wide_vec2 span = wide_rotate2(rotation, wide_sub2(manifold.point[1], manifold.point[0]));
    *world = (world_manifold2){wide_rotate2(rotation, manifold.normal),
                               wide_add2(poses->arm_a, first),
                               wide_add2(poses->arm_b, wide_sub2(first, poses->between)),
                               wide_keep2(wide_is_point(manifold.separation[1]), span),
                               {manifold.separation[0], manifold.separation[1]},
                               {manifold.feature[0], manifold.feature[1]},
                               manifold.gap};
}

// Each clip point gives one point on each skin, and the contact is midway between them.
static void transform_local(const pair_lanes *lanes, wide_vec2 rotation_a, wide_vec2 rotation_b,
                            world_manifold2 *world)
{
    const wide_quad face = gather_given(lanes, FLOAT_AT(given_manifold, normal));
    const wide_quad radii = gather_given(lanes, FLOAT_AT(given_manifold, other));
    const wide_vec2 reference = wide_rotate2(rotation_a, world->base_a);
    wide_vec2 on_b[2];
    for (size_t i = 0; i < 2; i++) {
        const wide_quad point = gather_given(lanes, FLOAT_AT(given_manifold, points) + 4 * i);
        const wide_vec2 clip_point = wide_rotate2(rotation_b, wide_first2(point));
        const wide_vec2 apart = across(lanes, reference, clip_point);
        if (i == 0) {
            const wide_vec2 joining = wide_select2(wide_greater(wide_dot2(apart, apart), wide_splat(1e-30f)),
                                                   wide_unit2(apart), wide_first2(face));
            const wide_mask circles = word_equal(word_of_bits(face.w), word_splat(GIVEN_CIRCLES));
            world->normal = wide_select2(circles, joining, wide_rotate2(rotation_a, wide_first2(face)));
        }
        const wide separation = wide_sub(wide_dot2(apart, world->normal), wide_add(radii.x, radii.y));
        const wide back = wide_add(radii.y, wide_times(0.5f, separation));
        world->separation[i] = wide_select(wide_is_point(point.w), separation, point.w);
        on_b[i] = wide_sub_scaled2(clip_point, back, world->normal);
        if (i == 0)
            world->base_a = wide_add2(reference, wide_sub_scaled2(apart, back, world->normal));
    }
    world->base_b = on_b[0];
    world->span = wide_keep2(wide_is_point(world->separation[1]), wide_sub2(on_b[1], on_b[0]));
}

static void take_world(const pair_lanes *lanes, world_manifold2 *world)
{
    const wide_quad second = gather_given(lanes, FLOAT_AT(given_manifold, points[1]));
    world->normal = wide_first2(gather_given(lanes, FLOAT_AT(given_manifold, normal)));
    world->base_b = wide_first2(gather_given(lanes, FLOAT_AT(given_manifold, other)));
    world->span = wide_first2(second);
    world->separation[0] = gather_given(lanes, FLOAT_AT(given_manifold, points[0])).w;
    world->separation[1] = second.w;
}

void KERNEL(abut2_transform)(const pair_lanes *lanes, const float *frames, world_manifold2 *world)
{
    const wide_quad a = wide_gather(frames, lanes->row[0], MOTION2_FLOATS),
                    b = wide_gather(frames, lanes->row[1], MOTION2_FLOATS);
    const wide_quad features = gather_given(lanes, FLOAT_AT(given_manifold, feature));
    world->base_a = wide_first2(gather_given(lanes, FLOAT_AT(given_manifold, point)));
    if (lanes->given[0]->kind == GIVEN_WORLD)
        take_world(lanes, world);
    else
        transform_local(lanes, wide_first2(a), wide_first2(b), world);
    world->base_a = wide_sub2(world->base_a, wide_last2(a));
    world->base_b = wide_sub2(world->base_b, wide_last2(b));
    world->feature[0] = word_of_bits(features.x);
    world->feature[1] = word_of_bits(features.y);
    world->gap = wide_zero();
}

void KERNEL(abut2_make_manifolds)(const pair_lanes *lanes, const float *frames, float margin, float slop,
                                  float *records)
{
    world_manifold2 world;
    if (lanes->given[0]) {
        KERNEL(abut2_transform)(lanes, frames, &world);
    } else {
        wide_poses2 poses;
        KERNEL(abut2_pose_shapes)(lanes, frames, &poses);
        const wide margins = wide_splat(margin);
        KERNEL(abut2_clip_posed)(lanes, &poses, &margins, slop, &world);
    }
    world = unswap2(&world, mask_of_bits(lanes->swapped));
    const lane_records out = records_in_run(records, RECORD2_FLOATS);
    put_manifold2(&out, &world);
}
