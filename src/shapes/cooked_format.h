// Format 1 of cooked bytes, which is frozen: a header, the tree's nodes, its order, the points, the records,
// the surfaces, and a digest of all that. Each array is padded with zeros to a multiple of 4 bytes.
#ifndef ABUT_SHAPES_COOKED_FORMAT_H
#define ABUT_SHAPES_COOKED_FORMAT_H

#include "abut/composites.h"
#include "cooked.h"

#define COOKED_MAGIC "AbutCook"

enum {
    COOKED_FORMAT = 1,
    MAX_COOKED_VERTICES = 3 * ABUT_MAX_COOKED_LEAVES
};

// A triangle has no area if its least height is below this many metres, or this fraction of its length, where
// floats could not give it a normal. It meets nothing, and its neighbours close the gap.
#define LEAST_TRIANGLE_HEIGHT 1e-5
#define LEAST_TRIANGLE_ASPECT 1e-6
// Metres, of a cell or a segment. It is a little under 0.1 mm, so that a float's 0.1 mm passes.
#define LEAST_COOKED_LENGTH 0.9999e-4
// Metres from the origin along an axis. It is a little over 1,000 km, for the same reason.
#define MAX_COOKED_LENGTH 1.000001e6

enum cooked_flag {
    COOKED_TWO_SIDED = 1, // of a mesh
    COOKED_SURFACES = 2
};

// A field that a kind does not use is 0. Every later format starts with the same magic and its own number.
typedef struct cooked_header {
    char magic[8];
    uint32_t format;
    uint32_t kind; // a cooked_kind
    float length_unit;
    uint32_t flags;
    uint32_t item_count; // a chain is a loop if it has as many segments as points
    uint32_t point_count;
    uint32_t node_count, order_count;
    uint32_t count_x, count_z;
    float cell_x, cell_z;
    uint32_t reserved[2];
} cooked_header;
_Static_assert(sizeof(cooked_header) == 64 && sizeof(tree_node) == 224, "the cooked format is frozen");

// Where each array starts, in bytes.
typedef struct cooked_layout {
    uint64_t nodes, order, points, records, surfaces, digest, length;
    uint64_t point_floats;
    uint32_t surface_count, index_bytes, record_bytes;
} cooked_layout;

cooked_layout abut_lay_out_cooked(const cooked_header *header);

// A cooker's output.
typedef struct cooked_bytes {
    ARRAY(uint8_t) bytes;
    size_t length;
} cooked_bytes;

typedef struct cooked_parts {
    cooked_header header; // without what the environment, the tree and the surfaces tell
    tree tree;
    const float *points;
    const uint8_t *records;
    const uint16_t *surfaces; // null if all are 0
} cooked_parts;

// On failure `out` is as it was.
abut_status abut_write_cooked(const environment *env, const cooked_parts *parts, cooked_bytes *out);

// Reads and checks an optional column of surface indices. Gives null if all are 0.
abut_status abut_read_surfaces(const char *name, const abut_column *column, uint32_t count, scope *scratch,
                               const uint16_t **surfaces);

// Writes twice a triangle's area, along its normal. False if it counts as having none.
static inline bool triangle_area(const float *a, const float *b, const float *c, float length_unit,
                                 double area[3])
{
    double ab[3], bc[3], ca[3];
    for (uint32_t i = 0; i < 3; i++) {
        ab[i] = (double)b[i] - a[i];
        bc[i] = (double)c[i] - b[i];
        ca[i] = (double)a[i] - c[i];
    }
    area[0] = ab[1] * bc[2] - ab[2] * bc[1];
    area[1] = ab[2] * bc[0] - ab[0] * bc[2];
    area[2] = ab[0] * bc[1] - ab[1] * bc[0];
    const double first = ab[0] * ab[0] + ab[1] * ab[1] + ab[2] * ab[2];
    const double second = bc[0] * bc[0] + bc[1] * bc[1] + bc[2] * bc[2];
    const double third = ca[0] * ca[0] + ca[1] * ca[1] + ca[2] * ca[2];
    const double longer = first > second ? first : second, longest = longer > third ? longer : third;
    const double fixed = LEAST_TRIANGLE_HEIGHT * length_unit * (LEAST_TRIANGLE_HEIGHT * length_unit);
    const double relative = LEAST_TRIANGLE_ASPECT * LEAST_TRIANGLE_ASPECT * longest;
    return area[0] * area[0] + area[1] * area[1] + area[2] * area[2] >
           longest * (fixed > relative ? fixed : relative);
}

static inline float greatest_cooked_length(const environment *env)
{
    return (float)(MAX_COOKED_LENGTH * env->length_unit);
}

// Whether `samples` of a height field may stand this far apart.
static inline bool is_cell_in_range(const environment *env, float cell, uint32_t samples)
{
    return cell >= LEAST_COOKED_LENGTH * env->length_unit &&
           (float)(samples - 1) * cell <= greatest_cooked_length(env);
}

#endif
