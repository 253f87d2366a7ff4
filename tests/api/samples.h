// Rough ground of each kind that can be cooked, with the same bits on every platform. The files
// fixtures/cooked1_*.bin were cooked from these, so they must not change.
#ifndef ABUT_TESTS_API_SAMPLES_H
#define ABUT_TESTS_API_SAMPLES_H

#include <abut/abut.h>
#include <stdbool.h>

typedef enum sample_kind {
    SAMPLE_MESH,      // a grid, then a T-junction, a fin, a repeated triangle and two without area
    SAMPLE_TWO_SIDED, // the same, without surfaces
    SAMPLE_HEIGHTS,   // with holes
    SAMPLE_CHAIN,
    SAMPLE_LOOP, // without surfaces
    SAMPLE_KINDS
} sample_kind;

// A triangle, or a segment with two corners.
typedef struct sample_item {
    uint32_t corner[3], surface;
    bool solid;
} sample_item;

typedef struct sample {
    sample_kind kind;
    uint32_t axes, side, point_count, item_count, leaf_count;
    float (*points)[3];
    uint8_t *holes; // by point
    sample_item *items;
} sample;

extern const char *const SAMPLE_NAMES[SAMPLE_KINDS];

static inline uint32_t sample_axes(sample_kind kind) { return kind < SAMPLE_CHAIN ? 3 : 2; }

// It has `side` by `side` cells, at least 2 by 2. A chain has as many segments as that on top.
sample make_sample(sample_kind kind, uint32_t side);
void free_sample(const sample *made);
abut_status cook_sample(abut_cooker *cooker, const sample *given, abut_cooked *cooked);

// The back of a triangle has its corners the other way round.
sample_item sample_leaf(const sample *given, uint32_t leaf);

#endif
