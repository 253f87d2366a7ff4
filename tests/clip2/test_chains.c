// A chain acts as one surface: bodies slide over its seams, and cannot pass through them.
#include "check.h"
#include "reference.h"
#include "world/random.h"

enum {
    MAX_LINKS = 8
};

typedef struct terrain {
    abut_solver *solver;
    uint32_t count;
    solid links[MAX_LINKS];
    abut_shape shapes[MAX_LINKS];
    manifold manifolds[MAX_LINKS]; // of the latest probe
} terrain;

static terrain make_terrain(abut_solver *solver, const float *points, uint32_t count, uint32_t loop)
{
    terrain made = {.solver = solver, .count = count - 1 + loop};
    assert_ok(abut2_create_chain(solver, &(abut_column){.data = points}, count, loop, made.shapes));
    for (uint32_t i = 0; i < made.count; i++)
        made.links[i] = (solid){{vector_of(&points[2 * i]), vector_of(&points[2 * ((i + 1) % count)])}, 2, 0};
    return made;
}

// Level up to the origin, and then rising at `slope` radians.
static terrain make_bend(abut_solver *solver, double slope)
{
    const float points[] = {-5, 0, 0, 0, (float)(5 * cos(slope)), (float)(5 * sin(slope))};
    return make_terrain(solver, points, 3, 0);
}

// Clips a body against every link, and gives the least separation.
static double probe(terrain *terrain, placed body, float margin)
{
    sample samples[MAX_LINKS];
    body.shape = create_figure(terrain->solver, &body.figure);
    for (uint32_t i = 0; i < terrain->count; i++)
        samples[i] = (sample){{.rotation = {1, 0}, .shape = terrain->shapes[i]}, body};
    clip_samples(terrain->solver, samples, terrain->count, margin, terrain->manifolds);
    assert_ok(abut_destroy_shape(terrain->solver, body.shape));
    double least = INFINITY;
    for (uint32_t i = 0; i < terrain->count; i++)
        least = fmin(least, least_separation(&terrain->manifolds[i]));
    return least;
}

static void assert_normals_between(const terrain *terrain, double low_slope, double high_slope)
{
    for (uint32_t i = 0; i < terrain->count; i++) {
        const manifold *found = &terrain->manifolds[i];
        if (found->count)
            assert_between(atan2(-found->normal[0], found->normal[1]), low_slope - 1e-4, high_slope + 1e-4);
    }
}

// With its lowest point at this height.
static placed place_over(figure figure, double x, double height, double angle)
{
    const placed level = place(figure, x, 0, angle);
    const solid whole = solid_of(&level), origin = {.count = 1};
    return place(figure, x, height - gap_along(&origin, &whole, (vector){0, 1}), angle);
}

static figure slider(uint32_t index)
{
    figure rounded = box_figure(0.4f, 0.3f);
    rounded.kind = POLYGON;
    rounded.radius = 0.05f;
    const figure figures[] = {circle_figure(0.5f),    circle_figure(0.01f),     capsule_figure(0.4f, 0.1f),
                              box_figure(0.5f, 0.5f), box_figure(0.5f, 0.008f), rounded};
    return figures[index % COUNT(figures)];
}

// Slides every shape over a bend, sunk or hovering, flat, tilted and on end.
static void slide_over(abut_solver *solver, double slope)
{
    const double heights[] = {-0.007, -0.001, 0, 0.015}, angles[] = {0, 0.002, -0.3, PI / 2};
    terrain bend = make_bend(solver, slope);
    for (uint32_t shape = 0; shape < 6; shape++) {
        for (uint32_t pose = 0; pose < COUNT(heights) * COUNT(angles); pose++) {
            const double height = heights[pose % COUNT(heights)], angle = angles[pose / COUNT(heights)];
            for (int step = -260; step <= 260; step++) {
                const double x = 0.002 * step;
                const double least = probe(
                    &bend, place_over(slider(shape), x, height + x * tan(slope) * (x > 0), angle), 0.1f);
                assert_normals_between(&bend, fmin(slope, 0), fmax(slope, 0));
                assert_near(least, height, 1e-5 + 1.3 * fabs(slope));
            }
        }
    }
}

static void a_flat_seam_holds_a_body_and_pushes_it_only_up(void **state) { slide_over(*state, 0); }
static void a_convex_seam_pushes_only_between_its_normals(void **state) { slide_over(*state, -0.02); }
static void a_concave_seam_pushes_only_along_its_normals(void **state) { slide_over(*state, 0.02); }

// Random shapes are brought from above to a random small distance from the nearest link.
static void check_distances(terrain *terrain, double spread, double deepest)
{
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 8000; i++) {
        const figure shape = random_figure(&seed, (figure_kind)(i % SEGMENT), 0.4f);
        const double heading = spread * random_between(&seed, -1, 1),
                     angle = random_between(&seed, -3.2f, 3.2f);
        const double wanted = random_between(&seed, (float)-deepest, 0.018f);
        const placed at_origin = place(shape, 0, 0, angle);
        const solid start = solid_of(&at_origin);
        const vector way = {sin(heading), cos(heading)}, centre = centroid_of(&start);
        double range = 3, distance = INFINITY;
        placed body = at_origin;
        for (int step = 0; step < 200 && distance > wanted + 0.001; step++) {
            range -= step ? distance - wanted : 0;
            body = place(shape, range * way.x - centre.x, range * way.y - centre.y, angle);
            const solid whole = solid_of(&body);
            distance = INFINITY;
            for (uint32_t link = 0; link < terrain->count; link++)
                distance = fmin(distance, gap_between(&terrain->links[link], &whole).distance);
        }
        // A corner sunk into a valley is deeper under the whole surface than it is in either link.
        assert_between(probe(terrain, body, 0.02f), fmin(distance, 2 * distance) - 0.001, distance + 0.001);
    }
}

static void a_peak_of_any_sharpness_has_no_gap(void **state)
{
    const double drops[] = {0.001, 0.1, PI / 4, 1.4};
    for (uint32_t i = 0; i < COUNT(drops); i++) {
        const float x = (float)(5 * cos(drops[i])), y = (float)(-5 * sin(drops[i]));
        terrain peak = make_terrain(*state, (const float[]){-x, y, 0, 0, x, y}, 3, 0);
        check_distances(&peak, 0.9 + drops[i], 0.005);
    }
}

static void a_loop_is_closed_all_round(void **state)
{
    terrain loop =
        make_terrain(*state, (const float[]){-0.3f, -0.3f, -0.3f, 0.3f, 0.3f, 0.3f, 0.3f, -0.3f}, 4, 1);
    check_distances(&loop, PI, 0.005);
}

static void rough_ground_is_met_at_its_true_distance(void **state)
{
    const float points[] = {-4,    0,    -0.7f, 0.1f,  -0.3f, -0.1f, -0.1f, -0.1f, 0,
                            -0.1f, 0.2f, 0.1f,  0.25f, 0.1f,  0.6f,  -0.2f, 4,     0};
    terrain rough = make_terrain(*state, points, COUNT(points) / 2, 0);
    check_distances(&rough, 1, 0.005);
}

static void an_open_end_is_round(void **state)
{
    terrain ledge = make_terrain(*state, (const float[]){-1, 0, 0, 0}, 2, 0);
    assert_near(probe(&ledge, place(circle_figure(0.5f), 0.4, 0.3, 0), 0.02f), 0, 1e-6);
    assert_near(ledge.manifolds[0].normal[0], 0.8, 1e-6);
    assert_near(probe(&ledge, place(box_figure(0.5f, 0.5f), 0.49, 0.2, 0), 0.02f), -0.01, 1e-6);
    assert_near(ledge.manifolds[0].normal[0], 1, 1e-6);
}

static void nothing_collides_from_behind(void **state)
{
    terrain flat = make_bend(*state, 0);
    for (uint32_t shape = 0; shape < 6; shape++) {
        assert_true(isinf(probe(&flat, place(slider(shape), -1, -0.001, 0.1), 1)));
        assert_between(probe(&flat, place(slider(shape), -1, 0.001, 0.1), 1), -1, 0);
    }
}

static void a_plank_that_reaches_under_a_ledge_is_not_lifted_through_it(void **state)
{
    terrain ledge = make_terrain(*state, (const float[]){-3, 0, -0.5f, 0, 0, 0, 0.1f, 0}, 4, 0);
    assert_true(isinf(probe(&ledge, place(box_figure(3, 0.02f), 1, 0.1, 0.6), 0.02f)));
    probe(&ledge, place(box_figure(3, 0.02f), 1, 0.1, 0.6), 2);
    for (uint32_t i = 0; i < ledge.count; i++)
        assert_between(least_separation(&ledge.manifolds[i]), 0.3, INFINITY);
}

static void a_box_sliding_at_a_ramp_sees_it_coming(void **state)
{
    terrain ramp = make_bend(*state, PI / 6);
    probe(&ramp, place(box_figure(0.5f, 0.5f), -0.51, 0.5, 0), 0.02f);
    assert_near(least_separation(&ramp.manifolds[1]), 0.01 * sin(PI / 6), 1e-6);
    assert_near(ramp.manifolds[1].normal[0], -sin(PI / 6), 1e-6);
}

static void a_box_beside_a_cliff_is_not_pushed_up_by_its_top(void **state)
{
    terrain cliff = make_bend(*state, -PI / 2);
    for (int tilt = -5; tilt <= 5; tilt++) {
        assert_between(probe(&cliff, place(box_figure(0.5f, 0.5f), 0.498, 0.1, 0.001 * tilt), 0.02f), -0.005,
                       0);
        assert_normals_between(&cliff, -PI / 2, -PI / 2 + 0.006);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(a_flat_seam_holds_a_body_and_pushes_it_only_up),
        SOLVER_TEST(a_convex_seam_pushes_only_between_its_normals),
        SOLVER_TEST(a_concave_seam_pushes_only_along_its_normals),
        SOLVER_TEST(a_peak_of_any_sharpness_has_no_gap),
        SOLVER_TEST(a_loop_is_closed_all_round),
        SOLVER_TEST(rough_ground_is_met_at_its_true_distance),
        SOLVER_TEST(an_open_end_is_round),
        SOLVER_TEST(nothing_collides_from_behind),
        SOLVER_TEST(a_plank_that_reaches_under_a_ledge_is_not_lifted_through_it),
        SOLVER_TEST(a_box_sliding_at_a_ramp_sees_it_coming),
        SOLVER_TEST(a_box_beside_a_cliff_is_not_pushed_up_by_its_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
