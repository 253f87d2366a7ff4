// Snapshots: rollback, and refusal of damaged ones. Files of format 1 are in test_format1.c, and forged
// snapshots in ../core/test_format2.c.
#include "check.h"

#include <stdio.h>

enum {
    FORMAT_AT = 4 // bytes into the header
};

TEST(rolling_back_every_tick_gives_the_straight_run)
{
    enum {
        BACK = 4,
        BODIES = 63
    };
    static body history[BACK][BODIES];
    uint8_t *snapshots[BACK] = {0};
    size_t bytes[BACK] = {0};
    rig *straight = another(r, NULL);
    rig_churn(r, 4, BODIES - 3);
    rig_churn(straight, 4, BODIES - 3);
    for (uint32_t tick = 0; tick < 60; tick++) {
        const uint32_t at = tick % BACK;
        if (tick >= BACK) {
            assert_ok(r, rig_begin(r));
            assert_ok(r, abut_restore(r->solver, snapshots[at], bytes[at]));
            memcpy(r->bodies, history[at], sizeof *history);
            run(r, BACK);
        }
        assert_int_equal(rig_hash(r), rig_hash(straight));
        free(snapshots[at]);
        snapshots[at] = rig_save(r, &bytes[at]);
        memcpy(history[at], r->bodies, sizeof *history);
        run(r, 1);
        run(straight, 1);
    }
    for (uint32_t at = 0; at < BACK; at++)
        free(snapshots[at]);
}

// The stack has just been told to wake, the crate beside it is asleep, and the first pair has a word.
static uint8_t *settle_and_save(rig *r, size_t *bytes)
{
    const abut_edits edits = {.size = sizeof edits, .word.data = &(uint32_t){42}};
    rig_stack(r, 3);
    rig_crate(r, 5, 0.5);
    r->tick.sleep = 1;
    collide(r);
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
    conclude(r);
    run(r, 120);
    assert_ok(r, abut_wake(r->solver, r->bodies[1].id));
    return rig_save(r, bytes);
}

static void assert_refused(rig *r, const uint8_t *snapshot, size_t bytes, abut_status status,
                           const char *words)
{
    uint8_t *exact = malloc(bytes ? bytes : 1);
    assert_non_null(exact);
    const abut_status got = abut_restore(r->solver, memcpy(exact, snapshot, bytes), bytes);
    free(exact);
    assert_says(r, got, status, words);
}

TEST(a_truncated_corrupt_or_newer_snapshot_leaves_the_solver_as_it_was)
{
    size_t bytes = 0;
    uint8_t *snapshot = settle_and_save(another(r, NULL), &bytes);
    rig *plain = another(r, NULL);
    rig_churn(r, 1, 20);
    rig_churn(plain, 1, 20);
    run(r, 20);
    collide(r);
    for (size_t length = 0; length < bytes; length++)
        assert_refused(r, snapshot, length, ABUT_BAD_SNAPSHOT, "truncated");
    for (size_t bit = 0; bit < 8 * bytes; bit++) {
        // The format is 2, so one flip in its word makes it 0, and the others make it newer.
        const bool newer = bit / 8 / 4 == FORMAT_AT / 4 && bit != 8 * FORMAT_AT + 1;
        snapshot[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(r, snapshot, bytes, newer ? ABUT_UNSUPPORTED : ABUT_BAD_SNAPSHOT,
                       newer ? "newer" : "snapshot");
        snapshot[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    free(snapshot);
    conclude(r);
    run(r, 5);
    run(plain, 26);
    assert_int_equal(rig_hash(r) ^ rig_hash_readings(r), rig_hash(plain) ^ rig_hash_readings(plain));
}

// Saving it again shows that nothing of it was lost. fixtures/README.md says what the files hold.
TEST(a_stored_snapshot_of_format_2_opens_whole)
{
    static uint8_t stored[1 << 17];
    FILE *file = fopen(r->axes == 2 ? "fixtures/format2_2d.bin" : "fixtures/format2_3d.bin", "rb");
    assert_non_null(file);
    const size_t length = fread(stored, 1, sizeof stored, file);
    assert_true(fclose(file) == 0 && length < sizeof stored);
    assert_ok(r, abut_restore(r->solver, stored, length));
    size_t bytes = 0;
    uint8_t *again = rig_save(r, &bytes);
    assert_int_equal(bytes, length);
    assert_memory_equal(again, stored, length);
    free(again);
}

TEST(another_dimension_or_length_unit_or_a_short_buffer_is_refused)
{
    size_t bytes = 0, needed = 0;
    uint8_t *snapshot = settle_and_save(r, &bytes);
    assert_refused(another(&(rig){.axes = 5 - r->axes, .capacity = 1}, NULL), snapshot, bytes,
                   ABUT_BAD_SNAPSHOT, "dimension");
    assert_refused(another(r, &(abut_options){.length_unit = 100}), snapshot, bytes, ABUT_BAD_SNAPSHOT,
                   "length unit");
    assert_says(r, abut_save(r->solver, snapshot, bytes - 1, &needed), ABUT_OVER_LIMIT, "buffer");
    assert_int_equal(needed, bytes);
    free(snapshot);
}
