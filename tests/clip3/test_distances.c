// Random pairs of every kind against the brute-force reference. ABUT_SEED changes the seed.
#include "reference.h"

#include <float.h>
#include <stdlib.h>

enum {
    POOL = 25,
    BATCH = 1000
};

// Ten batches make 10,000 pairs of each kind.
static const struct {
    double size_a, size_b, margin;
} batches[] = {{1, 1, 0.02},   {1, 1, 0.02},   {1, 1, 0.02},       {1, 1, 0.1},     {1, 1, 3},
               {1, 0.2, 0.02}, {0.2, 1, 0.02}, {0.02, 0.02, 0.02}, {100, 100, 0.5}, {100, 1, 0.02}};

static uint64_t first_seed;

typedef struct trial {
    solid a, b;
    distance truth;
    double margin, tolerance, rounding;
    double bump; // by which a hull may have been flattened, where its faces were almost coplanar
    bool exact;  // a round shape gets the distance itself, and others may get what their axes show
    const manifold *found;
} trial;

static bool check(bool holds, const char *what, const trial *pair)
{
    if (!holds)
        print_error("%s: distance %g (%g by axes), %u points, least separation %g\n", what, pair->truth.value,
                    pair->truth.by_axes, pair->found->count, least_separation(pair->found));
    return holds;
}

static point centre_of(const figure *source, pose at, const abut_solver *solver)
{
    abut_mass mass = {.size = sizeof mass};
    assert_ok(abut_compute_mass(solver, &source->shape, 1, 1, &mass));
    return placed(at, point_at(mass.centre));
}

static bool depth_agrees(const trial *pair)
{
    const double least = least_separation(pair->found), tolerance = pair->tolerance;
    const double shown = pair->exact || pair->truth.value < 0 ? pair->truth.value : pair->truth.by_axes;
    if (pair->found->count == 0)
        return check(pair->truth.value > pair->margin - tolerance / 10 - pair->bump,
                     "no points within the margin", pair);
    const point normal = point_at(pair->found->normal);
    return check(least <= pair->truth.value + tolerance / 2, "separation over the distance", pair) &&
           check(least >= shown - tolerance, "too deep", pair) &&
           check(fabs(norm(normal) - 1) < 1e-5, "normal not of length 1", pair) &&
           check(separation_along(&pair->a, &pair->b, normal) >= shown - tolerance, "not the best normal",
                 pair);
}

static bool point_agrees(const trial *pair, uint32_t i)
{
    const manifold *found = pair->found;
    const point at = point_at(found->position[i]), normal = point_at(found->normal);
    // A round shape rolls this far before its height changes by what rounding hides.
    const double roll = sqrt(2 * pair->b.radius * pair->rounding);
    const double separation = found->separation[i], tolerance = pair->tolerance + roll;
    // The clipper's tolerance shrinks with the thinner solid.
    const double width = fmin(pair->a.normal_count == 1 ? INFINITY : least_width(&pair->a),
                              least_width(&pair->b)),
                 spacing = fmin(pair->tolerance / 10, 0.005 * width);
    bool holds = check(separation <= pair->margin, "point beyond the margin", pair);
    for (uint32_t j = 0; j < i; j++)
        holds &= check(found->feature[i] != found->feature[j], "repeated feature", pair) &&
                 check(norm(minus(at, point_at(found->position[j]))) > spacing, "repeated point", pair);
    for (uint32_t side = 0; side < 2; side++) {
        const solid *shape = side ? &pair->b : &pair->a;
        // Between corners that face each other the axes show less than the distance.
        const double reach =
            fmax(fabs(separation), pair->truth.value) / (pair->exact || pair->truth.value <= 0 ? 2 : 1);
        holds &= check(distance_to_point(shape, at) <= reach + tolerance, "point off a shape", pair);
        if (pair->truth.value <= 0 && separation <= 0 && (i == 0 || !pair->exact))
            holds &= check(
                fabs(distance_to_point(shape, mix(at, side ? separation / 2 : -separation / 2, normal))) <=
                    tolerance - (i > 0 ? separation : 0),
                "point off a surface", pair);
    }
    return holds;
}

static bool pair_agrees(const abut_solver *solver, const meeting *given, trial *pair)
{
    place_figure(given->a, given->pose_a, &pair->a);
    place_figure(given->b, given->pose_b, &pair->b);
    pair->truth = measure_distance(&pair->a, &pair->b);
    if (given->a->kind == TRIANGLE) {
        const point up = pair->a.normals[0];
        const double height =
            inner(up, minus(centre_of(given->b, given->pose_b, solver), pair->a.vertices[0]));
        if (height < pair->tolerance)
            return check(height > -pair->tolerance || pair->found->count == 0, "points from behind", pair);
        // A hull whose centre is in front is not pushed out through the back, even where that is shorter.
        if (inner(pair->truth.normal, up) < (given->b->kind == HULL && pair->truth.value < 0 ? 0 : -0.9))
            return true;
        // Nor is there a speculative point, if the axis that shows the gap comes straight from behind.
        if (!pair->exact && pair->found->count == 0 && pair->truth.by_axes > 0 &&
            inner(pair->truth.axis, up) < -0.99)
            return true;
    }
    bool holds = depth_agrees(pair);
    for (uint32_t i = 0; i < pair->found->count; i++)
        holds &= point_agrees(pair, i);
    return holds;
}

static void hold_against_reference(abut_solver *solver, figure_kind kind_a, figure_kind kind_b)
{
    static figure pool[2][POOL];
    static meeting pairs[BATCH];
    static manifold found[BATCH];
    uint64_t seed = (first_seed * FIGURE_KINDS + kind_a) * FIGURE_KINDS + kind_b;
    uint32_t wrong = 0, touching = 0;
    for (uint32_t batch = 0; batch < COUNT(batches); batch++) {
        const double size_a = batches[batch].size_a, size_b = batches[batch].size_b,
                     size = fmax(size_a, size_b);
        for (uint32_t i = 0; i < POOL; i++) {
            pool[0][i] = draw_figure(solver, &seed, kind_a, size_a);
            pool[1][i] = draw_figure(solver, &seed, kind_b, size_b);
        }
        for (uint32_t i = 0; i < BATCH; i++)
            pairs[i] = draw_meeting(&seed, &pool[0][i % POOL], &pool[1][i / POOL % POOL], size);
        clip_all(solver, pairs, BATCH, batches[batch].margin, found);

        // Faces are preferred twice by up to 0.25 mm, or 1% of a small shape; the rest is rounding.
        trial pair = {.margin = (float)batches[batch].margin,
                      .rounding = FLT_EPSILON * size,
                      .bump = kind_a == HULL || kind_b == HULL ? 1e-4 * fmin(size, 1) : 0,
                      .exact = kind_b <= CAPSULE,
                      .tolerance = fmin(6e-4, 0.01 * size) + 5e-6 * size};
        for (uint32_t i = 0; i < BATCH; i++) {
            pair.found = &found[i];
            touching += found[i].count > 0;
            if (!pair_agrees(solver, &pairs[i], &pair)) {
                print_error("in kinds %d and %d, batch %u, pair %u\n", kind_a, kind_b, batch, i);
                wrong++;
            }
        }
    }
    assert_int_equal(wrong, 0);
    assert_in_range(touching, 3 * BATCH, 10 * BATCH - BATCH / 2);
}

static void hold_against_all(abut_solver *solver, figure_kind kind)
{
    for (figure_kind other = SPHERE; other <= kind && other != TRIANGLE; other++)
        hold_against_reference(solver, kind, other);
}

static void spheres_agree_with_the_reference(void **state) { hold_against_all(*state, SPHERE); }
static void capsules_agree_with_the_reference(void **state) { hold_against_all(*state, CAPSULE); }
static void boxes_agree_with_the_reference(void **state) { hold_against_all(*state, BOX); }
static void hulls_agree_with_the_reference(void **state) { hold_against_all(*state, HULL); }
static void triangles_agree_with_the_reference(void **state) { hold_against_all(*state, TRIANGLE); }

int main(void)
{
    const char *seed = getenv("ABUT_SEED");
    first_seed = seed ? strtoull(seed, NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(spheres_agree_with_the_reference),   SOLVER_TEST(capsules_agree_with_the_reference),
        SOLVER_TEST(boxes_agree_with_the_reference),     SOLVER_TEST(hulls_agree_with_the_reference),
        SOLVER_TEST(triangles_agree_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
