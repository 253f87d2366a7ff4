// Ray casts, shape casts, distances and overlaps.
#include "columns/descriptor.h"
#include "finder/world.h"
#include "queries/batch.h"
#include "solver.h"

static query_batch batch_of(const abut_solver *solver, query_kind kind, uint32_t count)
{
    return (query_batch){.job = {.env = &solver->env,
                                 .shapes = &solver->shapes,
                                 .kernels = solver->kernels->queries,
                                 .kind = kind},
                         .count = count,
                         .target_name = "target"};
}

static abut_status take_flags(query_batch *batch, const char *name, uint32_t flags)
{
    if (flags & ~(uint32_t)ABUT_SKIP_INITIAL_OVERLAP)
        return abut_fail(batch->job.env, ABUT_BAD_ARGUMENT, "%s.flags is 0x%x, which has unknown flags", name,
                         flags);
    batch->job.skips_overlap = flags & ABUT_SKIP_INITIAL_OVERLAP;
    return ABUT_OK;
}

static abut_status take_rays(query_batch *batch, const abut_rays *given)
{
    static const column_rule rules[] = {RULE(abut_rays, origin, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_rays, translation, COLUMN_VECTOR, REQUIRED_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_rays", sizeof(abut_rays), rules, 0};
    abut_rays rays;
    TRY(abut_take_descriptor(batch->job.env, &type, given, &rays, batch->count));
    batch->probes = (abut_casts){.position = rays.origin, .translation = rays.translation};
    batch->probe_name = "ray";
    return take_flags(batch, type.name, rays.flags);
}

static abut_status take_casts(query_batch *batch, const abut_casts *given)
{
    static const column_rule rules[] = {RULE(abut_casts, shape, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_casts, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_casts, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_casts, translation, COLUMN_VECTOR, REQUIRED_INPUT),
                                        RULE(abut_casts, margin, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_casts", sizeof(abut_casts), rules, 0};
    TRY(abut_take_descriptor(batch->job.env, &type, given, &batch->probes, batch->count));
    batch->probe_name = "cast";
    return take_flags(batch, type.name, batch->probes.flags);
}

// With `count` 0 the shapes may be left out.
static abut_status take_posed(const environment *env, const abut_posed_shapes *given, uint32_t count,
                              abut_posed_shapes *posed)
{
    static const column_rule rules[] = {RULE(abut_posed_shapes, shape, COLUMN_INTEGER, REQUIRED_INPUT),
                                        RULE(abut_posed_shapes, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_posed_shapes, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_posed_shapes", sizeof(abut_posed_shapes), rules, 0};
    return abut_take_descriptor(env, &type, given, posed, count);
}

static abut_status take_hits(query_batch *batch, const abut_hits *given)
{
    static const column_rule rules[] = {RULE(abut_hits, result, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_hits, fraction, COLUMN_NUMBER, OUTPUT),
                                        RULE(abut_hits, point, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_hits, normal, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_hits, id, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_hits, part, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_hits, surface, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_hits, cast_part, COLUMN_INTEGER, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_hits", sizeof(abut_hits), rules, 0};
    return abut_take_descriptor(batch->job.env, &type, given, &batch->hits, batch->count);
}

static abut_status cast_at_targets(query_batch *batch, const abut_posed_shapes *targets,
                                   const abut_hits *hits)
{
    TRY(take_posed(batch->job.env, targets, batch->count, &batch->targets));
    TRY(take_hits(batch, hits));
    return abut_run_queries(batch);
}

static abut_status cast_rays(const abut_solver *solver, const abut_rays *rays,
                             const abut_posed_shapes *targets, const abut_hits *hits, uint32_t count)
{
    query_batch batch = batch_of(solver, QUERY_CAST, count);
    TRY(take_rays(&batch, rays));
    return cast_at_targets(&batch, targets, hits);
}

abut_status abut_cast_rays(const abut_solver *solver, const abut_rays *rays, const abut_posed_shapes *targets,
                           const abut_hits *hits, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, cast_rays(solver, rays, targets, hits, count));
}

static abut_status cast_shapes(const abut_solver *solver, const abut_casts *casts,
                               const abut_posed_shapes *targets, const abut_hits *hits, uint32_t count)
{
    query_batch batch = batch_of(solver, QUERY_CAST, count);
    TRY(take_casts(&batch, casts));
    return cast_at_targets(&batch, targets, hits);
}

abut_status abut_cast_shapes(const abut_solver *solver, const abut_casts *casts,
                             const abut_posed_shapes *targets, const abut_hits *hits, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, cast_shapes(solver, casts, targets, hits, count));
}

static abut_status compute_distances(const abut_solver *solver, const abut_posed_shapes *a,
                                     const abut_posed_shapes *b, float range, const abut_distances *distances,
                                     uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_distances, distance, COLUMN_NUMBER, OUTPUT),
                                        RULE(abut_distances, point_a, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_distances, point_b, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_distances, normal, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_distances, part_a, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_distances, part_b, COLUMN_INTEGER, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_distances", sizeof(abut_distances), rules, 0};
    query_batch batch = batch_of(solver, QUERY_DISTANCE, count);
    abut_posed_shapes probes;
    TRY(take_posed(&solver->env, a, count, &batch.targets));
    TRY(take_posed(&solver->env, b, 0, &probes));
    TRY(abut_take_descriptor(&solver->env, &type, distances, &batch.distances, count));
    if (!in_range(range, 0, INFINITY))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "abut_compute_distances: the range is %g, and must be 0 or more", range);
    batch.job.range = range;
    batch.probes =
        (abut_casts){.shape = probes.shape, .position = probes.position, .rotation = probes.rotation};
    batch.target_name = "side A of pair";
    batch.probe_name = "side B of pair";
    return abut_run_queries(&batch);
}

abut_status abut_compute_distances(const abut_solver *solver, const abut_posed_shapes *a,
                                   const abut_posed_shapes *b, float range, const abut_distances *distances,
                                   uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, compute_distances(solver, a, b, range, distances, count));
}

static abut_status run_in_world(const abut_solver *solver, query_batch batch, const abut_filter *filter)
{
    static const column_rule rules[] = {RULE(abut_filter, category, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_filter, mask, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_filter, group, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_filter, ignored, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_filter", sizeof(abut_filter), rules, 0};
    if (filter)
        TRY(abut_take_descriptor(&solver->env, &type, filter, &batch.filter, batch.count));
    if (batch.filter.sensors > 1)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_filter.sensors is %u, and must be 0 or 1",
                         batch.filter.sensors);
    if (solver->finder.fate == WORLD_RESTORED)
        return abut_fail(
            &solver->env, ABUT_BAD_ORDER,
            "after a restore, the world cannot be queried until abut_find_pairs has been given its bodies");
    const finder_world world = abut_finder_world(&solver->finder);
    batch.job.world = &world;
    batch.job.finds_sensors = batch.filter.sensors;
    batch.job.ignores = batch.filter.ignored.data;
    return abut_run_queries(&batch);
}

static abut_status cast_rays_in_world(const abut_solver *solver, const abut_rays *rays,
                                      const abut_filter *filter, const abut_hits *hits, uint32_t count)
{
    query_batch batch = batch_of(solver, QUERY_CAST, count);
    TRY(take_rays(&batch, rays));
    TRY(take_hits(&batch, hits));
    return run_in_world(solver, batch, filter);
}

abut_status abut_cast_rays_in_world(const abut_solver *solver, const abut_rays *rays,
                                    const abut_filter *filter, const abut_hits *hits, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, cast_rays_in_world(solver, rays, filter, hits, count));
}

static abut_status cast_shapes_in_world(const abut_solver *solver, const abut_casts *casts,
                                        const abut_filter *filter, const abut_hits *hits, uint32_t count)
{
    query_batch batch = batch_of(solver, QUERY_CAST, count);
    TRY(take_casts(&batch, casts));
    TRY(take_hits(&batch, hits));
    return run_in_world(solver, batch, filter);
}

abut_status abut_cast_shapes_in_world(const abut_solver *solver, const abut_casts *casts,
                                      const abut_filter *filter, const abut_hits *hits, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, cast_shapes_in_world(solver, casts, filter, hits, count));
}

static abut_status find_overlaps(const abut_solver *solver, const abut_regions *given,
                                 const abut_filter *filter, uint32_t count, overlap_list list,
                                 uint32_t *found)
{
    static const column_rule rules[] = {RULE(abut_regions, shape, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_regions, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_regions, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_regions, margin, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_regions", sizeof(abut_regions), rules, 0};
    abut_regions regions;
    TRY(abut_take_descriptor(&solver->env, &type, given, &regions, count));
    TRY(abut_check_size(&solver->env, "abut_overlap", list.size, sizeof(abut_overlap)));
    if (!found || (!list.items && list.capacity > 0))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_find_overlaps: %s is null",
                         found ? "overlaps" : "found");
    query_batch batch = batch_of(solver, QUERY_OVERLAP, count);
    batch.probes = (abut_casts){.shape = regions.shape,
                                .position = regions.position,
                                .rotation = regions.rotation,
                                .margin = regions.margin};
    batch.probe_name = "region";
    batch.overlaps = &list;
    TRY(run_in_world(solver, batch, filter));
    abut_close_region(&list);
    *found = list.found;
    return ABUT_OK;
}

abut_status abut_find_overlaps(const abut_solver *solver, const abut_regions *regions,
                               const abut_filter *filter, uint32_t count, abut_overlap *overlaps,
                               uint32_t size, uint32_t capacity, uint32_t *found)
{
    const overlap_list list = {.items = (uint8_t *)overlaps, .size = size, .capacity = capacity};
    RETURN_IN_PLAIN_MODE(solver, find_overlaps(solver, regions, filter, count, list, found));
}
