// The distance between two convex outlines. Those that are apart are closest at a vertex of one of them, and
// those that are not have no separating face.
#include "2d/clip/outline.h"
#include "plane.h"
#include "tests.h"

// Each outline has the query's axes and world units, about its own centre.
typedef struct outline_pair {
    core_pair base;
    wide_outline outline[2];
    wide_vec2 on_a, across;
} outline_pair;

// The vertex that is nearest to the other outline's faces.
typedef struct nearest_vertex {
    wide squared;
    wide_vec2 vertex, away, normal; // `away` leads to it from the face, along `normal`
} nearest_vertex;

static void find_nearest(const wide_outline *faces, const wide_outline *vertices, nearest_vertex *found)
{
    wide least = wide_splat(FLT_MAX);
    wide_vec2 vertex = wide_zero2();
    wide_face best = {vertex, vertex, vertex, word_splat(0), word_splat(0)};
    wide_mask is_own = mask_splat(true);
    for (uint32_t i = 0; i < faces->count; i++) {
        const wide_face face = {faces->vertex[i], faces->vertex[i + 1], faces->normal[i], word_splat(0),
                                word_splat(0)};
        is_own = mask_but(is_own, word_equal(word_splat(i), faces->summary.count));
        for (uint32_t j = 0; j < vertices->count; j++) {
            const wide squared = squared_distance(project_on(&face, vertices->vertex[j]));
            const wide_mask nearer = mask_and(is_own, wide_less(squared, least));
            least = wide_select(nearer, squared, least);
            vertex = wide_select2(nearer, vertices->vertex[j], vertex);
            best = select_face(nearer, face, best);
        }
    }
    const wide_projection at = project_on(&best, vertex);
    const wide_mask at_end = wide_is_positive(at.beyond);
    found->squared = least;
    found->vertex = vertex;
    found->away = wide_select2(at_end, at.offset, wide_scale2(at.height, best.normal));
    found->normal =
        wide_select2(at_end, wide_unit2(at.offset),
                     wide_select2(wide_is_negative(at.height), wide_neg2(best.normal), best.normal));
}

static void measure(core_pair *base, const gap_request *request, wide_gap *gap)
{
    outline_pair *pair = (outline_pair *)base;
    const wide_outline *a = &pair->outline[0];
    wide_outline b = pair->outline[1];
    for (uint32_t i = 0; i <= b.count; i++)
        b.vertex[i] = wide_add2(b.vertex[i], to_plane(request->offset));

    nearest_vertex of_a, of_b;
    find_nearest(a, &b, &of_b);
    find_nearest(&b, a, &of_a);
    const wide_mask is_of_a = wide_less(of_a.squared, of_b.squared);
    const wide_vec2 normal = wide_select2(is_of_a, wide_neg2(of_a.normal), of_b.normal);
    pair->on_a = wide_select2(
        request->lanes, wide_select2(is_of_a, of_a.vertex, wide_sub2(of_b.vertex, of_b.away)), pair->on_a);
    pair->across =
        wide_select2(request->lanes, wide_select2(is_of_a, wide_neg2(of_a.away), of_b.away), pair->across);

    const wide_vec2 origin = wide_zero2();
    const wide along = wide_add(clearance(&b, origin, normal), clearance(a, origin, wide_neg2(normal)));
    const wide_axis from_b = best_axis(&b, a);
    const wide_axis by_faces = better_axis(best_axis(a, &b), wide_neg2(from_b.normal), from_b.separation);
    const wide_mask is_closest =
        mask_and(wide_greater(wide_dot2(normal, normal), wide_splat(0.5f)),
                 wide_at_least(wide_add(along, request->precision), by_faces.separation));
    gap->normal = to_space(wide_select2(is_closest, normal, by_faces.normal));
    gap->separation = wide_select(is_closest, along, by_faces.separation);
    gap->distance =
        wide_keep(wide_is_positive(gap->separation), wide_sqrt(wide_min(of_a.squared, of_b.squared)));
}

static void closest(const core_pair *base, wide_vec3 *on_a, wide_vec3 *across)
{
    const outline_pair *pair = (const outline_pair *)base;
    *on_a = to_space(pair->on_a);
    *across = to_space(pair->across);
}

void KERNEL(abut2_with_cores)(const wide_leaves side[2], pair_task *task, struct pair_bundle *bundle)
{
    outline_pair pair;
    pair.base = (core_pair){.measure = measure, .closest = closest, .solid = mask_splat(true)};
    // cppcheck-suppress unreadVariable ; the task reaches them through the base
    pair.on_a = pair.across = wide_zero2();
    for (uint32_t i = 0; i < 2; i++) {
        wide_outline *outline = &pair.outline[i];
        gather_outline(outline, side[i].shape, &(wide_pose2){wide_zero2(), to_plane(side[i].axes.x)});
        for (uint32_t k = 0; k <= outline->count; k++)
            outline->vertex[k] = wide_scale2(side[i].scale, outline->vertex[k]);
        if (side[i].shape[0]->kind == SHAPE2_CHAIN)
            pair.base.facing[i] = to_space(outline->normal[CHAIN_FRONT]);
    }
    task(&pair.base, bundle);
}
