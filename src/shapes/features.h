// What a manifold's points carry besides their position: a separation, and a feature id.
#ifndef ABUT_SHAPES_FEATURES_H
#define ABUT_SHAPES_FEATURES_H

#include <stdint.h>

// The separation of a point that a manifold does not have.
#define NO_POINT 1e15f

// The same feature id with A and B swapped.
static inline uint32_t flipped_feature(uint32_t feature)
{
    return (feature & 0x00ff00ffU) << 8 | (feature >> 8 & 0x00ff00ffU);
}

#endif
