// A 2D manifold in the world's axes, from any of the three doors.
#ifndef ABUT_2D_MANIFOLD_H
#define ABUT_2D_MANIFOLD_H

#include "clip/clip.h"
#include "collide/pair_lanes.h"
#include "record.h"

typedef struct world_manifold2 {
    wide_vec2 normal;
    wide_vec2 base_a, base_b; // the first point, from each centre of mass
    wide_vec2 span;           // to the second point, or 0
    wide separation[2];
    wide_word feature[2];
    wide gap;
} world_manifold2;

// Where two shapes are.
typedef struct wide_poses2 {
    wide_vec2 rotation_a, rotation_b;
    wide_vec2 arm_a, arm_b; // each shape's centre, from its body's centre of mass
    wide_vec2 between;      // from A's shape's centre to B's
} wide_poses2;

// transform.c
void KERNEL(abut2_pose_shapes)(const pair_lanes *lanes, const float *frames, wide_poses2 *poses);
void KERNEL(abut2_clip_posed)(const pair_lanes *lanes, const wide_poses2 *poses, const wide *margin,
                              float slop, world_manifold2 *world);
void KERNEL(abut2_transform)(const pair_lanes *lanes, const float *frames, world_manifold2 *world);

// From the kernel's order of sides to the contact's.
INLINE world_manifold2 unswap2(const world_manifold2 *world, wide_mask swapped)
{
    world_manifold2 result = *world;
    result.normal = wide_select2(swapped, wide_neg2(world->normal), world->normal);
    result.base_a = wide_select2(swapped, world->base_b, world->base_a);
    result.base_b = wide_select2(swapped, world->base_a, world->base_b);
    for (size_t i = 0; i < 2; i++)
        result.feature[i] = word_select(swapped, flip_feature(world->feature[i]), world->feature[i]);
    return result;
}

INLINE world_manifold2 get_manifold2(const lane_records *records)
{
    const wide_octet start = get_octet(records, AT2(normal));
    const wide_quad front = start.first, bases = start.second, rest = get(records, AT2(span));
    return (world_manifold2){wide_first2(front), wide_first2(bases),
                             wide_last2(bases),  wide_first2(rest),
                             {front.z, front.w}, {word_of_bits(rest.z), word_of_bits(rest.w)},
                             wide_zero()};
}

INLINE void put_manifold2(const lane_records *records, const world_manifold2 *world)
{
    put_octet(records, AT2(normal),
              (wide_quad){world->normal.x, world->normal.y, world->separation[0], world->separation[1]},
              wide_join2(world->base_a, world->base_b));
    put(records, AT2(span),
        (wide_quad){world->span.x, world->span.y, wide_of_bits(world->feature[0]),
                    wide_of_bits(world->feature[1])});
}

// The motion of B's base against A's, for motion records of the two bodies.
INLINE wide_vec2 relative_motion2(const world_manifold2 *world, wide_quad a, wide_quad b)
{
    return wide_sub2(wide_add_scaled2(wide_first2(b), b.z, wide_left2(world->base_b)),
                     wide_add_scaled2(wide_first2(a), a.z, wide_left2(world->base_a)));
}

// How much that motion, and the relative turn, open each point.
INLINE void opening2(const world_manifold2 *world, wide_vec2 motion, wide turn, wide opening[2])
{
    opening[0] = wide_dot2(motion, world->normal);
    opening[1] = wide_add_mul(opening[0], turn, wide_cross2(world->span, world->normal));
}

#endif
