// Writes the format-1 fixtures, after checking that each snapshot holds what its scene promises. It needs the
// library of commit 5bfe5f7, and refuses a snapshot of any other format: see fixtures/README.md.
#include "format1.h"

#include <stdio.h>

// What is checked here of format 1.
typedef struct header {
    uint32_t magic, format, axes;
    float length_unit;
    uint32_t bodies, fields, requests, slots, options;
    float substep, gravity[3];
    uint32_t zero;
} header;

typedef struct contact_head {
    uint32_t row[2], state, report;
} contact_head;

enum {
    HAS_REST = 1 << 0,
    HAS_EXTRAS = 1 << 1,
    HAS_WORDS = 1 << 2,
    MASS_AND_CENTRE = 1 << 3 | 1 << 5,
    EVERY_LOAD = 63 << 3,
    BODY_ASLEEP = 1 << 11,
    BODY_FAULT = 31 << 24,
    LIVE = 1 << 0,
    FLIPPED = 1 << 1,
    KEPT = 1 << 2,
    GIVEN = 1 << 3,
    SENSING = 1 << 7,
    BOUNCY = 1 << 8,
    EXTRAS = 1 << 9,
    RESTATED = 1 << 10,
    IMPACT = 1 << 13,
    TOUCHING = 1 << 21,
    COLOUR = 63 << 24,
    OVERFLOW_COLOUR = 33 << 24
};

typedef struct snapshot {
    uint8_t *data;
    size_t bytes;
    header header;
} snapshot;

static snapshot save(const rig *r)
{
    snapshot saved = {0};
    saved.data = rig_save(r, &saved.bytes);
    assert_non_null(saved.data);
    memcpy(&saved.header, saved.data, sizeof saved.header);
    if (saved.header.format != 1)
        fail_msg("this library writes format %u: the fixtures need that of commit 5bfe5f7",
                 saved.header.format);
    return saved;
}

static uint32_t count_bodies(const snapshot *saved, uint32_t any_of)
{
    uint32_t count = 0, flags = 0;
    for (size_t row = 0; row < saved->header.bodies; row++) {
        memcpy(&flags, saved->data + sizeof(header) + row * sizeof flags, sizeof flags);
        count += (flags & any_of) != 0;
    }
    return count;
}

// The slots whose state has `value` under `mask`. Slot 0 is never a contact.
static uint32_t count_slots(const snapshot *saved, uint32_t mask, uint32_t value)
{
    const uint8_t *heads = saved->data + sizeof(header) + saved->header.bodies * sizeof(uint32_t[2]);
    uint32_t count = 0;
    for (size_t slot = 1; slot < saved->header.slots; slot++) {
        contact_head head;
        memcpy(&head, heads + slot * sizeof head, sizeof head);
        count += (head.state & mask) == value;
    }
    return count;
}

static uint32_t count_contacts(const snapshot *saved, uint32_t all_of)
{
    return count_slots(saved, LIVE | all_of, LIVE | all_of);
}

static void write_fixture(const rig *r, const scene *s, snapshot *saved)
{
    // Some contacts are submitted with the higher id first, and some with the lower.
    assert_in_range(count_contacts(saved, FLIPPED), 1, count_contacts(saved, 0) - 1);
    FILE *file = fopen(path_of(r, s).text, "wb");
    assert_non_null(file);
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        saved_body out = {.flags = b->flags, .absent = b->absent};
        memcpy(out.position, b->position, sizeof out.position);
        memcpy(out.rotation, b->rotation, sizeof out.rotation);
        memcpy(out.velocity, b->velocity, sizeof out.velocity);
        memcpy(out.spin, b->spin, sizeof out.spin);
        assert_int_equal(fwrite(&out, sizeof out, 1, file), 1);
    }
    assert_int_equal(fwrite(saved->data, 1, saved->bytes, file), saved->bytes);
    assert_int_equal(fclose(file), 0);
    free(saved->data);
}

// One tick, which gives every contact its word. No body may be absent.
static void give_words(rig *r, const scene *s)
{
    scene_collide(r, s);
    for (uint32_t i = 0; i < rig_counters(r).reports; i++) {
        const report contact = read_report(r, i);
        const uint64_t word = word_of(contact.row[0], contact.row[1]);
        const abut_edits edits = {.size = sizeof edits, .word = {&word, 0, ABUT_64_BIT}};
        assert_ok(r, abut_edit_contacts(r->solver, i, &edits, 1));
    }
    scene_solve(r);
}

TEST(sleepers)
{
    r = build_scene(r, &SLEEPERS);
    give_words(r, &SLEEPERS);
    scene_run(r, &SLEEPERS, 240);
    assert_int_equal(rig_counters(r).awake_bodies, 0);
    // The tick in which a velocity changes does not count as rest.
    r->bodies[DRIFTING].velocity[0] = DRIFT_SPEED;
    scene_run(r, &SLEEPERS, 1);
    assert_ok(r, abut_wake(r->solver, r->bodies[DOZING].id));
    scene_run(r, &SLEEPERS, TICKS_RESTED);
    assert_ok(r, abut_wake(r->solver, r->bodies[WOKEN_UPPER].id));
    assert_ok(r, abut_forget(r->solver, r->bodies[FORGOTTEN].id));
    r->bodies[FORGOTTEN].flags = 0; // so the rig submits its pair

    snapshot saved = save(r);
    assert_int_equal(saved.header.options, HAS_REST | HAS_EXTRAS | HAS_WORDS);
    assert_int_equal(saved.header.fields, EVERY_LOAD);
    assert_int_equal(saved.header.requests, 2);
    assert_int_equal(count_bodies(&saved, BODY_ASLEEP), SLEEPERS_BODIES - 4);
    assert_int_equal(count_contacts(&saved, KEPT), count_contacts(&saved, 0) - 1);
    assert_int_equal(count_contacts(&saved, KEPT | SENSING | TOUCHING), 1);
    assert_int_equal(count_contacts(&saved, KEPT | GIVEN), 1);
    assert_int_equal(count_contacts(&saved, KEPT | EXTRAS), 2);
    assert_int_equal(read_report(r, find_report(r, TABLE, FLOOR)).part[1], FLOOR_PART);
    write_fixture(r, &SLEEPERS, &saved);
}

TEST(awake)
{
    r = build_scene(r, &AWAKE);
    give_words(r, &AWAKE);
    scene_run(r, &AWAKE, 120);
    for (uint32_t ball = BOUNCED; ball <= FALLING; ball++) {
        r->bodies[ball].position[1] = BALL_RADIUS + (ball - BOUNCED + 0.5) * IMPACT_SPEED * DT;
        r->bodies[ball].velocity[1] = -IMPACT_SPEED;
    }
    r->bodies[REMOVED].absent = true;
    r->bodies[FAULTY].velocity[0] = NAN;
    scene_run(r, &AWAKE, 1);
    assert_int_equal(count_events(r, ABUT_HIT), 1);

    snapshot saved = save(r);
    assert_int_equal(saved.header.options, HAS_EXTRAS | HAS_WORDS);
    assert_int_equal(saved.header.fields, MASS_AND_CENTRE);
    assert_int_equal(count_bodies(&saved, BODY_FAULT), 1);
    assert_true(count_slots(&saved, LIVE, 0) > 0);
    assert_int_equal(count_contacts(&saved, BOUNCY | IMPACT | TOUCHING), 1);
    assert_int_equal(count_contacts(&saved, SENSING | TOUCHING), 1);
    assert_int_equal(count_contacts(&saved, EXTRAS), 2);
    // The doors are taken by the sum of the two indices, modulo 3: these sums are 1, 3, 5 and 7.
    for (uint32_t upper = COLUMN_BOTTOM; upper <= COLUMN_TOP; upper++)
        assert_true(read_report(r, find_report(r, upper - 1, upper)).flags & ABUT_CONTACT_TOUCHING);
    assert_in_range(count_contacts(&saved, GIVEN), 3, count_contacts(&saved, 0) - 1);
    write_fixture(r, &AWAKE, &saved);
}

TEST(hub)
{
    r = build_scene(r, &HUB);
    scene_run(r, &HUB, 120);
    snapshot saved = save(r);
    assert_true(saved.header.length_unit == 100 && saved.header.options == 0);
    assert_int_equal(count_slots(&saved, COLOUR, OVERFLOW_COLOUR), HUB_BALLS);
    write_fixture(r, &HUB, &saved);
}

TEST(belts)
{
    r = build_scene(r, &BELTS);
    scene_run(r, &BELTS, 120);
    assert_true(r->bodies[BELTED_LOW_ID].id < r->bodies[FLOOR].id);
    assert_true(r->bodies[BELTED_HIGH_ID].id > r->bodies[FLOOR].id);
    r->omits_sleepers = false;
    r->bodies[BELTED_LOW_ID].surface.belt[0] = -BELT_SPEED;
    r->bodies[BELTED_HIGH_ID].surface.belt[0] = BELT_SPEED;
    scene_collide(r, &BELTS);
    edit_surface_velocity(r, PUSHED, BELT_SPEED / 2);
    // A snapshot cannot be taken in an open tick, and a tick of no length leaves the contacts as they are.
    r->tick.dt = 0;
    scene_run(r, &BELTS, 1);

    snapshot saved = save(r);
    assert_int_equal(count_bodies(&saved, BODY_ASLEEP), 3);
    assert_int_equal(count_contacts(&saved, EXTRAS | RESTATED), 3);
    write_fixture(r, &BELTS, &saved);
}
