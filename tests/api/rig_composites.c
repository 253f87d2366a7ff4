// The composite shapes that several tests share.
#include "rig.h"

#include <stdlib.h>

static float centred(uint32_t index, uint32_t count, float pitch)
{
    return pitch * ((float)index - (float)(count - 1) / 2);
}

abut_shape rig_ground(rig *r, ground shape)
{
    const bool flat = r->axes == 2;
    const uint32_t rows = flat ? 1 : shape.width + 1, line = shape.cells + 1,
                   leaves = flat ? shape.cells : 2 * shape.cells * shape.width;
    float(*points)[3] = malloc((size_t)rows * line * sizeof *points);
    uint32_t(*triangles)[4] = malloc(leaves * sizeof *triangles); // and a surface
    if (!points || !triangles)
        abort();
    for (uint32_t i = 0; i < rows * line; i++) {
        points[i][0] = centred(i % line, line, shape.cell);
        points[i][2] = centred(i / line, rows, shape.cell);
        points[i][1] = shape.height ? shape.height(points[i][0], points[i][2]) : 0;
    }
    for (uint32_t i = 0; i < leaves; i++) {
        const uint32_t cell = flat ? i : i / 2, x = cell % shape.cells, first = cell / shape.cells * line + x;
        triangles[i][0] = first;
        triangles[i][1] = first + line + i % 2;
        triangles[i][2] = first + 1 + (i % 2 ? 0 : line);
        triangles[i][3] = shape.halves && 2 * x >= shape.cells;
    }
    const abut_column vertices = {points, sizeof *points, 0},
                      surfaces = {&triangles[0][3], sizeof *triangles, 0};
    const abut_chain chain = {sizeof chain, line, 0, 0, vertices, surfaces};
    const abut_mesh mesh = {sizeof mesh,     rows * line, leaves,
                            shape.two_sided, vertices,    {triangles, sizeof *triangles, 0},
                            surfaces};
    abut_cooker *cooker = NULL;
    abut_cooked cooked = {0};
    abut_shape made = 0;
    if (abut_create_cooker(NULL, &cooker) == ABUT_OK &&
        (flat ? abut2_cook_chain(cooker, &chain, &cooked) : abut3_cook_mesh(cooker, &mesh, &cooked)) ==
            ABUT_OK)
        (void)abut_create_cooked(r->solver, cooked.bytes, cooked.length, &made);
    abut_destroy_cooker(cooker);
    free(points);
    free(triangles);
    return made;
}

abut_shape rig_row_of(rig *r, abut_shape child, uint32_t count, uint32_t width, float pitch)
{
    const uint32_t rows = r->axes == 2 ? 1 : width;
    float(*positions)[3] = calloc((size_t)count * rows, sizeof *positions);
    if (!positions)
        abort();
    for (uint32_t i = 0; i < count * rows; i++) {
        positions[i][0] = centred(i % count, count, pitch);
        positions[i][2] = centred(i / count, rows, pitch);
    }
    const abut_children children = {.size = sizeof children,
                                    .shape = {&child, 0, ABUT_SHARED},
                                    .position = {positions, sizeof *positions, 0}};
    abut_shape made = 0;
    (void)abut_create_compound(r->solver, &children, count * rows, &made);
    free(positions);
    return made;
}

void rig_many_groups(rig *r)
{
    const uint32_t stacks = r->axes == 2 ? 2100 : 700;
    const abut_shape crate = rig_box(r, 0.2f, 0.2f),
                     sliced = rig_row_of(r, rig_box(r, 0.02f, 0.2f), 10, 1, 0.04f);
    for (uint32_t i = 0; i < stacks; i++) {
        rig_add(r, ABUT_STATIC, crate, i, -0.2);
        for (uint32_t level = 0; level < 3; level++)
            rig_add(r, ABUT_DYNAMIC, (i + level) % 8 ? crate : sliced, i, 0.2 + 0.4 * level);
    }
}
