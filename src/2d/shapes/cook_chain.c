// Cooking a chain: its points as floats, and a tree of its segments.
#include "cook.h"

#include "chain.h"
#include "columns/descriptor.h"

#include <inttypes.h>

enum {
    SEGMENTS_IN_RUN = 4
};

static abut_status take_chain(const environment *env, const abut_chain *given, abut_chain *request)
{
    static const column_rule rules[] = {RULE(abut_chain, points, COLUMN_VECTOR, REQUIRED_INPUT),
                                        RULE(abut_chain, surface, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_chain", sizeof(abut_chain), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, request, 1));
    if (request->reserved)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "chain: reserved must be 0");
    if (request->loop > 1)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "chain: loop is %" PRIu32 ", and must be 0 or 1",
                         request->loop);
    if (request->point_count < 2 + request->loop)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "chain: needs at least %" PRIu32 " points, and has %" PRIu32,
                         2 + request->loop, request->point_count);
    if (request->point_count > ABUT_MAX_COOKED_LEAVES + 1 - request->loop)
        return abut_fail(env, ABUT_OVER_LIMIT, "chain: %" PRIu32 " points make more than %d segments",
                         request->point_count, ABUT_MAX_COOKED_LEAVES);
    return ABUT_OK;
}

static abut_status read_points(const environment *env, const abut_chain *request, float *points)
{
    const float limit = greatest_cooked_length(env);
    abut_read_floats(&request->points, packed(0, request->point_count, 2), 0, points);
    for (uint32_t i = 0; i < request->point_count; i++) {
        float *at = points + 2 * (size_t)i;
        if (!(fabsf(at[0]) <= limit && fabsf(at[1]) <= limit))
            return abut_fail(env, ABUT_BAD_ARGUMENT,
                             "chain: point %" PRIu32 " is (%g, %g), and must be finite and within %g", i,
                             at[0], at[1], limit);
        point_store(at, point_of(at));
    }
    return ABUT_OK;
}

abut_status abut2_write_chain(const abut_chain *given, scope scratch, cooked_bytes *out)
{
    const environment *env = scratch.arena->env;
    abut_chain request;
    TRY(take_chain(env, given, &request));
    const uint32_t count = request.point_count - 1 + request.loop;
    float *points = NULL;
    item_box *boxes = NULL;
    TRY(TAKE(&scratch, points, 2 * request.point_count));
    TRY(TAKE(&scratch, boxes, count));
    TRY(read_points(env, &request, points));
    const abut_column rounded = {.data = points};
    const chain segments = {&rounded, request.point_count, count, request.loop == 1};
    TRY(abut2_check_segments(env, &segments));

    cooked_parts parts = {
        .header = {.kind = COOKED_CHAIN, .item_count = count, .point_count = request.point_count},
        .points = points};
    TRY(abut_read_surfaces("chain: segment", &request.surface, count, &scratch, &parts.surfaces));
    const cooked_shape view = {.point_count = request.point_count, .points = points};
    for (uint32_t i = 0; i < count; i++) {
        float ends[3][3];
        chain_corners(&view, i, ends);
        boxes[i] = empty_box();
        grow_box(&boxes[i], ends[0], ends[0]);
        grow_box(&boxes[i], ends[1], ends[1]);
    }
    TRY(abut_build_tree(boxes, count, SEGMENTS_IN_RUN, &scratch, &parts.tree));
    return abut_write_cooked(env, &parts, out);
}
