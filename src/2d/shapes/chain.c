// Chains: one-sided segments, each of which knows how the chain bends at its ends.
#include "chain.h"

#include "base/error.h"
#include "base/memory.h"
#include "makers.h"

#include <float.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

// A concave seam that bends by less than this sine is flat.
#define FLAT_SINE 1e-3

static point2 chain_point(const chain *chain, uint32_t index)
{
    return abut2_point_at(chain->points, index % chain->point_count);
}

abut_status abut2_check_segments(const environment *env, const chain *chain)
{
    const double least = LEAST_WIDTH * env->length_unit;
    for (uint32_t i = 0; i < chain->segment_count; i++) {
        const uint32_t next = (i + 1) % chain->point_count;
        if (point_distance(chain_point(chain, i), chain_point(chain, next)) < least)
            return abut_fail(env, ABUT_BAD_ARGUMENT,
                             "chain: point %" PRIu32 " repeats point %" PRIu32 " (within %.3g)%s", next, i,
                             least, next ? "" : "; a loop closes by itself");
    }
    return ABUT_OK;
}

// `onward` runs from the seam to the neighbour's far end, and `outward` along the segment to the seam.
static void join(seam2 *seam, point2 normal, point2 outward, point2 onward, point2 neighbour_normal)
{
    const double rise = point_dot(onward, normal), run = point_dot(onward, outward) / point_length(outward);
    const bool convex = rise < 0 || (rise == 0 && run < 0);
    point_store(seam->limit, convex ? neighbour_normal : normal);
    if (rise > FLAT_SINE * run && run > 0)
        seam->overhang += (float)run;
}

void abut2_fill_segment(const chain_span *span, double overlap, shape2 *made)
{
    const point2 *ends = span->ends;
    const outline2 outline = abut2_outline_through(ends, 2, 0);
    abut2_fill_shape(made, SHAPE2_CHAIN, &outline);

    const point2 normal = point_of(made->corners[CHAIN_FRONT].normal), along = point_sub(ends[1], ends[0]);
    const double rounding = 4 * FLT_EPSILON * made->base.reach;
    seam2 *seams = made->chain.seams;
    for (uint32_t end = 0; end < 2; end++) {
        point_store(seams[end].limit, point_scale(-1, normal));
        seams[end].overhang = (float)(overlap + rounding);
    }
    if (span->joined[0])
        join(&seams[0], normal, point_scale(-1, along), point_sub(span->beyond[0], ends[0]),
             normal_between(ends[0], span->beyond[0]));
    if (span->joined[1])
        join(&seams[1], normal, along, point_sub(span->beyond[1], ends[1]),
             normal_between(span->beyond[1], ends[1]));
}

static chain_span span_of(const chain *chain, uint32_t index)
{
    return (chain_span){{chain_point(chain, index), chain_point(chain, index + 1)},
                        {chain_point(chain, index + chain->point_count - 1), chain_point(chain, index + 2)},
                        {chain->loop || index > 0, chain->loop || index + 1 < chain->segment_count}};
}

// Stores every segment, or none.
static abut_status store_segments(const builder *builder, const chain *chain, abut_shape *handles)
{
    for (uint32_t i = 0; i < chain->segment_count; i++) {
        shape2 made;
        const chain_span span = span_of(chain, i);
        abut2_fill_segment(&span, SEAM_OVERLAP * builder->metre, &made);
        const abut_status status = abut2_store_shape(builder, &made, &handles[i]);
        if (status < ABUT_OK) {
            while (i > 0)
                abut_drop_shape(builder->table, handles[--i]);
            return status;
        }
    }
    return ABUT_OK;
}

abut_status abut2_make_chain(shape_table *table, const abut_column *points, uint32_t count, uint32_t loop,
                             abut_shape *shapes)
{
    builder builder;
    TRY(abut2_start_building(&builder, table, "chain", shapes));
    if (loop > 1)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "chain: loop is %" PRIu32 ", and must be 0 or 1",
                         loop);
    if (count > ABUT_MAX_SHAPES + 1 - loop)
        return abut_fail(table->env, ABUT_OVER_LIMIT, "chain: %" PRIu32 " points make more than %d shapes",
                         count, ABUT_MAX_SHAPES);
    TRY(abut2_check_points(&builder, points, count, 2 + loop));
    const chain chain = {points, count, count - 1 + loop, loop == 1};
    TRY(abut2_check_segments(table->env, &chain));

    // The caller's array is written only once nothing can fail.
    const size_t bytes = chain.segment_count * sizeof *shapes;
    abut_shape *handles = abut_allocate(table->env, bytes);
    if (!handles)
        return ABUT_OUT_OF_MEMORY;
    const abut_status status = store_segments(&builder, &chain, handles);
    if (status == ABUT_OK)
        memcpy(shapes, handles, bytes);
    abut_release(table->env, handles, bytes);
    return status;
}
