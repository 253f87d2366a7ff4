// Getting and setting motion between the stages, as the caller's joints do.
#include "check.h"

typedef struct motion {
    double centre[3];
    float velocity[3], spin[3], shift[3], turn[3], inverse_mass[3], inverse_inertia[9];
} motion;

static motion get(const rig *r, const body *b)
{
    motion m = {0};
    const abut_motion_outputs out = {sizeof out,
                                     {&b->id, 0, ABUT_64_BIT},
                                     {m.velocity, 0, 0},
                                     {AXIAL(r, m.spin), 0, 0},
                                     {m.shift, 0, 0},
                                     {AXIAL(r, m.turn), 0, 0},
                                     {m.centre, 0, ABUT_DOUBLE},
                                     {m.inverse_mass, 0, 0},
                                     {m.inverse_inertia, 0, 0}};
    assert_ok(r, abut_get_motion(r->solver, &out, 1));
    return m;
}

static abut_status set(const rig *r, const body *b, const motion *m)
{
    const abut_motion in = {sizeof in,           {&b->row, 0, ABUT_ROWS},
                            {m->velocity, 0, 0}, {AXIAL(r, m->spin), 0, 0},
                            {m->shift, 0, 0},    {AXIAL(r, m->turn), 0, 0}};
    return abut_set_motion(r->solver, &in, 1);
}

static uint32_t chosen_stage;

static void add_velocity(rig *r, uint32_t stage)
{
    for (const body *b = &r->bodies[1]; stage == chosen_stage && b < &r->bodies[3]; b++) {
        motion m = get(r, b);
        m.velocity[0] += 1;
        m.spin[2] += b->shape ? 0 : 2;
        assert_ok(r, set(r, b, &m));
    }
}

// A frictionless plank under `load` balls, and a free body; with enough balls the plank is a hub.
static void assert_added_once(const rig *r, uint32_t substeps, uint32_t load)
{
    rig *own = another(r, NULL);
    rig_floor(own);
    body *plank = rig_add(own, ABUT_DYNAMIC, rig_box(own, 10, 0.2f), 0, 0.2);
    const body *free_body = rig_add(own, ABUT_DYNAMIC, 0, 0, 9);
    plank->surface.friction = 0;
    plank->mass = 100;
    plank->inertia[0] = plank->inertia[1] = plank->inertia[2] = 3000;
    for (uint32_t i = 0; i < load; i++)
        rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.1f), 0.25 * i - 8, 0.5);
    own->tick.substeps = substeps;
    own->joints = add_velocity;
    for (chosen_stage = 0; chosen_stage <= 4 * substeps + 1; chosen_stage++) {
        plank->velocity[0] = 0;
        run(own, 1);
        assert_near(plank->velocity[0], 1, 1e-3);
        assert_near(free_body->velocity[0], chosen_stage + 1, 1e-4);
        assert_near(free_body->spin[2], 2 * (chosen_stage + 1), 1e-4);
    }
    assert_int_equal(rig_counters(own).overflow_manifolds > 0, load > 32);
}

TEST(a_set_velocity_is_applied_once_at_any_stage_and_substep_count)
{
    for (uint32_t substeps = 1; substeps <= 10; substeps++) {
        assert_added_once(r, substeps, 1);
        assert_added_once(r, substeps, 64);
    }
}

static void rewrite_everything(rig *r, uint32_t stage)
{
    (void)stage;
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        const motion m = get(r, b);
        assert_ok(r, set(r, b, &m));
    }
}

TEST(setting_what_was_got_changes_no_bit)
{
    rig *plain = another(r, NULL);
    rig_churn(r, 1, 60);
    rig_churn(plain, 1, 60);
    r->joints = rewrite_everything;
    run(r, 40);
    run(plain, 40);
    assert_int_equal(rig_hash(r), rig_hash(plain));
}

static void shift_the_last(rig *r, uint32_t stage)
{
    const body *b = &r->bodies[r->count - 1];
    motion m = get(r, b);
    m.shift[0] += 0.001f * (float)(stage % 3);
    assert_ok(r, set(r, b, &m));
}

TEST(moving_one_body_changes_no_bit_of_another_island)
{
    rig *plain = another(r, NULL);
    rig_churns_joints = true;
    for (size_t i = 0; i < 2; i++) {
        rig *each = i ? plain : r;
        rig_churn(each, 1, 60);
        for (uint32_t level = 0; level < 4; level++)
            rig_crate(each, 20, 0.6 + 1.1 * level);
        rig_add(each, ABUT_DYNAMIC, 0, 0, 90);
    }
    rig_churns_joints = false;
    r->joints = shift_the_last;
    run(r, 60);
    run(plain, 60);
    assert_true(r->bodies[r->count - 1].position[0] > 0.5);
    r->count--;
    plain->count--;
    assert_int_equal(rig_hash(r), rig_hash(plain));
}

// Some bodies are got and set, each in a stage of its own, and a report is read in between.
static void disturb_a_few(rig *r, uint32_t stage)
{
    const body *b = &r->bodies[1 + (chosen_stage * 131 + stage * 379) % (r->count - 1)];
    if ((stage + chosen_stage) % 5)
        return;
    motion m = get(r, b);
    m.velocity[0] += 0.1f;
    m.shift[1] += 0.001f;
    assert_ok(r, set(r, b, &m));
    assert_true(read_report(r, stage).point_count <= 2 * r->axes - 2);
}

static void open_all_and_disturb_a_few(rig *r, uint32_t stage)
{
    for (uint32_t i = 0; stage == 0 && i < r->count; i++)
        (void)get(r, &r->bodies[i]);
    disturb_a_few(r, stage);
}

TEST(a_group_that_is_first_asked_for_in_a_late_stage_has_the_same_bits)
{
    r = another(&(rig){.axes = r->axes, .capacity = RIG_MANY_BODIES}, NULL);
    rig *eager = another(r, NULL);
    rig_many_groups(r);
    rig_many_groups(eager);
    r->joints = disturb_a_few;
    eager->joints = open_all_and_disturb_a_few;
    for (chosen_stage = 0; chosen_stage < 5; chosen_stage++) {
        run(r, 1);
        run(eager, 1);
        assert_int_equal(rig_hash(r), rig_hash(eager));
        assert_int_equal(rig_hash_readings(r), rig_hash_readings(eager));
    }
    const abut_counters counters = rig_counters(r);
    assert_true(counters.groups > 4 && counters.solved_manifolds < counters.manifolds);
}

static void check_progress(rig *r, uint32_t stage)
{
    const body *b = &r->bodies[2];
    const motion m = get(r, b), resting = get(r, &r->bodies[1]);
    const uint32_t accelerated = stage > 16 ? 4 : (stage + 3) / 4, moved = (stage + 1) / 4;
    assert_near(m.velocity[1], b->velocity[1] - GRAVITY * DT / 4 * accelerated, 1e-5);
    assert_near(m.shift[0], 3 * DT / 4 * moved, 1e-6);
    assert_near(m.turn[2], 2 * DT / 4 * moved, 1e-6);
    assert_vector(from_doubles(m.centre), plus(from_doubles(b->position), into_world(r, b, xyz(1, 0, 0))),
                  1e-6);
    // The warm start cancels the resting crate's weight at every stage.
    assert_near(resting.velocity[1], 0, 0.005);
}

TEST(motion_follows_the_stages)
{
    rig_stack(r, 1);
    run(r, 30);
    body *b = rig_crate(r, 9, 9);
    b->velocity[0] = 3;
    b->spin[2] = 2;
    b->centre[0] = 1;
    r->joints = check_progress;
    run(r, 3);
}

TEST(inverse_masses_are_in_world_axes_with_locks)
{
    body *b = rig_crate(r, 0, 0), *lift = rig_add(r, ABUT_KINEMATIC, 0, 0, 0);
    b->mass = 4;
    b->locks = ABUT_LOCK_Y;
    memcpy(b->inertia, (const float[]){2, 4, 5}, sizeof b->inertia);
    rig_tilt(r, b, 0.78539816f);
    lift->velocity[0] = 1;
    collide(r);
    assert_ok(r, abut_prepare(r->solver));
    const motion m = get(r, b), driven = get(r, lift);
    const double tensor[9] = {0.375, 0.125, 0, 0.125, 0.375, 0, 0, 0, 0.2};
    assert_vector(from_floats(m.inverse_mass), xyz(0.25, 0, r->axes == 3 ? 0.25 : 0), 1e-7);
    for (uint32_t i = 0; i < (r->axes == 3 ? 9 : 1); i++)
        assert_near(m.inverse_inertia[i], tensor[r->axes == 3 ? i : 8], 1e-6);
    assert_true(driven.velocity[0] == 1 && driven.inverse_mass[0] == 0 && driven.inverse_inertia[0] == 0);
}

TEST(non_dynamic_bodies_and_locked_axes_ignore_a_set)
{
    body *locked = rig_add(r, ABUT_DYNAMIC, 0, 0, 0), *lift = rig_add(r, ABUT_KINEMATIC, 0, 0, 0);
    const body *wall = rig_add(r, ABUT_STATIC, 0, 0, 0);
    const motion wish = {.velocity = {6, 6, 0}, .spin = {0, 0, 6}, .shift = {1, 1, 0}, .turn = {0, 0, 1}};
    locked->locks = ABUT_LOCK_Y | ABUT_LOCK_TURN_Z;
    lift->velocity[0] = -6;
    collide(r);
    assert_ok(r, abut_prepare(r->solver));
    for (const body *b = locked; b <= wall; b++)
        assert_ok(r, set(r, b, &wish));
    assert_says(r, set(r, locked, &(motion){.turn = {0, 0, NAN}}), ABUT_BAD_ARGUMENT, "abut_motion.turn");
    conclude(r);
    assert_vector(from_doubles(locked->position), xyz(1.1, 0, 0), 1e-6);
    assert_near(angle_of(r, locked), 0, 0);
    assert_vector(from_doubles(lift->position), xyz(-0.1, 0, 0), 1e-6);
    assert_vector(from_doubles(wall->position), xyz(0, 0, 0), 0);
}

TEST(contacts_see_a_set_shift)
{
    const body *crate = rig_stack(r, 1);
    run(r, 30);
    collide(r);
    assert_ok(r, abut_prepare(r->solver));
    assert_ok(r, set(r, crate, &(motion){.shift = {0, 0.1f, 0}}));
    conclude(r);
    assert_near(crate->velocity[1], -GRAVITY * DT, 1e-3);
    assert_near(read_report(r, 0).normal_impulse, 0, 1e-6);
}
