// Joints against closed forms, and their life: sleep, faults and refusals. With --joints, the tests of the
// churning scene and of kept bodies cover their order, threads, memory and snapshots.
#include "check.h"

#define PI 3.14159265358979323846

static const double ORIGIN[3] = {0, 0, 0};

typedef struct reading {
    float impulse[3], couple[3], slide, turn, swing;
} reading;

static reading read_joint(const rig *r, uint32_t index)
{
    reading read = {0};
    const abut_joint_reports reports = {.size = sizeof reports,
                                        .impulse.data = read.impulse,
                                        .angular_impulse.data = AXIAL(r, read.couple),
                                        .slide.data = &read.slide,
                                        .turn.data = &read.turn,
                                        .swing.data = &read.swing};
    assert_ok(r, abut_read_joints(r->solver, index, &reports, 1));
    return read;
}

// A body of unit mass and inertia at (x, y), jointed to the world at the origin. The axis of a hinge is z.
static tie *hang(rig *r, abut_joint_kind kind, double x, double y)
{
    const body *world = rig_add(r, ABUT_STATIC, 0, 0, 0);
    tie *joint = rig_join(r, kind, world, rig_add(r, ABUT_DYNAMIC, 0, x, y), ORIGIN);
    for (size_t side = 0; r->axes == 3 && kind == ABUT_HINGE && side < 2; side++)
        joint->frame[side][1] = -(joint->frame[side][3] = sqrtf(0.5f));
    return joint;
}

static body *hung(const rig *r, const tie *joint) { return &r->bodies[joint->bodies.b]; }

TEST(a_pendulum_has_the_period_of_a_compound_pendulum)
{
    const tie *joints[] = {hang(r, ABUT_HINGE, 2 * sin(0.05), -2 * cos(0.05)),
                           hang(r, ABUT_BALL, 2 * sin(0.05), -2 * cos(0.05))};
    const double period = 2 * PI * sqrt((1 + 2 * 2) / (GRAVITY * 2));
    for (uint32_t tick = 1; tick <= 200; tick++) {
        run(r, 1);
        for (size_t i = 0; i < COUNT_OF(joints); i++)
            assert_near(hung(r, joints[i])->position[0], 0.1 * cos(2 * PI * tick * DT / period), 0.002);
    }
}

TEST(a_weld_reports_the_weight_and_its_moment)
{
    hang(r, ABUT_WELD, 2, 0);
    run(r, 60);
    const reading read = read_joint(r, 0);
    assert_vector(from_floats(read.impulse), xyz(0, GRAVITY * DT, 0), 1e-3 * GRAVITY * DT);
    assert_vector(from_floats(read.couple), xyz(0, 0, 2 * GRAVITY * DT), 2e-3 * GRAVITY * DT);
}

TEST(a_motor_accelerates_with_its_torque_up_to_its_speed)
{
    tie *joint = hang(r, ABUT_HINGE, 0, 0);
    joint->turn.speed = 3;
    joint->turn.force = 2;
    run(r, 60);
    assert_near(hung(r, joint)->spin[2], 2, 1e-3);
    assert_near(read_joint(r, 0).turn, 1, 0.01);
    run(r, 60);
    assert_near(hung(r, joint)->spin[2], 3, 1e-3);
}

TEST(limits_stop_a_hinge_a_slider_and_a_rope)
{
    tie *hinge = hang(r, ABUT_HINGE, 1, 0), *slider = hang(r, ABUT_SLIDER, 0, 0),
        *rope = hang(r, ABUT_DISTANCE, 0, 0);
    hinge->turn = slider->slide = (tie_drive){.lower = -0.5f, .upper = 0.25f};
    hung(r, slider)->force[0] = 5;
    rope->slide.upper = 2;
    run(r, 30);
    assert_near(hung(r, rope)->velocity[1], -GRAVITY * 30 * DT, 1e-3);
    run(r, 90);
    assert_near(angle_of(r, hung(r, hinge)), -0.5, 0.002);
    assert_vector(from_doubles(hung(r, slider)->position), xyz(0.25, 0, 0), 0.002);
    assert_near(hung(r, rope)->position[1], -2, 0.002);
    assert_near(read_joint(r, 0).turn, -0.5, 0.002);
    assert_near(read_joint(r, 1).slide, 0.25, 0.002);
    assert_near(read_joint(r, 2).slide, 2, 0.002);
}

TEST(a_spring_gives_way_by_the_force_over_its_stiffness)
{
    const abut_joint_kind kinds[] = {ABUT_SLIDER, ABUT_WHEEL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        tie *joint = hang(r, kinds[i], 0, 0);
        joint->slide.hertz = 2;
        joint->slide.damping_ratio = 1;
        joint->slide.target = 0.5f;
        hung(r, joint)->force[0] = 20;
        run(r, 120);
        assert_near(hung(r, joint)->position[0], 0.5 + 20 / pow(2 * PI * 2, 2), 1e-3);
    }
}

TEST(a_joint_between_free_bodies_keeps_their_momentum_and_reports_what_it_gave)
{
    for (uint32_t kind = ABUT_BALL; kind <= ABUT_WHEEL; kind++) {
        rig *own = another(r, NULL);
        own->tick.gravity[1] = 0;
        body *a = rig_add(own, ABUT_DYNAMIC, 0, -1, 0), *b = rig_add(own, ABUT_DYNAMIC, 0, 0.5, 0.2);
        rig_join(own, (abut_joint_kind)kind, a, b, ORIGIN);
        b->mass = 3;
        a->velocity[1] = 2;
        a->spin[2] = -1;
        for (uint32_t tick = 0; tick < 60; tick++) {
            const vector before = from_floats(b->velocity);
            run(own, 1);
            const reading read = read_joint(own, 0);
            assert_vector(times(3, minus(from_floats(b->velocity), before)), from_floats(read.impulse), 1e-5);
        }
        assert_vector(plus(from_floats(a->velocity), times(3, from_floats(b->velocity))), xyz(0, 2, 0), 1e-4);
    }
}

TEST(redundant_joints_and_locked_axes_hold_still)
{
    for (uint32_t locks = 0; locks < (r->axes == 2 ? 2U : 64U); locks++) {
        rig *own = r;
        own->count = own->tie_count = 0;
        assert_ok(own, abut_clear(own->solver));
        body *held = hung(own, hang(own, ABUT_WELD, 1, 0));
        held->locks = r->axes == 2 ? locks * (ABUT_LOCK_X | ABUT_LOCK_TURN_Z) : locks;
        for (uint32_t kind = ABUT_BALL; kind <= ABUT_WHEEL; kind++)
            rig_join(own, (abut_joint_kind)kind, held - 1, held, ORIGIN);
        rig_join(own, ABUT_WELD, held - 1, rig_add(own, ABUT_STATIC, 0, 5, 0), ORIGIN)->anchor[1][0] = 0;
        run(own, 30);
        assert_vector(from_doubles(held->position), xyz(1, 0, 0), 0.002);
    }
}

TEST(jointed_bodies_sleep_together_and_a_change_of_the_joint_wakes_them)
{
    for (uint32_t keeps = 0; keeps < 2; keeps++) {
        rig *own = another(r, NULL);
        own->tick.sleep = 1;
        own->tick.keep_bodies = keeps;
        own->omits_still = true;
        tie *top = hang(own, ABUT_HINGE, 0, -1);
        body *upper = hung(own, top), *lower = rig_add(own, ABUT_DYNAMIC, 0, 0, -3);
        tie *knee = rig_join(own, ABUT_BALL, upper, lower, (const double[3]){0, -2, 0});
        run(own, 90);
        assert_true(is_asleep(upper) && is_asleep(lower));
        top->turn.force = 0.01f;
        run(own, 1);
        assert_false(is_asleep(upper) || is_asleep(lower));
        run(own, 90);
        assert_true(is_asleep(upper) && is_asleep(lower));
        knee->absent = true;
        run(own, 30);
        assert_near(lower->velocity[1], -GRAVITY * 30 * DT, 1e-3);
        assert_near(upper->position[1], -1, 0.002);
    }
}

TEST(a_slow_motor_keeps_its_body_awake_until_it_stalls)
{
    r->tick.sleep = 1;
    tie *joint = hang(r, ABUT_HINGE, 0, 0);
    joint->turn = (tie_drive){.lower = -1, .upper = 0.02f, .speed = 0.01f, .force = 1};
    run(r, 100);
    assert_false(is_asleep(hung(r, joint)));
    run(r, 100);
    assert_true(is_asleep(hung(r, joint)));
}

TEST(a_bad_joint_is_set_aside_and_named)
{
    const tie *good = hang(r, ABUT_HINGE, 0, -1);
    tie *joint = hang(r, ABUT_HINGE, 0, -1);
    const tie sound = *joint;
    const struct {
        float *field, value;
        abut_fault_cause cause;
    } cases[] = {{&joint->anchor[1][0], NAN, ABUT_FAULT_JOINT_FRAME},
                 {&joint->frame[0][0], 3, ABUT_FAULT_JOINT_FRAME},
                 {&joint->turn.lower, 1, ABUT_FAULT_JOINT_LIMIT},
                 {&joint->turn.hertz, -1, ABUT_FAULT_JOINT_SPRING},
                 {&joint->turn.force, NAN, ABUT_FAULT_JOINT_MOTOR}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *joint = sound;
        *cases[i].field = cases[i].value;
        assert_says(r, rig_tick(r), ABUT_SET_ASIDE, "joint 7001");
        abut_fault fault;
        assert_ok(r, abut_read_faults(r->solver, 0, &fault, sizeof fault, 1));
        assert_true(fault.id == joint->id && fault.pair == 2 && fault.index == 1);
        assert_int_equal(fault.cause, cases[i].cause);
        assert_near(hung(r, joint)->velocity[1], -GRAVITY * DT * (double)(i + 1), 1e-4);
    }
    assert_near(hung(r, good)->position[1], -1, 0.002);
    *joint = sound;
    hung(r, joint)->mass = NAN;
    assert_int_equal(rig_tick(r), ABUT_SET_ASIDE);
    assert_int_equal(rig_counters(r).faults, 2);
}

TEST(an_unknown_body_refuses_the_call)
{
    const tie *joint = hang(r, ABUT_BALL, 0, -1);
    const uint32_t id = 1, known = (uint32_t)hung(r, joint)->id, unknown = 999;
    abut_joints joints = {
        .size = sizeof joints, .id.data = &id, .body_a.data = &known, .body_b.data = &unknown};
    assert_ok(r, rig_begin(r));
    assert_says(r, abut_add_joints(r->solver, &joints, 1), ABUT_BAD_ARGUMENT, "999");
    joints.body_b = joints.body_a;
    assert_says(r, abut_add_joints(r->solver, &joints, 1), ABUT_BAD_ARGUMENT, "on both sides");
    conclude(r);
    assert_near(hung(r, joint)->position[1], -1, 0.002);
}

// A rope over nothing: it lifts the top crate of a stack with half its weight.
TEST(a_stack_carries_what_a_joint_does_not)
{
    r->tick.reports |= ABUT_REPORT_IMPULSES;
    body *top = rig_stack(r, 3);
    top->mass = 100;
    tie *lift = rig_join(r, ABUT_DISTANCE, r->bodies, top, top->position);
    lift->anchor[0][1] += 5;
    lift->slide.speed = -1;
    lift->slide.force = 500;
    run(r, 120);
    assert_near(top->position[1], 2.5, 0.01);
    assert_near(read_joint(r, 0).impulse[1], 500 * DT, 5 * DT);
    assert_near(read_report(r, 0).normal_impulse, (102 * GRAVITY - 500) * DT, 10 * DT);
}

// Two bodies on an undamped spring, which swings each by speed / (2 pi hertz). Gives one of them.
static const body *swing_on_spring(rig *r, float hertz, float speed)
{
    r->tick.sleep = 1;
    r->tick.gravity[1] = 0;
    body *a = rig_add(r, ABUT_DYNAMIC, 0, -1, 0), *b = rig_add(r, ABUT_DYNAMIC, 0, 1, 0);
    rig_join(r, ABUT_WELD, a, b, ORIGIN)->slide.hertz = hertz;
    a->velocity[0] = speed;
    b->velocity[0] = -speed;
    return a;
}

// They tremble by 1 and 3 mm, the second at twice the sleep speed. The third swings by 8 cm.
TEST(a_linkage_that_only_trembles_falls_asleep_and_one_that_swings_does_not)
{
    const body *slow = swing_on_spring(r, 3, 0.02f), *quick = swing_on_spring(r, 5, 0.1f),
               *wide = swing_on_spring(r, 1, 0.5f);
    run(r, 40);
    assert_true(is_asleep(slow) && is_asleep(quick));
    run(r, 60);
    assert_false(is_asleep(wide));
}

// Whichever tick gravity starts in, the last before sleep included.
TEST(a_linkage_that_starts_to_fall_does_not_fall_asleep)
{
    for (uint32_t still = 26; still <= 31; still++) {
        rig *own = another(r, NULL);
        const body *falling = swing_on_spring(own, 0, 0);
        own->tick.gravity[1] = (float)-GRAVITY;
        own->bodies[0].gravity_scale = own->bodies[1].gravity_scale = 0;
        run(own, still);
        own->bodies[0].gravity_scale = own->bodies[1].gravity_scale = 1;
        run(own, 10);
        assert_near(falling->velocity[1], -GRAVITY * 10 * DT, 1e-4);
    }
}

// A disc turns by up to 2.7 rad a tick in a frame as light as itself, and takes a knock across its axle.
TEST(a_fast_disc_stays_on_its_axle_and_keeps_its_spin)
{
    for (uint32_t trial = 0; r->axes == 3 && trial < 6; trial++) {
        const float spin = 100 + 15 * (float)(trial - trial % 2);
        rig *own = another(r, NULL);
        own->tick.gravity[1] = 0;
        body *frame = rig_add(own, ABUT_DYNAMIC, 0, 0, 0), *disc = rig_add(own, ABUT_DYNAMIC, 0, 0, 0);
        const size_t axle = trial % 2 ? 2 : 0;
        for (size_t i = 0; i < 3; i++) {
            frame->inertia[i] = 0.1f;
            disc->inertia[i] = i == axle ? 0.1f : 0.05f;
        }
        disc->spin[axle] = spin;
        disc->spin[1] = 0.1f;
        rig_join(own, trial % 2 ? ABUT_WHEEL : ABUT_HINGE, frame, disc, ORIGIN);
        run(own, 600);
        const vector axis = {axle == 0, 0, axle == 2};
        assert_vector(into_world(own, disc, axis), axis, 0.01);
        assert_vector(from_floats(disc->spin), times(spin, axis), 0.01 * spin);
    }
}
