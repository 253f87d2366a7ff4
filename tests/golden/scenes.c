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
