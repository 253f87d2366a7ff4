// A mesh acts as one surface: bodies slide over its inner edges and vertices, and it has no holes.
#include "reference.h"

enum {
    CELLS = 6,
    TRIANGLES = 2 * CELLS * CELLS,
    TRIALS = 1500
};

#define MARGIN 0.02

typedef struct terrain {
    uint32_t count;
    figure triangles[TRIANGLES + 2];
} terrain;

typedef double (*height_fn)(double x, double z);

static terrain ground;
static const point up = {0, 1, 0};

static void build_ground(abut_solver *solver, const point *vertices, uint32_t vertex_count,
                         const uint32_t *indices, uint32_t count)
{
    abut_shape shapes[COUNT(ground.triangles)];
    make_mesh(solver, vertices, vertex_count, indices, count, shapes);
    ground.count = count;
    for (uint32_t i = 0; i < count; i++)
        ground.triangles[i] = read_figure(solver, shapes[i], TRIANGLE);
}

// Unit cells around the origin. No two triangles share an index, so they are joined by position alone.
static void lay_ground(abut_solver *solver, height_fn height)
{
    static const int corners[2][6][2] = {{{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}},
                                         {{0, 0}, {1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}}};
    point vertices[3 * TRIANGLES];
    uint32_t indices[3 * TRIANGLES];
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        const int column = i / 6 % CELLS - CELLS / 2, row = i / 6 / CELLS - CELLS / 2;
        const int *corner = corners[(column < 0) == (row < 0)][i % 6];
        vertices[i] =
            (point){column + corner[0], height(column + corner[0], row + corner[1]), row + corner[1]};
        indices[i] = (uint32_t)i;
    }
    build_ground(solver, vertices, COUNT(vertices), indices, TRIANGLES);
}

static double level(double x, double z) { return 0 * x * z; }
static double roof(double x, double z) { return level(x, z) - 0.5 * fabs(x); }
static double blade(double x, double z) { return 6 * roof(x, z); }
static double valley(double x, double z) { return -roof(x, z); }
static double peak(double x, double z) { return -0.5 * fmax(fabs(x), fabs(z)); }

static void clip_ground(const abut_solver *solver, const figure *body, pose at, double margin,
                        manifold *found)
{
    meeting pairs[COUNT(ground.triangles)] = {0};
    for (uint32_t i = 0; i < ground.count; i++)
        pairs[i] = (meeting){&ground.triangles[i], body, shifted(0, 0, 0), at};
    clip_all(solver, pairs, ground.count, margin, found);
}

// Often exactly over an edge or a vertex, upright, or square to the grid.
static pose draw_place(uint64_t *seed, uint32_t trial, double range)
{
    const point at = draw_point(seed, range);
    const double heading = trial % 7 < 2 ? 0 : draw(seed, 0, 2 * PI);
    return (pose){{trial % 3 ? at.x : round(at.x), 0, trial % 5 ? at.z : round(at.z)},
                  trial % 7 < 4 ? turn_about(up, heading) : draw_turn(seed)};
}

static double height_over(const figure *body, pose at, point normal)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < body->vertex_count; i++)
        least = fmin(least, inner(normal, placed(at, body->vertices[i])));
    return least - body->radius;
}

static figure draw_body(abut_solver *solver, uint64_t *seed, uint32_t trial)
{
    return draw_figure(solver, seed, (figure_kind)(trial / 2 % 4), trial % 11 ? 1 : 0.3);
}

static void assert_ground_is_one_plane(abut_solver *solver)
{
    uint64_t seed = 3;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const figure body = draw_body(solver, &seed, trial);
        const double margin = trial % 2 ? MARGIN : 0.5,
                     height = draw(&seed, -0.008, trial % 13 ? 0.002 : 0.9 * margin);
        pose at = draw_place(&seed, trial, 1);
        at.position.y = height - height_over(&body, at, up);
        manifold found[COUNT(ground.triangles)];
        clip_ground(solver, &body, at, margin, found);
        double least = INFINITY;
        for (uint32_t i = 0; i < ground.count; i++) {
            least = fmin(least, least_separation(&found[i]));
            assert_near(norm(minus(point_at(found[i].normal), up)), found[i].count == 0, 1e-6);
        }
        assert_near(least, height, 3e-5);
    }
}

static void a_flat_mesh_shows_only_its_plane(void **state)
{
    lay_ground(*state, level);
    assert_ground_is_one_plane(*state);
}

static void triangles_without_area_meet_nothing_and_join_their_neighbours(void **state)
{
    // A sliver closes the T where two triangles meet the long edge of a third. The last names a vertex twice.
    const point vertices[] = {{0, 0, -9}, {0, 0, 9}, {9, 0, 0}, {0, 0, 0.25}, {-9, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 4, 3, 3, 4, 1, 0, 3, 1, 3, 3, 4};
    build_ground(*state, vertices, COUNT(vertices), indices, COUNT(indices) / 3);
    assert_ground_is_one_plane(*state);
    const figure ball = make_sphere(*state, 1);
    manifold found[COUNT(indices) / 3];
    clip_ground(*state, &ball, shifted(0, 0.5, 0.25), MARGIN, found);
    assert_int_equal(found[3].count + found[4].count, 0);
}

// A convex terrain is the top of one hull, so the reference gives its true distance and normal.
static void assert_ground_is_convex_solid(abut_solver *solver, height_fn height, bool is_ridge)
{
    lay_ground(solver, height);
    point corners[3 * 3 + 1] = {{0, -50, 0}};
    for (int i = 0; i < 3 * 3; i++) {
        const double x = (i % 3 - 1) * CELLS / 2.0, z = (i - i % 3 - 3) * CELLS / 6.0;
        corners[i + 1] = (point){x, height(x, z), z};
    }
    const figure whole = make_hull(solver, corners, COUNT(corners));
    solid hill, visitor;
    place_figure(&whole, shifted(0, 0, 0), &hill);
    uint64_t seed = 4;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const figure body = draw_body(solver, &seed, trial);
        pose at = draw_place(&seed, trial, 0.6);
        at.position.y = 0.02 - height_over(&body, at, up);
        const double wanted = draw(&seed, -0.004, 0);
        distance truth = {0};
        for (uint32_t step = 0; step < 3; step++) {
            at.position = mix(at.position, wanted - truth.value, truth.normal);
            place_figure(&body, at, &visitor);
            truth = measure_distance(&hill, &visitor);
        }
        manifold found[TRIANGLES];
        clip_ground(solver, &body, at, MARGIN, found);
        double least = INFINITY;
        for (uint32_t i = 0; i < TRIANGLES; i++) {
            if (found[i].count == 0 || least_separation(&found[i]) > 0)
                continue;
            least = fmin(least, least_separation(&found[i]));
            // Nothing pushes along a ridge, or along a normal that would take far to clear the hill.
            assert_near(is_ridge ? found[i].normal[2] : 0, 0, 5e-4);
            assert_true(separation_along(&hill, &visitor, point_at(found[i].normal)) >
                        4 * truth.value - 0.008);
        }
        if (truth.value < -6e-4)
            assert_true(least <= truth.value + 6e-4);
    }
}

static void a_ridge_has_no_holes_and_no_bumps_along_it(void **state)
{
    assert_ground_is_convex_solid(*state, roof, true);
    assert_ground_is_convex_solid(*state, blade, true);
}

static void a_peak_has_no_holes(void **state) { assert_ground_is_convex_solid(*state, peak, false); }

static void a_valley_shows_only_its_two_slopes(void **state)
{
    lay_ground(*state, valley);
    const point slopes[2] = {direction((point){0.5, 1, 0}), direction((point){-0.5, 1, 0})};
    uint64_t seed = 6;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const figure body = draw_body(*state, &seed, trial);
        pose at = draw_place(&seed, trial, 1);
        const double depth = draw(&seed, 0, 0.005);
        const double left = -depth - height_over(&body, at, slopes[0]),
                     right = -depth - height_over(&body, at, slopes[1]);
        at.position = plus(
            at.position, (point){(left - right) / (2 * slopes[0].x), (left + right) / (2 * slopes[0].y), 0});
        manifold found[TRIANGLES];
        clip_ground(*state, &body, at, MARGIN, found);
        double least[2] = {INFINITY, INFINITY};
        for (uint32_t i = 0; i < TRIANGLES; i++) {
            const uint32_t side = found[i].normal[0] < 0;
            least[side] = fmin(least[side], least_separation(&found[i]));
            assert_near(norm(minus(point_at(found[i].normal), slopes[side])), found[i].count == 0, 1e-6);
        }
        assert_near(least[0], -depth, 3e-4);
        assert_near(least[1], -depth, 3e-4);
    }
}

static void a_box_against_a_step_is_not_lifted_onto_it(void **state)
{
    const point vertices[] = {{0, 0, -1}, {0, 0, 0}, {0, 0, 1}, {1, 0, -1}, {1, 0, 1}, {0, -1, 0}};
    const uint32_t indices[] = {0, 1, 3, 1, 4, 3, 1, 2, 4, 1, 0, 5, 2, 1, 5};
    build_ground(*state, vertices, COUNT(vertices), indices, COUNT(indices) / 3);
    const figure box = make_box(*state, (point){0.5, 0.5, 0.5}, shifted(0, 0, 0));
    manifold found[COUNT(indices) / 3];
    clip_ground(*state, &box, shifted(-0.498, 0.3, 0.1), MARGIN, found);
    for (uint32_t i = 0; i < ground.count; i++)
        assert_near(found[i].normal[0], found[i].count ? -1 : 0, 1e-6);
    assert_near(least_separation(&found[3]), -0.002, 1e-6);
}

// Its lowest corner is deep under the triangle, and it passes the edge at 0.5 sin 16° less its thickness.
static void a_plank_that_reaches_under_a_ledge_does_not_touch_it(void **state)
{
    const point vertices[] = {{0, 0, 9}, {0, 0, -9}, {-20, 0, 0}};
    build_ground(*state, vertices, COUNT(vertices), (uint32_t[]){0, 1, 2}, 1);
    const figure box = make_box(*state, (point){5, 0.02, 0.1}, shifted(0, 0, 0));
    const figure planks[] = {box, make_hull(*state, box.vertices, 8)};
    const double angle = 16 * PI / 180;
    const pose leaning = {{0.5 + cos(angle), sin(angle), 0}, turn_about((point){0, 0, 1}, angle)};
    for (uint32_t i = 0; i < COUNT(planks); i++) {
        manifold found;
        clip_ground(*state, &planks[i], leaning, MARGIN, &found);
        assert_int_equal(found.count, 0);
    }
}

static void two_triangles_never_meet(void **state)
{
    lay_ground(*state, roof);
    const meeting crossed = {&ground.triangles[0], &ground.triangles[0], shifted(0, 0, 0),
                             shifted(0, 0.001, 0)};
    assert_int_equal(clip_one(*state, crossed, 1).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(a_flat_mesh_shows_only_its_plane),
        SOLVER_TEST(triangles_without_area_meet_nothing_and_join_their_neighbours),
        SOLVER_TEST(a_ridge_has_no_holes_and_no_bumps_along_it),
        SOLVER_TEST(a_peak_has_no_holes),
        SOLVER_TEST(a_valley_shows_only_its_two_slopes),
        SOLVER_TEST(a_box_against_a_step_is_not_lifted_onto_it),
        SOLVER_TEST(a_plank_that_reaches_under_a_ledge_does_not_touch_it),
        SOLVER_TEST(two_triangles_never_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
