// A 3D manifold in the world's axes, from any of the three doors.
#ifndef ABUT_3D_MANIFOLD_H
#define ABUT_3D_MANIFOLD_H

#include "clip/clip.h"
#include "collide/pair_lanes.h"
#include "record.h"

typedef struct world_manifold3 {
    wide_vec3 normal;
    wide_vec3 base_a, base_b; // the first point, from each centre of mass
    wide_vec3 offset[4];      // from the first point; 0 for that one, and where there is no point
    wide separation[4];
    wide_word feature[4];
    wide gap;
    wide_simplex3 simplex;
} world_manifold3;

// Where two shapes are.
typedef struct wide_poses3 {
    wide_quad rotation_a, rotation_b; // of the shapes' frames
    wide_vec3 arm_a, arm_b;           // each shape's centre, from its body's centre of mass
    wide_vec3 between;                // from A's shape's centre to B's
} wide_poses3;

// As in wide_pair3, but along the world's axes.
typedef struct wide_margins3 {
    wide margin, leeway;
    wide_vec3 travel, turn;
} wide_margins3;

// A motion record.
typedef struct wide_motion3 {
    wide_vec3 linear, angular;
} wide_motion3;

// transform.c
void KERNEL(abut3_pose_shapes)(const pair_lanes *lanes, const float *frames, wide_poses3 *poses);
// If `warm`, the manifold comes in as that of the same pair in a nearby pose.
void KERNEL(abut3_clip_posed)(const pair_lanes *lanes, const wide_poses3 *poses, const wide_margins3 *margins,
                              float slop, bool warm, world_manifold3 *world);
void KERNEL(abut3_transform)(const pair_lanes *lanes, const float *frames, world_manifold3 *world);

INLINE wide_motion3 gather_motion3(const float *records, const uint32_t index[LANES], size_t stride)
{
    const lane_records from = records_at(records, index, stride);
    const wide_octet motion = get_octet(&from, 0);
    return (wide_motion3){wide_first3(motion.first), wide_first3(motion.second)};
}

// The second quad of a body's record in `moved`, as a quaternion.
INLINE wide_quad turn_of_move(wide_quad moved)
{
    return wide_join3(wide_scale3(wide_splat(0.5f), wide_first3(moved)), moved.w);
}

// From the kernel's order of sides to the contact's.
INLINE void unswap3(world_manifold3 *world, wide_mask swapped)
{
    const wide_vec3 base_a = world->base_a;
    world->normal = wide_select3(swapped, wide_neg3(world->normal), world->normal);
    world->base_a = wide_select3(swapped, world->base_b, base_a);
    world->base_b = wide_select3(swapped, base_a, world->base_b);
    for (size_t i = 0; i < 4; i++)
        world->feature[i] = word_select(swapped, flip_feature(world->feature[i]), world->feature[i]);
}

INLINE void spread_quad(wide_quad quad, wide values[4])
{
    values[0] = quad.x;
    values[1] = quad.y;
    values[2] = quad.z;
    values[3] = quad.w;
}

INLINE wide_quad quad_of(const wide values[4])
{
    return (wide_quad){values[0], values[1], values[2], values[3]};
}

// Gives both extents too, which share the bases' quads. With `points` 1 the other points are not read.
INLINE void get_manifold3(const lane_records *records, size_t points, world_manifold3 *world, wide extent[2])
{
    const wide_octet front = get_octet(records, AT3(normal)), bases = get_octet(records, AT3(base_a));
    const wide_quad none = wide_join3(wide_zero3(), wide_zero());
    const wide_octet middle = points > 1 ? get_octet(records, AT3(others)) : (wide_octet){none, none};
    const wide_quad point[4] = {wide_join3(wide_zero3(), front.first.w), middle.first, middle.second,
                                points > 1 ? get(records, AT3(others[2])) : none};
    world->normal = wide_first3(front.first);
    world->base_a = wide_first3(bases.first);
    world->base_b = wide_first3(bases.second);
    spread_quad(front.second, world->separation);
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        world->offset[i] = wide_first3(point[i]);
        world->feature[i] = word_of_bits(point[i].w);
    }
    extent[0] = bases.first.w;
    extent[1] = bases.second.w;
}

INLINE wide_quad point_quad(const world_manifold3 *world, size_t point)
{
    return wide_join3(world->offset[point], wide_of_bits(world->feature[point]));
}

INLINE void put_manifold3(const lane_records *records, const world_manifold3 *world, wide extent_a,
                          wide extent_b)
{
    put_octet(records, AT3(normal), wide_join3(world->normal, wide_of_bits(world->feature[0])),
              quad_of(world->separation));
    put_octet(records, AT3(base_a), wide_join3(world->base_a, extent_a), wide_join3(world->base_b, extent_b));
    put_octet(records, AT3(others), point_quad(world, 1), point_quad(world, 2));
    put(records, AT3(others[2]), point_quad(world, 3));
}

INLINE wide_vec3 motion_at3(wide_motion3 motion, wide_vec3 anchor)
{
    return wide_add3(motion.linear, wide_cross3(motion.angular, anchor));
}

// The motion of B's base against A's.
INLINE wide_vec3 relative_motion3(const world_manifold3 *world, wide_motion3 a, wide_motion3 b)
{
    return wide_sub3(motion_at3(b, world->base_b), motion_at3(a, world->base_a));
}

// How much that motion, and the relative turn, open each point.
INLINE void opening3(const world_manifold3 *world, wide_vec3 motion, wide_vec3 turn, wide opening[4])
{
    const wide_vec3 slope = wide_cross3(world->normal, turn);
    opening[0] = wide_dot3(motion, world->normal);
    UNROLL
    for (size_t i = 1; i < 4; i++)
        opening[i] = wide_add(opening[0], wide_dot3(slope, world->offset[i]));
}

#endif
