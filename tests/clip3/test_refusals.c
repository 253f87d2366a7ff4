// Bad shapes are refused with a message that names the cause, and a refusal changes nothing.
#include "abut/abut2.h"
#include "figures.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNTOUCHED = 12345
};

static const float ones[3] = {1, 1, 1};
static const float corners[][3] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
static const uint32_t faces[][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
static const abut_column points = {corners, 0, 0}, triangles = {faces, 0, 0};

static void assert_refused(const abut_solver *solver, abut_status status, const char *cause)
{
    assert_int_equal(status, ABUT_BAD_ARGUMENT);
    if (!strstr(abut_error(solver), cause))
        fail_msg("\"%s\" does not mention \"%s\"", abut_error(solver), cause);
}

static void numbers_out_of_range_are_refused(void **state)
{
    abut_solver *solver = *state;
    const float far[] = {NAN, INFINITY, -INFINITY, 2e6f}, small[] = {0, -1, 4e-5f, NAN};
    abut_shape shapes[4] = {UNTOUCHED};
    for (uint32_t i = 0; i < COUNT(far); i++) {
        const float bad[3] = {1, 1, far[i]}, thin[3] = {1, small[i], 1};
        assert_refused(solver, abut3_create_sphere(solver, bad, 1, shapes), "centre");
        assert_refused(solver, abut3_create_sphere(solver, NULL, far[i], shapes), "radius");
        assert_refused(solver, abut3_create_sphere(solver, NULL, small[i], shapes), "radius");
        assert_refused(solver, abut3_create_capsule(solver, bad, ones, 1, shapes), "from");
        assert_refused(solver, abut3_create_capsule(solver, ones, bad, 1, shapes), "capsule: to");
        assert_refused(solver, abut3_create_capsule(solver, ones, ones, small[i], shapes), "radius");
        assert_refused(solver, abut3_create_box(solver, bad, NULL, NULL, shapes), "half_extents");
        assert_refused(solver, abut3_create_box(solver, thin, NULL, NULL, shapes), "half_extents");
        assert_refused(solver, abut3_create_box(solver, ones, bad, NULL, shapes), "centre");
        assert_refused(solver, abut3_create_box(solver, ones, NULL, (const float[]){0, 0, 0, far[i]}, shapes),
                       "rotation");
        const float cloud[][3] = {{0, 0, 0}, {0, 0, 1}, {1, far[i], 0}, {0, 1, 0}};
        const abut_column column = {cloud, 0, 0};
        assert_refused(solver, abut3_create_hull(solver, &column, 4, shapes), "point 2");
        assert_refused(solver, abut3_create_mesh(solver, &column, 4, &triangles, 4, shapes), "vertex 2");
    }
    assert_refused(solver, abut3_create_mesh(solver, &points, 3, &triangles, 4, shapes),
                   "triangle 1 names vertex 3");
    assert_refused(solver, abut3_create_mesh(solver, &points, 4, &triangles, 0, shapes), "no triangles");
    assert_int_equal(abut3_create_mesh(solver, &points, 4, &triangles, UINT32_MAX, shapes), ABUT_OVER_LIMIT);
    assert_int_equal(shapes[0], UNTOUCHED);
}

static void the_stated_limits_are_allowed_in_any_length_unit(void **state)
{
    (void)state;
    const float units[] = {1e-4f, 1, 100, 1e4f};
    for (uint32_t i = 0; i < COUNT(units); i++) {
        abut_solver *solver = make_solver(ABUT_BACKEND_AUTO, units[i]);
        const float least = 5e-5f * units[i], most = 1e6f * units[i], edge[3] = {most, -most, most};
        abut_shape shape = 0;
        assert_ok(abut3_create_sphere(solver, edge, least, &shape));
        assert_ok(abut3_create_capsule(solver, edge, edge, most, &shape));
        assert_ok(abut3_create_box(solver, (const float[]){least, most, least}, edge, NULL, &shape));
        assert_refused(solver, abut3_create_sphere(solver, NULL, least / 2, &shape), "radius");
        abut_destroy(solver);
    }
}

static void null_pointers_unknown_shapes_and_2d_solvers_are_refused(void **state)
{
    abut_solver *solver = *state, *flat = NULL;
    abut_shape shapes[4] = {0};
    assert_int_equal(abut3_create_sphere(NULL, NULL, 1, shapes), ABUT_BAD_ARGUMENT);
    assert_refused(solver, abut3_create_sphere(solver, NULL, 1, NULL), "null");
    assert_refused(solver, abut3_create_capsule(solver, NULL, ones, 1, shapes), "from is null");
    assert_refused(solver, abut3_create_box(solver, NULL, NULL, NULL, shapes), "half_extents is null");
    assert_refused(solver, abut3_create_hull(solver, NULL, 4, shapes), "points");
    assert_refused(solver, abut3_create_mesh(solver, &points, 4, NULL, 4, shapes), "triangles");
    assert_refused(solver, abut3_read_shape(solver, UNTOUCHED, NULL, NULL, NULL, NULL, NULL),
                   "does not exist");
    assert_refused(
        solver, abut3_read_shape(solver, make_sphere(solver, 1).shape, NULL, NULL, NULL, NULL, NULL), "null");
    assert_ok(abut2_create(NULL, &flat));
    assert_refused(flat, abut3_create_hull(flat, &points, 4, shapes), "2D");
    abut_destroy(flat);
}

typedef struct budget {
    uint32_t grants, blocks;
} budget;

static void *grant(void *user, size_t bytes, size_t alignment)
{
    budget *left = user;
    if (left->grants == 0)
        return NULL;
    left->grants--;
    left->blocks++;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void take_back(void *user, void *memory, size_t bytes)
{
    (void)bytes;
    ((budget *)user)->blocks--;
    free(memory);
}

static void running_out_of_memory_leaves_nothing_behind(void **state)
{
    (void)state;
    budget left = {.grants = UINT32_MAX};
    const abut_options options = {
        .size = sizeof options, .allocate = grant, .release = take_back, .allocator_user = &left};
    abut_solver *solver = NULL;
    assert_ok(abut3_create(&options, &solver));
    make_sphere(solver, 1);
    for (uint32_t is_mesh = 0; is_mesh < 2; is_mesh++) {
        const uint32_t blocks = left.blocks;
        uint32_t allowed = 0;
        for (;; allowed++) {
            abut_shape shapes[4] = {UNTOUCHED};
            left.grants = allowed;
            const abut_status status = is_mesh ? abut3_create_mesh(solver, &points, 4, &triangles, 4, shapes)
                                               : abut3_create_hull(solver, &points, 4, shapes);
            if (status == ABUT_OK)
                break;
            assert_int_equal(status, ABUT_OUT_OF_MEMORY);
            assert_int_equal(shapes[0], UNTOUCHED);
            assert_int_equal(left.blocks, blocks);
        }
        assert_true(allowed > 1);
    }
    abut_destroy(solver);
    assert_int_equal(left.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(numbers_out_of_range_are_refused),
        cmocka_unit_test(the_stated_limits_are_allowed_in_any_length_unit),
        SOLVER_TEST(null_pointers_unknown_shapes_and_2d_solvers_are_refused),
        cmocka_unit_test(running_out_of_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
