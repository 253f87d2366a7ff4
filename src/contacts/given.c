#include "given.h"
#include "base/vector.h"
#include "columns/descriptor.h"
#include "reduce.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

static abut_status check_layout(const environment *env, const char *name, abut_point_layout *layout)
{
    if (layout->max_points > ABUT_MAX_GIVEN_POINTS)
        return abut_fail(env, ABUT_OVER_LIMIT, "%s.points.max_points is %u, and at most %d", name,
                         layout->max_points, ABUT_MAX_GIVEN_POINTS);
    if (layout->max_points == 0)
        layout->max_points = env->dimension->max_points;
    return ABUT_OK;
}

abut_status abut_take_local_manifolds(const environment *env, const abut_local_manifolds *given,
                                      uint32_t count, abut_local_manifolds *copy)
{
    static const column_rule rules[] = {
        RULE(abut_local_manifolds, points.count, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_local_manifolds, points.first_point, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_local_manifolds, kind, COLUMN_INTEGER, REQUIRED_INPUT),
        RULE(abut_local_manifolds, normal, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_local_manifolds, point, COLUMN_VECTOR, REQUIRED_INPUT),
        RULE(abut_local_manifolds, radius_a, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_local_manifolds, radius_b, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_local_manifolds, clip_point, COLUMN_VECTOR, REQUIRED_INPUT),
        RULE(abut_local_manifolds, feature, COLUMN_INTEGER, OPTIONAL_INPUT),
        {0}};
    static const descriptor_type type = {"abut_local_manifolds", sizeof(abut_local_manifolds), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, copy, count));
    return check_layout(env, type.name, &copy->points);
}

abut_status abut_take_manifolds(const environment *env, const abut_manifolds *given, uint32_t count,
                                abut_manifolds *copy)
{
    static const column_rule rules[] = {
        RULE(abut_manifolds, points.count, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_manifolds, points.first_point, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_manifolds, normal, COLUMN_VECTOR, REQUIRED_INPUT),
        RULE(abut_manifolds, position, COLUMN_WORLD_POINT, REQUIRED_INPUT),
        RULE(abut_manifolds, separation, COLUMN_NUMBER, REQUIRED_INPUT),
        RULE(abut_manifolds, feature, COLUMN_INTEGER, OPTIONAL_INPUT),
        {0}};
    static const descriptor_type type = {"abut_manifolds", sizeof(abut_manifolds), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, copy, count));
    return check_layout(env, type.name, &copy->points);
}

// The points of one manifold.
typedef struct point_run {
    const abut_point_layout *layout;
    uint32_t manifold, first, count;
} point_run;

static abut_status find_points(const environment *env, const abut_point_layout *layout, uint32_t index,
                               point_run *run)
{
    *run = (point_run){.layout = layout, .manifold = index};
    (void)abut_read_integers(&layout->count, packed(index, 1, 1), layout->max_points, &run->count);
    if (!abut_read_integers(&layout->first_point, packed(index, 1, 1), 0, &run->first))
        return abut_fail(env, ABUT_BAD_ARGUMENT, "manifold %u: its first_point does not fit 32 bits", index);
    if (run->count > layout->max_points)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "manifold %u has %u points, and max_points is %u", index,
                         run->count, layout->max_points);
    return ABUT_OK;
}

// A column whose elements, from run->first on, are the run's points.
static abut_column points_of(const point_run *run, const abut_column *column, uint32_t components,
                             uint32_t bytes, const uint8_t *arrays[3])
{
    if (run->layout->first_point.data)
        return *column;
    const uint32_t tight = bytes * (column->format & ABUT_SPLIT ? 1 : components);
    const uint32_t point_stride = run->layout->point_stride ? run->layout->point_stride : tight;
    const uint32_t stride = column->stride ? column->stride : run->layout->max_points * point_stride;
    abut_column points =
        abut_point_column(column, (point_slot){run->manifold, 1, stride}, components, bytes, arrays);
    points.stride = point_stride;
    return points;
}

static void read_features(const point_run *run, const abut_column *column, bool flip, uint32_t *features)
{
    const uint8_t *arrays[3];
    const abut_column points = points_of(run, column, 1, abut_integer_bytes(column->format), arrays);
    (void)abut_read_integers(&points, packed(run->first, run->count, 1), ABUT_NO_FEATURE, features);
    for (uint32_t i = 0; flip && i < run->count; i++)
        features[i] = flipped_feature(features[i]);
}

static given_manifold empty_manifold(given_kind kind, abut_fault_cause fault)
{
    given_manifold manifold = {.normal = {1, 0, 0}, .kind = kind, .fault = fault};
    for (uint32_t i = 0; i < MAX_POINTS; i++) {
        manifold.points[i][3] = NO_POINT;
        manifold.feature[i] = ABUT_NO_FEATURE;
    }
    return manifold;
}

static void swap_floats(float *a, float *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const float first = a[i];
        a[i] = b[i];
        b[i] = first;
    }
}

abut_status abut_read_local_manifold(const environment *env, const abut_local_manifolds *from, uint32_t index,
                                     bool flipped, given_manifold *to)
{
    const uint32_t axes = env->dimension->axes;
    const float longest = MAX_LENGTH * env->length_unit;
    point_run run;
    uint32_t kind = 0;
    TRY(find_points(env, &from->points, index, &run));
    *to = empty_manifold(GIVEN_FACE, ABUT_FAULT_NONE);
    if (run.count == 0)
        return ABUT_OK;
    (void)abut_read_integers(&from->kind, packed(index, 1, 1), 0, &kind);
    if (kind > ABUT_FACE_B)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "local manifold %u: %u is not an abut_manifold_kind", index,
                         kind);
    if (kind == ABUT_CIRCLES)
        run.count = 1;
    if (run.count > env->dimension->max_points)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "local manifold %u has %u points, and at most %u", index,
                         run.count, env->dimension->max_points);

    const uint8_t *arrays[3];
    const abut_column clip_points =
        points_of(&run, &from->clip_point, axes, abut_number_bytes(from->clip_point.format), arrays);
    const bool b_first = kind == ABUT_CIRCLES ? flipped : kind == ABUT_FACE_B;
    abut_read_floats(&clip_points, (span){run.first, run.count, axes, 4}, 0, to->points[0]);
    abut_read_floats(&from->point, packed(index, 1, axes), 0, to->point);
    abut_read_floats(&from->radius_a, packed(index, 1, 1), 0, &to->other[b_first]);
    abut_read_floats(&from->radius_b, packed(index, 1, 1), 0, &to->other[!b_first]);
    read_features(&run, &from->feature, b_first, to->feature);
    to->swapped = b_first != flipped;
    if (kind == ABUT_CIRCLES) {
        to->kind = GIVEN_CIRCLES;
        swap_floats(to->point, to->points[0], b_first ? axes : 0);
    } else {
        abut_read_floats(&from->normal, packed(index, 1, axes), 0, to->normal);
    }

    bool sound = all_within(to->point, axes, longest) && in_range(to->other[0], 0, longest) &&
                 in_range(to->other[1], 0, longest);
    for (uint32_t i = 0; i < run.count; i++) {
        sound &= all_within(to->points[i], axes, longest);
        to->points[i][3] = 0;
    }
    if (!sound || !abut_normalise(to->normal, axes))
        *to = empty_manifold(GIVEN_FACE, sound ? ABUT_FAULT_NORMAL : ABUT_FAULT_POINT);
    return ABUT_OK;
}

// Gives each point as an offset from the first and a separation. False if one is out of range.
static bool read_world_points(const environment *env, const abut_manifolds *from, const point_run *run,
                              double (*position)[3], float (*points)[4])
{
    const uint32_t axes = env->dimension->axes;
    const uint8_t *arrays[3];
    abut_column column =
        points_of(run, &from->position, axes, abut_number_bytes(from->position.format), arrays);
    abut_read_doubles(&column, (span){run->first, run->count, axes, 3}, position[0]);
    column = points_of(run, &from->separation, 1, abut_number_bytes(from->separation.format), arrays);
    abut_read_floats(&column, (span){run->first, run->count, 1, 4}, 0, &points[0][3]);
    bool sound = true;
    for (uint32_t i = 0; i < run->count; i++) {
        for (uint32_t axis = 0; axis < 3; axis++)
            points[i][axis] = axis < axes ? (float)(position[i][axis] - position[0][axis]) : 0;
        sound &= all_within(points[i], 4, MAX_LENGTH * env->length_unit);
    }
    return sound;
}

abut_status abut_read_manifold(const environment *env, const abut_manifolds *from, uint32_t index,
                               const manifold_sides *sides, given_manifold *to)
{
    const uint32_t axes = env->dimension->axes;
    point_run run;
    TRY(find_points(env, &from->points, index, &run));
    *to = empty_manifold(GIVEN_WORLD, ABUT_FAULT_NONE);
    if (run.count == 0)
        return ABUT_OK;

    double position[ABUT_MAX_GIVEN_POINTS][3];
    float points[ABUT_MAX_GIVEN_POINTS][4];
    uint32_t features[ABUT_MAX_GIVEN_POINTS], picked[MAX_POINTS];
    abut_read_floats(&from->normal, packed(index, 1, axes), 0, to->normal);
    read_features(&run, &from->feature, sides->flipped, features);
    const bool sound = read_world_points(env, from, &run, position, points);
    if (!sound || !abut_normalise(to->normal, axes)) {
        *to = empty_manifold(GIVEN_WORLD, sound ? ABUT_FAULT_NORMAL : ABUT_FAULT_POINT);
        return ABUT_OK;
    }
    // Adding 0 makes every zero positive, so that both orientations give the same bits.
    for (uint32_t axis = 0; axis < axes; axis++)
        to->normal[axis] = (sides->flipped ? -to->normal[axis] : to->normal[axis]) + 0.0f;

    const uint32_t count = abut_reduce_points((const float(*)[4])points, run.count, to->normal,
                                              env->dimension->max_points, SLOP * env->length_unit, picked);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < axes; axis++)
            to->points[i][axis] = points[picked[i]][axis] - points[picked[0]][axis];
        to->points[i][3] = points[picked[i]][3];
        to->feature[i] = features[picked[i]];
    }
    float *const from_origin[2] = {sides->flipped ? to->other : to->point,
                                   sides->flipped ? to->point : to->other};
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t axis = 0; axis < axes; axis++) {
            const double start = from->position.format & ABUT_FROM_A ? sides->origin[0][axis] : 0;
            // cppcheck-suppress unreadVariable ; it writes through to `to`
            from_origin[side][axis] =
                (float)(position[picked[0]][axis] + (start - sides->origin[side][axis]));
        }
    // A body whose own position is bad takes the blame, and its pairs are ignored.
    const float unit = env->length_unit;
    if (!(all_within(to->point, axes, 10 * MAX_LENGTH * unit) &&
          all_within(to->other, axes, 10 * MAX_LENGTH * unit))) {
        const bool sound_bodies = position_within(sides->origin[0], axes, MAX_POSITION * unit) &&
                                  position_within(sides->origin[1], axes, MAX_POSITION * unit);
        *to = empty_manifold(GIVEN_WORLD, sound_bodies ? ABUT_FAULT_POINT : ABUT_FAULT_NONE);
    }
    return ABUT_OK;
}
