// A recording plays to the bits that the game itself saw, from any tick, on any back end and threads.
#include "game.h"
#include "ledger.h"
#include "pool/pool.h"

#include <string.h>

enum {
    TICKS = 48,
    STYLES = 6
};

// `seen` has what the game's bodies were after each tick of the recording.
static void expect_bits(const reel *recorded, const abut_options *options, const uint64_t *seen,
                        uint32_t ticks)
{
    abut_recording recording;
    abut_player *player = open_reel(recorded, options, &recording);
    assert_int_equal(recording.end, ABUT_RECORDING_WHOLE);
    assert_int_equal(recording.ticks, ticks);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const abut_played_tick played = play_tick(player);
        if (played.flags & (ABUT_PLAYED_DIFFERS | ABUT_PLAYED_UNCHECKED) ||
            (played.dt > 0 && hash_played(player) != seen[tick]))
            fail_msg("tick %u of %u has flags %u, and %u bodies differ", tick + 1, ticks, played.flags,
                     played.differing);
    }
    abut_played_tick played = {.size = sizeof played};
    assert_int_equal(abut_play_tick(player, 0, &played), ABUT_BAD_ORDER);
    abut_destroy_player(player);
}

// The game is recorded from its start, and then again from each of three later ticks.
TEST(a_game_of_every_call_plays_to_its_own_bits_from_any_tick)
{
    abut_options other = {.backend = ABUT_BACKEND_SCALAR, .workers = 3, .run_tasks = pool_run_tasks};
    other.task_user = pool_create(other.workers);
    for (uint32_t style = 0; style < STYLES; style++) {
        uint64_t seed = test_seed(style * 100), seen[TICKS];
        rig *own = another(r, NULL);
        game *g = start_game(own, style, random_bits(&seed));
        for (uint32_t part = 0; part < 4; part++) {
            const uint32_t ticks = part ? 4 + random_below(&seed, 12) : TICKS / 2;
            reel recorded = {0};
            assert_ok(own, abut_start_recording(own->solver, write_to_reel, &recorded));
            for (uint32_t tick = 0; tick < ticks; tick++) {
                step_game(g);
                seen[tick] = hash_rig(own);
            }
            assert_ok(own, abut_stop_recording(own->solver));
            expect_bits(&recorded, &other, seen, ticks);
            free(recorded.bytes);
        }
        end_game(g);
    }
    pool_destroy(other.task_user);
}

TEST(the_bytes_do_not_depend_on_the_back_end_and_recording_changes_no_bit)
{
    rig *const rigs[] = {r, another(r, &(abut_options){.backend = ABUT_BACKEND_SCALAR}), another(r, NULL)};
    reel reels[2] = {{0}};
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        rig_churn(rigs[i], test_seed(1), 20);
        rigs[i]->door = DOOR_EACH_IN_TURN;
        if (i < 2)
            assert_ok(rigs[i], abut_start_recording(rigs[i]->solver, write_to_reel, &reels[i]));
        run(rigs[i], 12);
        assert_int_equal(rig_hash(rigs[i]), rig_hash(r));
    }
    assert_int_equal(reels[0].length, reels[1].length);
    assert_memory_equal(reels[0].bytes, reels[1].bytes, reels[0].length);
    free(reels[0].bytes);
    free(reels[1].bytes);
}

static void sleep_with_finder(finding *f)
{
    rig_stack(f->rig, 2);
    f->rig->tick.sleep = f->rig->tick.keep_bodies = 1;
    run_found(f, 60);
    assert_true(is_asleep(&f->rig->bodies[2]));
}

// A snapshot holds neither of these.
TEST(the_finders_surfaces_and_older_checkpoints_carry_over)
{
    finding f = {.rig = r};
    body saved[3];
    uint64_t seen[3];
    reel recorded = {0};
    sleep_with_finder(&f);
    assert_ok(r, abut_save_checkpoint(r->solver, 7, 4));
    memcpy(saved, r->bodies, sizeof saved);
    assert_ok(r, abut_start_recording(r->solver, write_to_reel, &recorded));
    for (uint32_t tick = 0; tick < 3; tick++) {
        if (tick > 0) {
            assert_ok(r, abut_restore_checkpoint(r->solver, 7));
            memcpy(r->bodies, saved, sizeof saved);
        }
        r->bodies[0].surface.mask = 0;
        r->bodies[0].known_hash = rig_hash_values(&r->bodies[0]);
        run_found(&f, 1);
        assert_near(r->bodies[1].velocity[1] + r->bodies[2].velocity[1], -2 * GRAVITY * DT, 1e-4);
        seen[tick] = hash_rig(r);
    }
    assert_ok(r, abut_stop_recording(r->solver));
    expect_bits(&recorded, NULL, seen, 3);
    free(recorded.bytes);
}

// Three crates rest on a floor with no shapes, through manifolds whose points are in one list, out of order.
static void add_odd_columns(rig *r, const uint8_t *type)
{
    static const uint16_t id[] = {5, 6, 7, 8}, first_point[] = {4, 0, 2};
    static const uint8_t crate[] = {1, 2, 3}, count[] = {2, 1, 2},
                         kind[] = {ABUT_CIRCLES, ABUT_CIRCLES, ABUT_CIRCLES};
    static const double x[] = {0, 0, 2, 4}, y[] = {0, 0.5, 0.5, 0.5}, z[] = {0, 0, 0, 0};
    static const float px[] = {-0.3f, NAN, 3.6f - 4, 0.4f, -0.5f, 0.45f}, flat[6] = {0}, up[3] = {0, 1, 0},
                       one = 1, turn[] = {0.999f, 0.01f, 0.02f, 0.03f},
                       gap[] = {-0.001f, NAN, -0.002f, 0, -0.003f, 0.001f};
    const void *const position[] = {x, y, z}, *const point[] = {px, flat, flat};
    const abut_bodies bodies = {
        .size = offsetof(abut_bodies, shape),
        .id = {id, 0, ABUT_16_BIT},
        .type = {type, 0, ABUT_8_BIT},
        .position = {position, 0, ABUT_SPLIT | ABUT_DOUBLE},
        .rotation = {turn, 0, ABUT_SHARED | (r->axes == 2 ? ABUT_ANGLE : ABUT_WXYZ)},
        .mass = {&one, 0, ABUT_SHARED | ABUT_INVERSE},
        .inertia = {turn, 0, ABUT_SHARED | ABUT_INVERSE | (r->axes == 2 ? 0 : ABUT_DIAGONAL)},
        .shape = {"not in a struct of this size", 1000000, 0}};
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {crate, 0, ABUT_8_BIT | ABUT_ROWS},
                              .body_b = {id, 0, ABUT_16_BIT | ABUT_SHARED},
                              .shape_a = {"not read", 1000000, 0},
                              .friction = {y, 0, ABUT_DOUBLE}};
    const abut_manifolds world = {.size = sizeof world,
                                  .points = {{count, 0, ABUT_8_BIT}, {first_point, 0, ABUT_16_BIT}, 2, 0},
                                  .normal = {(const float[]){0, -1, 0}, 0, ABUT_SHARED},
                                  .position = {point, 0, ABUT_SPLIT | ABUT_FROM_A},
                                  .separation.data = gap};
    abut_pairs parts = pairs;
    parts.part_a = (abut_column){crate, 0, ABUT_8_BIT};
    // Circles have one point whatever their count, and each is the last of its array.
    const abut_local_manifolds local = {.size = sizeof local,
                                        .points = {.max_points = 9, .point_stride = 1000000},
                                        .kind = {kind, 0, ABUT_8_BIT},
                                        .point = {up, 0, ABUT_SHARED},
                                        .radius_a = {y + 1, 0, ABUT_DOUBLE},
                                        .radius_b = {&one, 0, ABUT_SHARED},
                                        .clip_point = {flat, sizeof *flat, 0}};
    assert_ok(r, abut_add_bodies(r->solver, &bodies, 4, NULL));
    assert_ok(r, abut_add_manifolds(r->solver, &pairs, &world, 3));
    assert_ok(r, abut_add_local_manifolds(r->solver, &parts, &local, 3));
    assert_ok(r, abut_add_links(r->solver, NULL, NULL, 0));
    assert_ok(r, abut_add_pairs(r->solver, &(abut_pairs){.size = sizeof(abut_pairs)}, 0));
}

TEST(columns_of_every_layout_are_read_as_the_solver_reads_them)
{
    reel recorded = {0};
    abut_recording recording;
    float velocity[4][3] = {{0}};
    assert_ok(r, abut_start_recording(r->solver, write_to_reel, &recorded));
    assert_ok(r, abut_begin(r->solver, NULL));
    add_odd_columns(r, (const uint8_t[]){ABUT_STATIC, ABUT_DYNAMIC, ABUT_DYNAMIC, ABUT_DYNAMIC});
    assert_ok(r, abut_solve(r->solver));
    const abut_body_results results = {.size = sizeof results, .velocity = {velocity, sizeof *velocity, 0}};
    assert_ok(r, abut_read_bodies(r->solver, 0, &results, 4));
    assert_int_equal(rig_counters(r).solved_manifolds, 6);
    assert_ok(r, abut_stop_recording(r->solver));

    abut_player *player = open_reel(&recorded, NULL, &recording);
    assert_int_equal(play_tick(player).flags, 0);
    for (uint32_t i = 1; i < 4; i++) {
        const abut_played_body crate = played_body(player, 5 + i);
        assert_memory_equal(crate.velocity, velocity[i], sizeof *velocity);
        assert_near(crate.inertia[0], 1 / 0.999, 1e-6);
    }
    abut_destroy_player(player);
    free(recorded.bytes);
}

TEST(a_recording_that_starts_within_a_tick_begins_after_it)
{
    reel recorded = {0};
    rig_stack(r, 2);
    collide(r);
    assert_ok(r, abut_start_recording(r->solver, write_to_reel, &recorded));
    assert_says(r, abut_start_recording(r->solver, write_to_reel, &recorded), ABUT_BAD_ORDER, "already");
    rig_crate(r, 3, 0.5)->row = ABUT_NO_INDEX;
    conclude(r);
    run(r, 1);
    assert_ok(r, abut_stop_recording(r->solver));
    assert_says(r, abut_stop_recording(r->solver), ABUT_BAD_ORDER, "not recording");
    expect_bits(&recorded, NULL, &(uint64_t){hash_rig(r)}, 1);
    free(recorded.bytes);
}

static void fill_world(rig *r)
{
    rig_churn(r, 3, 8);
    r->tick.sleep = 1;
}

TEST(a_failed_write_ends_the_recording_and_nothing_else)
{
    fill_world(r);
    run(r, 4);
    for (uint32_t refused = 1; refused <= 11; refused++) {
        rig *own = another(r, NULL);
        reel recorded = {.refused_write = refused};
        fill_world(own);
        const abut_status started = abut_start_recording(own->solver, write_to_reel, &recorded);
        assert_int_equal(started, refused <= 2 ? ABUT_WRITE_FAILED : ABUT_OK);
        run(own, 4);
        assert_int_equal(rig_hash(own), rig_hash(r));
        if (started == ABUT_OK) {
            assert_int_equal(abut_check_recording(own->solver), refused <= 10 ? ABUT_WRITE_FAILED : ABUT_OK);
            assert_says(own, abut_stop_recording(own->solver), ABUT_WRITE_FAILED, "its callback took");
            abut_recording recording;
            abut_destroy_player(open_reel(&recorded, NULL, &recording));
            assert_true(recording.end == ABUT_RECORDING_CUT_OFF && recording.ticks == (refused - 2) / 2);
        }
        assert_int_equal(recorded.writes, refused);
        free(recorded.bytes);
    }
}

// A tick that runs out is repeated in one run, and given up in the other.
TEST(running_out_of_memory_anywhere_leaves_a_recording_that_is_true_as_far_as_it_goes)
{
    uint32_t ended = 0, gaps = 0;
    for (uint32_t call = 2, calls = call; call / 2 <= calls; call++) {
        ledger book = {0};
        const abut_options options = ledger_options(&book);
        rig *own = rig_create(r->axes, &options, 16);
        reel recorded = {0};
        fill_world(own);
        own->repeats = call % 2;
        const uint32_t before = book.calls;
        book.refused_call = before + call / 2;
        const bool started = abut_start_recording(own->solver, write_to_reel, &recorded) == ABUT_OK;
        for (uint32_t tick = 0; tick < 3; tick++)
            assert_true(rig_tick(own) == ABUT_OK || !own->repeats);
        const abut_status stopped = abut_stop_recording(own->solver);
        if (started && stopped != ABUT_OK)
            assert_says(own, stopped, ABUT_OUT_OF_MEMORY, "the recording ended after");
        ended += started && stopped != ABUT_OK;
        calls = book.calls - before;
        rig_destroy(own);
        assert_int_equal(book.blocks, 0);
        abut_recording recording = {0};
        abut_player *player = started ? open_reel(&recorded, NULL, &recording) : NULL;
        assert_true(stopped != ABUT_OK || call % 2 == 0 || recording.ticks == 3);
        for (uint32_t tick = 0; tick < recording.ticks; tick++) {
            const uint32_t flags = play_tick(player).flags;
            assert_false(flags & ABUT_PLAYED_DIFFERS);
            gaps += (flags & ABUT_PLAYED_AFTER_GAP) != 0;
        }
        abut_destroy_player(player);
        free(recorded.bytes);
    }
    assert_true(ended > 0 && gaps > 0);
}

TEST(a_steady_tick_allocates_nothing_and_writes_only_what_changed)
{
    ledger book = {0};
    const abut_options options = ledger_options(&book);
    rig *own = rig_create(r->axes, &options, 200);
    finding f = {.rig = own};
    reel recorded = {0};
    rig_floor(own);
    for (uint32_t i = 0; i < 90; i++)
        rig_crate(own, 1.1 * i - 50, 0.5);
    own->tick.sleep = 1;
    assert_ok(own, abut_start_recording(own->solver, write_to_reel, &recorded));
    run_found(&f, 50);
    const uint32_t calls = book.calls;
    const size_t length = recorded.length;
    run_found(&f, 1);
    assert_int_equal(book.calls, calls);
    assert_in_range(recorded.length - length, 1, 500);
    rig_destroy(own);
    free(recorded.bytes);
}
