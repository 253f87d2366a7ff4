// Stored bytes: the fixtures keep opening, and a recording that is cut off or damaged says so.
#include "ledger.h"
#include "reel.h"
#include "stored.h"

#include <string.h>

static reel stored_recording(const rig *r)
{
    return read_reel(r->axes == 2 ? "fixtures/recording1_2d.abut" : "fixtures/recording1_3d.abut");
}

// A later version may correct the physics, so the ticks' hashes need not match.
TEST(a_stored_recording_opens_whole_and_plays_with_the_expected_physics)
{
    reel stored = stored_recording(r);
    abut_recording recording;
    abut_player *player = open_reel(&stored, NULL, &recording);
    assert_true(recording.dimension == r->axes && recording.length_unit == 1 && recording.version[0] == 1);
    assert_true(recording.end == ABUT_RECORDING_WHOLE && recording.ticks == STORED_TICKS);
    const uint32_t solids = r->axes == 2 ? 7 : 10;
    for (uint32_t tick = 1; tick <= STORED_TICKS; tick++) {
        const uint32_t fallen = tick <= STORED_FALLING_TICKS ? tick : tick + 1 - STORED_FALLING_TICKS;
        assert_int_equal(play_tick(player).flags & ~(uint32_t)ABUT_PLAYED_DIFFERS,
                         tick == STORED_FALLING_TICKS + 1 ? ABUT_PLAYED_REWOUND : 0);
        for (uint64_t id = STORED_BENCH; id <= STORED_HANGING; id++)
            assert_int_equal(played_body(player, id).flags, ABUT_BODY_ASLEEP);
        for (uint64_t id = STORED_FIRST_RESTING; id < STORED_FIRST_FALLING; id++)
            assert_near(played_body(player, id).velocity[1], 0, GRAVITY * DT / 5);
        for (uint64_t id = STORED_FIRST_FALLING + 1; id < STORED_FIRST_FALLING + solids; id++)
            assert_near(played_body(player, id).velocity[1], -GRAVITY * DT * fallen, 1e-5);
    }
    assert_near(played_body(player, STORED_FIRST_FALLING).velocity[0], STORED_KICK, 1e-6);
    abut_played_joint joints[2];
    uint32_t count = 0;
    assert_int_equal(abut_read_played_joints(player, joints, sizeof *joints, 2, &count), ABUT_OK);
    assert_int_equal(count, 2);
    assert_int_equal(joints[0].body_b + joints[1].body_b, STORED_DOOR + STORED_HANGING);

    // The stored shapes weigh what the same shapes do when they are made now.
    abut_shape gallery[GALLERY_ROOM];
    assert_int_equal(make_gallery(r, gallery, &count), solids + 4);
    for (uint32_t i = 0; i < solids; i++) {
        const abut_shape shape = played_body(player, STORED_FIRST_FALLING + i).shape;
        abut_mass old = {.size = sizeof old}, made = old;
        assert_int_equal(abut_compute_mass(abut_player_solver(player), &shape, 1, 1, &old), ABUT_OK);
        assert_ok(r, abut_compute_mass(r->solver, &gallery[i], 1, 1, &made));
        assert_near(old.mass / made.mass, 1, 1e-4);
        assert_near(old.inertia[0] / made.inertia[0], 1, 1e-4);
    }
    abut_destroy_player(player);
    free(stored.bytes);
}

// The solver has none of the shapes, so the stored contacts and joints alone hold the bodies when they wake.
TEST(a_stored_snapshot_with_kept_bodies_joints_and_composites_opens_whole)
{
    reel stored = read_reel(r->axes == 2 ? "fixtures/format2_kept_2d.bin" : "fixtures/format2_kept_3d.bin");
    size_t bytes = 0;
    assert_ok(r, abut_restore(r->solver, stored.bytes, stored.length));
    uint8_t *again = rig_save(r, &bytes);
    assert_int_equal(bytes, stored.length);
    assert_memory_equal(again, stored.bytes, bytes);
    free(again);
    free(stored.bytes);

    r->tick.sleep = r->tick.keep_bodies = 1;
    for (uint64_t id = STORED_BENCH; id <= STORED_HANGING; id++)
        assert_ok(r, abut_wake(r->solver, id));
    assert_ok(r, abut_begin(r->solver, &r->tick));
    assert_ok(r, abut_solve(r->solver));
    assert_int_equal(rig_counters(r).moved_bodies, 3);
    for (uint32_t i = 0; i < 3; i++) {
        static const double places[3][2] = {{-1.5, 0.25}, {1.5, 1}, {0, 3}};
        uint32_t id = 0;
        float position[3] = {0}, velocity[3] = {0};
        const abut_body_results results = {
            .size = sizeof results, .id.data = &id, .position.data = position, .velocity.data = velocity};
        assert_ok(r, abut_read_moved_bodies(r->solver, i, &results, 1));
        assert_in_range(id, STORED_BENCH, STORED_HANGING);
        assert_vector(from_floats(position),
                      xyz(places[id - STORED_BENCH][0], places[id - STORED_BENCH][1], 0), 0.005);
        assert_near(length(from_floats(velocity)), 0, GRAVITY * DT / 20);
    }
}

static reel record_three_ticks(rig *r)
{
    reel recorded = {0};
    rig_stack(r, 1);
    assert_ok(r, abut_start_recording(r->solver, write_to_reel, &recorded));
    run(r, 3);
    assert_ok(r, abut_stop_recording(r->solver));
    return recorded;
}

// Only the last of its ticks may lack a hash.
static void expect_true_ticks(abut_player *player, const abut_recording *recording, uint32_t *unchecked)
{
    for (uint32_t tick = 1; tick <= recording->ticks; tick++) {
        const uint32_t flags = play_tick(player).flags;
        assert_int_equal(flags & ~(tick == recording->ticks ? (uint32_t)ABUT_PLAYED_UNCHECKED : 0), 0);
        *unchecked += flags != 0;
    }
}

enum {
    HEADER_BYTES = 40
};

TEST(a_recording_that_is_cut_anywhere_plays_as_far_as_it_goes)
{
    reel whole = record_three_ticks(r);
    abut_recording recording;
    abut_player *player = open_reel(&whole, NULL, &recording);
    uint32_t ticks = 0, unchecked = 0;
    for (size_t length = 0; length < whole.length; length += length < 64 ? 1 : 7) {
        uint8_t *cut = memcpy(malloc(length + !length), whole.bytes, length);
        const abut_status status = abut_open_recording(player, cut, length, &recording);
        assert_int_equal(status, length < HEADER_BYTES ? ABUT_BAD_ARGUMENT : ABUT_OK);
        assert_non_null(strstr(abut_player_error(player), length ? "cut off" : "empty"));
        if (status == ABUT_OK) {
            assert_int_equal(recording.end, ABUT_RECORDING_CUT_OFF);
            assert_in_range(recording.ticks, ticks, ticks + 1);
            ticks = recording.ticks;
            expect_true_ticks(player, &recording, &unchecked);
        }
        free(cut);
    }
    assert_true(ticks == 3 && unchecked > 0);
    abut_destroy_player(player);
    free(whole.bytes);
}

TEST(a_flipped_bit_anywhere_is_called_damage)
{
    reel whole = record_three_ticks(r);
    abut_recording recording;
    abut_player *player = open_reel(&whole, NULL, &recording);
    uint32_t unchecked = 0;
    for (size_t bit = 0; bit < 8 * whole.length; bit += 29) {
        whole.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        const abut_status status = abut_open_recording(player, whole.bytes, whole.length, &recording);
        assert_int_equal(status, bit / 8 < HEADER_BYTES ? ABUT_BAD_ARGUMENT : ABUT_OK);
        assert_non_null(strstr(abut_player_error(player), bit / 8 < 8 ? "not a recording" : "damaged"));
        if (status == ABUT_OK) {
            assert_int_equal(recording.end, ABUT_RECORDING_DAMAGED);
            expect_true_ticks(player, &recording, &unchecked);
        }
        whole.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    abut_destroy_player(player);
    free(whole.bytes);
}

TEST(a_player_that_runs_out_of_memory_says_so_and_leaks_nothing)
{
    reel stored = stored_recording(r);
    for (uint32_t refused = 1, calls = refused; refused <= calls; refused += 1 + refused / 40) {
        ledger book = {.refused_call = refused};
        abut_options options = ledger_options(&book);
        abut_recording recording = {.size = sizeof recording};
        abut_played_tick played = {.size = sizeof played};
        abut_player *player = NULL;
        options.size = sizeof options;
        abut_status status = abut_create_player(&options, &player);
        status = status ? status : abut_open_recording(player, stored.bytes, stored.length, &recording);
        for (uint32_t tick = 0; tick < STORED_TICKS && status == ABUT_OK; tick++)
            status = abut_play_tick(player, 0, &played);
        assert_int_equal(status, book.calls >= refused ? ABUT_OUT_OF_MEMORY : ABUT_OK);
        if (player && status != ABUT_OK && !strstr(abut_player_error(player), "out of memory"))
            fail_msg("%s", abut_player_error(player));
        abut_destroy_player(player);
        assert_int_equal(book.blocks, 0);
        calls = status == ABUT_OK ? 0 : UINT32_MAX;
    }
    free(stored.bytes);
}
