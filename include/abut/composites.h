// Composite shapes: triangle meshes, height fields, chains and compounds. Each is one handle, and goes in one
// pair however many of its pieces the other shape may touch.
//
// The convex pieces of a composite are its "leaves", numbered from 0. Abut expands a pair that holds a
// composite into a contact for each two leaves that are near each other, or for every two if both
// shapes have at most three. On each side of such a contact,
// - the part is the part that you submitted plus the leaf's number, and
// - the surface is the index that you submitted plus the leaf's own index, which is 0 unless you gave one.
#ifndef ABUT_COMPOSITES_H
#define ABUT_COMPOSITES_H

#include "column.h"
#include "shapes.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ABUT_MAX_COOKED_LEAVES = 1 << 24, // triangles or segments given for one cooked shape
    ABUT_MAX_CHILDREN = 1 << 24,      // of one compound
    ABUT_MAX_LEAVES = 1 << 30,        // of one compound, with all that its children hold
    ABUT_MAX_NESTING = 8,             // compounds within compounds
    ABUT_MAX_LEAF_SURFACE = 65535
};

// Cooking turns a mesh, a height field or a chain into bytes that any solver of the same dimension and length
// unit can take. A cooker needs no solver, so it can work on a loading thread or in a build tool. One thread
// at a time may use it.
typedef struct abut_cooker abut_cooker;

// The bytes hold no pointers, are the same on every machine, and open in every later version of Abut. They
// belong to the cooker, and last until it next cooks or is destroyed.
typedef struct abut_cooked {
    const void *bytes;
    size_t length;
} abut_cooked;

// Uses the length unit and the allocator of `options`, which may be null. On failure `*cooker` is null.
ABUT_API abut_status abut_create_cooker(const abut_options *options, abut_cooker **cooker);
// Null is allowed.
ABUT_API void abut_destroy_cooker(abut_cooker *cooker);
// Describes the cooker's latest error; "" if there was none.
ABUT_API const char *abut_cooker_error(const abut_cooker *cooker);

// Leaf i is triangle i, which collides on the side from which it looks counter-clockwise. In a two-sided
// mesh, leaf triangle_count + i is its back. Triangles may be degenerate, repeated or unwelded, and may meet
// in T-junctions.
typedef struct abut_mesh {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    uint32_t two_sided;    // 0 or 1
    abut_column vertices;  // vector. Required
    abut_column triangles; // 3 integers each: indices of vertices. Required
    abut_column surface;   // integer for each triangle, up to ABUT_MAX_LEAF_SURFACE. Default 0
} abut_mesh;

// Sample j * count_x + i stands at (i * cell_x, its height, j * cell_z). Cell c = j * (count_x - 1) + i lies
// between that sample and sample (i + 1, j + 1), and is split along that diagonal into leaves 2 c and
// 2 c + 1, which collide from above.
typedef struct abut_heights {
    uint32_t size;
    uint32_t count_x, count_z; // samples, at least 2 each
    float cell_x, cell_z;
    uint32_t reserved;   // 0
    abut_column height;  // for each sample. Required
    abut_column hole;    // integer for each sample: non-zero removes the triangles at it. Default 0
    abut_column surface; // integer for each cell, up to ABUT_MAX_LEAF_SURFACE. Default 0
} abut_heights;

// Leaf i is the segment from point i to the next. It collides only on its left, as in abut2_create_chain.
typedef struct abut_chain {
    uint32_t size;
    uint32_t point_count;
    uint32_t loop;       // 1 joins the last point to the first
    uint32_t reserved;   // 0
    abut_column points;  // vector. Required
    abut_column surface; // integer for each segment, up to ABUT_MAX_LEAF_SURFACE. Default 0
} abut_chain;

ABUT_API abut_status abut3_cook_mesh(abut_cooker *cooker, const abut_mesh *mesh, abut_cooked *cooked);
ABUT_API abut_status abut3_cook_heights(abut_cooker *cooker, const abut_heights *heights,
                                        abut_cooked *cooked);
ABUT_API abut_status abut2_cook_chain(abut_cooker *cooker, const abut_chain *chain, abut_cooked *cooked);

// Checks cooked bytes, which need no alignment, and copies them into a shape. Damaged bytes are refused with
// ABUT_BAD_ARGUMENT, and those of a newer version with ABUT_UNSUPPORTED.
ABUT_API abut_status abut_create_cooked(abut_solver *solver, const void *bytes, size_t length,
                                        abut_shape *shape);

// A child is any shape, composite or not. It is scaled, then turned, then moved. The compound's leaves are
// those of its children, in their order; a convex child is one leaf.
typedef struct abut_children {
    uint32_t size;
    abut_column shape;    // integer, an abut_shape. Required
    abut_column position; // vector. Default 0
    abut_column rotation; // Default none
    abut_column scale;    // 1e-4 to 1e4. Default 1
    abut_column surface;  // integer that is added to the index of each of the child's leaves. Default 0
} abut_children;

// The compound shares its children's data, which lasts as long as it does: you may destroy their handles.
ABUT_API abut_status abut_create_compound(abut_solver *solver, const abut_children *children, uint32_t count,
                                          abut_shape *shape);

// Writes the number of a shape's leaves, which is 1 for a convex shape.
ABUT_API abut_status abut_count_leaves(const abut_solver *solver, abut_shape shape, uint32_t *count);

// Creates a convex shape that is one leaf of `shape`, in its place. Use it to draw a composite, to clip
// against one of its leaves, or to break a compound apart. `surface`, which may be null, receives the leaf's
// own index. A hole in a height field is a triangle that collides with nothing.
ABUT_API abut_status abut_create_leaf(abut_solver *solver, abut_shape shape, uint32_t leaf, abut_shape *made,
                                      uint32_t *surface);

#ifdef __cplusplus
}
#endif
#endif
