// A pair's manifold has the same bits on every back end, whatever it is batched with.
#include "check.h"
#include "world/random.h"

#include <string.h>

enum {
    SAMPLES = 10000,
    UNTOUCHED = 0xa5
};

static sample samples[SAMPLES];
static manifold expected[SAMPLES], found[SAMPLES];

// The scalar back end's answers, for random pairs of these kinds; FIGURE_KINDS mixes all.
static void make_expected(figure_kind a, figure_kind b, uint32_t count, float margin)
{
    uint64_t seed = 4;
    for (uint32_t i = 0; i < count; i++) {
        const figure_kind kind_a = a == FIGURE_KINDS ? (figure_kind)random_below(&seed, FIGURE_KINDS) : a;
        const figure_kind kind_b = b == FIGURE_KINDS ? (figure_kind)random_below(&seed, FIGURE_KINDS) : b;
        samples[i] = random_sample(&seed, kind_a, kind_b, 1);
    }
    abut_solver *solver = make_solver(ABUT_BACKEND_SCALAR);
    create_shapes(solver, samples, count);
    memset(expected, UNTOUCHED, count * sizeof *expected);
    clip_samples(solver, samples, count, margin, expected);
    abut_destroy(solver);
}

static void check_batch(const abut_solver *solver, uint32_t count, float margin)
{
    manifold untouched;
    memset(&untouched, UNTOUCHED, sizeof untouched);
    memset(found, UNTOUCHED, (count + 1) * sizeof *found);
    clip_samples(solver, samples, count, margin, found);
    assert_memory_equal(found, expected, count * sizeof *found);
    assert_memory_equal(&found[count], &untouched, sizeof untouched);
}

static void check_backends(figure_kind a, figure_kind b, uint32_t count, float margin)
{
    make_expected(a, b, count, margin);
    for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
        abut_solver *solver = make_solver(backend);
        if (!solver)
            continue;
        create_shapes(solver, samples, count);
        const uint32_t lanes = abut_backend_lanes(backend);
        const uint32_t sizes[] = {0, 1, lanes - 1, lanes, lanes + 1, count - 1};
        for (uint32_t i = 0; i < COUNT(sizes); i++)
            check_batch(solver, sizes[i], margin);
        abut_destroy(solver);
    }
}

static void every_kind_has_the_same_bits_in_batches_of_any_size(void **state)
{
    (void)state;
    for (figure_kind a = CIRCLE; a < FIGURE_KINDS; a++)
        for (figure_kind b = CIRCLE; b < FIGURE_KINDS; b++)
            check_backends(a, b, 500, 0.5f);
}

static void mixed_kinds_have_the_same_bits(void **state)
{
    (void)state;
    check_backends(FIGURE_KINDS, FIGURE_KINDS, SAMPLES, 0.02f);
    check_backends(FIGURE_KINDS, FIGURE_KINDS, SAMPLES, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_has_the_same_bits_in_batches_of_any_size),
        cmocka_unit_test(mixed_kinds_have_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
