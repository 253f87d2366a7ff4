// Rays against each kind of 3D shape, in its own frame.
#include "3d/clip/frustum.h"
#include "3d/shapes/hull.h"
#include "queries/ray_lanes.h"
#include "tests.h"

// Seen along the ray, it is inside a triangle if it is on the same side of all three edges (Woop, Benthin and
// Wald, "Watertight Ray/Triangle Intersection", 2013). Neighbours get exactly opposite values for the edge
// that they share. The tolerance closes T-junctions, and the slivers that a cooker leaves out.
void KERNEL(abut3_pierce)(const wide_vec3 corner[3], const wide_ray *ray, bool two_sided, wide_ray_hit *hit)
{
    wide_vec3 right, up, from_start[3];
    wide x[3], y[3], size = wide_zero();
    wide_tangents3(ray->direction, &up, &right);
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        from_start[i] = wide_sub3(corner[i], ray->start);
        x[i] = wide_dot3(from_start[i], right);
        y[i] = wide_dot3(from_start[i], up);
        size = wide_max(sum_of_sizes(from_start[i]), size);
    }
    const wide tolerance = wide_add(ray->tolerance, wide_times(QUERY_ROUNDING, size));
    wide_mask front = mask_splat(true), back = mask_splat(two_sided);
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3;
        const wide side = wide_sub_mul(wide_mul(x[i], y[j]), y[i], x[j]);
        const wide slack =
            wide_mul(tolerance, wide_max(wide_abs(wide_sub(x[j], x[i])), wide_abs(wide_sub(y[j], y[i]))));
        front = mask_and(front, wide_at_least(side, wide_neg(slack)));
        back = mask_and(back, wide_at_most(side, slack));
    }
    hit->struck = mask_or(front, back);
    hit->inside = mask_splat(false);
    if (!mask_any(hit->struck))
        return;
    // One edge has length 1, which keeps the square of the area in range.
    const wide_vec3 area =
        wide_cross3(wide_unit3(wide_sub3(corner[1], corner[0])), wide_sub3(corner[2], corner[0]));
    land_on_flat(from_start, wide_unit3(area), ray->direction, tolerance, two_sided, hit);
}

static void cast_at_triangles(const shape *const triangles[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    wide_vec3 corner[3];
    wide bend = wide_zero();
    for (uint32_t i = 0; i < 3; i++) {
        const wide_quad own = gather_shapes(triangles, FLOAT_AT(triangle3, corner) + 4 * i);
        corner[i] = (wide_vec3){own.x, own.y, wide_zero()};
        bend = own.z;
    }
    hit->distance = wide_zero();
    hit->normal = wide_zero3();
    KERNEL(abut3_pierce)(corner, ray, false, hit);
    hit->struck = mask_but(hit->struck, wide_equal(bend, wide_splat(COLLAPSED_BEND)));
}

INLINE void cut_by_plane(ray_span *span, const wide_ray *ray, wide_vec3 normal, wide offset)
{
    cut_span(span, normal, wide_sub(wide_dot3(normal, ray->start), offset), wide_dot3(normal, ray->direction),
             ray->tolerance);
}

INLINE void cut_by_slab(ray_span *span, wide_vec3 normal, wide start, wide rise, wide half, wide tolerance)
{
    cut_span(span, normal, wide_sub(start, half), rise, tolerance);
    cut_span(span, wide_sub3(wide_zero3(), normal), wide_sub(wide_neg(start), half), wide_neg(rise),
             tolerance);
}

static void cast_at_boxes(const shape *const boxes[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    const wide_vec3 half = gather_half_extents(boxes);
    const wide_mat3 axes = no_pose().rotation;
    ray_span span = whole_ray();
    cut_by_slab(&span, axes.x, ray->start.x, ray->direction.x, half.x, ray->tolerance);
    cut_by_slab(&span, axes.y, ray->start.y, ray->direction.y, half.y, ray->tolerance);
    cut_by_slab(&span, axes.z, ray->start.z, ray->direction.z, half.z, ray->tolerance);
    close_span(&span, ray->tolerance, hit);
}

// A hull with fewer faces than the others repeats its last.
static void cast_at_hulls(const shape *const hulls[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    const hull_plane *planes[LANES];
    uint32_t last[LANES], most = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        planes[lane] = hull_planes(hull);
        last[lane] = hull->face_count - 1U;
        most = last[lane] > most ? last[lane] : most;
    }
    ray_span span = whole_ray();
    for (uint32_t i = 0; i <= most; i++) {
        const float *each[LANES];
        UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            each[lane] = (const float *)&planes[lane][at_most(i, last[lane])];
        const wide_quad plane = wide_gather_each(each, 0);
        cut_by_plane(&span, ray, wide_first3(plane), plane.w);
    }
    close_span(&span, ray->tolerance, hit);
}

INLINE void prefer_hit(wide_ray_hit *hit, wide_mask struck, wide distance, wide_vec3 normal)
{
    const wide_mask first = mask_and(struck, wide_less(distance, hit->distance));
    hit->struck = mask_or(hit->struck, first);
    hit->distance = wide_select(first, distance, hit->distance);
    hit->normal = wide_select3(first, normal, hit->normal);
}

// A cap at height z, which faces along `sign` z.
INLINE void try_cap(const wide_ray *ray, wide z, wide radius, float sign, wide_ray_hit *hit)
{
    const wide height = wide_times(sign, wide_sub(ray->start.z, z)),
               fall = wide_times(-sign, ray->direction.z);
    const wide distance = wide_positive_part(wide_div(height, fall));
    const wide across = radial_length(wide_add_scaled3(ray->start, distance, ray->direction));
    const wide_mask meets = mask_and(wide_greater(fall, wide_splat(SLIDING_SINE)),
                                     wide_at_least(height, wide_neg(ray->tolerance)));
    prefer_hit(hit, mask_and(meets, wide_at_most(across, wide_add(radius, ray->tolerance))), distance,
               (wide_vec3){wide_zero(), wide_zero(), wide_splat(sign)});
}

// The side is |p| = R(z) with R' = k, where p is a point's part across the axis. From the point of the ray
// that is closest to the centre, with v the direction's part across the axis and w = k direction.z,
//     (v·v - w²) t² + 2 (p·v - w R) t + (p·p - R²) = 0,
// and a quarter of the discriminant is |R v - w p|² - (p × v)², in which less cancels. Gives the root at
// which the ray goes in, or NaN.
INLINE wide enter_side(const wide_frustum *frustum, const wide_ray *ray)
{
    const wide slope = wide_div(wide_sub(frustum->top_radius, frustum->bottom_radius),
                                wide_sub(frustum->top, frustum->bottom));
    const wide passing = wide_neg(wide_dot3(ray->start, ray->direction));
    const wide_vec3 from = wide_add_scaled3(ray->start, passing, ray->direction);
    const wide radius = wide_add_mul(frustum->bottom_radius, slope, wide_sub(from.z, frustum->bottom)),
               w = wide_mul(slope, ray->direction.z);
    const wide_vec3 p = {from.x, from.y, wide_zero()}, v = {ray->direction.x, ray->direction.y, wide_zero()};
    const wide_vec3 sum = wide_sub_scaled3(wide_scale3(radius, v), w, p);
    const wide skew = wide_cross3(p, v).z, root = wide_sqrt(wide_sub_mul(wide_dot3(sum, sum), skew, skew));
    const wide a = wide_sub_mul(wide_dot3(v, v), w, w), b = wide_sub_mul(wide_dot3(p, v), w, radius),
               c = wide_sub_mul(wide_dot3(p, p), radius, radius);
    return wide_add(passing, wide_select(wide_is_negative(b), wide_div(c, wide_sub(root, b)),
                                         wide_div(wide_neg(wide_add(b, root)), a)));
}

// The caps and the side overlap by the tolerance at the rims. A cone's tip is a cap of no width.
static void cast_at_frustums(const shape *const frustums[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    const wide_frustum frustum = gather_frustums(frustums);
    const wide_vec3 side = side_normal(&frustum);
    const wide above_side =
        wide_sub(wide_add_mul(wide_mul(side.x, radial_length(ray->start)), side.z, ray->start.z),
                 bottom_extent(&frustum, side.x, side.z));
    const wide above_caps =
        wide_max(wide_sub(ray->start.z, frustum.top), wide_sub(frustum.bottom, ray->start.z));
    *hit = (wide_ray_hit){.inside = wide_less(wide_max(above_side, above_caps), wide_neg(ray->tolerance)),
                          .distance = wide_splat(FLT_MAX)};

    const wide entry = enter_side(&frustum, ray), distance = wide_positive_part(entry);
    const wide_vec3 at = wide_add_scaled3(ray->start, distance, ray->direction);
    const wide_vec3 normal = rim_point(radial_direction(at, wide_splat(LEAST_LEAN)), side.x, side.z);
    const wide_mask ahead =
        mask_or(wide_is_positive(entry), wide_at_most(wide_abs(above_side), ray->tolerance));
    const wide_mask between = mask_and(wide_at_least(at.z, wide_sub(frustum.bottom, ray->tolerance)),
                                       wide_at_most(at.z, wide_add(frustum.top, ray->tolerance)));
    const wide_mask goes_in = wide_less(wide_dot3(normal, ray->direction), wide_splat(-SLIDING_SINE));
    prefer_hit(hit, mask_and(mask_and(ahead, between), goes_in), distance, normal);
    try_cap(ray, frustum.top, frustum.top_radius, 1, hit);
    try_cap(ray, frustum.bottom, frustum.bottom_radius, -1, hit);
}

void KERNEL(abut3_cast_rays)(const shape *const shapes[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    switch (core_kind((shape_kind3)shapes[0]->kind)) {
    case BOX3:
        cast_at_boxes(shapes, ray, hit);
        break;
    case HULL3:
        cast_at_hulls(shapes, ray, hit);
        break;
    case TRIANGLE3:
        cast_at_triangles(shapes, ray, hit);
        break;
    case FRUSTUM3:
        cast_at_frustums(shapes, ray, hit);
        break;
    default: {
        const wide_quad sizes = gather_shapes(shapes, FLOAT_AT(shape, radius));
        cast_at_round(ray, unit_z(), sizes.y, sizes.x, hit);
    }
    }
}
