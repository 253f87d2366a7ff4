// Making cylinders, cones and rounded shapes: their mass, bounds, outlines and refusals.
#include "curved.h"

#include <string.h>

static abut_mass mass_of(const abut_solver *solver, const curved *source)
{
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(solver, &source->base.shape, 1, 1, &mass));
    return mass;
}

static double inertia_about(const abut_mass *mass, point axis)
{
    const float *rows = mass->inertia;
    return inner(axis, (point){inner(point_at(rows), axis), inner(point_at(rows + 3), axis),
                               inner(point_at(rows + 6), axis)});
}

static void cylinders_cones_and_rounded_boxes_have_their_textbook_mass(void **state)
{
    const point from = {1, 2, 3}, axis = {2.0 / 3, -1.0 / 3, 2.0 / 3}, across = direction((point){1, 2, 0});
    const double r = 0.5, h = 3;
    const curved cylinder = make_cylinder(*state, from, mix(from, h, axis), r);
    abut_mass mass = mass_of(*state, &cylinder);
    assert_near(mass.mass, PI * r * r * h, 1e-6);
    assert_near(norm(minus(point_at(mass.centre), mix(from, h / 2, axis))), 0, 1e-6);
    assert_near(inertia_about(&mass, axis) / mass.mass, r * r / 2, 1e-6);
    assert_near(inertia_about(&mass, across) / mass.mass, r * r / 4 + h * h / 12, 1e-6);

    const curved cone = make_cone(*state, from, mix(from, h, axis), r);
    mass = mass_of(*state, &cone);
    assert_near(mass.mass, PI * r * r * h / 3, 1e-6);
    assert_near(norm(minus(point_at(mass.centre), mix(from, h / 4, axis))), 0, 1e-6);
    assert_near(inertia_about(&mass, axis) / mass.mass, 3 * r * r / 10, 1e-6);
    assert_near(inertia_about(&mass, across) / mass.mass, 3 * r * r / 20 + 3 * h * h / 80, 1e-6);

    const curved box = {.base = make_box(*state, (point){0.5, 1, 1.5}, shifted(1, 0, 0))};
    const curved soap = make_rounded(*state, make_rounded(*state, box, r / 2), r / 2);
    assert_near(mass_of(*state, &soap).mass, 6 + 22 * r + 6 * PI * r * r + 4 * PI / 3 * r * r * r, 1e-5);
}

// Sums a thin cone from the centre of mass to the surface along each direction of a Fibonacci lattice.
static void assert_mass_integrates(const abut_solver *solver, const curved *source, point axis)
{
    const uint32_t directions = 3000;
    const abut_mass mass = mass_of(solver, source);
    double volume = 0, inertia = 0;
    point moment = {0, 0, 0};
    for (uint32_t i = 0; i < directions; i++) {
        const double z = 1 - (2 * i + 1.0) / directions, angle = i * PI * (3 - sqrt(5));
        const point along = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
        // From outside, a step of the distance never passes the surface.
        double r = 2, step = 1;
        while (step > 1e-7) {
            step = distance_to_curved(source, mix(point_at(mass.centre), r, along));
            r -= step;
        }
        const double weight = 4 * PI / directions * r * r * r;
        volume += weight / 3;
        moment = mix(moment, weight * r / 4, along);
        inertia += weight * r * r / 5 * (1 - pow(inner(along, axis), 2));
    }
    assert_near(mass.mass / volume, 1, 5e-4);
    assert_near(norm(moment) / volume, 0, 2e-4);
    assert_near(inertia_about(&mass, axis) / inertia, 1, 1e-3);
}

static void rounded_shapes_match_numerical_integration(void **state)
{
    uint64_t seed = 5;
    for (uint32_t kind = ROUNDED_BOX; kind < ALL_KINDS; kind++)
        for (uint32_t trial = 0; trial < 2; trial++) {
            const curved made = make_rounded(*state, draw_curved(*state, &seed, kind, 1), 0.15);
            assert_mass_integrates(*state, &made, direction(draw_point(&seed, 1)));
        }
}

static void bounds_at_rest_fit_the_true_surface(void **state)
{
    uint64_t seed = 6;
    const curved ball = {.base = make_sphere(*state, 1)};
    double margin = 0;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const curved made =
            trial ? draw_curved(*state, &seed, CYLINDER + trial % (ALL_KINDS - CYLINDER), 1) : ball;
        const pose at = {{0, 0, 0}, draw_turn(&seed)};
        float lower[3], upper[3];
        const abut_sweeps sweeps = {.size = sizeof sweeps,
                                    .shape = {&made.base.shape, 0, 0},
                                    .position = {&at.position, 0, ABUT_DOUBLE},
                                    .rotation = {&at.rotation, 0, ABUT_DOUBLE},
                                    .lower = {lower, 0, 0},
                                    .upper = {upper, 0, 0}};
        assert_ok(abut_compute_bounds(*state, NULL, &sweeps, 1));
        margin = trial ? margin : upper[0] - 1;
        for (uint32_t i = 0; i < 3; i += 2) {
            const point along = {i == 0, 0, i == 2};
            assert_near(upper[i], extent_along(&made, at, along) + margin, 1e-5);
            assert_near(-lower[i], extent_along(&made, at, times(-1, along)) + margin, 1e-5);
        }
    }
}

static void outlines_are_closed_and_lie_on_the_core(void **state)
{
    uint64_t seed = 7;
    for (uint32_t kind = CYLINDER; kind < ALL_KINDS; kind++) {
        const curved made = draw_curved(*state, &seed, kind, 1);
        const figure read = read_figure(*state, made.base.shape, HULL);
        assert_near(read.radius, made.base.radius, 1e-7);
        assert_in_range(read.vertex_count, 4, ABUT3_MAX_VERTICES);
        assert_int_equal(read.triangle_count, 2 * read.vertex_count - 4);
        for (uint32_t i = 0; i < read.vertex_count; i++)
            assert_near(distance_to_curved(&made, read.vertices[i]), -read.radius, 1e-6);
        const point centre = point_at(mass_of(*state, &made).centre);
        point whole = {0, 0, 0};
        for (uint32_t i = 0; i < read.triangle_count; i++) {
            const point a = read.vertices[read.triangles[i][0]];
            const point area = outer(minus(read.vertices[read.triangles[i][1]], a),
                                     minus(read.vertices[read.triangles[i][2]], a));
            assert_true(inner(area, minus(a, centre)) > 0);
            whole = plus(whole, area);
        }
        assert_near(norm(whole), 0, 1e-9);
    }
}

static void assert_refused(const abut_solver *solver, abut_status status, const char *cause)
{
    assert_int_equal(status, ABUT_BAD_ARGUMENT);
    if (!strstr(abut_error(solver), cause))
        fail_msg("\"%s\" does not mention \"%s\"", abut_error(solver), cause);
}

static void bad_arguments_are_refused(void **state)
{
    abut_solver *solver = *state;
    uint64_t seed = 8;
    const float zero[3] = {0}, ones[3] = {1, 1, 1}, bad[] = {NAN, INFINITY, -2e6f, 2e6f};
    const abut_shape ball = make_sphere(solver, 10).shape,
                     sheet = draw_figure(solver, &seed, TRIANGLE, 1).shape;
    abut_shape shape = 0;
    for (uint32_t i = 0; i < COUNT(bad); i++) {
        const float far[3] = {1, bad[i], 1};
        assert_refused(solver, abut3_create_cylinder(solver, far, ones, 1, &shape), "cylinder: from");
        assert_refused(solver, abut3_create_cylinder(solver, ones, far, 1, &shape), "cylinder: to");
        assert_refused(solver, abut3_create_cylinder(solver, zero, ones, bad[i], &shape), "radius");
        assert_refused(solver, abut3_create_cone(solver, far, ones, 1, &shape), "cone: base");
        assert_refused(solver, abut3_create_cone(solver, ones, far, 1, &shape), "cone: tip");
        assert_refused(solver, abut3_create_cone(solver, zero, ones, bad[i], &shape), "radius");
        assert_refused(solver, abut3_create_rounded(solver, ball, bad[i], &shape), "rounding");
    }
    assert_refused(solver, abut3_create_cylinder(solver, NULL, ones, 1, &shape), "null");
    assert_refused(solver, abut3_create_cylinder(solver, ones, ones, 1, &shape), "length");
    assert_refused(solver, abut3_create_cylinder(solver, zero, ones, 0, &shape), "radius");
    assert_refused(solver, abut3_create_cylinder(solver, zero, ones, 1, NULL), "null");
    assert_refused(solver, abut3_create_cone(solver, ones, ones, 1, &shape), "height");
    assert_refused(solver, abut3_create_cone(solver, zero, ones, 1, NULL), "null");
    assert_refused(solver, abut3_create_rounded(solver, ball, 1e6f, &shape), "whole radius");
    assert_refused(solver, abut3_create_rounded(solver, ball, 1, NULL), "null");
    assert_refused(solver, abut3_create_rounded(solver, 0, 1, &shape), "does not exist");
    assert_refused(solver, abut3_create_rounded(solver, sheet, 1, &shape), "convex solid");
    assert_int_equal(shape, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(cylinders_cones_and_rounded_boxes_have_their_textbook_mass),
        SOLVER_TEST(rounded_shapes_match_numerical_integration),
        SOLVER_TEST(bounds_at_rest_fit_the_true_surface),
        SOLVER_TEST(outlines_are_closed_and_lie_on_the_core),
        SOLVER_TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
