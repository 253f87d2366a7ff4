// The built-in mixer: a long, fast kinematic bar that stirs small bodies inside a chain loop.
#include "angle.h"
#include "builtin.h"

enum {
    LOOP_SEGMENTS = 360
};

// Metres.
static const float BAR_HALF_LENGTH = 20, BAR_HALF_THICKNESS = 0.5f;
static const double BAR_CLEARANCE = 2; // under its tip; with less it would crush bodies against the loop
static const double PITCH_X = 0.95, PITCH_Y = 0.75;

static const float BAR_SPIN = 5; // rad/s
static const float FRICTION = 0.1f, RESTITUTION = 0.1f;

// Counter-clockwise, so that it collides on its inside.
static void add_loop(scene *stage)
{
    float points[LOOP_SEGMENTS + 1][3] = {{0}};
    for (uint32_t i = 0; i <= LOOP_SEGMENTS; i++) {
        double cosine, sine;
        angle_cos_sin(FULL_TURN * (i % LOOP_SEGMENTS) / (double)LOOP_SEGMENTS, &cosine, &sine);
        points[i][0] = (float)((double)BUILTIN_MIXER_RADIUS * cosine);
        points[i][1] = (float)((double)BUILTIN_MIXER_RADIUS * sine);
    }
    scene_add_body(stage, ABUT_STATIC, 0, 0, 0, scene_chain(points[0], LOOP_SEGMENTS + 1));
}

scene builtin_mixer(uint32_t dimension, uint32_t bodies)
{
    const scene_shape mixed[] = {scene_ball(0.35f), scene_capsule(0.2f, 0.25f), scene_box(0.35f, 0.35f, 0)};
    const double bar_y = BAR_HALF_LENGTH + BAR_CLEARANCE - (double)BUILTIN_MIXER_RADIUS;
    scene stage = scene_make(dimension);
    add_loop(&stage);
    scene_add_body(&stage, ABUT_KINEMATIC, 0, bar_y, 0, scene_box(BAR_HALF_THICKNESS, BAR_HALF_LENGTH, 0))
        ->spin[2] = BAR_SPIN;

    // A grid fills the loop from the bottom up, and leaves room for the bar.
    const double reach = (double)BUILTIN_MIXER_RADIUS - PITCH_X;
    const int32_t columns = (int32_t)(reach / PITCH_X), rows = (int32_t)(reach / PITCH_Y);
    uint32_t added = 0;
    for (int32_t row = -rows; row <= rows; row++) {
        for (int32_t column = -columns; column <= columns && added < bodies; column++) {
            double x = PITCH_X * column, y = PITCH_Y * row;
            bool on_bar =
                fabs(x) < BAR_HALF_THICKNESS + PITCH_X / 2 && fabs(y - bar_y) < BAR_HALF_LENGTH + PITCH_Y / 2;
            if (!on_bar && x * x + y * y < reach * reach)
                scene_add_body(&stage, ABUT_DYNAMIC, x, y, 0, mixed[added++ % 3])->mass = 1;
        }
    }
    for (uint32_t i = 0; i < stage.body_count; i++) {
        stage.bodies[i].friction = FRICTION;
        stage.bodies[i].restitution = RESTITUTION;
    }
    return stage;
}
