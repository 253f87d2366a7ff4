// The leaf search, against the distance of every two leaves in double precision.
#include "inside.h"
#include "model.h"

enum {
    CAPACITY = 1 << 16
};

// How B moves in a trial.
typedef enum motion {
    STILL,
    SWEPT,
    TURNED,   // and swept
    RETESTED, // the same, from the candidates of a wider search at another pose
    MOTIONS
} motion;

typedef struct trial {
    const model *a, *b;
    pose at, then;
    point sweep, turn;
    double margin, wide_margin; // the second is 0 without candidates
} trial;

static near_pair found[CAPACITY], again[CAPACITY], candidates[CAPACITY];

static float_pose in_floats(const bench *b, pose at)
{
    float_pose made = {{(float)at.position.x, (float)at.position.y, (float)at.position.z}, {0}};
    rotation_floats(b, at.rotation, made.rotation);
    return made;
}

// Moves a pose, and turns it about its own origin by a rotation vector.
static pose moved_by(pose at, point offset, point angles)
{
    const turn by = norm(angles) > 0 ? turn_about(angles, norm(angles)) : NO_TURN;
    return (pose){plus(at.position, offset), combine(by, at.rotation)};
}

static uint32_t search_everywhere(bench *b, const trial *t)
{
    search_request request = {.a = t->a->shape, .b = t->b->shape};
    if (t->wide_margin > 0) {
        request.at = request.then = in_floats(b, t->then);
        request.margin = (float)t->wide_margin;
        request.candidate_count = search_leaves(b->solver, ABUT_BACKEND_AUTO, &request, candidates, CAPACITY);
        request.candidates = candidates;
        assert_true(request.candidate_count <= CAPACITY);
    }
    request.at = in_floats(b, t->at);
    request.margin = (float)t->margin;
    const point motions[2] = {t->sweep, t->turn};
    for (uint32_t i = 0; i < 2; i++)
        memcpy(i ? request.turn : request.sweep,
               (float[3]){(float)motions[i].x, (float)motions[i].y, (float)motions[i].z},
               sizeof request.sweep);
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

static double size_of(const piece *core)
{
    double most = 0;
    for (uint32_t i = 0; i < core->count; i++)
        most = fmax(most, norm(minus(core->points[i], core->points[0])));
    return most + core->radius + core->discs[0];
}

// From its model's origin to the farthest point of a piece.
static double lever_of(const piece *core) { return norm(core->points[0]) + size_of(core); }

// At least the least distance along the path that the search is given. A turn is sampled. Its arc strays from
// that straight path by at most lever × angle² / 2.
static double path_distance(const trial *t, const piece *first, const piece *own, const piece *at_start)
{
    if (norm(t->turn) == 0)
        return swept_distance(first, at_start, t->sweep);
    double least = INFINITY;
    for (uint32_t step = 0; step <= 2; step++) {
        const point angles = times(step / 2.0, t->turn);
        const piece later = place_piece(own, moved_by(t->at, times(step / 2.0, t->sweep), angles), 1);
        least = fmin(least, swept_distance(first, &later, (point){0, 0, 0}) +
                                lever_of(own) * inner(angles, angles) / 2);
    }
    return least;
}

// Gives the number of pairs of leaves that are within the margin.
static uint32_t check_trial(bench *b, const trial *t)
{
    const uint32_t count = search_everywhere(b, t);
    uint32_t near = 0;
    float *gaps = test_malloc((size_t)t->a->count * t->b->count * sizeof *gaps);
    for (uint32_t i = 0; i < t->a->count * t->b->count; i++)
        gaps[i] = -1;
    for (const near_pair *pair = found; pair < found + count; pair++) {
        assert_true(pair->leaf[0] < t->a->count && pair->leaf[1] < t->b->count && pair->gap >= 0);
        float *gap = &gaps[pair->leaf[1] * t->a->count + pair->leaf[0]];
        assert_true(*gap == -1);
        *gap = pair->gap;
    }
    for (uint32_t j = 0; j < t->b->count; j++) {
        const piece *own = &t->b->pieces[j], second = place_piece(own, t->at, 1);
        const double reach = size_of(&second) + norm(t->sweep) + norm(t->turn) * lever_of(own) + t->margin;
        for (uint32_t i = 0; i < t->a->count; i++) {
            const piece *first = &t->a->pieces[i];
            const double gap = gaps[j * t->a->count + i];
            if ((first->flat && second.flat) || first->hole || second.hole) {
                assert_true(gap < 0);
                continue;
            }
            if (gap < 0 && norm(minus(first->points[0], second.points[0])) > reach + size_of(first))
                continue;
            const double distance = path_distance(t, first, own, &second);
            if (gap > distance)
                fail_msg("leaves %u and %u are %.9g apart, and their gap is %.9g", i, j, distance, gap);
            if (gap < 0 && distance <= t->margin)
                fail_msg("leaves %u and %u are %.9g apart, within %g, and were missed", i, j, distance,
                         t->margin);
            near += distance <= t->margin;
        }
    }
    test_free(gaps);
    return near;
}

static point draw_turn(bench *b)
{
    const point any = draw_point(b, exp(draw(b, -6, -2)));
    return b->axes == 2 ? (point){0, 0, any.x} : any;
}

// Puts a leaf of one model near a leaf of the other, on either side of the query.
static trial draw_trial(bench *b, const model *first, const model *second, double size, motion motion)
{
    const bool swapped = draw_below(b, 2);
    trial t = {.a = swapped ? second : first, .b = swapped ? first : second, .at = draw_pose(b, size)};
    const point on_a = t.a->pieces[draw_below(b, t.a->count)].points[0];
    const point on_b = t.b->pieces[draw_below(b, t.b->count)].points[0];
    const point offset = minus(on_a, turned(t.at.rotation, on_b));
    const volatile float at[3] = {(float)(t.at.position.x + offset.x), (float)(t.at.position.y + offset.y),
                                  (float)(t.at.position.z + offset.z)};
    t.at.position = (point){at[0], at[1], at[2]};
    if (motion != STILL)
        t.sweep = draw_point(b, size * exp(draw(b, -4, motion == RETESTED ? -1 : 1.5)));
    t.margin = draw_below(b, 8) ? size * draw(b, 0.02, 0.2) : 0;
    if (motion >= TURNED)
        t.turn = draw_turn(b);
    if (motion == RETESTED) {
        const point offset = draw_point(b, size * 0.1), angles = draw_turn(b);
        double lever = 0;
        for (uint32_t i = 0; i < t.b->count; i++)
            lever = fmax(lever, lever_of(&t.b->pieces[i]));
        t.then = moved_by(t.at, offset, angles);
        t.wide_margin = t.margin + norm(offset) + norm(t.sweep) + lever * (norm(angles) + norm(t.turn));
    }
    return t;
}

// Runs `count` trials of each motion below `motions`, and adds to the near pairs that each has met.
static void run_trials(bench *b, const model *first, const model *second, double size, uint32_t count,
                       motion motions, uint32_t near[MOTIONS])
{
    for (uint32_t i = 0; i < count * motions; i++) {
        const trial t = draw_trial(b, first, second, size, (motion)(i % motions));
        near[i % motions] += check_trial(b, &t);
    }
}

static void assert_met(const uint32_t near[MOTIONS], motion motions, uint32_t least)
{
    for (uint32_t i = 0; i < motions; i++)
        assert_true(near[i] >= least);
}

static const point origin = {0, 0, 0};

static void finds_any_two_kinds_that_are_near(void **state)
{
    bench *b = *state;
    uint32_t near[MOTIONS] = {0};
    for (convex_kind first = 0; first < CONVEX_KINDS; first++)
        for (convex_kind second = 0; second < CONVEX_KINDS; second++) {
            for (uint32_t round = 0; round < 12; round++) {
                const model *one = draw_convex(b, first, 1, origin),
                            *other = draw_convex(b, second, 1, origin);
                const model *placed =
                    make_compound(b, &(child){one, draw_pose(b, 3), exp(draw(b, -1, 1)), 0}, 1);
                run_trials(b, round % 2 ? placed : one, other, 0.7, 15, MOTIONS, near);
            }
        }
    assert_met(near, MOTIONS, 500);
}

static void finds_the_ground_under_each_kind(void **state)
{
    bench *b = *state;
    for (convex_kind kind = 0; kind < CONVEX_KINDS; kind++) {
        uint32_t near[MOTIONS] = {0};
        bool body_is_flat = false;
        for (uint32_t round = 0; round < 12; round++) {
            const double cell = round % 2 ? 1 : 0.25;
            const model *ground = b->axes == 3 && round % 3 == 0
                                      ? draw_heights(b, 12, cell)
                                      : draw_ground(b, b->axes == 2 ? 100 : 12, cell, origin, round % 3 == 1);
            const model *body = draw_convex(b, kind, 1, origin);
            body_is_flat = body->pieces->flat;
            run_trials(b, ground, body, 0.5, 10, MOTIONS, near);
        }
        // Two triangles or two segments never meet.
        assert_met(near, MOTIONS, body_is_flat ? 0 : 50);
    }
}

static void finds_the_leaves_of_nested_compounds(void **state)
{
    bench *b = *state;
    uint32_t near[MOTIONS] = {0};
    for (uint32_t round = 0; round < 150; round++) {
        const model *first =
            draw_compound(b, 1 + draw_below(b, round % 5 ? 8 : 80), 1 + round % 4, round % 5 ? 2 : 8);
        const model *second = round % 3 == 0
                                  ? draw_convex(b, (convex_kind)draw_below(b, CONVEX_KINDS), 2, origin)
                              : round % 3 == 1 ? draw_ground(b, 8, 1, origin, round % 2)
                                               : draw_compound(b, 1 + draw_below(b, 30), 2, 4);
        run_trials(b, first, second, 1, 2, MOTIONS, near);
    }
    assert_met(near, MOTIONS, 500);
}

// Some leaves are far from their own origin, and some are put far away by their compounds, or brought back.
static void misses_nothing_ten_kilometres_away(void **state)
{
    bench *b = *state;
    uint32_t near[MOTIONS] = {0};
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
        run_trials(b, sides[0], sides[1], 1, 15, TURNED, near);
    }
    assert_met(near, TURNED, 500);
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
