// Mass against closed forms and numerical integration, and bounds against the moving shape.
#include "reference.h"

enum {
    SLICES = 60 // a side, of the grid that integrates
};

static abut_mass mass_of(const abut_solver *solver, const abut_shape *shapes, uint32_t count, float density)
{
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(solver, shapes, count, density, &mass));
    return mass;
}

static double inertia_about(const abut_mass *mass, point axis)
{
    const float *rows = mass->inertia;
    return inner(axis, (point){inner(point_at(rows), axis), inner(point_at(rows + 3), axis),
                               inner(point_at(rows + 6), axis)});
}

static void a_ball_and_a_turned_box_have_their_textbook_mass(void **state)
{
    const figure ball = make_sphere(*state, 2);
    const abut_mass round = mass_of(*state, &ball.shape, 1, 3);
    assert_near(round.mass, 32 * PI, 1e-4);
    assert_near(inertia_about(&round, direction((point){1, 2, 3})), 0.4 * 32 * PI * 4, 1e-4);

    const pose in_body = {{5, -6, 7}, turn_about((point){1, 2, 3}, 1)};
    const figure box = make_box(*state, (point){1, 2, 3}, in_body), hull = make_hull(*state, box.vertices, 8);
    for (uint32_t i = 0; i < 2; i++) {
        const abut_mass mass = mass_of(*state, i ? &hull.shape : &box.shape, 1, 0.5f);
        assert_near(mass.mass, 24, 1e-4);
        assert_near(norm(minus(point_at(mass.centre), in_body.position)), 0, 1e-5);
        assert_near(inertia_about(&mass, turned(in_body.rotation, (point){1, 0, 0})), 24 * (4 + 9) / 3.0,
                    1e-3);
        assert_near(inertia_about(&mass, turned(in_body.rotation, (point){0, 1, 0})), 24 * (1 + 9) / 3.0,
                    1e-3);
        assert_near(inertia_about(&mass, turned(in_body.rotation, (point){0, 0, 1})), 24 * (1 + 4) / 3.0,
                    1e-3);
    }
}

static bool contains(const figure *source, const solid *body, point at)
{
    if (source->triangle_count == 0)
        return distance_to_point(body, at) < 0;
    for (uint32_t i = 0; i < source->triangle_count; i++)
        if (inner(body->normals[i], minus(at, body->vertices[source->triangles[i][0]])) > 0)
            return false;
    return true;
}

// Sums one random point from each cell of a grid around the figures, which are about 1 across.
static void assert_mass_integrates(const abut_solver *solver, uint64_t *seed, const figure *parts,
                                   uint32_t count)
{
    const abut_shape shapes[2] = {parts[0].shape, parts[count - 1].shape};
    const abut_mass mass = mass_of(solver, shapes, count, 1);
    const point axis = direction(draw_point(seed, 1));
    const double cell = 2.0 / SLICES, weight = cell * cell * cell;
    double volume = 0, inertia = 0;
    point moment = {0, 0, 0};
    for (uint32_t part = 0; part < count; part++) {
        solid body;
        place_figure(&parts[part], shifted(0, 0, 0), &body);
        for (uint32_t i = 0; i < SLICES * SLICES * SLICES; i++) {
            const uint32_t column = i % SLICES, row = i / SLICES % SLICES, layer = i / SLICES / SLICES;
            const point at = mix(plus(draw_point(seed, cell / 2), (point){-1, -1, -1}), cell,
                                 (point){column + 0.5, row + 0.5, layer + 0.5});
            if (contains(&parts[part], &body, at)) {
                const point arm = minus(at, point_at(mass.centre));
                volume += weight;
                moment = mix(moment, weight, arm);
                inertia += weight * inner(outer(axis, arm), outer(axis, arm));
            }
        }
    }
    assert_near(mass.mass / volume, 1, 0.02);
    assert_near(norm(moment) / volume, 0, 0.005);
    assert_near(inertia_about(&mass, axis) / inertia, 1, 0.03);
}

static void capsules_hulls_and_compounds_match_numerical_integration(void **state)
{
    uint64_t seed = 7;
    for (uint32_t trial = 0; trial < 2; trial++) {
        const point from = draw_point(&seed, 0.6), to = draw_point(&seed, 0.6);
        const figure parts[2] = {make_capsule(*state, from, to, 0.3), draw_figure(*state, &seed, HULL, 1.4)};
        assert_mass_integrates(*state, &seed, &parts[0], 1);
        assert_mass_integrates(*state, &seed, &parts[1], 1);
        assert_mass_integrates(*state, &seed, parts, 2);
    }
}

static void triangles_add_no_mass(void **state)
{
    uint64_t seed = 8;
    const abut_shape shapes[2] = {make_sphere(*state, 1).shape,
                                  draw_figure(*state, &seed, TRIANGLE, 5).shape};
    const abut_mass alone = mass_of(*state, shapes, 1, 1), both = mass_of(*state, shapes, 2, 1);
    assert_memory_equal(&alone, &both, sizeof alone);
}

typedef struct trajectory {
    pose start;
    point velocity, spin, lower, upper;
} trajectory;

static void compute_bounds(const abut_solver *solver, const abut_tick *tick, const figure *body,
                           trajectory *path)
{
    const abut_sweeps sweeps = {.size = sizeof sweeps,
                                .shape = {&body->shape, 0, 0},
                                .position = {&path->start.position, 0, ABUT_DOUBLE},
                                .rotation = {&path->start.rotation, 0, ABUT_DOUBLE},
                                .velocity = {&path->velocity, 0, ABUT_DOUBLE},
                                .spin = {&path->spin, 0, ABUT_DOUBLE},
                                .lower = {&path->lower, 0, ABUT_DOUBLE},
                                .upper = {&path->upper, 0, ABUT_DOUBLE}};
    assert_ok(abut_compute_bounds(solver, tick, &sweeps, 1));
}

// The least room that is left on each side of the box, over the tick.
static void measure_room(const figure *body, const trajectory *path, double dt, double room[6])
{
    for (uint32_t step = 0; step <= 20; step++) {
        const double time = dt * step / 20;
        const turn spun = norm(path->spin) > 0 ? turn_about(path->spin, time * norm(path->spin)) : NO_TURN;
        const pose now = {mix(path->start.position, time, path->velocity),
                          combine(spun, path->start.rotation)};
        for (uint32_t i = 0; i < body->vertex_count; i++) {
            const point at = placed(now, body->vertices[i]), below = minus(at, path->lower),
                        above = minus(path->upper, at);
            const double left[6] = {below.x, below.y, below.z, above.x, above.y, above.z};
            for (uint32_t side = 0; side < 6; side++)
                room[side] = step > 0 || i > 0 ? fmin(room[side], left[side] - body->radius)
                                               : left[side] - body->radius;
        }
    }
}

static void bounds_hold_the_moving_shape_and_fit_a_still_one(void **state)
{
    abut_tick tick;
    assert_ok(abut_default_tick(*state, &tick, sizeof tick));
    tick.gravity[1] = 0;
    uint64_t seed = 9;
    for (uint32_t trial = 0; trial < 1000; trial++) {
        const figure body = draw_figure(*state, &seed, (figure_kind)(trial % FIGURE_KINDS), 1);
        trajectory path = {.start.position = draw_point(&seed, 10)};
        path.start.rotation = draw_turn(&seed);
        path.velocity = draw_point(&seed, trial % 2 * 50);
        path.spin = draw_point(&seed, trial % 2 * 30);
        compute_bounds(*state, &tick, &body, &path);
        double room[6] = {0};
        measure_room(&body, &path, tick.dt, room);
        for (uint32_t side = 0; side < 6; side++)
            assert_true(room[side] > 0 && (trial % 2 || room[side] < 0.021));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(a_ball_and_a_turned_box_have_their_textbook_mass),
        SOLVER_TEST(capsules_hulls_and_compounds_match_numerical_integration),
        SOLVER_TEST(triangles_add_no_mass),
        SOLVER_TEST(bounds_hold_the_moving_shape_and_fit_a_still_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
