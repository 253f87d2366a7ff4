// Kept bodies, checkpoints and trimming, one behaviour at a time. test_kept_churn.c mixes them all.
#include "check.h"
#include "ledger.h"

static void keep(rig *r)
{
    r->tick.sleep = r->tick.keep_bodies = 1;
    r->omits_still = true;
}

// A floor with a row of crates on it, all of them stored.
static void store_crates(rig *r, uint32_t count)
{
    rig_floor(r);
    const abut_shape crate = rig_box(r, 0.05f, 0.05f);
    for (uint32_t i = 0; i < count; i++)
        rig_add(r, ABUT_DYNAMIC, crate, 0.15 * i - 90, 0.05);
    keep(r);
    run(r, 60);
    assert_int_equal(rig_counters(r).stored_bodies, count + 1);
}

// A floor and a stack of two, all of them stored.
static body *store_stack(rig *r)
{
    body *top = rig_stack(r, 2);
    keep(r);
    run(r, 90);
    assert_int_equal(rig_counters(r).stored_bodies, 3);
    return top;
}

static body *roll_ball(rig *r)
{
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 80, 0.5);
    ball->velocity[0] = 1;
    return ball;
}

TEST(a_tick_sees_only_what_is_awake_and_what_that_touches)
{
    store_crates(r, 1000);
    assert_int_equal(rig_counters(r).bodies, 0);
    const body *ball = roll_ball(r);
    run(r, 10);
    const abut_counters counters = rig_counters(r);
    assert_int_equal(counters.bodies, 2);
    assert_int_equal(counters.reports, 1);
    assert_int_equal(counters.moved_bodies, 1);
    assert_near(ball->position[1], 0.5, 0.002);
    uint32_t row = 0;
    assert_says(r, abut_find_row(r->solver, r->bodies[1].id, &row), ABUT_BAD_ARGUMENT, "is kept");
    assert_ok(r, abut_find_row(r->solver, r->bodies[0].id, &row));
    assert_int_equal(row, 1);
}

TEST(the_moved_bodies_tell_of_waking_and_of_falling_asleep_once)
{
    const body *top = store_stack(r);
    assert_ok(r, abut_wake(r->solver, top->id));
    run(r, 1);
    uint64_t id[2];
    uint32_t row[2], flags[2];
    const abut_body_results results = {
        .size = sizeof results, .id = {id, 0, ABUT_64_BIT}, .row.data = row, .flags.data = flags};
    assert_ok(r, abut_read_moved_bodies(r->solver, 0, &results, 2));
    assert_says(r, abut_read_moved_bodies(r->solver, 1, &results, 2), ABUT_BAD_ARGUMENT, "moved bodies");
    assert_true(id[0] + id[1] == top[-1].id + top->id && row[0] < row[1]);
    assert_true(flags[0] == ABUT_BODY_WOKE && flags[1] == ABUT_BODY_WOKE);
    uint32_t slept = 0;
    for (uint32_t tick = 0; tick < 90; tick++) {
        run(r, 1);
        assert_false(top->flags & ABUT_BODY_WOKE);
        slept += top->flags == (ABUT_BODY_ASLEEP | ABUT_BODY_FELL_ASLEEP);
    }
    assert_int_equal(slept, 1);
    assert_int_equal(rig_counters(r).moved_bodies, 0);
    r->tick.keep_bodies = 0;
    run(r, 1);
    assert_says(r, abut_read_moved_bodies(r->solver, 0, &results, 0), ABUT_BAD_ORDER, "keep_bodies");
}

// The first of the ticks wakes it.
static void assert_falls_freely(rig *r, const body *b)
{
    run(r, 1);
    assert_int_equal(count_events(r, ABUT_END), 1);
    run(r, 11);
    assert_near(b->velocity[1], -12 * GRAVITY * DT, GRAVITY * DT / 10);
}

TEST(removing_a_kept_floor_drops_what_stood_on_it)
{
    const body *top = store_stack(r);
    r->bodies[0].absent = true;
    assert_falls_freely(r, top);
    assert_int_equal(rig_counters(r).stored_bodies, 0);
}

TEST(destroying_the_shape_under_a_sleeper_drops_it)
{
    for (uint32_t kept = 0; kept < 2; kept++) {
        rig *own = another(r, NULL);
        // An equal shape that is destroyed is not the one underneath.
        const abut_shape twin = rig_box(own, 100, 1);
        const body *top = store_stack(own);
        own->tick.keep_bodies = kept;
        assert_ok(own, abut_destroy_shape(own->solver, twin));
        run(own, 3);
        assert_true(is_asleep(top));
        assert_ok(own, abut_destroy_shape(own->solver, own->bodies[0].shape));
        own->bodies[0].shape = 0;
        size_t bytes = 0;
        uint8_t *snapshot = rig_save(own, &bytes);
        if (!kept)
            assert_ok(own, abut_restore(own->solver, snapshot, bytes));
        free(snapshot);
        assert_falls_freely(own, top);
    }
}

TEST(destroying_a_kept_composite_drops_what_lay_on_it)
{
    body *floor = rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 4, .width = 4, .cell = 5}), 0, 0);
    const body *crate = rig_crate(r, 1.3, 0.5);
    keep(r);
    run(r, 90);
    assert_int_equal(rig_counters(r).stored_bodies, 2);
    assert_ok(r, abut_destroy_shape(r->solver, floor->shape));
    assert_ok(r, abut_begin(r->solver, &r->tick));
    conclude(r);
    assert_near(crate->velocity[1], -GRAVITY * DT, 1e-5);
}

TEST(a_removed_or_unknown_body_cannot_be_named_and_a_refusal_gives_no_rows)
{
    store_stack(r);
    const uint64_t a[2] = {r->bodies[0].id, r->bodies[0].id}, b[2] = {r->bodies[1].id, r->bodies[2].id};
    abut_pairs pairs = first_two(r);
    pairs.body_a = (abut_column){a, 0, ABUT_64_BIT};
    pairs.body_b = (abut_column){b, 0, ABUT_64_BIT};
    assert_ok(r, abut_begin(r->solver, &r->tick));
    assert_ok(r, abut_remove(r->solver, b[1]));
    assert_ok(r, abut_remove(r->solver, 5));
    assert_says(r, abut_add_pairs(r->solver, &pairs, 2), ABUT_BAD_ARGUMENT, "no body with id 102");
    assert_int_equal(rig_counters(r).bodies, 0);
    assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    assert_int_equal(rig_counters(r).bodies, 2);
    pairs.body_a = (abut_column){&(uint32_t){0}, 0, ABUT_ROWS};
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_BAD_ARGUMENT, "out of range");
    assert_says(r, abut_remove(r->solver, b[0]), ABUT_BAD_ORDER, "abut_remove");
}

TEST(an_awake_body_that_is_left_out_is_removed_and_so_are_all_without_the_setting)
{
    const body *top = store_stack(r);
    const body *ball = roll_ball(r);
    run(r, 5);
    assert_ok(r, abut_begin(r->solver, &r->tick));
    assert_ok(r, abut_solve(r->solver));
    assert_int_equal(count_events(r, ABUT_END), 1);
    assert_true(read_event(r, 0).id_b == ball->id);
    r->tick.keep_bodies = 0;
    assert_ok(r, abut_begin(r->solver, &r->tick));
    assert_ok(r, abut_solve(r->solver));
    assert_int_equal(count_events(r, ABUT_END), 2);
    assert_true(read_event(r, 1).id_b == top->id && rig_counters(r).stored_bodies == 0);
}

TEST(a_body_that_woke_in_an_abandoned_tick_is_not_lost)
{
    const body *top = store_stack(r);
    assert_ok(r, abut_wake(r->solver, top->id));
    for (uint32_t i = 0; i < 2; i++) {
        collide(r);
        assert_ok(r, abut_prepare(r->solver));
    }
    run(r, 1);
    assert_int_equal(top->flags, ABUT_BODY_WOKE);
    assert_int_equal(rig_counters(r).events, 0);
    run(r, 90);
    assert_true(is_asleep(top));
    assert_near(top->position[1], 1.5, 0.005);
}

TEST(a_sleeper_reports_its_weight_and_wakes_calmly_after_the_substep_has_changed)
{
    body *top = store_stack(r);
    r->tick.substeps = 8;
    r->tick.dt /= 2;
    run(r, 2);
    r->tick.keep_bodies = 0;
    run(r, 1);
    assert_true(is_asleep(top));
    assert_near(read_report(r, 0).normal_impulse + read_report(r, 1).normal_impulse, 3 * GRAVITY * DT / 2,
                1e-3);
    assert_ok(r, abut_wake(r->solver, top->id));
    run(r, 1);
    assert_near(top->velocity[1], 0, 1e-3);
}

TEST(checkpoints_cost_what_is_awake_and_the_oldest_go)
{
    store_crates(r, 1000);
    roll_ball(r);
    for (uint32_t tick = 0; tick < 20; tick++) {
        run(r, 1);
        assert_ok(r, abut_save_checkpoint(r->solver, tick, 8));
    }
    size_t whole = 0;
    assert_ok(r, abut_save(r->solver, NULL, 0, &whole));
    assert_in_range(rig_counters(r).checkpoint_bytes, 1, whole / 20);
    assert_says(r, abut_restore_checkpoint(r->solver, 11), ABUT_BAD_ARGUMENT, "named 11");
    assert_ok(r, abut_restore_checkpoint(r->solver, 13));
    assert_says(r, abut_restore_checkpoint(r->solver, 14), ABUT_BAD_ARGUMENT, "2 checkpoints");
    assert_ok(r, abut_restore_checkpoint(r->solver, 12));
    assert_says(r, abut_save_checkpoint(r->solver, 0, 0), ABUT_BAD_ARGUMENT, "depth");
    assert_ok(r, rig_begin(r));
    assert_says(r, abut_save_checkpoint(r->solver, 0, 8), ABUT_BAD_ORDER, "abut_save_checkpoint");
    assert_says(r, abut_trim(r->solver), ABUT_BAD_ORDER, "abut_trim");
    assert_ok(r, abut_drop_checkpoints(r->solver));
    assert_says(r, abut_restore_checkpoint(r->solver, 12), ABUT_BAD_ARGUMENT, "0 checkpoints");
    assert_int_equal(rig_counters(r).checkpoint_bytes, 0);
}

TEST(waking_sleeping_and_rolling_back_allocate_nothing_once_they_repeat)
{
    static ledger book;
    const abut_options options = ledger_options(&book);
    rig *own = another(r, &options);
    store_crates(own, 20);
    uint32_t calls = 0;
    for (uint32_t tick = 0; tick < 600; tick++) {
        calls = tick == 400 ? book.calls : calls;
        if (tick % 50 == 0)
            assert_ok(own, abut_wake(own->solver, own->bodies[1 + tick / 50].id));
        run(own, 1);
        assert_ok(own, abut_save_checkpoint(own->solver, tick, 4));
        assert_ok(own, abut_restore_checkpoint(own->solver, tick));
    }
    assert_int_equal(book.calls, calls);
}

TEST(trimming_after_a_crowd_has_gone_leaves_what_a_fresh_world_takes)
{
    rig *fresh = another(r, NULL);
    store_crates(fresh, 50);
    store_crates(r, 1200);
    for (uint32_t i = 51; i < r->count; i++)
        r->bodies[i].absent = true;
    run(r, 3);
    const uint64_t before = rig_counters(r).bytes;
    assert_ok(r, abut_trim(r->solver));
    run(r, 3);
    assert_int_equal(rig_counters(r).stored_bodies, 51);
    assert_true(before > 5 * rig_counters(fresh).bytes && rig_counters(r).bytes <= rig_counters(fresh).bytes);
}
