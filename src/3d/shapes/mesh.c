// Making the triangles of a mesh.
#include "abut/abut3.h"
#include "base/error.h"
#include "base/memory.h"
#include "check.h"
#include "columns/descriptor.h"
#include "kinds.h"
#include "makers.h"
#include "neighbours.h"

#include <inttypes.h>

// A triangle that is thinner has no area, and meets nothing; its neighbours close the gap.
#define LEAST_HEIGHT_METRES 1e-5

// Any direction square to a triangle without area, so that it can still be drawn and bounded.
static vector3 normal_of_sliver(const mesh3 *mesh, uint32_t triangle)
{
    const vector3 span = edge_span(mesh, abut3_longest_edge(mesh, triangle));
    const vector3 normal =
        fabs(span.x) > fabs(span.z) ? (vector3){-span.y, span.x, 0} : (vector3){0, -span.z, span.y};
    return dot3(normal, normal) > 0 ? unit3(normal) : (vector3){0, 0, 1};
}

static uint32_t pack_spoke_part(double part)
{
    return (uint32_t)((double)SPOKE_ZERO + 0.5 + (double)SPOKE_STEPS * part);
}

// A spoke that rises is laid flat, which shuts out no more than it would.
static uint32_t pack_spoke(vector3 spoke)
{
    const double size = fabs(spoke.x) + fabs(spoke.y) + fabs(smaller(spoke.z, 0));
    const vector3 scaled = scale3(size > 0 ? 1 / size : 0, spoke);
    return pack_spoke_part(scaled.x) | pack_spoke_part(scaled.y) << 16;
}

// A ridge that runs into a corner hides it if it carries on beyond, so the spoke continues the sharper edge.
static void add_spokes(const mesh3 *mesh, uint32_t triangle, const basis3 *basis, triangle3 *made)
{
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * triangle + i;
        const vector3 sharper = made->corner[i].bend >= made->corner[previous_corner(i)].bend
                                    ? edge_span(mesh, corner)
                                    : scale3(-1, edge_span(mesh, previous_corner(corner)));
        made->corner[i].spoke = pack_spoke(unrotate3(basis, abut3_mesh_spoke(mesh, corner, sharper)));
    }
}

static triangle3 make_triangle(const mesh3 *mesh, uint32_t triangle)
{
    const uint32_t first = 3 * triangle;
    const vector3 at[3] = {corner_position(mesh, first), corner_position(mesh, first + 1),
                           corner_position(mesh, first + 2)};
    const vector3 normal = abut3_mesh_normal(mesh, triangle);
    const bool has_area = dot3(normal, normal) > 0;
    triangle3 made = {.frame.base.kind = TRIANGLE3};
    shape *base = &made.frame.base;
    store3(base->centre, add3(at[0], scale3(1.0 / 3, add3(sub3(at[1], at[0]), sub3(at[2], at[0])))));
    aim_z(made.frame.rotation, has_area ? normal : normal_of_sliver(mesh, triangle));
    const basis3 basis = basis_of(made.frame.rotation);
    for (uint32_t i = 0; i < 3; i++) {
        const vector3 local = unrotate3(&basis, sub3(at[i], load3(base->centre)));
        made.corner[i] =
            (triangle_corner){.x = (float)local.x,
                              .y = (float)local.y,
                              .bend = has_area ? abut3_mesh_bend(mesh, first + i) : COLLAPSED_BEND};
        base->reach = (float)larger(base->reach, length3(local));
    }
    if (has_area)
        add_spokes(mesh, triangle, &basis, &made);
    return made;
}

static abut_status read_corners(const shape_table *table, const abut_column *triangles, mesh3 *mesh)
{
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint64_t vertex[3];
        abut_read_wide_integers(triangles, packed(triangle, 1, 3), vertex);
        for (uint32_t i = 0; i < 3; i++) {
            if (vertex[i] >= mesh->vertex_count)
                return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                                 "mesh: triangle %" PRIu32 " names vertex %" PRIu64
                                 ", and there are %" PRIu32,
                                 triangle, vertex[i], mesh->vertex_count);
            mesh->corners[3 * triangle + i] = (uint32_t)vertex[i];
        }
    }
    return ABUT_OK;
}

// Stores every triangle, or none.
static abut_status store_triangles(shape_table *table, const mesh3 *mesh, abut_shape *handles)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const triangle3 made = make_triangle(mesh, i);
        const abut_status status = abut_store_shape(table, &made.frame.base, sizeof made, &handles[i]);
        if (status < ABUT_OK) {
            while (i > 0)
                abut_drop_shape(table, handles[--i]);
            return status;
        }
    }
    return ABUT_OK;
}

// What the caller gave.
typedef struct mesh_request {
    const abut_column *vertices, *triangles;
    uint32_t vertex_count, triangle_count;
    abut_shape *shapes;
} mesh_request;

// `words` is room for the mesh's arrays of integers, a handle a triangle, and the slots of the welding table.
static abut_status build_mesh(shape_table *table, const mesh_request *request, vector3 *vertices,
                              uint32_t *words, size_t slots)
{
    mesh3 mesh = {.vertex_count = request->vertex_count,
                  .triangle_count = request->triangle_count,
                  .least_height = LEAST_HEIGHT_METRES * table->env->length_unit,
                  .vertices = vertices};
    mesh.corners = words;
    mesh.around = mesh.corners + 3 * mesh.triangle_count;
    abut_shape *handles = mesh.around + 3 * mesh.triangle_count;
    mesh.first = handles + mesh.triangle_count;
    TRY(abut3_read_points(table, "mesh: vertex", request->vertices, mesh.vertex_count, vertices));
    TRY(read_corners(table, request->triangles, &mesh));
    abut3_weld_mesh(&mesh, mesh.first + mesh.vertex_count + 1, slots);
    abut3_link_mesh(&mesh);
    TRY(store_triangles(table, &mesh, handles));
    memcpy(request->shapes, handles, mesh.triangle_count * sizeof *handles);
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

    size_t slots = 1;
    while (slots < 2 * (size_t)vertex_count)
        slots *= 2;
    const uint64_t word_count = 7 * (uint64_t)triangle_count + vertex_count + 1 + slots;
    vector3 *vertices = abut_allocate_items(table->env, vertex_count, sizeof *vertices);
    uint32_t *words = vertices ? abut_allocate_items(table->env, word_count, sizeof *words) : NULL;
    const mesh_request request = {points, triangles, vertex_count, triangle_count, shapes};
    const abut_status status =
        words ? build_mesh(table, &request, vertices, words, slots) : ABUT_OUT_OF_MEMORY;
    abut_release(table->env, words, (size_t)word_count * sizeof *words);
    abut_release(table->env, vertices, (size_t)vertex_count * sizeof *vertices);
    return status;
}
