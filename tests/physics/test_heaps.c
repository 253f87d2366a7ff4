// Friction takes all the energy out of a heap, and a little debris does not make a heap of a stack.
#include "trial.h"

static void add_bin(trial *trial, double half_x, double half_z)
{
    scene_add_body(&trial->stage, ABUT_STATIC, 0, -1, 0, scene_box(30, 1, 30));
    for (int side = -1; side <= 1; side += 2) {
        scene_add_body(&trial->stage, ABUT_STATIC, side * (half_x + 1), 10, 0, scene_box(1, 10, 30));
        if (is_solid(trial))
            scene_add_body(&trial->stage, ABUT_STATIC, 0, 10, side * (half_z + 1), scene_box(30, 10, 1));
    }
}

static scene_shape draw_piece(trial *trial, uint32_t mix, uint32_t index)
{
    if (mix == 0)
        return index % 3 ? scene_box(0.25f, 0.2f, 0.22f) : scene_ball(0.25f);
    if (mix == 1)
        return index % 4 ? scene_box(0.28f, 0.08f, 0.2f) : scene_ball(0.15f);
    const float x = between(trial, 0.1, 0.22), y = between(trial, 0.1, 0.22);
    return scene_box(x, y, 0.15f);
}

// Boxes with balls, planks with balls, or boxes that spin.
TEST(a_heap_comes_to_rest)
{
    gauge time = {.what = "time for a heap of 160 to come to rest, s", .limit = 9, .excused = 1};
    FOR_EACH_TRIAL (t, 18) {
        const uint32_t mix = t.variant / 2 % 3, columns = is_solid(&t) ? 5 : 20, deep = is_solid(&t) ? 4 : 1;
        add_bin(&t, 0.31 * columns + 0.5, 0.31 * deep + 0.4);
        for (uint32_t i = 0; i < 160; i++) {
            const uint32_t layer = i / (columns * deep), row = i / columns % deep;
            const double x = 0.62 * (i % columns - (columns - 1) / 2.0) + 0.2 * (layer % 3 - 1.0) +
                             between(&t, -0.02, 0.02),
                         z = is_solid(&t) ? 0.62 * (row - (deep - 1) / 2.0) + 0.15 * (layer % 2) : 0;
            scene_body *piece =
                scene_add_body(&t.stage, ABUT_DYNAMIC, x, 0.5 + 0.7 * layer, z, draw_piece(&t, mix, i));
            piece->rolling_resistance = 0.02f;
            piece->spin[2] = mix == 2 ? between(&t, -4, 4) : 0;
        }
        uint32_t calm = 0;
        do {
            advance(&t, 6);
            calm = fastest_speed(&t) < 0.005 ? calm + 6 : 0;
        } while (calm < TICK_RATE / 2 && world_ticks(t.run) < 10 * TICK_RATE);
        measure(&time, &t, (world_ticks(t.run) - calm) / TICK_RATE);
    }
    check_gauge(&time);
}

// The plank lies on a corner of the lowest crate, and friction holds its foot.
TEST(a_plank_that_leans_on_a_loaded_column_leaves_it_rigid)
{
    gauge sink = {.what = "sink of a heavy load on a column that a plank leans on, m", .limit = 0.001};
    FOR_EACH_TRIAL (t, 16) {
        const double angle = between(&t, 45, 60) * DEGREE, length = 1.15 / sin(angle);
        for (uint32_t level = 0; level < 3; level++)
            scene_add_body(&t.stage, ABUT_DYNAMIC, 0, 0.5 + level, 0,
                           scene_box(level < 1 ? 0.5f : 0.2f, 0.5f, 0.5f))
                ->mass = level < 2 ? 1 : PICK(&t, 100, 1000, 10000);
        const double reach = 1 / sin(angle) - length / 2;
        scene_body *plank = scene_add_body(
            &t.stage, ABUT_DYNAMIC, -0.5 - reach * cos(angle) - 0.03 * sin(angle),
            1 - reach * sin(angle) + 0.03 * cos(angle), 0, scene_box((float)length / 2, 0.02f, 0.3f));
        plank->mass = 1;
        plank->angle = angle;
        plank->rotation[2] = (float)sin(angle / 2);
        plank->rotation[3] = (float)cos(angle / 2);
        scene_add_body(&t.stage, ABUT_STATIC, 0, -1, 0, scene_box(30, 1, 30));
        advance(&t, 3 * TICK_RATE);
        assert_true(body_of(&t, 3).position[1] > 0.5);
        measure(&sink, &t, fabs(body_of(&t, 2).position[1] - 2.5));
    }
    check_gauge(&sink);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_comes_to_rest),
        cmocka_unit_test(a_plank_that_leans_on_a_loaded_column_leaves_it_rigid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
