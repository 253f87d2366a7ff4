#include "samples.h"
#include "world/random.h"

#include <stdlib.h>

#define CELL_X 1.0f
#define CELL_Z 0.75f

enum {
    MOST_EXTRAS = 8 // points or items
};

const char *const SAMPLE_NAMES[SAMPLE_KINDS] = {"mesh", "two_sided", "heights", "chain", "loop"};

static uint32_t add_point(sample *made, float x, float y, float z)
{
    float *at = made->points[made->point_count];
    at[0] = x;
    at[1] = y;
    at[2] = z;
    return made->point_count++;
}

static sample_item *add_item(sample *made, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t index = made->item_count++;
    const bool plain = made->kind == SAMPLE_TWO_SIDED || made->kind == SAMPLE_LOOP;
    made->items[index] = (sample_item){
        {a, b, c}, plain ? 0 : index / 2 % 3 * 300, !(made->holes[a] | made->holes[b] | made->holes[c])};
    return &made->items[index];
}

static void add_grid(sample *made, uint64_t seed)
{
    const uint32_t side = made->side, row = side + 1;
    for (uint32_t z = 0; z < row; z++)
        for (uint32_t x = 0; x < row; x++) {
            const uint32_t point =
                add_point(made, CELL_X * (float)x, random_between(&seed, -0.3f, 0.3f), CELL_Z * (float)z);
            made->holes[point] = made->kind == SAMPLE_HEIGHTS && point % 19 == 8;
        }
    for (uint32_t cell = 0; cell < side * side; cell++) {
        const uint32_t first = cell / side * row + cell % side;
        add_item(made, first, first + row, first + row + 1);
        add_item(made, first, first + row + 1, first + 1);
    }
}

static void add_blemishes(sample *made)
{
    const uint32_t row = made->side + 1;
    const float *first = made->points[0], *second = made->points[1];
    const uint32_t middle = add_point(made, CELL_X / 2, (first[1] + second[1]) / 2, 0);
    const uint32_t tip = add_point(made, CELL_X / 2, -0.5f, -1);
    const uint32_t twin = add_point(made, first[0], first[1], first[2]);
    add_item(made, twin, middle, tip);
    add_item(made, middle, 1, tip);
    add_item(made, 0, row + 1, add_point(made, 0, -2, 0));
    add_item(made, 1, row + 1, row + 2);
    add_item(made, 2, 2, row)->solid = false;
    add_item(made, 0, twin, row)->solid = false;
}

static void add_chain(sample *made, uint64_t seed)
{
    const uint32_t top = made->side * made->side;
    for (uint32_t x = 0; x <= top; x++)
        add_point(made, CELL_X * (float)x, random_between(&seed, -0.3f, 0.3f), 0);
    if (made->kind == SAMPLE_LOOP) {
        add_point(made, CELL_X * (float)top, -2, 0);
        add_point(made, 0, -2, 0);
    }
    for (uint32_t i = 0; i < made->point_count - (made->kind == SAMPLE_CHAIN); i++)
        add_item(made, i, (i + 1) % made->point_count, 0);
}

sample make_sample(sample_kind kind, uint32_t side)
{
    const size_t most = 2 * (size_t)side * side + 1 + MOST_EXTRAS;
    sample made = {.kind = kind, .axes = sample_axes(kind), .side = side};
    made.points = calloc(most, sizeof *made.points);
    made.holes = calloc(most, sizeof *made.holes);
    made.items = calloc(most, sizeof *made.items);
    if (!made.points || !made.holes || !made.items)
        abort();
    (made.axes == 2 ? add_chain : add_grid)(&made, 1 + kind);
    if (kind == SAMPLE_MESH || kind == SAMPLE_TWO_SIDED)
        add_blemishes(&made);
    made.leaf_count = made.item_count << (kind == SAMPLE_TWO_SIDED);
    return made;
}

void free_sample(const sample *made)
{
    free(made->points);
    free(made->holes);
    free(made->items);
}

abut_status cook_sample(abut_cooker *cooker, const sample *given, abut_cooked *cooked)
{
    const abut_column points = {given->points, sizeof *given->points, 0};
    const abut_column surface = {&given->items->surface, sizeof *given->items, 0};
    if (given->axes == 2) {
        const abut_chain chain = {sizeof chain, given->point_count, given->kind == SAMPLE_LOOP, 0, points,
                                  surface};
        return abut2_cook_chain(cooker, &chain, cooked);
    }
    if (given->kind == SAMPLE_HEIGHTS) {
        const abut_heights heights = {.size = sizeof heights,
                                      .count_x = given->side + 1,
                                      .count_z = given->side + 1,
                                      .cell_x = CELL_X,
                                      .cell_z = CELL_Z,
                                      .height = {&given->points[0][1], points.stride, 0},
                                      .hole = {given->holes, 0, ABUT_8_BIT},
                                      .surface = {surface.data, 2 * surface.stride, 0}};
        return abut3_cook_heights(cooker, &heights, cooked);
    }
    const abut_mesh mesh = {.size = sizeof mesh,
                            .vertex_count = given->point_count,
                            .triangle_count = given->item_count,
                            .two_sided = given->kind == SAMPLE_TWO_SIDED,
                            .vertices = points,
                            .triangles = {given->items->corner, sizeof *given->items, 0},
                            .surface = surface};
    return abut3_cook_mesh(cooker, &mesh, cooked);
}

sample_item sample_leaf(const sample *given, uint32_t leaf)
{
    if (leaf < given->item_count)
        return given->items[leaf];
    const sample_item front = given->items[leaf - given->item_count];
    return (sample_item){{front.corner[0], front.corner[2], front.corner[1]}, front.surface, front.solid};
}
