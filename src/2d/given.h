// Puts the caller's 2D manifolds, local and world, into the world's axes.
#ifndef ABUT_2D_GIVEN_H
#define ABUT_2D_GIVEN_H

#include "contacts/given_lanes.h"
#include "manifold.h"

enum {
    GIVEN2_FLOATS = 16
};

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

INLINE wide_vec2 vector2_at(const wide *value) { return (wide_vec2){value[0], value[1]}; }

// Each clip point gives one point on each skin, and the contact is midway between them. `world` comes
// with the given values, and keeps them in the lanes that are not local.
INLINE void transform_local2(const pair_lanes *lanes, wide_vec2 rotation_a, wide_vec2 rotation_b,
                             wide_mask local, const wide *value, world_manifold2 *world)
{
    const given_layout at = given_layout_of(2);
    const wide_vec2 reference = wide_rotate2(rotation_a, world->base_a);
    const wide_mask circles = is_given_kind(value[0], GIVEN_CIRCLES);
    const wide radius_b = value[at.other + 1], radii = wide_add(value[at.other], radius_b);
    wide_vec2 normal = wide_rotate2(rotation_a, world->normal), on_b[2];
    UNROLL
    for (size_t i = 0; i < 2; i++) {
        const wide_vec2 clip_point = wide_rotate2(rotation_b, vector2_at(value + at.points + 2 * i));
        const wide_vec2 apart = across(lanes, reference, clip_point);
        if (i == 0 && mask_any(circles))
            normal = wide_select2(circles,
                                  wide_select2(wide_greater(wide_dot2(apart, apart), wide_splat(1e-30f)),
                                               wide_unit2(apart), world->normal),
                                  normal);
        const wide separation = wide_sub(wide_dot2(apart, normal), radii);
        const wide back = wide_add(radius_b, wide_times(0.5f, separation));
        world->separation[i] = wide_select(mask_and(local, wide_is_point(world->separation[i])), separation,
                                           world->separation[i]);
        on_b[i] = wide_sub_scaled2(clip_point, back, normal);
        if (i == 0)
            world->base_a = wide_select2(local, wide_add2(reference, wide_sub_scaled2(apart, back, normal)),
                                         world->base_a);
    }
    world->normal = wide_select2(local, normal, world->normal);
    world->base_b = wide_select2(local, on_b[0], world->base_b);
    world->span = wide_select2(mask_and(local, wide_is_point(world->separation[1])),
                               wide_sub2(on_b[1], on_b[0]), world->span);
}

// The lanes have their offsets, unless all are world manifolds.
INLINE world_manifold2 transform_given2(const pair_lanes *lanes, const wide value[GIVEN2_FLOATS],
                                        const float *frames)
{
    const given_layout at = given_layout_of(2);
    const wide_quad a = wide_gather(frames, lanes->row[0], MOTION2_FLOATS),
                    b = wide_gather(frames, lanes->row[1], MOTION2_FLOATS);
    const wide_mask local = mask_not(is_given_kind(value[0], GIVEN_WORLD));
    world_manifold2 world = {vector2_at(value + at.normal),
                             vector2_at(value + at.point),
                             vector2_at(value + at.other),
                             vector2_at(value + at.points + 2),
                             {value[at.separations], value[at.separations + 1]},
                             {word_of_bits(value[at.features]), word_of_bits(value[at.features + 1])},
                             wide_zero()};
    if (mask_any(local))
        transform_local2(lanes, wide_first2(a), wide_first2(b), local, value, &world);
    world.base_a = wide_sub2(world.base_a, wide_last2(a));
    world.base_b = wide_sub2(world.base_b, wide_last2(b));
    return world;
}

#endif
