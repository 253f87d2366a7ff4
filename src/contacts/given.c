// The descriptors of the caller's manifolds.
#include "given.h"
#include "columns/descriptor.h"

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
