// Long lists of the caller's manifolds, which are read in blocks and followed from tick to tick.
#include "check.h"
#include "world/random.h"

enum {
    LISTED = 333,
    ROOM = 6 // points of a manifold
};

typedef struct point {
    float position[3], separation;
    double precise[3];
    uint64_t feature;
} point;

typedef struct manifold {
    uint32_t a, b, part, count, kind, first;
    float normal[3], face[3], radius;
    point points[ROOM];
} manifold;

typedef struct manner {
    bool local, precise;
    const point *list; // all the points, or null if each manifold holds its own
} manner;

static abut_status give(rig *r, const manifold *m, uint32_t count, manner how)
{
    const uint32_t stride = sizeof *m, apart = how.list ? sizeof(point) : stride;
    const point *points = how.list ? how.list : m->points;
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {&m->a, stride, ABUT_ROWS},
                              .body_b = {&m->b, stride, ABUT_ROWS},
                              .part_a = {&m->part, stride, 0},
                              .part_b = {&m->part, stride, 0}};
    const abut_point_layout layout = {
        {&m->count, stride, 0}, {how.list ? &m->first : NULL, stride, 0}, ROOM, sizeof(point)};
    const abut_column normal = {m->normal, stride, 0}, features = {&points->feature, apart, ABUT_64_BIT},
                      positions = how.precise ? (abut_column){points->precise, apart, ABUT_DOUBLE}
                                              : (abut_column){points->position, apart, 0};
    const abut_manifolds world = {sizeof world, layout, normal, positions, {&points->separation, apart, 0},
                                  features};
    const abut_local_manifolds local = {sizeof local,
                                        layout,
                                        {&m->kind, stride, 0},
                                        normal,
                                        {m->face, stride, 0},
                                        {&m->radius, stride, 0},
                                        {0},
                                        positions,
                                        features};
    return how.local ? abut_add_local_manifolds(r->solver, &pairs, &local, count)
                     : abut_add_manifolds(r->solver, &pairs, &world, count);
}

static manifold resting(uint32_t part)
{
    manifold m = {
        .b = 1, .part = part, .count = 2, .kind = ABUT_FACE_A, .normal = {0, 1, 0}, .face = {0, 1, 0}};
    m.points[0] = (point){.position = {-0.5f, 0, 0}, .feature = 1};
    m.points[1] = (point){.position = {0.5f, 0, 0}, .feature = 2};
    return m;
}

// What a manifold lacks is poisoned, and one in twenty has a bad normal.
static manifold draw(uint64_t *seed, uint32_t part, uint32_t most_points, uint32_t first)
{
    manifold m = resting(part);
    m.a = random_below(seed, 2);
    m.b = 1 - m.a;
    m.first = first;
    m.count = random_below(seed, most_points + 1);
    m.kind = m.count ? random_below(seed, 3) : 99;
    m.radius = random_between(seed, 0, 0.1f);
    m.normal[1] = random_below(seed, 20) ? 1 : 2;
    for (uint32_t i = 0; i < ROOM; i++) {
        point *p = &m.points[i];
        for (uint32_t axis = 0; axis < 3; axis++)
            p->precise[axis] = p->position[axis] = i < m.count ? (float)random_below(seed, 1024) / 1024 : NAN;
        p->separation = i < m.count ? random_between(seed, -0.01f, 0.01f) : NAN;
        p->feature = i < m.count ? random_below(seed, 1000) : UINT64_C(1) << 40;
    }
    return m;
}

static void collide_list(rig *r, const manifold *all, uint32_t chunk, manner how)
{
    assert_ok(r, abut_clear(r->solver));
    assert_ok(r, rig_begin(r));
    for (uint32_t first = 0; first < LISTED; first += chunk)
        assert_ok(r, give(r, all + first, chunk, how));
    assert_says(r, abut_collide(r->solver), ABUT_SET_ASIDE, "normal");
}

TEST(a_manifold_does_not_depend_on_its_neighbours_layout_or_format)
{
    static manifold all[LISTED];
    static point list[LISTED * ROOM];
    static report alone[LISTED];
    uint64_t seed = test_seed(1);
    rig_tilt(r, rig_stack(r, 1), 0.3f);
    for (uint32_t local = 0; local < 2; local++) {
        uint32_t listed = 0, faults = 0;
        for (uint32_t i = 0; i < LISTED; listed += all[i++].count) {
            all[i] = draw(&seed, i, local ? 2 * r->axes - 2 : ROOM, listed);
            memcpy(list + listed, all[i].points, all[i].count * sizeof *list);
            faults += all[i].count && all[i].normal[1] > 1 && !(local && all[i].kind == ABUT_CIRCLES);
        }
        collide_list(r, all, 1, (manner){local, false, NULL});
        for (uint32_t i = 0; i < LISTED; i++) {
            alone[i] = read_report(r, i);
            const bool whole = !local && all[i].normal[1] == 1 && all[i].count <= 2 * r->axes - 2;
            for (uint32_t j = 0; whole && j < all[i].count; j++) {
                const point *given = &all[i].points[j];
                assert_vector(from_doubles(alone[i].points[j].position),
                              xyz(given->precise[0], given->precise[1], r->axes == 3 ? given->precise[2] : 0),
                              1e-6);
                assert_true(alone[i].points[j].separation == given->separation &&
                            alone[i].points[j].feature == given->feature);
            }
        }
        for (uint32_t form = 0; form < 4; form++) {
            collide_list(r, all, LISTED, (manner){local, form % 2, form / 2 ? list : NULL});
            assert_int_equal(rig_counters(r).faults, faults);
            for (uint32_t i = 0; i < LISTED; i++) {
                const report together = read_report(r, i);
                assert_memory_equal(&together, &alone[i], sizeof together);
            }
        }
    }
}

TEST(a_feature_id_over_32_bits_is_refused)
{
    rig_stack(r, 1);
    for (uint32_t local = 0; local < 2; local++) {
        manifold m[2] = {resting(0), resting(1)};
        assert_ok(r, rig_begin(r));
        m[1].points[1].feature = UINT64_C(1) << 32;
        assert_says(r, give(r, m, 2, (manner){.local = local}), ABUT_BAD_ARGUMENT,
                    "manifold 1, point 1: the feature id");
        m[1].points[1].feature = UINT64_MAX;
        assert_ok(r, give(r, m, 2, (manner){.local = local}));
        conclude(r);
        assert_int_equal(rig_counters(r).pairs, 2);
        assert_int_equal(read_report(r, 1).points[1].feature, ABUT_NO_FEATURE);
    }
}

static abut_status tick_with(rig *r, const manifold *m, uint32_t count)
{
    assert_ok(r, rig_begin(r));
    assert_ok(r, give(r, m, count, (manner){0}));
    return abut_solve(r->solver);
}

TEST(duplicates_that_differ_are_counted_and_named_in_every_tick)
{
    manifold m[4] = {resting(7), resting(7), resting(7), resting(8)};
    rig_stack(r, 1);
    for (uint32_t tick = 0; tick < 2; tick++) {
        assert_ok(r, tick_with(r, m, 4));
        assert_int_equal(rig_counters(r).conflicting_pairs, 0);
        assert_string_equal(abut_error(r->solver), "");
    }
    m[1].points[0].separation = 0.001f;
    m[2].points[0].separation = 0.002f;
    for (uint32_t tick = 0; tick < 2; tick++) {
        assert_says(r, abut_find_row(r->solver, 12345, &(uint32_t){0}), ABUT_BAD_ARGUMENT, "no body");
        assert_says(r, tick_with(r, m, 4), ABUT_OK,
                    "(bodies 100 and 101, parts 7 and 7) was ignored as a duplicate");
        assert_int_equal(rig_counters(r).conflicting_pairs, 2);
    }
    assert_ok(r, tick_with(r, m + 2, 2));
    assert_int_equal(rig_counters(r).conflicting_pairs, 0);
}

TEST(two_shapes_of_a_body_without_parts_conflict)
{
    const abut_shape shapes[2] = {rig_stack(r, 1)->shape, rig_ball(r, 0.5f)};
    abut_pairs pairs = first_two(r);
    pairs.shape_b = (abut_column){.data = shapes};
    for (uint32_t parts = 0; parts < 2; parts++) {
        pairs.part_b.data = parts ? (const uint32_t[]){0, 1} : NULL;
        assert_ok(r, rig_begin(r));
        assert_ok(r, abut_add_pairs(r->solver, &pairs, 2));
        conclude(r);
        assert_int_equal(rig_counters(r).conflicting_pairs, 1 - parts);
    }
}

TEST(a_list_of_the_same_pairs_may_gain_and_lose_faults_and_points)
{
    rig_stack(r, 1);
    for (uint32_t tick = 0; tick < 10; tick++) {
        manifold m[2] = {resting(0), resting(1)};
        const bool bad = tick == 2 || tick == 3, empty = tick == 7;
        m[1].points[1].separation = bad ? NAN : 0;
        m[0].count = empty ? 0 : 2;
        assert_int_equal(tick_with(r, m, 2), bad ? ABUT_SET_ASIDE : ABUT_OK);
        assert_int_equal(rig_counters(r).manifolds, bad || empty ? 1 : 2);
    }
}

TEST(a_sleeper_wakes_when_the_same_pair_comes_with_no_points)
{
    manifold m = resting(0);
    const body *crate = rig_stack(r, 1);
    r->tick.sleep = 1;
    for (uint32_t tick = 0; tick <= 100; tick++) {
        assert_true(tick < 90 || is_asleep(crate));
        m.count = tick < 100 ? 2 : 0;
        m.points[0].separation = m.points[1].separation = (float)crate->position[1] - 0.5f;
        assert_ok(r, tick_with(r, &m, 1));
        assert_ok(r, rig_collect(r));
    }
    assert_false(is_asleep(crate));
}

TEST(a_pair_that_had_a_manifold_cannot_come_back_with_no_shapes)
{
    const manifold m = resting(0);
    rig_stack(r, 1);
    for (uint32_t tick = 0; tick < 2; tick++)
        assert_ok(r, tick_with(r, &m, 1));
    abut_pairs pairs = first_two(r);
    pairs.shape_a.data = pairs.shape_b.data = &(abut_shape){0};
    for (uint32_t tick = 0; tick < 2; tick++) {
        assert_ok(r, rig_begin(r));
        assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_BAD_ARGUMENT, "is not a shape");
    }
}

TEST(points_that_change_places_take_their_impulses_with_them)
{
    manifold m = resting(0);
    rig_stack(r, 1)->torque[2] = 2;
    for (uint32_t tick = 0; tick < 20; tick++)
        assert_ok(r, tick_with(r, &m, 1));
    const report before = read_report(r, 0);
    assert_true(before.points[0].last_impulse > 1.5 * before.points[1].last_impulse);
    m.points[0] = resting(0).points[1];
    m.points[1] = resting(0).points[0];
    assert_ok(r, rig_begin(r));
    assert_ok(r, give(r, &m, 1, (manner){0}));
    assert_ok(r, abut_collide(r->solver));
    for (uint32_t i = 0; i < 2; i++)
        assert_true(read_report(r, 0).points[i].last_impulse == before.points[1 - i].last_impulse);
}
