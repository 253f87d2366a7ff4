// Bad shapes are refused with a message that names the cause, and nothing changes.
#include "check.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNTOUCHED = 0x5a5a5a5a
};

static const float zero[2] = {0, 0}, one[2] = {1, 1};
static const float not_numbers[] = {NAN, INFINITY, -INFINITY, 2e6f};
static abut_shape shapes[4] = {UNTOUCHED};

static void assert_refused(const abut_solver *solver, abut_status status, const char *cause)
{
    assert_int_equal(status, ABUT_BAD_ARGUMENT);
    assert_int_equal(shapes[0], UNTOUCHED);
    if (!strstr(abut_error(solver), cause))
        fail_msg("\"%s\" does not mention \"%s\"", abut_error(solver), cause);
}

static void values_that_are_not_finite_or_too_large_are_refused(void **state)
{
    abut_solver *solver = *state;
    for (uint32_t i = 0; i < COUNT(not_numbers); i++) {
        const float bad = not_numbers[i], point[2] = {1, bad}, points[] = {0, 0, 1, 0, bad, 1};
        const abut_column column = {.data = points};
        assert_refused(solver, abut2_create_circle(solver, point, 1, shapes), "centre");
        assert_refused(solver, abut2_create_circle(solver, NULL, bad, shapes), "radius");
        assert_refused(solver, abut2_create_capsule(solver, point, one, 1, shapes), "from is");
        assert_refused(solver, abut2_create_capsule(solver, zero, one, bad, shapes), "radius");
        assert_refused(solver, abut2_create_segment(solver, zero, point, shapes), "to is");
        assert_refused(solver, abut2_create_box(solver, point, NULL, NULL, shapes), "half_extents");
        assert_refused(solver, abut2_create_box(solver, one, point, NULL, shapes), "centre");
        assert_refused(solver, abut2_create_box(solver, one, NULL, point, shapes), "rotation");
        assert_refused(solver, abut2_create_hull(solver, &column, 3, 0, shapes), "point 2");
        assert_refused(solver, abut2_create_chain(solver, &column, 3, 0, shapes), "point 2");
    }
}

static void shapes_with_no_size_are_refused(void **state)
{
    abut_solver *solver = *state;
    const abut_column triangle = {.data = (float[]){0, 0, 1, 0, 0, 1}};
    assert_refused(solver, abut2_create_circle(solver, NULL, 0, shapes), "radius");
    assert_refused(solver, abut2_create_capsule(solver, zero, one, -1, shapes), "radius");
    assert_refused(solver, abut2_create_box(solver, (float[]){1, -1}, NULL, NULL, shapes), "half_extents[1]");
    assert_refused(solver, abut2_create_box(solver, one, NULL, zero, shapes), "rotation");
    assert_refused(solver, abut2_create_segment(solver, one, one, shapes), "length");
    assert_refused(solver, abut2_create_hull(solver, &triangle, 3, -1, shapes), "radius");
    assert_refused(solver, abut2_create_hull(solver, &triangle, 2, 0, shapes), "at least 3");
    assert_refused(solver, abut2_create_chain(solver, &triangle, 1, 0, shapes), "at least 2");
    assert_refused(solver, abut2_create_chain(solver, &triangle, 2, 1, shapes), "at least 3");
    assert_refused(solver, abut2_create_chain(solver, &triangle, 3, 2, shapes), "loop");
}

static void null_pointers_and_unknown_shapes_are_refused(void **state)
{
    abut_solver *solver = *state;
    float vertices[2 * ABUT2_MAX_VERTICES], radius;
    uint32_t count;
    assert_int_equal(abut2_create_circle(NULL, NULL, 1, shapes), ABUT_BAD_ARGUMENT);
    assert_refused(solver, abut2_create_circle(solver, NULL, 1, NULL), "null");
    assert_refused(solver, abut2_create_segment(solver, NULL, one, shapes), "from is null");
    assert_refused(solver, abut2_create_box(solver, NULL, NULL, NULL, shapes), "half_extents is null");
    assert_refused(solver, abut2_create_hull(solver, NULL, 3, 0, shapes), "points");
    assert_refused(solver, abut2_create_chain(solver, &(abut_column){0}, 3, 0, shapes), "points");
    assert_refused(solver, abut2_read_shape(solver, 77, vertices, &count, &radius), "shape 77");
    assert_refused(solver, abut2_read_shape(solver, 77, NULL, &count, &radius), "null");
}

static void flat_and_many_cornered_hulls_are_refused(void **state)
{
    const float flat[][6] = {{0, 0, 1, 1, 2, 2}, {3, 3, 3, 3, 3, 3}, {0, 0, 1, 0, 0.5f, 7e-5f}};
    for (uint32_t i = 0; i < COUNT(flat); i++)
        assert_refused(*state, abut2_create_hull(*state, &(abut_column){.data = flat[i]}, 3, 0, shapes),
                       "flat");

    float round[200][2];
    for (uint32_t count = ABUT2_MAX_VERTICES + 1; count <= COUNT(round); count++) {
        for (uint32_t i = 0; i < count; i++) {
            round[i][0] = (float)cos(2 * PI * i / count);
            round[i][1] = (float)sin(2 * PI * i / count);
        }
        assert_refused(*state, abut2_create_hull(*state, &(abut_column){.data = round}, count, 0, shapes),
                       "more than 8 corners");
    }
}

static void a_repeated_chain_point_is_named(void **state)
{
    const abut_column stutter = {.data = (float[]){0, 0, 1, 0, 1, 0, 2, 0}};
    const abut_column closed = {.data = (float[]){0, 0, 1, 1, 2, 0, 0, 0}};
    assert_refused(*state, abut2_create_chain(*state, &stutter, 4, 0, shapes), "point 2 repeats point 1");
    assert_refused(*state, abut2_create_chain(*state, &closed, 4, 1, shapes), "closes by itself");
    assert_int_equal(abut2_create_chain(*state, &closed, UINT32_MAX, 1, shapes), ABUT_OVER_LIMIT);
}

static void size_limits_follow_the_length_unit(void **state)
{
    (void)state;
    const float units[] = {1e-4f, 1, 1e4f};
    for (uint32_t i = 0; i < COUNT(units); i++) {
        abut_solver *solver;
        abut_shape made;
        assert_ok(
            abut2_create(&(abut_options){.size = sizeof(abut_options), .length_unit = units[i]}, &solver));
        assert_ok(abut2_create_circle(solver, NULL, 0.5e-4f * units[i], &made));
        assert_ok(abut2_create_circle(solver, NULL, 0.99e6f * units[i], &made));
        assert_refused(solver, abut2_create_circle(solver, NULL, 0.4e-4f * units[i], shapes), "radius");
        assert_refused(solver, abut2_create_circle(solver, NULL, 1.1e6f * units[i], shapes), "radius");
        abut_destroy(solver);
    }
}

typedef struct ration {
    uint32_t allocations_left;
    size_t bytes_held;
} ration;

static void *allocate_rationed(void *user, size_t bytes, size_t alignment)
{
    ration *ration = user;
    if (!ration->allocations_left)
        return NULL;
    ration->allocations_left--;
    ration->bytes_held += bytes;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void release_rationed(void *user, void *memory, size_t bytes)
{
    ((ration *)user)->bytes_held -= bytes;
    free(memory);
}

static void a_chain_that_runs_out_of_memory_leaves_no_shape(void **state)
{
    (void)state;
    enum {
        POINTS = 300
    };
    float points[POINTS][2] = {{0}}, vertices[2 * ABUT2_MAX_VERTICES], radius;
    for (uint32_t i = 0; i < POINTS; i++)
        points[i][0] = (float)i;
    abut_status status = ABUT_OUT_OF_MEMORY;
    uint32_t allowed = 0, count;
    for (; status != ABUT_OK; allowed++) {
        ration ration = {UINT32_MAX, 0};
        abut_solver *solver;
        assert_ok(abut2_create(&(abut_options){.size = sizeof(abut_options),
                                               .allocate = allocate_rationed,
                                               .release = release_rationed,
                                               .allocator_user = &ration},
                               &solver));
        ration.allocations_left = allowed;
        abut_shape links[POINTS] = {0};
        status = abut2_create_chain(solver, &(abut_column){.data = points}, POINTS, 0, links);
        if (status != ABUT_OK) {
            assert_int_equal(status, ABUT_OUT_OF_MEMORY);
            assert_int_equal(links[0], 0);
            for (abut_shape handle = 1; handle < POINTS; handle++)
                assert_int_equal(abut2_read_shape(solver, handle, vertices, &count, &radius),
                                 ABUT_BAD_ARGUMENT);
        }
        abut_destroy(solver);
        assert_int_equal(ration.bytes_held, 0);
    }
    assert_in_range(allowed, 4, UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(values_that_are_not_finite_or_too_large_are_refused),
        SOLVER_TEST(shapes_with_no_size_are_refused),
        SOLVER_TEST(null_pointers_and_unknown_shapes_are_refused),
        SOLVER_TEST(flat_and_many_cornered_hulls_are_refused),
        SOLVER_TEST(a_repeated_chain_point_is_named),
        cmocka_unit_test(size_limits_follow_the_length_unit),
        cmocka_unit_test(a_chain_that_runs_out_of_memory_leaves_no_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
