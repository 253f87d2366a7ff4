// What a manifold's points carry besides their position: a separation, and a feature id.
#ifndef ABUT_SHAPES_FEATURES_H
#define ABUT_SHAPES_FEATURES_H

#include <stdint.h>

// The separation of a point that a manifold does not have.
#define NO_POINT 1e15f

// Both indices of a feature id have room for this flag. It marks a feature of a cylinder or a cone.
enum {
    CURVED_INDEX = 128
};

// The same feature id with A and B swapped.
static inline uint32_t flipped_feature(uint32_t feature)
{
    return (feature & 0x00ff00ffU) << 8 | (feature >> 8 & 0x00ff00ffU);
}

#endif
