// The world: what it makes of a scene, and which pairs it gives the library.
#include "check.h"
#include "world/angle.h"
#include "world/builtin.h"

static scene with_floor(uint32_t dimension)
{
    scene stage = scene_make(dimension);
    scene_add_body(&stage, ABUT_STATIC, 0, -1, 0, scene_box(50, 1, 50));
    return stage;
}

static uint32_t pairs_of_next_tick(world *run)
{
    run_for(run, 1);
    return world_counters(run).pairs;
}

static bool is_paired(const world *run, uint32_t a, uint32_t b)
{
    bool paired = false;
    for (uint32_t i = 0; i < world_counters(run).pairs; i++) {
        uint32_t ids[2] = {0};
        abut_reports report = {.size = sizeof report, .id_a = {.data = &ids[0]}, .id_b = {.data = &ids[1]}};
        assert_int_equal(abut_read_reports(world_solver(run), i, &report, 1), ABUT_OK);
        paired |= ids[0] == a && ids[1] == b;
    }
    return paired;
}

TEST(sine_and_cosine_agree_with_libm)
{
    for (int step = -1000; step <= 1000; step++) {
        double angle = step * 0.0173, cosine, sine;
        angle_cos_sin(angle, &cosine, &sine);
        assert_true(fabs(cosine - cos(angle)) < 1e-14 && fabs(sine - sin(angle)) < 1e-14);
    }
}

TEST(a_mass_is_spread_evenly_over_the_shapes_and_defaults_to_density_1)
{
    scene stage = scene_make(2);
    for (int i = 0; i < 2; i++) {
        scene_add_body(&stage, ABUT_DYNAMIC, 10 * i, 0, 0, scene_box(1, 0.5f, 0))->mass = 6.0f * (float)i;
        scene_add_shape(&stage, scene_offset(scene_box(0.5f, 0.5f, 0), 1.5f, 0, 0));
    }
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    for (uint32_t id = 0; id < 2; id++) {
        // Together the shapes are a box of 3 by 1.
        abut_mass mass = world_read_mass(run, id);
        assert_float_equal(mass.mass, (id ? 6.0f : 3.0f), 1e-5f);
        assert_float_equal(mass.centre[0], 0.5f, 1e-6f);
        assert_float_equal(mass.inertia[0], (mass.mass * (9 + 1) / 12), 1e-5f);
    }
    finish(run, &stage);
}

TEST(equal_shapes_are_shared)
{
    scene stage = scene_make(3);
    const scene_shape shapes[] = {scene_ball(1), scene_ball(2), scene_ball(1),
                                  scene_offset(scene_ball(1), 1, 0, 0)};
    abut_shape made[4];
    for (int i = 0; i < 4; i++)
        scene_add_body(&stage, ABUT_DYNAMIC, 0, 0, 0, shapes[i]);
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    for (uint32_t id = 0; id < 4; id++)
        made[id] = world_read_shape(run, id);
    assert_true(made[0] == made[2] && made[0] != made[1] && made[0] != made[3]);
    finish(run, &stage);
}

TEST(a_contact_names_the_segment_that_it_is_on)
{
    const float points[] = {0, 0, 0, 2, 0, 0, 4, 0, 0, 6, 0, 0};
    scene stage = scene_make(2);
    scene_add_body(&stage, ABUT_STATIC, 0, 0, 0, scene_offset(scene_ball(1), -9, 0, 0));
    scene_add_shape(&stage, scene_chain(points, 4));
    scene_add_body(&stage, ABUT_DYNAMIC, 5, 0.5, 0, scene_ball(0.5f));
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    run_for(run, 1);
    const world_contact *contacts;
    uint32_t count;
    assert_int_equal(world_read_contacts(run, &contacts, &count), ABUT_OK);
    assert_int_equal(count, 1);
    assert_int_equal(world_counters(run).pairs, 1);
    assert_true(contacts->a == 0 && contacts->b == 1 && contacts->part_a == 3 && contacts->part_b == 0);
    finish(run, &stage);
}

TEST(a_removal_leaves_every_other_body_its_id_and_its_bits)
{
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        scene stage = with_floor(dimension);
        for (int i = 0; i < 3; i++)
            scene_add_body(&stage, ABUT_DYNAMIC, 3 * i, 0.5 + i, 0, scene_box(0.5f, 0.5f, 0.5f))->mass =
                (float)i + 1;
        world *whole = start(&stage, ABUT_BACKEND_AUTO), *cut = start(&stage, ABUT_BACKEND_AUTO);
        run_for(whole, 90);
        run_for(cut, 30);
        world_act(cut, &(scene_action){.body = 1, .sets = SCENE_REMOVE});
        run_for(cut, 60);
        assert_true(world_read_body(cut, 1).removed);
        for (uint32_t id = 2; id < 4; id++) {
            world_body expected = world_read_body(whole, id), body = world_read_body(cut, id);
            assert_int_equal(body.row, id - 1);
            assert_memory_equal(body.position, expected.position, sizeof body.position);
        }
        world_destroy(whole);
        finish(cut, &stage);
    }
}

TEST(sleeping_pairs_are_left_out_until_an_action_changes_a_side)
{
    scene stage = with_floor(2);
    stage.sleep = true;
    scene_add_body(&stage, ABUT_DYNAMIC, 0, 0.5, 0, scene_box(0.5f, 0.5f, 0));
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    assert_int_equal(pairs_of_next_tick(run), 1);
    run_for(run, 90);
    assert_int_equal(pairs_of_next_tick(run), 0);
    assert_true(world_counters(run).bodies == 0 && world_counters(run).stored_bodies == 2);
    world_settings(run)->keep_bodies = 0;
    assert_int_equal(pairs_of_next_tick(run), 0);
    assert_int_equal(world_counters(run).manifolds, 1);
    world_settings(run)->keep_bodies = 1;
    run_for(run, 3);

    // The change must outlast a pause, in which the library looks at nothing.
    world_act(run, &(scene_action){.sets = SCENE_MASK | SCENE_DT});
    run_for(run, 2);
    world_act(run, &(scene_action){.sets = SCENE_DT, .dt = stage.dt});
    assert_int_equal(pairs_of_next_tick(run), 1);
    run_for(run, 29);
    assert_float_equal(world_read_body(run, 1).velocity[1], -5, 0.2f);
    finish(run, &stage);
}

TEST(a_ball_about_to_be_hit_is_paired_with_the_wall_behind_it)
{
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        for (int fast = 0; fast < 2; fast++) {
            // The projectile's own bounds end just inside the ball, well short of the wall.
            float speed = fast ? 60 : 3;
            scene stage = scene_make(dimension);
            scene_add_body(&stage, ABUT_STATIC, 0.6, 0, 0, scene_box(0.05f, 5, 5));
            scene_add_body(&stage, ABUT_DYNAMIC, 0, 0, 0, scene_ball(0.1f));
            scene_add_body(&stage, ABUT_DYNAMIC, -0.19 - speed / 60, 0, 0, scene_ball(0.1f))->velocity[0] =
                speed;
            world *run = start(&stage, ABUT_BACKEND_AUTO);
            run_for(run, 1);
            assert_true(is_paired(run, 1, 2));
            assert_int_equal(is_paired(run, 0, 1), fast);
            finish(run, &stage);
        }
    }
}

TEST(a_hard_hit_is_passed_down_a_row_of_balls_to_a_wall)
{
    scene stage = scene_make(2);
    scene_add_body(&stage, ABUT_STATIC, 1.6, 0, 0, scene_box(0.05f, 5, 0));
    for (int i = -1; i < 2; i++)
        scene_add_body(&stage, ABUT_DYNAMIC, i, 0, 0, scene_ball(0.1f))->velocity[0] = i < 0 ? 60 : 0;
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    run_for(run, 1);
    assert_true(is_paired(run, 0, 3));
    finish(run, &stage);
}

TEST(a_fast_ball_that_is_far_from_a_tilted_wall_keeps_its_own_box)
{
    scene stage = scene_make(2);
    scene_tilt_body(scene_add_body(&stage, ABUT_STATIC, 0, 0, 0, scene_box(20, 0.5f, 0)), FULL_TURN / 8);
    scene_add_body(&stage, ABUT_DYNAMIC, -8, 8, 0, scene_ball(0.1f))->velocity[0] = 60;
    scene_add_body(&stage, ABUT_DYNAMIC, -8, 8.5, 0, scene_ball(0.1f));
    world *run = start(&stage, ABUT_BACKEND_AUTO);
    run_for(run, 1);
    assert_true(is_paired(run, 0, 1));
    assert_false(is_paired(run, 1, 2));
    finish(run, &stage);
}

TEST(a_fast_ball_in_a_loop_has_its_box_grown_only_near_the_wall)
{
    enum {
        SEGMENTS = 100
    };
    float points[SEGMENTS + 1][3] = {{0}};
    for (int i = 0; i <= SEGMENTS; i++) {
        points[i][0] = (float)(20 * cos(FULL_TURN * (i % SEGMENTS) / SEGMENTS));
        points[i][1] = (float)(20 * sin(FULL_TURN * (i % SEGMENTS) / SEGMENTS));
    }
    for (int near = 0; near < 2; near++) {
        scene stage = scene_make(2);
        scene_add_body(&stage, ABUT_STATIC, 0, 0, 0, scene_chain(points[0], SEGMENTS + 1));
        scene_add_body(&stage, ABUT_DYNAMIC, near ? 19.5 : 0, 0, 0, scene_ball(0.1f))->velocity[0] = 60;
        scene_add_body(&stage, ABUT_DYNAMIC, near ? 19.5 : 0, 0.5, 0, scene_ball(0.1f));
        world *run = start(&stage, ABUT_BACKEND_AUTO);
        run_for(run, 1);
        assert_int_equal(is_paired(run, 1, 2), near);
        finish(run, &stage);
    }
}

TEST(the_level_has_the_same_bits_whether_its_sleepers_are_kept_or_given)
{
    scene stage = builtin_level(3, 25);
    world *kept = start(&stage, ABUT_BACKEND_AUTO), *given = start(&stage, ABUT_BACKEND_AUTO);
    world_settings(given)->keep_bodies = 0;
    uint32_t wakings = 0;
    for (uint32_t tick = 0, awake = 0; tick < 300; tick++) {
        run_for(kept, 1);
        run_for(given, 1);
        assert_int_equal(world_hash(kept), world_hash(given));
        wakings += tick > 100 && world_counters(kept).awake_bodies > awake;
        awake = world_counters(kept).awake_bodies;
    }
    assert_true(wakings > 0);
    assert_int_equal(world_body_count(kept), 1 + 120 + 200 + 90);
    assert_int_equal(world_counters(given).bodies, world_body_count(kept));
    assert_true(world_counters(kept).bodies < world_body_count(kept) * 2 / 3);
    world_destroy(given);
    finish(kept, &stage);
}

TEST(built_in_scenes_have_their_stated_sizes_and_start_clear_of_overlap)
{
    const uint32_t dynamic_bodies[] = {5050, 5050, 22000, 10780, 2025, 4000,  10000, 10000, 2001, 2001,
                                       50,   50,   5000,  6000,  3000, 20000, 9900,  9900,  5500, 5500};
    const uint32_t manifolds[] = {14950, 14950, 400 * 145, 196 * 145, 0, 0, 0, 0, 2001, 2001,
                                  0,     0,     0,         0,         0, 0, 0, 0, 0,    0};
    assert_null(builtin_at(ARRAY_LENGTH(manifolds)));
    for (uint32_t i = 0; i < ARRAY_LENGTH(manifolds); i++) {
        scene stage = builtin_make(builtin_at(i));
        uint32_t dynamic = 0, count;
        for (uint32_t id = 0; id < stage.body_count; id++)
            dynamic += stage.bodies[id].type == ABUT_DYNAMIC && !stage.bodies[id].late;
        assert_int_equal(dynamic, dynamic_bodies[i]);
        if (builtin_at(i)->make == builtin_fine_logs) { // a million triangles take seconds to set up
            scene_free(&stage);
            stage = builtin_fine_logs(3, 2);
        }
        world *run = start(&stage, ABUT_BACKEND_AUTO);
        run_for(run, 1);
        const world_contact *contacts;
        assert_int_equal(world_read_contacts(run, &contacts, &count), ABUT_OK);
        if (manifolds[i] > 0)
            assert_int_equal(count, manifolds[i]);
        while (count-- > 0)
            assert_true(contacts[count].separation > -1e-3f);
        finish(run, &stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_libm),
        cmocka_unit_test(a_mass_is_spread_evenly_over_the_shapes_and_defaults_to_density_1),
        cmocka_unit_test(equal_shapes_are_shared),
        cmocka_unit_test(a_contact_names_the_segment_that_it_is_on),
        cmocka_unit_test(a_removal_leaves_every_other_body_its_id_and_its_bits),
        cmocka_unit_test(sleeping_pairs_are_left_out_until_an_action_changes_a_side),
        cmocka_unit_test(a_ball_about_to_be_hit_is_paired_with_the_wall_behind_it),
        cmocka_unit_test(a_hard_hit_is_passed_down_a_row_of_balls_to_a_wall),
        cmocka_unit_test(a_fast_ball_that_is_far_from_a_tilted_wall_keeps_its_own_box),
        cmocka_unit_test(a_fast_ball_in_a_loop_has_its_box_grown_only_near_the_wall),
        cmocka_unit_test(the_level_has_the_same_bits_whether_its_sleepers_are_kept_or_given),
        cmocka_unit_test(built_in_scenes_have_their_stated_sizes_and_start_clear_of_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
