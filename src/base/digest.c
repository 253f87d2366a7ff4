#include "digest.h"
#include "assert.h"
#include "compiler.h"

#include <string.h>

enum {
    STREAMS = 8 // independent chains, to keep the multipliers busy
};

// A bijection of each argument, so a change to one word always changes its chain.
static uint64_t absorb(uint64_t chain, uint64_t word)
{
    chain = (chain ^ word) * 0x9e3779b97f4a7c15U;
    return chain << 29 | chain >> 35;
}

uint64_t abut_digest(uint64_t seed, const void *data, size_t bytes)
{
    ASSERT(bytes % sizeof(uint32_t) == 0);
    const uint8_t *at = data;
    uint64_t digest = absorb(seed, bytes);
    if (bytes >= sizeof(uint64_t[STREAMS])) {
        uint64_t chain[STREAMS] = {1, 2, 3, 4, 5, 6, 7, 8};
        for (; bytes >= sizeof chain; bytes -= sizeof chain, at += sizeof chain) {
            UNROLL
            for (size_t i = 0; i < STREAMS; i++) {
                uint64_t word = 0;
                memcpy(&word, at + i * sizeof word, sizeof word);
                chain[i] = absorb(chain[i], word);
            }
        }
        for (size_t i = 0; i < STREAMS; i++)
            digest = absorb(digest, chain[i]);
    }
    for (; bytes >= sizeof(uint32_t); bytes -= sizeof(uint32_t), at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, at, sizeof word);
        digest = absorb(digest, word);
    }
    return mix_bits(digest);
}
