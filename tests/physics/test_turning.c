// Contacts that turn within a tick: paddles, turntables, loops and wheels.
#include "figures.h"

#include <stdlib.h>

// In the rod's frame a frictionless ball at the height h has x'' = w² x, and x' = w h as it begins at rest.
static double bead_speed(double at, double height, double spin, double ticks)
{
    const double turn = spin * ticks / TICK_RATE;
    return spin * hypot(at * sinh(turn) + height * (cosh(turn) - 1), at * cosh(turn) + height * sinh(turn));
}

// The velocity after a tick is between the true one and its mean over that tick.
TEST(a_flipper_throws_a_ball_as_fast_as_a_bead_on_a_rod)
{
    gauge error = {.what = "speed from a flipper, relative error", .limit = 0.1, .excused = 1};
    FOR_EACH_TRIAL (t, 100) {
        const float unit = PICK(&t, 1, 10), at = unit * between(&t, 0.04, 0.08), spin = between(&t, 7, 40),
                    radius = 0.0135f * unit, half = 0.008f * unit;
        add_figure(&t, BALL, radius, at, half + radius, 0)->friction = 0;
        const scene_shape rod =
            PICK_WHOLE(&t, 0, 1) ? scene_capsule(0.3f * unit, half) : scene_box(0.3f * unit, half, half);
        const abut_body_type type = PICK_WHOLE(&t, ABUT_KINEMATIC, ABUT_DYNAMIC);
        scene_body *flipper = scene_add_body(&t.stage, type, 0, 0, 0, rod);
        flipper->spin[2] = spin;
        // A dynamic one is too heavy to be slowed, and may be pinned.
        flipper->mass = 1000;
        flipper->locks = PICK_WHOLE(&t, 0, ABUT_LOCK_X | ABUT_LOCK_Y | ABUT_LOCK_Z);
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

// A closed chain, a mesh or a ring of boxes, whose corners are `radius` from the z axis.
static void add_loop(trial *trial, ground ground, uint32_t sides, float radius)
{
    const double turn = 360 * DEGREE / sides;
    const uint32_t across = is_solid(trial) ? 2 : 1, count = (sides + 1) * across;
    float(*points)[3] = array_make(count, sizeof *points);
    uint32_t *corners = array_make(6 * sides, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) {
        const double angle = turn * (i / across % sides);
        set_vector(points[i], radius * cos(angle), radius * sin(angle),
                   is_solid(trial) ? (i % 2 ? 2 : -2) : 0);
    }
    for (uint32_t i = 0; i < 6 * sides; i++)
        corners[i] = i / 6 * 2 + (const uint32_t[]){0, 1, 3, 0, 3, 2}[i % 6];
    if (ground == MESH)
        scene_add_body(&trial->stage, ABUT_STATIC, 0, 0, 0,
                       is_solid(trial) ? scene_mesh(points[0], count, corners, 2 * sides)
                                       : scene_chain(points[0], count));
    for (uint32_t i = 0; ground == TILES && i < sides; i++) {
        const double angle = turn * (i + 0.5), middle = radius * (cos(turn / 2) + 0.1);
        scene_tilt_body(scene_add_body(&trial->stage, ABUT_STATIC, middle * cos(angle), middle * sin(angle),
                                       0, scene_box(0.1f * radius, radius * (float)sin(turn / 2), 2)),
                        angle);
    }
    free(points);
    free(corners);
}

// Each corner keeps the cosine of its angle of the speed. A substep that spans several corners takes them as
// one.
TEST(a_ball_laps_a_loop_and_loses_only_what_its_corners_take)
{
    gauge loss = {.what = "speed lost in a loop beyond that at its corners, relative", .limit = 0.1},
          gain = {.what = "speed gained in it", .limit = 0},
          depth = {.what = "depth in its wall, m", .limit = 0.005, .excused = 1};
    FOR_EACH_TRIAL (t, 80) {
        const uint32_t sides = PICK_WHOLE(&t, 32, 64, 120, 240);
        const float radius = PICK(&t, 0.3, 1, 5), size = radius * between(&t, 0.05, 0.3),
                    path = radius - size, speed = path * between(&t, 2, 15);
        const double corner = 360 * DEGREE / sides, step = fmax(corner, speed / path / (4 * TICK_RATE));
        scene_body *ball = add_figure(&t, BALL, size, 0, size / cos(corner / 2) - radius, 0.3);
        ball->friction = 0;
        set_vector(ball->velocity, speed * cos(corner / 2), speed * sin(corner / 2), 0);
        add_loop(&t, PICK_WHOLE(&t, MESH, TILES), sides, radius);
        remove_gravity(&t);
        world_body now;
        double angle = 0;
        do {
            advance(&t, 1);
            now = body_of(&t, 0);
            angle += remainder(atan2(now.position[0], -now.position[1]) - angle, 360 * DEGREE);
            measure(&depth, &t, fmax(0, hypot(now.position[0], now.position[1]) - path));
        } while (angle < 360 * DEGREE && world_ticks(t.run) < 600);
        measure(&loss, &t, fmax(0, pow(cos(step), angle / step) - size_of(now.velocity) / speed));
        measure(&gain, &t, fmax(0, size_of(now.velocity) / speed - 1));
    }
    check_gauge(&loss);
    check_gauge(&gain);
    check_gauge(&depth);
}

// The rimless wheel (McGeer, 1990): an inverted pendulum on each corner, which keeps its angular momentum
// about the next one as that lands. It starts on top of a corner.
static double wheel_distance(uint32_t sides, double radius, double speed, double time)
{
    const double corner = 360 * DEGREE / sides, inertia = (2 + cos(corner)) / 6, step = 1e-4;
    double angle = 0, spin = speed / radius, distance = 0;
    for (uint32_t i = 0; i < time / step && spin > 0; i++) {
        spin += step * GRAVITY * sin(angle) / (radius * (inertia + 1));
        angle += step * spin;
        distance += step * spin * radius * cos(angle);
        if (angle > corner / 2) {
            angle -= corner;
            spin *= (inertia + cos(corner)) / (inertia + 1);
        }
    }
    return distance;
}

// From 0.9 sqrt(g r) on, a wheel would leave the ground.
TEST(a_many_sided_wheel_rolls_as_far_as_a_rimless_one)
{
    gauge miss = {.what = "distance that a many-sided wheel rolls, relative error", .limit = 0.15};
    FOR_EACH_TRIAL (t, 60) {
        const uint32_t sides = is_solid(&t) ? PICK_WHOLE(&t, 12, 16, 24, 32) : 8,
                       count = sides * (t.stage.dimension - 1);
        const float radius = between(&t, 0.3, 2), speed = sqrtf(10 * radius) * between(&t, 0.5, 0.9);
        float points[64][3];
        for (uint32_t i = 0; i < count; i++)
            set_vector(points[i], radius * sin(360 * DEGREE * i / sides),
                       -radius * cos(360 * DEGREE * i / sides),
                       is_solid(&t) ? (i < sides ? radius : -radius) / 3 : 0);
        scene_body *wheel =
            scene_add_body(&t.stage, ABUT_DYNAMIC, 0, radius, 0.4, scene_hull(points[0], count));
        wheel->friction = 1;
        wheel->velocity[0] = speed;
        wheel->spin[2] = -speed / radius;
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), 2, 5, 2, 1);
        advance(&t, TICK_RATE);
        measure(&miss, &t, body_of(&t, 0).position[0] / wheel_distance(sides, radius, speed, 1) - 1);
    }
    check_gauge(&miss);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flipper_throws_a_ball_as_fast_as_a_bead_on_a_rod),
        cmocka_unit_test(a_box_lies_still_on_spinning_rollers),
        cmocka_unit_test(a_rider_keeps_its_place_on_a_turntable),
        cmocka_unit_test(a_ball_laps_a_loop_and_loses_only_what_its_corners_take),
        cmocka_unit_test(a_many_sided_wheel_rolls_as_far_as_a_rimless_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
