// Awkward shapes come to rest: hulls whose faces are almost level with each other, and chains of rings.
#include "figures.h"

enum {
    MOST_CORNERS = 48,
    RING_PARTS = 12,
    RINGS = 10
};

// A slab whose top and bottom are slightly domed, so that each is many faces and slivers.
static uint32_t draw_slab(trial *trial, float points[MOST_CORNERS][3])
{
    const uint32_t count = PICK_WHOLE(trial, 12, 24, MOST_CORNERS);
    const float length = between(trial, 0.1, 1.5), width = length * between(trial, 0.3, 1),
                height = width * PICK(trial, 0.03, 0.1, 0.4), dome = width * PICK(trial, 0.001, 0.005, 0.02);
    for (uint32_t i = 0; i < count; i++) {
        const float x = between(trial, -1, 1), z = between(trial, -1, 1);
        set_vector(points[i], length * x, (i % 2 ? 1.0 : -1.0) * (height + dome * (2 - x * x - z * z)),
                   width * z);
    }
    return count;
}

static double lowest_corner(const world_body *body, float points[MOST_CORNERS][3], uint32_t count)
{
    const float *q = body->rotation;
    const double up[3] = {2 * (q[0] * q[1] + q[2] * q[3]), 1 - 2 * (q[0] * q[0] + q[2] * q[2]),
                          2 * (q[1] * q[2] - q[0] * q[3])};
    double lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        lowest = fmin(lowest, up[0] * points[i][0] + up[1] * points[i][1] + up[2] * points[i][2]);
    return body->position[1] + lowest;
}

TEST(a_hull_with_an_uneven_bottom_falls_asleep_on_the_floor)
{
    gauge time = {.what = "time for an uneven hull to fall asleep, s", .limit = 30, .excused = 4},
          depth = {.what = "depth of its lowest corner, m", .limit = 0.005, .excused = 1};
    FOR_EACH_TRIAL (t, 400) {
        if (!is_solid(&t))
            continue;
        float points[MOST_CORNERS][3];
        const uint32_t count = draw_slab(&t, points);
        turn_at_random(&t,
                       scene_add_body(&t.stage, ABUT_DYNAMIC, 0.3, 2.3, 0.6, scene_hull(points[0], count)));
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), 4, 3, 3, 0.6f);
        t.stage.sleep = true;
        do
            advance(&t, 6);
        while (!body_of(&t, 0).asleep && world_ticks(t.run) < 60 * TICK_RATE);
        const world_body end = body_of(&t, 0);
        measure(&time, &t, world_ticks(t.run) / TICK_RATE);
        measure(&depth, &t, lowest_corner(&end, points, count));
    }
    check_gauge(&time);
    check_gauge(&depth);
}

// An upright ring of capsules, in the plane of x or of z.
static void add_ring(trial *trial, abut_body_type type, double y, float radius, float wire, size_t across)
{
    for (uint32_t i = 0; i < RING_PARTS; i++) {
        scene_shape part = {.kind = SCENE_CAPSULE, .radius = wire};
        for (uint32_t end = 0; end < 2; end++) {
            float *at = end ? part.to : part.from;
            at[across] = radius * (float)sin(360 * DEGREE * (i + end) / RING_PARTS);
            at[1] = radius * (float)cos(360 * DEGREE * (i + end) / RING_PARTS);
        }
        if (i == 0)
            scene_add_body(&trial->stage, type, 0, y, 0, part);
        else
            scene_add_shape(&trial->stage, part);
    }
}

// It swings, but never faster than it was pushed, and its contacts give by a few millimetres each.
TEST(a_chain_of_rings_hangs_together)
{
    gauge stretch = {.what = "stretch of a chain of rings, m a ring", .limit = 0.005},
          speed = {.what = "its speed after 10 s, over that of its push", .limit = 1.5};
    FOR_EACH_TRIAL (t, 12) {
        if (!is_solid(&t))
            continue;
        const float radius = between(&t, 0.2, 1), wire = radius * between(&t, 0.08, 0.2),
                    push = between(&t, 0.5, 1.5);
        const double pitch = 2 * (radius - wire / pow(cos(180 * DEGREE / RING_PARTS), 2));
        for (uint32_t i = 0; i < RINGS; i++) {
            add_ring(&t, i ? ABUT_DYNAMIC : ABUT_STATIC, -pitch * i, radius, wire, i % 2 ? 2 : 0);
            t.stage.bodies[i].velocity[0] = push * (float)i / (RINGS - 1);
        }
        advance(&t, 10 * TICK_RATE);
        measure(&stretch, &t,
                fmax(0, -body_of(&t, RINGS - 1).position[1] / (RINGS - 1) - 2 * (radius - wire)));
        measure(&speed, &t, fastest_speed(&t) / push);
    }
    check_gauge(&stretch);
    check_gauge(&speed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_with_an_uneven_bottom_falls_asleep_on_the_floor),
        cmocka_unit_test(a_chain_of_rings_hangs_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
