// A cylinder or a cone in its own frame.
#ifndef ABUT_3D_FRUSTUM_H
#define ABUT_3D_FRUSTUM_H

#include "patch.h"

INLINE wide_pose3 no_pose(void)
{
    const wide zero = wide_zero(), one = wide_splat(1);
    return (wide_pose3){wide_zero3(), {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}}};
}

// As in frustum3.
typedef struct wide_frustum {
    wide bottom, top, bottom_radius, top_radius;
} wide_frustum;

INLINE wide_frustum gather_frustums(const shape *const frustums[LANES])
{
    const wide_quad sizes = gather_shapes(frustums, FLOAT_AT(frustum3, bottom));
    return (wide_frustum){sizes.x, sizes.y, sizes.z, sizes.w};
}

// The length of a vector's part across the axis.
INLINE wide radial_length(wide_vec3 a) { return wide_sqrt(wide_add_mul(wide_mul(a.x, a.x), a.y, a.y)); }

// The direction of that part, or x where its length is at most `least`.
INLINE wide_vec3 radial_direction(wide_vec3 a, wide least)
{
    const wide length = radial_length(a);
    const wide_mask leans = wide_greater(length, least);
    const wide scale = wide_div(wide_splat(1), length);
    return (wide_vec3){wide_select(leans, wide_mul(scale, a.x), wide_splat(1)),
                       wide_keep(leans, wide_mul(scale, a.y)), wide_zero()};
}

INLINE wide_vec3 rim_point(wide_vec3 radial, wide radius, wide z)
{
    return (wide_vec3){wide_mul(radius, radial.x), wide_mul(radius, radial.y), z};
}

// How far each rim reaches along a direction with these parts across and along the axis.
INLINE wide bottom_extent(const wide_frustum *frustum, wide across, wide along)
{
    return wide_add_mul(wide_mul(across, frustum->bottom_radius), along, frustum->bottom);
}

INLINE wide top_extent(const wide_frustum *frustum, wide across, wide along)
{
    return wide_add_mul(wide_mul(across, frustum->top_radius), along, frustum->top);
}

INLINE wide frustum_extent(const wide_frustum *frustum, wide across, wide along)
{
    return wide_max(bottom_extent(frustum, across, along), top_extent(frustum, across, along));
}

// The farthest point along a unit direction.
INLINE wide_vec3 frustum_support(const wide_frustum *frustum, wide_vec3 direction)
{
    const wide across = radial_length(direction);
    const wide_mask is_top =
        wide_greater(top_extent(frustum, across, direction.z), bottom_extent(frustum, across, direction.z));
    return rim_point(radial_direction(direction, wide_splat(LEAST_LEAN)),
                     wide_select(is_top, frustum->top_radius, frustum->bottom_radius),
                     wide_select(is_top, frustum->top, frustum->bottom));
}

// The outward normal of the side, where that faces x.
INLINE wide_vec3 side_normal(const wide_frustum *frustum)
{
    return wide_unit3((wide_vec3){wide_sub(frustum->top, frustum->bottom), wide_zero(),
                                  wide_sub(frustum->bottom_radius, frustum->top_radius)});
}

// What frustums with this pose turn towards `direction`, which is in their own frame: a cap as a polygon
// whose corners are on the rim, or a line, which has no normal. Only `lanes` mean anything.
void KERNEL(abut3_find_frustum_face)(const wide_clip_input3 *input, const shape *const frustums[LANES],
                                     const wide_pose3 *pose, const wide_vec3 *direction, uint32_t lanes,
                                     wide_face3 *face);

// A cap's polygon falls short of its rim between the corners. Where the other face is there, this moves the
// corners to it. `outward` is the contact's axis, pointing out of the frustums.
void KERNEL(abut3_fit_cap)(const wide_clip_input3 *input, const shape *const frustums[LANES],
                           const wide_pose3 *pose, const wide_axis3 *outward, const wide_face3 *other,
                           wide_face3 *face);

// Where frustums roll on the other shape's face, moves their points on round the rim to where it will be
// lowest later in the tick. They turn by `turn` against that shape, and `outward` points to it.
void KERNEL(abut3_lead_rim)(const wide_clip_input3 *input, const wide_pose3 *pose, const wide_vec3 *turn,
                            const wide_vec3 *outward, const wide_face3 *own, const wide_face3 *other,
                            wide_manifold3 *manifold);

INLINE wide_mask is_line(const wide_face3 *face)
{
    return wide_equal(wide_dot3(face->normal, face->normal), wide_zero());
}

#endif
