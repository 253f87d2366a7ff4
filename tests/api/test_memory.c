// The caller's allocator: untouched by a steady tick, counted truly, and free to refuse.
#include "check.h"
#include "ledger.h"

enum {
    BODIES = 56,
    LONG_ROW = 96,
    TICKS = 9,
    ROLLBACK_TICK = 7
};

static rig *on_ledger(const rig *r, ledger *book)
{
    const abut_options options = ledger_options(book);
    return rig_create(r->axes, &options, BODIES + 8);
}

static void close_ledger(rig *r, const ledger *book)
{
    assert_int_equal(rig_counters(r).bytes, book->bytes);
    assert_true(rig_counters(r).peak_bytes >= book->bytes);
    rig_destroy(r);
    assert_true(book->blocks == 0 && book->bytes == 0);
}

TEST(a_steady_tick_allocates_nothing)
{
    for (uint32_t way = 0; way < 4; way++) {
        ledger book = {0};
        rig *steady = on_ledger(r, &book);
        rig_stack(steady, 12);
        steady->door = way == 1 ? DOOR_EACH_IN_TURN : DOOR_SHAPES;
        steady->staged = way == 2;
        steady->tick.sleep = way == 3;
        run(steady, 5);
        const uint32_t calls = book.calls;
        run(steady, 150);
        assert_int_equal(book.calls, calls);
        close_ledger(steady, &book);
    }
}

// Pairs without points need records, the largest array that is copied as it grows, and no more workspace.
TEST(growing_holds_hardly_more_than_it_ends_with)
{
    rig *row = rig_create(r->axes, NULL, 2 * LONG_ROW);
    const abut_shape ball = rig_ball(row, 0.5f);
    rig_floor(row);
    for (uint32_t i = 0; i < LONG_ROW; i++)
        rig_crate(row, 2.0 * i - 99, 0.5);
    for (uint32_t i = 0; i < LONG_ROW; i += 4)
        rig_add(row, ABUT_STATIC, ball, 2.0 * i - 98.05, 5);
    run(row, 2);
    const uint64_t before = rig_counters(row).bytes;
    // Each ball's bounds now hold a corner of a crate, which it misses by 14 cm.
    for (uint32_t i = 1 + LONG_ROW; i < row->count; i++)
        row->bodies[i].position[1] = 1.45;
    run(row, 2);
    const uint64_t after = rig_counters(row).bytes;
    assert_true(after > before);
    assert_in_range(rig_counters(row).peak_bytes, after, after + after / 100);
    rig_destroy(row);
}

static void edit_first_contact(rig *r)
{
    const abut_edits edits = {
        .size = sizeof edits, .mass_scale_a.data = &(float){0.5f}, .word.data = &r->pair_count};
    if (abut_edit_contacts(r->solver, 0, &edits, 1) == ABUT_OUT_OF_MEMORY)
        assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
}

static void build(rig *r)
{
    rig_churn(r, 2, BODIES);
    r->links[r->link_count++] = (pair){0, 2};
    r->tick.sleep = 1;
    r->edit = edit_first_contact;
}

static abut_status restore(rig *r, const uint8_t *snapshot, size_t bytes)
{
    RIG_CALL(r, abut_restore(r->solver, snapshot, bytes));
    RIG_CALL(r, abut_forget(r->solver, r->bodies[5].id));
    return ABUT_OK;
}

// Gives a hash of every tick, with the given allocation refused, or 0 if there were not that many.
static uint64_t run_starved(const rig *r, uint32_t refused, bool mixed)
{
    ledger book = {0};
    rig *starved = on_ledger(r, &book);
    uint64_t hash = 1;
    build(starved);
    starved->repeats = true;
    starved->door = mixed ? DOOR_EACH_IN_TURN : DOOR_SHAPES;
    starved->staged = mixed;
    book.refused_call = refused ? book.calls + refused : 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        size_t bytes = 0;
        uint8_t *snapshot = tick == ROLLBACK_TICK ? rig_save(starved, &bytes) : NULL;
        assert_ok(starved, snapshot ? restore(starved, snapshot, bytes) : ABUT_OK);
        free(snapshot);
        rig_stir(starved, tick);
        run(starved, 1);
        hash = hash * 3 + (rig_hash(starved) ^ rig_hash_readings(starved));
    }
    close_ledger(starved, &book);
    return book.calls >= book.refused_call ? hash : 0;
}

TEST(a_call_that_ran_out_of_memory_can_be_repeated)
{
    for (uint32_t mixed = 0; mixed < 2; mixed++) {
        const uint64_t expected = run_starved(r, 0, mixed);
        uint32_t refused = 1;
        for (uint64_t hash = 0; (hash = run_starved(r, refused, mixed)) != 0; refused++)
            if (hash != expected)
                fail_msg("refusing allocation %u changed the result", refused);
        assert_true(refused > 50);
    }
}

// The first joint needs a plan, which is made between the new schedule and the stacks' plan for that.
static uint64_t join_beside_a_stack(const rig *r, uint32_t refused, bool *reached)
{
    ledger book = {0};
    rig *starved = on_ledger(r, &book);
    starved->repeats = true;
    starved->tick.sleep = 1;
    rig_stack(starved, 3);
    run(starved, 3);
    const body *first = rig_crate(starved, 5, 5), *second = rig_crate(starved, 7, 5);
    rig_join(starved, ABUT_BALL, first, second, first->position);
    for (uint32_t i = 0; i < 40; i++)
        rig_add(starved, ABUT_DYNAMIC, starved->bodies[1].shape, -2.0 - i, 5);
    book.refused_call = refused ? book.calls + refused : 0;
    run(starved, 3);
    *reached = book.calls >= book.refused_call;
    const uint64_t hash = rig_hash(starved);
    close_ledger(starved, &book);
    return hash;
}

TEST(a_repeated_solve_plans_its_stacks_for_the_new_schedule)
{
    bool reached = true;
    const uint64_t expected = join_beside_a_stack(r, 0, &reached);
    for (uint32_t refused = 1; reached; refused++)
        assert_int_equal(join_beside_a_stack(r, refused, &reached), expected);
}

// A stack that grows, so that every array has to. Gives false once there is no such allocation.
static bool abandon_a_tick(const rig *r, uint32_t refused)
{
    ledger book = {0};
    rig *starved = on_ledger(r, &book);
    const body *top = rig_stack(starved, 3);
    for (uint32_t i = 0; i < 40; i++)
        rig_crate(starved, 2 + 2.0 * i, 0.5)->absent = true;
    book.refused_call = book.calls + refused;
    uint32_t failures = 0, touching = 0;
    for (uint32_t tick = 0; tick < 30; tick++) {
        for (uint32_t i = 4; tick == 10 && i < starved->count; i++)
            starved->bodies[i].absent = false;
        const abut_status status = rig_tick(starved);
        failures += status != ABUT_OK;
        if (status != ABUT_OK)
            assert_says(starved, status, ABUT_OUT_OF_MEMORY, "out of memory");
        else
            touching += count_events(starved, ABUT_BEGIN) - count_events(starved, ABUT_END);
    }
    assert_int_equal(failures, book.calls >= book.refused_call);
    assert_int_equal(touching, 43);
    assert_near(top->position[1], 2.5, 0.005);
    assert_near(read_report(starved, 0).normal_impulse, 3 * GRAVITY * DT, 0.02);
    close_ledger(starved, &book);
    return failures;
}

TEST(or_its_tick_can_be_abandoned_with_no_event_lost)
{
    uint32_t refused = 1;
    while (abandon_a_tick(r, refused))
        refused++;
    assert_true(refused > 50);
}

// Gives false once there is no such allocation.
static bool starve_a_restore(const rig *untouched, const uint8_t *snapshot, size_t bytes, uint32_t refused,
                             bool mid_tick)
{
    ledger book = {0};
    rig *starved = on_ledger(untouched, &book);
    rig_stack(starved, 2);
    run(starved, 3);
    if (mid_tick) {
        collide(starved);
        assert_ok(starved, abut_prepare(starved->solver));
    }
    book.refused_call = book.calls + refused;
    const bool failed = abut_restore(starved->solver, snapshot, bytes) == ABUT_OUT_OF_MEMORY;
    book.refused_call = 0;
    const bool resumes = failed && mid_tick;
    if (resumes)
        conclude(starved);
    run(starved, resumes ? 2 : 3);
    assert_true(!failed || rig_hash(starved) == rig_hash(untouched));
    close_ledger(starved, &book);
    return failed;
}

TEST(a_restore_that_runs_out_of_memory_changes_nothing)
{
    size_t bytes = 0;
    build(r);
    run(r, 10);
    uint8_t *snapshot = rig_save(r, &bytes);
    rig *untouched = another(r, NULL);
    rig_stack(untouched, 2);
    run(untouched, 6);
    for (uint32_t mid_tick = 0; mid_tick < 2; mid_tick++) {
        uint32_t refused = 1;
        while (starve_a_restore(untouched, snapshot, bytes, refused, mid_tick))
            refused++;
        assert_true(refused > 10);
    }
    free(snapshot);
}

TEST(making_a_solver_or_a_shape_can_run_out_of_memory)
{
    for (uint32_t refused = 1; refused <= 3; refused++) {
        ledger book = {.refused_call = refused};
        rig *starved = on_ledger(r, &book);
        assert_int_equal(starved == NULL, refused == 1);
        if (!starved)
            continue;
        assert_int_equal(rig_ball(starved, 1), 0);
        assert_int_not_equal(rig_ball(starved, 1), 0);
        close_ledger(starved, &book);
    }
}
