// The clipper against a brute-force search, and on poses whose answers are plain.
#include "check.h"
#include "reference.h"
#include "world/random.h"

enum {
    SAMPLES = 1500 // of each ordered pair of kinds, in each test
};

static sample samples[SAMPLES];
static manifold manifolds[SAMPLES];

// Two faces tie within a tenth of the slop, or less for small shapes. The rest is for rounding.
static double tolerance_at(float size) { return fmin(0.0005, 0.02 * size) + 2e-5 * size; }

static void check_sample(const sample *pair, const manifold *found, float margin, double tolerance)
{
    const solid a = solid_of(&pair->a), b = solid_of(&pair->b);
    const double distance = gap_between(&a, &b).distance;
    if (!found->count) {
        assert_between(distance, margin - tolerance / 10, INFINITY);
        return;
    }
    const vector normal = vector_of(found->normal);
    assert_near(dot(normal, normal), 1, 1e-5);
    assert_between(least_separation(found), distance - 2 * tolerance, distance + tolerance / 10);
    assert_between(gap_along(&a, &b, normal), distance - 2 * tolerance, INFINITY);
    for (uint32_t i = 0; i < found->count; i++) {
        const vector middle = vector_of(found->points[i].position);
        const double separation = found->points[i].separation;
        assert_between(separation, -INFINITY, margin);
        // Each end is on its shape; a skin under a tilted face is met a little inside.
        assert_between(distance_to(&a, along(middle, -separation / 2, normal)), -a.radius - 2 * tolerance,
                       2 * tolerance);
        assert_between(distance_to(&b, along(middle, separation / 2, normal)), -b.radius - 2 * tolerance,
                       2 * tolerance);
    }
}

static double face_angle(const placed *placed, uint32_t face)
{
    const solid whole = solid_of(placed);
    const vector edge = minus(whole.vertices[(face + 1) % whole.count], whole.vertices[face % whole.count]);
    return atan2(edge.y, edge.x);
}

// Turns B until two faces are all but parallel, and slides it until the shapes all but touch.
static void bring_to_touch(uint64_t *seed, sample *pair, float size)
{
    const double tilt = pow(random_between(seed, -0.5f, 0.5f), 7),
                 own = atan2(pair->b.rotation[1], pair->b.rotation[0]);
    const double angle = own + face_angle(&pair->a, 0) - face_angle(&pair->b, 0) + PI + tilt;
    pair->b = place(pair->b.figure, pair->b.position[0], pair->b.position[1], angle);
    const solid a = solid_of(&pair->a), b = solid_of(&pair->b);
    const gap now = gap_between(&a, &b);
    const double wanted = size * pow(random_between(seed, -0.4f, 0.4f), 5);
    const vector position = along(vector_of(pair->b.position), wanted - now.distance, now.normal);
    pair->b = place(pair->b.figure, position.x, position.y, angle);
}

static void check_every_kind(abut_solver *solver, float size, float margin, bool touching)
{
    uint64_t seed = 1;
    for (figure_kind a = CIRCLE; a <= SEGMENT; a++) {
        for (figure_kind b = CIRCLE; b <= (a == SEGMENT ? POLYGON : SEGMENT); b++) {
            for (uint32_t i = 0; i < SAMPLES; i++) {
                samples[i] = random_sample(&seed, a, b, size);
                if (touching)
                    bring_to_touch(&seed, &samples[i], size);
            }
            create_shapes(solver, samples, SAMPLES);
            clip_samples(solver, samples, SAMPLES, margin, manifolds);
            uint32_t met = 0;
            for (uint32_t i = 0; i < SAMPLES; i++) {
                check_sample(&samples[i], &manifolds[i], margin, tolerance_at(size));
                met += manifolds[i].count > 0;
            }
            assert_in_range(met, SAMPLES / 4, SAMPLES);
        }
    }
}

static void depth_and_normal_are_the_shortest_way_out(void **state)
{
    check_every_kind(*state, 1, 0.02f, false);
}

static void a_wide_margin_finds_the_nearest_features(void **state) { check_every_kind(*state, 1, 10, false); }

static void touching_and_nearly_parallel_faces_agree(void **state)
{
    check_every_kind(*state, 1, 0.02f, true);
}

static void centimetre_shapes_agree(void **state)
{
    check_every_kind(*state, 0.01f, 0.02f, false);
    check_every_kind(*state, 0.01f, 0.02f, true);
}

static void hundred_metre_shapes_agree(void **state) { check_every_kind(*state, 100, 2, true); }

static void assert_manifold(manifold found, uint32_t count, double x, double y, double separation)
{
    assert_int_equal(found.count, count);
    assert_near(found.normal[0], x, 1e-6);
    assert_near(found.normal[1], y, 1e-6);
    for (uint32_t i = 0; i < count; i++)
        assert_near(found.points[i].separation, separation, 1e-6);
}

static void a_capsule_lying_flat_has_a_point_under_each_end(void **state)
{
    const figure floors[] = {box_figure(3, 0.25f), capsule_figure(3, 0.25f)};
    for (uint32_t i = 0; i < COUNT(floors); i++) {
        const manifold found = clip_one(*state, place(floors[i], 0, -0.25, 0),
                                        place(capsule_figure(1, 0.2f), 0.5, 0.19, 0), 0.02f);
        assert_manifold(found, 2, 0, 1, -0.01);
        assert_near(fminf(found.points[0].position[0], found.points[1].position[0]), -0.5, 1e-6);
        assert_near(fmaxf(found.points[0].position[0], found.points[1].position[0]), 1.5, 1e-6);
    }
}

static void capsules_end_to_end_push_along_their_line(void **state)
{
    const figure capsule = capsule_figure(1, 0.25f);
    assert_manifold(clip_one(*state, place(capsule, 0, 0, 0), place(capsule, 2.4, 0, 0), 0), 1, 1, 0, -0.1);
}

static void crossed_capsule_cores_leave_by_the_nearer_end(void **state)
{
    const figure capsule = capsule_figure(1, 0.25f);
    assert_manifold(clip_one(*state, place(capsule, 0, 0, 0), place(capsule, 0.1, 0.8, PI / 2), 0), 1, 0, 1,
                    -0.7);
}

static void coincident_shapes_get_a_unit_normal(void **state)
{
    const figure figures[] = {circle_figure(0.5f), capsule_figure(1, 0.5f), box_figure(1, 0.5f)};
    for (uint32_t a = 0; a < COUNT(figures); a++) {
        for (uint32_t b = 0; b < COUNT(figures); b++) {
            const manifold found =
                clip_one(*state, place(figures[a], 1, 2, 0), place(figures[b], 1, 2, 0), 0);
            assert_near(hypot(found.normal[0], found.normal[1]), 1, 1e-6);
            assert_near(least_separation(&found), -1, 1e-6);
        }
    }
}

static void flush_boxes_keep_both_points_and_their_features_as_they_jiggle(void **state)
{
    const placed lower = place(box_figure(0.5f, 0.5f), 0, 0, 0);
    const manifold first = clip_one(*state, lower, place(lower.figure, 0, 1, 0), 0.02f);
    assert_manifold(first, 2, 0, 1, 0);
    assert_int_not_equal(first.points[0].feature, first.points[1].feature);
    uint64_t seed = 2;
    for (int i = 0; i < 1000; i++) {
        const double x = random_between(&seed, -0.002f, 0.002f), y = random_between(&seed, 0.995f, 1.015f);
        const placed upper = place(lower.figure, x, y, random_between(&seed, -0.002f, 0.002f));
        const manifold found = clip_one(*state, lower, upper, 0.02f);
        assert_int_equal(found.count, 2);
        assert_int_equal(found.points[0].feature, first.points[0].feature);
        assert_int_equal(found.points[1].feature, first.points[1].feature);
    }
}

static void features_name_the_face_and_vertex_that_meet(void **state)
{
    const placed floor = place(box_figure(3, 1), 0, -1, 0),
                 diamond = place(box_figure(1, 1), 0, sqrt(2), -PI / 4);
    const uint32_t top_face = 2, lowest_vertex = 1;
    assert_int_equal(clip_one(*state, floor, diamond, 0.02f).points[0].feature,
                     top_face | lowest_vertex << 8 | ABUT_FACE << 16 | ABUT_VERTEX << 24);
    assert_int_equal(clip_one(*state, diamond, floor, 0.02f).points[0].feature,
                     lowest_vertex | top_face << 8 | ABUT_VERTEX << 16 | ABUT_FACE << 24);
}

static void segments_never_meet(void **state)
{
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 100; i++) {
        const sample pair = random_sample(&seed, i & 1 ? SEGMENT : CHAIN, i & 2 ? SEGMENT : CHAIN, 1);
        assert_int_equal(clip_one(*state, pair.a, pair.b, 10).count, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(depth_and_normal_are_the_shortest_way_out),
        SOLVER_TEST(a_wide_margin_finds_the_nearest_features),
        SOLVER_TEST(touching_and_nearly_parallel_faces_agree),
        SOLVER_TEST(centimetre_shapes_agree),
        SOLVER_TEST(hundred_metre_shapes_agree),
        SOLVER_TEST(a_capsule_lying_flat_has_a_point_under_each_end),
        SOLVER_TEST(capsules_end_to_end_push_along_their_line),
        SOLVER_TEST(crossed_capsule_cores_leave_by_the_nearer_end),
        SOLVER_TEST(coincident_shapes_get_a_unit_normal),
        SOLVER_TEST(flush_boxes_keep_both_points_and_their_features_as_they_jiggle),
        SOLVER_TEST(features_name_the_face_and_vertex_that_meet),
        SOLVER_TEST(segments_never_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
