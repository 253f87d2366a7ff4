// Sleep: when islands fall into it, and everything that wakes them.
#include "check.h"

enum {
    FLOOR,
    BOTTOM,
    TOP,
    APART,
    SETTLING_TICKS = 90
};

static abut_wakefulness why_awake(const rig *r, const body *b)
{
    abut_wakefulness why = {.size = sizeof why};
    assert_ok(r, abut_why_awake(r->solver, b->id, &why));
    return why;
}

// `driver` and the last two bodies may be null, for an id of 0.
static uint64_t id_of(const body *b) { return b ? b->id : 0; }
#define assert_reason(r, b, expected, by, with)                \
    do {                                                       \
        assert_int_equal(why_awake(r, b).reason, expected);    \
        assert_int_equal(why_awake(r, b).restless, id_of(by)); \
        assert_int_equal(why_awake(r, b).driver, id_of(with)); \
    } while (0)
#define assert_cause(r, b, expected, at, by)                    \
    do {                                                        \
        assert_int_equal(why_awake(r, b).cause, expected);      \
        assert_int_equal(why_awake(r, b).disturbed, id_of(at)); \
        assert_int_equal(why_awake(r, b).disturber, id_of(by)); \
    } while (0)

static void fall_asleep(rig *r)
{
    r->tick.reports |= ABUT_REPORT_SLEEP;
    rig_stack(r, 2);
    rig_crate(r, 5, 0.5);
    r->tick.sleep = 1;
    run(r, SETTLING_TICKS);
    assert_true(is_asleep(&r->bodies[BOTTOM]) && is_asleep(&r->bodies[TOP]) && is_asleep(&r->bodies[APART]));
}

TEST(sleep_takes_the_stated_time_and_ends_no_contact)
{
    const body *crate = rig_stack(r, 1);
    r->tick.sleep = 1;
    uint32_t ticks = 0;
    for (; !is_asleep(crate) && ticks < SETTLING_TICKS; ticks++) {
        run(r, 1);
        assert_int_equal(count_events(r, ABUT_END), 0);
    }
    assert_in_range(ticks, 30, 36);
    const uint64_t hash = rig_hash(r);
    run(r, 5);
    assert_int_equal(rig_hash(r), hash);
    assert_near(length(from_floats(crate->velocity)), 0, 0);
    assert_int_equal(rig_counters(r).solved_manifolds + rig_counters(r).awake_bodies, 0);
    const report contact = read_report(r, 0);
    assert_int_equal(contact.flags & ~(uint32_t)ABUT_CONTACT_RECYCLED,
                     ABUT_CONTACT_TOUCHING | ABUT_CONTACT_ASLEEP);
    assert_near(contact.normal_impulse, GRAVITY * DT, 1e-3);
}

TEST(nothing_sleeps_unless_asked)
{
    const body *crate = rig_stack(r, 1);
    run(r, SETTLING_TICKS);
    assert_false(is_asleep(crate));
}

TEST(a_slow_body_that_is_gathering_speed_stays_awake)
{
    body *crate = rig_crate(r, 0, 0);
    crate->gravity_scale = 0.002f;
    r->tick.sleep = 1;
    r->tick.reports |= ABUT_REPORT_SLEEP;
    uint32_t unsteady = 0;
    for (uint32_t tick = 0; tick < 120; tick++) {
        run(r, 1);
        unsteady += why_awake(r, crate).reason == ABUT_AWAKE_UNSTEADY;
    }
    assert_in_range(unsteady, 7, 8); // once for each 5 mm/s
    assert_near(crate->velocity[1], -0.04, 1e-5);
}

typedef enum disturbance {
    WAKE_CALL,
    FORGET_CALL,
    NEW_POSITION,
    NEW_ROTATION,
    NEW_VELOCITY,
    NEW_SPIN,
    NEW_FORCE,
    NEW_TORQUE,
    NEW_MASS,
    NEW_INERTIA,
    NEW_GRAVITY_SCALE,
    NEW_LOCKS,
    NEW_TYPE,
    REMOVAL,
    SET_ASIDE,
    // These show only in the pair, so they need it to be submitted.
    NEW_FRICTION,
    NEW_FILTER,
    NEW_BELT,
    NEW_SENSOR,
    NEW_SHAPE,
    DISTURBANCE_COUNT
} disturbance;

static void disturb(rig *r, body *b, disturbance how)
{
    if (how == WAKE_CALL || how == FORGET_CALL)
        assert_ok(r, (how == WAKE_CALL ? abut_wake : abut_forget)(r->solver, b->id));
    if (how == NEW_ROTATION)
        rig_tilt(r, b, 0.001f);
    float *const numbers[DISTURBANCE_COUNT] = {[NEW_VELOCITY] = b->velocity,
                                               [NEW_SPIN] = &b->spin[2],
                                               [NEW_FORCE] = b->force,
                                               [NEW_TORQUE] = &b->torque[2],
                                               [NEW_MASS] = &b->mass,
                                               [NEW_INERTIA] = &b->inertia[2],
                                               [NEW_GRAVITY_SCALE] = &b->gravity_scale,
                                               [NEW_FRICTION] = &b->surface.friction,
                                               [NEW_BELT] = b->surface.belt};
    if (numbers[how])
        *numbers[how] += 0.001f;
    b->position[0] += how == NEW_POSITION ? 1e-4 : 0;
    b->locks = how == NEW_LOCKS ? ABUT_LOCK_X : 0;
    b->type = how == NEW_TYPE ? ABUT_STATIC : ABUT_DYNAMIC;
    b->absent = how == REMOVAL;
    b->mass = how == SET_ASIDE ? NAN : b->mass;
    b->surface.mask = how != NEW_FILTER;
    b->surface.sensor = how == NEW_SENSOR;
    b->shape = how == NEW_SHAPE ? rig_box(r, 0.4f, 0.5f) : b->shape;
}

static abut_wake_cause cause_of(disturbance how)
{
    if (how <= FORGET_CALL)
        return ABUT_WOKE_REQUESTED;
    if (how <= NEW_TYPE)
        return ABUT_WOKE_CHANGED;
    if (how <= SET_ASIDE)
        return ABUT_WOKE_REMOVED;
    return how == NEW_FILTER || how == NEW_SENSOR ? ABUT_WOKE_LOST_CONTACT : ABUT_WOKE_MATERIAL;
}

TEST(each_disturbance_wakes_its_whole_island_and_no_other)
{
    for (uint32_t omitted = 0; omitted < 2; omitted++)
        for (disturbance how = 0; how < (omitted ? NEW_FRICTION : DISTURBANCE_COUNT); how++) {
            rig *own = another(r, NULL);
            own->omits_sleepers = omitted;
            fall_asleep(own);
            disturb(own, &own->bodies[BOTTOM], how);
            assert_int_equal(rig_tick(own), how == SET_ASIDE ? ABUT_SET_ASIDE : ABUT_OK);
            if (is_asleep(&own->bodies[TOP]) || !is_asleep(&own->bodies[APART]))
                fail_msg("disturbance %d, with sleepers %s", how, omitted ? "omitted" : "submitted");
            const abut_wakefulness why = why_awake(own, &own->bodies[TOP]);
            assert_int_equal(why.cause, cause_of(how));
            assert_int_equal(why.cause == ABUT_WOKE_REMOVED ? why.disturber : why.disturbed,
                             own->bodies[BOTTOM].id);
            assert_int_equal(why_awake(own, &own->bodies[APART]).reason, ABUT_NOT_AWAKE);
        }
}

TEST(a_lost_or_moved_support_wakes_what_it_held)
{
    for (uint32_t way = 0; way < 4; way++) {
        rig *own = another(r, NULL);
        fall_asleep(own);
        own->omits_sleepers = way & 1;
        own->bodies[FLOOR].absent = way & 2;
        own->bodies[FLOOR].position[1] -= 1;
        run(own, 1);
        assert_near(own->bodies[TOP].velocity[1], -GRAVITY * DT, 0.02);
        assert_near(own->bodies[APART].velocity[1], -GRAVITY * DT, 1e-6);
        assert_cause(own, &own->bodies[TOP], way & 2 ? ABUT_WOKE_REMOVED : ABUT_WOKE_LOST_CONTACT,
                     &own->bodies[BOTTOM], &own->bodies[FLOOR]);
    }
}

TEST(new_gravity_or_turning_sleep_off_wakes_everything)
{
    fall_asleep(r);
    r->tick.gravity[0] = 0.01f;
    run(r, 1);
    assert_int_equal(rig_counters(r).awake_bodies, 3);
    assert_cause(r, &r->bodies[TOP], ABUT_WOKE_GRAVITY, NULL, NULL);
    run(r, SETTLING_TICKS);
    assert_int_equal(rig_counters(r).awake_bodies, 0);
    r->tick.sleep = 0;
    run(r, 1);
    assert_cause(r, &r->bodies[TOP], ABUT_WOKE_SLEEP_OFF, NULL, NULL);
    assert_reason(r, &r->bodies[TOP], ABUT_AWAKE_SLEEP_OFF, &r->bodies[TOP], NULL);
    assert_int_equal(rig_counters(r).awake_bodies, 3);
}

TEST(a_steady_force_new_rows_and_an_equal_shape_wake_nothing)
{
    fall_asleep(r);
    r->bodies[TOP].force[1] = -1;
    run(r, SETTLING_TICKS);
    r->shuffle = 1;
    r->bodies[TOP].shape = r->bodies[APART].shape;
    assert_ok(r, abut_wake(r->solver, 12345));
    for (uint32_t tick = 0; tick < 10; tick++) {
        run(r, 1);
        assert_int_equal(rig_counters(r).awake_bodies, 0);
    }
}

TEST(a_touch_wakes_an_island_whose_kept_pairs_then_hold)
{
    r->omits_sleepers = true;
    fall_asleep(r);
    assert_true(rig_counters(r).pairs == 0 && rig_counters(r).reports == 3);
    const double height = r->bodies[BOTTOM].position[1];
    const body *falling = rig_crate(r, 0, 3);
    for (uint32_t tick = 0; is_asleep(&r->bodies[BOTTOM]) && tick < 60; tick++) {
        run(r, 1);
        assert_int_equal(count_events(r, ABUT_END), 0);
    }
    assert_near(falling->position[1], 2.55, 0.07);
    assert_cause(r, &r->bodies[BOTTOM], ABUT_WOKE_TOUCHED, &r->bodies[TOP], falling);
    assert_cause(r, falling, ABUT_WOKE_UNKNOWN, NULL, NULL);
    assert_int_equal(rig_counters(r).solved_manifolds, 3);
    assert_near(r->bodies[BOTTOM].position[1], height, 0.005);
    assert_true(is_asleep(&r->bodies[APART]));
}

TEST(an_awake_pair_that_is_left_out_ends)
{
    const body *crate = rig_stack(r, 1);
    r->tick.sleep = 1;
    run(r, 5);
    assert_ok(r, rig_begin(r));
    conclude(r);
    assert_int_equal(count_events(r, ABUT_END), 1);
    assert_near(crate->velocity[1], -GRAVITY * DT, 0.01);
}

TEST(a_creeping_platform_or_belt_keeps_its_load_awake)
{
    for (uint32_t belt = 0; belt < 2; belt++) {
        rig *own = another(r, NULL);
        const body *top = rig_stack(own, 2);
        own->bodies[FLOOR].type = belt ? ABUT_STATIC : ABUT_KINEMATIC;
        (belt ? own->bodies[FLOOR].surface.belt : own->bodies[FLOOR].velocity)[0] = 0.002f;
        own->tick.sleep = 1;
        own->tick.reports |= ABUT_REPORT_SLEEP;
        run(own, 300);
        assert_reason(own, top, belt ? ABUT_AWAKE_BELT : ABUT_AWAKE_CARRIED, &own->bodies[BOTTOM],
                      &own->bodies[FLOOR]);
        assert_false(is_asleep(top));
        assert_near(top->position[0], 0.01, 0.001);
    }
}

TEST(a_sensor_passing_through_wakes_nothing)
{
    fall_asleep(r);
    body *probe = rig_add(r, ABUT_KINEMATIC, rig_ball(r, 0.2f), -1, 1.5);
    probe->surface.sensor = 1;
    probe->velocity[0] = 2;
    uint32_t events = 0;
    for (uint32_t tick = 0; tick < 60; tick++) {
        run(r, 1);
        events += rig_counters(r).events;
        assert_true(is_asleep(&r->bodies[TOP]));
    }
    assert_int_equal(events, 2);
}

TEST(linked_bodies_sleep_and_wake_as_one)
{
    r->links[r->link_count++] = (pair){TOP, APART};
    fall_asleep(r);
    r->bodies[APART].surface.friction = 0;
    r->bodies[APART].velocity[0] = 0.2f;
    run(r, SETTLING_TICKS);
    assert_false(is_asleep(&r->bodies[BOTTOM]));
    assert_reason(r, &r->bodies[BOTTOM], ABUT_AWAKE_MOVING, &r->bodies[APART], NULL);
    assert_near(why_awake(r, &r->bodies[BOTTOM]).speed, 0.2, 0.002);
    r->link_count = 0;
    run(r, SETTLING_TICKS);
    assert_true(is_asleep(&r->bodies[BOTTOM]));
    r->link_count = 1;
    run(r, 1);
    assert_cause(r, &r->bodies[BOTTOM], ABUT_WOKE_TIED, &r->bodies[TOP], &r->bodies[APART]);
    assert_false(is_asleep(&r->bodies[BOTTOM]));
}

TEST(the_links_of_sleepers_may_be_left_out)
{
    r->links[r->link_count++] = (pair){TOP, APART};
    fall_asleep(r);
    r->link_count = 0;
    run(r, 2);
    assert_int_equal(rig_counters(r).awake_bodies, 0);
    assert_ok(r, abut_wake(r->solver, r->bodies[APART].id));
    run(r, 1);
    assert_int_equal(rig_counters(r).awake_bodies, 3);
}

static void make_slippery(rig *r)
{
    const abut_edits edits = {.size = sizeof edits, .friction = {&(float){0.1f}, 0, ABUT_SHARED}};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, rig_counters(r).reports));
}

TEST(an_edit_wakes_only_when_it_changes)
{
    r->edit = make_slippery;
    fall_asleep(r);
    r->edit = NULL;
    run(r, 1);
    assert_int_equal(rig_counters(r).awake_bodies, 3);
}

TEST(the_cause_of_a_waking_outlasts_a_pause_a_trim_and_an_abandoned_tick)
{
    for (uint32_t keeps = 0; keeps < 2; keeps++) {
        rig *own = another(r, NULL);
        own->tick.keep_bodies = own->omits_sleepers = keeps;
        fall_asleep(own);
        const body *top = &own->bodies[TOP], *bottom = &own->bodies[BOTTOM];
        assert_ok(own, abut_wake(own->solver, bottom->id));
        run(own, 1);
        assert_reason(own, top, ABUT_AWAKE_REQUESTED, bottom, NULL);
        assert_ok(own, abut_trim(own->solver));
        collide(own);
        run(own, 5);
        own->tick.dt = 0;
        run(own, 2);
        assert_cause(own, top, ABUT_WOKE_REQUESTED, bottom, NULL);
        assert_int_equal(why_awake(own, top).ticks, 5);
        assert_int_equal(why_awake(own, top).reason, ABUT_AWAKE_SETTLING);
        assert_near(why_awake(own, top).seconds, 6 * DT, 1e-6);
    }
}

TEST(a_joint_and_a_destroyed_shape_are_named)
{
    r->omits_sleepers = true;
    fall_asleep(r);
    body *floor = &r->bodies[FLOOR], *apart = &r->bodies[APART];
    tie *hinge = rig_join(r, ABUT_HINGE, floor, apart, apart->position);
    hinge->turn.speed = 0.001f;
    hinge->turn.force = 1000;
    run(r, 1);
    const abut_wakefulness why = why_awake(r, apart);
    assert_true(why.cause == ABUT_WOKE_JOINT && why.disturber == hinge->id);
    assert_true(why.reason == ABUT_AWAKE_MOTOR && why.driver == hinge->id);

    assert_ok(r, abut_destroy_shape(r->solver, r->bodies[TOP].shape));
    r->bodies[TOP].shape = r->bodies[BOTTOM].shape = apart->shape = 0;
    run(r, 1);
    assert_int_equal(why_awake(r, &r->bodies[TOP]).cause, ABUT_WOKE_SHAPE);
}

TEST(a_body_that_leaves_an_overlap_is_pushed)
{
    rig_floor(r);
    const body *crate = rig_crate(r, 0, 0.3);
    r->tick.sleep = 1;
    r->tick.reports |= ABUT_REPORT_SLEEP;
    run(r, 2);
    assert_reason(r, crate, ABUT_AWAKE_PUSHED, crate, NULL);
}

TEST(asking_why_needs_the_flag_and_changes_no_bit_and_no_order_shows_in_the_answer)
{
    rig *shuffled = another(r, &(abut_options){.backend = ABUT_BACKEND_SCALAR}), *plain = another(r, NULL);
    rig *const all[] = {r, shuffled, plain};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        rig_churn(all[i], test_seed(5), 40);
        all[i]->tick.sleep = 1;
        all[i]->tick.sleep_speed = 3;
        all[i]->tick.sleep_time = 0.03f;
        all[i]->tick.reports |= all[i] == plain ? 0U : ABUT_REPORT_SLEEP;
    }
    shuffled->shuffle = 7;
    uint32_t woken = 0;
    for (uint32_t tick = 0; tick < 150; tick++) {
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            rig_stir(all[i], tick);
            run(all[i], 1);
        }
        assert_int_equal(rig_hash(r), rig_hash(plain));
        for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
            const abut_wakefulness why = why_awake(r, b), other = why_awake(shuffled, b);
            assert_memory_equal(&why, &other, sizeof why);
            assert_int_equal(why.reason != ABUT_NOT_AWAKE,
                             !b->absent && b->type == ABUT_DYNAMIC && !is_asleep(b));
            woken += why.cause != ABUT_WOKE_UNKNOWN;
        }
    }
    assert_true(woken > 0);
    abut_wakefulness why = {.size = sizeof why};
    assert_says(plain, abut_why_awake(plain->solver, 100, &why), ABUT_BAD_ORDER, "ABUT_REPORT_SLEEP");
}
