// The built-in logs: long bodies of many hulls, which topple onto one large triangle mesh.
#include "angle.h"
#include "builtin.h"
#include "random.h"
#include "terrain.h"

enum {
    LOG_HULLS = 22,
    HULL_SIDES = 6
};

// Metres.
static const float LOG_LENGTH = 45, FOOT_RADIUS = 0.75f, TIP_RADIUS = 0.25f;
static const float LOG_PITCH = 3;       // the logs stand in a row along z, and fall along x
static const float TERRAIN_WIDTH = 160; // along x
static const float TERRAIN_APRON = 20;  // beyond each end of the row
static const float WAVE_HEIGHT = 0.4f, WAVELENGTH_X = 11, WAVELENGTH_Z = 17;

// Gives the latest body a stack of prisms along y, from its origin up, each thinner than the last.
static void add_log_hulls(scene *stage)
{
    for (uint32_t hull = 0; hull < LOG_HULLS; hull++) {
        float points[2 * HULL_SIDES][3];
        double radius = FOOT_RADIUS + (double)(TIP_RADIUS - FOOT_RADIUS) * hull / (LOG_HULLS - 1);
        for (uint32_t i = 0; i < 2 * HULL_SIDES; i++) {
            uint32_t level = hull + i / HULL_SIDES;
            double cosine, sine;
            angle_cos_sin(FULL_TURN * (i % HULL_SIDES) / (double)HULL_SIDES, &cosine, &sine);
            points[i][0] = (float)(radius * cosine);
            points[i][1] = LOG_LENGTH * (float)level / (float)LOG_HULLS;
            points[i][2] = (float)(radius * sine);
        }
        scene_add_shape(stage, scene_hull(points[0], 2 * HULL_SIDES));
    }
}

static scene make_logs(uint32_t logs, float cell)
{
    uint64_t seed = 1;
    scene stage = scene_make(3);
    terrain_add(&stage, &(terrain){TERRAIN_WIDTH, LOG_PITCH * (float)logs + 2 * TERRAIN_APRON, cell,
                                   WAVE_HEIGHT, WAVELENGTH_X, WAVELENGTH_Z});
    for (uint32_t i = 0; i < logs; i++) {
        scene_body *body = scene_add_bare_body(&stage);
        body->type = ABUT_DYNAMIC;
        body->mass = 1;
        body->position[0] = random_between(&seed, -2, 2);
        body->position[1] = WAVE_HEIGHT + FOOT_RADIUS;
        body->position[2] = LOG_PITCH * (i - (logs - 1) / 2.0);
        // Neighbours lean opposite ways, and by different angles, so that they land at different times.
        scene_tilt_body(body, (i % 2 ? 1.0 : -1.0) * random_between(&seed, 0.25f, 0.75f));
        add_log_hulls(&stage);
    }
    return stage;
}

scene builtin_logs(uint32_t dimension, uint32_t logs)
{
    (void)dimension;
    return make_logs(logs, 1);
}

scene builtin_fine_logs(uint32_t dimension, uint32_t logs)
{
    (void)dimension;
    return make_logs(logs, 0.25f);
}
