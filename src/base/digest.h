// A fast digest, for telling contents apart and finding corruption. It is not cryptographic. Snapshots store
// its values, so it can never change.
#ifndef ABUT_BASE_DIGEST_H
#define ABUT_BASE_DIGEST_H

#include "exact.h"

#include <stddef.h>
#include <stdint.h>

// Spreads every bit of a value over the high half.
static inline uint64_t mix_bits(uint64_t value)
{
    value *= 0x9e3779b97f4a7c15U;
    return (value ^ value >> 32) * 0xd6e8feb86659fd93U;
}

// Of a multiple of 4 bytes. `seed` chains one digest to the next.
uint64_t abut_digest(uint64_t seed, const void *data, size_t bytes);

#endif
