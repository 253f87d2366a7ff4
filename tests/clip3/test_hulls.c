// The hull builder on clean, repeated, coplanar and noisy points.
#include "reference.h"

#include "world/random.h"

#include <string.h>

enum {
    MOST_POINTS = 5000
};

static point cloud[MOST_POINTS];

// Closed, of the shape of a sphere, and with no point more than `tolerance` above a triangle's plane.
static void assert_wraps(const figure *hull, uint32_t count, double tolerance)
{
    uint8_t uses[ABUT3_MAX_VERTICES][ABUT3_MAX_VERTICES] = {{0}};
    for (uint32_t i = 0; i < 3 * hull->triangle_count; i++)
        uses[hull->triangles[i / 3][i % 3]][hull->triangles[i / 3][(i + 1) % 3]]++;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        for (uint32_t j = 0; j < i; j++) {
            assert_int_equal(uses[i][j], uses[j][i]);
            edges += uses[i][j];
        }
    assert_int_equal(hull->vertex_count + hull->triangle_count, edges + 2);

    solid surface;
    place_figure(hull, shifted(0, 0, 0), &surface);
    for (uint32_t face = 0; face < hull->triangle_count; face++) {
        double beyond = -INFINITY, own = -INFINITY;
        for (uint32_t i = 0; i < count; i++)
            beyond = fmax(beyond, inner(surface.normals[face], cloud[i]));
        for (uint32_t i = 0; i < hull->vertex_count; i++)
            own = fmax(own, inner(surface.normals[face], hull->vertices[i]));
        assert_near(beyond, own, tolerance);
    }
}

// The corners of a cube come last, after points inside it, on its faces and on its edges.
static void fill_cube(uint64_t *seed, pose at, double half, double noise)
{
    for (uint32_t i = 0; i < MOST_POINTS; i++) {
        point inside = draw_point(seed, 1);
        const bool corner = i + 8 >= MOST_POINTS;
        inside.x = corner || random_below(seed, 2) ? (i & 1 ? 1 : -1) : inside.x;
        inside.y = corner || random_below(seed, 2) ? (i & 2 ? 1 : -1) : inside.y;
        inside.z = corner || random_below(seed, 2) ? (i & 4 ? 1 : -1) : inside.z;
        cloud[i] = placed(at, times(half, plus(inside, draw_point(seed, noise))));
    }
}

static void a_filled_cube_has_eight_corners_and_square_faces(void **state)
{
    const double halves[] = {0.005, 0.5, 50}, noises[] = {0, 1e-7, 1e-6};
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 36; trial++) {
        const double half = halves[trial % 3];
        const point centre = draw_point(&seed, 4 * half);
        const pose at = {centre, trial % 2 ? draw_turn(&seed) : NO_TURN};
        fill_cube(&seed, at, half, noises[trial / 3 % 3]);
        const figure hull = make_hull(*state, cloud, MOST_POINTS);
        assert_int_equal(hull.vertex_count, 8);
        assert_wraps(&hull, MOST_POINTS, 2e-5 * half);

        // A face that was left as two triangles would touch at three points.
        const figure floor = make_box(*state, (point){3 * half, half, 3 * half}, shifted(0, -2 * half, 0));
        assert_int_equal(clip_one(*state, (meeting){&floor, &hull, at, shifted(0, 0, 0)}, 0.01 * half).count,
                         4);
    }
}

static void a_hull_may_have_64_corners_and_no_more(void **state)
{
    const figure prism = make_prism(*state, 32, 1, 0.01);
    assert_int_equal(prism.vertex_count, 64);
    memcpy(cloud, prism.vertices, sizeof prism.vertices);
    assert_wraps(&prism, 64, 1e-6);

    for (uint32_t i = 0; i < 63; i++)
        cloud[i] = (point){cos(2 * PI * i / 63), 0, sin(2 * PI * i / 63)};
    cloud[63] = (point){0, 1, 0};
    const figure cone = make_hull(*state, cloud, 64);
    assert_wraps(&cone, 64, 1e-6);
    const pose flipped = {{0.1, 0, 0}, turn_about((point){1, 0, 0}, PI)};
    assert_int_equal(clip_one(*state, (meeting){&cone, &cone, shifted(0, 0, 0), flipped}, 0.02).count, 4);

    uint64_t seed = 2;
    for (uint32_t i = 0; i < MOST_POINTS; i++)
        cloud[i] = direction(draw_point(&seed, 1));
    const figure ball = make_hull(*state, cloud, 64);
    assert_int_equal(ball.triangle_count, 124);
    assert_wraps(&ball, 64, 1e-6);
    abut_shape shape = 0;
    assert_int_equal(try_hull(*state, cloud, 65, &shape), ABUT_OVER_LIMIT);
    assert_int_equal(try_hull(*state, cloud, MOST_POINTS, &shape), ABUT_OVER_LIMIT);
    assert_non_null(strstr(abut_error(*state), "more than 64 corners"));
}

static void flat_clouds_are_refused(void **state)
{
    uint64_t seed = 3;
    for (uint32_t trial = 0; trial < 300; trial++) {
        const point centre = draw_point(&seed, 10);
        const pose at = {centre, trial % 2 ? draw_turn(&seed) : NO_TURN};
        for (uint32_t i = 0; i < 20; i++) {
            const point spread = draw_point(&seed, 1);
            cloud[i] = placed(at, (point){trial % 3 > 0 ? spread.x : 0, trial % 3 > 1 ? spread.y : 0, 0});
        }
        abut_shape shape = 0;
        assert_int_equal(try_hull(*state, cloud, 1 + trial % 20, &shape), ABUT_BAD_ARGUMENT);
        assert_non_null(strstr(abut_error(*state), "flat"));
    }
}

// Lattice points are often repeated, collinear and coplanar; noise of every size makes them only nearly so.
static void noisy_lattices_give_sound_hulls(void **state)
{
    const figure ball = make_sphere(*state, 0.1);
    uint64_t seed = 4;
    uint32_t built = 0;
    for (uint32_t trial = 0; trial < 3000; trial++) {
        const uint32_t count = 4 + random_below(&seed, 60);
        const double noise = pow(10, draw(&seed, -8, -2)), squash = trial % 4 ? 1 : 0.01;
        const turn rotation = trial % 3 ? draw_turn(&seed) : NO_TURN;
        for (uint32_t i = 0; i < count; i++) {
            const point near = draw_point(&seed, 1.7);
            const point lattice = {round(near.x), round(near.y), squash * round(near.z)};
            cloud[i] = turned(rotation, plus(lattice, draw_point(&seed, noise)));
        }
        abut_shape shape = 0;
        if (try_hull(*state, cloud, count, &shape) != ABUT_OK)
            continue;
        built++;
        const figure hull = read_figure(*state, shape, HULL);
        assert_wraps(&hull, count, squash < 1 ? 0.02 : 1e-3);
        const meeting pair = draw_meeting(&seed, &hull, &ball, 3);
        solid a, b;
        place_figure(&hull, pair.pose_a, &a);
        place_figure(&ball, pair.pose_b, &b);
        const manifold found = clip_one(*state, pair, 100);
        assert_near(least_separation(&found), measure_distance(&a, &b).value, 1e-3);
    }
    assert_in_range(built, 2950, 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(a_filled_cube_has_eight_corners_and_square_faces),
        SOLVER_TEST(a_hull_may_have_64_corners_and_no_more),
        SOLVER_TEST(flat_clouds_are_refused),
        SOLVER_TEST(noisy_lattices_give_sound_hulls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
