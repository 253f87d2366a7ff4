// Random pairs of a cylinder, a cone or a rounded shape with every kind, against the reference. ABUT_SEED
// changes the seed.
#include "polytope.h"

#include <stdlib.h>

enum {
    POOL = 10,
    BATCH = 100
};

static const struct {
    double size_a, size_b, margin;
} batches[] = {{1, 1, 0.02},    {1, 1, 0.02},   {1, 1, 0.02},   {1, 1, 0.1},
               {1, 1, 3},       {1, 0.2, 0.02}, {0.2, 1, 0.02}, {0.02, 0.02, 0.02},
               {100, 100, 0.5}, {100, 1, 0.02}, {1, 100, 0.02}};

static uint64_t first_seed;

typedef struct trial {
    const curved_meeting *given;
    bracket truth;
    double margin, tolerance, size;
    bool inexact; // the normal is not quite the best
    bool cores_overlap;
    const manifold *found;
} trial;

static bool check(bool holds, const char *what, const trial *pair)
{
    if (!holds)
        print_error("%s: distance %g to %g, %u points, least separation %g\n", what, pair->truth.least,
                    pair->truth.most, pair->found->count, least_separation(pair->found));
    return holds;
}

// Of the core, which is what tells the two sides of a triangle apart.
static point centre_of(const abut_solver *solver, const curved *source, pose at)
{
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(solver, source->core ? &source->core : &source->base.shape, 1, 1, &mass));
    return placed(at, point_at(mass.centre));
}

static double distance_to_posed(const curved *source, pose at, point to)
{
    return distance_to_curved(
        source, turned((turn){times(-1, at.rotation.axis), at.rotation.w}, minus(to, at.position)));
}

static bool depth_agrees(trial *pair)
{
    const double least = least_separation(pair->found), tolerance = pair->tolerance;
    if (pair->found->count == 0)
        return check(pair->truth.most > pair->margin - tolerance / 10, "no points within the margin", pair);
    const point normal = point_at(pair->found->normal);
    const curved *a = pair->given->a, *b = pair->given->b;
    const double along = separation_between(pair->given, normal);
    pair->cores_overlap = pair->truth.most + a->base.radius + b->base.radius < 0;
    pair->inexact = fmin(least, along) < pair->truth.least - tolerance;
    return check(fabs(norm(normal) - 1) < 1e-5, "normal not of length 1", pair) &&
           check(least <= pair->truth.most + tolerance / 2, "separation over the distance", pair) &&
           check(fabs(least - along) <= 1.5 * tolerance, "separation not that along the normal", pair) &&
           check(!pair->inexact || a->disc_radius[0] + b->disc_radius[0] > 0, "not the best normal", pair);
}

// How far a point may be from its place on a curved surface. Within sqrt(2 r e) of its lowest point, a
// surface of radius r is level to within e. A level cap is clipped as a polygon, which falls short of its
// rim.
static double side_allowance(const trial *pair, const curved *source, pose at)
{
    const point *ends = source->base.vertices;
    const double disc = source->disc_radius[0], rounded = sqrt(2 * source->base.radius * pair->tolerance);
    if (disc == 0)
        return rounded;
    const point axis = turned(at.rotation, direction(minus(ends[1], ends[0])));
    const bool level = norm(outer(axis, point_at(pair->found->normal))) < 0.25;
    return rounded + (level ? 0.04 * disc : 0) + sqrt(2 * disc * (1e-5 + 1e-5 * pair->size));
}

static bool point_agrees(const trial *pair, uint32_t i)
{
    const manifold *found = pair->found;
    const point at = point_at(found->position[i]);
    const double separation = found->separation[i];
    bool holds = check(separation <= pair->margin, "point beyond the margin", pair);
    for (uint32_t j = 0; j < i; j++)
        holds &= check(found->feature[i] != found->feature[j], "repeated feature", pair) &&
                 check(norm(minus(at, point_at(found->position[j]))) > pair->tolerance / 100,
                       "repeated point", pair);
    const curved_meeting *given = pair->given;
    const double off =
        fmax(distance_to_posed(given->a, given->pose_a, at), distance_to_posed(given->b, given->pose_b, at));
    const double allowed = fmax(separation / 2, -separation) + pair->tolerance +
                           side_allowance(pair, given->a, given->pose_a) +
                           side_allowance(pair, given->b, given->pose_b);
    return holds && check(off <= allowed, "point off a shape", pair);
}

static bool pair_agrees(const abut_solver *solver, trial *pair)
{
    const curved_meeting *given = pair->given;
    pair->truth = bracket_distance(given, pair->tolerance / 100);
    pair->inexact = false;
    if (given->b->base.kind == TRIANGLE) {
        const point *at = given->b->base.vertices;
        const point up =
            turned(given->pose_b.rotation, direction(outer(minus(at[1], at[0]), minus(at[2], at[0]))));
        const double height =
            inner(up, minus(centre_of(solver, given->a, given->pose_a), placed(given->pose_b, at[0])));
        if (height < pair->tolerance)
            return check(height > -pair->tolerance || pair->found->count == 0, "points from behind", pair);
        // A shape whose centre is in front is not pushed out through the back, even where that is shorter.
        if (-inner(pair->truth.normal, up) < (pair->truth.least < 0 ? 0 : -0.9))
            return true;
    }
    bool holds = depth_agrees(pair);
    for (uint32_t i = 0; i < pair->found->count; i++)
        holds &= point_agrees(pair, i);
    return holds;
}

typedef struct tally {
    uint32_t touching, inexact, missed_gaps, wrong;
} tally;

static void hold_against_reference(abut_solver *solver, uint32_t kind_a, uint32_t kind_b, tally *sum)
{
    static curved pool[2][POOL];
    static curved_meeting pairs[BATCH];
    static meeting plain[BATCH];
    static manifold found[BATCH];
    uint64_t seed = (first_seed * ALL_KINDS + kind_a) * ALL_KINDS + kind_b;
    uint32_t touching = 0;
    for (uint32_t batch = 0; batch < COUNT(batches); batch++) {
        const double size_a = batches[batch].size_a, size_b = batches[batch].size_b,
                     size = fmax(size_a, size_b);
        for (uint32_t i = 0; i < POOL; i++) {
            pool[0][i] = draw_curved(solver, &seed, kind_a, size_a);
            pool[1][i] = draw_curved(solver, &seed, kind_b, size_b);
        }
        for (uint32_t i = 0; i < BATCH; i++) {
            pairs[i] = draw_curved_meeting(&seed, &pool[0][i % POOL], &pool[1][i / POOL % POOL], size);
            plain[i] = plain_meeting(&pairs[i]);
        }
        clip_all(solver, plain, BATCH, batches[batch].margin, found);

        // Faces are preferred twice by up to 0.25 mm, or 1% of a small shape; the rest is rounding.
        trial pair = {.size = size,
                      .margin = (float)batches[batch].margin,
                      .tolerance = fmin(6e-4, 0.01 * size) + 5e-6 * size};
        for (uint32_t i = 0; i < BATCH; i++) {
            pair.given = &pairs[i];
            pair.found = &found[i];
            touching += found[i].count > 0;
            if (!pair_agrees(solver, &pair)) {
                print_error("in kinds %u and %u, batch %u, pair %u\n", kind_a, kind_b, batch, i);
                sum->wrong++;
            }
            sum->inexact += pair.inexact;
            sum->missed_gaps += pair.inexact && !pair.cores_overlap;
        }
    }
    assert_in_range(touching, 3 * BATCH, COUNT(batches) * BATCH - BATCH / 2);
    sum->touching += touching;
}

static void hold_against_all(abut_solver *solver, curved_kind first, curved_kind last)
{
    tally sum = {0};
    for (uint32_t kind = first; kind <= last; kind++)
        for (uint32_t other = SPHERE; other <= kind; other++)
            hold_against_reference(solver, kind, other, &sum);
    print_message("%u of %u manifolds are not along the shortest way out\n", sum.inexact, sum.touching);
    assert_int_equal(sum.wrong, 0);
    assert_int_equal(sum.missed_gaps, 0);
    assert_in_range(sum.inexact, 0, sum.touching / 200);
}

static void cylinders_agree_with_the_reference(void **state) { hold_against_all(*state, CYLINDER, CYLINDER); }
static void cones_agree_with_the_reference(void **state) { hold_against_all(*state, CONE, CONE); }
static void rounded_shapes_agree_with_the_reference(void **state)
{
    hold_against_all(*state, ROUNDED_BOX, ROUNDED_CONE);
}

static void assert_points(abut_solver *solver, const curved *a, const curved *b, pose pose_b, uint32_t count,
                          double least_span)
{
    const manifold found = clip_one(solver, (meeting){&a->base, &b->base, shifted(0, 0, 0), pose_b}, 0.02);
    assert_int_equal(found.count, count);
    assert_near(found.normal[1], 1, 1e-6);
    double span = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert_near(found.separation[i], -0.001, 1e-5);
        span = fmax(span, norm(minus(point_at(found.position[i]), point_at(found.position[0]))));
    }
    assert_true(span >= least_span);
}

static void a_cap_gets_four_points_a_side_two_and_a_rim_one(void **state)
{
    const curved floor = {.base = make_box(*state, (point){5, 1, 5}, shifted(0, -1, 0))};
    const curved drum = make_cylinder(*state, (point){0, -1, 0}, (point){0, 0, 0}, 2);
    const curved barrel = make_cylinder(*state, (point){0, -0.5, 0}, (point){0, 0.5, 0}, 0.3);
    const turn lying = turn_about((point){0, 0, 1}, PI / 2), leaning = turn_about((point){0, 0, 1}, PI / 6);
    for (uint32_t i = 0; i < 2; i++) {
        const curved *ground = i ? &drum : &floor;
        assert_points(*state, ground, &barrel, shifted(0.4, 0.499, 0.2), 4, 0.599);
        assert_points(*state, ground, &barrel, (pose){{0.4, 0.299, 0.2}, lying}, 2, 0.999);
        assert_points(*state, ground, &barrel, (pose){{0.4, 0.5 * cos(PI / 6) + 0.149, 0.2}, leaning}, 1, 0);
    }
    const curved log = make_cylinder(*state, (point){-1, -0.2, 0}, (point){1, -0.2, 0}, 0.2);
    assert_points(*state, &log, &barrel, (pose){{0.9, 0.299, 0}, lying}, 2, 0.599);
    assert_points(*state, &log, &barrel,
                  (pose){{0.4, 0.299, 0}, combine(turn_about((point){0, 1, 0}, 1), lying)}, 1, 0);
}

// Its tip is under the middle of the triangle, and its centre is in front of the plane.
static void a_cone_that_reaches_round_an_edge_does_not_touch(void **state)
{
    figure floor = {.kind = TRIANGLE, .vertices = {{0, 0, -2}, {-4, 0, 0}, {0, 0, 2}}};
    make_mesh(*state, floor.vertices, 3, (const uint32_t[]){0, 1, 2}, 1, &floor.shape);
    const curved spike = make_cone(*state, (point){0.6, 0.08, 0}, (point){-0.5, -0.2, 0}, 0.02);
    const manifold found =
        clip_one(*state, (meeting){&floor, &spike.base, shifted(0, 0, 0), shifted(0, 0, 0)}, 0.02);
    assert_int_equal(found.count, 0);
}

int main(void)
{
    const char *seed = getenv("ABUT_SEED");
    first_seed = seed ? strtoull(seed, NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(cylinders_agree_with_the_reference),
        SOLVER_TEST(cones_agree_with_the_reference),
        SOLVER_TEST(rounded_shapes_agree_with_the_reference),
        SOLVER_TEST(a_cone_that_reaches_round_an_edge_does_not_touch),
        SOLVER_TEST(a_cap_gets_four_points_a_side_two_and_a_rim_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
