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
