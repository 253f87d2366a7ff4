// Impacts between small balls: their direction, and how they are passed on from body to body.
#include "figures.h"

static scene_body *add_elastic(trial *trial, figure figure, float size, double x, double y)
{
    scene_body *body = add_figure(trial, figure, size, x, y, 0);
    body->mass = body->restitution = 1;
    body->friction = 0;
    return body;
}

TEST(a_cut_shot_leaves_along_the_line_of_centres)
{
    gauge angle = {.what = "direction of a cut of up to 80 degrees, error in degrees", .limit = 2};
    FOR_EACH_TRIAL (t, 200) {
        const float radius = PICK(&t, 0.0285, 0.11, 0.5), speed = between(&t, 8, 15),
                    start = between(&t, 1.2, 1.5);
        const double cut = between(&t, 0, 80) * DEGREE;
        add_elastic(&t, BALL, radius, 0, 0);
        add_elastic(&t, BALL, radius, -start, -2 * radius * sin(cut))->velocity[0] = speed;
        remove_gravity(&t);
        advance(&t, 20);
        const world_body end = body_of(&t, 0);
        assert_true(t.swept > 0 && size_of(end.velocity) > 0.75 * speed * cos(cut));
        measure(&angle, &t, (atan2(end.velocity[1], end.velocity[0]) - cut) / DEGREE);
    }
    check_gauge(&angle);
}

// Each collision of equal masses passes (1 + e) / 2 of the speed on. A cube that is slightly tilted is hit on
// a corner, and spins instead.
TEST(a_cradle_passes_the_blow_to_its_last_body)
{
    gauge speed = {.what = "speed of a cradle's last body, relative error", .limit = 0.02, .excused = 2},
          report = {.what = "reported impulse on it, relative error", .limit = 0.001};
    FOR_EACH_TRIAL (t, 200) {
        const figure figure = PICK_WHOLE(&t, BALL, BALL, CUBE);
        const uint32_t count = PICK_WHOLE(&t, 3, 5, 8);
        const float size = PICK(&t, 0.0285, 0.5), gap = PICK(&t, 0, 0.001, 0.01), e = PICK(&t, 0.95, 1),
                    blow = between(&t, 2, 8), lead = between(&t, 0.1, 0.3);
        for (uint32_t i = 0; i < count; i++)
            add_elastic(&t, figure, size, (double)i * (2 * size + gap) - (i ? 0 : lead), 0)->restitution = e;
        t.stage.bodies[0].velocity[0] = blow;
        remove_gravity(&t);
        double impulse = 0;
        for (int tick = 0; tick < 30; tick++) {
            advance(&t, 1);
            impulse += impulse_on(&t, count - 1);
        }
        const double last = body_of(&t, count - 1).velocity[0];
        measure(&speed, &t, last / (blow * pow((1 + e) / 2, count - 1)) - 1);
        if (figure == BALL)
            measure(&report, &t, impulse / last - 1);
    }
    check_gauge(&speed);
    check_gauge(&report);
}

// Collisions under the restitution threshold of 1 m/s are inelastic, and each costs up to 1/4 J.
TEST(an_elastic_break_keeps_its_energy)
{
    gauge loss = {.what = "energy lost in a break, relative", .limit = 0.06},
          gain = {.what = "energy gained in it", .limit = 0.01};
    FOR_EACH_TRIAL (t, 100) {
        const float radius = 0.0285f, pitch = 2 * radius + PICK(&t, 0, 0.0002, 0.001),
                    speed = between(&t, 8, 12), aside = between(&t, -0.02, 0.02),
                    lead = between(&t, 0.3, 0.5);
        add_elastic(&t, BALL, radius, -lead, aside)->velocity[0] = speed;
        for (int row = 0; row < 5; row++)
            for (int i = 0; i <= row; i++)
                add_elastic(&t, BALL, radius, sqrt(0.75) * row * pitch, (i - row / 2.0) * pitch);
        remove_gravity(&t);
        advance(&t, 30);
        double kept = 0;
        for (uint32_t id = 0; id < t.stage.body_count; id++)
            kept += energy_of(&t, id) / (speed * speed / 2);
        measure(&loss, &t, fmax(0, 1 - kept));
        measure(&gain, &t, fmax(0, kept - 1));
    }
    check_gauge(&loss);
    check_gauge(&gain);
}

// Momentum and energy leave the first ball with -1/5 of its speed.
TEST(a_ball_that_hits_two_at_once_comes_straight_back)
{
    gauge velocity = {.what = "velocity after hitting two balls at once, relative error", .limit = 0.02};
    FOR_EACH_TRIAL (t, 40) {
        const float radius = PICK(&t, 0.0285, 0.5), speed = between(&t, 3, 10), lead = between(&t, 1, 1.3);
        add_elastic(&t, BALL, radius, -lead, 0)->velocity[0] = speed;
        add_elastic(&t, BALL, radius, 0, radius);
        add_elastic(&t, BALL, radius, 0, -radius);
        remove_gravity(&t);
        advance(&t, 40);
        const world_body end = body_of(&t, 0);
        measure(&velocity, &t, distance_to(end.velocity, -speed / 5, 0, 0) / speed);
    }
    check_gauge(&velocity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_shot_leaves_along_the_line_of_centres),
        cmocka_unit_test(a_cradle_passes_the_blow_to_its_last_body),
        cmocka_unit_test(an_elastic_break_keeps_its_energy),
        cmocka_unit_test(a_ball_that_hits_two_at_once_comes_straight_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
