// Puts the caller's 3D manifolds, local and world, into the world's axes.
#ifndef ABUT_3D_GIVEN_H
#define ABUT_3D_GIVEN_H

#include "contacts/given_lanes.h"
#include "manifold.h"

enum {
    GIVEN3_FLOATS = 32
};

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

INLINE wide_vec3 vector3_at(const wide *value) { return (wide_vec3){value[0], value[1], value[2]}; }

// Each clip point gives one point on each skin, and the contact is midway between them. `world` comes with
// the given values, and keeps them in the lanes that are not local.
INLINE void transform_local3(const pair_lanes *lanes, wide_quad rotation_a, wide_quad rotation_b,
                             wide_mask local, const wide *value, world_manifold3 *world)
{
    const given_layout at = given_layout_of(3);
    const wide_vec3 reference = quat_rotate(rotation_a, world->base_a);
    const wide_mask spheres = is_given_kind(value[0], GIVEN_CIRCLES);
    const wide radius_b = value[at.other + 1], radii = wide_add(value[at.other], radius_b);
    wide_vec3 normal = quat_rotate(rotation_a, world->normal);
    for (size_t i = 0; i < 4; i++) {
        const wide_mask present = mask_and(local, wide_is_point(world->separation[i]));
        if (i > 0 && !mask_any(present))
            break;
        const wide_vec3 clip_point = quat_rotate(rotation_b, world->offset[i]);
        const wide_vec3 apart = across(lanes, reference, clip_point);
        if (i == 0 && mask_any(spheres))
            normal = wide_select3(spheres,
                                  wide_select3(wide_greater(wide_dot3(apart, apart), wide_splat(1e-30f)),
                                               wide_unit3(apart), world->normal),
                                  normal);
        const wide separation = wide_sub(wide_dot3(apart, normal), radii);
        const wide back = wide_add(radius_b, wide_times(0.5f, separation));
        const wide_vec3 on_b = wide_sub_scaled3(clip_point, back, normal);
        if (i == 0) {
            world->base_a = wide_select3(local, wide_add3(reference, wide_sub_scaled3(apart, back, normal)),
                                         world->base_a);
            world->base_b = wide_select3(local, on_b, world->base_b);
        }
        world->separation[i] = wide_select(present, separation, world->separation[i]);
        world->offset[i] = wide_select3(present, wide_sub3(on_b, world->base_b), world->offset[i]);
    }
    world->normal = wide_select3(local, normal, world->normal);
}

// The lanes have their offsets, unless all are world manifolds.
INLINE void transform_given3(const pair_lanes *lanes, const wide value[GIVEN3_FLOATS], const float *frames,
                             world_manifold3 *world)
{
    const given_layout at = given_layout_of(3);
    const wide_frame3 a = gather_frames(frames, lanes->row[0]), b = gather_frames(frames, lanes->row[1]);
    const wide_mask local = mask_not(is_given_kind(value[0], GIVEN_WORLD));
    world->normal = vector3_at(value + at.normal);
    world->base_a = vector3_at(value + at.point);
    world->base_b = vector3_at(value + at.other);
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        world->offset[i] = vector3_at(value + at.points + 3 * i);
        world->separation[i] = value[at.separations + i];
        world->feature[i] = word_of_bits(value[at.features + i]);
    }
    if (mask_any(local))
        transform_local3(lanes, a.rotation, b.rotation, local, value, world);
    world->base_a = wide_sub3(world->base_a, a.centre);
    world->base_b = wide_sub3(world->base_b, b.centre);
    world->gap = wide_zero();
}

#endif
