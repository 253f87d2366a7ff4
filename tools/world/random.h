// Seeded random numbers with the same bits everywhere: SplitMix64 (Steele, Lea and Flood, 2014).
// C leaves the order of a call's arguments open, so draw one number a statement.
#ifndef ABUT_TOOLS_RANDOM_H
#define ABUT_TOOLS_RANDOM_H

#include <stdint.h>

static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(random_bits(seed) % limit);
}

static inline float random_between(uint64_t *seed, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(seed) >> 40) * 0x1p-24f);
}

#endif
