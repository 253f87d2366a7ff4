#include "drawings.h"

#include "outline.h"
#include "world/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each triangle comes back with its own rounding, so corners within about this many metres are made one.
static const double WELD_DISTANCE = 1e-3;

enum {
    MOST_DRAWN_LEAVES = 1 << 21 // of one shape; the page has 24 bits for a vertex
};

typedef struct welded_mesh {
    intern_table cells;
    float *points;
    uint32_t *corners;
    uint32_t point_capacity, corner_count, corner_capacity;
} welded_mesh;

drawings drawings_make(uint32_t dimension, float length_unit)
{
    drawings known = {.all = scene_make(dimension)};
    known.all.length_unit = length_unit;
    return known;
}

void drawings_free(drawings *known)
{
    intern_free(&known->handles);
    scene_free(&known->all);
}

static void add_corner(welded_mesh *mesh, const float *point, float length_unit)
{
    double cell[3];
    for (size_t axis = 0; axis < 3; axis++)
        cell[axis] = round(point[axis] / (WELD_DISTANCE * length_unit)) + 0.0;
    const uint32_t index = intern(&mesh->cells, cell, sizeof cell);
    ARRAY_RESERVE(mesh->points, mesh->point_capacity, 3 * (size_t)mesh->cells.count);
    memcpy(mesh->points + 3 * (size_t)index, point, sizeof(float[3]));
    ARRAY_RESERVE(mesh->corners, mesh->corner_capacity, (size_t)mesh->corner_count + 1);
    mesh->corners[mesh->corner_count++] = index;
}

static scene_shape_kind kind_of(const convex_outline *own)
{
    if (own->vertex_count == 1)
        return SCENE_BALL;
    if (own->vertex_count == 2)
        return own->radius > 0 ? SCENE_CAPSULE : SCENE_CHAIN;
    return SCENE_HULL;
}

static void add_leaf(scene *all, welded_mesh *mesh, const convex_outline *own)
{
    float points[3 * ABUT3_MAX_VERTICES] = {0};
    for (size_t i = 0; i < own->vertex_count; i++)
        memcpy(points + 3 * i, own->vertices + i * own->dimension, own->dimension * sizeof(float));
    if (own->dimension == 3 && own->vertex_count == 3) {
        for (size_t i = 0; i < 3; i++)
            add_corner(mesh, points + 3 * i, all->length_unit);
        return;
    }
    scene_add_shape(all, (scene_shape){.kind = kind_of(own),
                                       .rounding = own->radius,
                                       .point_count = own->vertex_count,
                                       .triangle_count = own->triangle_count,
                                       .points = points,
                                       .triangles = own->triangle_count ? own->triangles : NULL});
}

uint32_t drawing_of(drawings *known, abut_solver *solver, abut_shape handle)
{
    const uint32_t number = intern(&known->handles, &handle, sizeof handle);
    if (number < known->all.body_count)
        return number;
    welded_mesh mesh = {0};
    uint32_t leaves = 0;
    scene_add_bare_body(&known->all);
    abut_count_leaves(solver, handle, &leaves);
    for (uint32_t leaf = 0; leaf < leaves && leaf < MOST_DRAWN_LEAVES; leaf++) {
        abut_shape made = 0;
        if (abut_create_leaf(solver, handle, leaf, &made, NULL) != ABUT_OK)
            break;
        const convex_outline own = read_convex(solver, known->all.dimension, made);
        abut_destroy_shape(solver, made);
        add_leaf(&known->all, &mesh, &own);
    }
    if (mesh.corner_count > 0)
        scene_add_shape(&known->all,
                        scene_mesh(mesh.points, mesh.cells.count, mesh.corners, mesh.corner_count / 3));
    intern_free(&mesh.cells);
    free(mesh.points);
    free(mesh.corners);
    return number;
}

void write_drawing(const drawings *known, uint32_t drawing, bool *first, FILE *out)
{
    const scene_body *holder = &known->all.bodies[drawing];
    for (uint32_t i = 0; i < holder->shape_count; i++) {
        fprintf(out, "%s%u", *first ? "" : ",", (unsigned)(holder->first_shape + i));
        *first = false;
    }
}

void write_drawn_shapes(const drawings *known, FILE *out)
{
    const uint32_t dimension = known->all.dimension;
    for (uint32_t index = 0; index < known->all.shape_count; index++) {
        const scene_shape *shape = &known->all.shapes[index];
        if (!scene_shape_is_convex(shape->kind)) {
            write_surface(out, index, dimension, shape);
            continue;
        }
        convex_outline own = {.dimension = dimension,
                              .vertex_count = shape->point_count,
                              .triangle_count = shape->triangle_count,
                              .radius = shape->rounding};
        for (size_t i = 0; i < own.vertex_count; i++)
            memcpy(own.vertices + i * dimension, shape->points + 3 * i, dimension * sizeof(float));
        if (shape->triangles)
            memcpy(own.triangles, shape->triangles, own.triangle_count * sizeof(uint32_t[3]));
        write_convex(out, index, scene_shape_name(shape->kind), &own);
    }
}
