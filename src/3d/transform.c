// Puts manifolds into the world's axes: clipped ones, and the caller's local and world ones.
#include "given.h"
#include "kernels.h"
#include "shapes/frame.h"

// Gives the shape's centre from its body's origin.
static wide_vec3 pose_side(const pair_lanes *lanes, const float *frames, size_t side, wide_quad *rotation,
                           wide_vec3 *arm)
{
    const wide_frame3 frame = gather_frames(frames, lanes->row[side]);
    const wide_vec3 centre = quat_rotate(frame.rotation, wide_first3(gather_shapes(lanes->shape[side], 0)));
    *rotation = quat_mul(frame.rotation, gather_shapes(lanes->shape[side], FLOAT_AT(shape3, rotation)));
    *arm = wide_sub3(centre, frame.centre);
    return centre;
}

void KERNEL(abut3_pose_shapes)(const pair_lanes *lanes, const float *frames, wide_poses3 *poses)
{
    const wide_vec3 centre_a = pose_side(lanes, frames, 0, &poses->rotation_a, &poses->arm_a);
    const wide_vec3 centre_b = pose_side(lanes, frames, 1, &poses->rotation_b, &poses->arm_b);
    poses->between = across(lanes, centre_a, centre_b);
}

void KERNEL(abut3_clip_posed)(const pair_lanes *lanes, const wide_poses3 *poses, const wide_margins3 *margins,
                              float slop, bool warm, world_manifold3 *world)
{
    const wide_mat3 rotation = quat_matrix(poses->rotation_a);
    const wide sign = wide_negate_if(mask_of_bits(lanes->swapped), wide_splat(1));
    wide_pair3 pair;
    memcpy(pair.a, lanes->shape[0], sizeof pair.a);
    memcpy(pair.b, lanes->shape[1], sizeof pair.b);
    pair.b_in_a.position = wide_unrotate3(rotation, poses->between);
    pair.b_in_a.rotation = quat_matrix(quat_mul(quat_conjugate(poses->rotation_a), poses->rotation_b));
    pair.margin = margins->margin;
    pair.leeway = margins->leeway;
    pair.travel = wide_unrotate3(rotation, margins->travel);
    pair.turn = wide_unrotate3(rotation, margins->turn);
    pair.tie = wide_scale3(sign, wide_transpose3(rotation).x);
    pair.slop = slop;
    pair.warm = warm;
    if (warm) {
        pair.last_normal = wide_unrotate3(rotation, world->normal);
        pair.last_simplex = world->simplex;
    }
    wide_manifold3 manifold;
    KERNEL(abut3_clip)(&pair, &manifold);

    const wide_vec3 first = wide_rotate3(rotation, manifold.point[0]);
    world->normal = wide_rotate3(rotation, manifold.normal);
    world->base_a = wide_add3(poses->arm_a, first);
    world->base_b = wide_add3(poses->arm_b, wide_sub3(first, poses->between));
    world->gap = manifold.gap;
    world->simplex = manifold.simplex;
    for (size_t i = 0; i < 4; i++) {
        const wide_mask present = wide_is_point(manifold.separation[i]);
        world->offset[i] =
            i > 0 && mask_any(present)
                ? wide_keep3(present, wide_rotate3(rotation, wide_sub3(manifold.point[i], manifold.point[0])))
                : wide_zero3();
        world->separation[i] = manifold.separation[i];
        world->feature[i] = manifold.feature[i];
    }
}

void KERNEL(abut3_transform)(const pair_lanes *lanes, const float *frames, world_manifold3 *world)
{
    wide value[GIVEN3_FLOATS];
    gather_given_values(lanes->given, GIVEN3_FLOATS, value);
    transform_given3(lanes, value, frames, world);
}

void KERNEL(abut3_make_manifolds)(const pair_lanes *lanes, const float *frames, float margin, float slop,
                                  float *records)
{
    world_manifold3 world;
    if (lanes->given[0]) {
        KERNEL(abut3_transform)(lanes, frames, &world);
    } else {
        const wide_margins3 margins = {wide_splat(margin), wide_splat(margin), wide_zero3(), wide_zero3()};
        wide_poses3 poses;
        KERNEL(abut3_pose_shapes)(lanes, frames, &poses);
        KERNEL(abut3_clip_posed)(lanes, &poses, &margins, slop, false, &world);
    }
    unswap3(&world, mask_of_bits(lanes->swapped));
    const lane_records out = records_in_run(records, RECORD3_FLOATS);
    put_manifold3(&out, &world, wide_zero(), wide_zero());
}
