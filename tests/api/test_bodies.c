// What each of a body's fields does to its motion.
#include "check.h"

TEST(force_torque_and_gravity_scale_accelerate)
{
    body *b = rig_crate(r, 0, 0);
    b->mass = 4;
    b->inertia[0] = b->inertia[1] = b->inertia[2] = 2;
    b->force[0] = 8;
    b->torque[2] = 1;
    b->gravity_scale = -0.5f;
    run(r, 60);
    assert_vector(from_floats(b->velocity), xyz(2, 5, 0), 1e-4);
    assert_vector(from_floats(b->spin), xyz(0, 0, 0.5), 1e-5);
    // Symplectic Euler over 240 substeps gives a t (t + h) / 2.
    assert_vector(from_doubles(b->position), times((1 + 1.0 / 240) / 2, xyz(2, 5, 0)), 1e-4);
    assert_near(angle_of(r, b), 0.5 * (1 + 1.0 / 240) / 2, 1e-4);
}

TEST(damping_decays_exponentially_at_any_substep_count)
{
    for (uint32_t substeps = 1; substeps <= 9; substeps += 4) {
        body *b = rig_crate(r, 0, 5.0 * substeps);
        b->gravity_scale = 0;
        b->velocity[0] = b->spin[2] = 3;
        b->linear_damping = 1;
        b->angular_damping = 2;
        r->tick.substeps = substeps;
        run(r, 60);
        assert_near(b->velocity[0], 3 * exp(-1), 1e-3);
        assert_near(b->spin[2], 3 * exp(-2), 1e-3);
    }
}

TEST(damping_in_contact_is_applied_once)
{
    body *b = rig_stack(r, 1);
    b->surface.friction = 0;
    b->velocity[0] = 3;
    b->linear_damping = 1;
    run(r, 60);
    assert_near(b->velocity[0], 3 * exp(-1), 1e-3);
    assert_near(read_report(r, 0).normal_impulse, GRAVITY * DT, 2e-3);
}

TEST(each_locked_axis_stays_still)
{
    for (uint32_t lock = 0; lock < 6; lock++) {
        body *b = rig_add(r, ABUT_DYNAMIC, 0, 0, 0);
        b->locks = 1U << lock;
        b->gravity_scale = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            b->force[axis] = b->torque[axis] = 6;
        (lock < 3 ? b->velocity : b->spin)[lock % 3] = r->axes == 3 || lock < 2 || lock == 5 ? 1 : 0;
        run(r, 1);
        for (uint32_t axis = 0; axis < 6; axis++)
            if (r->axes == 3 || axis < 2 || axis == 5)
                assert_near((axis < 3 ? b->velocity : b->spin)[axis % 3], axis == lock ? 0 : 6 * DT, 1e-6);
    }
}

TEST(a_lock_is_part_of_the_effective_mass)
{
    // Locked to the y axis, a frictionless ball rests on a slope, which must push with weight / cos.
    body *slope = rig_floor(r), *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 1.5 / cos(0.5) - 1);
    rig_tilt(r, slope, 0.5f);
    ball->surface.friction = 0;
    ball->locks = ABUT_LOCK_X;
    run(r, 60);
    assert_near(ball->position[0], 0, 0);
    assert_near(ball->position[1], 1.5 / cos(0.5) - 1, 0.001);
    assert_near(read_report(r, 0).normal_impulse, GRAVITY * DT / cos(0.5), 1e-3);
}

TEST(a_body_without_inertia_is_not_turned)
{
    rig_floor(r);
    body *b = rig_crate(r, 0, 1);
    rig_tilt(r, b, 0.3f);
    b->inertia[0] = b->inertia[1] = b->inertia[2] = 0;
    b->torque[2] = 5;
    run(r, 60);
    assert_near(angle_of(r, b), 0.3, 1e-5);
    assert_near(b->position[1], (cos(0.3) + sin(0.3)) / 2, 0.001);
}

TEST(a_body_turns_about_its_centre_of_mass)
{
    body *b = rig_crate(r, 0, 0);
    b->gravity_scale = 0;
    b->centre[0] = 2;
    b->spin[2] = 1;
    run(r, 60);
    assert_vector(from_doubles(b->position), xyz(2 - 2 * cos(1), -2 * sin(1), 0), 1e-4);
    assert_near(length(from_floats(b->velocity)), 0, 0);
}

TEST(a_centre_of_mass_moved_past_the_edge_tips_a_resting_crate)
{
    body *b = rig_stack(r, 1);
    run(r, 30);
    b->centre[0] = 0.7f;
    run(r, 20);
    assert_true(angle_of(r, b) < -0.2);
}

TEST(a_type_may_change_in_the_middle_of_a_stack)
{
    const body *top = rig_stack(r, 3);
    body *middle = &r->bodies[2];
    run(r, 30);
    middle->type = ABUT_STATIC;
    const double height = middle->position[1];
    run(r, 30);
    assert_near(middle->position[1], height, 0);
    middle->type = ABUT_KINEMATIC;
    middle->velocity[1] = 1;
    run(r, 60);
    assert_near(middle->position[1], height + 1, 1e-3);
    assert_near(top->position[1], height + 2, 0.005);
    middle->type = ABUT_DYNAMIC;
    run(r, 150);
    assert_near(top->position[1], 2.5, 0.005);
    assert_near(read_report(r, 0).normal_impulse, 3 * GRAVITY * DT, 0.01);
}

TEST(non_dynamic_bodies_ignore_the_fields_that_are_for_dynamic_bodies)
{
    body *wall = rig_add(r, ABUT_STATIC, 0, 1, 2), *lift = rig_add(r, ABUT_KINEMATIC, 0, 1, 2);
    for (body *b = wall; b <= lift; b++) {
        b->mass = b->inertia[2] = b->force[0] = b->torque[2] = b->gravity_scale = b->linear_damping = NAN;
        b->velocity[0] = 3;
    }
    run(r, 60);
    assert_vector(from_doubles(wall->position), xyz(1, 2, 0), 0);
    assert_vector(from_doubles(lift->position), xyz(4, 2, 0), 1e-5);
}

TEST(shift_and_turn_take_the_old_pose_to_the_new)
{
    rig_churn(r, 1, 60);
    r->bodies[5].centre[0] = 0.05f;
    run(r, 40);
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        const body *before = &r->rows[b->row];
        double shift[3] = {0};
        float turn[4];
        const abut_body_results results = {
            .size = sizeof results, .shift = {shift, 0, ABUT_DOUBLE}, .turn.data = turn};
        assert_ok(r, abut_read_bodies(r->solver, b->row, &results, 1));
        assert_vector(plus(from_doubles(before->position), from_doubles(shift)), from_doubles(b->position),
                      1e-12);
        const vector arm = xyz(0.3, 0.5, 0.8);
        assert_vector(turn_by(r, turn, 1, into_world(r, before, arm)), into_world(r, b, arm), 2e-6);
    }
}

TEST(bounds_hold_a_body_through_its_tick)
{
    const abut_shape crate = rig_box(r, 0.5f, 0.25f);
    for (uint32_t i = 0; i < 8; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, crate, 100.0 * i, 500);
        b->centre[0] = 0.2f * (float)i;
        b->velocity[0] = b->spin[2] = 30 - 9 * (float)i;
        run(r, 1);
        for (uint32_t corner = 0; corner < 4; corner++) {
            const vector at =
                plus(from_doubles(b->position),
                     into_world(r, b, xyz(corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.25 : -0.25, 0)));
            assert_true(b->lower[0] < at.x && at.x < b->upper[0] && b->lower[1] < at.y && at.y < b->upper[1]);
        }
    }
}
