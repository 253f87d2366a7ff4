// An indexed triangle mesh, on its way to becoming shapes or cooked bytes.
#ifndef ABUT_3D_MESH_H
#define ABUT_3D_MESH_H

#include "abut/composites.h"
#include "base/arena.h"
#include "vector.h"

// Corner 3 t + i is vertex i of triangle t. It also names the edge that leaves it.
typedef struct mesh3 {
    uint32_t vertex_count, triangle_count;
    float *vertices;   // x, y and z of each
    uint32_t *corners; // the vertex of each

    // What each triangle meets, from abut3_find_neighbours.
    vector3 *normals; // of length 1, or 0 for a triangle without area
    float *bends;     // of each edge, as triangle_corner has it
    uint32_t *spokes; // the vertex that each corner's spoke leads to
} mesh3;

// Reads and checks the vertices and triangles of a mesh whose columns have been checked. Corners at equal
// positions share a vertex, and only the vertices that are used are kept, in the order of their first use.
// The backs of a two-sided mesh follow the fronts, as triangles of their own.
abut_status abut3_weld_mesh(const abut_mesh *given, scope *scratch, mesh3 *mesh);

static inline uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline uint32_t previous_corner(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

static inline const float *mesh_vertex(const mesh3 *mesh, uint32_t vertex)
{
    return mesh->vertices + 3 * (size_t)vertex;
}

static inline vector3 corner_position(const mesh3 *mesh, uint32_t corner)
{
    return load3(mesh_vertex(mesh, mesh->corners[corner]));
}

static inline vector3 edge_span(const mesh3 *mesh, uint32_t corner)
{
    return sub3(corner_position(mesh, next_corner(corner)), corner_position(mesh, corner));
}

static inline bool has_area(const mesh3 *mesh, uint32_t triangle)
{
    return dot3(mesh->normals[triangle], mesh->normals[triangle]) > 0;
}

#endif
