// What each triangle of an indexed mesh meets at its edges and corners.
#ifndef ABUT_3D_NEIGHBOURS_H
#define ABUT_3D_NEIGHBOURS_H

#include "mesh.h"

typedef enum mesh_seams {
    SHARED_VERTICES, // triangles meet only where they share both ends of an edge
    ANY_SEAMS        // they may also meet in T-junctions, or across cracks
} mesh_seams;

// Fills in the normals, bends and spokes of a welded mesh.
abut_status abut3_find_neighbours(mesh3 *mesh, mesh_seams seams, scope *scratch);

#endif
