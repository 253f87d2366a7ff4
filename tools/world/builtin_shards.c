// The built-in shards: concave bodies of two triangles, which fall a long way into a bin made of tiles.
#include "builtin.h"
#include "random.h"

enum {
    COLUMNS = 20
};

static const double PITCH = 2.25, LOWEST_DROP = 3.5; // metres

// One body of unit boxes. The top of its floor is at y = 0.
static void add_bin(scene *stage)
{
    const scene_shape tile = scene_box(0.5f, 0.5f, 0);
    const float half_width = (float)BUILTIN_BIN_WIDTH / 2.0f;
    scene_add_bare_body(stage)->type = ABUT_STATIC;
    for (uint32_t i = 0; i < BUILTIN_BIN_WIDTH; i++)
        scene_add_shape(stage, scene_offset(tile, (float)i + 0.5f - half_width, -0.5f, 0));
    for (uint32_t i = 0; i < BUILTIN_BIN_HEIGHT; i++) {
        scene_add_shape(stage, scene_offset(tile, -half_width - 0.5f, (float)i + 0.5f, 0));
        scene_add_shape(stage, scene_offset(tile, half_width + 0.5f, (float)i + 0.5f, 0));
    }
}

scene builtin_shards(uint32_t dimension, uint32_t shards)
{
    // The halves of an arrowhead, 2 m each way.
    static const float left[] = {-1, -1, 0, 0, -0.6f, 0, 0, 1, 0}, right[] = {1, -1, 0, 0, 1, 0, 0, -0.6f, 0};
    uint64_t seed = 1;
    scene stage = scene_make(dimension);
    add_bin(&stage);
    for (uint32_t i = 0; i < shards; i++) {
        uint32_t column = i % COLUMNS, row = i / COLUMNS;
        // Odd rows are shifted, so that the shards tumble instead of nesting.
        double x =
            PITCH * (column - (COLUMNS - 1) / 2.0 + row % 2 * 0.25) + random_between(&seed, -0.1f, 0.1f);
        scene_add_body(&stage, ABUT_DYNAMIC, x, LOWEST_DROP + PITCH * row, 0, scene_hull(left, 3))->mass = 1;
        scene_add_shape(&stage, scene_hull(right, 3));
    }
    return stage;
}
