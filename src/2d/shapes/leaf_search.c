// The 2D tests of the leaf search. Two polygons are separated along the normals of their faces. A circle's
// distance is exact.
#include "2d/kernels.h"
#include "place.h"
#include "vec2.h"

#define AXES 2
#include "shapes/leaf_search.h"

static bool is_flat(const shape *any) { return any->kind == SHAPE2_SEGMENT || any->kind == SHAPE2_CHAIN; }

static float point_from_core(const shape2 *whole, const float point[2])
{
    const uint32_t count = whole->summary.count;
    float least = FLT_MAX;
    bool outside = count < 3;
    for (uint32_t i = 0; i < count; i++) {
        const corner2 *corner = &whole->corners[i];
        const float *next = whole->corners[i + 1 < count ? i + 1 : 0].vertex;
        const float offset[2] = {point[0] - corner->vertex[0], point[1] - corner->vertex[1]};
        const float span[2] = {next[0] - corner->vertex[0], next[1] - corner->vertex[1]};
        const float tangent[2] = {-corner->normal[1], corner->normal[0]};
        const float across = dot_in(2, offset, corner->normal), along = dot_in(2, offset, tangent);
        const float beyond = greater(greater(-along, along - dot_in(2, span, tangent)), 0);
        least = lesser(least, across * across + beyond * beyond);
        outside |= across > 0;
    }
    return outside ? sqrtf(least) : 0;
}

// The separation of two cores along the faces of the first, in its units. `between` is the second's frame in
// the first's, and `sweep` is in the first's.
INLINE float separate_by_faces(const shape2 *first, const shape2 *second, const transform *between,
                               const float sweep[2])
{
    float points[ABUT2_MAX_VERTICES][2], most = -FLT_MAX;
    const uint32_t count = second->summary.count;
    for (uint32_t j = 0; j < count; j++)
        transform_point(2, between, second->corners[j].vertex, points[j]);
    for (const corner2 *face = first->corners; face < first->corners + first->summary.count; face++) {
        float least = FLT_MAX;
        for (uint32_t j = 0; j < count; j++)
            least = lesser(least, dot_in(2, face->normal, points[j]));
        most = greater(most,
                       least - dot_in(2, face->normal, face->vertex) - fabsf(dot_in(2, face->normal, sweep)));
    }
    return most;
}

// The same in the target's units.
INLINE float separate_from(const probe *probe, const shape2 *first, const transform *first_own,
                           const shape2 *second, const transform *second_own)
{
    transform between;
    float sweep[2];
    relative_transform(2, first_own, second_own, &between);
    unturn_vector(2, first_own, probe->sweep, sweep);
    sweep[0] /= first_own->scale;
    sweep[1] /= first_own->scale;
    const float gap = separate_by_faces(first, second, &between, sweep);
    if (second->summary.count > 1)
        return first_own->scale * gap;
    return first_own->scale *
           greater(gap, point_from_core(first, between.origin) - sqrtf(dot_in(2, sweep, sweep)));
}

static void tighten_probe(probe *probe) { (void)probe; }

static float gap_between(const target *target, const boxed_shape *leaf, const probe *probe)
{
    const shape2 *a = as_shape2(leaf->shape), *b = as_shape2(probe->boxed->shape);
    if (is_flat(&a->base) && is_flat(&b->base))
        return FLT_MAX;
    const float radii =
        leaf->own.scale * leaf->radius + probe->own.scale * probe->boxed->radius + probe->stray;
    const float gap = separate_from(probe, a, &leaf->own, b, &probe->midway) - radii;
    return gap > target->limit ? gap
                               : greater(gap, separate_from(probe, b, &probe->midway, a, &leaf->own) - radii);
}

INLINE wide_vec2 splat2(const float a[2]) { return (wide_vec2){wide_splat(a[0]), wide_splat(a[1])}; }

// The separation of a core from segments along any axes that are no longer than 1.
INLINE wide separate_along(const shape2 *whole, const wide_vec2 ends[2], wide_vec2 sweep, wide_vec2 axis)
{
    wide low = wide_splat(FLT_MAX), high = wide_splat(-FLT_MAX);
    for (uint32_t i = 0; i < whole->summary.count; i++) {
        const wide along = wide_dot2(axis, splat2(whole->corners[i].vertex));
        low = wide_min(low, along);
        high = wide_max(high, along);
    }
    const wide from = wide_dot2(axis, ends[0]), to = wide_dot2(axis, ends[1]);
    return wide_sub(wide_max(wide_sub(wide_min(from, to), high), wide_sub(low, wide_max(from, to))),
                    wide_abs(wide_dot2(axis, sweep)));
}

INLINE wide_vec2 shorten_to_unit(wide_vec2 a)
{
    return wide_scale2(wide_div(wide_splat(1), wide_sqrt(wide_add(wide_dot2(a, a), wide_splat(1e-30f)))), a);
}

// In the frame and units of the convex shape.
INLINE wide separate_segments(const shape2 *whole, const wide_vec2 ends[2], wide_vec2 tangent,
                              wide_vec2 sweep)
{
    wide gap = separate_along(whole, ends, sweep, (wide_vec2){wide_neg(tangent.y), tangent.x});
    if (whole->summary.count < 3) {
        // The axis from the middle of a round shape to the nearer end.
        const wide_mask first = wide_less(wide_dot2(ends[0], ends[0]), wide_dot2(ends[1], ends[1]));
        gap = wide_max(
            gap, separate_along(whole, ends, sweep, shorten_to_unit(wide_select2(first, ends[0], ends[1]))));
    }
    for (const corner2 *face = whole->corners; face < whole->corners + whole->summary.count; face++) {
        const wide_vec2 normal = splat2(face->normal);
        const wide least = wide_min(wide_dot2(normal, ends[0]), wide_dot2(normal, ends[1]));
        gap = wide_max(gap, wide_sub(wide_sub(least, wide_splat(dot_in(2, face->normal, face->vertex))),
                                     wide_abs(wide_dot2(normal, sweep))));
    }
    return gap;
}

static void test_items(search *search, const target *target, const probe *probe, uint32_t *items,
                       uint32_t count)
{
    const shape2 *whole = as_shape2(probe->boxed->shape);
    if (is_flat(&whole->base))
        return;
    const transform *own = &probe->midway;
    const wide inverse = wide_splat(1 / own->scale);
    const wide_vec2 axis[2] = {wide_scale2(inverse, splat2(own->axis[0])),
                               wide_scale2(inverse, splat2(own->axis[1]))};
    const wide_vec2 sweep = {wide_dot2(axis[0], splat2(probe->sweep)),
                             wide_dot2(axis[1], splat2(probe->sweep))};
    for (uint32_t first = 0; first < count; first += LANES) {
        float corners[LANES][4][3] = {{{0}}};
        uint32_t solid = 0;
        for (uint32_t lane = 0; lane < at_most(count - first, LANES); lane++)
            solid |= (uint32_t)abut_cooked_corners(&target->whole->cooked, items[first + lane], corners[lane])
                     << lane;
        wide_vec2 ends[2];
        for (size_t i = 0; i < 2; i++) {
            const wide_vec2 offset =
                wide_sub2(wide_first2(wide_gather_run(corners[0][i], 12)), splat2(own->origin));
            ends[i] = (wide_vec2){wide_dot2(axis[0], offset), wide_dot2(axis[1], offset)};
        }
        const wide_vec2 tangent = shorten_to_unit(wide_sub2(ends[1], ends[0]));
        const wide gap = wide_sub(wide_times(own->scale, separate_segments(whole, ends, tangent, sweep)),
                                  wide_splat(own->scale * whole->base.radius + probe->stray));
        report_items(search, target, probe, items + first,
                     solid & mask_bits(wide_at_most(gap, wide_splat(target->limit))), gap,
                     (const wide[2]){tangent.y, wide_neg(tangent.x)});
    }
}

uint32_t KERNEL(abut2_find_leaves)(const leaf_query *query, leaf_pair *found, uint32_t capacity)
{
    return find_leaves(query, found, capacity, box_shape2);
}
