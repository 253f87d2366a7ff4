// Puts manifolds into the world's axes: clipped ones, and the caller's local and world ones.
#include "kernels.h"
#include "manifold.h"
#include "shapes/frame.h"

typedef struct wide_frame3 {
    wide_quad rotation;
    wide_vec3 centre;
} wide_frame3;

INLINE wide_frame3 gather_frames(const float *frames, const uint32_t row[LANES])
{
    const lane_records records = records_at(frames, row, MOTION3_FLOATS);
    const wide_octet frame = get_octet(&records, 0);
    return (wide_frame3){frame.first, wide_first3(frame.second)};
}

INLINE wide_vec3 load3(const float values[3 * LANES])
{
    return (wide_vec3){wide_load(values), wide_load(values + LANES), wide_load(values + (size_t)2 * LANES)};
}

// From the origin of A's body to a point on B, less a point on A. Large parts cancel first.
INLINE wide_vec3 across(const pair_lanes *lanes, wide_vec3 on_a, wide_vec3 on_b)
{
    const wide_mask a_longer = wide_greater(wide_dot3(on_a, on_a), wide_dot3(on_b, on_b));
    const wide_vec3 minus_a = wide_neg3(on_a);
    return wide_add3(wide_add3(load3(lanes->high), wide_select3(a_longer, minus_a, on_b)),
                     wide_add3(load3(lanes->low), wide_select3(a_longer, on_b, minus_a)));
}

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

// Each clip point gives one point on each skin, and the contact is midway between them.
static void transform_local(const pair_lanes *lanes, wide_quad rotation_a, wide_quad rotation_b,
                            world_manifold3 *world)
{
    const wide_quad face = gather_given(lanes, FLOAT_AT(given_manifold, normal));
    const wide_quad radii = gather_given(lanes, FLOAT_AT(given_manifold, other));
    const wide_vec3 reference = quat_rotate(rotation_a, world->base_a);
    for (size_t i = 0; i < 4; i++) {
        const wide_quad point = gather_given(lanes, FLOAT_AT(given_manifold, points) + 4 * i);
        const wide_vec3 clip_point = quat_rotate(rotation_b, wide_first3(point));
        const wide_vec3 apart = across(lanes, reference, clip_point);
        if (i == 0) {
            const wide_vec3 joining = wide_select3(wide_greater(wide_dot3(apart, apart), wide_splat(1e-30f)),
                                                   wide_unit3(apart), wide_first3(face));
            const wide_mask spheres = word_equal(word_of_bits(face.w), word_splat(GIVEN_CIRCLES));
            world->normal = wide_select3(spheres, joining, quat_rotate(rotation_a, wide_first3(face)));
        }
        const wide separation = wide_sub(wide_dot3(apart, world->normal), wide_add(radii.x, radii.y));
        const wide back = wide_add(radii.y, wide_times(0.5f, separation));
        const wide_vec3 on_b = wide_sub_scaled3(clip_point, back, world->normal);
        if (i == 0) {
            world->base_a = wide_add3(reference, wide_sub_scaled3(apart, back, world->normal));
            world->base_b = on_b;
        }
        world->separation[i] = wide_select(wide_is_point(point.w), separation, point.w);
        world->offset[i] = wide_keep3(wide_is_point(point.w), wide_sub3(on_b, world->base_b));
    }
}

static void take_world(const pair_lanes *lanes, world_manifold3 *world)
{
    world->normal = wide_first3(gather_given(lanes, FLOAT_AT(given_manifold, normal)));
    world->base_b = wide_first3(gather_given(lanes, FLOAT_AT(given_manifold, other)));
    for (size_t i = 0; i < 4; i++) {
        const wide_quad point = gather_given(lanes, FLOAT_AT(given_manifold, points) + 4 * i);
        world->offset[i] = wide_first3(point);
        world->separation[i] = point.w;
    }
}

void KERNEL(abut3_transform)(const pair_lanes *lanes, const float *frames, world_manifold3 *world)
{
    const wide_frame3 a = gather_frames(frames, lanes->row[0]), b = gather_frames(frames, lanes->row[1]);
    const wide_quad features = gather_given(lanes, FLOAT_AT(given_manifold, feature));
    world->base_a = wide_first3(gather_given(lanes, FLOAT_AT(given_manifold, point)));
    if (lanes->given[0]->kind == GIVEN_WORLD)
        take_world(lanes, world);
    else
        transform_local(lanes, a.rotation, b.rotation, world);
    world->base_a = wide_sub3(world->base_a, a.centre);
    world->base_b = wide_sub3(world->base_b, b.centre);
    world->feature[0] = word_of_bits(features.x);
    world->feature[1] = word_of_bits(features.y);
    world->feature[2] = word_of_bits(features.z);
    world->feature[3] = word_of_bits(features.w);
    world->gap = wide_zero();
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
