// Puts manifolds into the world's axes: clipped ones, and the caller's local and world ones.
#include "given.h"
#include "kernels.h"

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

void KERNEL(abut2_transform)(const pair_lanes *lanes, const float *frames, world_manifold2 *world)
{
    wide value[GIVEN2_FLOATS];
    gather_given_values(lanes->given, GIVEN2_FLOATS, value);
    *world = transform_given2(lanes, value, frames);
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
