// What should come to rest does, and reports its weight.
#include "figures.h"
#include "world/builtin.h"

TEST(a_column_stands)
{
    static const struct {
        uint32_t count;
        float half;
    } columns[] = {{10, 0.5f}, {30, 0.5f}, {50, 0.5f}, {5, 0.01f}, {10, 0.02f}, {20, 0.05f}, {10, 50}};
    gauge lean = {.what = "lean of a column after a minute, over its height", .limit = 0.01},
          speed = {.what = "sway of a column after a minute, m/s", .limit = 0.05};
    FOR_EACH_TRIAL (t, 2 * ARRAY_LENGTH(columns)) {
        const uint32_t count = columns[t.variant / 2].count;
        const float half = columns[t.variant / 2].half;
        for (uint32_t i = 0; i < count; i++)
            add_figure(&t, CUBE, half, (i % 2 ? 0.02 : -0.02) * half, (2 * i + 1.0) * half, 0);
        add_ground(&t, SLAB, fmaxf(1, half), 3, 3, 0.6f);
        advance(&t, 60 * TICK_RATE);
        const world_body top = body_of(&t, count - 1);
        assert_true(t.recycled > 0 && top.position[1] > 1.5 * half * count);
        measure(&lean, &t, hypot(top.position[0], top.position[2]) / top.position[1]);
        measure(&speed, &t, fastest_speed(&t));
    }
    check_gauge(&lean);
    check_gauge(&speed);
}

// It is symmetric, so whatever moves it sideways is a bias of the solver's.
TEST(a_large_pyramid_does_not_sway)
{
    gauge sway = {.what = "mean sideways speed of a settling pyramid, m/s", .limit = 0.02};
    FOR_EACH_TRIAL (t, 6) {
        const uint32_t dimension = t.stage.dimension;
        scene_free(&t.stage);
        t.stage = builtin_pyramid(dimension, 30 + 10 * (t.variant / 2));
        for (uint32_t look = 0; look < 12; look++) {
            advance(&t, 10);
            double sum = 0;
            for (uint32_t id = 1; id < t.stage.body_count; id++)
                sum += body_of(&t, id).velocity[0];
            measure(&sway, &t, sum / (t.stage.body_count - 1));
        }
    }
    check_gauge(&sway);
}

TEST(a_heavy_box_rests_on_a_light_one_and_the_floor_reports_both)
{
    gauge sink = {.what = "sink under up to 100 times the mass, m", .limit = 0.05},
          speed = {.what = "speed of heavy on light after 10 s, m/s", .limit = 0.001},
          weight = {.what = "reported weight, relative error", .limit = 0.001};
    FOR_EACH_TRIAL (t, 24) {
        const float half = PICK(&t, 0.5, 5), mass = PICK(&t, 1, 10, 100);
        t.stage.substeps = PICK_WHOLE(&t, 4, 8);
        add_figure(&t, CUBE, half, 0, 3 * half, 0)->mass = mass;
        add_figure(&t, CUBE, half, 0, half, 0)->mass = 1;
        add_ground(&t, SLAB, 5, 3, 3, 0.6f);
        advance(&t, 600);
        measure(&sink, &t, 3 * half - body_of(&t, 0).position[1]);
        measure(&speed, &t, fastest_speed(&t));
        measure(&weight, &t, impulse_on(&t, 2) * TICK_RATE / ((mass + 1) * GRAVITY) - 1);
    }
    check_gauge(&sink);
    check_gauge(&speed);
    check_gauge(&weight);
}

TEST(a_dropped_body_comes_to_rest_on_the_ground)
{
    gauge speed = {.what = "speed of a dropped body at the end, m/s", .limit = 0.005},
          sink = {.what = "overlap of a dropped body, m", .limit = 0.001};
    FOR_EACH_TRIAL (t, 80) {
        const figure figure = PICK_WHOLE(&t, CUBE, PLANK, PRISM, COMPOUND);
        const float size = PICK(&t, 0.005, 0.02, 0.1, 0.5);
        turn_at_random(&t, add_figure(&t, figure, size, 0, 6 * size + 0.1, 0));
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), fmaxf(1, 5 * size), 3, 3, 0.6f);
        advance(&t, 900);
        assert_true(impulse_on(&t, 0) > 0);
        measure(&speed, &t, fastest_speed(&t));
        measure(&sink, &t, deepest_overlap(&t));
    }
    check_gauge(&speed);
    check_gauge(&sink);
}

TEST(a_table_carries_a_load)
{
    gauge speed = {.what = "speed of a loaded table after 5 s, m/s", .limit = 0.001};
    FOR_EACH_TRIAL (t, 12) {
        const float load = PICK(&t, 1, 20);
        add_figure(&t, CUBE, 0.25f, 0.3, 1.3, 0)->mass = load;
        scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 0.95, 0, scene_box(1, 0.05f, 0.6f))->mass = 1;
        for (uint32_t leg = 0; leg < (is_solid(&t) ? 4U : 2U); leg++)
            scene_add_shape(&t.stage, scene_offset(scene_box(0.05f, 0.45f, 0.05f), leg % 2 ? 0.9f : -0.9f,
                                                   -0.5f, leg / 2 ? 0.5f : -0.5f));
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 1, 3, 3, 0.6f);
        advance(&t, 300);
        assert_float_equal(body_of(&t, 0).position[1], 1.25f, 0.01f);
        measure(&speed, &t, fastest_speed(&t));
    }
    check_gauge(&speed);
}

// It tips once its centre is beyond its lowest edge.
TEST(a_tall_box_tips_within_a_third_of_a_degree_of_its_angle)
{
    FOR_EACH_TRIAL (t, 24) {
        const float height = PICK(&t, 1, 2, 4), excess = PICK(&t, -0.3, 0.3);
        scene_add_body(&t.stage, ABUT_DYNAMIC, 0, height, 0, scene_box(0.5f, height, 0.5f))->friction = 1;
        add_ground(&t, SLAB, 10, 3, 3, 1);
        slope_ground(&t, atan(0.5 / height) + excess * DEGREE);
        advance(&t, 600);
        assert_int_equal(body_of(&t, 0).position[0] > 0.1, excess > 0);
    }
}

// Against a smooth wall, the floor's friction must be at least 1 / (2 tan(angle)).
TEST(a_ladder_holds_within_a_tenth_of_the_friction_it_needs)
{
    FOR_EACH_TRIAL (t, 24) {
        const double angle = between(&t, 50, 75) * DEGREE, share = PICK(&t, 0.9, 1.1),
                     height = 2 * sin(angle) + 0.01 * cos(angle);
        const float mu = (float)(share / (2 * tan(angle)));
        scene_body *ladder = scene_add_body(&t.stage, ABUT_DYNAMIC, -2 * cos(angle) - 0.01 * sin(angle),
                                            height, 0, scene_box(2, 0.01f, 0.3f));
        scene_tilt_body(ladder, angle);
        ladder->friction = mu;
        scene_add_body(&t.stage, ABUT_STATIC, 1, 5, 0, scene_box(1, 5, 5))->friction = 0;
        add_ground(&t, SLAB, 10, 3, 3, mu);
        advance(&t, 600);
        assert_int_equal(body_of(&t, 0).position[1] > height - 0.01, share > 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_stands),
        cmocka_unit_test(a_large_pyramid_does_not_sway),
        cmocka_unit_test(a_heavy_box_rests_on_a_light_one_and_the_floor_reports_both),
        cmocka_unit_test(a_dropped_body_comes_to_rest_on_the_ground),
        cmocka_unit_test(a_table_carries_a_load),
        cmocka_unit_test(a_tall_box_tips_within_a_third_of_a_degree_of_its_angle),
        cmocka_unit_test(a_ladder_holds_within_a_tenth_of_the_friction_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
