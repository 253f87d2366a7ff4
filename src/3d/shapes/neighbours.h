// What each triangle of an indexed mesh meets at its edges and corners.
#ifndef ABUT_3D_NEIGHBOURS_H
#define ABUT_3D_NEIGHBOURS_H

#include "vector.h"

#include <stddef.h>
#include <stdint.h>

// Corner 3 t + i is vertex i of triangle t. It also names the edge that leaves it.
typedef struct mesh3 {
    uint32_t vertex_count, triangle_count;
    double least_height; // a triangle that is thinner has no area
    vector3 *vertices;
    uint32_t *corners; // the vertex of each
    uint32_t *first;   // vertex_count + 1 places in `around`
    uint32_t *around;  // the corners at each vertex
} mesh3;

// Makes corners at equal positions share a vertex. `table` has a power of two of slots, more than vertices.
void abut3_weld_mesh(mesh3 *mesh, uint32_t *table, size_t slots);

// Fills `first` and `around`.
void abut3_link_mesh(mesh3 *mesh);

// The unit normal, or 0 if the triangle has no area.
vector3 abut3_mesh_normal(const mesh3 *mesh, uint32_t triangle);

// The bend at a corner's edge, as triangle_corner has it.
float abut3_mesh_bend(const mesh3 *mesh, uint32_t corner);

// The unit direction of the edge from a corner's vertex that is most nearly opposite to `direction`.
vector3 abut3_mesh_spoke(const mesh3 *mesh, uint32_t corner, vector3 direction);

static inline uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline uint32_t previous_corner(uint32_t corner) { return next_corner(next_corner(corner)); }
static inline vector3 corner_position(const mesh3 *mesh, uint32_t corner)
{
    return mesh->vertices[mesh->corners[corner]];
}

static inline vector3 edge_span(const mesh3 *mesh, uint32_t corner)
{
    return sub3(corner_position(mesh, next_corner(corner)), corner_position(mesh, corner));
}

// The corner whose edge is the triangle's longest.
uint32_t abut3_longest_edge(const mesh3 *mesh, uint32_t triangle);

#endif
