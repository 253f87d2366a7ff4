// Stacks do not sink, whatever they carry, and are not glued: they topple and slide as statics and friction
// say.
#include "figures.h"

#include <abut/stages.h>

static scene_body *add_box(trial *t, float half, float mass, double x, double y, double z)
{
    scene_body *body = add_figure(t, CUBE, half, x, y, is_solid(t) ? z : 0);
    body->mass = mass;
    return body;
}

static void add_pyramid(trial *t, uint32_t base, float half)
{
    for (uint32_t i = 0; i < base; i++)
        for (uint32_t j = 0; j < base - i; j++)
            add_box(t, half, 1, (2.0 * j + i + 1 - base) * half, (2.0 * i + 1) * half, 0);
}

static void add_floor(trial *t, float friction)
{
    scene_add_body(&t->stage, ABUT_STATIC, 0, -1, 0, scene_box(60, 1, 60))->friction = friction;
}

static float draw_ratio(trial *t) { return powf(10, between(t, 2, 4)); }

static abut_tick *settings_of(trial *t)
{
    advance(t, 0);
    return world_settings(t->run);
}

// Gives the most that the energy has risen over its least so far, as a height of all the bodies. The last
// body is the floor.
static double advance_watching_energy(trial *t, uint32_t ticks)
{
    double least = INFINITY, rise = 0;
    for (uint32_t tick = 0; tick <= ticks; tick++) {
        advance(t, tick > 0);
        double energy = 0, weight = 0;
        for (uint32_t id = 0; id + 1 < t->stage.body_count; id++) {
            weight += t->stage.bodies[id].mass * GRAVITY;
            energy += energy_of(t, id) + t->stage.bodies[id].mass * GRAVITY * body_of(t, id).position[1];
        }
        least = fmin(least, energy / weight);
        rise = fmax(rise, energy / weight - least);
    }
    return rise;
}

TEST(a_large_pyramid_does_not_sink_unless_stacks_are_soft)
{
    gauge sink = {.what = "sink of a pyramid of base 30 to 60, m", .limit = 0.002},
          speed = {.what = "its speed after 2 s, m/s", .limit = 0.001};
    FOR_EACH_TRIAL (t, 6) {
        const uint32_t base = (uint32_t)between(&t, 30, 61);
        const bool soft = t.variant >= 4;
        add_pyramid(&t, base, 0.5f);
        add_floor(&t, 0.6f);
        settings_of(&t)->soft_stacks = soft;
        advance(&t, 120);
        const double sunk = base - 0.5 - body_of(&t, t.stage.body_count - 2).position[1];
        if (soft) {
            assert_true(sunk > 0.03);
            continue;
        }
        measure(&sink, &t, sunk);
        measure(&speed, &t, fastest_speed(&t));
    }
    check_gauge(&sink);
    check_gauge(&speed);
}

TEST(crates_bear_a_heavy_load_that_is_dropped_on_them)
{
    gauge sink = {.what = "sink under a dropped load of up to 10,000 times the mass, m", .limit = 0.001},
          rise = {.what = "rise of the energy of that stack, as a height, m", .limit = 0.001},
          speed = {.what = "speed 3 s after the drop, m/s", .limit = 0.001},
          weight = {.what = "reported weight of that stack, relative error", .limit = 0.01};
    FOR_EACH_TRIAL (t, 80) {
        const uint32_t base = PICK_WHOLE(&t, 1, 1, 3, 6);
        const float half = PICK(&t, 0.1, 0.5, 2), mass = draw_ratio(&t), x = between(&t, -0.4, 0.4),
                    z = between(&t, -0.4, 0.4), drop = PICK(&t, 0, 0.1, 1);
        add_box(&t, half, mass, x * half, (2.0 * base + 1) * half + drop, z * half);
        add_pyramid(&t, base, half);
        const uint32_t count = t.stage.body_count;
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), 10 * half, 3, 3, 0.6f);
        measure(&rise, &t, advance_watching_energy(&t, 180));
        measure(&sink, &t, (2.0 * base + 1) * half - body_of(&t, 0).position[1]);
        measure(&speed, &t, fastest_speed(&t));
        measure(&weight, &t, impulse_on(&t, count) * TICK_RATE / ((mass + (double)count - 1) * GRAVITY) - 1);
    }
    check_gauge(&sink);
    check_gauge(&rise);
    check_gauge(&speed);
    check_gauge(&weight);
}

TEST(a_column_bears_a_heavy_load_that_lands_on_its_edge)
{
    gauge sink = {.what = "sink under a heavy load that lands tilted, m", .limit = 0.001, .excused = 4};
    FOR_EACH_TRIAL (t, 60) {
        const uint32_t count = PICK_WHOLE(&t, 1, 2, 3);
        const float mass = draw_ratio(&t), x = between(&t, -0.15, 0.15), drop = between(&t, 0.05, 0.5);
        scene_body *load = add_box(&t, 0.5f, mass, x, count + 0.5 + drop, 0);
        scene_tilt_body(load, between(&t, -0.08, 0.08));
        for (uint32_t i = 0; i < count; i++)
            add_box(&t, 0.5f, 1, 0, i + 0.5, 0);
        add_floor(&t, 0.6f);
        advance(&t, 180);
        measure(&sink, &t, count + 0.5 - body_of(&t, 0).position[1]);
    }
    check_gauge(&sink);
}

TEST(small_boxes_land_in_a_column)
{
    gauge sink = {
        .what = "sink of a dropped column of boxes of 1 to 5 cm, in boxes", .limit = 0.02, .excused = 1};
    FOR_EACH_TRIAL (t, 40) {
        const uint32_t count = (uint32_t)between(&t, 6, 13);
        const float half = between(&t, 0.005, 0.025), pitch = between(&t, 2.05, 2.3);
        for (uint32_t i = 0; i < count; i++)
            add_box(&t, half, 0.001f, 0, (pitch * (double)i + 1.2) * half, 0);
        add_floor(&t, 0.6f);
        advance(&t, 180);
        measure(&sink, &t, count - 0.5 - body_of(&t, count - 1).position[1] / (2 * half));
    }
    check_gauge(&sink);
}

TEST(a_stack_is_rigid_under_any_gravity_on_a_lift_and_with_locks)
{
    gauge miss = {.what = "miss of a heavy load under turned gravity, on a lift or with locks, m",
                  .limit = 0.001};
    FOR_EACH_TRIAL (t, 60) {
        const float angle = between(&t, 0, 6.28), gravity = between(&t, 2, 30), mass = draw_ratio(&t),
                    speed = PICK(&t, 0, 0, -2, 3);
        const uint32_t locks = PICK_WHOLE(&t, 0, 0, ABUT_LOCK_TURN_Z, is_solid(&t) ? ABUT_LOCK_Z : 0);
        const double up[2] = {-sin((double)angle), cos((double)angle)};
        for (uint32_t i = 0; i < 4; i++) {
            scene_body *body = add_box(&t, 0.5f, i == 3 ? mass : 1, i * up[0], i * up[1], 0);
            scene_tilt_body(body, angle);
            set_vector(body->velocity, speed * up[0], speed * up[1], 0);
            body->type = i == 0 ? ABUT_KINEMATIC : ABUT_DYNAMIC;
            body->locks = i % 2 ? locks : 0;
        }
        set_vector(t.stage.gravity, -gravity * up[0], -gravity * up[1], 0);
        t.stage.substeps = PICK_WHOLE(&t, 1, 2, 4, 8);
        advance(&t, 120);
        const world_body ground = body_of(&t, 0), top = body_of(&t, 3);
        measure(&miss, &t,
                hypot(top.position[0] - ground.position[0] - 3 * up[0],
                      top.position[1] - ground.position[1] - 3 * up[1]));
    }
    check_gauge(&miss);
}

// It topples if the centre of mass of the boxes above any one is beyond that one's edge.
TEST(a_random_overhang_stands_or_falls_as_statics_say)
{
    gauge rise = {.what = "rise of an overhang's energy as it starts to tip, as a height, m",
                  .limit = 0.005,
                  .excused = 4};
    uint32_t outcomes[2] = {0};
    FOR_EACH_TRIAL (t, 120) {
        double x[8] = {0}, mass[8] = {0}, reach = 0, carried = 0, moment = 0;
        const uint32_t count = (uint32_t)between(&t, 3, 9);
        for (uint32_t i = 0; i < count; i++) {
            x[i] = i ? x[i - 1] + between(&t, -0.1, 0.3) : 0;
            mass[i] = powf(10, between(&t, 0, 2));
        }
        for (uint32_t i = count - 1; i > 0; i--) {
            carried += mass[i];
            moment += mass[i] * x[i];
            reach =
                fmax(reach, fmax(fabs(moment / carried - x[i - 1]),
                                 fabs(moment + mass[i - 1] * x[i - 1] - (carried + mass[i - 1]) * x[i - 1]) /
                                     (carried + mass[i - 1])));
        }
        if (fabs(reach - 0.5) < 0.02)
            continue;
        for (uint32_t i = 0; i < count; i++)
            scene_add_body(&t.stage, ABUT_DYNAMIC, x[i], 0.125 + 0.25 * i, 0, scene_box(0.5f, 0.125f, 0.5f))
                ->mass = (float)mass[i];
        add_floor(&t, 0.6f);
        measure(&rise, &t, advance_watching_energy(&t, 15));
        advance(&t, 165);
        const world_body top = body_of(&t, count - 1);
        const bool stands =
            hypot(top.position[0] - x[count - 1], top.position[1] + 0.125 - 0.25 * count) < 0.005;
        assert_int_equal(stands, reach < 0.5);
        outcomes[stands]++;
    }
    check_gauge(&rise);
    assert_true(outcomes[0] >= 10 && outcomes[1] >= 10);
}

// The stack slides on the ground, or its load on the crate, whichever has less friction.
TEST(a_heavy_stack_slides_as_far_as_its_friction_allows)
{
    gauge distance = {.what = "distance that a heavy stack slides, relative error", .limit = 0.03};
    FOR_EACH_TRIAL (t, 60) {
        const float mass = draw_ratio(&t), speed = between(&t, 1, 3), friction = between(&t, 0.15, 0.5),
                    heading = is_solid(&t) ? between(&t, 0, 6.28) : 0;
        const bool whole = t.variant / 2 % 2;
        for (uint32_t i = 0; i < 2; i++) {
            const float half = i ? 0.5f : whole ? 1 : 4;
            scene_body *body =
                scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 0.25 + 0.5 * i, 0, scene_box(half, 0.25f, half));
            body->mass = i ? mass : 1;
            body->friction = i && !whole ? friction * friction : 1;
            if (i || whole)
                set_vector(body->velocity, speed * cosf(heading), 0, speed * sinf(heading));
        }
        add_floor(&t, whole ? friction * friction : 1);
        advance(&t, 150);
        // Semi-implicit Euler brakes before it moves, which takes half a substep off.
        const double expected = speed * speed / (2 * friction * GRAVITY) - speed / (8 * TICK_RATE);
        for (uint32_t i = 0; i < 2; i++) {
            const world_body body = body_of(&t, i);
            measure(&distance, &t, hypot(body.position[0], body.position[2]) / expected - (i || whole));
            assert_float_equal(body.position[1], 0.25f + 0.5f * (float)i, 0.001f);
        }
    }
    check_gauge(&distance);
}

typedef struct wreck {
    double fall; // of the boxes' mean height
    double rise; // as advance_watching_energy gives it
} wreck;

static void add_wreck(trial *t, uint32_t substeps, bool soft, wreck *sum)
{
    t->stage.substeps = substeps;
    t->stage.contact_hertz = 7.5f * (float)substeps;
    settings_of(t)->soft_stacks = soft;
    sum->rise += advance_watching_energy(t, 180);
    const uint32_t boxes = t->stage.body_count - 2;
    for (uint32_t id = 1; id <= boxes; id++)
        sum->fall += (t->stage.bodies[id].position[1] - body_of(t, id).position[1]) / boxes;
    world_destroy(t->run);
    t->run = NULL;
}

// One wreck is chaotic, so their sums are compared. A box that is hit hard is driven into others and pushed
// out again, which adds energy with or without the sweep.
TEST(wrecked_pyramids_fall_about_as_far_as_with_many_substeps)
{
    wreck rigid[2] = {{0}}, soft[2] = {{0}}, fine[2] = {{0}};
    FOR_EACH_TRIAL (t, 96) {
        const uint32_t base = (uint32_t)between(&t, 5, 9);
        scene_body *shot =
            add_figure(&t, BALL, 0.6f, -(double)base, between(&t, 0.7, 0.5 * base), is_solid(&t) ? 0.2 : 0);
        shot->mass = between(&t, 5, 20);
        shot->velocity[0] = between(&t, 10, 20);
        add_pyramid(&t, base, 0.5f);
        add_floor(&t, 0.6f);
        add_wreck(&t, 4, false, &rigid[is_solid(&t)]);
        add_wreck(&t, 4, true, &soft[is_solid(&t)]);
        add_wreck(&t, 64, true, &fine[is_solid(&t)]);
    }
    for (uint32_t i = 0; i < 2; i++) {
        const double fall = rigid[i].fall / fine[i].fall, soft_fall = soft[i].fall / fine[i].fall;
        print_message("wrecks in %uD: fall over that with 64 substeps %.3f, or %.3f if soft; rise of energy "
                      "%.3g m, or %.3g m\n",
                      (unsigned)i + 2, fall, soft_fall, rigid[i].rise / 48, soft[i].rise / 48);
        assert_true(fall > 0.85 && fall < 1.4);
        assert_true(rigid[i].rise / 48 < 0.03);
    }
}

static void add_velocity(const trial *t, uint32_t id, const float change[3])
{
    float velocity[3] = {0};
    const abut_column body = {.data = &id};
    const abut_motion_outputs now = {.size = sizeof now, .body = body, .velocity = {.data = velocity}};
    assert_int_equal(abut_get_motion(world_solver(t->run), &now, 1), ABUT_OK);
    for (size_t i = 0; i < 3; i++)
        velocity[i] += change[i];
    const abut_motion next = {.size = sizeof next, .body = body, .velocity = {.data = velocity}};
    assert_int_equal(abut_set_motion(world_solver(t->run), &next, 1), ABUT_OK);
}

// The caller pulls the load up or down in every substep, as a rope would.
TEST(a_joint_between_the_stages_loads_a_stack_or_lifts_its_top_off)
{
    gauge miss = {.what = "height of a load that a joint pulls, m", .limit = 0.001},
          weight = {.what = "weight that is left on the ground, over the load's", .limit = 0.001};
    FOR_EACH_TRIAL (t, 24) {
        const float mass = draw_ratio(&t), pull = PICK(&t, -3, 0.5, 1.2), h = 1 / (4 * (float)TICK_RATE);
        for (uint32_t i = 0; i < 3; i++)
            add_box(&t, 0.5f, i == 2 ? mass : 1, 0, i + 0.5, 0);
        add_floor(&t, 0.6f);
        advance(&t, 30);
        abut_solver *solver = world_solver(t.run);
        for (uint32_t tick = 0; tick < 60; tick++) {
            assert_int_equal(world_submit(t.run, ABUT_REPORT_IMPULSES), ABUT_OK);
            assert_int_equal(abut_collide(solver), ABUT_OK);
            assert_int_equal(abut_prepare(solver), ABUT_OK);
            for (uint32_t substep = 0; substep < 4; substep++) {
                assert_int_equal(abut_integrate_velocities(solver), ABUT_OK);
                add_velocity(&t, 2, (const float[]){0, pull * (float)GRAVITY * h, 0});
                assert_int_equal(abut_push(solver), ABUT_OK);
                assert_int_equal(abut_integrate_positions(solver), ABUT_OK);
                assert_int_equal(abut_relax(solver), ABUT_OK);
            }
            assert_int_equal(abut_solve(solver), ABUT_OK);
            assert_int_equal(world_collect(t.run), ABUT_OK);
        }
        measure(&miss, &t, body_of(&t, 2).position[1] - 2.5 - fmax(pull - 1, 0) * GRAVITY * (1 + h) / 2);
        measure(&miss, &t, body_of(&t, 1).position[1] - 1.5);
        measure(&weight, &t, (impulse_on(&t, 3) * TICK_RATE / GRAVITY - 2) / mass - fmax(1 - pull, 0));
    }
    check_gauge(&miss);
    check_gauge(&weight);
}

TEST(balls_bear_a_heavy_slab_with_borrowed_inertia)
{
    gauge sink = {.what = "sink of a heavy slab on balls, with borrowed inertia, m", .limit = 0.015},
          weight = {.what = "reported weight of that slab, relative error", .limit = 0.01, .excused = 1};
    FOR_EACH_TRIAL (t, 24) {
        const float mass = draw_ratio(&t), radius = between(&t, 0.1, 0.5), drop = PICK(&t, 0, 0.3);
        scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 2 * radius + 0.25 + drop, 0, scene_box(2, 0.25f, 2))->mass =
            mass;
        for (uint32_t i = 0; i < (is_solid(&t) ? 4U : 2U); i++)
            add_figure(&t, BALL, radius, i % 2 ? 1 : -1, radius, is_solid(&t) ? (i / 2 ? 1 : -1) : 0)->mass =
                1;
        add_floor(&t, 0.6f);
        settings_of(&t)->borrow_inertia = 1;
        advance(&t, 300);
        measure(&sink, &t, 2 * radius + 0.25 - body_of(&t, 0).position[1]);
        measure(&weight, &t, impulse_on(&t, 0) * TICK_RATE / (mass * GRAVITY) - 1);
    }
    check_gauge(&sink);
    check_gauge(&weight);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_pyramid_does_not_sink_unless_stacks_are_soft),
        cmocka_unit_test(crates_bear_a_heavy_load_that_is_dropped_on_them),
        cmocka_unit_test(a_column_bears_a_heavy_load_that_lands_on_its_edge),
        cmocka_unit_test(small_boxes_land_in_a_column),
        cmocka_unit_test(a_stack_is_rigid_under_any_gravity_on_a_lift_and_with_locks),
        cmocka_unit_test(a_random_overhang_stands_or_falls_as_statics_say),
        cmocka_unit_test(a_heavy_stack_slides_as_far_as_its_friction_allows),
        cmocka_unit_test(wrecked_pyramids_fall_about_as_far_as_with_many_substeps),
        cmocka_unit_test(a_joint_between_the_stages_loads_a_stack_or_lifts_its_top_off),
        cmocka_unit_test(balls_bear_a_heavy_slab_with_borrowed_inertia),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
