// Making a hull, and laying it out for the clipper.
#include "base/error.h"
#include "base/memory.h"
#include "check.h"
#include "columns/descriptor.h"
#include "makers.h"
#include "polyhedron.h"

#include <inttypes.h>

typedef struct hull_edge {
    uint8_t tail, head, left, right;
} hull_edge;

// Room for the largest hull, and for the work on it.
typedef struct workshop {
    union {
        hull3 hull;
        uint8_t bytes[sizeof(hull3) + HULL_BLOCKS(ABUT3_MAX_VERTICES) * sizeof(vector_block) +
                      HULL_BLOCKS(MAX_HULL_FACES) * sizeof(face_block) +
                      HULL_BLOCKS(MAX_HULL_EDGES) * sizeof(edge_block) +
                      ABUT3_MAX_VERTICES * sizeof(hull_corner) +
                      (MAX_HULL_FACES + ABUT3_MAX_VERTICES) * sizeof(hull_run) +
                      MAX_HULL_FACES * sizeof(hull_plane) + 2 * MAX_HULL_EDGES * (sizeof(hull_spoke) + 1)];
    } made;
    polyhedron solid;
    hull_edge edges[MAX_HULL_EDGES];
} workshop;

// Moves the origin to the centroid, as a float holds it.
static void centre_vertices(polyhedron *solid, float centre[3])
{
    const vector3 *at = solid->vertices;
    vector3 moment = {0, 0, 0};
    double volume = 0;
    for (uint32_t i = 0; i < solid->triangle_count; i++) {
        const uint8_t *vertex = solid->triangles[i].vertex;
        const vector3 a = sub3(at[vertex[0]], at[0]), b = sub3(at[vertex[1]], at[0]),
                      c = sub3(at[vertex[2]], at[0]);
        const double part = fabs(dot3(a, cross3(b, c)));
        volume += part;
        moment = add3(moment, scale3(part / 4, add3(add3(a, b), c)));
    }
    store3(centre, add3(at[0], scale3(1 / volume, moment)));
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        solid->vertices[i] = sub3(solid->vertices[i], load3(centre));
}

static double extent_along(const polyhedron *solid, vector3 direction)
{
    double extent = -INFINITY;
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        extent = larger(extent, dot3(direction, solid->vertices[i]));
    return extent;
}

static void measure_hull(const polyhedron *solid, shape *base)
{
    double reach = 0, width = INFINITY;
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        reach = larger(reach, length3(solid->vertices[i]));
    for (const hull_face *face = solid->faces; face < solid->faces + solid->face_count; face++)
        width =
            smaller(width, extent_along(solid, face->normal) + extent_along(solid, scale3(-1, face->normal)));
    base->reach = (float)reach;
    base->thickness = (float)(width / 2);
}

static uint32_t list_edges(const polyhedron *solid, hull_edge *edges)
{
    uint8_t face_on_left[ABUT3_MAX_VERTICES][ABUT3_MAX_VERTICES] = {{0}};
    uint32_t count = 0;
    for (uint32_t f = 0; f < solid->face_count; f++) {
        const hull_face *face = &solid->faces[f];
        for (uint32_t i = 0; i < face->count; i++) {
            const uint8_t tail = face->loop[i], head = face->loop[(i + 1) % face->count];
            face_on_left[tail][head] = (uint8_t)f;
            if (tail < head)
                edges[count++] = (hull_edge){.tail = tail, .head = head, .left = (uint8_t)f};
        }
    }
    for (uint32_t i = 0; i < count; i++)
        edges[i].right = face_on_left[edges[i].head][edges[i].tail];
    return count;
}

size_t abut3_lay_out_hull(hull3 *hull)
{
    const size_t vertices = hull->vertex_count, faces = hull->face_count, edges = hull->edge_count;
    const size_t bytes[HULL_ARRAYS] = {[HULL_FACES] = HULL_BLOCKS(faces) * sizeof(face_block),
                                       [HULL_EDGES] = HULL_BLOCKS(edges) * sizeof(edge_block),
                                       [HULL_CORNERS] = vertices * sizeof(hull_corner),
                                       [HULL_PLANES] = faces * sizeof(hull_plane),
                                       [HULL_SPOKES] = 2 * edges * sizeof(hull_spoke),
                                       [HULL_FANS] = vertices * sizeof(hull_run),
                                       [HULL_LOOPS] = faces * sizeof(hull_run),
                                       [HULL_LINKS] = 2 * edges};
    size_t end = sizeof *hull + HULL_BLOCKS(vertices) * sizeof(vector_block);
    for (uint32_t i = 0; i < HULL_ARRAYS; i++) {
        hull->start[i] = (uint16_t)end;
        end += bytes[i];
    }
    return end;
}

static void *array_in(workshop *work, hull_array array)
{
    return work->made.bytes + work->made.hull.start[array];
}

static void put_vector(vector_block *block, uint32_t index, vector3 a)
{
    block->x[index % HULL_BLOCK] = (float)a.x;
    block->y[index % HULL_BLOCK] = (float)a.y;
    block->z[index % HULL_BLOCK] = (float)a.z;
}

static uint32_t last_for_padding(uint32_t index, uint32_t count) { return index < count ? index : count - 1; }

static void write_blocks(workshop *work)
{
    const polyhedron *solid = &work->solid;
    vector_block *vertices = (void *)(work->made.bytes + sizeof(hull3));
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS(solid->vertex_count); i++)
        put_vector(&vertices[i / HULL_BLOCK], i, solid->vertices[last_for_padding(i, solid->vertex_count)]);

    face_block *faces = array_in(work, HULL_FACES);
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS(solid->face_count); i++) {
        const vector3 normal = solid->faces[last_for_padding(i, solid->face_count)].normal;
        put_vector(&faces[i / HULL_BLOCK].normal, i, normal);
        faces[i / HULL_BLOCK].offset[i % HULL_BLOCK] = (float)extent_along(solid, normal);
    }

    edge_block *edges = array_in(work, HULL_EDGES);
    const uint32_t edge_count = work->made.hull.edge_count;
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS(edge_count); i++) {
        const hull_edge edge = work->edges[last_for_padding(i, edge_count)];
        edge_block *block = &edges[i / HULL_BLOCK];
        put_vector(&block->tail, i, solid->vertices[edge.tail]);
        put_vector(&block->span, i, sub3(solid->vertices[edge.head], solid->vertices[edge.tail]));
        put_vector(&block->left, i, solid->faces[edge.left].normal);
        put_vector(&block->right, i, solid->faces[edge.right].normal);
    }
}

static void write_faces(workshop *work)
{
    const polyhedron *solid = &work->solid;
    hull_plane *planes = array_in(work, HULL_PLANES);
    hull_run *loops = array_in(work, HULL_LOOPS);
    uint8_t *links = array_in(work, HULL_LINKS);
    uint16_t end = 0;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const hull_face *face = &solid->faces[i];
        store3(planes[i].normal, face->normal);
        planes[i].offset = (float)extent_along(solid, face->normal);
        loops[i] = (hull_run){end, (uint16_t)face->count};
        for (uint32_t j = 0; j < face->count; j++)
            links[end++] = face->loop[j];
    }
}

static void write_vertices(workshop *work)
{
    const polyhedron *solid = &work->solid;
    hull_corner *corners = array_in(work, HULL_CORNERS);
    hull_spoke *spokes = array_in(work, HULL_SPOKES);
    hull_run *fans = array_in(work, HULL_FANS);
    uint16_t end = 0;
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        store3(corners[i].at, solid->vertices[i]);
        corners[i].index = i;
        const uint16_t first = end;
        for (const hull_edge *edge = work->edges; edge < work->edges + work->made.hull.edge_count; edge++) {
            if (edge->tail != i && edge->head != i)
                continue;
            const vector3 other = solid->vertices[edge->tail == i ? edge->head : edge->tail];
            spokes[end] = (hull_spoke){.faces = edge->left | (uint32_t)edge->right << 16};
            store3(spokes[end++].direction, unit3(sub3(other, solid->vertices[i])));
        }
        fans[i] = (hull_run){first, (uint16_t)(end - first)};
    }
}

static abut_status build_hull(shape_table *table, const abut_column *column, uint32_t count, vector3 *points,
                              workshop *work, abut_shape *handle)
{
    polyhedron *solid = &work->solid;
    TRY(abut3_read_points(table, "hull: point", column, count, points));
    TRY(abut3_find_corners(table, points, count, solid));
    abut3_merge_faces(solid);

    memset(&work->made, 0, sizeof work->made);
    hull3 *hull = &work->made.hull;
    hull->frame.base.kind = HULL3;
    hull->frame.rotation[3] = 1;
    centre_vertices(solid, hull->frame.base.centre);
    measure_hull(solid, &hull->frame.base);
    TRY(abut3_check_half_width(table, "hull: it is too flat: half its thickness",
                               hull->frame.base.thickness));
    hull->vertex_count = (uint8_t)solid->vertex_count;
    hull->face_count = (uint8_t)solid->face_count;
    hull->edge_count = (uint8_t)list_edges(solid, work->edges);
    const size_t bytes = abut3_lay_out_hull(hull);
    write_blocks(work);
    write_faces(work);
    write_vertices(work);
    return abut_store_shape(table, &hull->frame.base, bytes, handle);
}

abut_status abut3_make_hull(shape_table *table, const abut_column *column, uint32_t count, abut_shape *handle)
{
    TRY(abut3_check_maker(table, "hull", handle));
    if (count < 4)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "hull: %" PRIu32 " points are flat: it needs at least 4", count);
    TRY(abut_check_column(table->env, "hull: points", column, COLUMN_VECTOR));
    vector3 *points = abut_allocate_items(table->env, count, sizeof *points);
    workshop *work = points ? abut_allocate(table->env, sizeof *work) : NULL;
    const abut_status status =
        work ? build_hull(table, column, count, points, work, handle) : ABUT_OUT_OF_MEMORY;
    abut_release(table->env, work, sizeof *work);
    abut_release(table->env, points, count * sizeof *points);
    return status;
}
