// Random rays, casts and distances between shapes of every kind, against brute force.
#include "judge.h"

enum {
    VARIANTS = 4, // of each kind
    A_PAIR = 40   // queries for each two convex kinds
};

typedef struct stock {
    const model *models[ANY_KINDS][VARIANTS];
} stock;

static stock draw_stock(bench *b)
{
    stock made;
    for (uint32_t kind = 0; kind < ANY_KINDS; kind++)
        for (uint32_t i = 0; i < VARIANTS; i++)
            made.models[kind][i] = draw_kind(b, kind);
    return made;
}

// A kind of ANY_KINDS is a point. Some are far from the origin, and some move along an axis.
static inquiry draw_inquiry(bench *b, const stock *shapes, uint32_t target, uint32_t probe)
{
    inquiry made = {.target = {shapes->models[target][draw_below(b, VARIANTS)], draw_pose(b, 1)}};
    made.probe.model = probe < ANY_KINDS ? shapes->models[probe][draw_below(b, VARIANTS)] : NULL;
    made.probe.at = draw_pose(b, draw_below(b, 4) ? 4 : 1);
    const piece *aim = &made.target.model->pieces[draw_below(b, made.target.model->count)];
    const point goal =
        plus(placed(made.target.at, aim->points[draw_below(b, aim->count)]), draw_point(b, 0.4));
    if (draw_below(b, 5) == 0)
        made.probe.at.position = (point){made.probe.at.position.x, goal.y, goal.z};
    made.path = times(draw(b, 0.5, 2), minus(goal, made.probe.at.position));
    const point away = draw_point(b, draw_below(b, 4) ? 0 : 1e9);
    made.target.at.position = plus(made.target.at.position, away);
    made.probe.at.position = plus(made.probe.at.position, away);
    return made;
}

// For every target's kind, and the probe's kinds from `first` on. They are shuffled, so that bundles are
// mixed.
static inquiry *draw_inquiries(bench *b, uint32_t first, uint32_t each, uint32_t *count)
{
    const stock shapes = draw_stock(b);
    inquiry *all = test_calloc((size_t)ANY_KINDS * (ANY_KINDS + 1) * each, sizeof *all);
    *count = 0;
    for (uint32_t target = 0; target < ANY_KINDS; target++) {
        for (uint32_t probe = first; probe <= ANY_KINDS; probe++) {
            const bool is_costly = target >= SOLE_KINDS && probe >= SOLE_KINDS && probe < ANY_KINDS;
            for (uint32_t i = 0; i < (is_costly ? each / 4 : each); i++) {
                const uint32_t place = draw_below(b, *count + 1);
                all[(*count)++] = all[place];
                all[place] = draw_inquiry(b, &shapes, target, probe);
            }
        }
    }
    return all;
}

static void judge_casts(const bench *b, const inquiry *all, uint32_t count, uint32_t flags)
{
    uint32_t results[3] = {0};
    for (const inquiry *each = all; each < all + count; each++) {
        judge_hit(b, each);
        judge_way(b, each, &each->target, ALL_SURFACES, flags);
        results[each->hit.result]++;
    }
    assert_true(results[ABUT_MISSED] > count / 20 && results[ABUT_STRUCK] > count / 5);
    assert_true(flags || results[ABUT_INITIAL_OVERLAP] > 0);
}

static void rays_hit_what_brute_force_does(void **state)
{
    bench *b = *state;
    for (uint32_t flags = 0; flags <= ABUT_SKIP_INITIAL_OVERLAP; flags++) {
        uint32_t count = 0;
        inquiry *all = draw_inquiries(b, ANY_KINDS, 8 * A_PAIR, &count);
        ask_rays(b, all, count, flags);
        judge_casts(b, all, count, flags);
        test_free(all);
    }
}

static void casts_hit_what_brute_force_does(void **state)
{
    bench *b = *state;
    for (uint32_t flags = 0; flags <= ABUT_SKIP_INITIAL_OVERLAP; flags++) {
        uint32_t count = 0;
        inquiry *all = draw_inquiries(b, 0, A_PAIR / (1 + 3 * flags), &count);
        for (uint32_t i = 0; i < count; i++)
            all[i].margin = draw_below(b, 3) ? 0 : exp(draw(b, -7, -1));
        ask_casts(b, all, count, flags);
        judge_casts(b, all, count, flags);
        test_free(all);
    }
}

static void tiny_shapes_meet_large_ones(void **state)
{
    bench *b = *state;
    uint32_t count = 0;
    inquiry *all = draw_inquiries(b, 0, A_PAIR / 8, &count);
    for (inquiry *each = all; each < all + count; each++)
        if (each->probe.model && each->probe.model->count == 1)
            each->probe.model =
                make_compound(b, &(child){each->probe.model, draw_pose(b, 0.1), exp(draw(b, -6, -3)), 0}, 1);
    ask_casts(b, all, count, 0);
    judge_casts(b, all, count, 0);
    ask_distances(b, all, count, INFINITY);
    for (uint32_t i = 0; i < count; i++)
        judge_gap(&all[i], INFINITY);
    test_free(all);
}

static void distances_are_those_of_brute_force(void **state)
{
    bench *b = *state;
    uint32_t count = 0, overlapping = 0, beyond = 0;
    inquiry *all = draw_inquiries(b, 0, A_PAIR / 2, &count);
    ask_distances(b, all, count / 2, INFINITY);
    ask_distances(b, all + count / 2, count - count / 2, 2);
    for (uint32_t i = 0; i < count; i++) {
        judge_gap(&all[i], i < count / 2 ? INFINITY : 2);
        overlapping += all[i].gap.distance == 0;
        beyond += isinf(all[i].gap.distance) != 0;
    }
    assert_true(overlapping > count / 50 && beyond > count / 50 && overlapping + beyond < 3 * count / 4);
    test_free(all);
}

// Where a cast stopped, the shapes are apart by its margin, however small that is.
static void distances_hold_where_shapes_nearly_touch(void **state)
{
    bench *b = *state;
    uint32_t count = 0, kept = 0;
    inquiry *all = draw_inquiries(b, 0, A_PAIR / 2, &count);
    for (uint32_t i = 0; i < count; i++)
        all[i].margin = exp(draw(b, -13, -3));
    ask_casts(b, all, count, 0);
    for (uint32_t i = 0; i < count; i++) {
        all[i].probe.at.position = mix(all[i].probe.at.position, all[i].hit.fraction, all[i].path);
        if (all[i].hit.result == ABUT_STRUCK)
            all[kept++] = all[i];
    }
    ask_distances(b, all, kept, INFINITY);
    for (uint32_t i = 0; i < kept; i++)
        judge_gap(&all[i], INFINITY);
    assert_true(kept > count / 5);
    test_free(all);
}

// A solid that a cast has brought into touch cannot go on, and is free to go back.
static void a_cast_can_start_where_the_last_one_stopped(void **state)
{
    bench *b = *state;
    uint32_t count = 0, kept = 0;
    inquiry *all = draw_inquiries(b, 0, A_PAIR, &count);
    for (uint32_t i = 0; i < count; i++)
        all[i].margin = draw_below(b, 2) ? 0 : 0.01;
    ask_casts(b, all, count, 0);
    for (const inquiry *each = all; each < all + count; each++) {
        const model *target = each->target.model, *probe = each->probe.model;
        if (each->hit.result != ABUT_STRUCK || target->count > 1 || target->pieces->flat ||
            (probe && probe->count > 1) || inner(each->hit.normal, direction(each->path)) > -0.1)
            continue;
        all[kept] = *each;
        all[kept++].probe.at.position = mix(each->probe.at.position, each->hit.fraction, each->path);
    }
    assert_true(kept > count / 10);
    ask_casts(b, all, kept, 0);
    for (inquiry *each = all; each < all + kept; each++) {
        assert_int_equal(each->hit.result, ABUT_STRUCK);
        judge_hit(b, each);
        assert_near(each->hit.fraction * inner(each->hit.normal, each->path), 0, ALLOWED);
        each->path = each->hit.normal;
    }
    ask_casts(b, all, kept, 0);
    for (uint32_t i = 0; i < kept; i++)
        assert_int_equal(all[i].hit.result, ABUT_MISSED);
    test_free(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH(rays_hit_what_brute_force_does),
        IN_BOTH(casts_hit_what_brute_force_does),
        IN_BOTH(tiny_shapes_meet_large_ones),
        IN_BOTH(distances_are_those_of_brute_force),
        IN_BOTH(distances_hold_where_shapes_nearly_touch),
        IN_BOTH(a_cast_can_start_where_the_last_one_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
