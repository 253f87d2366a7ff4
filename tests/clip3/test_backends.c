// Every back end gives the bits of the scalar one, whatever shares a bundle with a pair.
#include "polytope.h"

#include "world/random.h"

#include <fenv.h>
#include <string.h>

enum {
    POOL = 8,
    PLAIN_PAIRS = 12000,
    PAIRS = 2 * PLAIN_PAIRS
};

typedef struct workload {
    curved figures[ALL_KINDS][POOL];
    meeting pairs[PAIRS];
    manifold expected[PAIRS], found[PAIRS];
} workload;

static workload work;

// The handles are the same in every solver, since the shapes are made in the same order.
static abut_solver *make_figures(abut_backend backend)
{
    abut_solver *solver = make_solver(backend, 1);
    uint64_t seed = 1;
    for (uint32_t kind = SPHERE; kind < ALL_KINDS; kind++)
        for (uint32_t i = 0; i < POOL; i++)
            work.figures[kind][i] = draw_curved(solver, &seed, kind, 1);
    work.figures[HULL][0].base = make_prism(solver, 32, 0.5, 0.2);
    work.figures[HULL][1].base =
        make_hull(solver, (point[]){{0, 0.6, 0}, {0.05, -0.4, 0}, {0, -0.4, 0.05}, {-0.05, -0.4, 0}}, 4);
    const point peak[] = {{0, 0.2, 0}, {1, 0, 0}, {0, 0, -1}, {-1, 0.3, 0}, {0, 0, 1}};
    const uint32_t fan[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    abut_shape shapes[4];
    make_mesh(solver, peak, COUNT(peak), fan, 4, shapes);
    for (uint32_t i = 0; i < 4; i++)
        work.figures[TRIANGLE][i].base = read_figure(solver, shapes[i], TRIANGLE);
    return solver;
}

static const curved *draw_from_pool(uint64_t *seed, uint32_t first_kind, uint32_t end_kind)
{
    const uint32_t kind = first_kind + random_below(seed, end_kind - first_kind);
    return &work.figures[kind][random_below(seed, POOL)];
}

static int draw_pairs(void **state)
{
    *state = make_figures(ABUT_BACKEND_SCALAR);
    uint64_t seed = 2;
    for (uint32_t i = 0; i < PLAIN_PAIRS; i++) {
        const figure *a = &draw_from_pool(&seed, SPHERE, FIGURE_KINDS)->base;
        work.pairs[i] = draw_meeting(&seed, a, &draw_from_pool(&seed, SPHERE, FIGURE_KINDS)->base, 1);
    }
    for (uint32_t i = PLAIN_PAIRS; i < PAIRS; i++) {
        const curved *a = draw_from_pool(&seed, CYLINDER, ALL_KINDS),
                     *b = draw_from_pool(&seed, SPHERE, ALL_KINDS);
        const curved_meeting pair = draw_curved_meeting(&seed, i % 2 ? a : b, i % 2 ? b : a, 1);
        work.pairs[i] = plain_meeting(&pair);
    }
    return 0;
}

static void assert_same_bits(const abut_solver *solver, uint32_t first, uint32_t count, double margin)
{
    clip_all(solver, work.pairs + first, count, margin, work.found + first);
    for (uint32_t i = first; i < first + count; i++)
        if (memcmp(&work.found[i], &work.expected[i], sizeof(manifold)) != 0)
            fail_msg("pair %u, of kinds %d and %d, differs", i, work.pairs[i].a->kind, work.pairs[i].b->kind);
}

static void back_ends_agree_on_batches_of_any_size(void **state)
{
    const double margins[] = {0.02, 1};
    for (uint32_t m = 0; m < COUNT(margins); m++) {
        clip_all(*state, work.pairs, PAIRS, margins[m], work.expected);
        for (abut_backend backend = ABUT_BACKEND_SIMD4; abut_backend_name(backend); backend++) {
            const uint32_t lanes = abut_backend_lanes(backend), sizes[] = {0, 1, lanes - 1, lanes + 1};
            if (lanes == 0)
                continue;
            abut_solver *solver = make_figures(backend);
            assert_same_bits(solver, 0, PAIRS, margins[m]);
            for (uint32_t first = 0, i = 0; first + lanes < PAIRS; first += sizes[i++ % COUNT(sizes)])
                assert_same_bits(solver, first, sizes[i % COUNT(sizes)], margins[m]);
            abut_destroy(solver);
        }
    }
}

static void the_callers_rounding_mode_changes_no_shape(void **state)
{
    (void)state;
    const float corners[][3] = {
        {0.1f, 0.2f, 0.3f}, {1.1f, 0.3f, 0.1f}, {0.3f, 1.2f, 0.4f}, {0.2f, 0.1f, 1.7f}};
    const abut_column points = {corners, 0, 0}, indices = {(const uint32_t[]){0, 1, 2}, 0, 0};
    struct {
        float vertices[3 * ABUT3_MAX_VERTICES], radius;
        uint32_t vertex_count, triangle_count, triangles[6 * ABUT3_MAX_VERTICES];
    } read[2][4] = {0};
    for (uint32_t mode = 0; mode < 2; mode++) {
        abut_solver *solver = make_solver(ABUT_BACKEND_AUTO, 1);
        abut_shape shapes[4];
        assert_int_equal(fesetround(mode ? FE_UPWARD : FE_TONEAREST), 0);
        assert_ok(abut3_create_capsule(solver, corners[0], corners[1], 0.1f, &shapes[0]));
        assert_ok(abut3_create_box(solver, corners[0], corners[1], (const float[]){0.1f, 0.7f, 0.1f, 0.7f},
                                   &shapes[1]));
        assert_ok(abut3_create_hull(solver, &points, 4, &shapes[2]));
        assert_ok(abut3_create_mesh(solver, &points, 3, &indices, 1, &shapes[3]));
        for (uint32_t i = 0; i < 4; i++)
            assert_ok(abut3_read_shape(solver, shapes[i], read[mode][i].vertices, &read[mode][i].vertex_count,
                                       read[mode][i].triangles, &read[mode][i].triangle_count,
                                       &read[mode][i].radius));
        fesetround(FE_TONEAREST);
        abut_destroy(solver);
    }
    assert_memory_equal(read[0], read[1], sizeof read[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(back_ends_agree_on_batches_of_any_size, draw_pairs, close_solver),
        cmocka_unit_test(the_callers_rounding_mode_changes_no_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
