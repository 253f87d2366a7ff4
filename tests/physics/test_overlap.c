// Overlap is pushed out by the shortest way, and adds no speed.
#include "figures.h"

TEST(two_bodies_part_without_speed)
{
    gauge speed = {.what = "speed left by an overlap, m/s", .limit = 0.05},
          left = {.what = "overlap left after 5 s, m", .limit = 0.001};
    FOR_EACH_TRIAL (t, 200) {
        const figure first = PICK_WHOLE(&t, BALL, CUBE, CAPSULE, PRISM),
                     second = PICK_WHOLE(&t, BALL, CUBE, PRISM);
        const float size = PICK(&t, 0.01, 0.1, 0.5, 3), apart = PICK(&t, 0, 0.2, 1, 1.8);
        const abut_body_type type = PICK_WHOLE(&t, ABUT_STATIC, ABUT_DYNAMIC);
        t.stage.substeps = PICK_WHOLE(&t, 2, 4, 8);
        scene_body *body = add_figure(&t, first, size, 0, apart * size, 0);
        body->restitution = PICK(&t, 0, 1);
        turn_at_random(&t, body);
        add_figure(&t, second, size, 0, 0, 0)->type = type;
        remove_gravity(&t);
        advance(&t, 300);
        measure(&speed, &t, fastest_speed(&t));
        measure(&left, &t, deepest_overlap(&t));
    }
    check_gauge(&speed);
    check_gauge(&left);
}

// The push speed is 3 m/s, and no body may leave faster than it was pushed.
TEST(a_heap_is_not_fired_apart)
{
    gauge speed = {.what = "speed left in a heap of 8, m/s", .limit = 3};
    FOR_EACH_TRIAL (t, 40) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE);
        for (int i = 0; i < 8; i++) {
            const float x = between(&t, -0.7, 0.7), y = between(&t, -0.7, 0.7), z = between(&t, -0.7, 0.7);
            add_figure(&t, figure, 0.5f, x, y, z);
        }
        remove_gravity(&t);
        advance(&t, 300);
        assert_true(deepest_overlap(&t) < 0.001);
        measure(&speed, &t, fastest_speed(&t));
    }
    check_gauge(&speed);
}

TEST(a_body_inside_a_block_leaves_by_the_nearest_face)
{
    gauge miss = {.what = "distance from the nearest way out, m", .limit = 0.01};
    FOR_EACH_TRIAL (t, 60) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE);
        const float size = PICK(&t, 0.02, 0.25), x = between(&t, 0.6, 1), y = between(&t, -0.5, 0.5),
                    z = is_solid(&t) ? between(&t, -0.5, 0.5) : 0;
        add_figure(&t, figure, size, x, y, z);
        add_figure(&t, CUBE, 1, 0, 0, 0)->type = ABUT_STATIC;
        remove_gravity(&t);
        advance(&t, 180);
        const world_body end = body_of(&t, 0);
        measure(&miss, &t,
                hypot(end.position[0] - 1 - size, hypot(end.position[1] - y, end.position[2] - z)));
    }
    check_gauge(&miss);
}

TEST(a_body_deep_in_the_floor_rises_without_a_hop)
{
    gauge hop = {.what = "hop out of the floor, m", .limit = 0.005};
    FOR_EACH_TRIAL (t, 60) {
        const figure figure = PICK_WHOLE(&t, BALL, CUBE, CAPSULE);
        add_figure(&t, figure, 0.5f, 0.2, between(&t, 0.05, 0.4), 0.3);
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 1, 3, 3, 0.6f);
        for (int tick = 0; tick < 120; tick++) {
            advance(&t, 1);
            measure(&hop, &t, fmax(0, body_of(&t, 0).position[1] - 0.5));
        }
        assert_float_equal(body_of(&t, 0).position[1], 0.5f, 0.001f);
    }
    check_gauge(&hop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bodies_part_without_speed),
        cmocka_unit_test(a_heap_is_not_fired_apart),
        cmocka_unit_test(a_body_inside_a_block_leaves_by_the_nearest_face),
        cmocka_unit_test(a_body_deep_in_the_floor_rises_without_a_hop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
