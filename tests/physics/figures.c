#include "figures.h"

#include <stdlib.h>

enum {
    CELLS_BEFORE = 3,
    PRISM_SIDES = 6
};

static scene_body *add_prism(trial *trial, float size, double x, double y, double z)
{
    const double half_sine = sqrt(0.75), across[PRISM_SIDES] = {1, 0.5, -0.5, -1, -0.5, 0.5},
                 up[PRISM_SIDES] = {0, 1, 1, 0, -1, -1};
    float points[2 * PRISM_SIDES][3];
    for (uint32_t i = 0; i < 2 * PRISM_SIDES; i++)
        set_vector(points[i], size * across[i % PRISM_SIDES] / half_sine, size * up[i % PRISM_SIDES],
                   is_solid(trial) ? (i < PRISM_SIDES ? size : -size) : 0);
    return scene_add_body(&trial->stage, ABUT_DYNAMIC, x, y, z,
                          scene_hull(points[0], is_solid(trial) ? 2 * PRISM_SIDES : PRISM_SIDES));
}

scene_body *add_figure(trial *trial, figure figure, float size, double x, double y, double z)
{
    if (figure == PRISM)
        return add_prism(trial, size, x, y, z);
    const scene_shape half_cube = scene_box(size / 2, size, size);
    const scene_shape shapes[] = {[BALL] = scene_ball(size),
                                  [CUBE] = scene_box(size, size, size),
                                  [PLANK] = scene_box(5 * size, size, size),
                                  [POST] = scene_box(size / 4, size, size / 4),
                                  [CAPSULE] = scene_capsule(2 * size, size),
                                  [COMPOUND] = scene_offset(half_cube, -size / 2, 0, 0)};
    scene_body *body = scene_add_body(&trial->stage, ABUT_DYNAMIC, x, y, z, shapes[figure]);
    if (figure == COMPOUND)
        scene_add_shape(&trial->stage, scene_offset(half_cube, size / 2, 0, 0));
    return body;
}

static void add_mesh(trial *trial, float cell, uint32_t columns, uint32_t rows)
{
    const uint32_t across = is_solid(trial) ? rows + 1 : 1, count = (columns + 1) * across;
    float(*points)[3] = array_make(count, sizeof *points);
    uint32_t *corners = array_make(6 * columns * rows, sizeof *corners), *next = corners;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i / across, row = i % across;
        set_vector(points[i], cell * ((double)column - CELLS_BEFORE), 0,
                   is_solid(trial) ? cell * ((double)row - CELLS_BEFORE) : 0);
        const uint32_t square[6] = {i, i + 1, i + across, i + 1, i + across + 1, i + across};
        for (uint32_t k = 0; k < 6 && column < columns && row < rows; k++)
            *next++ = square[k];
    }
    scene_add_body(&trial->stage, ABUT_STATIC, 0, 0, 0,
                   is_solid(trial) ? scene_mesh(points[0], count, corners, 2 * columns * rows)
                                   : scene_chain(points[0], count));
    free(points);
    free(corners);
}

void add_ground(trial *trial, ground ground, float cell, uint32_t length, uint32_t width, float friction)
{
    scene *stage = &trial->stage;
    const uint32_t first = stage->body_count, columns = CELLS_BEFORE + length,
                   rows = is_solid(trial) ? CELLS_BEFORE + width : 1;
    if (ground == SLAB)
        scene_add_body(stage, ABUT_STATIC, 0, -cell, 0,
                       scene_box(cell * (float)columns, cell, cell * (float)rows));
    if (ground == MESH)
        add_mesh(trial, cell, columns, rows);
    for (uint32_t column = 0; ground == TILES && column < columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            scene_add_body(stage, ABUT_STATIC, cell * (column + 0.5 - CELLS_BEFORE), -cell / 2,
                           cell * (row + 0.5 - CELLS_BEFORE), scene_box(cell / 2, cell / 2, cell / 2));
    for (uint32_t id = first; id < stage->body_count; id++)
        stage->bodies[id].friction = friction;
}

void add_room(trial *trial, float half, float friction)
{
    for (uint32_t wall = 0; wall < 2 * trial->stage.dimension; wall++) {
        float position[3] = {0}, size[3] = {half + 0.1f, half + 0.1f, half + 0.1f};
        position[wall / 2] = (wall % 2 ? 1.0f : -1.0f) * (half + 0.05f);
        size[wall / 2] = 0.05f;
        scene_add_body(&trial->stage, ABUT_STATIC, position[0], position[1], position[2],
                       scene_box(size[0], size[1], size[2]))
            ->friction = friction;
    }
}

void turn_at_random(trial *trial, scene_body *body)
{
    body->angle = between(trial, 0, 360 * DEGREE);
    for (int i = 0; i < 4; i++)
        body->rotation[i] = between(trial, -1, 1);
    const float length = (float)hypot(size_of(body->rotation), body->rotation[3]);
    for (int i = 0; i < 4; i++)
        body->rotation[i] /= length;
}

void slope_ground(trial *trial, double angle)
{
    set_vector(trial->stage.gravity, GRAVITY * sin(angle), -GRAVITY * cos(angle), 0);
}
