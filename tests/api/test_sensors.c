// Sensors see what really passes through them, however fast, and nothing else.
#include "check.h"

typedef struct tally {
    uint32_t begins, ends;
} tally;

// Counts the sensors' events, one for each pair of bodies.
static tally watch(rig *r, uint32_t ticks)
{
    tally seen = {0};
    r->tick.reports |= ABUT_REPORT_BODY_PAIRS;
    r->tick.gravity[1] = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        run(r, 1);
        for (uint32_t i = 0, count = rig_counters(r).events; i < count; i++) {
            const abut_event event = read_event(r, i);
            seen.begins += event.sensor && event.kind == ABUT_BEGIN;
            seen.ends += event.sensor && event.kind == ABUT_END;
        }
        assert_true(seen.ends <= seen.begins);
    }
    return seen;
}

static body *add_sensor(rig *r, abut_body_type type, abut_shape shape, double x, double y)
{
    body *b = rig_add(r, type, shape, x, y);
    b->surface.sensor = 1;
    return b;
}

// A thin sheet about y = 0: a box, a compound, or a chain or mesh.
static abut_shape make_sheet(rig *r, uint32_t kind)
{
    return kind == 0   ? rig_box(r, 2, 0.01f)
           : kind == 1 ? rig_row_of(r, rig_box(r, 0.4f, 0.01f), 5, 1, 0.8f)
                       : rig_ground(r, (ground){.cells = 8, .width = 8, .cell = 0.5f});
}

TEST(a_shot_through_a_thin_sensor_begins_and_ends_once)
{
    static const float speeds[] = {3, 20, 160, 1000};
    for (uint32_t variant = 0; variant < 240; variant++) {
        rig *own = rig_create(r->axes, NULL, 2);
        const float speed = speeds[variant % 4];
        const uint32_t phase = variant / 24;
        add_sensor(own, ABUT_STATIC, make_sheet(own, variant / 8 % 3), 0, 0);
        body *shot =
            rig_add(own, ABUT_DYNAMIC, variant & 4 ? rig_ball(own, 0.02f) : rig_box(own, 0.02f, 0.02f), 0.13,
                    0.04 + speed * DT * (1 + 0.1 * phase));
        shot->velocity[1] = -speed;
        const tally seen = watch(own, 8);
        assert_int_equal(seen.begins, 1);
        assert_int_equal(seen.ends, 1);
        assert_near(shot->velocity[1], -speed, 0);
        rig_destroy(own);
    }
}

TEST(a_shot_that_passes_a_sensor_by_is_not_seen)
{
    for (uint32_t phase = 0; phase < 20; phase++) {
        rig *own = rig_create(r->axes, NULL, 2);
        add_sensor(own, ABUT_STATIC, rig_ball(own, 0.5f), 0, 0);
        rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.05f), -3 - 0.137 * phase, 0.56)->velocity[0] = 160;
        assert_int_equal(watch(own, 6).begins, 0);
        rig_destroy(own);
    }
}

TEST(a_wall_hides_the_sensor_behind_it_and_not_the_one_before_it)
{
    for (uint32_t variant = 0; variant < 40; variant++) {
        rig *own = rig_create(r->axes, NULL, 3);
        const uint32_t before = variant % 2;
        rig_add(own, ABUT_STATIC, rig_box(own, 2, 0.05f), 0, 0);
        add_sensor(own, ABUT_STATIC, make_sheet(own, 0), 0, before ? 0.3 : -0.3);
        rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.05f), 0, 3 + 0.07 * variant)->velocity[1] = -160;
        assert_int_equal(watch(own, 6).begins, before);
        rig_destroy(own);
    }
}

TEST(a_kinematic_sensor_sees_static_shapes)
{
    for (uint32_t variant = 0; variant < 6; variant++) {
        rig *own = rig_create(r->axes, NULL, 2);
        rig_add(own, ABUT_STATIC, make_sheet(own, variant / 2), 0, 0);
        add_sensor(own, ABUT_KINEMATIC, rig_ball(own, 0.1f), 0.13, 0.4)->velocity[1] =
            variant % 2 ? -100 : -1;
        const tally seen = watch(own, 60);
        assert_int_equal(seen.begins, 1);
        assert_int_equal(seen.ends, 1);
        rig_destroy(own);
    }
}
