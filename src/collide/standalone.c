#include "standalone.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "contacts/given.h"
#include "contacts/manifold_view.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

enum {
    BLOCK = 64
};

// One call's arguments: shapes and a margin, or else local manifolds.
typedef struct request {
    abut_poses poses;
    const abut_column *shape[2];
    float margin;
    abut_local_manifolds local;
    abut_manifold_outputs out;
} request;

// Pair i has rows 2i and 2i + 1.
typedef struct pair_block {
    uint32_t first, count;
    double position[2 * BLOCK * 3];
    float frames[(2 * BLOCK + 1) * MAX_MOTION_FLOATS];
    const shape *shape[BLOCK][2];
    given_manifold given[BLOCK];
} pair_block;

static abut_status take_request(const standalone_view *view, const abut_poses *poses,
                                const abut_manifold_outputs *out, uint32_t count, request *request)
{
    static const column_rule output_rules[] = {
        RULE(abut_manifold_outputs, point_count, COLUMN_INTEGER, OUTPUT),
        RULE(abut_manifold_outputs, normal, COLUMN_VECTOR, OUTPUT),
        RULE(abut_manifold_outputs, position, COLUMN_VECTOR, OUTPUT),
        RULE(abut_manifold_outputs, separation, COLUMN_NUMBER, OUTPUT),
        RULE(abut_manifold_outputs, feature, COLUMN_INTEGER, OUTPUT),
        {0}};
    static const descriptor_type output_type = {"abut_manifold_outputs", sizeof(abut_manifold_outputs),
                                                output_rules, 0};
    TRY(abut_take_poses(view->env, poses, count, &request->poses));
    return abut_take_descriptor(view->env, &output_type, out, &request->out, count);
}

static abut_status read_side(const standalone_view *view, const request *request, uint32_t side,
                             pair_block *block)
{
    const dimension *dimension = view->env->dimension;
    const uint32_t axes = dimension->axes, floats = dimension->motion_floats;
    const abut_poses *poses = &request->poses;
    uint32_t handles[BLOCK];
    abut_read_doubles(side ? &poses->position_b : &poses->position_a,
                      (span){block->first, block->count, axes, 2 * axes},
                      block->position + (size_t)side * axes);
    abut_read_rotations(dimension, side ? &poses->rotation_b : &poses->rotation_a,
                        (span){block->first, block->count, 0, 2 * floats},
                        block->frames + (size_t)side * floats);
    if (request->shape[side])
        (void)abut_read_integers(request->shape[side], packed(block->first, block->count, 1), 0, handles);
    for (uint32_t i = 0; i < block->count; i++) {
        const size_t row = 2 * i + side;
        const char *fault = NULL;
        block->shape[i][side] = request->shape[side] ? find_shape(view->shapes, handles[i]) : NULL;
        if (!position_within(block->position + row * axes, axes, MAX_POSITION * view->env->length_unit))
            fault = abut_fault_text(ABUT_FAULT_POSITION);
        else if (!abut_normalise(block->frames + row * floats, dimension->rotation_floats))
            fault = abut_fault_text(ABUT_FAULT_ROTATION);
        else if (request->shape[side] && !block->shape[i][side])
            fault = "its handle is not a shape";
        else if (request->shape[side] && block->shape[i][side]->kind == COMPOSITE_KIND)
            fault = "its shape is composite: clip its leaves, which abut_create_leaf makes";
        if (fault)
            return abut_fail(view->env, ABUT_BAD_ARGUMENT, "pair %u, side %c: %s", block->first + i,
                             "AB"[side], fault);
    }
    return ABUT_OK;
}

static abut_status read_block(const standalone_view *view, const request *request, uint32_t first,
                              uint32_t total, pair_block *block)
{
    block->first = first;
    block->count = at_most(total - first, BLOCK);
    TRY(read_side(view, request, 0, block));
    TRY(read_side(view, request, 1, block));
    for (uint32_t i = 0; !request->shape[0] && i < block->count; i++) {
        TRY(abut_read_local_manifold(view->env, &request->local, first + i, false, &block->given[i]));
        if (block->given[i].fault)
            return abut_fail(view->env, ABUT_BAD_ARGUMENT, "local manifold %u: %s", first + i,
                             abut_fault_text(block->given[i].fault));
    }
    return ABUT_OK;
}

// The same array for every pair of a block.
static span span_of(const pair_block *block, uint32_t components, size_t stride)
{
    return (span){block->first, block->count, components, (uint32_t)stride};
}

static void write_positions(const dimension *dimension, const abut_output *out, const pair_block *block,
                            const manifold_view *views, point_slot which)
{
    const size_t axes = dimension->axes;
    double position[BLOCK][3];
    for (size_t i = 0; i < block->count; i++) {
        const double *a = block->position + 2 * i * axes, *b = a + axes;
        const double origin[2][3] = {{a[0], a[1], axes == 3 ? a[2] : 0}, {b[0], b[1], axes == 3 ? b[2] : 0}};
        if (which.point < views[i].count)
            abut_point_position(&views[i], origin[0], origin[1], views[i].offset[which.point], position[i]);
        else
            memset(position[i], 0, sizeof position[i]);
    }
    abut_write_point_doubles(out, which, span_of(block, dimension->axes, 3), position[0]);
}

static void write_manifolds(const dimension *dimension, const abut_manifold_outputs *out,
                            const pair_block *block, const manifold_view *views)
{
    const size_t stride = sizeof(manifold_view) / sizeof(float);
    abut_write_integers(&out->point_count, span_of(block, 1, stride), &views->count);
    abut_write_floats(&out->normal, span_of(block, dimension->axes, stride), views->normal);
    for (uint32_t point = 0; point < dimension->max_points; point++) {
        const point_slot which = {point, dimension->max_points, out->point_stride};
        uint32_t features[BLOCK];
        for (size_t i = 0; i < block->count; i++)
            features[i] = point < views[i].count ? views[i].feature[point] : ABUT_NO_FEATURE;
        if (out->position.data)
            write_positions(dimension, &out->position, block, views, which);
        abut_write_point_floats(&out->separation, which, span_of(block, 1, stride),
                                &views->separation[point]);
        abut_write_point_integers(&out->feature, which, span_of(block, 1, 1), features);
    }
}

// Puts a pair of the block in a lane, with the side that the kernel wants first in front.
static void put_pair(const request *request, const pair_block *block, uint32_t pair, uint32_t lane,
                     pair_lanes *lanes)
{
    const shape *const *shapes = block->shape[pair];
    const uint32_t swapped =
        request->shape[0] ? shapes[0]->kind < shapes[1]->kind : block->given[pair].swapped;
    lanes->slot[lane] = pair;
    lanes->swapped |= swapped << lane;
    lanes->given[lane] = request->shape[0] ? NULL : &block->given[pair];
    for (uint32_t side = 0; side < 2; side++) {
        lanes->row[side][lane] = 2 * pair + (side ^ swapped);
        lanes->shape[side][lane] = shapes[side ^ swapped];
    }
}

static void flush(const standalone_view *view, const request *request, const pair_block *block,
                  pair_lanes *lanes, manifold_view *views)
{
    const dimension *dimension = view->env->dimension;
    float records[MAX_LANES * MAX_RECORD_FLOATS];
    memset(records, 0, (size_t)view->kernels->lanes * dimension->record_floats * sizeof *records);
    for (uint32_t lane = lanes->count; lane < view->kernels->lanes; lane++)
        put_pair(request, block, lanes->slot[0], lane, lanes);
    abut_find_offsets(lanes, view->kernels->lanes, block->position, dimension->axes);
    view->kernels->make_manifolds(lanes, block->frames, request->margin, SLOP * view->env->length_unit,
                                  records);
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        view->unpack(records + (size_t)lane * dimension->record_floats, NULL, &views[lanes->slot[lane]]);
    lanes->count = lanes->swapped = 0;
}

static void make_block(const standalone_view *view, const request *request, const pair_block *block)
{
    uint32_t kind[BLOCK] = {0};
    for (uint32_t i = 0; i < block->count; i++)
        kind[i] = request->shape[0] ? pair_kind(block->shape[i][0]->kind, block->shape[i][1]->kind) : 0;

    manifold_view views[BLOCK];
    pair_lanes lanes = {0};
    memset(views, 0, block->count * sizeof *views);
    uint64_t made = 0; // a bit for each pair
    _Static_assert(BLOCK <= 64, "its bits fit");
    for (uint32_t first = 0; first < block->count; first++) {
        if (made >> first & 1)
            continue;
        for (uint32_t i = first; i < block->count; i++) {
            if (kind[i] != kind[first])
                continue;
            made |= (uint64_t)1 << i;
            put_pair(request, block, i, lanes.count++, &lanes);
            if (lanes.count == view->kernels->lanes)
                flush(view, request, block, &lanes, views);
        }
        if (lanes.count)
            flush(view, request, block, &lanes, views);
    }
    write_manifolds(view->env->dimension, &request->out, block, views);
}

static abut_status make_all(const standalone_view *view, const request *request, uint32_t count)
{
    if (count > ABUT_MAX_PAIRS)
        return abut_fail(view->env, ABUT_OVER_LIMIT, "a batch has at most %d pairs, not %u", ABUT_MAX_PAIRS,
                         count);
    // Everything is checked before anything is written.
    pair_block block = {0};
    for (uint32_t first = BLOCK; first < count; first += BLOCK)
        TRY(read_block(view, request, first, count, &block));
    for (uint32_t first = 0; first < count; first += BLOCK) {
        TRY(read_block(view, request, first, count, &block));
        make_block(view, request, &block);
    }
    return ABUT_OK;
}

abut_status abut_clip_batch(const standalone_view *view, const abut_poses *poses, const abut_column *shape_a,
                            const abut_column *shape_b, float margin, const abut_manifold_outputs *out,
                            uint32_t count)
{
    request request = {.shape = {shape_a, shape_b}, .margin = margin};
    TRY(take_request(view, poses, out, count, &request));
    if (!in_range(margin, 0, MAX_LENGTH * view->env->length_unit))
        return abut_fail(view->env, ABUT_BAD_ARGUMENT, "abut_clip: the margin is %g, outside 0 to 1e6 m",
                         margin);
    if (count > 0) {
        TRY(abut_check_column(view->env, "shape_a", shape_a, COLUMN_INTEGER));
        TRY(abut_check_column(view->env, "shape_b", shape_b, COLUMN_INTEGER));
    }
    return make_all(view, &request, count);
}

abut_status abut_transform_batch(const standalone_view *view, const abut_poses *poses,
                                 const abut_local_manifolds *manifolds, const abut_manifold_outputs *out,
                                 uint32_t count)
{
    request request = {0};
    TRY(take_request(view, poses, out, count, &request));
    TRY(abut_take_local_manifolds(view->env, manifolds, count, &request.local));
    return make_all(view, &request, count);
}
