// Cooking a triangle mesh.
#include "cook.h"

#include "base/vector.h"
#include "bend.h"
#include "columns/descriptor.h"
#include "neighbours.h"

#include <inttypes.h>

enum {
    // Short runs make a tighter tree, of about 12 bytes a triangle and not 6. A mesh has them if its other
    // arrays take no more than SMALL_MESH_BYTES a triangle, which keeps the whole within 48.
    SHORT_RUN = 4,
    SMALL_MESH_BYTES = 30
};

static abut_status take_mesh(const environment *env, const abut_mesh *given, abut_mesh *mesh)
{
    static const column_rule rules[] = {RULE(abut_mesh, vertices, COLUMN_VECTOR, REQUIRED_INPUT),
                                        RULE(abut_mesh, triangles, COLUMN_INTEGER, REQUIRED_INPUT),
                                        RULE(abut_mesh, surface, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_mesh", sizeof(abut_mesh), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, mesh, 1));
    if (mesh->triangle_count == 0 || mesh->vertex_count == 0)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "mesh: it has no %s",
                         mesh->triangle_count ? "vertices" : "triangles");
    if (mesh->triangle_count > ABUT_MAX_COOKED_LEAVES || mesh->vertex_count > MAX_COOKED_VERTICES)
        return abut_fail(env, ABUT_OVER_LIMIT, "mesh: it may have at most %d triangles and %d vertices",
                         ABUT_MAX_COOKED_LEAVES, MAX_COOKED_VERTICES);
    if (mesh->two_sided > 1)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "mesh: two_sided is %" PRIu32 ", and must be 0 or 1",
                         mesh->two_sided);
    return ABUT_OK;
}

// Each index is written as a word, whose high bytes the next write covers.
static uint8_t *put_indices(uint8_t *at, const uint32_t indices[3], uint32_t index_bytes)
{
    for (uint32_t i = 0; i < 3; i++, at += index_bytes)
        memcpy(at, &indices[i], sizeof indices[i]);
    return at;
}

// A loop of its own, so that a compiler can take several square roots at once.
static void pack_bends(const float *bends, size_t count, uint16_t *packed)
{
    for (size_t i = 0; i < count; i++)
        packed[i] = pack_bend(bends[i]);
}

static void write_records(const mesh3 *mesh, const uint16_t *bends, uint32_t item_count, uint32_t index_bytes,
                          uint8_t *at)
{
    for (size_t item = 0; item < item_count; item++) {
        at = put_indices(at, mesh->corners + 3 * item, index_bytes);
        for (size_t side = item; side < mesh->triangle_count; side += item_count) {
            memcpy(at, bends + 3 * side, RIM_BEND_BYTES);
            at = put_indices(at + RIM_BEND_BYTES, mesh->spokes + 3 * side, index_bytes);
        }
    }
}

// The neighbours' memory is given back before the tree needs its own.
static abut_status describe_triangles(mesh3 mesh, uint32_t item_count, uint32_t index_bytes, scope scratch,
                                      uint8_t *records)
{
    TRY(abut3_find_neighbours(&mesh, ANY_SEAMS, &scratch));
    uint16_t *bends = NULL;
    TRY(TAKE(&scratch, bends, 3 * mesh.triangle_count));
    pack_bends(mesh.bends, 3 * (size_t)mesh.triangle_count, bends);
    write_records(&mesh, bends, item_count, index_bytes, records);
    return ABUT_OK;
}

static void find_boxes(const mesh3 *mesh, uint32_t item_count, const cooked_layout *layout,
                       const uint8_t *records, item_box *boxes)
{
    const uint8_t *rim = records + rim_offset(layout->index_bytes, 0);
    for (size_t item = 0; item < item_count; item++, rim += layout->record_bytes) {
        const uint32_t *corner = mesh->corners + 3 * item;
        const float *a = mesh_vertex(mesh, corner[0]), *b = mesh_vertex(mesh, corner[1]),
                    *c = mesh_vertex(mesh, corner[2]);
        item_box *box = &boxes[item];
        for (uint32_t axis = 0; axis < 3; axis++) {
            box->lower[axis] = lesser(a[axis], lesser(b[axis], c[axis]));
            box->upper[axis] = greater(a[axis], greater(b[axis], c[axis]));
        }
        if (read_half_word(rim) == BEND_OF_NO_AREA)
            *box = empty_box();
    }
}

abut_status abut3_write_mesh(const abut_mesh *given, scope scratch, cooked_bytes *out)
{
    const environment *env = scratch.arena->env;
    abut_mesh request;
    TRY(take_mesh(env, given, &request));
    const uint32_t count = request.triangle_count;
    cooked_parts parts = {0};
    TRY(abut_read_surfaces("mesh: triangle", &request.surface, count, &scratch, &parts.surfaces));
    mesh3 mesh;
    TRY(abut3_weld_mesh(&request, &scratch, &mesh));
    parts.header = (cooked_header){.kind = COOKED_MESH,
                                   .flags = (request.two_sided ? COOKED_TWO_SIDED : 0U) |
                                            (parts.surfaces ? COOKED_SURFACES : 0U),
                                   .item_count = count,
                                   .point_count = mesh.vertex_count};
    const cooked_layout without_tree = abut_lay_out_cooked(&parts.header);

    uint8_t *records = NULL;
    item_box *boxes = NULL;
    TRY(TAKE(&scratch, records, (uint64_t)count * without_tree.record_bytes));
    TRY(describe_triangles(mesh, count, without_tree.index_bytes, scratch, records));
    TRY(TAKE(&scratch, boxes, count));
    find_boxes(&mesh, count, &without_tree, records, boxes);
    const bool is_small = without_tree.length <= (uint64_t)SMALL_MESH_BYTES * count;
    TRY(abut_build_tree(boxes, count, is_small ? SHORT_RUN : TREE_RUN, &scratch, &parts.tree));
    parts.points = mesh.vertices;
    parts.records = records;
    return abut_write_cooked(env, &parts, out);
}
