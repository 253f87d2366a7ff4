// The calls that reduce a cloud of points to a hull of few corners.
#include "2d/shapes/makers.h"
#include "3d/shapes/makers.h"
#include "abut/abut2.h"
#include "abut/abut3.h"
#include "columns/descriptor.h"
#include "solver.h"

#include <inttypes.h>

typedef abut_status (*simplify_fn)(shape_table *table, const simplification *job);

// The work has a table, a message and a count of bytes of its own. So the hulls that it tries leave no trace,
// and several threads can share the solver.
static abut_status simplify(const abut_solver *solver, simplify_fn work, uint32_t limit,
                            const simplification *job)
{
    const uint32_t least = solver->env.dimension->axes + 1;
    if (!job->corners || !job->corner_count)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "hull: corners or corner_count is null");
    if (job->most_corners < least || job->most_corners > limit)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "hull: most_corners is %" PRIu32 ", and must be from %" PRIu32 " to %" PRIu32,
                         job->most_corners, least, limit);
    if (job->count < least)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "hull: %" PRIu32 " points are flat: it needs at least %" PRIu32, job->count, least);
    if (job->count > ABUT_MAX_HULL_POINTS)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT, "hull: %" PRIu32 " points are more than %d",
                         job->count, ABUT_MAX_HULL_POINTS);
    TRY(abut_check_column(&solver->env, "hull: points", job->points, COLUMN_VECTOR));

    allocator memory = {solver->allocator.allocate, solver->allocator.release, solver->allocator.user, 0, 0};
    message refusal = {0};
    environment env = solver->env;
    env.allocator = &memory;
    env.message = &refusal;
    shape_table trials = {.env = &env, .geometry = solver->shapes.geometry};
    const abut_status status = work(&trials, job);
    abut_release_shapes(&trials);
    return status < ABUT_OK ? abut_fail(&solver->env, status, "%s", refusal.text) : ABUT_OK;
}

// NOLINTBEGIN(readability-non-const-parameter): the outputs are written through `job`.
abut_status abut2_simplify_hull(const abut_solver *solver, const abut_column *points, uint32_t count,
                                uint32_t most_corners, float *corners, uint32_t *corner_count, float *error)
{
    TRY(abut_check_dimension(solver, 2));
    const simplification job = {points, count, most_corners, corners, corner_count, error};
    RETURN_IN_PLAIN_MODE(solver, simplify(solver, abut2_simplify, ABUT2_MAX_VERTICES, &job));
}

abut_status abut3_simplify_hull(const abut_solver *solver, const abut_column *points, uint32_t count,
                                uint32_t most_corners, float *corners, uint32_t *corner_count, float *error)
{
    TRY(abut_check_dimension(solver, 3));
    const simplification job = {points, count, most_corners, corners, corner_count, error};
    RETURN_IN_PLAIN_MODE(solver, simplify(solver, abut3_simplify, ABUT3_MAX_VERTICES, &job));
}
// NOLINTEND(readability-non-const-parameter)
