// The transform and the clipper against Box2D 2.4, on every back end.
#include "box2d_shim.h"
#include "check.h"
#include "reference.h"

enum {
    SAMPLES = 10000 // of each pair of kinds
};

#define BOX2D_SKIN 0.01f
#define ROUNDING 2e-5

static const figure_kind kinds[][2] = {
    {CIRCLE, CIRCLE}, {CAPSULE, CIRCLE},  {BOX, CIRCLE},  {POLYGON, CIRCLE}, {SEGMENT, CIRCLE},
    {CHAIN, CIRCLE},  {BOX, BOX},         {POLYGON, BOX}, {BOX, POLYGON},    {POLYGON, POLYGON},
    {SEGMENT, BOX},   {SEGMENT, POLYGON}, {CHAIN, BOX},   {CHAIN, POLYGON}};

static sample samples[SAMPLES];
static box2d_answer answers[SAMPLES];
static manifold manifolds[SAMPLES];

// Box2D rounds a polygon's corners only against a circle.
static void make_samples(uint32_t kind, float skin)
{
    uint64_t seed = 10 + kind;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        samples[i] = random_sample(&seed, kinds[kind][0], kinds[kind][1], 1);
        if (kinds[kind][1] != CIRCLE)
            samples[i].a.figure.radius = samples[i].b.figure.radius = 0;
        answers[i] = box2d_collide(&samples[i], skin);
    }
}

static double distance_between(const float a[2], const float b[2]) { return hypot(a[0] - b[0], a[1] - b[1]); }

// A normal drawn between two points that nearly coincide magnifies their rounding.
static double tolerance_of(const box2d_answer *answer)
{
    const double length = fabs(answer->world.points[0].separation + answer->radius_a + answer->radius_b);
    return answer->radius_b > BOX2D_SKIN ? ROUNDING * fmax(1, 0.1 / length) : ROUNDING;
}

static void transform_answers(const abut_solver *solver)
{
    const uint32_t stride = sizeof *answers;
    const abut_local_manifolds local = {
        .size = sizeof local,
        .points = {.count = {&answers->world.count, stride, 0}, .point_stride = sizeof(manifold_point)},
        .kind = {&answers->kind, stride, 0},
        .normal = {answers->normal, stride, 0},
        .point = {answers->point, stride, 0},
        .radius_a = {&answers->radius_a, stride, 0},
        .radius_b = {&answers->radius_b, stride, 0},
        .clip_point = {answers->clip_points[0].position, stride, 0},
        .feature = {&answers->clip_points[0].feature, stride, 0}};
    const abut_poses poses = poses_of(samples);
    const abut_manifold_outputs outputs = outputs_to(manifolds);
    assert_ok(abut_transform(solver, &poses, &local, &outputs, SAMPLES));
}

static void check_transform(abut_solver *solver)
{
    transform_answers(solver);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const manifold *found = &manifolds[i], *expected = &answers[i].world;
        const double tolerance = tolerance_of(&answers[i]);
        assert_int_equal(found->count, expected->count);
        assert_near(distance_between(found->normal, expected->normal), 0, tolerance);
        for (uint32_t j = 0; j < found->count; j++) {
            assert_near(distance_between(found->points[j].position, expected->points[j].position), 0,
                        tolerance);
            assert_near(found->points[j].separation, expected->points[j].separation, ROUNDING);
            assert_int_equal(found->points[j].feature, expected->points[j].feature);
        }
    }
}

// Whether every point of one manifold is in the other, but for those on the very edge of touching.
static bool is_within(const manifold *some, const manifold *all, double tolerance)
{
    for (uint32_t i = 0; i < some->count; i++) {
        const manifold_point *point = &some->points[i];
        bool found = point->separation > -ROUNDING;
        for (uint32_t j = 0; j < all->count; j++)
            found |= distance_between(point->position, all->points[j].position) <= tolerance &&
                     fabs(point->separation - all->points[j].separation) <= tolerance;
        if (!found)
            return false;
    }
    return true;
}

// The engines share out a seam differently between its two segments. They must agree where the shortest way
// out is one that this segment may push along, and where the centre is behind it.
static bool is_left_to_neighbour(const sample *pair)
{
    const solid a = solid_of(&pair->a), b = solid_of(&pair->b);
    const vector run = minus(a.vertices[1], a.vertices[0]), way = gap_between(&a, &b).normal;
    const vector back = minus(to_world(&pair->a, pair->a.figure.before), a.vertices[0]);
    const vector on = minus(to_world(&pair->a, pair->a.figure.after), a.vertices[1]);
    const bool in_front = cross(run, minus(centroid_of(&b), a.vertices[0])) > 0;
    return in_front && (dot(way, back) > -1e-3 || dot(way, on) > -1e-3);
}

static void check_clip(abut_solver *solver)
{
    create_shapes(solver, samples, SAMPLES);
    clip_samples(solver, samples, SAMPLES, 0, manifolds);
    uint32_t agreed = 0, ties = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const manifold *found = &manifolds[i], *expected = &answers[i].world;
        // The end of a steep face is cut where rounding along it counts many times.
        const double tolerance = 10 * tolerance_of(&answers[i]);
        const bool same_normal = distance_between(found->normal, expected->normal) <= tolerance;
        if (is_within(found, expected, tolerance) && is_within(expected, found, tolerance) &&
            (same_normal || !found->count || !expected->count)) {
            agreed += found->count > 0;
        } else if (samples[i].a.figure.kind != CHAIN || !is_left_to_neighbour(&samples[i])) {
            // Box2D prefers A's face by 0.5 mm, and a segment's by 1 mm and 2% of the depth.
            const solid a = solid_of(&samples[i].a), b = solid_of(&samples[i].b);
            const double depth = -gap_between(&a, &b).distance;
            const double tie = a.count == 2 ? 0.001 + 0.021 * depth : 0.0005 + ROUNDING;
            // Where the tie goes to the back of a chain's segment, Box2D gives no points.
            const vector run = minus(a.vertices[1], a.vertices[0]);
            const vector back = along((vector){0, 0}, 1 / sqrt(dot(run, run)), (vector){run.y, -run.x});
            assert_false(same_normal);
            assert_near(least_separation(found), -depth, 0.0005);
            assert_near(gap_along(&a, &b, expected->count ? vector_of(expected->normal) : back), -depth, tie);
            ties++;
        }
    }
    assert_in_range(agreed, SAMPLES / 10, SAMPLES);
    assert_in_range(ties, 0, agreed / 20);
}

static void on_every_kind_and_backend(void (*check)(abut_solver *), float skin)
{
    for (uint32_t kind = 0; kind < COUNT(kinds); kind++) {
        make_samples(kind, skin);
        for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
            abut_solver *solver = make_solver(backend);
            if (solver)
                check(solver);
            abut_destroy(solver);
        }
    }
}

static void the_transform_agrees_with_b2WorldManifold(void **state)
{
    (void)state;
    on_every_kind_and_backend(check_transform, BOX2D_SKIN);
}

static void the_clipper_agrees_with_b2Collide_without_its_skin(void **state)
{
    (void)state;
    on_every_kind_and_backend(check_clip, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_transform_agrees_with_b2WorldManifold),
        cmocka_unit_test(the_clipper_agrees_with_b2Collide_without_its_skin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
