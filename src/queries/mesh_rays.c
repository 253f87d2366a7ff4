// The triangles or segments of a run are tested at once, one a lane, and straight from the cooked bytes.
#include "mesh_rays.h"

#include "boxes.h"
#include "filter.h"
#include "walk.h"

INLINE const cooked_shape *cooked_of(const cooked_ray *ray)
{
    return &as_composite(ray->target.shape)->cooked;
}

// Gives a bit for each of `count` items that collides. The lanes after them repeat the last.
INLINE uint32_t gather_items(const cooked_shape *cooked, uint32_t first, uint32_t count,
                             uint32_t items[LANES], wide_vec3 corner[3])
{
    uint32_t solid = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        items[lane] = item_in_order(&cooked->tree, first + at_most(lane, count - 1));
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
    const errand *errand = &ray->errand;
    const cooked_shape *cooked = cooked_of(ray);
    const transform frame = frame_of(search, &ray->target);
    const uint32_t behind = mask_bits(hit->from_behind);
    float quads[LANES][4];
    wide_scatter_run(quads[0], 4, wide_join3(hit->normal, wide_div(hit->distance, wide_splat(ray->length))));
    FOR_EACH_LANE (lane, lanes) {
        answer made = {.id = errand->id,
                       .result = ABUT_STRUCK,
                       .value = quads[lane][3],
                       .part = {ray->target.part + items[lane] + (behind >> lane & 1) * cooked->item_count},
                       .surface = ray->target.surface + abut_cooked_surface(cooked, items[lane])};
        if (!is_better(&made, errand->answer) || !passes_filter(search->job, errand->query, made.surface))
            continue;
        turn_vector(3, &frame, quads[lane], made.normal);
        for (uint32_t i = 0; i < 3; i++)
            made.point[0][i] = made.value * errand->query->path[i];
        *errand->answer = made;
    }
}

static void test_run(const search *search, const cooked_ray *ray, uint32_t link)
{
    const cooked_shape *cooked = cooked_of(ray);
    const wide_ray lanes = {wide_splat3(ray->start), wide_splat3(ray->direction), wide_splat(ray->tolerance)};
    for (uint32_t done = 0; done < link_count(link); done += LANES) {
        uint32_t items[LANES];
        wide_vec3 corner[3];
        wide_ray_hit hit;
        const uint32_t solid =
            gather_items(cooked, (link >> TREE_RUN_BITS) + done, link_count(link) - done, items, corner);
        search->tests->pierce(corner, &lanes, cooked->two_sided, &hit);
        if (solid & mask_bits(hit.struck))
            keep_hits(search, ray, &hit, items, solid & mask_bits(hit.struck));
    }
}

// Starts to load the records of a mesh's triangles, or the vertices that those name.
INLINE void prefetch_triangles(const cooked_ray *ray, bool vertices)
{
    const cooked_shape *cooked = cooked_of(ray);
    for (const uint32_t *run = ray->runs; run < ray->runs + ray->run_count; run++) {
        for (uint32_t i = 0; i < link_count(*run); i++) {
            const uint8_t *record =
                cooked_record(cooked, item_in_order(&cooked->tree, (*run >> TREE_RUN_BITS) + i));
            if (vertices)
                PREFETCH(cooked->points + 3 * (size_t)read_index(cooked, record, i % 3));
            else
                PREFETCH(record);
        }
    }
}

void KERNEL(abut_test_waiting_rays)(search *search)
{
    const cooked_ray *end = search->rays + search->ray_count;
    for (const cooked_ray *ray = search->rays; ray < end; ray++)
        prefetch_triangles(ray, false);
    for (const cooked_ray *ray = search->rays; ray < end; ray++)
        prefetch_triangles(ray, true);
    for (const cooked_ray *ray = search->rays; ray < end; ray++)
        for (uint32_t i = 0; i < ray->run_count; i++)
            test_run(search, ray, ray->runs[i]);
    search->ray_count = 0;
}

// False if the ray has no length.
INLINE bool aim_ray(const search *search, cooked_ray *ray, walker *walker)
{
    const piece *target = &ray->target;
    const float *given = ray->errand.query->path;
    const float shrink = 1 / target->where.scale, length = sqrtf(dot(given, given));
    if (length == 0)
        return false;
    const transform frame = frame_of(search, target);
    float path[3];
    unturn_vector(3, &frame, target->where.position, ray->start);
    unturn_vector(3, &frame, given, path);
    for (uint32_t i = 0; i < 3; i++) {
        ray->direction[i] = 1 / length * path[i];
        ray->start[i] *= -shrink;
        path[i] *= shrink;
    }
    ray->length = shrink * length;
    ray->tolerance =
        shrink * QUERY_TOLERANCE * search->length_unit + QUERY_ROUNDING * size_of_vector(ray->start);
    const float skin = BOX_TOLERANCES * (ray->tolerance + rounding_of(target->shape));
    aim_walker(ray->start, (const float[3]){skin, skin, skin}, path, target->where.scale, walker);
    return true;
}

void KERNEL(abut_cast_at_cooked)(search *search, const errand *errand, const piece *target)
{
    cooked_ray *ray = &search->rays[search->ray_count];
    ray->errand = *errand;
    ray->target = *target;
    ray->run_count = 0;
    walker walker;
    if (!aim_ray(search, ray, &walker))
        return;
    const tree *tree = &cooked_of(ray)->tree;
    walk_entry stack[WALK_STACK(TREE_DEPTH)];
    walk walk = start_walk(tree, stack);
    bool may_wait = cooked_of(ray)->kind == COOKED_MESH;
    for (uint32_t link;
         (link = next_run(&walk, &walker, errand->answer->value, prefetch_in_tree, tree)) != 0;) {
        may_wait &= ray->run_count < MOST_WAITING_RUNS;
        if (may_wait) {
            ray->runs[ray->run_count++] = link;
            continue;
        }
        for (; ray->run_count > 0; ray->run_count--)
            test_run(search, ray, ray->runs[ray->run_count - 1]);
        test_run(search, ray, link);
    }
    search->ray_count += ray->run_count > 0;
    if (search->ray_count == MOST_WAITING_RAYS)
        KERNEL(abut_test_waiting_rays)(search);
}
