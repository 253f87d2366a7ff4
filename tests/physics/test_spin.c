// A free body keeps its energy and its angular momentum, and friction brakes a twist.
#include "figures.h"

TEST(the_gyroscopic_term_adds_no_energy)
{
    gauge gain = {.what = "energy gained in free spin in 10 s, relative", .limit = 0.001},
          loss = {.what = "energy lost in it", .limit = 0.02},
          drift = {.what = "change of angular momentum in it", .limit = 0.03};
    FOR_EACH_TRIAL (t, 80) {
        const float wide = between(&t, 0.05, 1), deep = between(&t, 0.05, 1), most = PICK(&t, 1, 10, 30);
        scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 0, 0, scene_box(1, wide, deep));
        for (int axis = is_solid(&t) ? 0 : 2; axis < 3; axis++)
            body->spin[axis] = between(&t, -most, most);
        remove_gravity(&t);
        advance(&t, 0);
        double initial[3], end[3];
        const double energy = energy_of(&t, 0);
        angular_momentum_of(&t, 0, initial);
        for (int tick = 0; tick < 600; tick++) {
            advance(&t, 1);
            measure(&gain, &t, fmax(0, energy_of(&t, 0) / energy - 1));
        }
        angular_momentum_of(&t, 0, end);
        measure(&loss, &t, fmax(0, 1 - energy_of(&t, 0) / energy));
        measure(&drift, &t,
                hypot(hypot(end[0] - initial[0], end[1] - initial[1]), end[2] - initial[2]) /
                    hypot(hypot(initial[0], initial[1]), initial[2]));
    }
    check_gauge(&gain);
    check_gauge(&loss);
    check_gauge(&drift);
}

// The box stands on its four corners, so friction brakes it with mu m g times their radius.
TEST(friction_brakes_a_twisting_box)
{
    gauge error = {.what = "twist half way to its stop, error over the first", .limit = 0.005};
    FOR_EACH_TRIAL (t, 24) {
        if (!is_solid(&t))
            continue;
        const float half = PICK(&t, 0.2, 0.5, 5), mu = between(&t, 0.2, 0.6);
        const float height = half * PICK(&t, 0.2, 1);
        const double braking = mu * GRAVITY * half * sqrt(2) / (2 * half * half / 3);
        scene_body *box = scene_add_body(&t.stage, ABUT_DYNAMIC, 0, height, 0, scene_box(half, height, half));
        box->friction = mu;
        box->spin[1] = (float)(braking / 2);
        add_ground(&t, SLAB, 5, 3, 3, mu);
        advance(&t, TICK_RATE / 4);
        measure(&error, &t, body_of(&t, 0).spin[1] / (braking / 2) - 0.5);
        advance(&t, TICK_RATE);
        assert_float_equal(body_of(&t, 0).spin[1], 0, 1e-4f);
    }
    check_gauge(&error);
}

// In 2D it is a disc.
TEST(a_log_rolls_on_at_speed)
{
    gauge change = {.what = "change of a rolling log's velocity, relative", .limit = 0.01};
    FOR_EACH_TRIAL (t, 24) {
        const float radius = PICK(&t, 0.2, 0.5), speed = PICK(&t, 3, 30);
        const scene_shape log = {
            .kind = SCENE_CAPSULE, .from = {0, 0, -radius}, .to = {0, 0, radius}, .radius = radius};
        scene_body *body =
            scene_add_body(&t.stage, ABUT_DYNAMIC, 0, radius, 0.1, is_solid(&t) ? log : scene_ball(radius));
        body->velocity[0] = speed;
        body->spin[2] = -speed / radius;
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), speed / 5, 7, 3, 0.6f);
        advance(&t, TICK_RATE);
        const world_body end = body_of(&t, 0);
        measure(&change, &t, distance_to(end.velocity, speed, 0, 0) / speed);
    }
    check_gauge(&change);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gyroscopic_term_adds_no_energy),
        cmocka_unit_test(friction_brakes_a_twisting_box),
        cmocka_unit_test(a_log_rolls_on_at_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
