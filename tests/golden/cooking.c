// Cooks a sample of each kind in every floating-point mode, and compares its bytes with one stored hash.
// With --print, prints the hashes instead.
#include "../api/samples.h"
#include "modes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDE = 60 // a height field of more than one tile, and trees of several levels
};

static const uint64_t HASHES[SAMPLE_KINDS] = {
#include "cooked_hashes.inc"
};

// FNV-1a; 0 if the sample is refused, or the caller's mode is not kept.
static uint64_t hash_of(abut_cooker *cooker, const sample *given, caller_mode mode)
{
    abut_cooked cooked = {0};
    mode_set(mode);
    const bool sound = cook_sample(cooker, given, &cooked) == ABUT_OK && mode_is(mode);
    mode_set(MODE_PLAIN);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < cooked.length; i++)
        hash = (hash ^ ((const uint8_t *)cooked.bytes)[i]) * UINT64_C(0x100000001b3);
    return sound ? hash : 0;
}

int main(int count, char **words)
{
    const bool prints = count > 1 && strcmp(words[1], "--print") == 0;
    abut_cooker *cooker = NULL;
    if (abut_create_cooker(NULL, &cooker) != ABUT_OK)
        return 1;
    if (prints)
        puts("// Written by scripts/rewrite-hashes.");
    uint32_t mismatches = 0;
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        const sample given = make_sample(kind, SIDE);
        const uint64_t expected = prints ? hash_of(cooker, &given, MODE_PLAIN) : HASHES[kind];
        for (caller_mode mode = MODE_PLAIN; mode < MODE_COUNT; mode++) {
            const bool exists = mode_set(mode);
            mode_set(MODE_PLAIN);
            if (exists && (expected == 0 || hash_of(cooker, &given, mode) != expected)) {
                fprintf(stderr, "The %s cooks to other bytes (%s)\n", SAMPLE_NAMES[kind], mode_name(mode));
                mismatches++;
            }
        }
        if (prints)
            printf("0x%016" PRIx64 ", // %s\n", expected, SAMPLE_NAMES[kind]);
        free_sample(&given);
    }
    abut_destroy_cooker(cooker);
    return mismatches > 0;
}
