// One dynamic body that touches very many: nothing is dropped, and everything settles.
#include "figures.h"

#define PITCH 0.25
#define HALF 0.1f

typedef struct layout {
    uint32_t side;   // its square is the number of boxes
    float tray_mass; // each box has 1 kg
    float spare;     // the tray's length over that of its load, which is at one end
    double drop;
} layout;

// The tray is body 0, and the ground the last.
static void load_tray(trial *trial, const layout *layout)
{
    const uint32_t count = layout->side * layout->side, columns = is_solid(trial) ? layout->side : count;
    const float half = (float)(PITCH * columns / 2), length = half * layout->spare;
    scene_add_body(&trial->stage, ABUT_DYNAMIC, 0, 0.25, 0, scene_box(length, 0.25f, half))->mass =
        layout->tray_mass;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / columns;
        const double height = 0.5 + HALF + between(trial, 0, layout->drop);
        add_figure(trial, CUBE, HALF, PITCH * (i % columns + 0.5) - length, height,
                   PITCH * (row + 0.5) - half)
            ->mass = 1;
    }
    add_ground(trial, SLAB, length, 1, 1, 0.6f);
}

TEST(a_loaded_tray_settles_and_passes_on_every_weight)
{
    static const layout layouts[] = {{6, 2, 1, 0},      {10, 5, 1, 0},   {20, 20, 1, 0},
                                     {20, 200, 1, 0.5}, {20, 150, 2, 0}, {45, 1000, 1, 0}};
    gauge speed = {.what = "speed on a tray after 5 s, m/s", .limit = 0.01},
          sink = {.what = "sink on a tray, m", .limit = 0.01},
          weight = {.what = "weight under a tray, relative error", .limit = 0.01};
    FOR_EACH_TRIAL (t, 2 * ARRAY_LENGTH(layouts)) {
        const layout *layout = &layouts[t.variant / 2];
        const uint32_t count = layout->side * layout->side;
        load_tray(&t, layout);
        advance(&t, 300);
        assert_true(t.overflowed > 0);
        assert_true(world_counters(t.run).solved_manifolds > count);
        measure(&speed, &t, fastest_speed(&t));
        measure(&weight, &t,
                impulse_on(&t, count + 1) * TICK_RATE / (((double)count + layout->tray_mass) * GRAVITY) - 1);
        for (uint32_t id = 1; id <= count; id++)
            measure(&sink, &t, body_of(&t, id).position[1] - 0.5 - HALF);
    }
    check_gauge(&speed);
    check_gauge(&sink);
    check_gauge(&weight);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_tray_settles_and_passes_on_every_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
