#include "scenes.h"

#include "world/builtin.h"

scene golden_rain(uint32_t dimension)
{
    scene stage = builtin_rain(dimension, 24);
    for (uint32_t i = 1; i < stage.body_count; i++) {
        stage.bodies[i].velocity[1] = -6;
        stage.bodies[i].restitution = i % 3 == 0 ? 0.5f : 0;
        stage.bodies[i].rolling_resistance = i % 5 < 2 ? 0.05f : 0;
    }
    return stage;
}

static void add_stack_and_bullet(scene *stage)
{
    for (uint32_t i = 0; i < 4; i++)
        scene_add_body(stage, ABUT_DYNAMIC, 0, 0.5 + i, 0, scene_box(0.5f, 0.5f, 0.5f));
    scene_add_action(stage, (scene_action){.tick = 85, .body = stage->body_count - 2, .sets = SCENE_REMOVE});

    scene_add_body(stage, ABUT_DYNAMIC, -6, 0.125, 0, scene_ball(0.125f))->mass = 0.25f;
    scene_add_action(stage, (scene_action){.tick = 70,
                                           .body = stage->body_count - 1,
                                           .sets = SCENE_POSITION | SCENE_VELOCITY,
                                           .position = {-6, 1.625, 0},
                                           .velocity = {150, 0, 0}});
}

static void add_machines(scene *stage)
{
    scene_add_body(stage, ABUT_STATIC, -20, 0.5, 0, scene_box(4, 0.5f, 2))->belt[0] = 1.5f;
    scene_add_body(stage, ABUT_DYNAMIC, -22, 1.5, 0, scene_box(0.5f, 0.5f, 0.5f))->lock_rotation = true;
    scene_add_body(stage, ABUT_DYNAMIC, -20, 1.25, 0, scene_capsule(0.5f, 0.25f));

    scene_body *table = scene_add_body(stage, ABUT_KINEMATIC, 20, 3, 0, scene_box(2, 0.25f, 2));
    table->spin[stage->dimension == 2 ? 2 : 1] = 0.5f;
    scene_tilt_body(scene_add_body(stage, ABUT_DYNAMIC, 20.5, 4, 0.5, scene_box(0.75f, 0.25f, 0.5f)), 0.3);
    scene_add_shape(stage, scene_offset(scene_ball(0.375f), 0.75f, 0.25f, 0));
}

scene golden_yard(uint32_t dimension)
{
    scene stage = scene_make(dimension);
    stage.sleep = true;
    scene_add_body(&stage, ABUT_STATIC, 0, -1, 0, scene_box(40, 1, 40));
    add_stack_and_bullet(&stage);
    add_machines(&stage);
    scene_add_action(
        &stage, (scene_action){.tick = 95, .sets = SCENE_DT | SCENE_SUBSTEPS, .dt = 0.02f, .substeps = 9});
    return stage;
}

static void add_fine_ground(scene *stage)
{
    enum {
        LENGTH = 60,
        WIDTH = 16
    };
    float points[WIDTH * LENGTH][3];
    for (uint32_t i = 0; i < WIDTH * LENGTH; i++) {
        const uint32_t column = i % LENGTH, row = i / LENGTH;
        points[i][0] = 0.25f * (float)column;
        points[i][1] = 0.002f * (float)((column * column + 3 * row) % 5);
        points[i][2] = 0.25f * (float)row;
    }
    const scene_shape heights = {.kind = SCENE_HEIGHTS,
                                 .cell = 0.25f,
                                 .row_length = LENGTH,
                                 .point_count = WIDTH * LENGTH,
                                 .points = points[0]};
    scene_add_body(stage, ABUT_STATIC, 0, 0, 0,
                   stage->dimension == 2 ? scene_chain(points[0], LENGTH) : heights);
}

scene golden_quarry(uint32_t dimension)
{
    const scene_shape
        barrel = {.kind = SCENE_CYLINDER, .radius = 0.25f, .from = {0, 0, -0.5f}, .to = {0, 0, 0.5f}},
        cone = {.kind = SCENE_CONE, .radius = 0.375f, .from = {0, -0.25f, 0}, .to = {0, 0.5f, 0}},
        rounded = {.kind = SCENE_BOX, .rounding = 0.125f, .half = {0.25f, 0.125f, 0.25f}},
        shapes[3] = {rounded, barrel, cone};
    scene stage = scene_make(dimension);
    stage.sleep = true;
    add_fine_ground(&stage);
    scene_add_body(&stage, ABUT_DYNAMIC, 2, 0.25, 2, scene_box(1.5f, 0.125f, 1))->velocity[0] = 1;
    scene_tilt_body(scene_add_body(&stage, ABUT_DYNAMIC, 5, 0.5, 2, scene_box(0.25f, 0.125f, 0.25f)), 0.125);
    for (uint32_t i = 1; i < 6; i++)
        scene_add_shape(&stage, scene_offset(scene_box(0.25f, 0.125f, 0.25f), 0.5f * (float)i, 0, 0));
    for (uint32_t i = 0; i < 6; i++) {
        scene_body *body = scene_add_body(&stage, ABUT_DYNAMIC, 10 + 0.125 * i, 0.5 + 0.875 * i, 2,
                                          shapes[dimension == 2 ? 0 : i % 3]);
        scene_tilt_body(body, 0.25 * i);
        body->velocity[1] = -2;
    }
    return stage;
}

// A ragdoll, and a row of posts from each of which a pair of bars hangs by one kind of joint.
scene golden_workshop(uint32_t dimension)
{
    scene stage = builtin_ragdolls(dimension, 1);
    for (uint32_t i = 0; i < 2 * (ABUT_WHEEL + 1); i++) {
        const abut_joint_kind kind = (abut_joint_kind)(i / 2);
        const double x = 3.0 * i - 16;
        scene_add_body(&stage, i % 4 ? ABUT_STATIC : ABUT_KINEMATIC, x, 9, 0, scene_ball(0.125f))->spin[2] =
            0.5f;
        for (uint32_t bar = 0; bar < 2; bar++) {
            scene_add_body(&stage, ABUT_DYNAMIC, x + 0.75 + bar, 9, 0, scene_box(0.375f, 0.125f, 0.25f))
                ->velocity[2] = 2;
            scene_placement where = scene_place(x + 0.25 + bar, 9, 0, (const float[3]){0.6f, 0.8f, 0});
            where.anchor[1][0] += kind == ABUT_DISTANCE ? 0.25 : 0;
            scene_joint *joint =
                scene_add_joint(&stage, kind, stage.body_count - 2, stage.body_count - 1, &where);
            if (i % 2 == 0)
                continue;
            joint->slide = (scene_drive){0, 0.5f, 2, 0.5f, 0.25f, 0.25f, 1};
            joint->turn = (scene_drive){-0.5f, 0.75f, 1, 0.25f, 0.125f, 1, 0.125f};
            joint->swing = (scene_drive){-0.25f, 0.5f, (float)bar, 0.25f, 0.125f, 1, 0.125f * (float)bar};
        }
    }
    return stage;
}
