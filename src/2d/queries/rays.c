// Rays against each kind of 2D shape.
#include "2d/clip/outline.h"
#include "plane.h"
#include "queries/ray_lanes.h"
#include "tests.h"

// The ray's line goes through a segment whose ends lie on either side of it. Neighbours agree on the side of
// the point that they share.
void KERNEL(abut2_pierce)(const wide_vec3 corner[3], const wide_ray *ray, bool two_sided, wide_ray_hit *hit)
{
    const wide_vec3 from = wide_sub3(corner[0], ray->start), to = wide_sub3(corner[1], ray->start);
    const wide tolerance =
        wide_add(ray->tolerance, wide_times(QUERY_ROUNDING, wide_max(sum_of_sizes(from), sum_of_sizes(to))));
    const wide first = wide_cross2(to_plane(ray->direction), to_plane(from)),
               second = wide_cross2(to_plane(ray->direction), to_plane(to));
    hit->struck = mask_and(wide_at_most(wide_min(first, second), tolerance),
                           wide_at_least(wide_max(first, second), wide_neg(tolerance)));
    hit->inside = mask_splat(false);
    const wide_vec2 normal = wide_left2(wide_unit2(to_plane(wide_sub3(corner[1], corner[0]))));
    land_on_flat((const wide_vec3[3]){from, to, to}, to_space(normal), ray->direction, tolerance, two_sided,
                 hit);
}

static void cast_at_polygons(const wide_outline *outline, const wide_ray *ray, wide_ray_hit *hit)
{
    ray_span span = whole_ray();
    for (uint32_t i = 0; i < outline->count; i++) {
        const wide_vec2 normal = outline->normal[i];
        cut_span(&span, to_space(normal),
                 wide_dot2(normal, wide_sub2(to_plane(ray->start), outline->vertex[i])),
                 wide_dot2(normal, to_plane(ray->direction)), ray->tolerance);
    }
    close_span(&span, ray->tolerance, hit);
}

void KERNEL(abut2_cast_rays)(const shape *const shapes[LANES], const wide_ray *ray, wide_ray_hit *hit)
{
    const shape2_kind kind = (shape2_kind)shapes[0]->kind;
    wide_outline outline;
    gather_outline(&outline, shapes, NULL);
    if (kind == SHAPE2_BOX || kind == SHAPE2_POLYGON) {
        cast_at_polygons(&outline, ray, hit);
        return;
    }
    const wide_vec3 from = to_space(outline.vertex[0]), to = to_space(outline.vertex[1]);
    if (kind == SHAPE2_SEGMENT || kind == SHAPE2_CHAIN) {
        KERNEL(abut2_pierce)((const wide_vec3[3]){from, to, to}, ray, kind == SHAPE2_SEGMENT, hit);
        return;
    }
    // The ends make up for the rounding of the centre, so their middle is not quite 0.
    const wide_vec3 half = wide_scale3(wide_splat(0.5f), wide_sub3(to, from));
    const wide_ray centred = {wide_sub3(ray->start, wide_add3(from, half)), ray->direction, ray->tolerance};
    cast_at_round(&centred, to_space(wide_left2(outline.normal[0])), wide_length3(half),
                  outline.summary.radius, hit);
}
