// The leaf search, against the distance of every two leaves in double precision.
#include "inside.h"
#include "model.h"

enum {
    CAPACITY = 1 << 16
};

typedef struct tally {
    uint32_t near, found; // pairs of leaves
    double lost;          // the sum, over near pairs, of what their gaps fall short of their distances
} tally;

typedef struct trial {
    const model *a, *b;
    pose at;
    point sweep;
    double margin;
} trial;

static near_pair found[CAPACITY], again[CAPACITY];

static uint32_t search_everywhere(bench *b, const trial *t)
{
    search_request request = {t->a->shape,
                              t->b->shape,
                              {(float)t->at.position.x, (float)t->at.position.y, (float)t->at.position.z},
                              {0},
                              {(float)t->sweep.x, (float)t->sweep.y, (float)t->sweep.z},
                              (float)t->margin};
    rotation_floats(b, t->at.rotation, request.rotation);
    const uint32_t count = search_leaves(b->solver, ABUT_BACKEND_SCALAR, &request, found, CAPACITY);
    assert_true(count <= CAPACITY);
    for (abut_backend backend = ABUT_BACKEND_SIMD4; backend <= ABUT_BACKEND_AVX512; backend++) {
        if (!has_backend(backend))
            continue;
        assert_int_equal(search_leaves(b->solver, backend, &request, again, CAPACITY), count);
        assert_memory_equal(found, again, count * sizeof *found);
    }
    // With too little room it counts them all, and writes only the first.
    again[count / 2].gap = -1;
    assert_int_equal(search_leaves(b->solver, ABUT_BACKEND_AUTO, &request, again, count / 2), count);
    assert_memory_equal(found, again, count / 2 * sizeof *found);
    assert_true(again[count / 2].gap == -1);
    return count;
}

// Whether `other` stays wholly behind one side of a two-sided triangle.
static bool is_behind(const piece *side, const piece *other, point sweep)
{
    if (!side->two_sided)
        return false;
    const point *at = side->points, normal = direction(outer(minus(at[1], at[0]), minus(at[2], at[0])));
    return inner(minus(farthest_along(other, normal), at[0]), normal) + other->radius +
               fmax(inner(sweep, normal), 0) <
           0;
}

static double size_of(const piece *core)
{
    double most = 0;
    for (uint32_t i = 0; i < core->count; i++)
        most = fmax(most, norm(minus(core->points[i], core->points[0])));
    return most + core->radius + core->discs[0];
}

static void check_trial(bench *b, const trial *t, tally *sum)
{
    const uint32_t count = search_everywhere(b, t);
    float *gaps = test_malloc((size_t)t->a->count * t->b->count * sizeof *gaps);
    for (uint32_t i = 0; i < t->a->count * t->b->count; i++)
        gaps[i] = -1;
    for (const near_pair *pair = found; pair < found + count; pair++) {
        assert_true(pair->leaf[0] < t->a->count && pair->leaf[1] < t->b->count && pair->gap >= 0);
        float *gap = &gaps[pair->leaf[1] * t->a->count + pair->leaf[0]];
        assert_true(*gap == -1);
        *gap = pair->gap;
    }
    sum->found += count;
    for (uint32_t j = 0; j < t->b->count; j++) {
        const piece second = place_piece(&t->b->pieces[j], t->at, 1);
        const double reach = size_of(&second) + norm(t->sweep) + t->margin;
        for (uint32_t i = 0; i < t->a->count; i++) {
            const piece *first = &t->a->pieces[i];
            const double gap = gaps[j * t->a->count + i];
            if ((first->flat && second.flat) || first->hole || second.hole) {
                assert_true(gap < 0);
                continue;
            }
            if (gap < 0 && norm(minus(first->points[0], second.points[0])) > reach + size_of(first))
                continue;
            const double distance = swept_distance(first, &second, t->sweep);
            if (gap > distance)
                fail_msg("leaves %u and %u are %.9g apart, and their gap is %.9g", i, j, distance, gap);
            if (distance > t->margin || (gap < 0 && (is_behind(first, &second, t->sweep) ||
                                                     is_behind(&second, first, times(-1, t->sweep)))))
                continue;
            if (gap < 0)
                fail_msg("leaves %u and %u are %.9g apart, within %g, and were missed", i, j, distance,
                         t->margin);
            sum->near++;
            sum->lost += distance - gap;
        }
    }
    test_free(gaps);
}

// Puts a leaf of one model near a leaf of the other, on either side of the query.
static trial draw_trial(bench *b, const model *first, const model *second, double size, bool swept)
{
    const bool swapped = draw_below(b, 2);
    trial t = {swapped ? second : first, swapped ? first : second, draw_pose(b, size), {0, 0, 0}, 0};
    const point on_a = t.a->pieces[draw_below(b, t.a->count)].points[0];
    const point on_b = t.b->pieces[draw_below(b, t.b->count)].points[0];
    const point offset = minus(on_a, turned(t.at.rotation, on_b));
    const volatile float at[3] = {(float)(t.at.position.x + offset.x), (float)(t.at.position.y + offset.y),
                                  (float)(t.at.position.z + offset.z)};
    t.at.position = (point){at[0], at[1], at[2]};
    if (swept)
        t.sweep = draw_point(b, size * exp(draw(b, -4, 1.5)));
    t.margin = draw_below(b, 8) ? size * draw(b, 0.02, 0.2) : 0;
    return t;
}

static tally run_trials(bench *b, const model *first, const model *second, double size, uint32_t count,
                        bool swept)
{
    tally sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        const trial t = draw_trial(b, first, second, size, swept);
        check_trial(b, &t, &sum);
    }
    return sum;
}

static void add(tally *sum, tally more)
{
    *sum = (tally){sum->near + more.near, sum->found + more.found, sum->lost + more.lost};
}

static const point origin = {0, 0, 0};

static void finds_any_two_kinds_that_are_near(void **state)
{
    bench *b = *state;
    tally sum = {0};
    for (convex_kind first = 0; first < CONVEX_KINDS; first++)
        for (convex_kind second = 0; second < CONVEX_KINDS; second++) {
            tally still = {0};
            for (uint32_t round = 0; round < 12; round++) {
                const model *one = draw_convex(b, first, 1, origin),
                            *other = draw_convex(b, second, 1, origin);
                const model *placed =
                    make_compound(b, &(child){one, draw_pose(b, 3), exp(draw(b, -1, 1)), 0}, 1);
                add(&still, run_trials(b, round % 2 ? placed : one, other, 0.7, 40, false));
                add(&sum, run_trials(b, round % 2 ? placed : one, other, 1, 20, true));
            }
            if (getenv("SHOW"))
                print_message("%d %d: %u %u %.2f\n", first, second, still.near, still.found,
                              (double)still.found / still.near);
        }
    assert_true(sum.near > 1000);
}

static void finds_the_ground_under_each_kind(void **state)
{
    bench *b = *state;
    for (convex_kind kind = 0; kind < CONVEX_KINDS; kind++) {
        tally still = {0}, swept = {0};
        for (uint32_t round = 0; round < 12; round++) {
            const double cell = round % 2 ? 1 : 0.25;
            const model *ground = b->axes == 3 && round % 3 == 0
                                      ? draw_heights(b, 12, cell)
                                      : draw_ground(b, b->axes == 2 ? 100 : 12, cell, origin, round % 3 == 1);
            const model *body = draw_convex(b, kind, 1, origin);
            add(&still, run_trials(b, ground, body, 0.5, 30, false));
            add(&swept, run_trials(b, ground, body, 0.5, 10, true));
        }
        if (getenv("SHOW"))
            print_message("%d: %u %u %.2f swept %.2f\n", kind, still.near, still.found,
                          (double)still.found / still.near, (double)swept.found / swept.near);
    }
}

static void finds_the_leaves_of_nested_compounds(void **state)
{
    bench *b = *state;
    tally sum = {0};
    for (uint32_t round = 0; round < 150; round++) {
        const model *first =
            draw_compound(b, 1 + draw_below(b, round % 5 ? 8 : 80), 1 + round % 4, round % 5 ? 2 : 8);
        const model *second = round % 3 == 0
                                  ? draw_convex(b, (convex_kind)draw_below(b, CONVEX_KINDS), 2, origin)
                              : round % 3 == 1 ? draw_ground(b, 8, 1, origin, round % 2)
                                               : draw_compound(b, 1 + draw_below(b, 30), 2, 4);
        add(&sum, run_trials(b, first, second, 1, 4, false));
        add(&sum, run_trials(b, first, second, 1, 4, true));
    }
    assert_true(sum.near > 1000);
}

// Some leaves are far from their own origin, and some are put far away by their compounds, or brought back.
static void misses_nothing_ten_kilometres_away(void **state)
{
    bench *b = *state;
    tally sum = {0};
    for (uint32_t round = 0; round < 300; round++) {
        const point far = times(1e4, direction(draw_point(b, 1)));
        const model *sides[2];
        for (uint32_t side = 0; side < 2; side++) {
            const point centre = draw_below(b, 2) ? far : origin;
            sides[side] = side && round % 2 ? draw_ground(b, 4, 1, centre, false)
                                            : draw_convex(b, (convex_kind)draw_below(b, HULL + 1), 1, centre);
            for (uint32_t depth = draw_below(b, round % 10 ? 3 : ABUT_MAX_NESTING + 1); depth > 0; depth--) {
                child inner = {sides[side], draw_pose(b, 6e3), exp(draw(b, -0.1, 0.1)), 0};
                if (draw_below(b, 2))
                    inner.at.position =
                        times(-inner.scale, turned(inner.at.rotation, sides[side]->pieces->points[0]));
                sides[side] = make_compound(b, &inner, 1);
            }
        }
        add(&sum, run_trials(b, sides[0], sides[1], 1, 30, round % 4 == 0));
    }
    assert_true(sum.near > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH(finds_any_two_kinds_that_are_near),
        IN_BOTH(finds_the_ground_under_each_kind),
        IN_BOTH(finds_the_leaves_of_nested_compounds),
        IN_BOTH(misses_nothing_ten_kilometres_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
