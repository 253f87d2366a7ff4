// The built-in rain: mixed shapes that fall on hills, between walls. The hills lie between y = 0 and 3.
#include "angle.h"
#include "array.h"
#include "builtin.h"
#include "random.h"

#include <stdlib.h>

enum {
    SHAPE_VARIANTS = 32,
    HULL_POINTS = 12
};

static const float PITCH = 1.5f;       // between bodies at the start, and between the terrain's vertices
static const float LOWEST_DROP = 4.0f; // the height of the first layer
static const float WALL_HALF_HEIGHT = 20;

static float hill_height(double x, double z)
{
    double along_x, along_z, ripple, unused;
    angle_cos_sin(x / 4, &along_x, &unused);
    angle_cos_sin(z / 5, &along_z, &unused);
    angle_cos_sin(0.9 * x + 0.7 * z, &ripple, &unused);
    return (float)(1.5 + 1.25 * along_x * along_z + 0.25 * ripple);
}

// `cells` along x, and in 3D as many along z.
static void add_terrain(scene *stage, uint32_t cells)
{
    uint32_t side = cells + 1, rows = stage->dimension == 2 ? 1 : side, triangle_count = 0;
    float half = PITCH * (float)cells / 2;
    float *points = array_make((size_t)side * rows, sizeof(float[3]));
    uint32_t *triangles = array_make((size_t)side * rows, sizeof(uint32_t[6]));
    for (uint32_t i = 0; i < side * rows; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no side of 0 enters the loop
        uint32_t column = i % side, row = i / side;
        float *point = &points[3 * i];
        point[0] = PITCH * (float)column - half;
        point[2] = rows > 1 ? PITCH * (float)row - half : 0;
        point[1] = hill_height(point[0], point[2]);
        if (column == cells || row == rows - 1)
            continue;
        const uint32_t cell[6] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (uint32_t corner = 0; corner < 6; corner++)
            triangles[3 * triangle_count + corner] = cell[corner];
        triangle_count += 2;
    }
    scene_add_body(stage, ABUT_STATIC, 0, 0, 0,
                   rows > 1 ? scene_mesh(points, side * rows, triangles, triangle_count)
                            : scene_chain(points, side));
    free(points);
    free(triangles);

    for (uint32_t i = 0; i < 2 * (stage->dimension - 1); i++) {
        scene_shape wall = scene_box(half + 1, WALL_HALF_HEIGHT, half + 1);
        uint32_t axis = i < 2 ? 0 : 2;
        wall.half[axis] = 0.5f;
        wall.offset[axis] = (i % 2 ? 1.0f : -1.0f) * (half + 0.5f);
        wall.offset[1] = WALL_HALF_HEIGHT - 1;
        scene_add_shape(stage, wall);
    }
}

// A rock: a ring of 5 to 8 points in 2D, and two rings of 5 with two poles in 3D, each at a random radius.
static scene_shape make_rock(uint32_t dimension, uint64_t *seed, float points[3 * HULL_POINTS])
{
    uint32_t count = dimension == 2 ? 5 + random_below(seed, 4) : HULL_POINTS;
    for (uint32_t i = 0; i < count; i++) {
        double radius = random_between(seed, 0.45f, 0.6f), cosine, sine;
        double z = dimension == 2 ? 0 : (i % 2 ? 1 : -1) * (i < 10 ? 0.45 : 1);
        angle_cos_sin(FULL_TURN * i / (dimension == 2 ? count : 10), &cosine, &sine);
        points[3 * i] = (float)(radius * sqrt(1 - z * z) * cosine);
        points[3 * i + 1] = (float)(radius * sqrt(1 - z * z) * sine);
        points[3 * i + 2] = (float)(radius * z);
    }
    return scene_hull(points, count);
}

static void turn_at_random(scene_body *body, uint64_t *seed)
{
    float length_squared = 0;
    body->angle = random_between(seed, -3, 3);
    for (int i = 0; i < 4; i++) {
        body->rotation[i] = random_between(seed, i < 3 ? -1 : 0.1f, 1);
        length_squared += body->rotation[i] * body->rotation[i];
    }
    for (int i = 0; i < 4; i++)
        body->rotation[i] /= sqrtf(length_squared);
}

scene builtin_rain(uint32_t dimension, uint32_t bodies)
{
    uint64_t seed = 1;
    scene_shape shapes[SHAPE_VARIANTS];
    float rocks[SHAPE_VARIANTS / 4][3 * HULL_POINTS];
    for (uint32_t i = 0; i < SHAPE_VARIANTS; i += 4) {
        float size = random_between(&seed, 0.32f, 0.4f);
        shapes[i] = scene_box(0.4f, size, size);
        shapes[i + 1] = scene_ball(size + 0.1f);
        shapes[i + 2] = scene_capsule(0.28f, size);
        shapes[i + 3] = make_rock(dimension, &seed, rocks[i / 4]);
    }

    // About 16 layers in 2D and 10 in 3D.
    uint32_t columns = (uint32_t)ceil(dimension == 2 ? bodies / 16.0 : sqrt(bodies / 10.0));
    uint32_t rows = dimension == 2 ? 1 : columns;
    scene stage = scene_make(dimension);
    add_terrain(&stage, columns + 2);
    for (uint32_t i = 0; i < bodies; i++) {
        uint32_t column = i % columns, row = i / columns % rows, layer = i / columns / rows;
        double x = PITCH * (column - (columns - 1) / 2.0) + random_between(&seed, -0.04f, 0.04f);
        double z = PITCH * (row - (rows - 1) / 2.0) + random_between(&seed, -0.04f, 0.04f);
        double shift = layer % 2 * 0.5;
        scene_body *body =
            scene_add_body(&stage, ABUT_DYNAMIC, x + shift, LOWEST_DROP + (double)PITCH * layer, z + shift,
                           shapes[random_below(&seed, SHAPE_VARIANTS)]);
        body->mass = 1;
        turn_at_random(body, &seed);
    }
    return stage;
}
