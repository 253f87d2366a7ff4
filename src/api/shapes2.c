// The calls that make a 2D solver, and make and read its shapes.
#include "2d/dimension.h"
#include "2d/shapes/makers.h"
#include "abut/abut2.h"
#include "recorded.h"

abut_status abut2_create(const abut_options *options, abut_solver **solver)
{
    return abut_create(&abut2_tables, options, solver);
}

abut_status abut2_create_chain(abut_solver *solver, const abut_column *points, uint32_t count, uint32_t loop,
                               abut_shape *shapes)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_chain(&solver->shapes, points, count, loop, shapes), shapes,
                count - 1 + loop);
}

abut_status abut2_create_hull(abut_solver *solver, const abut_column *points, uint32_t count, float radius,
                              abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_hull(&solver->shapes, points, count, radius, handle), handle, 1);
}

abut_status abut2_create_circle(abut_solver *solver, const float centre[2], float radius, abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_circle(&solver->shapes, centre, radius, handle), handle, 1);
}

abut_status abut2_create_capsule(abut_solver *solver, const float from[2], const float to[2], float radius,
                                 abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_capsule(&solver->shapes, from, to, radius, handle), handle, 1);
}

abut_status abut2_create_segment(abut_solver *solver, const float from[2], const float to[2],
                                 abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_segment(&solver->shapes, from, to, handle), handle, 1);
}

abut_status abut2_create_box(abut_solver *solver, const float half_extents[2], const float centre[2],
                             const float rotation[2], abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_MADE(solver, abut2_make_box(&solver->shapes, half_extents, centre, rotation, handle), handle, 1);
}

abut_status abut2_read_shape(const abut_solver *solver, abut_shape handle, float *vertices,
                             uint32_t *vertex_count, float *radius)
{
    TRY(abut_check_dimension(solver, 2));
    RETURN_IN_PLAIN_MODE(solver,
                         abut2_describe_shape(&solver->shapes, handle, vertices, vertex_count, radius));
}
