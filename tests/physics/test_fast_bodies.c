// Fast and spinning bodies neither tunnel, nor hit what they would have missed.
#include "figures.h"

// A sheet whose top is y = 0: a chain, a mesh, or a box 1 cm thick.
static void add_thin_floor(trial *trial)
{
    if (PICK_WHOLE(trial, 0, 1))
        add_ground(trial, MESH, 4, 8, 3, 0.6f);
    else
        scene_add_body(&trial->stage, ABUT_STATIC, 0, -0.005, 0, scene_box(50, 0.005f, 50));
}

static bool is_over_floor(const world_body *body)
{
    return body->position[0] > -9 && body->position[0] < 29 && fabs(body->position[2]) < 9;
}

TEST(a_bullet_stops_at_the_surface)
{
    gauge miss = {.what = "distance from the surface where a bullet stops, m", .limit = 0.002};
    FOR_EACH_TRIAL (t, 200) {
        const float size = PICK(&t, 0.005, 0.05, 0.5), speed = PICK(&t, 30, 100, 200),
                    gap = between(&t, 0.1, 3) * speed / 60, x = between(&t, -1, 1);
        t.stage.substeps = PICK_WHOLE(&t, 1, 4, 8);
        add_figure(&t, BALL, size, x, size + gap, 0.3)->velocity[1] = -speed;
        add_thin_floor(&t);
        remove_gravity(&t);
        advance(&t, 10);
        assert_true(t.swept > 0);
        measure(&miss, &t, body_of(&t, 0).position[1] - size);
    }
    check_gauge(&miss);
}

TEST(no_shape_passes_through_a_thin_floor)
{
    gauge depth = {.what = "depth of a bullet's centre, m", .limit = 0.005, .excused = 3};
    FOR_EACH_TRIAL (t, 2000) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, PLANK, CAPSULE, PRISM, COMPOUND);
        const float size = PICK(&t, 0.005, 0.02, 0.05, 0.5), speed = PICK(&t, 30, 100, 200),
                    slant = between(&t, 0, 70 * DEGREE), lead = between(&t, 0.1, 2) * speed / 60,
                    x = between(&t, -1, 1);
        scene_body *body = add_figure(&t, figure, size, x, 6 * size + lead * cos(slant), 0.3);
        set_vector(body->velocity, speed * sin(slant), -speed * cos(slant), 0);
        body->spin[2] = PICK(&t, 0, 20);
        body->restitution = PICK(&t, 0, 0.5);
        turn_at_random(&t, body);
        add_thin_floor(&t);
        remove_gravity(&t);
        advance(&t, 1);
        for (world_body now = body_of(&t, 0); world_ticks(t.run) < 20 && is_over_floor(&now);
             now = body_of(&t, 0)) {
            measure(&depth, &t, fmin(now.position[1], 0));
            advance(&t, 1);
        }
        assert_true(t.swept > 0);
    }
    check_gauge(&depth);
}

// A corner that hits first leaves the plank spinning at up to thousands of rad/s, and still falling.
TEST(no_plank_spins_through_a_sheet)
{
    gauge depth = {.what = "depth of a plank's centre, m", .limit = 0.005};
    FOR_EACH_TRIAL (t, 3000) {
        const float size = PICK(&t, 0.005, 0.02, 0.05, 0.5), slant = between(&t, 0, 70 * DEGREE),
                    lead = between(&t, 0.2, 3);
        scene_body *body = add_figure(&t, PLANK, size, 0, 6 * size + lead * cos(slant), 0);
        set_vector(body->velocity, 100 * sin(slant), -100 * cos(slant), 0);
        body->spin[2] = PICK(&t, 0, 20);
        body->restitution = PICK(&t, 0, 0.5);
        turn_at_random(&t, body);
        scene_add_body(&t.stage, ABUT_STATIC, 0, -0.005, 0, scene_box(50, 0.005f, 50));
        remove_gravity(&t);
        advance(&t, 20);
        measure(&depth, &t, fmin(body_of(&t, 0).position[1], 0));
    }
    check_gauge(&depth);
}

TEST(a_bullet_stays_in_a_room)
{
    gauge reach = {.what = "farthest that a bullet gets in a room of half width 2, m", .limit = 2};
    FOR_EACH_TRIAL (t, 100) {
        scene_body *ball = add_figure(&t, BALL, PICK(&t, 0.02, 0.1, 0.3), 0, 0, 0);
        ball->restitution = PICK(&t, 0, 0.5, 1);
        for (uint32_t axis = 0; axis < t.stage.dimension; axis++)
            ball->velocity[axis] = between(&t, -120, 120);
        add_room(&t, 2, PICK(&t, 0, 0.6));
        remove_gravity(&t);
        advance(&t, 60);
        for (int axis = 0; axis < 3; axis++)
            measure(&reach, &t, body_of(&t, 0).position[axis]);
    }
    check_gauge(&reach);
}

TEST(two_bullets_meet)
{
    FOR_EACH_TRIAL (t, 60) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, CAPSULE);
        const float size = PICK(&t, 0.01, 0.05, 0.5), speed = PICK(&t, 30, 200);
        add_figure(&t, figure, size, -between(&t, 3, 9), 0, 0)->velocity[0] = speed;
        add_figure(&t, figure, size, between(&t, 3, 9), 0, 0)->velocity[0] = -speed;
        remove_gravity(&t);
        advance(&t, 30);
        assert_true(t.swept > 0 && body_of(&t, 0).position[0] < body_of(&t, 1).position[0]);
    }
}

TEST(a_body_hit_hard_is_not_driven_through_the_floor)
{
    gauge depth = {.what = "depth of a struck body's centre, m", .limit = 0};
    FOR_EACH_TRIAL (t, 200) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE);
        const float size = PICK(&t, 0.15, 0.25), speed = PICK(&t, 20, 60, 200),
                    gap = PICK(&t, 0, 0.03, 0.1, 0.5, 1.5);
        add_figure(&t, figure, size, 1, size + gap, 0.4)->mass = 1;
        scene_body *projectile =
            add_figure(&t, figure, size, 1, 3 * size + gap + between(&t, 0, 2) * speed / 60, 0.4);
        projectile->mass = PICK(&t, 1, 10, 100);
        projectile->restitution = PICK(&t, 0, 0.8);
        projectile->velocity[1] = -speed;
        add_thin_floor(&t);
        remove_gravity(&t);
        advance(&t, 15);
        const world_body target = body_of(&t, 0);
        assert_true(t.swept > 0);
        measure(&depth, &t, is_over_floor(&target) ? fmin(target.position[1], 0) : 0);
    }
    check_gauge(&depth);
}

TEST(a_near_miss_passes_untouched)
{
    gauge velocity_change = {.what = "kick from a near miss, m/s", .limit = 1e-4};
    uint32_t swept = 0;
    FOR_EACH_TRIAL (t, 400) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, CAPSULE, PRISM),
                     obstacle = PICK_WHOLE(&t, BALL, CUBE, PRISM);
        const float size = PICK(&t, 0.01, 0.1, 0.5, 5), speed = PICK(&t, 5, 30, 200),
                    clearance = PICK(&t, 0.002, 0.01, 0.1), lead = between(&t, 0, 2) * speed / 60;
        add_figure(&t, figure, size, -3 * size - 1 - lead, size + clearance, 0)->velocity[0] = speed;
        const abut_body_type type = PICK_WHOLE(&t, ABUT_STATIC, ABUT_DYNAMIC);
        add_figure(&t, obstacle, 0.5f, 0, -0.5, 0)->type = type;
        remove_gravity(&t);
        advance(&t, (6 * size + 2) / speed * TICK_RATE + 3);
        const world_body end = body_of(&t, 0);
        measure(&velocity_change, &t, distance_to(end.velocity, speed, 0, 0));
        swept += t.swept;
    }
    assert_true(swept > 0);
    check_gauge(&velocity_change);
}

TEST(a_spinning_rod_hits_a_peg_only_within_its_reach)
{
    FOR_EACH_TRIAL (t, 120) {
        const float spin = PICK(&t, 10, 30, 100), reach = PICK(&t, 0.5, 2),
                    beyond = reach * PICK(&t, -0.3, -0.1, 0.02, 0.1);
        scene_body *rod = scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 0, 0,
                                         PICK_WHOLE(&t, 0, 1) ? scene_box(reach, 0.02f, 0.02f)
                                                              : scene_capsule(reach, 0.02f));
        rod->spin[2] = spin;
        scene_tilt_body(rod, between(&t, -0.5, 0.5));
        scene_add_body(&t.stage, ABUT_STATIC, 0, reach + beyond + 0.05, 0, scene_box(0.03f, 0.03f, 1));
        remove_gravity(&t);
        // The time for a third of a turn, in which one end passes the peg once.
        advance(&t, 120 * DEGREE / spin * TICK_RATE + 1);
        assert_int_equal(fabs(body_of(&t, 0).spin[2] / spin - 1) > 0.01, beyond < 0);
        assert_true(beyond > 0 || t.swept > 0);
    }
}

// Two cubes of half width 0.1, at ±arm along the x of their body.
static scene_body *add_dumbbell(trial *trial, float arm, double height)
{
    scene_shape weight = scene_box(0.1f, 0.1f, 0.1f);
    weight.offset[0] = arm;
    scene_body *body = scene_add_body(&trial->stage, ABUT_DYNAMIC, 0, height, 0, weight);
    weight.offset[0] = -arm;
    scene_add_shape(&trial->stage, weight);
    return body;
}

TEST(the_swinging_end_of_a_long_body_stops_at_the_floor)
{
    gauge depth = {.what = "depth that a swinging weight reaches, m", .limit = 0.02};
    FOR_EACH_TRIAL (t, 200) {
        const float arm = PICK(&t, 1, 5, 20), speed = PICK(&t, 2, 10, 30),
                    height = between(&t, 0.3, 0.9) * arm;
        scene_body *body = add_dumbbell(&t, arm, height);
        body->spin[2] = speed / arm;
        body->velocity[0] = PICK(&t, 0, 5);
        scene_add_body(&t.stage, ABUT_STATIC, 0, -1, 0, scene_box(500, 1, 500));
        remove_gravity(&t);
        double lowest = INFINITY;
        for (uint32_t tick = 0; tick < 1.2 * arm / speed * TICK_RATE + 2; tick++) {
            advance(&t, 1);
            const world_body now = body_of(&t, 0);
            const double sine = is_solid(&t) ? 2 * now.rotation[2] * now.rotation[3] : now.rotation[1];
            lowest = fmin(lowest, now.position[1] - (arm + 0.1) * fabs(sine) - 0.1 * sqrt(1 - sine * sine));
        }
        assert_true(fabs(body_of(&t, 0).spin[2] * arm / speed - 1) > 0.1);
        measure(&depth, &t, fmin(lowest, 0));
    }
    check_gauge(&depth);
}

TEST(a_long_body_that_slides_and_rolls_over_a_gap_is_seldom_clipped)
{
    FOR_EACH_TRIAL (t, 20) {
        if (!is_solid(&t))
            continue;
        scene_body *body = add_dumbbell(&t, 20, 0.4);
        body->spin[0] = between(&t, 0.1, 0.5);
        body->velocity[0] = between(&t, 10, 30);
        // Beside the body's path runs a slope, whose bounds hold it all the way.
        const float slope[][3] = {{-90, -1, -1}, {-90, 1, 1}, {90, -1, -1}, {90, 1, 1}, {0, -1, 1}};
        scene_add_body(&t.stage, ABUT_STATIC, 0, 0, 0, scene_hull(slope[0], 5));
        remove_gravity(&t);
        uint32_t pairs = 0, clipped = 0;
        for (uint32_t tick = 0; tick < 60; tick++) {
            advance(&t, 1);
            pairs += world_counters(t.run).pairs;
            clipped += world_counters(t.run).clipped;
        }
        assert_true(pairs >= 60);
        assert_in_range(clipped, 1, 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bullet_stops_at_the_surface),
        cmocka_unit_test(no_shape_passes_through_a_thin_floor),
        cmocka_unit_test(no_plank_spins_through_a_sheet),
        cmocka_unit_test(a_bullet_stays_in_a_room),
        cmocka_unit_test(two_bullets_meet),
        cmocka_unit_test(a_body_hit_hard_is_not_driven_through_the_floor),
        cmocka_unit_test(a_near_miss_passes_untouched),
        cmocka_unit_test(a_spinning_rod_hits_a_peg_only_within_its_reach),
        cmocka_unit_test(the_swinging_end_of_a_long_body_stops_at_the_floor),
        cmocka_unit_test(a_long_body_that_slides_and_rolls_over_a_gap_is_seldom_clipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
