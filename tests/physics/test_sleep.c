// Sleep changes nothing that physics would move.
#include "figures.h"

// A stack of two on a slope that holds it, then one change to the ground. It ends where one that never slept
// does.
static world_body top_after(uint32_t variant, bool sleep, scene_action change)
{
    trial t = begin_trial(variant);
    t.stage.sleep = sleep;
    add_figure(&t, CUBE, 0.5f, 0, 1.5, 0);
    add_figure(&t, CUBE, 0.5f, 0, 0.5, 0);
    add_ground(&t, SLAB, 5, 3, 3, 0.6f);
    t.stage.bodies[2].type = ABUT_KINEMATIC;
    slope_ground(&t, 5 * DEGREE);
    advance(&t, 120);
    assert_int_equal(body_of(&t, 0).asleep, sleep);
    change.body = 2;
    assert_int_equal(world_act(t.run, &change), ABUT_OK);
    advance(&t, 120);
    const world_body top = body_of(&t, 0);
    finish(t.run, &t.stage);
    return top;
}

TEST(a_sleeping_stack_follows_every_change_of_its_ground)
{
    static const scene_action changes[] = {{.sets = SCENE_REMOVE},
                                           {.sets = SCENE_MASK, .mask = 0},
                                           {.sets = SCENE_FRICTION, .friction = 0},
                                           {.sets = SCENE_BELT, .belt = {0.02f}},
                                           {.sets = SCENE_VELOCITY, .velocity = {0, -0.02f}},
                                           {.sets = SCENE_POSITION, .position = {0, -5.1}}};
    gauge difference = {.what = "difference that sleep makes, m", .limit = 0.002};
    FOR_EACH_TRIAL (t, 2 * ARRAY_LENGTH(changes)) {
        const world_body slept = top_after(t.variant, true, changes[t.variant / 2]),
                         awake = top_after(t.variant, false, changes[t.variant / 2]);
        assert_true(hypot(slept.position[0], slept.position[1] - 1.5) > 0.03);
        measure(&difference, &t,
                hypot(slept.position[0] - awake.position[0], slept.position[1] - awake.position[1]));
    }
    check_gauge(&difference);
}

TEST(a_ball_does_not_fall_asleep_at_the_top_of_its_roll)
{
    FOR_EACH_TRIAL (t, 20) {
        const float slope = between(&t, 0.005, 0.03), radius = PICK(&t, 0.1, 0.5);
        const double speed = 3 * GRAVITY * sin(slope) / (is_solid(&t) ? 1.4 : 1.5);
        scene_body *ball = add_figure(&t, BALL, radius, 0, radius, 0);
        ball->velocity[0] = (float)-speed;
        ball->spin[2] = (float)(speed / radius);
        add_ground(&t, SLAB, 5, 3, 3, 0.6f);
        slope_ground(&t, slope);
        t.stage.sleep = true;
        advance(&t, 6 * TICK_RATE);
        assert_float_equal(body_of(&t, 0).velocity[0] / (float)speed, 1, 0.02f);
    }
}

// It rocks from edge to edge, and loses some of its spin at each landing.
TEST(a_thin_post_stops_wobbling)
{
    gauge time = {.what = "time for a post to fall asleep, s", .limit = 10};
    FOR_EACH_TRIAL (t, 24) {
        const float half = between(&t, 0.025, 0.05), height = between(&t, 0.3, 0.5),
                    lean = between(&t, 0.02, 0.1);
        scene_body *post =
            scene_add_body(&t.stage, ABUT_DYNAMIC, 0.3, height + 0.01, 0.6, scene_box(half, height, half));
        scene_tilt_body(post, lean * half / height);
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), 1, 3, 3, 0.6f);
        t.stage.sleep = true;
        do
            advance(&t, 6);
        while (!body_of(&t, 0).asleep && world_ticks(t.run) < 60 * TICK_RATE);
        assert_true(body_of(&t, 0).position[1] > 0.99 * height);
        measure(&time, &t, world_ticks(t.run) / TICK_RATE);
    }
    check_gauge(&time);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleeping_stack_follows_every_change_of_its_ground),
        cmocka_unit_test(a_ball_does_not_fall_asleep_at_the_top_of_its_roll),
        cmocka_unit_test(a_thin_post_stops_wobbling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
