// The triangles or segments of a run are tested at once, one a lane, and straight from the cooked bytes.
#include "mesh_rays.h"

#include "boxes.h"
#include "filter.h"
#include "walk.h"

typedef struct cooked_ray {
    wide_ray lanes;
    const errand *errand;
    const piece *target;
    const cooked_shape *cooked;
    transform frame;
    float length; // in the target's units
} cooked_ray;

// Gives a bit for each of `count` items that collides. The lanes after them repeat the last.
INLINE uint32_t gather_items(const cooked_shape *cooked, uint32_t first, uint32_t count,
                             uint32_t items[LANES], wide_vec3 corner[3])
{
    uint32_t solid = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t at = first + at_most(lane, count - 1);
        items[lane] = cooked->tree.order ? cooked->tree.order[at] : at;
    }
    if (cooked->kind == COOKED_MESH) {
        uint32_t vertices[3][LANES];
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const uint8_t *record = cooked_record(cooked, items[lane]);
            UNROLL
            for (size_t i = 0; i < 3; i++)
                vertices[i][lane] = read_index(cooked, record, i);
            solid |= (uint32_t)record_has_area(cooked, record) << lane;
        }
        UNROLL
        for (size_t i = 0; i < 3; i++)
            corner[i] = wide_first3(wide_gather(cooked->points, vertices[i], 3));
    } else {
        float corners[LANES][4][3] = {{{0}}};
        for (uint32_t lane = 0; lane < at_most(count, LANES); lane++)
            solid |= (uint32_t)abut_cooked_corners(cooked, items[lane], corners[lane]) << lane;
        for (size_t i = 0; i < 3; i++)
            corner[i] = wide_first3(wide_gather_run(corners[0][i], 12));
    }
    return solid & first_lanes(count);
}

static void keep_hits(const search *search, const cooked_ray *ray, const wide_ray_hit *hit,
                      const uint32_t *items, uint32_t lanes)
{
    const errand *errand = ray->errand;
    const uint32_t behind = mask_bits(hit->from_behind);
    float quads[LANES][4];
    wide_scatter_run(quads[0], 4, wide_join3(hit->normal, wide_div(hit->distance, wide_splat(ray->length))));
    FOR_EACH_LANE (lane, lanes) {
        answer made = {
            .id = errand->id,
            .result = ABUT_STRUCK,
            .value = quads[lane][3],
            .part = {ray->target->part + items[lane] + (behind >> lane & 1) * ray->cooked->item_count},
            .surface = ray->target->surface + abut_cooked_surface(ray->cooked, items[lane])};
        if (!is_better(&made, errand->answer) || !passes_filter(search->job, errand->query, made.surface))
            continue;
        turn_vector(3, &ray->frame, quads[lane], made.normal);
        for (uint32_t i = 0; i < 3; i++)
            made.point[0][i] = made.value * errand->query->path[i];
        *errand->answer = made;
    }
}

void KERNEL(abut_cast_at_cooked)(const search *search, const errand *errand, const piece *target)
{
    cooked_ray ray;
    ray.errand = errand;
    ray.target = target;
    ray.cooked = &as_composite(target->shape)->cooked;
    ray.frame = frame_of(search, target);
    const float shrink = 1 / target->where.scale,
                length = sqrtf(dot(errand->query->path, errand->query->path));
    if (length == 0)
        return;
    float start[3], path[3];
    unturn_vector(3, &ray.frame, target->where.position, start);
    unturn_vector(3, &ray.frame, errand->query->path, path);
    ray.length = shrink * length;
    ray.lanes.direction = wide_scale3(wide_splat(1 / length), wide_splat3(path));
    for (uint32_t i = 0; i < 3; i++) {
        start[i] *= -shrink;
        path[i] *= shrink;
    }
    const float tolerance =
        shrink * QUERY_TOLERANCE * search->length_unit + QUERY_ROUNDING * size_of_vector(start);
    ray.lanes.start = wide_splat3(start);
    ray.lanes.tolerance = wide_splat(tolerance);

    const float skin = BOX_TOLERANCES * (tolerance + rounding_of(target->shape));
    walker walker;
    aim_walker(start, (const float[3]){skin, skin, skin}, path, target->where.scale, &walker);
    walk_entry stack[WALK_STACK(TREE_DEPTH)];
    walk walk = start_walk(&ray.cooked->tree, stack);
    for (uint32_t link; (link = next_run(&walk, &walker, errand->answer->value, prefetch_in_tree,
                                         &ray.cooked->tree)) != 0;) {
        for (uint32_t done = 0; done < link_count(link); done += LANES) {
            uint32_t items[LANES];
            wide_vec3 corner[3];
            wide_ray_hit hit;
            const uint32_t solid = gather_items(ray.cooked, (link >> TREE_RUN_BITS) + done,
                                                link_count(link) - done, items, corner);
            search->tests->pierce(corner, &ray.lanes, ray.cooked->two_sided, &hit);
            if (solid & mask_bits(hit.struck))
                keep_hits(search, &ray, &hit, items, solid & mask_bits(hit.struck));
        }
    }
}
