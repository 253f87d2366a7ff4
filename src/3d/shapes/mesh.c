// Making a shape of each triangle of a mesh.
#include "abut/abut3.h"
#include "check.h"
#include "columns/descriptor.h"
#include "make_triangle.h"
#include "makers.h"
#include "neighbours.h"

static triangle3 triangle_of(const mesh3 *mesh, uint32_t triangle)
{
    mesh_triangle given = {.normal = mesh->normals[triangle]};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * triangle + i;
        given.at[i] = corner_position(mesh, corner);
        given.spoke[i] = sub3(load3(mesh_vertex(mesh, mesh->spokes[corner])), given.at[i]);
        given.bend[i] = mesh->bends[corner];
    }
    triangle3 made;
    make_triangle(&given, &made);
    return made;
}

// Stores every triangle, or none.
static abut_status store_triangles(shape_table *table, const mesh3 *mesh, abut_shape *handles)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const triangle3 made = triangle_of(mesh, i);
        const abut_status status = abut_store_shape(table, &made.frame.base, sizeof made, &handles[i]);
        if (status < ABUT_OK) {
            while (i > 0)
                abut_drop_shape(table, handles[--i]);
            return status;
        }
    }
    return ABUT_OK;
}

// The caller's array is written only once nothing can fail.
static abut_status build_mesh(shape_table *table, const abut_mesh *given, scope scratch, abut_shape *shapes)
{
    mesh3 mesh;
    abut_shape *handles = NULL;
    TRY(abut3_weld_mesh(given, &scratch, &mesh));
    TRY(abut3_find_neighbours(&mesh, ANY_SEAMS, &scratch));
    TRY(TAKE(&scratch, handles, mesh.triangle_count));
    TRY(store_triangles(table, &mesh, handles));
    memcpy(shapes, handles, mesh.triangle_count * sizeof *handles);
    return ABUT_OK;
}

abut_status abut3_make_mesh(shape_table *table, const abut_column *points, uint32_t vertex_count,
                            const abut_column *triangles, uint32_t triangle_count, abut_shape *shapes)
{
    TRY(abut3_check_maker(table, "mesh", shapes));
    if (triangle_count == 0 || vertex_count == 0)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "mesh: it has no %s",
                         triangle_count ? "vertices" : "triangles");
    if (triangle_count > ABUT_MAX_SHAPES || vertex_count > 3 * ABUT_MAX_SHAPES)
        return abut_fail(table->env, ABUT_OVER_LIMIT,
                         "mesh: it may have at most %d triangles and %d vertices", ABUT_MAX_SHAPES,
                         3 * ABUT_MAX_SHAPES);
    TRY(abut_check_column(table->env, "mesh: vertices", points, COLUMN_VECTOR));
    TRY(abut_check_column(table->env, "mesh: triangles", triangles, COLUMN_INTEGER));

    const abut_mesh given = {.vertex_count = vertex_count,
                             .triangle_count = triangle_count,
                             .vertices = *points,
                             .triangles = *triangles};
    arena arena = {.env = table->env};
    const abut_status status = build_mesh(table, &given, open_scope(&arena), shapes);
    abut_release_arena(&arena);
    return status;
}
