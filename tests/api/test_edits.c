// Edits to contacts between abut_collide and abut_prepare. Each is tried with the pair either way round.
#include "check.h"

static void run_edited(rig *r, abut_edits edits, uint32_t ticks)
{
    edits.size = sizeof edits;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        collide(r);
        assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, r->pair_count > 0));
        conclude(r);
    }
}

#define VALUE(number)                     \
    {                                     \
        .data = &(const float) { number } \
    }

static rig *turned(const rig *r, bool flipped)
{
    rig *own = another(r, NULL);
    own->flipped = flipped;
    return own;
}

TEST(edited_friction_lasts_until_the_pair_is_next_submitted)
{
    body *crate = rig_stack(r, 1);
    run(r, 30);
    crate->velocity[0] = 5;
    run_edited(r, (abut_edits){.friction = VALUE(0.1f)}, 30);
    assert_near(crate->velocity[0], 5 - 0.5, 0.01);
    run(r, 30);
    assert_near(crate->velocity[0], 5 - 0.5 - 3, 0.05);
}

TEST(edited_restitution_bounces_above_its_edited_threshold)
{
    const float speeds[] = {4, 4, 0.3f}, thresholds[] = {1, 5, 0.1f};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        rig *own = another(r, NULL);
        body *crate = rig_stack(own, 1);
        crate->gravity_scale = 0;
        crate->position[1] = 0.53;
        crate->velocity[1] = -speeds[i];
        run_edited(
            own, (abut_edits){.restitution = VALUE(0.5f), .restitution_threshold.data = &thresholds[i]}, 12);
        assert_near(crate->velocity[1], speeds[i] > thresholds[i] ? speeds[i] / 2 : 0, 0.01);
    }
}

TEST(edited_rolling_resistance_slows_a_ball)
{
    rig_floor(r);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 0.5);
    ball->velocity[0] = 2;
    ball->spin[2] = -4;
    run_edited(r, (abut_edits){.rolling_resistance = VALUE(0.02f)}, 60);
    assert_near(ball->velocity[0], 2 - 0.02 * GRAVITY * 0.5 / (0.25 + ball->inertia[2]), 0.01);
}

TEST(surface_velocity_carries_b_and_adds_to_a_belt)
{
    for (uint32_t flipped = 0; flipped < 2; flipped++) {
        rig *own = turned(r, flipped);
        const body *crate = rig_stack(own, 1);
        own->bodies[0].surface.belt[0] = 0.5f;
        run_edited(own, (abut_edits){.surface_velocity.data = (const float[3]){1, 0, 0}}, 60);
        assert_near(crate->velocity[0], flipped ? -0.5 : 1.5, 1e-3);
        run(own, 60);
        assert_near(crate->velocity[0], 0.5, 1e-3);
    }
}

TEST(mass_scales_decide_who_gives_way)
{
    const float scales[] = {0, 0.25f, 3};
    for (uint32_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        rig *own = turned(r, i % 2);
        body *projectile = rig_crate(own, 0, 0), *target = rig_crate(own, 1.01, 0);
        abut_edits edits = {0};
        (own->flipped ? &edits.mass_scale_b : &edits.mass_scale_a)->data = &scales[i / 2];
        own->tick.gravity[1] = 0;
        projectile->velocity[0] = 1;
        run_edited(own, edits, 10);
        assert_near(projectile->velocity[0], 1 / (1 + scales[i / 2]), 0.01);
        assert_near(target->velocity[0], 1 / (1 + scales[i / 2]), 0.01);
    }
}

TEST(two_mass_scales_of_zero_push_nothing)
{
    const body *crate = rig_stack(r, 1);
    run(r, 30);
    run_edited(r, (abut_edits){.mass_scale_a = VALUE(0), .mass_scale_b = VALUE(0)}, 6);
    assert_near(crate->velocity[1], -6 * GRAVITY * DT, 1e-3);
}

TEST(a_contact_edited_off_or_into_a_sensor_lets_go_for_that_tick)
{
    for (uint32_t flags = ABUT_EDIT_OFF; flags <= ABUT_EDIT_SENSOR; flags++) {
        rig *own = another(r, NULL);
        const body *crate = rig_stack(own, 1);
        run(own, 30);
        run_edited(own, (abut_edits){.flags.data = &flags}, 1);
        const report contact = read_report(own, 0);
        assert_near(crate->velocity[1], -GRAVITY * DT, 1e-3);
        assert_near(contact.normal_impulse + warm_start(&contact), 0, 0);
        assert_int_equal(contact.flags & ~(uint32_t)ABUT_CONTACT_RECYCLED,
                         flags == ABUT_EDIT_OFF ? ABUT_CONTACT_OFF
                                                : ABUT_CONTACT_SENSOR | ABUT_CONTACT_TOUCHING);
        assert_int_equal(count_events(own, ABUT_END), flags == ABUT_EDIT_OFF);
        run(own, 60);
        assert_near(crate->position[1], 0.5, 0.001);
    }
}

TEST(the_word_lasts_until_the_pair_ends)
{
    const uint64_t words[2] = {UINT64_C(0xfedcba9876543210), 5};
    rig_stack(r, 1);
    body *other = rig_crate(r, 5, 0.5);
    const abut_edits edits = {
        .size = sizeof edits, .index.data = (const uint32_t[]){1, 0}, .word = {words, 0, ABUT_64_BIT}};
    collide(r);
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 2));
    conclude(r);
    r->flipped = true;
    run(r, 5);
    assert_true(read_report(r, 0).word == words[1] && read_report(r, 1).word == words[0]);
    other->position[1] = 3;
    run(r, 1);
    other->position[1] = 0.5;
    run(r, 1);
    assert_true(read_report(r, 0).word == words[1] && read_report(r, 1).word == 0);
}

TEST(one_bad_edit_refuses_them_all)
{
    rig_stack(r, 2);
    collide(r);
    const float values[2][3] = {{0.5f, 0, 0}, {NAN, 0, 0}};
    for (uint32_t field = 0; field < 7; field++) {
        abut_edits edits = {.size = sizeof edits, .word = {&(uint32_t){7}, 0, ABUT_SHARED}};
        abut_column *const columns[] = {
            &edits.friction,           &edits.restitution,      &edits.restitution_threshold,
            &edits.rolling_resistance, &edits.surface_velocity, &edits.mass_scale_a,
            &edits.mass_scale_b};
        *columns[field] = (abut_column){values, sizeof *values, 0};
        assert_says(r, abut_edit_contacts(r->solver, 0, &edits, 2), ABUT_BAD_ARGUMENT, "element 1");
        assert_says(r, abut_edit_contacts(r->solver, 2, &edits, 1), ABUT_BAD_ARGUMENT, "out of range");
    }
    assert_true(read_report(r, 0).word == 0 && read_report(r, 0).friction == 0.6f);
}

TEST(the_approach_speed_can_be_read_before_the_solve)
{
    body *crate = rig_stack(r, 1);
    crate->velocity[1] = -3;
    crate->spin[2] = 2;
    r->tick.reports = 0;
    collide(r);
    report contact = {0};
    abut_reports columns = report_columns(r, &contact, false);
    columns.point_speed.data = &contact.points->speed;
    assert_ok(r, abut_read_reports(r->solver, 0, &columns, 1));
    assert_true(contact.point_count >= 2);
    for (uint32_t i = 0; i < contact.point_count; i++)
        assert_near(contact.points[i].speed, -3 + 2 * contact.points[i].position[0], 1e-5);
}

TEST(seeds_become_the_warm_start_of_one_substep)
{
    const float points[4] = {0.4f, 0.8f, 1.2f, 1.6f}, friction[3] = {0.2f, 5, -0.4f},
                rolling[3] = {0.04f, 0, 0.08f};
    for (uint32_t i = 0; i < 2 * DOOR_EACH_IN_TURN; i++) {
        rig *own = turned(r, i % 2);
        own->door = (door)(i / 2);
        rig_stack(own, 1);
        collide(own);
        const abut_edits edits = {.size = sizeof edits,
                                  .point_impulse.data = points,
                                  .friction_impulse.data = friction,
                                  .rolling_impulse.data = AXIAL(r, rolling)};
        assert_ok(own, abut_edit_contacts(own->solver, 0, &edits, 1));
        // A null column leaves its part as it is.
        assert_ok(own, abut_edit_contacts(own->solver, 0,
                                          &(abut_edits){.size = sizeof edits, .twist_impulse = VALUE(1)}, 1));
        const report contact = read_report(own, 0);
        assert_int_equal(contact.point_count, 2 * r->axes - 2);
        for (uint32_t point = 0; point < contact.point_count; point++)
            assert_near(contact.points[point].last_impulse, points[point] / 4, 1e-7);
        assert_vector(from_floats(contact.last_friction_impulse), xyz(0.05, 0, r->axes == 3 ? -0.1 : 0),
                      1e-6);
    }
}

enum {
    COLUMN = 4
};

typedef enum seed {
    SEED_POINTS,
    SEED_FRICTION,
    SEED_TWIST,
    SEED_ROLLING,
    SEED_COUNT
} seed;

// Crates that are pushed sideways and twisted, or balls that only rolling resistance keeps from turning.
static void build_loaded_column(rig *r, bool balls)
{
    rig_stack(r, COLUMN);
    r->tick.soft_stacks = 1;
    for (body *b = r->bodies + 1; b <= r->bodies + COLUMN; b++) {
        b->shape = balls ? rig_ball(r, 0.5f) : b->shape;
        b->force[0] = balls ? 0 : 0.2f;
        b->torque[1] = r->axes == 3 && !balls ? 0.5f : 0;
        b->torque[2] = b->surface.rolling_resistance = balls ? 0.2f : 0;
    }
}

// The old contact's impulses, each on the new point that is in its place.
static report seeds_from(const report *old, report now)
{
    report seeds = *old;
    for (uint32_t i = 0; i < now.point_count; i++)
        for (uint32_t j = 0; j < old->point_count; j++)
            if (length(minus(from_doubles(now.points[i].position), from_doubles(old->points[j].position))) <
                0.1)
                seeds.points[i].impulse = old->points[j].impulse;
    return seeds;
}

// How fast any body moves and turns in the first tick after its column has moved to a new solver.
static double flinch(const rig *old, bool balls, seed left_out)
{
    rig *own = turned(old, old->flipped);
    report seeds[COLUMN];
    build_loaded_column(own, balls);
    for (uint32_t i = 0; i < own->count; i++) {
        memcpy(own->bodies[i].position, old->bodies[i].position, sizeof old->bodies->position);
        memcpy(own->bodies[i].rotation, old->bodies[i].rotation, sizeof old->bodies->rotation);
    }
    collide(own);
    assert_true(own->pair_count == COLUMN && old->pair_count == COLUMN);
    for (uint32_t i = 0; i < COLUMN; i++) {
        const report before = read_report(old, i), now = read_report(own, i);
        assert_memory_equal(before.id, now.id, sizeof now.id);
        seeds[i] = seeds_from(&before, now);
    }
    abut_edits edits = {.size = sizeof edits,
                        .point_impulse = {&seeds->points->impulse, sizeof *seeds, 0},
                        .friction_impulse = {seeds->friction_impulse, sizeof *seeds, 0},
                        .twist_impulse = {&seeds->twist_impulse, sizeof *seeds, 0},
                        .rolling_impulse = {AXIAL(old, seeds->rolling_impulse), sizeof *seeds, 0},
                        .point_stride = sizeof *seeds->points};
    abut_column *const columns[] = {&edits.point_impulse, &edits.friction_impulse, &edits.twist_impulse,
                                    &edits.rolling_impulse};
    if (left_out < SEED_COUNT)
        columns[left_out]->data = NULL;
    assert_ok(own, abut_edit_contacts(own->solver, 0, &edits, COLUMN));
    conclude(own);
    double most = 0;
    for (const body *b = own->bodies; b < own->bodies + own->count; b++)
        most = fmax(most, length(from_floats(b->velocity)) + length(from_floats(b->spin)));
    return most;
}

TEST(a_resting_column_that_is_seeded_with_its_impulses_stays_at_rest)
{
    for (uint32_t i = 0; i < 4; i++) {
        const bool balls = i / 2;
        rig *old = turned(r, i % 2);
        build_loaded_column(old, balls);
        run(old, 600);
        const double seeded = flinch(old, balls, SEED_COUNT);
        assert_near(seeded, 0, 0.001);
        // Each part of the seeds matters where there is a load for it to bear.
        assert_true(flinch(old, balls, SEED_POINTS) > 2 * seeded);
        assert_true(flinch(old, balls, balls ? SEED_ROLLING : SEED_FRICTION) > 2 * seeded);
        assert_true(balls || r->axes == 2 || flinch(old, balls, SEED_TWIST) > 2 * seeded);
    }
}

TEST(a_bad_seed_is_refused_and_a_sensor_takes_none)
{
    rig_stack(r, 1)->surface.sensor = 1;
    collide(r);
    const float bad[] = {-1, NAN, 1e31f};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const abut_edits edits = {.size = sizeof edits, .point_impulse = {&bad[i], 0, ABUT_SHARED}};
        assert_says(r, abut_edit_contacts(r->solver, 0, &edits, 1), ABUT_BAD_ARGUMENT, "an impulse");
    }
    const abut_edits edits = {.size = sizeof edits, .point_impulse = {&(float){1}, 0, ABUT_SHARED}};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
    const report contact = read_report(r, 0);
    assert_true(contact.point_count > 0 && warm_start(&contact) == 0);
}
