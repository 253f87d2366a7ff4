// Sleep: when islands fall into it, and everything that wakes them.
#include "check.h"

enum {
    FLOOR,
    BOTTOM,
    TOP,
    APART,
    SETTLING_TICKS = 90
};

static void fall_asleep(rig *r)
{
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
    run(r, 120);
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
    }
}

TEST(new_gravity_or_turning_sleep_off_wakes_everything)
{
    fall_asleep(r);
    r->tick.gravity[0] = 0.01f;
    run(r, 1);
    assert_int_equal(rig_counters(r).awake_bodies, 3);
    run(r, SETTLING_TICKS);
    assert_int_equal(rig_counters(r).awake_bodies, 0);
    r->tick.sleep = 0;
    run(r, 1);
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
        run(own, 300);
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
    r->link_count = 0;
    run(r, SETTLING_TICKS);
    assert_true(is_asleep(&r->bodies[BOTTOM]));
    r->link_count = 1;
    run(r, 1);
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
