// Sliding, holding, rolling, and surfaces that move.
#include "figures.h"

// Of a rolling ball: its mass with that of its spin, over its mass.
static double rolling_inertia(const trial *trial) { return is_solid(trial) ? 1.4 : 1.5; }

// A plank loads its front, so it slews as a skidding car does, and leaves the straight line a little.
TEST(a_sliding_body_stops_after_v_squared_over_two_mu_g)
{
    gauge miss = {.what = "stopping place, error over the distance", .limit = 0.05};
    FOR_EACH_TRIAL (t, 120) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK, PRISM, COMPOUND);
        const float size = PICK(&t, 0.005, 0.05, 0.5, 20), speed = between(&t, 3, 10),
                    mu = between(&t, 0.1, 0.5), heading = is_solid(&t) ? between(&t, 0, 360 * DEGREE) : 0;
        scene_body *body = add_figure(&t, figure, size, 0, size, 0);
        body->friction = mu;
        body->mass = PICK(&t, 0.01, 1000);
        set_vector(body->velocity, speed * cos(heading), 0, speed * sin(heading));
        add_ground(&t, SLAB, 40, 3, 3, mu);
        advance(&t, speed / (mu * GRAVITY) * TICK_RATE + 30);
        const world_body end = body_of(&t, 0);
        const double distance = speed * speed / (2 * mu * GRAVITY);
        measure(&miss, &t,
                hypot(end.position[0] / distance - cos(heading), end.position[2] / distance - sin(heading)));
    }
    check_gauge(&miss);
}

TEST(a_slope_holds_a_body_without_creep)
{
    gauge creep = {.what = "creep on a slope in a minute, m", .limit = 1e-4};
    FOR_EACH_TRIAL (t, 32) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK, COMPOUND);
        const float size = PICK(&t, 0.01, 0.5, 10);
        add_figure(&t, figure, size, 0, size, 0)->friction = 0.5f;
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), fmaxf(1, 2 * size), 3, 3, 0.5f);
        slope_ground(&t, between(&t, 10, 25) * DEGREE);
        advance(&t, TICK_RATE);
        const double initial = body_of(&t, 0).position[0];
        advance(&t, 60 * TICK_RATE);
        measure(&creep, &t, body_of(&t, 0).position[0] - initial);
    }
    check_gauge(&creep);
}

// A resistance of radius x tan(slope) is just enough to hold the ball.
TEST(a_ball_rolls_down_a_slope_against_its_resistance)
{
    gauge error = {.what = "rolling acceleration, error over that of a free ball", .limit = 0.01};
    FOR_EACH_TRIAL (t, 80) {
        const float radius = PICK(&t, 0.01, 0.5, 5), share = PICK(&t, 0, 0.5, 1.1);
        const double slope = between(&t, 5, 30) * DEGREE, free = GRAVITY * sin(slope) / rolling_inertia(&t);
        add_figure(&t, BALL, radius, 0, radius, 0.3)->rolling_resistance =
            (float)(share * radius * tan(slope));
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 2, 6, 2, 1);
        slope_ground(&t, slope);
        advance(&t, 2 * TICK_RATE);
        measure(&error, &t, body_of(&t, 0).velocity[0] / (2 * free) - fmax(0, 1 - share));
    }
    check_gauge(&error);
}

TEST(a_belt_and_a_platform_bring_a_box_up_to_their_speed_at_mu_g)
{
    gauge error = {.what = "speed on a belt or a platform, relative error", .limit = 0.01};
    FOR_EACH_TRIAL (t, 40) {
        const float speed = PICK(&t, 2, -4), mu = PICK(&t, 0.2, 0.5), size = PICK(&t, 0.02, 0.5);
        add_figure(&t, PLANK, size, 0, size, 0)->friction = mu;
        add_ground(&t, SLAB, 10, 3, 3, mu);
        scene_body *floor = &t.stage.bodies[1];
        floor->type = ABUT_KINEMATIC;
        (PICK_WHOLE(&t, 0, 1) ? floor->belt : floor->velocity)[0] = speed;
        const double ticks_to_half = fabs(speed) / (2 * mu * GRAVITY) * TICK_RATE;
        advance(&t, round(ticks_to_half));
        measure(&error, &t, body_of(&t, 0).velocity[0] / speed - 0.5);
        advance(&t, 2 * ticks_to_half);
        measure(&error, &t, body_of(&t, 0).velocity[0] / speed - 1);
    }
    check_gauge(&error);
}

TEST(a_tilting_slope_lets_go_at_the_angle_of_friction)
{
    gauge error = {.what = "angle at which a tilting slope lets go, error in degrees", .limit = 1};
    FOR_EACH_TRIAL (t, 12) {
        const float rate = PICK(&t, 0.01, 0.05), mu = between(&t, 0.2, 0.6);
        add_figure(&t, PLANK, 0.1f, 0, 0.2, 0)->friction = mu;
        scene_body *slope = scene_add_body(&t.stage, ABUT_KINEMATIC, 0, 0, 0, scene_box(20, 0.1f, 20));
        slope->spin[2] = rate;
        slope->friction = mu;
        advance(&t, 10);
        while (fastest_speed(&t) < 0.2 * rate + 0.004 && world_ticks(t.run) < 6000)
            advance(&t, 1);
        measure(&error, &t, (world_ticks(t.run) / TICK_RATE * rate - atan(mu)) / DEGREE);
    }
    check_gauge(&error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_body_stops_after_v_squared_over_two_mu_g),
        cmocka_unit_test(a_slope_holds_a_body_without_creep),
        cmocka_unit_test(a_ball_rolls_down_a_slope_against_its_resistance),
        cmocka_unit_test(a_belt_and_a_platform_bring_a_box_up_to_their_speed_at_mu_g),
        cmocka_unit_test(a_tilting_slope_lets_go_at_the_angle_of_friction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
