// The cases at the edges of what queries.h promises, with answers from plain geometry.
#include "judge.h"

#define ORIGIN ((point){0, 0, 0})
#define UP ((point){0, 1, 0})

static figure unmoved(const model *shape) { return (figure){shape, shifted(0, 0, 0)}; }

static hit ray_at(const bench *b, figure target, point from, point path, uint32_t flags)
{
    inquiry asked = {.target = target, .probe.at = {from, NO_TURN}, .path = path};
    ask_rays(b, &asked, 1, flags);
    return asked.hit;
}

static hit cast_at(const bench *b, figure target, const model *shape, point from, point path, double margin)
{
    inquiry asked = {.target = target, .probe = {shape, {from, NO_TURN}}, .path = path, .margin = margin};
    ask_casts(b, &asked, 1, 0);
    return asked.hit;
}

static const model *make_cube(bench *b, double half)
{
    return make_box(b, (point){half, half, half}, shifted(0, 0, 0));
}

// Every solid kind, each with its highest point at y = 1 above the origin, which is inside it.
static uint32_t make_solids(bench *b, model solids[8])
{
    const float down[3] = {0, -1, 0}, up[3] = {0, 1, 0}, left[3] = {-1, 0, 0}, right[3] = {1, 0, 0};
    const point corners[5] = {{-2, 1, -1}, {2, 1, -1}, {0, -1, 0}, {2, 1, 1}, {-2, 1, 1}};
    solids[0] = *make_ball(b, ORIGIN, 1);
    solids[1] = *make_cube(b, 1);
    solids[2] = *make_hull(b, corners, b->axes == 2 ? 3 : 5);
    assert_ok((b->axes == 2 ? abut2_create_capsule : abut3_create_capsule)(b->solver, left, right, 1,
                                                                           &solids[3].shape));
    if (b->axes == 2) {
        const abut_column points = {(const float[]){-1, 0.5f, 1, 0.5f, 0, -1}, 0, 0};
        assert_ok(abut2_create_hull(b->solver, &points, 3, 0.5f, &solids[4].shape));
        return 5;
    }
    assert_ok(abut3_create_rounded(b->solver, make_cube(b, 0.5)->shape, 0.5f, &solids[4].shape));
    assert_ok(abut3_create_cylinder(b->solver, left, right, 1, &solids[5].shape));
    assert_ok(abut3_create_cylinder(b->solver, down, up, 1, &solids[6].shape));
    assert_ok(abut3_create_cone(b->solver, down, up, 1, &solids[7].shape));
    return 8;
}

static void rays_start_outside_on_and_inside_every_solid(void **state)
{
    bench *b = *state;
    model solids[8];
    for (uint32_t i = 0, count = make_solids(b, solids); i < count; i++) {
        const figure target = unmoved(&solids[i]);
        const hit above = ray_at(b, target, (point){0, 3, 0}, times(-8, UP), 0);
        assert_int_equal(above.result, ABUT_STRUCK);
        assert_near(above.fraction, 0.25, 1e-6);
        assert_near(norm(minus(above.at, UP)), 0, 1e-5);
        assert_int_equal(ray_at(b, target, (point){0, 3, 0}, times(-1.99, UP), 0).result, ABUT_MISSED);
        assert_int_equal(ray_at(b, target, (point){0, 3, 0}, UP, 0).result, ABUT_MISSED);

        for (int side = -1; side <= 1; side++) {
            const point on = {0, 1 + 1e-5 * side, 0};
            const hit inward = ray_at(b, target, on, times(-1, UP), 0);
            assert_int_equal(inward.result, ABUT_STRUCK);
            assert_near(inward.fraction, 0, 2e-5);
            assert_true(inward.normal.y > 0.4);
            assert_int_equal(ray_at(b, target, on, UP, 0).result, ABUT_MISSED);
            assert_int_equal(ray_at(b, target, on, ORIGIN, 0).result, ABUT_MISSED);
        }

        const point within = {0, 0.999, 0};
        assert_int_equal(ray_at(b, target, within, UP, 0).result, ABUT_INITIAL_OVERLAP);
        assert_int_equal(ray_at(b, target, ORIGIN, ORIGIN, 0).result, ABUT_INITIAL_OVERLAP);
        assert_int_equal(ray_at(b, target, ORIGIN, (point){1e-30, 0, 0}, 0).result, ABUT_INITIAL_OVERLAP);
        assert_int_equal(ray_at(b, target, within, times(-9, UP), ABUT_SKIP_INITIAL_OVERLAP).result,
                         ABUT_MISSED);
        assert_int_equal(ray_at(b, target, (point){0, 3, 0}, ORIGIN, 0).result, ABUT_MISSED);
    }
}

static void long_rays_and_far_worlds_keep_their_precision(void **state)
{
    bench *b = *state;
    model solids[8];
    const point away = {1e11, -1e11, b->axes == 3 ? 1e11 : 0};
    for (uint32_t i = 0, count = make_solids(b, solids); i < count; i++) {
        const hit endless =
            ray_at(b, (figure){&solids[i], {away, NO_TURN}}, mix(away, 3, UP), times(-1e12, UP), 0);
        assert_near(endless.fraction * 1e12, 2, 1e-5);
        assert_near(norm(minus(endless.at, plus(away, UP))), 0, 3e-5); // a double has steps of 0.015 mm there
        const hit sniper = ray_at(b, unmoved(&solids[i]), (point){0, 1e4, 0}, times(-2e4, UP), 0);
        assert_near(sniper.at.y, 1, 1e-2);
        const hit dropped =
            cast_at(b, unmoved(&solids[i]), &solids[1], (point){0, 1e4, 0}, times(-2e4, UP), 0);
        assert_near(dropped.fraction * 2e4, 1e4 - 2, 1e-2);
        assert_near(dropped.at.y, 1, 1e-5);
    }
}

// A floor of `cells` each way, a metre wide and level at y = 0.
static model make_floor(bench *b, uint32_t cells)
{
    float points[2 * 33] = {0}, heights[33 * 33] = {0};
    for (uint32_t i = 0; i <= cells; i++)
        points[2 * i] = (float)i;
    const abut_chain chain = {.size = sizeof chain, .point_count = cells + 1, .points.data = points};
    const abut_heights field = {sizeof field, cells + 1, cells + 1, 1, 1, .height.data = heights};
    abut_cooked cooked;
    model made = {0};
    assert_ok(b->axes == 2 ? abut2_cook_chain(b->cooker, &chain, &cooked)
                           : abut3_cook_heights(b->cooker, &field, &cooked));
    assert_ok(abut_create_cooked(b->solver, cooked.bytes, cooked.length, &made.shape));
    return made;
}

static void one_sided_surfaces_stop_only_what_comes_from_the_front(void **state)
{
    bench *b = *state;
    const model floor = make_floor(b, 4), *ball = make_ball(b, ORIGIN, 0.25);
    const point on = {1.3, 0, b->axes == 3 ? 1.6 : 0};
    assert_near(ray_at(b, unmoved(&floor), plus(on, UP), times(-2, UP), 0).fraction, 0.5, 1e-6);
    assert_near(cast_at(b, unmoved(&floor), ball, plus(on, UP), times(-2, UP), 0).fraction, 0.375, 1e-6);
    assert_int_equal(ray_at(b, unmoved(&floor), minus(on, UP), times(2, UP), 0).result, ABUT_MISSED);
    assert_int_equal(cast_at(b, unmoved(&floor), ball, minus(on, UP), times(2, UP), 0).result, ABUT_MISSED);
    // Half way through, it may go on but not back.
    assert_int_equal(cast_at(b, unmoved(&floor), ball, on, UP, 0).result, ABUT_MISSED);
    assert_int_equal(cast_at(b, unmoved(&floor), ball, on, times(-1, UP), 0).result, ABUT_INITIAL_OVERLAP);
    assert_int_equal(ray_at(b, unmoved(&floor), on, (point){2, 0, 0}, 0).result, ABUT_MISSED);

    inquiry below = {.target = unmoved(&floor), .probe = {ball, {minus(on, UP), NO_TURN}}};
    ask_distances(b, &below, 1, INFINITY);
    assert_near(below.gap.distance, 0.75, 1e-6);
    assert_near(below.gap.normal.y, -1, 1e-6);
}

static void shapes_slide_over_seams(void **state)
{
    bench *b = *state;
    const model floor = make_floor(b, 32);
    model solids[8];
    for (uint32_t i = 0, count = make_solids(b, solids); i < count; i++) {
        for (uint32_t trial = 0; trial < 20; trial++) {
            // A ball needs no margin.
            const double margin = i == 0 && trial % 2 ? 0 : 0.01;
            const figure target = {&floor, draw_pose(b, 10)};
            const point start = plus((point){6, 4, b->axes == 3 ? 6 : 0}, draw_point(b, 1)),
                        way = draw_point(b, 4);
            inquiry asked = {.target = target,
                             .probe = {&solids[i], {placed(target.at, start), target.at.rotation}},
                             .path = turned(target.at.rotation, times(-5, UP)),
                             .margin = margin};
            ask_casts(b, &asked, 1, 0);
            assert_int_equal(asked.hit.result, ABUT_STRUCK);
            asked.probe.at.position = mix(asked.probe.at.position, asked.hit.fraction, asked.path);
            asked.path = turned(target.at.rotation, (point){6 + way.x, 0, way.z});
            ask_casts(b, &asked, 1, 0);
            assert_int_equal(asked.hit.result, ABUT_MISSED);
        }
    }
}

static void a_box_that_rests_on_a_wide_floor_can_slide_or_rise(void **state)
{
    bench *b = *state;
    const figure floor = unmoved(make_box(b, (point){500, 1, 500}, shifted(0, -1, 0)));
    const model *cube = make_cube(b, 0.5);
    for (uint32_t trial = 0; trial < 200; trial++) {
        point at = draw_point(b, trial % 2 ? 400 : 4);
        at.y = 0.5;
        assert_int_equal(cast_at(b, floor, cube, at, UP, 0).result, ABUT_MISSED);
        assert_int_equal(cast_at(b, floor, cube, at, (point){3, 0, 0}, 0).result, ABUT_MISSED);
        const hit down = cast_at(b, floor, cube, at, (point){1, -1, 0}, 0);
        assert_true(down.result == ABUT_STRUCK && down.fraction == 0);
        assert_near(down.normal.y, 1, 1e-6);
        assert_near(down.at.x, at.x, 0.501);
        assert_int_equal(cast_at(b, floor, cube, mix(at, -0.01, UP), UP, 0).result, ABUT_INITIAL_OVERLAP);
    }
}

static void within_its_margin_a_cast_may_only_leave(void **state)
{
    bench *b = *state;
    const model *cube = make_cube(b, 1);
    const point at = {0, 2.05, 0};
    const hit closer = cast_at(b, unmoved(cube), cube, at, (point){1, -0.001, 0}, 0.1);
    assert_true(closer.result == ABUT_STRUCK && closer.fraction == 0);
    assert_near(closer.normal.y, 1, 1e-6);
    assert_int_equal(cast_at(b, unmoved(cube), cube, at, (point){1, 0, 0}, 0.1).result, ABUT_MISSED);
    assert_int_equal(cast_at(b, unmoved(cube), cube, at, (point){1, 0.001, 0}, 0.1).result, ABUT_MISSED);
    assert_int_equal(cast_at(b, unmoved(cube), cube, at, ORIGIN, 0.1).result, ABUT_MISSED);
}

static void ties_go_to_an_overlap_and_then_the_lowest_part(void **state)
{
    bench *b = *state;
    const model *cube = make_cube(b, 1);
    child children[40];
    for (uint32_t i = 0; i < COUNT(children); i++)
        children[i] = (child){cube, shifted(0, i < 17 ? -0.5 : 0, 0), 1, i};
    children[30].at.position.y = 0.5;
    const model *raised = make_compound(b, children, COUNT(children)),
                *level = make_compound(b, children, 30);
    assert_int_equal(ray_at(b, unmoved(level), times(3, UP), times(-8, UP), 0).part, 17);
    const hit both = cast_at(b, unmoved(level), level, times(4, UP), times(-8, UP), 0);
    assert_true(both.part == 17 && both.surface == 17 && both.cast_part == 0);
    assert_int_equal(ray_at(b, unmoved(raised), UP, times(-1, UP), 0).part, 30);
    assert_int_equal(ray_at(b, unmoved(raised), UP, times(-1, UP), ABUT_SKIP_INITIAL_OVERLAP).part, 17);
    inquiry asked = {.target = unmoved(level), .probe.at = shifted(0, 3, 0)};
    ask_distances(b, &asked, 1, INFINITY);
    assert_int_equal(asked.gap.part[0], 17);
}

// Rays are aimed at the corners and edges that leaves share, from as far as a kilometre. They come from above
// more steeply than the ground ever slopes.
static void no_ray_leaks_between_the_leaves_of_the_ground(void **state)
{
    bench *b = *state;
    for (uint32_t trial = 0; trial < 40; trial++) {
        const model *ground = b->axes == 3 && trial % 2
                                  ? draw_ground(b, 8, 1, draw_point(b, 1000), trial % 4 == 1)
                                  : draw_ground(b, 8, 1, ORIGIN, false);
        const child placed_ground = {ground, draw_pose(b, 100), exp(draw(b, -2, 2)), 0};
        const figure target = {make_compound(b, &placed_ground, 1), draw_pose(b, 100)};
        const turn both = combine(target.at.rotation, placed_ground.at.rotation);
        inquiry all[200];
        for (inquiry *each = all; each < all + COUNT(all); each++) {
            const uint32_t cell = 1 + draw_below(b, 6) + (b->axes == 3 ? 8 * (1 + draw_below(b, 6)) : 0);
            const piece *leaf = &target.model->pieces[b->axes == 3 ? 2 * cell + draw_below(b, 2) : cell];
            const uint32_t corner = draw_below(b, leaf->count);
            const point aim = mix(leaf->points[corner], draw_below(b, 2) ? 0 : draw(b, 0, 1),
                                  minus(leaf->points[(corner + 1) % leaf->count], leaf->points[corner]));
            const point back = times(exp(draw(b, 0, 7)), turned(both, plus(UP, draw_point(b, 0.2))));
            *each = (inquiry){.target = target,
                              .probe.at = {plus(placed(target.at, aim), back), NO_TURN},
                              .path = times(-2, back)};
        }
        ask_rays(b, all, COUNT(all), 0);
        for (uint32_t i = 0; i < COUNT(all); i++)
            assert_near(all[i].hit.fraction, 0.5, 5e-3);
    }
}

static void no_ray_leaks_through_a_junction_or_between_tiles(void **state)
{
    bench *b = *state;
    // Two triangles meet the long edge of a third, at a corner that is a hair's breadth from it.
    const float vertices[][3] = {{0, 0, 0}, {4, 0, 0}, {2, 0, -3}, {1.7f, 0, 8e-6f}, {2, 0, 3}};
    const uint32_t corners[][3] = {{0, 1, 2}, {0, 4, 3}, {3, 4, 1}};
    const abut_mesh mesh = {sizeof mesh, 5, 3, .vertices.data = vertices, .triangles.data = corners};
    const model *cube = make_cube(b, 2);
    model loose[3] = {{0}}, shapes[3] = {{0}};
    abut_shape handles[3];
    abut_cooked cooked;
    assert_ok(abut3_cook_mesh(b->cooker, &mesh, &cooked));
    assert_ok(abut_create_cooked(b->solver, cooked.bytes, cooked.length, &shapes[0].shape));
    assert_ok(abut3_create_mesh(b->solver, &mesh.vertices, 5, &mesh.triangles, 3, handles));
    child children[3];
    for (uint32_t i = 0; i < 3; i++) {
        loose[i].shape = handles[i];
        children[i] = (child){&loose[i], shifted(0, 0, 0), 1, 0};
    }
    assert_ok(try_compound(b, children, 3, &shapes[1].shape));
    shapes[2] = *make_compound(
        b, (const child[]){{cube, shifted(2, -2, 2), 1, 0}, {cube, shifted(2, -2, -2), 1, 0}}, 2);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        const figure target = {&shapes[trial % 3], draw_pose(b, 10)};
        const point from = placed(target.at, (point){draw(b, 0.1, 3.9), 1, draw(b, 0, 8e-6)});
        const hit found = ray_at(b, target, from, turned(target.at.rotation, times(-2, UP)), 0);
        assert_near(found.fraction, 0.5, 1e-5);
        assert_near(inner(found.normal, turned(target.at.rotation, UP)), 1, 1e-5);
    }
}

static void tolerances_scale_with_the_length_unit(void **state)
{
    const bench *given = *state;
    for (uint32_t trial = 0; trial < 2; trial++) {
        const float unit = trial ? 1e4f : 1e-4f;
        bench b = {.axes = given->axes};
        model cube = {0};
        assert_ok((b.axes == 2 ? abut2_create : abut3_create)(
            &(abut_options){.size = sizeof(abut_options), .length_unit = unit}, &b.solver));
        assert_ok((b.axes == 2 ? abut2_create_box : abut3_create_box)(
            b.solver, (const float[]){unit, unit, unit}, NULL, NULL, &cube.shape));
        const point up = times(unit, UP);
        assert_near(cast_at(&b, unmoved(&cube), &cube, times(3, up), times(-4, up), 0.2 * unit).fraction, 0.2,
                    1e-6);
        assert_int_equal(ray_at(&b, unmoved(&cube), times(0.9999, up), up, 0).result, ABUT_INITIAL_OVERLAP);
        assert_int_equal(ray_at(&b, unmoved(&cube), times(0.99999, up), up, 0).result, ABUT_MISSED);
        abut_destroy(b.solver);
    }
}

static void the_ends_of_every_range_give_finite_answers(void **state)
{
    bench *b = *state;
    static const double lengths[] = {0, 1e-40, 1e-20, 1e-6, 1, 3, 1e6, 9e11}, scales[] = {0.01, 1, 1e4};
    const model *models[3 * ANY_KINDS];
    for (uint32_t i = 0; i < COUNT(models); i++) {
        const model *own = draw_kind(b, i / 3);
        models[i] =
            i / 3 == COMPOUND ? own : make_compound(b, &(child){own, shifted(0, 0, 0), scales[i % 3], 0}, 1);
    }
    inquiry *all = test_calloc(3000, sizeof *all);
    for (inquiry *each = all; each < all + 3000; each++) {
        each->target = (figure){models[draw_below(b, COUNT(models))], draw_pose(b, 0)};
        each->probe.model = draw_below(b, 3) ? models[draw_below(b, 3 * SOLE_KINDS)] : NULL;
        each->probe.at = draw_pose(b, lengths[draw_below(b, COUNT(lengths))]);
        each->path = draw_below(b, 2) ? times(-1.1, each->probe.at.position)
                                      : draw_point(b, lengths[draw_below(b, COUNT(lengths))]);
        each->margin = draw_below(b, 2) ? 0 : lengths[draw_below(b, COUNT(lengths) - 1)];
    }
    ask_casts(b, all, 3000, 0);
    ask_distances(b, all, 3000, INFINITY);
    for (const inquiry *each = all; each < all + 3000; each++) {
        assert_true(each->hit.fraction >= 0 && each->hit.fraction <= 1 && isfinite(norm(each->hit.at)));
        assert_near(norm(each->hit.normal), each->hit.result == ABUT_STRUCK, 1e-5);
        assert_true(isfinite(each->gap.distance + norm(each->gap.on[0]) + norm(each->gap.on[1])));
        assert_near(norm(each->gap.normal), each->gap.distance > 0, 1e-5);
        const double apart = norm(each->probe.at.position);
        assert_near(each->gap.distance, apart, 1e5 + 1e-6 * apart);
    }
    test_free(all);
}

static void assert_refused(const bench *b, abut_status status, const char *words)
{
    assert_int_equal(status, ABUT_BAD_ARGUMENT);
    if (!strstr(abut_error(b->solver), words))
        fail_msg("\"%s\" lacks \"%s\"", abut_error(b->solver), words);
}

static void a_bad_element_is_named_and_nothing_is_written(void **state)
{
    bench *b = *state;
    static const char *const faults[] = {
        "cast 150: its position",   "cast 150: its rotation", "cast 150: its translation",
        "cast 150: its margin",     "cast 150: its handle",   "target 150: its position",
        "target 150: its rotation", "target 150: its handle", "target 150: its handle"};
    const model *cube = make_cube(b, 1);
    const uint32_t calls = b->book.calls;
    inquiry all[160], *bad = &all[150];
    for (uint32_t fault = 0; fault < COUNT(faults); fault++) {
        for (uint32_t i = 0; i < COUNT(all); i++)
            all[i] = (inquiry){.target = unmoved(cube), .probe = unmoved(cube), .hit.result = 7};
        const abut_posed_shapes targets = targets_of(b, all, COUNT(all));
        const abut_casts casts = casts_of(b, all, COUNT(all), 0);
        const abut_hits hits = hits_of(all);
        bad->probe.at.position.y = fault == 0 ? 2e12 : 0;
        bad->rotation[1][1] = fault == 1 ? 0.5f : 0;
        bad->path.x = fault == 2 ? NAN : 0;
        bad->margin = fault == 3 ? -1 : 0;
        bad->shape[1] += fault == 4;
        bad->target.at.position.x = fault == 5 ? INFINITY : 0;
        bad->rotation[0][1] = fault == 6 ? NAN : 0;
        bad->shape[0] = fault == 7 ? 0 : bad->shape[0] + (fault == 8);
        assert_refused(b, abut_cast_shapes(b->solver, &casts, &targets, &hits, COUNT(all)), faults[fault]);
        assert_int_equal(all[0].hit.result, 7);
        assert_ok(abut_cast_shapes(b->solver, &casts, &targets, &hits, 150));
    }
    assert_int_equal(b->book.calls, calls);
}

static void bad_arguments_are_refused(void **state)
{
    bench *b = *state;
    inquiry asked = {.target = unmoved(make_cube(b, 1)), .probe.at.rotation = NO_TURN};
    const abut_posed_shapes targets = targets_of(b, &asked, 1), none = {.size = sizeof none};
    const abut_rays rays = rays_of(&asked, 0), flagged = rays_of(&asked, 2), still = {.size = sizeof still};
    const abut_hits hits = hits_of(&asked), unsized = {0};
    const abut_distances out = {.size = sizeof out};
    assert_int_equal(abut_cast_rays(NULL, &rays, &targets, &hits, 1), ABUT_BAD_ARGUMENT);
    assert_refused(b, abut_cast_rays(b->solver, NULL, &targets, &hits, 1), "abut_rays is null");
    assert_refused(b, abut_cast_rays(b->solver, &flagged, &targets, &hits, 1), "abut_rays.flags");
    assert_refused(b, abut_cast_rays(b->solver, &still, &targets, &hits, 1), "abut_rays.translation is null");
    assert_refused(b, abut_cast_rays(b->solver, &rays, &none, &hits, 1), "abut_posed_shapes.shape is null");
    assert_refused(b, abut_cast_rays(b->solver, &rays, &targets, &unsized, 1), "the size of abut_hits");
    assert_refused(b, abut_compute_distances(b->solver, &targets, &none, NAN, &out, 1), "the range");
    assert_refused(b, abut_compute_distances(b->solver, &targets, &none, -1, &out, 1), "the range");
    assert_int_equal(abut_cast_rays(b->solver, &rays, &targets, &hits, ABUT_MAX_PAIRS + 1), ABUT_OVER_LIMIT);
    assert_ok(abut_cast_rays(b->solver, &still, &none, &hits, 0));
    assert_ok(abut_compute_distances(b->solver, &targets, &none, 0, &out, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH(rays_start_outside_on_and_inside_every_solid),
        IN_BOTH(long_rays_and_far_worlds_keep_their_precision),
        IN_BOTH(one_sided_surfaces_stop_only_what_comes_from_the_front),
        IN_BOTH(shapes_slide_over_seams),
        IN_BOTH(a_box_that_rests_on_a_wide_floor_can_slide_or_rise),
        IN_BOTH(within_its_margin_a_cast_may_only_leave),
        IN_BOTH(ties_go_to_an_overlap_and_then_the_lowest_part),
        IN_BOTH(no_ray_leaks_between_the_leaves_of_the_ground),
        IN_SPACE(no_ray_leaks_through_a_junction_or_between_tiles),
        IN_BOTH(tolerances_scale_with_the_length_unit),
        IN_BOTH(the_ends_of_every_range_give_finite_answers),
        IN_BOTH(a_bad_element_is_named_and_nothing_is_written),
        IN_BOTH(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
