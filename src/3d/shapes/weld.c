// Reading a caller's mesh, and welding its vertices.
#include "mesh.h"

#include "base/digest.h"
#include "columns/column.h"
#include "shapes/cooked_format.h"

#include <inttypes.h>

static abut_status read_vertices(const environment *env, const abut_mesh *given, float *vertices)
{
    const float limit = greatest_cooked_length(env);
    abut_read_floats(&given->vertices, packed(0, given->vertex_count, 3), 0, vertices);
    for (uint32_t i = 0; i < given->vertex_count; i++) {
        float *at = vertices + 3 * (size_t)i;
        if (!(fabsf(at[0]) <= limit && fabsf(at[1]) <= limit && fabsf(at[2]) <= limit))
            return abut_fail(env, ABUT_BAD_ARGUMENT,
                             "mesh: vertex %" PRIu32 " is (%g, %g, %g): it must be finite and within %g", i,
                             at[0], at[1], at[2], limit);
        // Adding 0 makes the two zeros one.
        for (uint32_t axis = 0; axis < 3; axis++)
            at[axis] += 0.0f;
    }
    return ABUT_OK;
}

static abut_status read_corners(const environment *env, const abut_mesh *given, uint32_t *corners)
{
    if (given->triangles.format & ABUT_SPLIT)
        for (uint32_t i = 0; i < 3; i++)
            if (!split_array(given->triangles.data, i))
                return abut_fail(env, ABUT_BAD_ARGUMENT,
                                 "mesh: triangles is split, and its array %" PRIu32 " is null", i);
    (void)abut_read_integers(&given->triangles, packed(0, given->triangle_count, 3), 0, corners);
    for (uint32_t corner = 0; corner < 3 * given->triangle_count; corner++) {
        if (corners[corner] < given->vertex_count)
            continue;
        uint64_t named[3];
        abut_read_wide_integers(&given->triangles, packed(corner / 3, 1, 3), named);
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "mesh: triangle %" PRIu32 " names vertex %" PRIu64 ", and there are %" PRIu32,
                         corner / 3, named[corner % 3], given->vertex_count);
    }
    return ABUT_OK;
}

// Gives the mesh's vertex at a position, which is added if it is new. `table` has a free slot.
static uint32_t vertex_at(mesh3 *mesh, const float *position, uint32_t *table, size_t slots)
{
    uint32_t bits[3], other[3];
    memcpy(bits, position, sizeof bits);
    const uint64_t hash = mix_bits(mix_bits((uint64_t)bits[0] << 32 | bits[1]) + bits[2]);
    size_t slot = (size_t)(hash >> 32) & (slots - 1);
    for (; table[slot] != NONE; slot = (slot + 1) & (slots - 1)) {
        memcpy(other, mesh_vertex(mesh, table[slot]), sizeof other);
        if (memcmp(bits, other, sizeof bits) == 0)
            return table[slot];
    }
    memcpy(mesh->vertices + 3 * (size_t)mesh->vertex_count, bits, sizeof bits);
    return table[slot] = mesh->vertex_count++;
}

static void add_backs(mesh3 *mesh)
{
    const uint32_t corner_count = 3 * mesh->triangle_count;
    for (uint32_t first = 0; first < corner_count; first += 3)
        for (uint32_t i = 0; i < 3; i++)
            mesh->corners[corner_count + first + i] = mesh->corners[first + (3 - i) % 3];
    mesh->triangle_count *= 2;
}

abut_status abut3_weld_mesh(const abut_mesh *given, scope *scratch, mesh3 *mesh)
{
    const environment *env = scratch->arena->env;
    const uint32_t corner_count = 3 * given->triangle_count;
    const uint32_t most = given->vertex_count < corner_count ? given->vertex_count : corner_count;
    *mesh = (mesh3){.triangle_count = given->triangle_count};
    TRY(TAKE(scratch, mesh->vertices, 3 * most));
    TRY(TAKE(scratch, mesh->corners, corner_count << given->two_sided));

    size_t slots = 1;
    while (slots < 2 * (size_t)most)
        slots *= 2;
    scope inner = *scratch;
    float *vertices = NULL;
    uint32_t *welded = NULL; // what each given vertex became, and then the table of positions
    TRY(TAKE(&inner, vertices, 3 * given->vertex_count));
    TRY(TAKE(&inner, welded, given->vertex_count + slots));
    TRY(read_vertices(env, given, vertices));
    TRY(read_corners(env, given, mesh->corners));
    memset(welded, 0xff, (given->vertex_count + slots) * sizeof *welded);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const size_t vertex = mesh->corners[corner];
        if (welded[vertex] == NONE)
            welded[vertex] = vertex_at(mesh, vertices + 3 * vertex, welded + given->vertex_count, slots);
        mesh->corners[corner] = welded[vertex];
    }
    if (given->two_sided)
        add_backs(mesh);
    return ABUT_OK;
}
