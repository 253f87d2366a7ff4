// The same behaviour far from the origin, on a fast carrier, and in any length unit.
#include "figures.h"

#define SAME_POSITION \
    0.005 // m: rounding decides in which tick a settling stack's contacts stop being clipped

typedef struct frame {
    double offset; // on every axis
    float velocity[3];
    float unit;
} frame;

enum {
    STACKED = 8,
    BODIES = STACKED + 2
};

// A stack that settles, a ball that bounces and a box that slides, on a floor that goes with the frame.
// Gives their positions on the floor, in metres.
static void play(uint32_t variant, const frame *frame, double positions[BODIES][3])
{
    trial t = begin_trial(variant);
    const float unit = frame->unit;
    t.stage.length_unit = unit;
    t.stage.gravity[1] *= unit;
    for (int i = 0; i < STACKED; i++)
        add_figure(&t, CUBE, unit / 2, 0, (0.5 + 1.02 * i) * unit, 0);
    add_figure(&t, BALL, unit / 2, -3 * unit, 2 * unit, 0)->restitution = 0.8f;
    add_figure(&t, CUBE, unit / 2, 3 * unit, unit / 2, 0)->velocity[0] = 4 * unit;
    add_ground(&t, SLAB, 2 * unit, 3, 3, 0.6f);
    t.stage.bodies[BODIES].type = ABUT_KINEMATIC;
    for (uint32_t id = 0; id <= BODIES; id++)
        for (uint32_t axis = 0; axis < t.stage.dimension; axis++) {
            t.stage.bodies[id].position[axis] += frame->offset;
            t.stage.bodies[id].velocity[axis] += frame->velocity[axis];
        }
    advance(&t, 150);
    for (uint32_t id = 0; id < BODIES; id++)
        for (uint32_t axis = 0; axis < 3; axis++)
            positions[id][axis] =
                (body_of(&t, id).position[axis] - body_of(&t, BODIES).position[axis]) / unit;
    finish(t.run, &t.stage);
}

static void compare_with_rest(gauge difference, const frame *frames, uint32_t count)
{
    FOR_EACH_TRIAL (t, 2 * count) {
        double plain[BODIES][3], framed[BODIES][3];
        play(t.variant, &(frame){.unit = 1}, plain);
        play(t.variant, &frames[t.variant / 2], framed);
        for (uint32_t id = 0; id < BODIES; id++)
            for (uint32_t axis = 0; axis < 3; axis++)
                measure(&difference, &t, framed[id][axis] - plain[id][axis]);
    }
    check_gauge(&difference);
}

TEST(a_scene_far_out_moves_as_at_the_origin)
{
    const frame frames[] = {{.offset = 1e4, .unit = 1}, {.offset = -1e6, .unit = 1}};
    compare_with_rest((gauge){.what = "difference 10 and 1,000 km out, m", .limit = SAME_POSITION}, frames,
                      ARRAY_LENGTH(frames));
}

TEST(a_scene_on_a_carrier_moves_as_at_rest)
{
    const frame frames[] = {{.velocity = {100}, .unit = 1},
                            {.velocity = {0, 100}, .unit = 1},
                            {.velocity = {0, -30, 30}, .unit = 1}};
    compare_with_rest((gauge){.what = "difference on a carrier, m", .limit = SAME_POSITION}, frames,
                      ARRAY_LENGTH(frames));
}

TEST(a_scene_in_any_unit_moves_as_in_metres)
{
    const frame frames[] = {{.unit = 0.01f}, {.unit = 3.28f}, {.unit = 100}};
    compare_with_rest((gauge){.what = "difference in other units, m", .limit = SAME_POSITION}, frames,
                      ARRAY_LENGTH(frames));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_far_out_moves_as_at_the_origin),
        cmocka_unit_test(a_scene_on_a_carrier_moves_as_at_rest),
        cmocka_unit_test(a_scene_in_any_unit_moves_as_in_metres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
