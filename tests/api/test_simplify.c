// Hull simplification in both dimensions, against brute force in doubles.
#include "../clip3/space.h"
#include "ledger.h"
#include "world/random.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#ifndef SEED
#define SEED 1
#endif

enum {
    MOST_POINTS = 100000,
    MOST_FACES = 1 << 16 // more than the triples of a hull's corners
};

typedef enum cloud_kind {
    SURFACE,
    FILLED,
    FLATTENED,
    PLATE,
    NEEDLE,
    CYLINDER,
    LATTICE,
    CLOUD_KINDS
} cloud_kind;

typedef struct result {
    abut_status status;
    uint32_t count;
    float corners[3 * ABUT3_MAX_VERTICES], error;
} result;

static float cloud[MOST_POINTS][3];

static abut_solver *make_solver(uint32_t axes, abut_options options)
{
    abut_solver *solver = NULL;
    options.size = sizeof options;
    assert_int_equal((axes == 2 ? abut2_create : abut3_create)(&options, &solver), ABUT_OK);
    return solver;
}

static result simplify(const abut_solver *solver, uint32_t axes, uint32_t count, uint32_t most)
{
    result made = {0};
    made.status = (axes == 2 ? abut2_simplify_hull
                             : abut3_simplify_hull)(solver, &(abut_column){cloud, sizeof cloud[0], 0}, count,
                                                    most, made.corners, &made.count, &made.error);
    return made;
}

static point draw_direction(uint64_t *seed, uint32_t axes)
{
    const double height = axes == 3 ? random_between(seed, -1, 1) : 0;
    const double angle = 2 * PI * random_between(seed, 0, 1), radius = sqrt(1 - height * height);
    return (point){radius * cos(angle), radius * sin(angle), height};
}

static point draw_of_kind(uint64_t *seed, uint32_t axes, cloud_kind kind)
{
    const point on = draw_direction(seed, kind == CYLINDER ? 2 : axes);
    switch (kind) {
    case FILLED:
        return times(random_between(seed, 0, 1), on);
    case FLATTENED:
        return (point){on.x, on.y / 4, on.z};
    case PLATE:
        return (point){on.x, on.y / 500, on.z};
    case NEEDLE:
        return (point){on.x, on.y / 500, on.z / 500};
    case CYLINDER:
        return (point){on.x, on.y, axes == 2 ? 0 : random_below(seed, 2) - 0.5};
    case LATTICE:
        return (point){round(4 * on.x) / 4, round(4 * on.y) / 4, round(4 * on.z) / 4};
    default:
        return on;
    }
}

static void put_point(uint32_t index, point at)
{
    memcpy(cloud[index], (float[3]){(float)at.x, (float)at.y, (float)at.z}, sizeof cloud[0]);
}

// Half of the clouds are turned, and all are off the origin.
static void fill_cloud(uint64_t *seed, uint32_t axes, cloud_kind kind, uint32_t count, double size)
{
    const point axis = axes == 2 ? (point){0, 0, 1} : draw_direction(seed, 3);
    const turn rotation = turn_about(axis, random_below(seed, 2));
    const pose at = {times(size, draw_direction(seed, axes)), rotation};
    for (uint32_t i = 0; i < count; i++)
        put_point(i, placed(at, times(size, draw_of_kind(seed, axes, kind))));
}

static double to_segment(point at, point from, point to)
{
    const point along = minus(to, from);
    const double part = fmax(0, fmin(1, inner(minus(at, from), along) / inner(along, along)));
    return norm(minus(at, mix(from, part, along)));
}

// A side of a hull. In 2D its last corner is repeated.
typedef struct face {
    point corner[3], normal;
} face;

static double to_face(point at, const face *side)
{
    const point *c = side->corner;
    if (norm(minus(c[1], c[2])) == 0)
        return to_segment(at, c[0], c[1]);
    double edge = INFINITY, low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        const double turning = inner(side->normal, outer(minus(c[(i + 1) % 3], c[i]), minus(at, c[i])));
        edge = fmin(edge, to_segment(at, c[i], c[(i + 1) % 3]));
        low = fmin(low, turning);
        high = fmax(high, turning);
    }
    return low > 0 || high < 0 ? fabs(inner(side->normal, minus(at, c[0]))) : edge;
}

// Adds the face through three corners, if all the corners are on one side of it.
static uint32_t try_face(const point *corners, uint32_t count, face side, face *to)
{
    const point along = minus(side.corner[1], side.corner[0]);
    const bool flat = norm(minus(side.corner[1], side.corner[2])) == 0;
    const point area = outer(along, flat ? (point){0, 0, 1} : minus(side.corner[2], side.corner[0]));
    double low = 0, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = fmin(low, inner(area, minus(corners[i], side.corner[0])));
        high = fmax(high, inner(area, minus(corners[i], side.corner[0])));
    }
    if (norm(area) == 0 || fmin(high, -low) > 1e-9 * (high - low))
        return 0;
    side.normal = times(high < -low ? 1 : -1, direction(area));
    *to = side;
    return 1;
}

// The greatest distance of the first `count` points of the cloud from the hull of the corners.
static double true_error(uint32_t axes, const point *corners, uint32_t corner_count, uint32_t count)
{
    static face faces[MOST_FACES];
    uint32_t face_count = 0;
    for (uint32_t i = 0; i < corner_count; i++)
        for (uint32_t j = 0; j < i; j++)
            for (uint32_t k = axes == 2 ? j : 0; k < j + (axes == 2); k++)
                face_count +=
                    try_face(corners, corner_count, (face){.corner = {corners[i], corners[j], corners[k]}},
                             &faces[face_count]);
    double greatest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const point at = point_at(cloud[i]);
        bool outside = false;
        for (uint32_t j = 0; j < face_count; j++)
            outside |= inner(faces[j].normal, minus(at, faces[j].corner[0])) > 0;
        double least = outside ? INFINITY : 0;
        for (uint32_t j = 0; j < face_count && least > greatest; j++)
            least = fmin(least, to_face(at, &faces[j]));
        greatest = fmax(greatest, least);
    }
    return greatest;
}

// The corners are given points, a shape keeps them all, and the error is the true one.
static void check_result(abut_solver *solver, uint32_t axes, const result *made, uint32_t count, double size)
{
    assert_int_equal(made->status, ABUT_OK);
    point corners[ABUT3_MAX_VERTICES] = {{0}};
    for (uint32_t i = 0; i < made->count; i++) {
        const float *at = made->corners + axes * i;
        corners[i] = (point){at[0], at[1], axes == 3 ? at[2] : 0};
        bool given = false;
        for (uint32_t j = 0; j < count && !given; j++)
            given = norm(minus(corners[i], point_at(cloud[j]))) == 0;
        assert_true(given);
    }
    const abut_column column = {made->corners, 0, 0};
    abut_shape shape = 0;
    float vertices[3 * ABUT3_MAX_VERTICES], radius = 0;
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], vertex_count = 0, triangle_count = 0;
    if (axes == 2) {
        assert_int_equal(abut2_create_hull(solver, &column, made->count, 0, &shape), ABUT_OK);
        abut2_read_shape(solver, shape, vertices, &vertex_count, &radius);
    } else {
        assert_int_equal(abut3_create_hull(solver, &column, made->count, &shape), ABUT_OK);
        abut3_read_shape(solver, shape, vertices, &vertex_count, triangles, &triangle_count, &radius);
    }
    assert_int_equal(vertex_count, made->count);
    const double expected = true_error(axes, corners, made->count, count);
    if (!(fabs(made->error - expected) <= 1e-5 * size))
        fail_msg("the error is %.9g, and was told as %.9g", expected, (double)made->error);
}

static void the_hull_is_accepted_and_the_error_is_true(void **state)
{
    (void)state;
    const double sizes[] = {0.1, 1, 300};
    uint64_t seed = SEED;
    for (uint32_t axes = 2; axes <= 3; axes++) {
        abut_solver *solver = make_solver(axes, (abut_options){0});
        for (uint32_t trial = 0; trial < 9 * CLOUD_KINDS; trial++) {
            const uint32_t limit = axes == 2 ? ABUT2_MAX_VERTICES : ABUT3_MAX_VERTICES;
            const uint32_t mosts[] = {axes + 1, axes + 1 + random_below(&seed, limit - axes), limit};
            const uint32_t count = 100 + random_below(&seed, 900), most = mosts[trial % 3];
            const double size = sizes[trial / 3 % 3];
            fill_cloud(&seed, axes, (cloud_kind)(trial / 9), count, size);
            const result made = simplify(solver, axes, count, most);
            check_result(solver, axes, &made, count, size);
            assert_in_range(made.count, axes + 1, most);
        }
        abut_destroy(solver);
    }
}

static double least_error_of_all_choices(uint32_t axes, uint32_t count, uint32_t most)
{
    double least = INFINITY;
    for (uint32_t choice = 0; choice < 1u << count; choice++) {
        point corners[32];
        uint32_t taken = 0;
        for (uint32_t i = 0; i < count; i++)
            if (choice >> i & 1)
                corners[taken++] = point_at(cloud[i]);
        if (taken == most)
            least = fmin(least, true_error(axes, corners, most, count));
    }
    return least;
}

static void the_error_is_the_least_in_2d_and_near_it_in_3d(void **state)
{
    (void)state;
    enum {
        TRIALS = 30,
        POINTS = 13
    };
    uint64_t seed = SEED;
    for (uint32_t axes = 2; axes <= 3; axes++) {
        abut_solver *solver = make_solver(axes, (abut_options){0});
        double ratios = 0;
        for (uint32_t trial = 0; trial < TRIALS; trial++) {
            const uint32_t most = axes + 1 + trial % 5;
            fill_cloud(&seed, axes, trial % 2 ? SURFACE : FLATTENED, POINTS, 1);
            const double error = simplify(solver, axes, POINTS, most).error;
            const double least = least_error_of_all_choices(axes, POINTS, most);
            assert_true(error >= least - 1e-6 && error <= (axes == 2 ? least + 1e-4 : 1.6 * least));
            ratios += error / least;
        }
        assert_true(ratios / TRIALS < 1.06);
        abut_destroy(solver);
    }
}

// On a unit circle the regular polygon is best. On a unit sphere no corners can beat Fejes Toth's bound on
// coverings by caps, which the icosahedron attains.
static double least_round_error(uint32_t axes, double corners)
{
    return 1 - (axes == 2 ? cos(PI / corners) : 1 / (sqrt(3) * tan(corners * PI / (6 * (corners - 2)))));
}

static void large_round_clouds_come_near_the_known_best(void **state)
{
    (void)state;
    const struct {
        uint32_t axes, most;
        double allowed;
    } cases[] = {{2, 3, 1.02}, {2, 8, 1.02}, {3, 12, 1.4}, {3, 64, 1.52}};
    uint64_t seed = SEED;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        abut_solver *solver = make_solver(cases[i].axes, (abut_options){0});
        fill_cloud(&seed, cases[i].axes, SURFACE, MOST_POINTS, 1);
        const result made = simplify(solver, cases[i].axes, MOST_POINTS, cases[i].most);
        check_result(solver, cases[i].axes, &made, MOST_POINTS, 1);
        assert_true(made.error <= cases[i].allowed * least_round_error(cases[i].axes, cases[i].most));
        abut_destroy(solver);
    }
}

static void a_hull_that_is_within_the_limit_is_kept_whole(void **state)
{
    (void)state;
    uint64_t seed = SEED;
    for (uint32_t trial = 0; trial < 20; trial++) {
        const uint32_t axes = 2 + trial % 2, corners = axes == 2 ? ABUT2_MAX_VERTICES : ABUT3_MAX_VERTICES;
        abut_solver *solver = make_solver(axes, (abut_options){0});
        fill_cloud(&seed, axes, trial % 4 < 2 ? SURFACE : FLATTENED, corners, 1);
        for (uint32_t i = corners; i < 2000; i++) {
            const point from = point_at(cloud[random_below(&seed, i)]);
            const point along = minus(point_at(cloud[random_below(&seed, i)]), from);
            put_point(i, mix(from, random_between(&seed, 0, 1), along));
        }
        const result made = simplify(solver, axes, 2000, corners);
        check_result(solver, axes, &made, 2000, 1);
        assert_true(made.error < 1e-3);
        abut_destroy(solver);
    }
}

static void the_order_of_the_points_changes_no_bit(void **state)
{
    (void)state;
    enum {
        POINTS = 1500
    };
    uint64_t seed = SEED;
    for (uint32_t trial = 0; trial < 2 * CLOUD_KINDS; trial++) {
        const uint32_t axes = 2 + trial % 2, most = axes == 2 ? 6 : 20;
        abut_solver *solver = make_solver(axes, (abut_options){0});
        fill_cloud(&seed, axes, (cloud_kind)(trial / 2), POINTS, 1);
        const result first = simplify(solver, axes, POINTS, most);
        for (uint32_t i = 1; i < POINTS; i++) {
            const uint32_t other = random_below(&seed, i);
            const point held = point_at(cloud[i]);
            put_point(i, point_at(cloud[other]));
            put_point(other, held);
        }
        const result second = simplify(solver, axes, POINTS, most);
        assert_int_equal(first.status, ABUT_OK);
        assert_memory_equal(&first, &second, sizeof first);
        abut_destroy(solver);
    }
}

static void expect_refusal(const abut_solver *solver, result made, abut_status status, const char *words)
{
    assert_memory_equal(&made, &(result){.status = status}, sizeof made);
    assert_non_null(strstr(abut_error(solver), words));
}

static void bad_input_is_refused_and_nothing_is_written(void **state)
{
    (void)state;
    uint64_t seed = SEED;
    for (uint32_t axes = 2; axes <= 3; axes++) {
        abut_solver *solver = make_solver(axes, (abut_options){0});
        fill_cloud(&seed, axes, SURFACE, 100, 1);
        assert_int_equal(simplify(NULL, axes, 100, 8).status, ABUT_BAD_ARGUMENT);
        expect_refusal(solver, simplify(solver, 5 - axes, 100, 8), ABUT_BAD_ARGUMENT, "solver");
        expect_refusal(solver, simplify(solver, axes, 100, axes), ABUT_BAD_ARGUMENT, "most_corners");
        expect_refusal(solver, simplify(solver, axes, 100, axes == 2 ? 9 : 65), ABUT_BAD_ARGUMENT,
                       "most_corners");
        expect_refusal(solver, simplify(solver, axes, axes, 8), ABUT_BAD_ARGUMENT, "at least");
        expect_refusal(solver, simplify(solver, axes, UINT32_MAX, 8), ABUT_OVER_LIMIT, "more than");
        cloud[57][1] = NAN;
        expect_refusal(solver, simplify(solver, axes, 100, 8), ABUT_BAD_ARGUMENT, "point 57");
        for (uint32_t axis = axes; axis-- > 0;) {
            for (uint32_t i = 0; i < 100; i++)
                cloud[i][1] = cloud[i][axis] = 2;
            expect_refusal(solver, simplify(solver, axes, 100, 8), ABUT_BAD_ARGUMENT, "flat");
        }
        abut_destroy(solver);
    }
}

static void no_memory_is_kept_whichever_allocation_fails(void **state)
{
    (void)state;
    uint64_t seed = SEED;
    for (uint32_t axes = 2; axes <= 3; axes++) {
        ledger book = {0};
        abut_solver *solver = make_solver(axes, ledger_options(&book));
        fill_cloud(&seed, axes, PLATE, 30, 1);
        const uint64_t held = book.bytes;
        const result whole = simplify(solver, axes, 30, axes + 1);
        assert_string_equal(abut_error(solver), "");
        result made = {.status = ABUT_OUT_OF_MEMORY};
        for (uint32_t call = 1; made.status == ABUT_OUT_OF_MEMORY; call++) {
            book.refused_call = book.calls + call;
            made = simplify(solver, axes, 30, axes + 1);
            assert_int_equal(made.status == ABUT_OUT_OF_MEMORY, book.calls >= book.refused_call);
            assert_int_equal(book.bytes, held);
        }
        assert_memory_equal(&made, &whole, sizeof made);
        abut_destroy(solver);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hull_is_accepted_and_the_error_is_true),
        cmocka_unit_test(the_error_is_the_least_in_2d_and_near_it_in_3d),
        cmocka_unit_test(large_round_clouds_come_near_the_known_best),
        cmocka_unit_test(a_hull_that_is_within_the_limit_is_kept_whole),
        cmocka_unit_test(the_order_of_the_points_changes_no_bit),
        cmocka_unit_test(bad_input_is_refused_and_nothing_is_written),
        cmocka_unit_test(no_memory_is_kept_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
