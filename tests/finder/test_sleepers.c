// Bodies at rest cost the finder little, and still feel every change.
#include "finding.h"

// A floor, and a crate that sleeps on it.
static body *settle(finding *f)
{
    body *crate = rig_stack(f->rig, 1);
    f->rig->tick.sleep = 1;
    run_found(f, 60);
    assert_true(is_asleep(crate));
    assert_int_equal(f->counters.pairs, 0);
    assert_int_equal(rig_counters(f->rig).manifolds, 1);
    return crate;
}

static void assert_falls(finding *f, const body *crate)
{
    run_found(f, 30);
    assert_near(crate->velocity[1], -30 * DT * GRAVITY, 1.01 * DT * GRAVITY);
}

TEST(a_sleeper_falls_when_its_floor_changes_in_any_way)
{
    for (uint32_t way = 0; way < 7; way++) {
        finding f = {.rig = another(r, NULL)};
        body *crate = settle(&f), *floor = f.rig->bodies;
        floor->absent = way == 0;
        floor->position[1] -= way == 1 ? 10 : 0;
        floor->surface.mask = way == 2 ? 0 : UINT64_MAX;
        floor->surface.sensor = way == 3;
        crate->surface.category = way == 4 ? 0 : 1;
        floor->shape = way == 5 ? 0 : floor->shape;
        if (way == 6)
            floor->shape = rig_row_of(f.rig, rig_ball(f.rig, 0.1f), 2, 1, 50);
        assert_falls(&f, crate);
    }
}

TEST(a_sleeper_falls_when_its_floor_shrinks_out_of_reach)
{
    finding f = {.rig = r};
    body *crate = settle(&f);
    r->bodies->shape = rig_ball(r, 0.01f);
    r->bodies->surface.friction = 0.5f;
    run_found(&f, 10);
    assert_near(crate->velocity[1], -10 * DT * GRAVITY, 1.01 * DT * GRAVITY);
}

TEST(an_edit_of_a_surface_is_seen_again_in_a_replay)
{
    finding f = {.rig = r};
    body *crate = settle(&f);
    const body before = *crate;
    size_t bytes = 0;
    uint8_t *snapshot = rig_save(r, &bytes);
    r->bodies->surface.mask = 0;
    assert_falls(&f, crate);
    const uint64_t hash = rig_hash(r);
    *crate = before;
    assert_ok(r, abut_restore(r->solver, snapshot, bytes));
    assert_falls(&f, crate);
    assert_int_equal(rig_hash(r), hash);
    free(snapshot);
}

TEST(a_sleeper_that_is_forgotten_keeps_its_floor)
{
    finding f = {.rig = r};
    const body *crate = settle(&f);
    assert_ok(r, abut_forget(r->solver, crate->id));
    run_found(&f, 1);
    assert_int_equal(f.counters.pairs, 1);
    assert_near(crate->position[1], 0.5, 1e-3);
}

TEST(a_sleeper_that_is_hit_hard_does_not_cross_the_wall_behind_it)
{
    finding f = {.rig = r};
    r->tick.sleep = 1;
    r->tick.gravity[1] = 0;
    const abut_shape ball = rig_ball(r, 0.1f);
    const body *wall = rig_add(r, ABUT_STATIC, rig_box(r, 0.05f, 5), 0.6, 0),
               *sleeper = rig_add(r, ABUT_DYNAMIC, ball, 0, 0);
    run_found(&f, 40);
    assert_true(is_asleep(sleeper));
    body *bullet = rig_add(r, ABUT_DYNAMIC, ball, -0.3, 0);
    bullet->velocity[0] = 100;
    bullet->mass = 10;
    run_found(&f, 1);
    assert_true(has_pair(r, wall, sleeper));
    run_found(&f, 10);
    assert_true(sleeper->position[0] < wall->position[0]);
}

TEST(the_work_follows_what_moves_and_not_what_sleeps)
{
    enum {
        SLEEPERS = 90
    };
    finding f = {.rig = r};
    r->tick.sleep = 1;
    rig_floor(r);
    for (uint32_t i = 0; i < SLEEPERS; i++)
        rig_crate(r, 1.5 * i - 90, 0.5);
    run_found(&f, 60);
    assert_true(f.counters.placed == 0 && f.counters.searches == 0 && f.counters.candidates == 0);
    rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 60, 0.5)->velocity[0] = 2;
    uint32_t searches = 0;
    for (uint32_t tick = 0; tick < 60; tick++) {
        run_found(&f, 1);
        assert_true(f.counters.placed == 1 && f.counters.candidates == 1 && f.counters.pairs == 1);
        searches += f.counters.searches;
    }
    assert_in_range(searches, 2, 15);
}
