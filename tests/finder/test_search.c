// The call itself: what it pairs, how it mixes with the doors, and what it refuses.
#include "finding.h"

TEST(a_kinematic_body_and_a_static_one_have_events_if_either_is_a_sensor)
{
    for (uint32_t sensors = 0; sensors < 4; sensors++) {
        finding f = {.rig = another(r, NULL)};
        rig_floor(f.rig)->surface.sensor = sensors & 1;
        body *ball = rig_add(f.rig, ABUT_KINEMATIC, rig_ball(f.rig, 0.5f), 0, 1);
        ball->velocity[1] = -3;
        ball->surface.sensor = sensors >> 1;
        uint32_t begins = 0, ends = 0, pairs = 0;
        for (uint32_t tick = 0; tick < 120; tick++) {
            run_found(&f, 1);
            begins += count_events(f.rig, ABUT_BEGIN);
            ends += count_events(f.rig, ABUT_END);
            pairs += f.counters.pairs;
        }
        assert_true(begins == (sensors > 0) && ends == begins && (pairs > 0) == (sensors > 0));
    }
}

// The ground's leaves at x > 0 take the surface after its own, which is that of the next body.
TEST(the_leaves_of_a_composite_have_their_own_filters)
{
    finding f = {.rig = r};
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 10, .width = 4, .cell = 1, .halves = true}), 0, 0)
        ->surface.mask = 0;
    const body *right = rig_crate(r, 3, 0.5), *left = rig_crate(r, -3, 0.5);
    run_found(&f, 30);
    assert_near(right->position[1], 0.5, 5e-3);
    assert_near(left->velocity[1], -30 * DT * GRAVITY, 1e-3);
}

// The floor has no shape for the finder, so the lower crate stands on a pair of the caller's.
TEST(it_mixes_with_the_callers_pairs_before_and_after)
{
    finding f = {.rig = r};
    const body *top = rig_stack(r, 2);
    const abut_shape floor = r->bodies->shape;
    abut_pairs pair = first_two(r);
    pair.shape_a.data = &floor;
    r->bodies->shape = 0;
    for (uint32_t tick = 0; tick < 60; tick++) {
        assert_ok(r, give_bodies(r));
        assert_ok(r, abut_add_pairs(r->solver, &pair, tick % 2));
        assert_ok(r, find_pairs(&f));
        assert_ok(r, abut_add_pairs(r->solver, &pair, 1 - tick % 2));
        assert_ok(r, end_tick(r));
        assert_true(f.counters.pairs == 1 && rig_counters(r).pairs == 2);
    }
    assert_near(top->position[1], 1.5, 5e-3);
}

TEST(a_body_with_a_bad_value_gets_no_pairs_until_it_is_mended)
{
    for (uint32_t way = 0; way < 5; way++) {
        finding f = {.rig = another(r, NULL)};
        body *top = rig_stack(f.rig, 3);
        run_found(&f, 2);
        const body sound = *top;
        top->position[0] = way == 0 ? INFINITY : 0;
        top->rotation[1] = way == 1 ? 2 : top->rotation[1];
        top->velocity[0] = way == 2 ? NAN : 0;
        top->spin[2] = way == 3 ? 1e30f : 0;
        top->type = way == 4 ? 7 : ABUT_DYNAMIC;
        assert_ok(f.rig, give_bodies(f.rig));
        assert_ok(f.rig, find_pairs(&f));
        assert_int_equal(end_tick(f.rig), ABUT_SET_ASIDE);
        assert_int_equal(f.counters.pairs, 2);
        *top = sound;
        run_found(&f, 1);
        assert_int_equal(f.counters.pairs, 3);
    }
}

TEST(bad_input_is_refused_and_named_and_the_tick_goes_on)
{
    finding f = {.rig = r};
    body *crate = rig_stack(r, 1);
    assert_int_equal(abut_find_pairs(NULL, NULL, NULL), ABUT_BAD_ARGUMENT);
    assert_says(r, find_pairs(&f), ABUT_BAD_ORDER, "abut_find_pairs is out of order");
    const abut_shape shape = crate->shape;
    crate->shape = 0x123456;
    assert_ok(r, give_bodies(r));
    assert_says(r, find_pairs(&f), ABUT_BAD_ARGUMENT, "body 101 has the shape 0x123456");
    crate->shape = shape;

    assert_ok(r, give_bodies(r));
    abut_surface table[2] = {crate->surface, crate->surface};
    const abut_search good = {
        .size = sizeof good, .surfaces = table, .surface_count = 2, .surface_size = sizeof *table};
    abut_search bad[6] = {good, good, good, good, good, good};
    bad[0].size = 4;
    bad[1].flags = 1 << 20;
    bad[2].surface_size = 0;
    bad[3].surface_count = 1;
    bad[4].excluded_count = 1;
    bad[5].excluded_count = UINT32_MAX;
    assert_says(r, abut_find_pairs(r->solver, &bad[0], NULL), ABUT_BAD_ARGUMENT, "abut_search");
    assert_says(r, abut_find_pairs(r->solver, &bad[1], NULL), ABUT_UNSUPPORTED, "abut_search.flags");
    assert_says(r, abut_find_pairs(r->solver, &bad[2], NULL), ABUT_BAD_ARGUMENT, "surface_size");
    assert_says(r, abut_find_pairs(r->solver, &bad[3], NULL), ABUT_BAD_ARGUMENT, "body 101 names surface 1");
    assert_says(r, abut_find_pairs(r->solver, &bad[4], NULL), ABUT_BAD_ARGUMENT, "excluded_a");
    assert_says(r, abut_find_pairs(r->solver, &bad[5], NULL), ABUT_OVER_LIMIT, "excluded pairs");
    assert_says(r, abut_find_pairs(r->solver, NULL, NULL), ABUT_BAD_ARGUMENT, "surfaces is null");
    assert_says(r, abut_find_pairs(r->solver, &good, &(abut_search_counters){0}), ABUT_BAD_ARGUMENT,
                "abut_search_counters");
    table[1].reserved = 1;
    assert_says(r, abut_find_pairs(r->solver, &good, NULL), ABUT_UNSUPPORTED, "surface 1");
    assert_int_equal(rig_counters(r).pairs, 0);

    table[1].reserved = 0;
    assert_ok(r, abut_find_pairs(r->solver, &good, NULL));
    assert_ok(r, end_tick(r));
    assert_int_equal(rig_counters(r).manifolds, 1);
}

TEST(a_pile_in_one_place_is_refused_without_listing_its_pairs)
{
    enum {
        BALLS = 20000
    };
    finding f = {.rig = rig_create(r->axes, NULL, BALLS)};
    const abut_shape ball = rig_ball(f.rig, 0.5f);
    for (uint32_t i = 0; i < BALLS; i++)
        rig_add(f.rig, ABUT_DYNAMIC, ball, 0, 0);
    assert_ok(f.rig, give_bodies(f.rig));
    assert_says(f.rig, find_pairs(&f), ABUT_OVER_LIMIT, "at most 33554432 pairs");
    assert_true(rig_counters(f.rig).peak_bytes < 1000 * BALLS);

    for (uint32_t i = 0; i < BALLS; i++)
        f.rig->bodies[i].position[0] = i;
    run_found(&f, 1);
    assert_int_equal(f.counters.pairs, BALLS - 1);
    rig_destroy(f.rig);
}

// All the balls overlap. The last rounds have several times as many joints as bodies.
TEST(jointed_bodies_are_paired_only_if_all_their_joints_collide)
{
    enum {
        BALLS = 16,
        MOST_JOINTS = 100
    };
    uint64_t seed = seed_from(7);
    const abut_shape ball = rig_ball(r, 1);
    for (uint32_t i = 0; i < BALLS; i++)
        rig_add(r, ABUT_DYNAMIC, ball, 0.01 * i, 0);
    for (uint32_t count = 0; count <= MOST_JOINTS; count += 10) {
        uint32_t ids[MOST_JOINTS], rows[2][MOST_JOINTS], flags[MOST_JOINTS];
        bool apart[BALLS][BALLS] = {{false}};
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t a = random_below(&seed, BALLS),
                           b = (a + 1 + random_below(&seed, BALLS - 1)) % BALLS;
            ids[i] = i;
            rows[0][i] = a;
            rows[1][i] = b;
            flags[i] = random_below(&seed, 4) ? 0 : ABUT_JOINT_COLLIDES;
            apart[a][b] = apart[b][a] = apart[a][b] || !flags[i];
        }
        const abut_joints joints = {.size = sizeof joints,
                                    .id.data = ids,
                                    .flags.data = flags,
                                    .body_a = {rows[0], 0, ABUT_ROWS},
                                    .body_b = {rows[1], 0, ABUT_ROWS}};
        assert_ok(r, give_bodies(r));
        assert_ok(r, abut_add_joints(r->solver, &joints, count));
        assert_ok(r, find_pairs(&(finding){.rig = r}));
        assert_ok(r, abut_collide(r->solver));
        for (uint32_t a = 0; a < BALLS; a++)
            for (uint32_t b = a + 1; b < BALLS; b++)
                assert_int_equal(has_pair(r, &r->bodies[a], &r->bodies[b]), !apart[a][b]);
    }
}
