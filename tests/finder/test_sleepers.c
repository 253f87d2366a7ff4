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
    assert_int_equal(rig_counters(f->rig).stored_bodies, 2 * f->rig->tick.keep_bodies);
    return crate;
}

static void assert_falls(finding *f, const body *crate)
{
    run_found(f, 30);
    assert_near(crate->velocity[1], -30 * DT * GRAVITY, 1.01 * DT * GRAVITY);
}

TEST(a_sleeper_falls_when_its_floor_changes_in_any_way)
{
    for (uint32_t way = 0; way < 7; way++)
        for (uint32_t keeps = 0; keeps < 2; keeps++) {
            finding f = {.rig = another(r, NULL)};
            f.rig->tick.keep_bodies = keeps;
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
    r->tick.sleep = r->tick.keep_bodies = 1;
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

// Two crates that overlap by half, welded together and asleep. Their joint is left out from then on.
static body *settle_welded(finding *f, uint32_t keeps)
{
    rig *own = f->rig;
    own->tick.sleep = own->omits_sleepers = 1;
    own->tick.keep_bodies = keeps;
    body *first = rig_stack(own, 1), *second = rig_crate(own, 0.5, 0.5);
    rig_join(own, ABUT_WELD, first, second, first->position);
    for (uint32_t tick = 0; tick < 60; tick++) {
        assert_ok(own, give_bodies(own));
        assert_ok(own, rig_add_joints(own));
        assert_ok(own, find_pairs(f));
        assert_ok(own, end_tick(own));
    }
    assert_true(is_asleep(first));
    assert_int_equal(rig_counters(own).stored_bodies, 3 * keeps);
    return first;
}

TEST(a_joint_that_is_left_out_still_keeps_its_sleepers_apart)
{
    for (uint32_t way = 0; way < 4; way++) {
        finding f = {.rig = another(r, NULL)};
        body *first = settle_welded(&f, way % 2);
        if (way < 2) {
            first->surface.friction = 0.5f;
        } else {
            body *bullet = rig_add(f.rig, ABUT_DYNAMIC, rig_ball(f.rig, 0.1f), -0.8, 0.5);
            bullet->velocity[0] = 200;
            bullet->mass = 10;
        }
        run_found(&f, 1);
        assert_true(has_pair(f.rig, f.rig->bodies, first));
        assert_true(way < 2 || f.counters.deflected > 1);
        assert_false(has_pair(f.rig, first, first + 1));
    }
}

TEST(the_work_follows_what_moves_and_not_what_sleeps)
{
    enum {
        SLEEPERS = 90
    };
    for (uint32_t keeps = 0; keeps < 2; keeps++) {
        rig *own = another(r, NULL);
        finding f = {.rig = own};
        own->tick.sleep = 1;
        own->tick.keep_bodies = keeps;
        rig_floor(own);
        for (uint32_t i = 0; i < SLEEPERS; i++)
            rig_crate(own, 1.5 * i - 90, 0.5);
        run_found(&f, 60);
        assert_true(f.counters.placed == 0 && f.counters.searches == 0 && f.counters.candidates == 0);
        rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.5f), 60, 0.5)->velocity[0] = 2;
        uint32_t searches = 0;
        for (uint32_t tick = 0; tick < 60; tick++) {
            own->bodies[1 + tick].absent = true;
            run_found(&f, 1);
            assert_true(f.counters.placed == 2 && f.counters.candidates == 1 && f.counters.pairs == 1);
            searches += f.counters.searches - 1;
        }
        assert_in_range(searches, 2, 15);
    }
}

TEST(a_kept_body_whose_shape_is_destroyed_meets_nothing)
{
    finding f = {.rig = r};
    r->tick.keep_bodies = 1;
    rig_floor(r);
    const body *crate = rig_crate(r, 0, 0.5);
    run_found(&f, 5);
    assert_ok(r, abut_destroy_shape(r->solver, r->bodies->shape));
    assert_falls(&f, crate);
}

TEST(trimming_gives_back_the_memory_of_a_crowd_that_has_gone)
{
    finding f = {.rig = r}, fresh = {.rig = another(r, NULL)};
    const abut_shape ball = rig_ball(r, 0.5f);
    rig_stack(r, 3);
    rig_stack(fresh.rig, 3);
    for (uint32_t i = 0; i < 2000; i++)
        rig_add(r, ABUT_DYNAMIC, ball, i, 20);
    run_found(&f, 2);
    r->count = 4;
    run_found(&f, 1);
    const uint64_t before = rig_counters(r).bytes;
    assert_ok(r, abut_trim(r->solver));
    run_found(&f, 7);
    run_found(&fresh, 10);
    assert_int_equal(rig_hash(r), rig_hash(fresh.rig));
    // The copy of the surfaces stays, which the rig has one of for each body.
    assert_true(rig_counters(r).bytes < 2 * rig_counters(fresh.rig).bytes + 2100 * sizeof(abut_surface));
    assert_true(rig_counters(r).bytes < before / 5);
}
