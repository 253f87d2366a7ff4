// Chains, meshes and flush tiles are as smooth as one plane.
#include "figures.h"

// Launches the first body along the ground once it has settled. Gives the heading, which is 0 in 2D.
static double launch(trial *trial, double speed)
{
    const double heading = is_solid(trial) ? PICK(trial, 0, 10, 30, 45) * DEGREE : 0;
    scene_action action = {.sets = SCENE_VELOCITY};
    set_vector(action.velocity, speed * cos(heading), 0, speed * sin(heading));
    advance(trial, 30);
    assert_int_equal(world_act(trial->run, &action), ABUT_OK);
    return heading;
}

static scene_body *add_slider(trial *trial, figure figure, float size, double height)
{
    const float x = between(trial, 0, 1), z = between(trial, 0, 1);
    scene_body *body = add_figure(trial, figure, size, x, size + height, z);
    body->friction = 0;
    return body;
}

TEST(a_gliding_body_feels_no_seam)
{
    gauge velocity_change = {.what = "change of velocity over seams, over the speed or 4 m/s", .limit = 0.01};
    FOR_EACH_TRIAL (t, 240) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, CUBE, CAPSULE, PRISM);
        const float size = PICK(&t, 0.01, 0.1, 0.5), speed = PICK(&t, 0.2, 0.5, 3, 10, 40);
        add_slider(&t, figure, size, 0);
        add_ground(&t, PICK_WHOLE(&t, MESH, TILES), 1, 9, 8, 0);
        const double heading = launch(&t, speed);
        for (int tick = 0; tick < 180 && tick < 5 / speed * TICK_RATE; tick++) {
            advance(&t, 1);
            const world_body now = body_of(&t, 0);
            measure(&velocity_change, &t,
                    distance_to(now.velocity, speed * cos(heading), 0, speed * sin(heading)) /
                        fmax(speed, 4));
        }
    }
    check_gauge(&velocity_change);
}

// With one substep, a little more gravity sinks the box as a load would: deeper than the
// time-of-impact test accepts as a graze.
TEST(a_box_in_deep_overlap_is_not_stopped_by_tiles)
{
    gauge loss = {.what = "speed lost by a sunken box on tiles, relative", .limit = 0.15, .excused = 2};
    double deepest = 0;
    FOR_EACH_TRIAL (t, 40) {
        const float speed = PICK(&t, 0.5, 3, 10);
        t.stage.gravity[1] = -30;
        t.stage.substeps = 1;
        add_slider(&t, CUBE, 0.4f, 0);
        add_ground(&t, TILES, 1, 8, 7, 0);
        const double heading = launch(&t, speed);
        deepest = fmax(deepest, deepest_overlap(&t));
        advance(&t, 3 / speed * TICK_RATE);
        const world_body end = body_of(&t, 0);
        measure(&loss, &t,
                hypot(end.velocity[0] / speed - cos(heading), end.velocity[2] / speed - sin(heading)));
    }
    assert_true(deepest > 0.0025);
    check_gauge(&loss);
}

TEST(friction_over_seams_stops_a_body_where_a_plane_would)
{
    gauge miss = {.what = "stopping distance over seams, relative error", .limit = 0.02};
    FOR_EACH_TRIAL (t, 80) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK);
        const float size = PICK(&t, 0.05, 0.25), speed = between(&t, 3, 6), mu = PICK(&t, 0.3, 0.5);
        scene_body *body = add_slider(&t, figure, size, 0);
        const double x = body->position[0], z = body->position[2];
        body->friction = mu;
        add_ground(&t, PICK_WHOLE(&t, MESH, TILES), 1, 9, 8, mu);
        launch(&t, speed);
        advance(&t, 150);
        const world_body end = body_of(&t, 0);
        measure(&miss, &t,
                hypot(end.position[0] - x, end.position[2] - z) * 2 * mu * GRAVITY / (speed * speed) - 1);
    }
    check_gauge(&miss);
}

TEST(a_body_that_lands_on_a_seam_keeps_its_way)
{
    gauge velocity_change = {.what = "sideways kick from landing on seams, over the speed", .limit = 0.02};
    FOR_EACH_TRIAL (t, 200) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, CAPSULE);
        const float speed = between(&t, 1, 10), height = between(&t, 0.1, 3);
        add_slider(&t, figure, 0.4f, height)->velocity[0] = speed;
        add_ground(&t, PICK_WHOLE(&t, MESH, TILES), 1, 14, 3, 0);
        advance(&t, 60);
        const world_body end = body_of(&t, 0);
        measure(&velocity_change, &t, hypot(end.velocity[0] - speed, end.velocity[2]) / speed);
        assert_true(end.position[1] > 0.39);
    }
    check_gauge(&velocity_change);
}

TEST(a_step_between_tiles_stops_a_box)
{
    FOR_EACH_TRIAL (t, 40) {
        const float height = PICK(&t, 0.01, 0.05, 1), speed = PICK(&t, 0.5, 3, 30);
        scene_body *box = add_slider(&t, CUBE, 0.25f, 0);
        box->velocity[0] = speed;
        box->lock_rotation = true;
        scene_add_body(&t.stage, ABUT_STATIC, 2, height - 0.5, 0, scene_box(0.5f, 0.5f, 3));
        add_ground(&t, TILES, 1, 3, 3, 0);
        advance(&t, 180);
        assert_float_equal(body_of(&t, 0).position[0], 1.25f, 0.005f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gliding_body_feels_no_seam),
        cmocka_unit_test(a_box_in_deep_overlap_is_not_stopped_by_tiles),
        cmocka_unit_test(friction_over_seams_stops_a_body_where_a_plane_would),
        cmocka_unit_test(a_body_that_lands_on_a_seam_keeps_its_way),
        cmocka_unit_test(a_step_between_tiles_stops_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
