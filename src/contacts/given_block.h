// A block of the caller's manifolds, between the copy of its columns and the kernel that finishes it.
#ifndef ABUT_CONTACTS_GIVEN_BLOCK_H
#define ABUT_CONTACTS_GIVEN_BLOCK_H

#include "pairs.h"
#include "tuning/feeding.h"

enum {
    MAX_GIVEN_FLOATS = sizeof(given_manifold) / sizeof(float)
};

// Every array is filled up to a whole bundle.
typedef struct given_block {
    uint32_t axes, count;
    float length_unit;
    bool local, has_features;
    bool has_next; // the list has room for a whole block after this one, which is worth fetching
    uint32_t point_count[GIVEN_BLOCK];
    uint32_t kind[GIVEN_BLOCK];    // local: an abut_manifold_kind
    uint32_t flipped[GIVEN_BLOCK]; // 1 if the caller's A has the higher id
    uint32_t feature[MAX_POINTS][GIVEN_BLOCK];
    // In the layout of given manifolds, but from the caller's A to B, and with anything in what they lack.
    // The points of a world manifold may be measured from any origin.
    _Alignas(CACHE_LINE) float values[GIVEN_BLOCK * MAX_GIVEN_FLOATS];
} given_block;

// Writes the block's given manifolds. A bad value gives an empty one, with its fault. True if there are any.
typedef bool finish_given_kernel(const given_block *block, float *to);

#endif
