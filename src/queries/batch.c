#include "batch.h"

#include "abut/reports.h"
#include "base/error.h"
#include "columns/rotation.h"
#include "tuning/limits.h"

#define STRIDE(type, of) ((uint32_t)(sizeof(type) / sizeof(of)))

static span span_of(const query_block *block, uint32_t components, uint32_t stride)
{
    return (span){block->first, block->count, components, stride};
}

static abut_status refuse(const query_batch *batch, const char *name, uint32_t index, const char *fault)
{
    return abut_fail(batch->job.env, ABUT_BAD_ARGUMENT, "%s %u: %s", name, index, fault);
}

// A block's poses and handles as the columns hold them.
typedef struct given_poses {
    double position[QUERY_BLOCK][3];
    float rotation[QUERY_BLOCK][4];
    uint32_t handle[QUERY_BLOCK];
} given_poses;

static void read_poses(const dimension *dimension, const abut_posed_shapes *columns, const query_block *block,
                       given_poses *given)
{
    if (dimension->axes == 2)
        memset(given, 0, sizeof *given);
    abut_read_doubles(&columns->position, span_of(block, dimension->axes, 3), given->position[0]);
    abut_read_rotations(dimension, &columns->rotation, span_of(block, 0, 4), given->rotation[0]);
    (void)abut_read_integers(&columns->shape, span_of(block, 1, 1), 0, given->handle);
}

// Gives what is wrong with it, or null.
INLINE const char *take_pose(const query_job *job, const given_poses *given, uint32_t i, bool turned,
                             posed_shape *posed)
{
    memcpy(posed->position, given->position[i], sizeof posed->position);
    memcpy(posed->rotation, given->rotation[i], sizeof posed->rotation);
    posed->shape = given->handle[i] ? find_shape(job->shapes, given->handle[i]) : NULL;
    if (!position_within(posed->position, 3, MAX_POSITION * job->env->length_unit))
        return abut_fault_text(ABUT_FAULT_POSITION);
    if (turned && !abut_normalise(posed->rotation, job->env->dimension->rotation_floats))
        return abut_fault_text(ABUT_FAULT_ROTATION);
    return given->handle[i] && !posed->shape ? "its handle is not a shape" : NULL;
}

static abut_status read_targets(const query_batch *batch, query_block *block)
{
    given_poses given;
    read_poses(batch->job.env->dimension, &batch->targets, block, &given);
    for (uint32_t i = 0; i < block->count; i++) {
        const char *fault =
            take_pose(&batch->job, &given, i, batch->targets.rotation.data, &block->targets[i]);
        if (fault || !block->targets[i].shape)
            return refuse(batch, batch->target_name, block->first + i,
                          fault ? fault : "its handle is not a shape");
    }
    return ABUT_OK;
}

static abut_status read_probes(const query_batch *batch, query_block *block)
{
    const environment *env = batch->job.env;
    const abut_casts *probes = &batch->probes;
    given_poses given;
    float paths[QUERY_BLOCK][3] = {{0}}, margins[QUERY_BLOCK];
    read_poses(env->dimension, &(abut_posed_shapes){0, probes->shape, probes->position, probes->rotation},
               block, &given);
    abut_read_floats(&probes->translation, span_of(block, env->dimension->axes, 3), 0, paths[0]);
    abut_read_floats(&probes->margin, span_of(block, 1, 1), 0, margins);
    for (uint32_t i = 0; i < block->count; i++) {
        query *made = &block->queries[i];
        const char *fault = take_pose(&batch->job, &given, i, probes->rotation.data, &made->probe);
        if (!all_within(paths[i], 3, (float)(MAX_POSITION * env->length_unit)))
            fault = "its translation is not finite, or beyond 1e12 m";
        else if (!in_range(margins[i], 0, MAX_LENGTH * env->length_unit))
            fault = "its margin is not between 0 and 1e6 m";
        if (fault)
            return refuse(batch, batch->probe_name, block->first + i, fault);
        memcpy(made->path, paths[i], sizeof made->path);
        made->margin = margins[i];
    }
    return ABUT_OK;
}

static void read_filters(const abut_filter *filter, query_block *block)
{
    uint64_t category[QUERY_BLOCK], mask[QUERY_BLOCK], group[QUERY_BLOCK], ignored[QUERY_BLOCK];
    abut_read_wide_integers(&filter->category, span_of(block, 1, 1), category);
    abut_read_wide_integers(&filter->mask, span_of(block, 1, 1), mask);
    abut_read_wide_integers(&filter->group, span_of(block, 1, 1), group);
    abut_read_wide_integers(&filter->ignored, span_of(block, 1, 1), ignored);
    const uint64_t sign = (uint64_t)1 << (8 * abut_integer_bytes(filter->group.format) - 1);
    for (uint32_t i = 0; i < block->count; i++)
        block->queries[i].filter = (query_filter){filter->category.data ? category[i] : UINT64_MAX,
                                                  filter->mask.data ? mask[i] : UINT64_MAX, ignored[i],
                                                  (int32_t)(uint32_t)((group[i] ^ sign) - sign)};
}

static abut_status read_block(const query_batch *batch, uint32_t first, query_block *block)
{
    block->first = first;
    block->count = at_most(batch->count - first, QUERY_BLOCK);
    TRY(read_probes(batch, block));
    return batch->job.world ? ABUT_OK : read_targets(batch, block);
}

static void write_points(const abut_output *output, uint32_t axes, const query_block *block,
                         const answer *answers, uint32_t side)
{
    if (!output->data)
        return;
    double points[QUERY_BLOCK][3];
    for (uint32_t i = 0; i < block->count; i++)
        for (uint32_t k = 0; k < 3; k++)
            points[i][k] =
                answers[i].result ? block->queries[i].probe.position[k] + answers[i].point[side][k] : 0;
    abut_write_doubles(output, span_of(block, axes, 3), points[0]);
}

static void write_hits(const abut_hits *hits, uint32_t axes, const query_block *block, const answer *answers)
{
    const span one = span_of(block, 1, STRIDE(answer, float));
    abut_write_integers(&hits->result, one, &answers->result);
    abut_write_floats(&hits->fraction, one, &answers->value);
    write_points(&hits->point, axes, block, answers, 0);
    abut_write_floats(&hits->normal, span_of(block, axes, one.stride), answers->normal);
    abut_write_wide_integers(&hits->id, span_of(block, 1, STRIDE(answer, uint64_t)), &answers->id);
    abut_write_integers(&hits->part, one, &answers->part[0]);
    abut_write_integers(&hits->surface, one, &answers->surface);
    abut_write_integers(&hits->cast_part, one, &answers->part[1]);
}

static void write_distances(const abut_distances *out, uint32_t axes, const query_block *block,
                            answer *answers)
{
    const span one = span_of(block, 1, STRIDE(answer, float));
    for (uint32_t i = 0; i < block->count; i++)
        answers[i].value = answers[i].result ? answers[i].value : INFINITY;
    abut_write_floats(&out->distance, one, &answers->value);
    write_points(&out->point_a, axes, block, answers, 0);
    write_points(&out->point_b, axes, block, answers, 1);
    abut_write_floats(&out->normal, span_of(block, axes, one.stride), answers->normal);
    abut_write_integers(&out->part_a, one, &answers->part[0]);
    abut_write_integers(&out->part_b, one, &answers->part[1]);
}

static void run_block(const query_batch *batch, query_block *block)
{
    const query_job *job = &batch->job;
    if (job->world)
        read_filters(&batch->filter, block);
    if (job->kind == QUERY_OVERLAP) {
        job->kernels->find_overlaps(job, block, batch->overlaps);
        return;
    }
    answer answers[QUERY_BLOCK];
    (job->world ? job->kernels->answer_in_world : job->kernels->answer_named)(job, block, answers);
    if (job->kind == QUERY_CAST)
        write_hits(&batch->hits, job->env->dimension->axes, block, answers);
    else
        write_distances(&batch->distances, job->env->dimension->axes, block, answers);
}

abut_status abut_run_queries(const query_batch *batch)
{
    if (batch->count > ABUT_MAX_PAIRS)
        return abut_fail(batch->job.env, ABUT_OVER_LIMIT, "a batch has at most %d queries, not %u",
                         ABUT_MAX_PAIRS, batch->count);
    query_block block;
    for (uint32_t first = QUERY_BLOCK; first < batch->count; first += QUERY_BLOCK)
        TRY(read_block(batch, first, &block));
    for (uint32_t first = 0; first < batch->count; first += QUERY_BLOCK) {
        TRY(read_block(batch, first, &block));
        run_block(batch, &block);
    }
    return ABUT_OK;
}
