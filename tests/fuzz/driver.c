// Runs a fuzz target without libFuzzer, on seeded input:  PROGRAM RUNS [FILE...]
// Each file is run as it is, and then mutated. With no files the input is random bytes.
#include "fuzz.h"
#include "world/random.h"

#include <string.h>

enum {
    MOST_BYTES = 1 << 16,
    MOST_RANDOM_BYTES = 400,
    LONGEST_CUT = 24
};

static size_t mutate(uint8_t *bytes, size_t size, uint64_t *seed)
{
    static const char likely[] = "0123456789-.e,[]{}\"";
    const size_t at = random_bits(seed) % size, rest = size - at;
    const size_t run = 1 + random_bits(seed) % (rest < LONGEST_CUT ? rest : LONGEST_CUT);
    switch (random_below(seed, 6)) {
    case 0:
        bytes[at] = (uint8_t)random_bits(seed);
        return size;
    case 1:
        memmove(bytes + at, bytes + at + run, rest - run);
        return size - run;
    case 2:
        memmove(bytes + at + run, bytes + at, rest);
        return size + run;
    default:
        // Changing a digit mostly leaves a text well formed, and so reaches past its parser.
        for (size_t i = at; i < size; i++)
            if (bytes[i] >= '0' && bytes[i] <= '9') {
                bytes[i] = (uint8_t)likely[random_below(seed, sizeof likely - 1)];
                break;
            }
        return size;
    }
}

// The copy is exactly as long as the input, so a sanitizer sees any read past it.
static void run(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size);
    free(copy);
}

static void run_file(const char *path, uint64_t runs)
{
    static uint8_t original[MOST_BYTES], bytes[2 * MOST_BYTES];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    const size_t length = fread(original, 1, sizeof original, file);
    REQUIRE(fclose(file) == 0);
    run(original, length);
    for (uint64_t i = 0; i < runs; i++) {
        uint64_t seed = i;
        size_t size = length;
        memcpy(bytes, original, length);
        for (uint32_t changes = 1 + random_below(&seed, 3); changes > 0 && size > 0; changes--)
            size = mutate(bytes, size, &seed);
        run(bytes, size);
    }
}

int main(int count, char **arguments)
{
    REQUIRE(count >= 2);
    const uint64_t runs = strtoull(arguments[1], NULL, 10);
    for (int i = 2; i < count; i++)
        run_file(arguments[i], runs);
    for (uint64_t i = 0; count == 2 && i < runs; i++) {
        uint8_t bytes[MOST_RANDOM_BYTES];
        uint64_t seed = i;
        const uint32_t size = random_below(&seed, MOST_RANDOM_BYTES);
        for (uint32_t at = 0; at < size; at++)
            bytes[at] = (uint8_t)random_bits(&seed);
        run(bytes, size);
    }
#ifdef CHECKS_REACH
    if (count == 2)
        check_reach();
#endif
    return 0;
}
