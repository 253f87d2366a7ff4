// The 3D tests of the leaf search: one convex shape against another, or against a bundle of triangles.
#include "3d/kernels.h"
#include "place.h"
#include "vec3.h"

#define AXES 3
#include "shapes/leaf_search.h"

// The distance from one shape's box to the box around another's that has the same axes.
INLINE float separate_boxes(const target *target, const boxed_shape *first, const transform *own,
                            const boxed_shape *second, const transform *other)
{
    float centre[3], offset[3], square = 0;
    transform_point(3, other, second->middle, centre);
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        offset[i] = centre[i] - own->origin[i];
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const float *axis = own->axis[i];
        const float row[3] = {fabsf(dot(axis, other->axis[0])), fabsf(dot(axis, other->axis[1])),
                              fabsf(dot(axis, other->axis[2]))};
        const float extent = own->scale * first->half[i] + other->scale * dot(row, second->half) +
                             fabsf(dot(axis, target->sweep));
        const float apart = greater(fabsf(dot(axis, offset) - own->scale * first->middle[i]) - extent, 0);
        square += apart * apart;
    }
    return sqrtf(square);
}

static float gap_between(const target *target, const boxed_shape *leaf, const probe *probe)
{
    const boxed_shape *other = probe->boxed;
    if (leaf->shape->kind == TRIANGLE3 && other->shape->kind == TRIANGLE3)
        return FLT_MAX;
    const float radii = leaf->own.scale * leaf->radius + probe->own.scale * other->radius;
    return greater(separate_boxes(target, leaf, &leaf->own, other, &probe->own),
                   separate_boxes(target, other, &probe->own, leaf, &leaf->own)) -
           radii;
}

// Triangles in the frame and units of a convex shape.
typedef struct wide_triangles {
    wide_vec3 corner[3];
    wide_vec3 sweep;
} wide_triangles;

typedef struct wide_interval {
    wide low, high;
} wide_interval;

INLINE wide_vec3 shorten_to_unit(wide_vec3 a)
{
    return wide_scale3(wide_div(wide_splat(1), wide_sqrt(wide_add(wide_dot3(a, a), wide_splat(1e-30f)))), a);
}

INLINE wide_interval interval_of(wide a, wide b, wide c)
{
    return (wide_interval){wide_min(a, wide_min(b, c)), wide_max(a, wide_max(b, c))};
}

INLINE wide_interval project_triangles(const wide_triangles *triangles, wide_vec3 axis)
{
    const wide_vec3 *corner = triangles->corner;
    const wide_interval still =
        interval_of(wide_dot3(axis, corner[0]), wide_dot3(axis, corner[1]), wide_dot3(axis, corner[2]));
    const wide swept = wide_abs(wide_dot3(axis, triangles->sweep));
    return (wide_interval){wide_sub(still.low, swept), wide_add(still.high, swept)};
}

INLINE wide_interval project_core(const boxed_shape *boxed, wide_vec3 axis)
{
    if (core_kind(boxed->shape->kind) == HULL3) {
        const hull3 *hull = (const hull3 *)boxed->shape;
        const hull_corner *corners = hull_corners(hull);
        wide_interval all = {wide_zero(), wide_zero()};
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            const wide along = wide_dot3(axis, wide_splat3(corners[i].at));
            all = (wide_interval){wide_min(all.low, along), wide_max(all.high, along)};
        }
        return all;
    }
    const wide middle = wide_dot3(axis, wide_splat3(boxed->middle));
    const wide extent = wide_dot3(wide_abs3(axis), wide_splat3(boxed->half));
    return (wide_interval){wide_sub(middle, extent), wide_add(middle, extent)};
}

INLINE wide between_intervals(wide_interval a, wide_interval b)
{
    return wide_max(wide_sub(a.low, b.high), wide_sub(b.low, a.high));
}

static wide separate_triangles(const boxed_shape *boxed, const wide_triangles *triangles)
{
    const wide_vec3 *corner = triangles->corner;
    const wide_vec3 normal =
        shorten_to_unit(wide_cross3(wide_sub3(corner[1], corner[0]), wide_sub3(corner[2], corner[0])));
    wide gap = between_intervals(project_triangles(triangles, normal), project_core(boxed, normal));
    for (uint32_t k = 0; k < 3; k++) {
        float direction[3] = {0};
        direction[k] = 1;
        const wide_vec3 own = wide_splat3(direction);
        gap = wide_max(gap, between_intervals(project_triangles(triangles, own), project_core(boxed, own)));
    }
    for (uint32_t k = 0; k < 3; k++) {
        const wide_vec3 axis =
            shorten_to_unit(wide_cross3(normal, wide_sub3(corner[(k + 1) % 3], corner[k])));
        gap = wide_max(gap, between_intervals(project_triangles(triangles, axis), project_core(boxed, axis)));
    }
    return gap;
}

static void test_items(search *search, const target *target, const probe *probe, uint32_t *items,
                       uint32_t count)
{
    const cooked_shape *cooked = &target->whole->cooked;
    if (probe->boxed->shape->kind == TRIANGLE3)
        return;
    const transform *own = &probe->own;
    const wide inverse = wide_splat(1 / own->scale);
    const wide_mat3 axes = {wide_scale3(inverse, wide_splat3(own->axis[0])),
                            wide_scale3(inverse, wide_splat3(own->axis[1])),
                            wide_scale3(inverse, wide_splat3(own->axis[2]))};
    wide_triangles triangles;
    triangles.sweep = wide_unrotate3(axes, wide_splat3(target->sweep));
    for (uint32_t first = 0; first < count; first += LANES) {
        float corners[LANES][4][3] = {{{0}}}, gaps[LANES];
        uint32_t solid = 0;
        for (uint32_t lane = 0; lane < at_most(count - first, LANES); lane++)
            solid |= (uint32_t)abut_cooked_corners(cooked, items[first + lane], corners[lane]) << lane;
        for (size_t i = 0; i < 3; i++)
            triangles.corner[i] = wide_unrotate3(
                axes, wide_sub3(wide_first3(wide_gather_run(corners[0][i], 12)), wide_splat3(own->origin)));
        const wide gap = wide_times(own->scale, wide_sub(separate_triangles(probe->boxed, &triangles),
                                                         wide_splat(probe->boxed->radius)));
        wide_store(gaps, gap);
        FOR_EACH_LANE (lane, solid & mask_bits(wide_at_most(gap, wide_splat(target->limit)))) {
            report_pair(search, target, items[first + lane], probe, gaps[lane]);
            if (cooked->two_sided)
                report_pair(search, target, cooked->item_count + items[first + lane], probe, gaps[lane]);
        }
    }
}

uint32_t KERNEL(abut3_find_leaves)(const leaf_query *query, leaf_pair *found, uint32_t capacity)
{
    return find_leaves(query, found, capacity, box_shape3);
}
