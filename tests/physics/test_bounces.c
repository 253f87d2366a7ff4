// Restitution: heights, symmetry, friction in the bounce, and energy.
#include "figures.h"

// Runs to the top of the first body's next flight. In free fall its energy gives the height exactly.
static double next_apex(trial *trial)
{
    for (uint32_t tick = 0, risen = 0; tick < 600; tick++) {
        advance(trial, 1);
        const world_body body = body_of(trial, 0);
        if (risen && body.velocity[1] <= 0)
            return body.position[1] + pow(body.velocity[1], 2) / (2 * GRAVITY);
        risen |= body.velocity[1] > 0;
    }
    return NAN;
}

TEST(a_bounce_keeps_e_squared_of_its_height_at_any_phase)
{
    gauge whole = {.what = "apex / drop - e^2, on one contact", .limit = 0.01},
          split = {.what = "apex / drop - e^2, on several", .limit = 0.01};
    FOR_EACH_TRIAL (t, 400) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, PLANK, CAPSULE, PRISM, COMPOUND);
        const float size = PICK(&t, 0.005, 0.1, 0.5, 50), e = between(&t, 0.3, 1), drop = between(&t, 1, 6);
        t.stage.substeps = PICK_WHOLE(&t, 1, 2, 3, 4, 8, 12);
        add_figure(&t, figure, size, 0.3, size + drop, 0.2)->restitution = e;
        const ground ground = PICK_WHOLE(&t, SLAB, MESH, TILES);
        add_ground(&t, ground, fmaxf(1, 2 * size), 3, 3, 0.6f);
        measure(figure == BALL || (ground == SLAB && figure != COMPOUND) ? &whole : &split, &t,
                (next_apex(&t) - size) / drop - e * e);
    }
    check_gauge(&whole);
    check_gauge(&split);
}

TEST(an_elastic_ball_keeps_its_height_for_twenty_bounces)
{
    gauge height = {.what = "20th apex / drop - 1", .limit = 0.01};
    FOR_EACH_TRIAL (t, 24) {
        const float drop = between(&t, 1, 3);
        t.stage.substeps = PICK_WHOLE(&t, 1, 4, 8);
        add_figure(&t, BALL, 0.5f, 0, 0.5 + drop, 0)->restitution = 1;
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 1, 3, 3, 0);
        for (int bounce = 1; bounce < 20; bounce++)
            (void)next_apex(&t);
        measure(&height, &t, (next_apex(&t) - 0.5) / drop - 1);
    }
    check_gauge(&height);
}

TEST(a_flat_landing_gives_no_spin)
{
    gauge spin = {.what = "spin x size / landing speed", .limit = 0.01};
    FOR_EACH_TRIAL (t, 200) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK, POST, CAPSULE, PRISM);
        const float size = PICK(&t, 0.05, 0.5, 5), speed = PICK(&t, 2, 5, 20, 100),
                    gap = between(&t, 0.05, 0.5);
        scene_body *body = add_figure(&t, figure, size, 0, size + gap, 0);
        body->restitution = PICK(&t, 0, 0.5, 1);
        body->velocity[1] = -speed;
        add_ground(&t, SLAB, 10, 3, 3, PICK(&t, 0, 0.6));
        remove_gravity(&t);
        advance(&t, 20);
        const world_body end = body_of(&t, 0);
        assert_true(end.velocity[1] > -0.01 * speed);
        measure(&spin, &t, size_of(end.spin) * size / speed);
    }
    check_gauge(&spin);
}

TEST(two_bodies_part_as_newton_says_and_report_the_impulse)
{
    gauge speed = {.what = "speed after an impact, relative error", .limit = 0.001},
          report = {.what = "reported impulse of an impact, relative error", .limit = 0.001};
    FOR_EACH_TRIAL (t, 200) {
        const float size = PICK(&t, 0.02, 0.5, 5), e = between(&t, 0, 1), closing = PICK(&t, 2, 10, 100),
                    mass = PICK(&t, 0.01, 1, 100), gap = between(&t, 0.01, 0.5);
        t.stage.substeps = PICK_WHOLE(&t, 1, 4, 8);
        add_figure(&t, BALL, size, 0, 0, 0)->mass = mass;
        scene_body *projectile =
            add_figure(&t, PICK_WHOLE(&t, BALL, CUBE, CAPSULE), size, 0, -2 * size - gap, 0);
        projectile->mass = 1;
        projectile->restitution = e;
        projectile->velocity[1] = closing;
        remove_gravity(&t);
        double impulse = 0;
        for (int tick = 0; tick < 30; tick++) {
            advance(&t, 1);
            impulse += impulse_on(&t, 0);
        }
        const double parting = closing * (1 + e) / (1 + mass);
        measure(&speed, &t, body_of(&t, 0).velocity[1] / parting - 1);
        measure(&report, &t, impulse / (mass * parting) - 1);
    }
    check_gauge(&speed);
    check_gauge(&report);
}

// Friction takes mu times the normal impulse, or as much as makes the ball roll.
TEST(friction_acts_during_the_bounce)
{
    gauge velocity = {.what = "velocity after an oblique bounce, relative error", .limit = DEGREE};
    FOR_EACH_TRIAL (t, 300) {
        const float size = PICK(&t, 0.03, 0.5), e = between(&t, 0.3, 1), mu = PICK(&t, 0, 0.1, 0.3, 1),
                    along = between(&t, 1, 30), down = between(&t, 2, 20), gap = between(&t, 0.05, 0.5);
        t.stage.substeps = PICK_WHOLE(&t, 1, 4, 8);
        scene_body *ball = add_figure(&t, BALL, size, 0, size + gap, 0.3);
        ball->restitution = e;
        ball->friction = mu;
        set_vector(ball->velocity, along, -down, 0);
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 1, 10, 2, mu);
        remove_gravity(&t);
        advance(&t, 20);
        const world_body end = body_of(&t, 0);
        const double lost = fmin(mu * (1 + e) * down, along * (is_solid(&t) ? 2.0 / 7 : 1.0 / 3));
        measure(&velocity, &t, distance_to(end.velocity, along - lost, e * down, 0) / hypot(along, down));
    }
    check_gauge(&velocity);
}

// Friction reverses the slip of a corner, where Newton's law of restitution alone would add energy (Kane,
// 1984).
TEST(a_tumbling_elastic_box_keeps_to_its_energy)
{
    gauge gain = {.what = "energy gained by a tumbling box in 15 s, relative", .limit = 0.1};
    FOR_EACH_TRIAL (t, 40) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK, PRISM);
        scene_body *body = add_figure(&t, figure, PICK(&t, 0.05, 0.3), 0, 3, 0);
        body->mass = body->restitution = 1;
        turn_at_random(&t, body);
        add_ground(&t, SLAB, 50, 3, 3, PICK(&t, 0, 0.5));
        for (int tick = 0; tick < 900; tick++) {
            advance(&t, 1);
            measure(&gain, &t,
                    fmax(0, (energy_of(&t, 0) + GRAVITY * body_of(&t, 0).position[1]) / (3 * GRAVITY) - 1));
        }
    }
    check_gauge(&gain);
}

static double total_energy(const trial *trial, uint32_t count)
{
    double sum = 0;
    for (uint32_t id = 0; id < count; id++)
        sum += energy_of(trial, id);
    return sum;
}

TEST(an_elastic_gas_gains_no_energy)
{
    gauge gain = {.what = "energy gained by a gas in 10 s, relative", .limit = 0.01, .excused = 1},
          loss = {.what = "energy lost by it", .limit = 0.5};
    FOR_EACH_TRIAL (t, 8) {
        const uint32_t count = is_solid(&t) ? 27 : 9;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t row = i / 3 % 3, layer = i / 9;
            scene_body *ball = add_figure(&t, BALL, 0.3f, 2.0 * (i % 3) - 2, 2.0 * row - 2, 2.0 * layer - 2);
            ball->restitution = 1;
            ball->friction = 0;
            for (uint32_t axis = 0; axis < t.stage.dimension; axis++)
                ball->velocity[axis] = between(&t, -8, 8);
        }
        add_room(&t, 3, 0);
        remove_gravity(&t);
        advance(&t, 0);
        const double initial = total_energy(&t, count);
        for (int second = 0; second < 10; second++) {
            advance(&t, TICK_RATE);
            measure(&gain, &t, fmax(0, total_energy(&t, count) / initial - 1));
        }
        measure(&loss, &t, 1 - total_energy(&t, count) / initial);
    }
    check_gauge(&gain);
    check_gauge(&loss);
}

TEST(bounces_die_out_in_strong_gravity)
{
    gauge speed = {.what = "speed after the last bounce, m/s", .limit = 0.001};
    FOR_EACH_TRIAL (t, 40) {
        t.stage.gravity[1] = -PICK(&t, 10, 50, 200, 1000);
        const figure figure = PICK_WHOLE(&t, BALL, CUBE);
        const float e = between(&t, 0.2, 0.8);
        add_figure(&t, figure, 0.5f, 0, 1, 0)->restitution = e;
        add_ground(&t, SLAB, 10, 3, 3, 0.6f);
        advance(&t, 300);
        measure(&speed, &t, body_of(&t, 0).velocity[1]);
    }
    check_gauge(&speed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_keeps_e_squared_of_its_height_at_any_phase),
        cmocka_unit_test(an_elastic_ball_keeps_its_height_for_twenty_bounces),
        cmocka_unit_test(a_flat_landing_gives_no_spin),
        cmocka_unit_test(two_bodies_part_as_newton_says_and_report_the_impulse),
        cmocka_unit_test(friction_acts_during_the_bounce),
        cmocka_unit_test(a_tumbling_elastic_box_keeps_to_its_energy),
        cmocka_unit_test(an_elastic_gas_gains_no_energy),
        cmocka_unit_test(bounces_die_out_in_strong_gravity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
