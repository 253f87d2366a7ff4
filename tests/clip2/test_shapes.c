// Mass, bounds and hulls.
#include "check.h"
#include "reference.h"
#include "world/random.h"

static abut_mass mass_of(abut_solver *solver, figure figure, float density)
{
    const abut_shape shape = create_figure(solver, &figure);
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(solver, &shape, 1, density, &mass));
    return mass;
}

static void assert_mass(abut_mass found, double mass, double inertia)
{
    assert_near(found.mass, mass, 1e-6 * mass);
    assert_near(found.inertia[0], inertia, 1e-6 * inertia);
}

static void simple_shapes_have_their_textbook_mass_at_any_size(void **state)
{
    const float sizes[] = {0.01f, 1, 100};
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        const float r = sizes[i], half = 2 * r;
        const double disc = 3 * PI * r * r, slab = 3 * 4.0 * half * r;
        const double slab_inertia = slab * (half * half + r * r) / 3, cap_offset = 4 * r / (3 * PI);
        assert_mass(mass_of(*state, circle_figure(r), 3), disc, disc * r * r / 2);
        assert_mass(mass_of(*state, box_figure(half, r), 3), slab, slab_inertia);
        assert_mass(mass_of(*state, capsule_figure(half, r), 3), disc + slab,
                    slab_inertia + disc * (r * r / 2 + half * half + 2 * half * cap_offset));
    }
}

// Sums thin wedges out to the outline, which bisection finds.
static abut_mass integrate(const solid *whole)
{
    enum {
        WEDGES = 1500
    };
    const vector inside = centroid_of(whole);
    double area = 0, second = 0;
    vector first = {0, 0};
    for (int i = 0; i < WEDGES; i++) {
        const double step = 2 * PI / WEDGES;
        const vector way = {cos(i * step), sin(i * step)};
        double r = 0;
        for (int power = 1; power > -20; power--) {
            const double stride = ldexp(1, power);
            r += distance_to(whole, along(inside, r + stride, way)) < 0 ? stride : 0;
        }
        area += step * r * r / 2;
        first = along(first, step * r * r * r / 3, way);
        second += step * r * r * r * r / 4;
    }
    const vector centre = along(inside, 1 / area, first);
    return (abut_mass){.mass = (float)area,
                       .centre = {(float)centre.x, (float)centre.y},
                       .inertia = {(float)(second - dot(first, first) / area)}};
}

static void rounded_polygons_weigh_what_integration_gives(void **state)
{
    uint64_t seed = 6;
    for (uint32_t i = 0; i < 12; i++) {
        placed body = place(random_figure(&seed, POLYGON, 1), 0, 0, 0);
        body.figure.radius = 0.2f * (float)(i % 4);
        const solid whole = solid_of(&body);
        const abut_mass expected = integrate(&whole), found = mass_of(*state, body.figure, 1);
        assert_near(found.mass, expected.mass, 5e-4 * expected.mass);
        assert_near(found.inertia[0], expected.inertia[0], 1e-3 * expected.inertia[0]);
        assert_near(found.centre[0], expected.centre[0], 5e-4);
        assert_near(found.centre[1], expected.centre[1], 5e-4);
    }
}

static void a_compound_follows_the_parallel_axis_rule_and_segments_add_nothing(void **state)
{
    abut_shape shapes[3];
    assert_ok(abut2_create_box(*state, (float[]){1, 1}, (float[]){1000, 5}, NULL, &shapes[0]));
    assert_ok(abut2_create_box(*state, (float[]){1, 1}, (float[]){1002, 5}, (float[]){0, 1}, &shapes[1]));
    assert_ok(abut2_create_segment(*state, (float[]){0, 0}, (float[]){3, 4}, &shapes[2]));
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(*state, shapes, 3, 1, &mass));
    assert_mass(mass, 8, 8 * (4 * 4 + 2 * 2) / 12.0);
    assert_near(mass.centre[0], 1001, 1e-4);
    assert_near(mass.centre[1], 5, 1e-6);
}

// The least, or the greatest, space between a shape and the sides of a box.
static double room_in(const placed *body, const float lower[2], const float upper[2], bool greatest)
{
    const solid whole = solid_of(body);
    const solid low = {{vector_of(lower)}, 1, 0}, high = {{vector_of(upper)}, 1, 0};
    const vector x = {1, 0}, y = {0, 1};
    double (*const pick)(double, double) = greatest ? fmax : fmin;
    return pick(pick(gap_along(&low, &whole, x), gap_along(&low, &whole, y)),
                pick(gap_along(&whole, &high, x), gap_along(&whole, &high, y)));
}

static void bounds_hold_a_shape_through_its_tick_and_hug_one_at_rest(void **state)
{
    uint64_t seed = 7;
    abut_tick tick;
    assert_ok(abut_default_tick(*state, &tick, sizeof tick));
    tick.gravity[1] = 0;
    for (uint32_t i = 0; i < 3000; i++) {
        const bool moving = i % 5;
        const figure shape = random_figure(&seed, (figure_kind)(i % FIGURE_KINDS), 1);
        const float angle = random_between(&seed, -3, 3), spin = moving ? random_between(&seed, -90, 90) : 0;
        const float velocity[2] = {moving ? random_between(&seed, -50, 50) : 0, moving ? 7.0f : 0};
        const abut_shape handle = create_figure(*state, &shape);
        const placed start = place(shape, 3, -2, angle);
        float lower[2], upper[2];
        const abut_sweeps sweeps = {.size = sizeof sweeps,
                                    .shape = {.data = &handle},
                                    .position = {.data = start.position},
                                    .rotation = {.data = start.rotation},
                                    .velocity = {.data = velocity},
                                    .spin = {.data = &spin},
                                    .lower = {.data = lower},
                                    .upper = {.data = upper}};
        assert_ok(abut_compute_bounds(*state, &tick, &sweeps, 1));
        for (int step = 0; step <= 10; step++) {
            const double t = step / 10.0 * tick.dt;
            const placed now = place(shape, 3 + t * velocity[0], -2 + t * velocity[1], angle + t * spin);
            assert_between(room_in(&now, lower, upper, false), 0, INFINITY);
        }
        if (!moving)
            assert_between(room_in(&start, lower, upper, true), 0, 0.03);
    }
}

// The same corners in the same turn, from any start.
static void assert_reads_as(const abut_solver *solver, abut_shape shape, const figure *expected,
                            double tolerance)
{
    float vertices[ABUT2_MAX_VERTICES][2], radius;
    uint32_t count, start = 0;
    assert_ok(abut2_read_shape(solver, shape, vertices[0], &count, &radius));
    assert_int_equal(count, expected->count);
    assert_near(radius, expected->radius, 0);
    while (start < count && hypot(vertices[start][0] - expected->vertices[0][0],
                                  vertices[start][1] - expected->vertices[0][1]) > 2 * tolerance)
        start++;
    for (uint32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            assert_near(vertices[(start + i) % count][axis], expected->vertices[i][axis], tolerance);
}

static void every_shape_reads_back_as_it_was_made(void **state)
{
    uint64_t seed = 8;
    for (uint32_t i = 0; i < 600; i++) {
        const figure made = random_figure(&seed, (figure_kind)(i % FIGURE_KINDS), 1);
        assert_reads_as(*state, create_figure(*state, &made), &made, 1e-6);
    }
}

static void a_hull_ignores_repeated_collinear_and_inner_points_in_any_order(void **state)
{
    enum {
        POINTS = 100
    };
    uint64_t seed = 9;
    for (uint32_t i = 0; i < 900; i++) {
        const float size = i % 3 == 0 ? 0.01f : i % 3 == 1 ? 1 : 100;
        const figure made = i % 10 ? random_figure(&seed, POLYGON, size) : box_figure(size, size);
        float points[POINTS][2];
        for (uint32_t j = 0; j < POINTS; j++) {
            // Each corner three times, and then points on faces and on diagonals.
            const float *from = made.vertices[j % made.count],
                        *to = made.vertices[(j + 1 + j % 2) % made.count];
            const float t = j < 3 * made.count ? 0 : random_between(&seed, 0.01f, 0.99f);
            const uint32_t slot = random_below(&seed, j + 1);
            for (int axis = 0; axis < 2; axis++) {
                points[j][axis] = slot < j ? points[slot][axis] : 0;
                points[slot][axis] = from[axis] + t * (to[axis] - from[axis]);
            }
        }
        abut_shape shape;
        assert_ok(abut2_create_hull(*state, &(abut_column){.data = points}, POINTS, made.radius, &shape));
        assert_reads_as(*state, shape, &made, 1e-6 * size);
    }
}

static void a_hull_takes_split_columns_of_doubles(void **state)
{
    const double x[] = {2, -2, 0, 2, -2}, y[] = {1, 1, 0, -1, -1}, *const parts[] = {x, y};
    const figure box = box_figure(2, 1);
    abut_shape shape;
    assert_ok(abut2_create_hull(*state, &(abut_column){parts, 0, ABUT_SPLIT | ABUT_DOUBLE}, 5, 0, &shape));
    assert_reads_as(*state, shape, &box, 0);
}

static void a_capsule_with_no_length_is_a_circle(void **state)
{
    const figure capsule = capsule_figure(0, 2), circle = circle_figure(2);
    assert_reads_as(*state, create_figure(*state, &capsule), &circle, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(simple_shapes_have_their_textbook_mass_at_any_size),
        SOLVER_TEST(rounded_polygons_weigh_what_integration_gives),
        SOLVER_TEST(a_compound_follows_the_parallel_axis_rule_and_segments_add_nothing),
        SOLVER_TEST(bounds_hold_a_shape_through_its_tick_and_hug_one_at_rest),
        SOLVER_TEST(every_shape_reads_back_as_it_was_made),
        SOLVER_TEST(a_hull_ignores_repeated_collinear_and_inner_points_in_any_order),
        SOLVER_TEST(a_hull_takes_split_columns_of_doubles),
        SOLVER_TEST(a_capsule_with_no_length_is_a_circle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
