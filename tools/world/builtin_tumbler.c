// The built-in drums, in which contacts begin and end all the time.
#include "angle.h"
#include "builtin.h"

static const float DRUM_SPIN = (float)(FULL_TURN * 25 / 360); // rad/s
static const float WALL_HALF_THICKNESS = 0.5f;

float builtin_drum_half_width(uint32_t dimension) { return dimension == 2 ? 10 : 6; }

static void add_drum(scene *stage)
{
    float inside = builtin_drum_half_width(stage->dimension), outside = inside + 2 * WALL_HALF_THICKNESS;
    scene_body *drum = scene_add_bare_body(stage);
    drum->type = ABUT_KINEMATIC;
    drum->spin[2] = DRUM_SPIN;
    for (uint32_t side = 0; side < 2 * stage->dimension; side++) {
        scene_shape wall = scene_box(outside, outside, outside);
        wall.half[side / 2] = WALL_HALF_THICKNESS;
        wall.offset[side / 2] = (side % 2 ? 1.0f : -1.0f) * (inside + WALL_HALF_THICKNESS);
        scene_add_shape(stage, wall);
    }
}

scene builtin_tumbler(uint32_t dimension, uint32_t bodies)
{
    const scene_shape mixed[] = {scene_box(0.2f, 0.2f, 0.2f), scene_ball(0.2f), scene_capsule(0.1f, 0.16f)};
    bool flat = dimension == 2;
    uint32_t columns = flat ? 45 : 20, rows = flat ? 1 : 20;
    double pitch = flat ? 0.3125 : 0.5625;
    scene stage = scene_make(dimension);
    add_drum(&stage);
    for (uint32_t i = 0; i < bodies; i++) {
        uint32_t column = i % columns, row = i / columns % rows, layer = i / columns / rows;
        // Odd layers are shifted, so that the pile collapses instead of standing in columns.
        double shift = layer % 2 * 0.25;
        scene_body *body = scene_add_body(
            &stage, ABUT_DYNAMIC, pitch * (column - (columns - 1) / 2.0 + shift),
            pitch * (layer + 1) - builtin_drum_half_width(dimension),
            pitch * (row - (rows - 1) / 2.0 + shift), flat ? scene_box(0.125f, 0.125f, 0) : mixed[i % 3]);
        body->mass = 1;
    }
    return stage;
}
