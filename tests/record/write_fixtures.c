// Not a test: it made the files in fixtures/, which are frozen. It writes to the current folder, and only the
// files that are not there.
#include "reel.h"
#include "stored.h"

#include <stdio.h>
#include <string.h>

static void store(const rig *r, const char *name, const char *ending, const uint8_t *bytes, size_t length)
{
    char path[64];
    assert_true(snprintf(path, sizeof path, "%s_%ud.%s", name, r->axes, ending) > 0);
    FILE *file = fopen(path, "wbx");
    if (file)
        assert_true(fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void found_tick(rig *r)
{
    finding f = {.rig = r, .excluded = &(named_pair){STORED_GROUND, STORED_LEDGE}, .excluded_count = 1};
    assert_ok(r, give_bodies(r));
    assert_ok(r, rig_add_joints(r));
    assert_ok(r, find_pairs(&f));
    assert_ok(r, end_tick(r));
}

static void settle(rig *r)
{
    const body *floor =
        rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 2, .width = 1, .cell = 3}), 0, 0);
    rig_add(r, ABUT_DYNAMIC, rig_row_of(r, rig_box(r, 0.2f, 0.25f), 2, 1, 0.5f), -1.5, 0.25);
    const body *door = rig_crate(r, 1.5, 1), *hanging = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.2f), 0, 3);
    rig_join(r, ABUT_HINGE, floor, door, door->position);
    tie *rod = rig_join(r, ABUT_DISTANCE, floor, hanging, hanging->position);
    rod->anchor[0][1] += rod->slide.target = 1;
    r->tick.sleep = r->tick.keep_bodies = r->omits_still = 1;
    for (uint32_t tick = 0; tick < 90; tick++)
        found_tick(r);
    assert_int_equal(rig_counters(r).stored_bodies, STORED_KEPT);
    assert_ok(r, abut_remove_joint(r->solver, 1));
    assert_ok(r, abut_destroy_shape(r->solver, rig_ball(r, 1)));
}

static void seed_contact(rig *r)
{
    const abut_edits edits = {.size = sizeof edits,
                              .friction.data = &(float){0.5f},
                              .point_impulse = {&(float){0.04f}, 0, ABUT_SHARED}};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
}

static void kick(rig *r, uint32_t stages)
{
    const abut_motion motion = {.size = sizeof motion,
                                .body.data = &(uint32_t){STORED_FIRST_FALLING},
                                .velocity.data = (const float[3]){STORED_KICK}};
    if (stages == 0)
        assert_ok(r, abut_set_motion(r->solver, &motion, 1));
}

TEST(write_fixtures)
{
    abut_shape gallery[GALLERY_ROOM];
    body saved[32];
    uint32_t solids = 0;
    size_t bytes = 0;
    reel recorded = {0};
    settle(r);
    uint8_t *snapshot = rig_save(r, &bytes);
    store(r, "format2_kept", "bin", snapshot, bytes);

    assert_ok(r, abut_start_recording(r->solver, write_to_reel, &recorded));
    const uint32_t shapes = make_gallery(r, gallery, &solids);
    rig_add(r, ABUT_STATIC, rig_box(r, 3, 1), 20, -1);
    for (uint32_t i = 0; i < 3; i++)
        rig_crate(r, 18 + 2 * i, 0.5);
    for (uint32_t i = 0; i < shapes; i++)
        rig_add(r, i < solids ? ABUT_DYNAMIC : ABUT_STATIC, gallery[i], 30 + 2 * i, 10);
    r->links[r->link_count++] =
        (pair){STORED_FIRST_RESTING - STORED_GROUND, STORED_FIRST_RESTING + 1 - STORED_GROUND};
    found_tick(r);
    assert_ok(r, abut_save_checkpoint(r->solver, 1, 2));
    memcpy(saved, r->bodies, r->count * sizeof *saved);
    r->door = DOOR_EACH_IN_TURN;
    r->edit = seed_contact;
    run(r, 1);
    r->edit = NULL;
    assert_ok(r, abut_wake(r->solver, STORED_FIRST_RESTING));
    assert_ok(r, abut_forget(r->solver, STORED_FIRST_FALLING));
    assert_ok(r, abut_remove(r->solver, 1));
    assert_ok(r, abut_remove_joint(r->solver, 1));
    assert_ok(r, abut_trim(r->solver));
    found_tick(r);
    found_tick(r);
    assert_ok(r, abut_restore_checkpoint(r->solver, 1));
    assert_ok(r, abut_drop_checkpoints(r->solver));
    memcpy(r->bodies, saved, r->count * sizeof *saved);
    found_tick(r);
    found_tick(r);
    r->joints = kick;
    r->ties[1].known_hash = 0;
    found_tick(r);
    assert_ok(r, abut_clear(r->solver));
    assert_ok(r, abut_stop_recording(r->solver));
    store(r, "recording1", "abut", recorded.bytes, recorded.length);
    free(recorded.bytes);
    free(snapshot);
}
