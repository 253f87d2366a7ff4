// The built-in scenes that stand still: unit boxes of mass 1.
#include "builtin.h"

#include <math.h>

enum {
    FIELD_BASE = 10
};

static const double TRAY_PITCH = 1.125; // leaves the boxes clear of each other

static void add_unit_box(scene *stage, double x, double y, double z)
{
    scene_add_body(stage, ABUT_DYNAMIC, x, y, z, scene_box(0.5f, 0.5f, 0.5f))->mass = 1;
}

// With its own ground, which reaches `apron` beyond it on every side.
static void add_pyramid(scene *stage, uint32_t base, float apron, double x, double y, double z)
{
    scene_add_body(stage, ABUT_STATIC, x - 0.5, y - 1, z,
                   scene_box((float)base / 2 + apron, 1, 0.5f + apron));
    for (uint32_t i = 0; i < base; i++) {
        for (uint32_t j = 0; j < base - i; j++)
            add_unit_box(stage, x + j + i / 2.0 - base / 2.0, y + i + 0.5, z);
    }
}

scene builtin_pyramid(uint32_t dimension, uint32_t base)
{
    scene stage = scene_make(dimension);
    add_pyramid(&stage, base, 10, 0, 0, 0);
    return stage;
}

scene builtin_field(uint32_t dimension, uint32_t pyramids)
{
    scene stage = scene_make(dimension);
    uint32_t columns = (uint32_t)ceil(sqrt(pyramids));
    for (uint32_t i = 0; i < pyramids; i++) {
        uint32_t column = i % columns, row = i / columns;
        add_pyramid(&stage, FIELD_BASE, 1, 14.0 * column, dimension == 2 ? 14.0 * row : 0, 10.0 * row);
    }
    return stage;
}

scene builtin_tray(uint32_t dimension, uint32_t boxes)
{
    scene stage = scene_make(dimension);
    uint32_t rows = dimension == 2 ? 1 : (uint32_t)fmax(1, floor(sqrt(0.8 * boxes) + 0.5));
    uint32_t columns = (boxes + rows - 1) / rows;
    float half_x = (float)(TRAY_PITCH * columns / 2 + 1), half_z = (float)(TRAY_PITCH * rows / 2 + 1);
    scene_add_body(&stage, ABUT_STATIC, 0, -1, 0, scene_box(half_x + 10, 1, half_z + 10));
    scene_add_body(&stage, ABUT_DYNAMIC, 0, 0.5, 0, scene_box(half_x, 0.5f, half_z))->mass = (float)boxes / 2;
    for (uint32_t i = 0; i < boxes; i++) {
        uint32_t column = i % columns, row = i / columns;
        add_unit_box(&stage, TRAY_PITCH * (column - (columns - 1) / 2.0), 1.5,
                     TRAY_PITCH * (row - (rows - 1) / 2.0));
    }
    return stage;
}
