// The built-in rocks: a tall column of hulls with many faces, which collapses into a heap.
#include "angle.h"
#include "builtin.h"
#include "random.h"

enum {
    ROCK_VARIANTS = 8,
    ROCK_CORNERS = 32,
    COLUMN_SIDE = 8 // rocks
};

static const double ROCK_RADIUS = 2;
static const float GROUND_HALF_WIDTH = 400;

// Every point lies on one sphere, so each is a corner of the hull. Each has a band of latitude to itself, and
// the bands are of equal area.
static void make_corners(uint64_t *seed, float points[ROCK_CORNERS][3])
{
    for (uint32_t i = 0; i < ROCK_CORNERS; i++) {
        double height = 2 * (i + (double)random_between(seed, 0.25f, 0.75f)) / (double)ROCK_CORNERS - 1;
        double ring = sqrt(1 - height * height), cosine, sine;
        angle_cos_sin(FULL_TURN * random_between(seed, 0, 1), &cosine, &sine);
        points[i][0] = (float)(ROCK_RADIUS * ring * cosine);
        points[i][1] = (float)(ROCK_RADIUS * height);
        points[i][2] = (float)(ROCK_RADIUS * ring * sine);
    }
}

scene builtin_rocks(uint32_t dimension, uint32_t rocks)
{
    uint64_t seed = 1;
    float corners[ROCK_VARIANTS][ROCK_CORNERS][3];
    for (uint32_t i = 0; i < ROCK_VARIANTS; i++)
        make_corners(&seed, corners[i]);

    scene stage = scene_make(dimension);
    scene_add_body(&stage, ABUT_STATIC, 0, -1, 0, scene_box(GROUND_HALF_WIDTH, 1, GROUND_HALF_WIDTH));
    for (uint32_t i = 0; i < rocks; i++) {
        uint32_t column = i % COLUMN_SIDE, row = i / COLUMN_SIDE % COLUMN_SIDE,
                 layer = i / COLUMN_SIDE / COLUMN_SIDE;
        scene_shape rock = scene_hull(corners[random_below(&seed, ROCK_VARIANTS)][0], ROCK_CORNERS);
        scene_add_body(&stage, ABUT_DYNAMIC, ROCK_RADIUS * (2.0 * column + 1 - (double)COLUMN_SIDE),
                       ROCK_RADIUS * (2.0 * layer + 1), ROCK_RADIUS * (2.0 * row + 1 - (double)COLUMN_SIDE),
                       rock)
            ->mass = 1;
    }
    return stage;
}
