// Contacts that turn within a tick: paddles, turntables and loops.
#include "figures.h"

// In the rod's frame a frictionless ball at the height h has x'' = w² x, and x' = w h as it begins at rest.
static double bead_speed(double at, double height, double spin, double ticks)
{
    const double turn = spin * ticks / TICK_RATE;
    return spin * hypot(at * sinh(turn) + height * (cosh(turn) - 1), at * cosh(turn) + height * sinh(turn));
}

// The velocity after a tick is between the true one and its mean over that tick.
TEST(a_flipper_throws_a_ball_as_fast_as_a_bead_on_a_rod)
{
    gauge error = {.what = "speed from a flipper, relative error", .limit = 0.1, .excused = 2};
    FOR_EACH_TRIAL (t, 100) {
        const float unit = PICK(&t, 1, 10), at = unit * between(&t, 0.04, 0.08), spin = between(&t, 7, 40),
                    radius = 0.0135f * unit, half = 0.008f * unit;
        add_figure(&t, BALL, radius, at, half + radius, 0)->friction = 0;
        const scene_shape rod =
            PICK_WHOLE(&t, 0, 1) ? scene_capsule(0.3f * unit, half) : scene_box(0.3f * unit, half, half);
        scene_add_body(&t.stage, ABUT_KINEMATIC, 0, 0, 0, rod)->spin[2] = spin;
        remove_gravity(&t);
        const double ticks = round(TICK_RATE / spin),
                     least = bead_speed(at, half + radius, spin, ticks - 0.5),
                     most = bead_speed(at, half + radius, spin, ticks);
        advance(&t, ticks);
        const world_body end = body_of(&t, 0);
        measure(&error, &t,
                fmax(0, fmax(1 - size_of(end.velocity) / least, size_of(end.velocity) / most - 1)));
    }
    check_gauge(&error);
}

TEST(a_box_lies_still_on_spinning_rollers)
{
    gauge hop = {.what = "hop on frictionless rollers, m", .limit = 0.001};
    FOR_EACH_TRIAL (t, 20) {
        const float spin = between(&t, -60, 60);
        add_figure(&t, PLANK, 0.1f, 0, 0.2, 0)->friction = 0;
        const scene_shape roller = {
            .kind = SCENE_CAPSULE, .from = {0, 0, -1}, .to = {0, 0, 1}, .radius = 0.1f};
        for (int side = -1; side <= 1; side += 2)
            scene_add_body(&t.stage, ABUT_KINEMATIC, 0.3 * side, 0, 0,
                           is_solid(&t) ? roller : scene_ball(0.1f))
                ->spin[2] = spin;
        for (int tick = 0; tick < 60; tick++) {
            advance(&t, 1);
            measure(&hop, &t, body_of(&t, 0).position[1] - 0.2);
        }
    }
    check_gauge(&hop);
}

// Friction holds it, since it needs at most two thirds of what there is.
TEST(a_rider_keeps_its_place_on_a_turntable)
{
    gauge creep = {.what = "creep on a turntable in a minute, over the radius", .limit = 0.02};
    FOR_EACH_TRIAL (t, 16) {
        if (!is_solid(&t))
            continue;
        const float radius = between(&t, 1, 4), spin = sqrtf(between(&t, 0.5, 4) / radius);
        t.stage.substeps = PICK_WHOLE(&t, 4, 8);
        scene_body *rider = add_figure(&t, PICK_WHOLE(&t, CUBE, COMPOUND), 0.25f, radius, 0.25, 0);
        rider->velocity[2] = -spin * radius;
        rider->spin[1] = spin;
        scene_add_body(&t.stage, ABUT_KINEMATIC, 0, -0.5, 0, scene_box(8, 0.5f, 8))->spin[1] = spin;
        advance(&t, 60 * TICK_RATE);
        const world_body end = body_of(&t, 0);
        measure(&creep, &t, hypot(end.position[0], end.position[2]) / radius - 1);
    }
    check_gauge(&creep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flipper_throws_a_ball_as_fast_as_a_bead_on_a_rod),
        cmocka_unit_test(a_box_lies_still_on_spinning_rollers),
        cmocka_unit_test(a_rider_keeps_its_place_on_a_turntable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
