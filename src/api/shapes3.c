// The calls that make a 3D solver, and make and read its shapes.
#include "3d/dimension.h"
#include "3d/shapes/makers.h"
#include "abut/abut3.h"
#include "recorded.h"

abut_status abut3_create(const abut_options *options, abut_solver **solver)
{
    return abut_create(&abut3_tables, options, solver);
}

static const float origin[3] = {0}, no_rotation[4] = {0, 0, 0, 1};

abut_status abut3_create_hull(abut_solver *solver, const abut_column *points, uint32_t count,
                              abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_hull(&solver->shapes, points, count, shape), shape, 1);
}

abut_status abut3_create_mesh(abut_solver *solver, const abut_column *vertices, uint32_t vertex_count,
                              const abut_column *triangles, uint32_t triangle_count, abut_shape *shapes)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver,
                abut3_make_mesh(&solver->shapes, vertices, vertex_count, triangles, triangle_count, shapes),
                shapes, triangle_count);
}

abut_status abut3_read_shape(const abut_solver *solver, abut_shape handle, float *vertices,
                             uint32_t *vertex_count, uint32_t *triangles, uint32_t *triangle_count,
                             float *radius)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_IN_PLAIN_MODE(solver, abut3_describe_shape(&solver->shapes, handle, vertices, vertex_count,
                                                      triangles, triangle_count, radius));
}

abut_status abut3_create_sphere(abut_solver *solver, const float centre[3], float radius, abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_sphere(&solver->shapes, centre ? centre : origin, radius, shape), shape,
                1);
}

abut_status abut3_create_capsule(abut_solver *solver, const float from[3], const float to[3], float radius,
                                 abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_capsule(&solver->shapes, from, to, radius, shape), shape, 1);
}

abut_status abut3_create_box(abut_solver *solver, const float half_extents[3], const float centre[3],
                             const float rotation[4], abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver,
                abut3_make_box(&solver->shapes, half_extents, centre ? centre : origin,
                               rotation ? rotation : no_rotation, shape),
                shape, 1);
}

abut_status abut3_create_cylinder(abut_solver *solver, const float from[3], const float to[3], float radius,
                                  abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_cylinder(&solver->shapes, from, to, radius, shape), shape, 1);
}

abut_status abut3_create_cone(abut_solver *solver, const float base[3], const float tip[3], float radius,
                              abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_cone(&solver->shapes, base, tip, radius, shape), shape, 1);
}

abut_status abut3_create_rounded(abut_solver *solver, abut_shape core, float rounding, abut_shape *shape)
{
    TRY(abut_check_dimension(solver, 3));
    RETURN_MADE(solver, abut3_make_rounded(&solver->shapes, core, rounding, shape), shape, 1);
}
