// Begin, end and hit events.
#include "check.h"

// Puts the second body at a gap from the floor, at rest, and gives +1 for a begin and -1 for an end.
static int hover_at(rig *r, double gap)
{
    r->bodies[1].gravity_scale = r->bodies[1].velocity[1] = 0;
    r->bodies[1].position[1] = 0.5 + gap;
    run(r, 1);
    assert_true(rig_counters(r).events <= 1);
    return (int)count_events(r, ABUT_BEGIN) - (int)count_events(r, ABUT_END);
}

TEST(touching_begins_within_5_mm_and_ends_beyond_10)
{
    const double gaps[] = {0.015, 0.007, 0.004, 0.007, 0.009, 0.011, 0.007, 0.004, 5};
    const int events[] = {0, 0, 1, 0, 0, -1, 0, 1, -1};
    for (door through = DOOR_SHAPES; through <= DOOR_WORLD; through++) {
        rig *own = another(r, NULL);
        own->door = through;
        rig_stack(own, 1);
        for (size_t i = 0; i < COUNT_OF(gaps); i++)
            if (hover_at(own, gaps[i]) != events[i])
                fail_msg("door %d, step %u", through, (unsigned)i);
    }
}

TEST(a_sensor_needs_overlap_and_pushes_nothing)
{
    body *crate = rig_stack(r, 1);
    crate->surface.sensor = 1;
    for (abut_body_type type = ABUT_DYNAMIC; type <= ABUT_KINEMATIC; type++) {
        crate->type = type;
        assert_int_equal(hover_at(r, 0.002), 0);
        assert_int_equal(hover_at(r, -0.002), 1);
        assert_true(read_event(r, 0).sensor);
        assert_int_equal(hover_at(r, -0.3), 0);
        assert_near(crate->position[1], 0.5 - 0.3, 0);
        assert_int_equal(read_report(r, 0).flags, ABUT_CONTACT_SENSOR | ABUT_CONTACT_TOUCHING);
        assert_int_equal(hover_at(r, 0.002), -1);
    }
}

TEST(a_hit_needs_the_hit_speed_and_an_impulse)
{
    const float speeds[] = {0.9f, 1.1f, 30, 2.9f, 3.1f, 0.3f};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        rig *own = another(r, NULL);
        body *crate = rig_stack(own, 1);
        crate->position[1] = 0.6;
        crate->gravity_scale = 0;
        crate->velocity[1] = -speeds[i];
        own->tick.hit_speed = i < 3 ? 1 : i < 5 ? 3 : 0.2f;
        own->tick.reports = ABUT_REPORT_HITS;
        uint32_t hits = 0;
        for (uint32_t tick = 0; tick < 40; tick++) {
            run(own, 1);
            if (rig_counters(own).events == 0)
                continue;
            const abut_event hit = read_event(own, 0);
            assert_true(hit.kind == ABUT_HIT && read_report(own, hit.report).normal_impulse > 0);
            if (hits++ == 0)
                assert_near(hit.speed, speeds[i], 1e-4);
        }
        assert_int_equal(hits > 0, speeds[i] > own->tick.hit_speed);
    }
}

TEST(a_removed_body_ends_its_contacts_by_id)
{
    rig_stack(r, 3);
    r->flipped = true;
    run(r, 10);
    r->bodies[2].absent = true;
    run(r, 1);
    assert_int_equal(rig_counters(r).events, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const abut_event end = read_event(r, i);
        assert_true(end.kind == ABUT_END && end.report == ABUT_NO_INDEX);
        assert_true(end.id_a == r->bodies[2 + i].id && end.id_b == r->bodies[1 + i].id);
    }
}

TEST(a_filter_ends_a_touch_and_lifting_it_begins_one)
{
    body *crate = rig_stack(r, 1);
    assert_int_equal(hover_at(r, 0), 1);
    crate->surface.mask = 0;
    assert_int_equal(hover_at(r, 0), -1);
    crate->surface.mask = 1;
    assert_int_equal(hover_at(r, 0), 1);
}

static int compare_events(const abut_event *a, const abut_event *b)
{
    const uint32_t ranks[] = {[ABUT_END] = 0, [ABUT_BEGIN] = 1, [ABUT_HIT] = 2};
    uint64_t keys[2][3];
    for (size_t i = 0; i < 2; i++) {
        const abut_event *e = i ? b : a;
        keys[i][0] = ranks[e->kind];
        keys[i][1] = e->id_a < e->id_b ? e->id_a : e->id_b;
        keys[i][2] = e->id_a ^ e->id_b ^ keys[i][1];
    }
    for (size_t i = 0; i < 3; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static uint64_t mark_of(uint64_t a, uint64_t b)
{
    return hash_bytes(1, &a, sizeof a) * hash_bytes(1, &b, sizeof b);
}

TEST(events_are_in_order_and_account_for_every_touch)
{
    uint64_t told = 0;
    rig_churn(r, 5, 96);
    r->shuffle = 5;
    r->tick.sleep = r->omits_sleepers = true;
    r->tick.sleep_speed = 0.5f;
    r->tick.sleep_time = 0.05f;
    for (uint32_t tick = 0; tick < 150; tick++) {
        rig_stir(r, tick);
        run(r, 1);
        for (uint32_t i = 0; i < rig_counters(r).events; i++) {
            const abut_event event = read_event(r, i), before = read_event(r, i - (i > 0));
            assert_true(i == 0 || compare_events(&before, &event) < 0);
            assert_true(event.report == ABUT_NO_INDEX || read_report(r, event.report).id[0] == event.id_a);
            told += event.kind == ABUT_BEGIN ? mark_of(event.id_a, event.id_b) : 0;
            told -= event.kind == ABUT_END ? mark_of(event.id_a, event.id_b) : 0;
        }
        uint64_t touching = 0;
        for (uint32_t i = 0; i < rig_counters(r).reports; i++) {
            const report contact = read_report(r, i);
            touching += contact.flags & ABUT_CONTACT_TOUCHING ? mark_of(contact.id[0], contact.id[1]) : 0;
        }
        assert_int_equal(told, touching);
    }
}

// The floor has the lowest id, so its contacts all tie on the first id, and each column's are scattered.
TEST(many_events_are_in_order_whatever_their_ids)
{
    enum {
        COLUMNS = 60,
        CRATES = 3 * COLUMNS
    };
    const uint64_t steps[] = {1, 259, 0x1000001, 0x100000001};
    for (size_t way = 0; way < COUNT_OF(steps); way++) {
        rig *own = another(r, NULL);
        rig_add(own, ABUT_STATIC, rig_box(own, 2 * COLUMNS, 1), 0, -1)->id = 0;
        for (uint32_t i = 0; i < CRATES; i++) {
            const uint32_t column = i / 3;
            rig_crate(own, 1.5 * column, 0.5 + i % 3)->id = (1 + i * 71 % CRATES) * steps[way];
        }
        own->shuffle = 3;
        run(own, 1);
        assert_int_equal(count_events(own, ABUT_BEGIN), CRATES);
        for (uint32_t i = 1; i < CRATES; i++) {
            const abut_event event = read_event(own, i), before = read_event(own, i - 1);
            assert_true(compare_events(&before, &event) < 0);
        }
    }
}
