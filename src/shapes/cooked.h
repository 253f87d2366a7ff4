// A mesh, height field or chain, as read in place from cooked bytes that have been checked. The arrays that
// this file describes are part of the cooked format, so their layout is frozen.
#ifndef ABUT_SHAPES_COOKED_H
#define ABUT_SHAPES_COOKED_H

#include "placement.h"
#include "tree.h"

#include <string.h>

typedef enum cooked_kind {
    COOKED_MESH = 0,
    COOKED_HEIGHTS = 1,
    COOKED_CHAIN = 2
} cooked_kind;

// A mesh has a record for each triangle: the indices of its 3 vertices, and then a rim for each side that
// collides. A rim is the 16-bit bends of its 3 edges, and the indices of the vertices that its 3 spokes lead
// to. The back's corners are the front's 0, 2 and 1.
enum {
    // A bend is this many times tan(angle / 4), where the surface falls away by `angle` beyond the edge.
    BEND_STEPS = 0xfffe,
    BEND_OF_NO_AREA = 0xffff,
    RIM_BEND_BYTES = 3 * sizeof(uint16_t)
};

// A height field has 16 bits for each triangle. Each corner has GRID_CORNER_BITS of them: the direction of
// its spoke, and above that the grid_edge that leaves it.
enum {
    GRID_DIRECTIONS = 6,
    GRID_SPOKE_BITS = 3,
    GRID_CORNER_BITS = 5,
    GRID_HOLE = 1 << 15
};

typedef enum grid_edge {
    GRID_FLAT,
    GRID_CONVEX,
    GRID_OPEN
} grid_edge;

// The tree's items are the triangles or segments. Item i is leaf i, and if the shape is two-sided its back is
// leaf item_count + i.
typedef struct cooked_shape {
    cooked_kind kind;
    uint32_t item_count;
    bool two_sided;
    uint32_t most_surface;
    uint32_t digest; // of the bytes
    item_box bounds;
    tree tree; // a cooker leaves out the items that collide with nothing

    float length_unit;
    uint32_t point_count;
    const float *points;    // x, y and z of each vertex; the height of each sample; or x and y of each point
    const uint8_t *records; // of the triangles
    const uint16_t *surfaces; // of each triangle, cell or segment; null if all are 0
    uint32_t record_bytes, index_bytes, index_mask;
    uint32_t count_x, count_z; // samples
    float cell_x, cell_z;
} cooked_shape;

// `bytes` are aligned to a cache line, and must outlive `shape`. Refuses bytes that are damaged, newer, or of
// another dimension or length unit.
abut_status abut_open_cooked(const environment *env, const uint8_t *bytes, size_t length,
                             cooked_shape *shape);

static inline uint16_t read_half_word(const uint8_t *at)
{
    uint16_t value = 0;
    memcpy(&value, at, sizeof value);
    return value;
}

// Element `which` of an array of a mesh's indices. The digest ends the bytes, so a whole word can be read.
static inline uint32_t read_index(const cooked_shape *shape, const uint8_t *indices, size_t which)
{
    uint32_t word = 0;
    memcpy(&word, indices + which * shape->index_bytes, sizeof word);
    return word & shape->index_mask;
}

static inline const uint8_t *cooked_record(const cooked_shape *shape, uint32_t item)
{
    return shape->records + (size_t)item * shape->record_bytes;
}

// Where a rim starts in a triangle's record. Side 1 is the back.
static inline uint32_t rim_offset(uint32_t index_bytes, uint32_t side)
{
    return 3 * index_bytes + side * (RIM_BEND_BYTES + 3 * index_bytes);
}

// A sample of a height field. One that is outside has a coordinate of count_x or count_z or more.
typedef struct grid_point {
    uint32_t x, z;
} grid_point;

// The neighbours of a sample, counter-clockwise from above, starting along z.
static inline grid_point grid_step(grid_point from, uint32_t direction)
{
    static const uint8_t x[GRID_DIRECTIONS] = {1, 2, 2, 1, 0, 0}, z[GRID_DIRECTIONS] = {2, 2, 1, 0, 0, 1};
    return (grid_point){from.x + x[direction] - 1, from.z + z[direction] - 1};
}

// The corners of the first or second triangle of a cell.
static inline void grid_corners(grid_point cell, uint32_t half, grid_point corners[3])
{
    corners[0] = cell;
    corners[1] = (grid_point){cell.x + half, cell.z + 1};
    corners[2] = (grid_point){cell.x + 1, cell.z + 1 - half};
}

// The far corner of the triangle beyond the edge that leaves a corner: the two make a parallelogram.
static inline grid_point grid_wing(const grid_point corners[3], uint32_t corner)
{
    const grid_point own = corners[(corner + 2) % 3];
    return (grid_point){corners[0].x + corners[1].x + corners[2].x - 2 * own.x,
                        corners[0].z + corners[1].z + corners[2].z - 2 * own.z};
}

static inline grid_point grid_cell(const cooked_shape *shape, uint32_t item)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a height field has at least 2 samples each way
    return (grid_point){item / 2 % (shape->count_x - 1), item / 2 / (shape->count_x - 1)};
}

static inline void grid_position(const cooked_shape *shape, grid_point sample, float position[3])
{
    position[0] = (float)sample.x * shape->cell_x;
    position[1] = shape->points[(size_t)sample.z * shape->count_x + sample.x];
    position[2] = (float)sample.z * shape->cell_z;
}

static inline uint32_t grid_spoke_of(uint32_t record, uint32_t corner)
{
    return record >> GRID_CORNER_BITS * corner & ((1U << GRID_SPOKE_BITS) - 1);
}

static inline uint32_t grid_edge_of(uint32_t record, uint32_t corner)
{
    return (record >> GRID_CORNER_BITS * corner & ((1U << GRID_CORNER_BITS) - 1)) >> GRID_SPOKE_BITS;
}

static inline bool record_has_area(const cooked_shape *shape, const uint8_t *record)
{
    return read_half_word(record + rim_offset(shape->index_bytes, 0)) != BEND_OF_NO_AREA;
}

static inline bool mesh_corners(const cooked_shape *shape, uint32_t item, float corners[3][3])
{
    const uint8_t *record = cooked_record(shape, item);
    for (uint32_t i = 0; i < 3; i++)
        memcpy(corners[i], shape->points + 3 * (size_t)read_index(shape, record, i), sizeof corners[i]);
    return record_has_area(shape, record);
}

static inline bool heights_corners(const cooked_shape *shape, uint32_t item, float corners[3][3])
{
    grid_point samples[3];
    grid_corners(grid_cell(shape, item), item % 2, samples);
    for (uint32_t i = 0; i < 3; i++)
        grid_position(shape, samples[i], corners[i]);
    return !(read_half_word(cooked_record(shape, item)) & GRID_HOLE);
}

static inline void chain_corners(const cooked_shape *shape, uint32_t item, float corners[3][3])
{
    const size_t next = item + 1 < shape->point_count ? item + 1 : 0, points[3] = {item, next, next};
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(corners[i], shape->points + 2 * points[i], 2 * sizeof(float));
        corners[i][2] = 0;
    }
}

// Writes an item's corners: 3 of a triangle, or the 2 of a segment and its second again, with z = 0. False if
// it collides with nothing, as a hole does.
static inline bool abut_cooked_corners(const cooked_shape *shape, uint32_t item, float corners[3][3])
{
    ASSERT(item < shape->item_count);
    if (shape->kind == COOKED_MESH)
        return mesh_corners(shape, item, corners);
    if (shape->kind == COOKED_HEIGHTS)
        return heights_corners(shape, item, corners);
    chain_corners(shape, item, corners);
    return true;
}

static inline uint32_t abut_cooked_surface(const cooked_shape *shape, uint32_t item)
{
    ASSERT(item < shape->item_count);
    return shape->surfaces ? shape->surfaces[shape->kind == COOKED_HEIGHTS ? item / 2 : item] : 0;
}

#endif
