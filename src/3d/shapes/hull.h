// A convex hull as the solver's table holds it: a header, and arrays whose lengths fit the hull.
//
// Vertices, faces and edges come in blocks that the widest back end loads at once. The last block of each
// is filled up with copies of its last element.
#ifndef ABUT_3D_HULL_H
#define ABUT_3D_HULL_H

#include "abut/abut3.h"
#include "kinds.h"

enum {
    HULL_BLOCK = 16,
    MAX_HULL_FACES = 2 * ABUT3_MAX_VERTICES - 4,
    MAX_HULL_EDGES = 3 * ABUT3_MAX_VERTICES - 6
};

#define HULL_BLOCKS(count) (((count) + HULL_BLOCK - 1) / HULL_BLOCK)

typedef struct vector_block {
    float x[HULL_BLOCK], y[HULL_BLOCK], z[HULL_BLOCK];
} vector_block;

typedef struct face_block {
    vector_block normal;
    float offset[HULL_BLOCK];
} face_block;

// `left` and `right` are the normals of the faces on either side, seen from outside looking along `span`.
typedef struct edge_block {
    vector_block tail, span, left, right;
} edge_block;

// A vertex again, for gathers.
typedef struct hull_corner {
    float at[3];
    uint32_t index;
} hull_corner;

// A face again, for gathers.
typedef struct hull_plane {
    float normal[3], offset;
} hull_plane;

// An edge as it leaves one of its vertices.
typedef struct hull_spoke {
    float direction[3]; // of length 1
    uint32_t faces;     // the left one in the low half, and the right one in the high half
} hull_spoke;

typedef struct hull_run {
    uint16_t first, count;
} hull_run;

typedef enum hull_array {
    HULL_FACES,   // face_block
    HULL_EDGES,   // edge_block
    HULL_CORNERS, // hull_corner
    HULL_PLANES,  // hull_plane
    HULL_SPOKES,  // hull_spoke
    HULL_FANS,    // a hull_run of spokes for each vertex
    HULL_LOOPS,   // a hull_run of links for each face
    HULL_LINKS,   // bytes: the vertices of the faces, counter-clockwise from outside
    HULL_ARRAYS
} hull_array;

// The frame is not turned, and its origin is the centroid. The blocks of vertices follow the header.
typedef struct hull3 {
    shape3 frame;
    uint8_t vertex_count, face_count, edge_count, padding;
    uint16_t start[HULL_ARRAYS]; // bytes from the start of the shape
    uint8_t to_cache_line[60];   // so that no load from a block straddles two
} hull3;

static inline const void *hull_part(const hull3 *hull, hull_array array)
{
    return (const uint8_t *)hull + hull->start[array];
}

static inline const vector_block *hull_vertices(const hull3 *hull) { return (const void *)(hull + 1); }
static inline const face_block *hull_faces(const hull3 *hull) { return hull_part(hull, HULL_FACES); }
static inline const edge_block *hull_edges(const hull3 *hull) { return hull_part(hull, HULL_EDGES); }
static inline const hull_corner *hull_corners(const hull3 *hull) { return hull_part(hull, HULL_CORNERS); }
static inline const hull_plane *hull_planes(const hull3 *hull) { return hull_part(hull, HULL_PLANES); }
static inline const hull_spoke *hull_spokes(const hull3 *hull) { return hull_part(hull, HULL_SPOKES); }
static inline const hull_run *hull_loops(const hull3 *hull) { return hull_part(hull, HULL_LOOPS); }
static inline const hull_run *hull_fans(const hull3 *hull) { return hull_part(hull, HULL_FANS); }
static inline const uint8_t *hull_links(const hull3 *hull) { return hull_part(hull, HULL_LINKS); }

#endif
