// Copies the caller's manifolds into blocks, a column at a time, for the kernel that finishes them.
#include "base/vector.h"
#include "columns/column.h"
#include "compiler.h"
#include "given.h"
#include "reduce.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

#include <inttypes.h>

typedef struct reader {
    const given_source *source;
    const abut_point_layout *layout;
    const abut_column *features;
    given_layout at;
    uint32_t first;                  // the block's first manifold
    const uint32_t *row[2];          // of the block's manifolds
    uint32_t element[GIVEN_BLOCK];   // where each has its points: its first_point, or its own index
    uint32_t fewest, most;           // bounds on their numbers of points
    double start[GIVEN_BLOCK * 3];   // of a world manifold in doubles: its first point
    uint32_t picked[2][GIVEN_BLOCK]; // room for the sources and targets of some picks
    given_block block;
} reader;

static const uint32_t *numbers_from_zero(void)
{
#define EIGHT_FROM(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
    static const uint32_t numbers[] = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16), EIGHT_FROM(24),
                                       EIGHT_FROM(32), EIGHT_FROM(40), EIGHT_FROM(48), EIGHT_FROM(56)};
#undef EIGHT_FROM
    _Static_assert(sizeof numbers == GIVEN_BLOCK * sizeof *numbers, "one for each manifold of a block");
    return numbers;
}

static span span_of(const reader *reader, uint32_t components, uint32_t stride)
{
    return (span){reader->first, reader->block.count, components, stride};
}

// The first mistake among the block's counts and kinds, if there is one.
static abut_status check_counts(const reader *reader)
{
    const environment *voice = reader->source->voice;
    const given_block *block = &reader->block;
    for (uint32_t i = 0, index = reader->first; i < block->count; i++, index++) {
        const uint32_t count = block->point_count[i];
        uint32_t first = 0;
        if (!abut_read_integers(&reader->layout->first_point, packed(index, 1, 1), 0, &first))
            return abut_fail(voice, ABUT_BAD_ARGUMENT, "manifold %u: its first_point does not fit 32 bits",
                             index);
        if (count > reader->layout->max_points)
            return abut_fail(voice, ABUT_BAD_ARGUMENT, "manifold %u has %u points, and max_points is %u",
                             index, count, reader->layout->max_points);
        if (block->local && count > 0 && block->kind[i] > ABUT_FACE_B)
            return abut_fail(voice, ABUT_BAD_ARGUMENT, "local manifold %u: %u is not an abut_manifold_kind",
                             index, block->kind[i]);
        if (block->local && block->kind[i] != ABUT_CIRCLES && count > reader->at.max_points)
            return abut_fail(voice, ABUT_BAD_ARGUMENT, "local manifold %u has %u points, and at most %u",
                             index, count, reader->at.max_points);
    }
    return ABUT_OK;
}

static abut_status read_counts(reader *reader)
{
    given_block *block = &reader->block;
    const span each = span_of(reader, 1, 1);
    const size_t count = block->count;
    const uint32_t allowed = at_most(reader->layout->max_points, block->local ? reader->at.max_points : NONE);
    uint32_t doubtful = 0, any = 0, all = NONE, *points = block->point_count;
    (void)abut_read_integers(&reader->layout->count, each, reader->layout->max_points, points);
    if (reader->layout->first_point.data)
        doubtful = !abut_read_integers(&reader->layout->first_point, each, 0, reader->element);
    else
        for (size_t i = 0; i < count; i++)
            reader->element[i] = reader->first + (uint32_t)i;
    for (size_t i = 0; i < count; i++)
        doubtful |= points[i] > allowed;
    if (block->local) {
        (void)abut_read_integers(&reader->source->local->kind, each, 0, block->kind);
        for (size_t i = 0; i < count; i++)
            doubtful |= (block->kind[i] > ABUT_FACE_B) & (points[i] != 0);
    }
    if (doubtful)
        TRY(check_counts(reader));
    for (size_t i = 0, end = block->local ? count : 0; i < end; i++)
        points[i] = block->kind[i] == ABUT_CIRCLES ? points[i] != 0 : points[i];
    for (size_t i = 0; i < count; i++) {
        any |= points[i];
        all &= points[i];
    }
    reader->fewest = all;
    reader->most = any;
    return ABUT_OK;
}

// The column of one point of every manifold, to be indexed by reader.element.
static abut_column point_of(const reader *reader, const abut_column *column, uint32_t point,
                            uint32_t components, uint32_t bytes, const uint8_t *arrays[3])
{
    const abut_point_layout *layout = reader->layout;
    const point_slot which = layout->first_point.data
                                 ? (point_slot){point, 1, column->stride}
                                 : (point_slot){point, layout->max_points, layout->point_stride};
    return abut_point_column(column, which, components, bytes, arrays);
}

static void pick_numbers(const reader *reader, const abut_column *column, uint32_t point, const picks *picks,
                         uint32_t components, float *to)
{
    const uint8_t *arrays[3];
    const abut_column own =
        point_of(reader, column, point, components, abut_number_bytes(column->format), arrays);
    abut_pick_floats(&own, picks, components, reader->at.floats, to);
}

static void pick_positions(const reader *reader, uint32_t point, const picks *picks, double *to)
{
    const abut_column *column = &reader->source->world->position;
    const uint8_t *arrays[3];
    const abut_column own =
        point_of(reader, column, point, reader->at.axes, abut_number_bytes(column->format), arrays);
    abut_pick_doubles(&own, picks, reader->at.axes, to);
}

// `base` is the manifold that the first target stands for.
static abut_status pick_features(const reader *reader, uint32_t point, const picks *picks, uint32_t base,
                                 uint32_t *to)
{
    const given_source *source = reader->source;
    const abut_column *column = reader->features;
    const uint8_t *arrays[3];
    const abut_column own = point_of(reader, column, point, 1, abut_integer_bytes(column->format), arrays);
    if (!(column->format & ABUT_64_BIT)) {
        abut_pick_integers(&own, picks, to);
        return ABUT_OK;
    }
    uint64_t features[GIVEN_BLOCK];
    abut_pick_wide_integers(&own, picks, features);
    for (uint32_t i = 0; i < picks->count; i++) {
        const uint32_t target = picks->target[i];
        if (features[target] > UINT32_MAX && features[target] != UINT64_MAX)
            return abut_fail(source->voice, ABUT_BAD_ARGUMENT,
                             "manifold %u, point %u: the feature id 0x%" PRIx64 " does not fit 32 bits",
                             base + target, point, features[target]);
        to[target] = (uint32_t)features[target];
    }
    return ABUT_OK;
}

// Doubles become offsets from the first point before they lose their precision.
static void read_precise_points(reader *reader, uint32_t point, const picks *picks)
{
    const size_t axes = reader->at.axes, floats = reader->at.floats;
    double others[GIVEN_BLOCK * 3], *position = point ? others : reader->start;
    float *to = reader->block.values + reader->at.points + point * axes;
    pick_positions(reader, point, picks, position);
    for (size_t i = 0; i < picks->count; i++)
        for (size_t axis = 0, own = picks->target[i]; axis < axes; axis++)
            to[own * floats + axis] = (float)(position[own * axes + axis] - reader->start[own * axes + axis]);
}

// The manifolds that have this point.
static picks pick_manifolds(reader *reader, uint32_t point)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < reader->block.count; i++) {
        reader->picked[0][count] = reader->element[i];
        reader->picked[1][count] = i;
        count += point < reader->block.point_count[i];
    }
    return (picks){reader->picked[0], reader->picked[1], count, false};
}

// One point of each manifold that has it. No other is touched, since it need not be there.
static abut_status read_point(reader *reader, uint32_t point)
{
    given_block *block = &reader->block;
    const given_layout at = reader->at;
    const abut_manifolds *world = reader->source->world;

    picks picks = {reader->element, numbers_from_zero(), block->count, !reader->layout->first_point.data};
    if (point >= reader->fewest)
        picks = pick_manifolds(reader, point);
    float *position = block->values + at.points + (size_t)point * at.axes;
    if (world && world->position.format & ABUT_DOUBLE)
        read_precise_points(reader, point, &picks);
    else
        pick_numbers(reader, world ? &world->position : &reader->source->local->clip_point, point, &picks,
                     at.axes, position);
    if (world)
        pick_numbers(reader, &world->separation, point, &picks, 1, block->values + at.separations + point);
    return block->has_features ? pick_features(reader, point, &picks, reader->first, block->feature[point])
                               : ABUT_OK;
}

// Reads all the points of a world manifold that has too many, and puts those that matter in the block.
OWN_FRAME abut_status reduce_manifold(reader *reader, uint32_t own)
{
    const given_layout at = reader->at;
    const float unit = reader->block.length_unit;
    const picks one = {&reader->element[own], numbers_from_zero(), 1, false};
    double position[ABUT_MAX_GIVEN_POINTS][3];
    float points[ABUT_MAX_GIVEN_POINTS][4], normal[3] = {0},
                                            *to = reader->block.values + (size_t)own * at.floats;
    uint32_t features[ABUT_MAX_GIVEN_POINTS], picked[MAX_POINTS] = {0},
                                              count = reader->block.point_count[own];
    bool sound = true;
    for (uint32_t i = 0; i < count; i++) {
        features[i] = ABUT_NO_FEATURE;
        if (reader->block.has_features)
            TRY(pick_features(reader, i, &one, reader->first + own, &features[i]));
        pick_positions(reader, i, &one, position[i]);
        pick_numbers(reader, &reader->source->world->separation, i, &one, 1, &points[i][3]);
        for (uint32_t axis = 0; axis < 3; axis++)
            points[i][axis] = axis < at.axes ? (float)(position[i][axis] - position[0][axis]) : 0;
        sound &= all_within(points[i], 4, MAX_LENGTH * unit);
    }
    // The kernel finds the fault of one that is left as it is.
    memcpy(normal, to + at.normal, at.axes * sizeof *normal);
    to[at.separations] = sound ? to[at.separations] : NAN;
    if (!sound || !abut_normalise(normal, at.axes))
        return ABUT_OK;
    count = abut_reduce_points((const float(*)[4])points, count, normal, at.max_points, SLOP * unit, picked);
    reader->block.point_count[own] = count;
    const bool precise = reader->source->world->position.format & ABUT_DOUBLE;
    memcpy(reader->start + (size_t)own * at.axes, position[picked[0]], at.axes * sizeof(double));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < at.axes; axis++)
            to[at.points + i * at.axes + axis] =
                (float)(position[picked[i]][axis] - (precise ? position[picked[0]][axis] : 0));
        to[at.separations + i] = points[picked[i]][3];
        reader->block.feature[i][own] = features[picked[i]];
    }
    return ABUT_OK;
}

// Measures each world manifold's first point from both origins.
INLINE void find_anchors(reader *reader, given_layout at, bool precise)
{
    const double *origins = reader->source->position;
    const bool from_a = reader->source->world->position.format & ABUT_FROM_A;
    float *to = reader->block.values;
    for (size_t i = 0, count = reader->block.count; i < count; i++, to += at.floats) {
        const double *a = origins + (size_t)reader->row[0][i] * at.axes,
                     *b = origins + (size_t)reader->row[1][i] * at.axes;
        UNROLL
        for (size_t axis = 0; axis < at.axes; axis++) {
            const double point = precise ? reader->start[i * at.axes + axis] : to[at.points + axis],
                         start = from_a ? a[axis] : 0;
            to[at.point + axis] = (float)(point + (start - a[axis]));
            to[at.other + axis] = (float)(point + (start - b[axis]));
        }
    }
}

static abut_status complete_world(reader *reader)
{
    const bool precise = reader->source->world->position.format & ABUT_DOUBLE;
    for (uint32_t i = 0; reader->most > reader->at.max_points && i < reader->block.count; i++)
        if (reader->block.point_count[i] > reader->at.max_points)
            TRY(reduce_manifold(reader, i));
    if (reader->at.axes == 2)
        find_anchors(reader, given_layout_of(2), precise);
    else
        find_anchors(reader, given_layout_of(3), precise);
    return ABUT_OK;
}

// A body whose own position is bad takes the blame, and its pairs are ignored.
static void blame_bodies(const reader *reader, float *list)
{
    const uint32_t axes = reader->at.axes;
    for (uint32_t i = 0; i < reader->block.count; i++)
        for (uint32_t side = 0; side < 2 && given_at(list, i, axes)->fault == ABUT_FAULT_POINT; side++)
            if (!position_within(reader->source->position + (size_t)reader->row[side][i] * axes, axes,
                                 MAX_POSITION * reader->block.length_unit))
                given_at(list, i, axes)->fault = ABUT_FAULT_NONE;
}

// A column that is the same for all manifolds stays in the block from the first time on.
static void read_field(reader *reader, const abut_column *column, uint32_t components, uint32_t at,
                       bool again)
{
    if (!again || (column->data && !(column->format & ABUT_SHARED)))
        abut_read_floats(column, span_of(reader, components, reader->at.floats), 0,
                         reader->block.values + at);
}

static abut_status read_block(reader *reader, bool again)
{
    const given_source *source = reader->source;
    given_block *block = &reader->block;
    const given_layout at = reader->at;
    TRY(read_counts(reader));
    for (size_t i = block->count; i < whole_bundles(block->count); i++)
        block->point_count[i] = 0;
    for (size_t i = 0, count = source->id ? block->count : 0; i < count; i++)
        block->flipped[i] = source->id[reader->row[0][i]] > source->id[reader->row[1][i]];
    read_field(reader, source->local ? &source->local->normal : &source->world->normal, at.axes, at.normal,
               again);
    for (uint32_t point = 0; point < at_most(reader->most, at.max_points); point++)
        TRY(read_point(reader, point));
    if (!source->local)
        return complete_world(reader);
    read_field(reader, &source->local->point, at.axes, at.point, again);
    read_field(reader, &source->local->radius_a, 1, at.other, again);
    read_field(reader, &source->local->radius_b, 1, at.other + 1, again);
    return ABUT_OK;
}

// Nothing in a block is left without a value, though the kernel uses none of what a manifold lacks.
static void open_reader(reader *reader, const given_source *source, uint32_t count)
{
    given_block *block = &reader->block;
    const size_t room = whole_bundles(at_most(count, GIVEN_BLOCK));

    reader->source = source;
    reader->layout = source->local ? &source->local->points : &source->world->points;
    reader->features = source->local ? &source->local->feature : &source->world->feature;
    reader->at = given_layout_of(source->env->dimension->axes);
    block->axes = reader->at.axes;
    block->length_unit = source->env->length_unit;
    block->local = source->local;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a source has local manifolds or world ones
    block->has_features = reader->features->data;
    memset(block->kind, 0, room * sizeof *block->kind);
    memset(block->flipped, 0, room * sizeof *block->flipped);
    for (size_t i = 0; i < reader->at.max_points; i++)
        memset(block->feature[i], 0, room * sizeof **block->feature);
    memset(reader->start, 0, room * block->axes * sizeof *reader->start);
    memset(block->values, 0, room * reader->at.floats * sizeof *block->values);
}

abut_status abut_read_given(const given_source *source, uint32_t first, uint32_t count, float *to,
                            bool *faults)
{
    reader reader;
    open_reader(&reader, source, count);
    for (uint32_t done = 0; done < count; done += GIVEN_BLOCK) {
        float *list = to + (size_t)done * reader.at.floats;
        reader.first = first + done;
        reader.block.has_next = source->room - done >= 2 * GIVEN_BLOCK;
        reader.block.count = at_most(count - done, GIVEN_BLOCK);
        for (size_t side = 0; side < 2; side++)
            reader.row[side] = source->id ? source->row[side] + done : NULL;
        TRY(read_block(&reader, done > 0));
        if (!source->finish(&reader.block, list))
            continue;
        *faults = true;
        if (source->world)
            blame_bodies(&reader, list);
    }
    return ABUT_OK;
}

finish_given_kernel abut_finish_given_scalar;

abut_status abut_read_local_manifold(const environment *env, const abut_local_manifolds *from, uint32_t index,
                                     bool flipped, given_manifold *to)
{
    const uint64_t ids[2] = {flipped, !flipped};
    const uint32_t rows[2] = {0, 1};
    const given_source source = {env, env,  abut_finish_given_scalar, from, NULL,
                                 ids, NULL, {rows, rows + 1},         1};
    bool faults = false;
    return abut_read_given(&source, index, 1, (float *)to, &faults);
}
