// The steps from a cloud of points to the faces of its hull.
#ifndef ABUT_3D_POLYHEDRON_H
#define ABUT_3D_POLYHEDRON_H

#include "hull.h"
#include "shapes/table.h"
#include "vector.h"

typedef struct hull_triangle {
    vector3 area; // twice the area, along the normal
    uint8_t vertex[3];
} hull_triangle;

typedef struct hull_face {
    vector3 normal;
    uint32_t count;
    uint8_t loop[ABUT3_MAX_VERTICES];
} hull_face;

typedef struct polyhedron {
    double tolerance; // points nearer than this to a plane are on it
    uint32_t vertex_count, triangle_count, face_count;
    vector3 vertices[ABUT3_MAX_VERTICES];
    hull_triangle triangles[MAX_HULL_FACES];
    hull_face faces[MAX_HULL_FACES];
} polyhedron;

// Sets the tolerance, the vertices and the triangles. Refuses a hull that is flat or has too many corners.
abut_status abut3_find_corners(shape_table *table, const vector3 *points, uint32_t count, polyhedron *solid);

// Sets the faces: convex polygons, each made of triangles that lie in one plane.
void abut3_merge_faces(polyhedron *solid);

// Sets the starts of a hull's arrays from its counts, and gives the size of the whole shape.
size_t abut3_lay_out_hull(hull3 *hull);

#endif
