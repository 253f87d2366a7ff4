// The cooker's calls, their refusals and their memory, and how a solver refuses bytes.
#include "check.h"
#include "ledger.h"
#include "samples.h"
#include "world/random.h"

#include <time.h>

enum {
    FORMAT_AT = 8 // bytes into the header
};

static const float SQUARE[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const uint32_t HALVES[2][3] = {{0, 1, 2}, {0, 2, 3}};
static const float LEVELS[4] = {0, 1, 2, 3};

static const abut_mesh MESH = {.size = sizeof MESH,
                               .vertex_count = 4,
                               .triangle_count = 2,
                               .vertices.data = SQUARE,
                               .triangles.data = HALVES};
static const abut_heights HEIGHTS = {
    .size = sizeof HEIGHTS, .count_x = 2, .count_z = 2, .cell_x = 1, .cell_z = 1, .height.data = LEVELS};
static const abut_chain CHAIN = {
    .size = sizeof CHAIN, .point_count = 4, .points = {SQUARE, sizeof *SQUARE, 0}};

static abut_cooker *make_cooker(abut_options options)
{
    abut_cooker *cooker = NULL;
    options.size = sizeof options;
    assert_int_equal(abut_create_cooker(&options, &cooker), ABUT_OK);
    return cooker;
}

// A copy that outlasts its cooker's next call. The caller frees it.
static uint8_t *keep(abut_cooked cooked)
{
    uint8_t *copy = malloc(cooked.length ? cooked.length : 1);
    assert_non_null(copy);
    return memcpy(copy, cooked.bytes, cooked.length);
}

static void check_said(const abut_cooker *cooker, abut_status status, abut_status expected, const char *words,
                       int line)
{
    if (status == expected && strstr(abut_cooker_error(cooker), words))
        return;
    print_error("got %d, \"%s\"; expected %d, with \"%s\"\n", status, abut_cooker_error(cooker), expected,
                words);
    _fail(__FILE__, line);
}

// Cooks `good` with one field changed. It needs `cooker`, `cooked`, and `given` of the type of `good`.
#define assert_refuses(cook, good, field, value, status, words)                     \
    do {                                                                            \
        given = (good);                                                             \
        given.field = (value);                                                      \
        check_said(cooker, cook(cooker, &given, &cooked), status, words, __LINE__); \
    } while (0)
#define mesh_refuses(...) assert_refuses(abut3_cook_mesh, MESH, __VA_ARGS__)
#define heights_refuse(...) assert_refuses(abut3_cook_heights, HEIGHTS, __VA_ARGS__)
#define chain_refuses(...) assert_refuses(abut2_cook_chain, CHAIN, __VA_ARGS__)

static const float NOT_FINITE[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, NAN, 0}, {0, 1, 0}};
static const float TOO_FAR[4][3] = {{0, 0, 0}, {2e6f, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const uint32_t HIGH_SURFACE[3] = {0, ABUT_MAX_LEAF_SURFACE + 1, 0};

static void refuse_meshes(abut_cooker *cooker, abut_cooked cooked)
{
    static const uint32_t missing[2][3] = {{0, 1, 2}, {0, 4, 3}};
    static const uint64_t wrapping[2][3] = {{0, 1, 2}, {0, UINT64_C(1) << 32 | 2, 3}};
    abut_mesh given;
    mesh_refuses(size, 3, ABUT_BAD_ARGUMENT, "size");
    mesh_refuses(vertex_count, 0, ABUT_BAD_ARGUMENT, "no vertices");
    mesh_refuses(triangle_count, 0, ABUT_BAD_ARGUMENT, "no triangles");
    mesh_refuses(triangle_count, ABUT_MAX_COOKED_LEAVES + 1, ABUT_OVER_LIMIT, "at most");
    mesh_refuses(vertex_count, UINT32_MAX, ABUT_OVER_LIMIT, "at most");
    mesh_refuses(two_sided, 2, ABUT_BAD_ARGUMENT, "two_sided is 2");
    mesh_refuses(vertices.data, NULL, ABUT_BAD_ARGUMENT, "vertices");
    mesh_refuses(vertices.data, NOT_FINITE, ABUT_BAD_ARGUMENT, "vertex 2 is");
    mesh_refuses(vertices.data, TOO_FAR, ABUT_BAD_ARGUMENT, "vertex 1 is");
    mesh_refuses(triangles.format, ABUT_DOUBLE, ABUT_BAD_ARGUMENT, "triangles");
    mesh_refuses(triangles.data, missing, ABUT_BAD_ARGUMENT, "triangle 1 names vertex 4");
    mesh_refuses(triangles, ((abut_column){wrapping, 0, ABUT_64_BIT}), ABUT_BAD_ARGUMENT,
                 "vertex 4294967298");
    mesh_refuses(surface.data, HIGH_SURFACE, ABUT_BAD_ARGUMENT, "triangle 1 has the surface 65536");
}

static void refuse_heights(abut_cooker *cooker, abut_cooked cooked)
{
    static const float endless[4] = {0, 0, 0, INFINITY};
    abut_heights given;
    heights_refuse(count_x, 1, ABUT_BAD_ARGUMENT, "at least 2 by 2");
    heights_refuse(count_z, UINT32_MAX, ABUT_OVER_LIMIT, "more than");
    heights_refuse(cell_x, 0, ABUT_BAD_ARGUMENT, "a cell is 0 by 1");
    heights_refuse(cell_z, NAN, ABUT_BAD_ARGUMENT, "a cell is");
    heights_refuse(cell_z, 2e6f, ABUT_BAD_ARGUMENT, "a cell is");
    heights_refuse(reserved, 1, ABUT_BAD_ARGUMENT, "reserved");
    heights_refuse(height.data, NULL, ABUT_BAD_ARGUMENT, "height");
    heights_refuse(height.data, endless, ABUT_BAD_ARGUMENT, "sample 3 is");
    heights_refuse(surface.data, HIGH_SURFACE + 1, ABUT_BAD_ARGUMENT, "cell 0 has the surface");
}

static void refuse_chains(abut_cooker *cooker, abut_cooked cooked)
{
    static const float repeating[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    abut_chain given;
    chain_refuses(point_count, 1, ABUT_BAD_ARGUMENT, "at least 2 points");
    chain_refuses(point_count, ABUT_MAX_COOKED_LEAVES + 2, ABUT_OVER_LIMIT, "more than");
    chain_refuses(loop, 2, ABUT_BAD_ARGUMENT, "loop is 2");
    chain_refuses(reserved, 1, ABUT_BAD_ARGUMENT, "reserved");
    chain_refuses(points.data, NOT_FINITE, ABUT_BAD_ARGUMENT, "point 2 is");
    chain_refuses(points.data, TOO_FAR, ABUT_BAD_ARGUMENT, "point 1 is");
    chain_refuses(points.data, repeating, ABUT_BAD_ARGUMENT, "point 2 repeats point 1");
    chain_refuses(surface.data, HIGH_SURFACE, ABUT_BAD_ARGUMENT, "segment 1 has the surface");
}

static abut_status cook_square(const rig *r, abut_cooker *cooker, abut_cooked *cooked)
{
    return r->axes == 2 ? abut2_cook_chain(cooker, &CHAIN, cooked) : abut3_cook_mesh(cooker, &MESH, cooked);
}

TEST(bad_input_is_refused_with_its_cause_and_leaves_the_last_bytes)
{
    abut_cooker *cooker = make_cooker((abut_options){0});
    abut_cooked cooked = {0};
    assert_int_equal(cook_square(r, cooker, &cooked), ABUT_OK);
    assert_string_equal(abut_cooker_error(cooker), "");
    refuse_meshes(cooker, cooked);
    refuse_heights(cooker, cooked);
    refuse_chains(cooker, cooked);
    check_said(cooker, abut3_cook_mesh(cooker, NULL, &cooked), ABUT_BAD_ARGUMENT, "null", __LINE__);
    check_said(cooker, cook_square(r, cooker, NULL), ABUT_BAD_ARGUMENT, "cooked bytes is null", __LINE__);
    check_said(NULL, cook_square(r, NULL, &cooked), ABUT_BAD_ARGUMENT, "cooker is null", __LINE__);
    abut_shape shape = 0;
    assert_ok(r, abut_create_cooked(r->solver, cooked.bytes, cooked.length, &shape));
    abut_destroy_cooker(cooker);

    const abut_options options = {.size = sizeof options, .length_unit = -1};
    assert_int_equal(abut_create_cooker(&options, &cooker), ABUT_BAD_ARGUMENT);
    assert_null(cooker);
    abut_destroy_cooker(cooker);
}

TEST(the_bytes_depend_on_the_geometry_and_not_on_how_it_is_stored)
{
    // The square again: as doubles, unwelded, out of order, with a -0, and with a vertex that is not used.
    static const double loose[7][3] = {{1, 1, 0}, {9, 9, 9}, {-0.0, 0, 0}, {0, 1, 0},
                                       {1, 0, 0}, {0, 0, 0}, {1, 1, 0}};
    static const uint8_t corners[2][3] = {{5, 4, 0}, {2, 6, 3}};
    static const double path[4][2] = {{-0.0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const abut_column zeros = {&(uint32_t){0}, 0, ABUT_SHARED};
    const abut_mesh mesh = {sizeof mesh, 7, 2, 0, {loose, 0, ABUT_DOUBLE}, {corners, 0, ABUT_8_BIT}, zeros};
    const abut_chain chain = {sizeof chain, 4, 0, 0, {path, 0, ABUT_DOUBLE}, zeros};
    abut_cooker *first = make_cooker((abut_options){0}), *second = make_cooker((abut_options){0});
    abut_cooked expected = {0}, cooked = {0};
    assert_int_equal(cook_square(r, first, &expected), ABUT_OK);
    assert_int_equal(r->axes == 2 ? abut2_cook_chain(second, &chain, &cooked)
                                  : abut3_cook_mesh(second, &mesh, &cooked),
                     ABUT_OK);
    assert_int_equal(cooked.length, expected.length);
    assert_memory_equal(cooked.bytes, expected.bytes, cooked.length);
    abut_destroy_cooker(first);
    abut_destroy_cooker(second);
}

// The ledger's memory is dirty, and the first cooker's is not.
TEST(each_allocation_may_fail_and_the_call_then_be_repeated)
{
    abut_cooker *plain = make_cooker((abut_options){0});
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        if (sample_axes(kind) != r->axes)
            continue;
        const sample given = make_sample(kind, 12);
        abut_cooked expected = {0};
        assert_int_equal(cook_sample(plain, &given, &expected), ABUT_OK);
        uint32_t refusals = 0;
        for (bool refused = true; refused; refusals += refused) {
            ledger book = {0};
            abut_cooker *cooker = make_cooker(ledger_options(&book));
            book.refused_call = book.calls + 1 + refusals;
            abut_cooked cooked = {0};
            const abut_status status = cook_sample(cooker, &given, &cooked);
            refused = book.calls >= book.refused_call;
            if (refused) {
                check_said(cooker, status, ABUT_OUT_OF_MEMORY, "out of memory", __LINE__);
                assert_null(cooked.bytes);
                assert_int_equal(cook_sample(cooker, &given, &cooked), ABUT_OK);
            }
            assert_int_equal(cooked.length, expected.length);
            assert_memory_equal(cooked.bytes, expected.bytes, cooked.length);
            abut_destroy_cooker(cooker);
            assert_true(book.blocks == 0 && book.bytes == 0);
        }
        assert_true(refusals > 3);
        free_sample(&given);
    }
    abut_destroy_cooker(plain);

    ledger book = {.refused_call = 1};
    abut_options options = ledger_options(&book);
    options.size = sizeof options;
    assert_int_equal(abut_create_cooker(&options, &plain), ABUT_OUT_OF_MEMORY);
}

TEST(a_solver_that_cannot_hold_the_bytes_refuses_them_and_leaks_nothing)
{
    abut_cooker *cooker = make_cooker((abut_options){0});
    abut_cooked cooked = {0};
    assert_int_equal(cook_square(r, cooker, &cooked), ABUT_OK);
    uint32_t refusals = 0;
    for (abut_shape shape = 0; !shape; refusals += !shape) {
        ledger book = {0};
        const abut_options options = ledger_options(&book);
        rig *own = rig_create(r->axes, &options, 1);
        book.refused_call = book.calls + 1 + refusals;
        const abut_status status = abut_create_cooked(own->solver, cooked.bytes, cooked.length, &shape);
        assert_int_equal(status, book.calls >= book.refused_call ? ABUT_OUT_OF_MEMORY : ABUT_OK);
        assert_int_equal(status == ABUT_OK, shape != 0);
        rig_destroy(own);
        assert_true(book.blocks == 0 && book.bytes == 0);
    }
    assert_true(refusals > 1);
    abut_destroy_cooker(cooker);
}

// A welded mesh has half as many vertices as triangles. Beyond 65,536 vertices its indices are wider.
TEST(a_solver_holds_a_mesh_in_48_bytes_a_triangle_and_a_height_field_in_12)
{
    abut_cooker *cooker = make_cooker((abut_options){0});
    for (uint32_t i = 0; i < 4 && r->axes == 3; i++) {
        const sample given = make_sample(i % 2 ? SAMPLE_HEIGHTS : SAMPLE_MESH, i < 2 ? 90 : 300);
        abut_cooked cooked = {0};
        abut_shape shape = 0;
        assert_int_equal(cook_sample(cooker, &given, &cooked), ABUT_OK);
        const uint64_t before = rig_counters(r).bytes;
        assert_ok(r, abut_create_cooked(r->solver, cooked.bytes, cooked.length, &shape));
        assert_in_range(rig_counters(r).bytes - before, cooked.length, (i % 2 ? 12 : 48) * given.item_count);
        free_sample(&given);
    }
    abut_destroy_cooker(cooker);
}

static void check_refused(const rig *r, abut_cooked cooked, abut_status status, const char *words)
{
    const uint64_t held = rig_counters(r).bytes;
    uint8_t *exact = keep(cooked);
    abut_shape shape = 0;
    const abut_status got = abut_create_cooked(r->solver, exact, cooked.length, &shape);
    free(exact);
    assert_says(r, got, status, words);
    assert_true(shape == 0 && rig_counters(r).bytes == held);
}

TEST(every_truncation_and_every_flipped_bit_is_refused)
{
    abut_cooker *cooker = make_cooker((abut_options){0});
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        if (sample_axes(kind) != r->axes)
            continue;
        const sample given = make_sample(kind, 3);
        abut_cooked cooked = {0};
        assert_int_equal(cook_sample(cooker, &given, &cooked), ABUT_OK);
        uint8_t *bytes = keep(cooked);
        for (size_t kept = 0; kept < cooked.length; kept++)
            check_refused(r, (abut_cooked){bytes, kept}, ABUT_BAD_ARGUMENT,
                          kept < 72 ? "cut short" : "their length is");
        for (size_t bit = 0; bit < 8 * cooked.length; bit++) {
            // The format is 1, so one flip in its word makes it 0, and the others make it newer.
            const bool newer = bit / 32 == FORMAT_AT / 4 && bit % 32 > 0;
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            check_refused(r, (abut_cooked){bytes, cooked.length},
                          newer ? ABUT_UNSUPPORTED : ABUT_BAD_ARGUMENT,
                          newer                 ? "reads up to format 1"
                          : bit / 8 < FORMAT_AT ? "not cooked bytes"
                                                : "damaged");
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        free(bytes);
        free_sample(&given);
    }
    abut_destroy_cooker(cooker);
}

TEST(bytes_are_for_one_dimension_and_length_unit)
{
    const abut_options centimetres = {.length_unit = 100};
    abut_cooker *cooker = make_cooker(centimetres);
    abut_cooked cooked = {0};
    abut_shape shape = 0;
    assert_int_equal(cook_square(r, cooker, &cooked), ABUT_OK);
    check_refused(r, cooked, ABUT_BAD_ARGUMENT, "with length unit 100, and the solver");
    check_refused(another(&(rig){.axes = 5 - r->axes, .capacity = 1}, &centimetres), cooked,
                  ABUT_BAD_ARGUMENT, r->axes == 2 ? "the solver is 3D" : "the solver is 2D");
    const rig *same = another(r, &centimetres);
    assert_ok(same, abut_create_cooked(same->solver, cooked.bytes, cooked.length, &shape));
    assert_says(same, abut_create_cooked(same->solver, NULL, 99, &shape), ABUT_BAD_ARGUMENT, "bytes is null");
    assert_says(same, abut_create_cooked(same->solver, cooked.bytes, cooked.length, NULL), ABUT_BAD_ARGUMENT,
                "null");
    abut_destroy_cooker(cooker);
}

// The seconds that each of `count` triangles takes. With `reach` 0 they are small and far apart, and with 1
// they all cross.
static double time_loose_triangles(uint32_t count, float reach)
{
    float *vertices = malloc(count * sizeof(float[9]));
    uint32_t *indices = malloc(count * sizeof(uint32_t[3]));
    assert_true(vertices && indices);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 9 * count; i++) {
        const uint32_t triangle = i / 9;
        vertices[i] = random_between(&seed, 0, 1) + (1 - reach) * (float)triangle;
        indices[i / 3] = i / 3;
    }
    const abut_mesh mesh = {sizeof mesh, 3 * count, count, 0, {vertices, 0, 0}, {indices, 0, 0}, {0}};
    abut_cooker *cooker = make_cooker((abut_options){0});
    abut_cooked cooked = {0};
    const clock_t start = clock();
    assert_int_equal(abut3_cook_mesh(cooker, &mesh, &cooked), ABUT_OK);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    abut_destroy_cooker(cooker);
    free(vertices);
    free(indices);
    return seconds / count;
}

TEST(a_tangle_of_triangles_takes_only_a_few_times_as_long_as_separate_ones)
{
    if (r->axes == 3)
        assert_near(time_loose_triangles(40000, 1) / time_loose_triangles(40000, 0), 0, 20);
}

TEST(a_shape_with_nothing_solid_is_taken_and_meets_nothing)
{
    static const uint32_t flat[2][3] = {{0, 0, 0}, {0, 1, 1}};
    if (r->axes == 2)
        return;
    abut_mesh mesh = MESH;
    abut_heights heights = HEIGHTS;
    mesh.triangles.data = flat;
    heights.height = (abut_column){&(float){NAN}, 0, ABUT_SHARED};
    heights.hole = (abut_column){&(uint32_t){1}, 0, ABUT_SHARED};
    abut_cooker *cooker = make_cooker((abut_options){0});
    for (uint32_t i = 0; i < 2; i++) {
        abut_cooked cooked = {0};
        abut_shape shape = 0;
        assert_int_equal(i ? abut3_cook_heights(cooker, &heights, &cooked)
                           : abut3_cook_mesh(cooker, &mesh, &cooked),
                         ABUT_OK);
        assert_ok(r, abut_create_cooked(r->solver, cooked.bytes, cooked.length, &shape));
        rig_tilt(r, rig_add(r, ABUT_STATIC, shape, 0, 0), (float)i);
    }
    abut_destroy_cooker(cooker);
    const body *crate = rig_crate(r, 0.2, 0.5);
    run(r, 30);
    assert_near(crate->velocity[1], -30 * DT * GRAVITY, 1e-4);
}
