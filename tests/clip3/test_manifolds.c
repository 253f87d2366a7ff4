// Which points a manifold keeps, in arrangements whose answer is known.
#include "reference.h"

#define MARGIN 0.02

static const point cube = {0.5, 0.5, 0.5}, up = {0, 1, 0};

// The feature of the manifold's point at this place.
static uint32_t feature_at(const manifold *found, point at, double tolerance)
{
    for (uint32_t i = 0; i < found->count; i++)
        if (norm(minus(point_at(found->position[i]), at)) <= tolerance)
            return found->feature[i];
    fail_msg("no point at (%g, %g, %g)", at.x, at.y, at.z);
    return ABUT_NO_FEATURE;
}

// Of the quadrilateral, in whichever order it is convex.
static double area_of(const manifold *found)
{
    double area = 0;
    for (uint32_t i = 1; i < 4; i++) {
        const point first = minus(point_at(found->position[i]), point_at(found->position[0]));
        const point second =
            minus(point_at(found->position[i % 3 + 1]), point_at(found->position[(i + 1) % 3 + 1]));
        area = fmax(area, norm(outer(first, second)) / 2);
    }
    return area;
}

static void assert_stack_keeps_its_corners(abut_solver *solver, const figure *block, double size, double x,
                                           double z)
{
    uint64_t seed = 5;
    uint32_t features[4] = {0};
    for (uint32_t tick = 0; tick < 200; tick++) {
        const point axis = draw_point(&seed, 1);
        const pose top = {times(size, plus((point){x, 0.999, z}, draw_point(&seed, 2e-5))),
                          turn_about(axis, tick ? 2e-5 : 0)};
        const manifold found = clip_one(solver, (meeting){block, block, shifted(0, 0, 0), top}, MARGIN);
        assert_int_equal(found.count, 4);
        assert_near(norm(minus(point_at(found.normal), up)), 0, 1e-6);
        for (uint32_t i = 0; i < 4; i++) {
            const point corner = {i % 2 ? 0.5 : x - 0.5, 0.4995, i / 2 ? 0.5 : z - 0.5};
            const uint32_t feature = feature_at(&found, times(size, corner), 1e-4 * size);
            features[i] = tick ? features[i] : feature;
            assert_int_equal(feature, features[i]);
            assert_near(found.separation[i], -0.001 * size, 5e-5 * size);
        }
    }
}

static void stacked_boxes_touch_at_the_corners_of_their_overlap_with_steady_features(void **state)
{
    const double sizes[] = {0.01, 1, 3};
    for (uint32_t i = 0; i < 2 * COUNT(sizes); i++) {
        const double size = sizes[i / 2];
        const figure box = make_box(*state, times(size, cube), shifted(0, 0, 0));
        const figure block = i % 2 ? make_hull(*state, box.vertices, 8) : box;
        assert_stack_keeps_its_corners(*state, &block, size, 0, 0);
        assert_stack_keeps_its_corners(*state, &block, size, 0.5, 0);
        assert_stack_keeps_its_corners(*state, &block, size, 0.5, 0.5);
    }
}

static void a_small_box_on_a_vast_one_touches_at_its_own_corners_in_either_order(void **state)
{
    const figure ground = make_box(*state, (point){500, 1, 500}, shifted(0, -1, 0));
    const figure box = make_box(*state, times(0.01, cube), shifted(0, 0, 0));
    const pose still = shifted(0, 0, 0), above = {{3, 0.0049, -2}, turn_about(up, 0.3)};
    for (uint32_t order = 0; order < 2; order++) {
        const manifold found = clip_one(
            *state, order ? (meeting){&box, &ground, above, still} : (meeting){&ground, &box, still, above},
            MARGIN);
        assert_int_equal(found.count, 4);
        for (uint32_t i = 0; i < 4; i++) {
            feature_at(&found,
                       placed(above, (point){i % 2 ? 0.005 : -0.005, -0.00495, i / 2 ? 0.005 : -0.005}),
                       1e-5);
            assert_near(found.separation[i], -1e-4, 2e-6);
        }
    }
}

static void reduction_keeps_the_deepest_point_and_the_most_area(void **state)
{
    const figure box = make_box(*state, cube, shifted(0, 0, 0)), disc = make_prism(*state, 32, 0.4, 0.5);
    // The largest quadrilateral in a regular polygon of 8 or 32 sides is a square, of twice the squared
    // radius.
    const struct {
        const figure *top;
        double radius;
    } cases[] = {{&box, 0.5 / cos(PI / 8)}, {&disc, 0.4}};
    for (uint32_t i = 0; i < 2 * 50; i++) {
        const turn tilt = turn_about((point){cos(i), 0, sin(i)}, 0.005);
        const meeting pair = {
            &box, cases[i % 2].top, shifted(0, 0, 0), {{0, 0.999, 0}, combine(tilt, turn_about(up, PI / 4))}};
        const manifold found = clip_one(*state, pair, MARGIN);
        solid a, b;
        place_figure(pair.a, pair.pose_a, &a);
        place_figure(pair.b, pair.pose_b, &b);
        assert_int_equal(found.count, 4);
        assert_near(least_separation(&found), measure_distance(&a, &b).value, 2.5e-4);
        assert_near(area_of(&found) / (2 * cases[i % 2].radius * cases[i % 2].radius), 1, 0.04);
    }
}

static void crossed_edges_touch_at_one_point(void **state)
{
    const figure box = make_box(*state, cube, shifted(0, 0, 0));
    const pose low = {{0, 0, 0}, turn_about((point){1, 0, 0}, PI / 4)};
    const pose high = {{0.1, sqrt(2) - 0.002, 0.2}, turn_about((point){0, 0, 1}, PI / 4)};
    const manifold found = clip_one(*state, (meeting){&box, &box, low, high}, MARGIN);
    assert_int_equal(found.count, 1);
    assert_near(found.normal[1], 1, 1e-6);
    assert_near(found.separation[0], -0.002, 1e-6);
    assert_int_equal(feature_at(&found, (point){0.1, sqrt(0.5) - 0.001, 0}, 1e-5) >> 16,
                     ABUT_EDGE | ABUT_EDGE << 8);
}

static void a_lying_capsule_touches_at_both_ends_of_its_support(void **state)
{
    const figure box = make_box(*state, cube, shifted(0, 0, 0));
    const figure capsule = make_capsule(*state, (point){-0.5, 0, 0}, (point){0.5, 0, 0}, 0.5);
    figure supports[] = {box, make_hull(*state, box.vertices, 8), capsule, {.kind = TRIANGLE}};
    make_mesh(*state, (point[]){{0.5, 0.5, 1}, {0.5, 0.5, -1}, {-2, 0.5, 0}}, 3, (uint32_t[]){0, 1, 2}, 1,
              &supports[3].shape);
    for (uint32_t i = 0; i < COUNT(supports); i++) {
        const pose lying = {{0.3, 0.999, 0}, turn_about((point){0, 1, 1}, 1e-4)};
        const manifold found =
            clip_one(*state, (meeting){&supports[i], &capsule, shifted(0, 0, 0), lying}, MARGIN);
        assert_int_equal(found.count, 2);
        assert_near(found.normal[1], 1, 1e-6);
        assert_int_not_equal(feature_at(&found, (point){-0.2, 0.4995, 0}, 2e-4),
                             feature_at(&found, (point){0.5, 0.4995, 0}, 2e-4));
    }
}

static void shapes_in_the_same_place_leave_by_the_shortest_way(void **state)
{
    const figure plank = make_box(*state, (point){1, 0.25, 2}, shifted(0, 0, 0));
    const figure figures[] = {make_sphere(*state, 0.5),
                              make_capsule(*state, (point){0, 0, -1}, (point){0, 0, 1}, 0.125), plank,
                              make_hull(*state, plank.vertices, 8)};
    const double half_width[] = {0.5, 0.125, 0.25, 0.25};
    for (uint32_t i = 0; i < 4 * 4; i++) {
        const meeting pair = {&figures[i / 4], &figures[i % 4], shifted(0, 0, 0), shifted(0, 0, 0)};
        const manifold found = clip_one(*state, pair, MARGIN);
        solid a, b;
        place_figure(pair.a, pair.pose_a, &a);
        place_figure(pair.b, pair.pose_b, &b);
        assert_near(least_separation(&found), -half_width[i / 4] - half_width[i % 4], 1e-6);
        assert_near(separation_along(&a, &b, point_at(found.normal)), least_separation(&found), 1e-6);
    }
}

// `scale` is a power of two, which changes no rounding.
static void assert_manifolds_scale(abut_solver *solver, double scale, double size)
{
    abut_solver *solvers[2] = {solver, make_solver(ABUT_BACKEND_AUTO, (float)scale)};
    for (uint64_t trial = 0; trial < 500; trial++) {
        manifold found[2];
        meeting pair = {0};
        for (uint32_t i = 0; i < 2; i++) {
            uint64_t seed = trial;
            const double unit = i ? scale : 1;
            const figure a = draw_figure(solvers[i], &seed, (figure_kind)(trial % 5), size * unit);
            const figure b = draw_figure(solvers[i], &seed, (figure_kind)(trial / 5 % 4), size * unit);
            pair =
                i ? (meeting){&a, &b, pair.pose_a, {times(unit, pair.pose_b.position), pair.pose_b.rotation}}
                  : draw_meeting(&seed, &a, &b, size);
            found[i] = clip_one(solvers[i], pair, MARGIN * unit);
        }
        // Shapes of one kind may be taken in the other order, which favours the other's face.
        if (trial % 5 == trial / 5 % 4) {
            assert_near(fmin(least_separation(&found[1]) / scale, MARGIN),
                        fmin(least_separation(&found[0]), MARGIN), 1e-3 * size);
            continue;
        }
        assert_int_equal(found[0].count, found[1].count);
        assert_memory_equal(found[0].feature, found[1].feature, sizeof found[0].feature);
        for (uint32_t i = 0; i < found[0].count; i++)
            assert_near(found[1].separation[i] / scale, found[0].separation[i], 0);
    }
    abut_destroy(solvers[1]);
}

static void a_manifold_scales_with_the_length_unit(void **state)
{
    assert_manifolds_scale(*state, 128, 1);
    assert_manifolds_scale(*state, 1.0 / 8192, 0.005);
    assert_manifolds_scale(*state, 8192, 5e5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(stacked_boxes_touch_at_the_corners_of_their_overlap_with_steady_features),
        SOLVER_TEST(a_small_box_on_a_vast_one_touches_at_its_own_corners_in_either_order),
        SOLVER_TEST(reduction_keeps_the_deepest_point_and_the_most_area),
        SOLVER_TEST(crossed_edges_touch_at_one_point),
        SOLVER_TEST(a_lying_capsule_touches_at_both_ends_of_its_support),
        SOLVER_TEST(shapes_in_the_same_place_leave_by_the_shortest_way),
        SOLVER_TEST(a_manifold_scales_with_the_length_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
