// Holds every platform, compiler, back end and floating-point mode to one set of hashes. They say nothing
// about whether the physics is right. Plain C, so that it runs where there is no cmocka.
//
//     golden                  compares with hashes.inc
//     golden BACKEND          also requires that this is the back end which the library chooses
//     golden --only BACKEND   the same on that back end alone, in the plain mode, which takes much less time
//     golden --print          writes a new hashes.inc to standard output; see scripts/rewrite-hashes
#include "trial.h"

#include <abut/abut2.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct golden_scene {
    const char *name;
    void (*play)(trial *run);
    uint32_t paths; // that it must take
} golden_scene;

static const golden_scene SCENES[] = {
    {"rain", trial_rain, PATH_SOLVED | PATH_SWEPT | PATH_EVENTS},
    {"tumbler", trial_tumbler, PATH_SOLVED},
    {"tray", trial_tray, PATH_OVERFLOW | PATH_RECYCLED},
    {"yard", trial_yard, PATH_SWEPT | PATH_ASLEEP | PATH_EVENTS},
    {"doors", trial_doors, PATH_SOLVED | PATH_EVENTS},
    {"quarry", trial_quarry, PATH_MERGED | PATH_SWEPT | PATH_RECYCLED},
    {"workshop", trial_workshop, PATH_SOLVED},
};

enum {
    CASE_COUNT = 2 * sizeof SCENES / sizeof *SCENES // each scene in 2D, then in 3D
};

static const uint64_t HASHES[CASE_COUNT] = {
#include "hashes.inc"
};

static uint32_t dimension_of(uint32_t index) { return 2 + index % 2; }

static uint64_t hash_of(uint32_t index, abut_backend backend, caller_mode mode)
{
    const golden_scene *entry = &SCENES[index / 2];
    trial run = {.dimension = dimension_of(index), .backend = backend, .mode = mode};
    entry->play(&run);
    REQUIRE((run.paths & entry->paths) == entry->paths);
    return run.hash;
}

static uint32_t count_mismatches(const uint64_t expected[CASE_COUNT], abut_backend backend, caller_mode mode)
{
    uint32_t mismatches = 0;
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        const uint64_t hash = hash_of(i, backend, mode);
        if (hash != expected[i]) {
            fprintf(stderr, "%s%" PRIu32 "d gives %016" PRIx64 ", not %016" PRIx64 "\n", SCENES[i / 2].name,
                    dimension_of(i), hash, expected[i]);
            mismatches++;
        }
    }
    fprintf(stderr, "%s, %s: %" PRIu32 " of %d hashes agree\n", abut_backend_name(backend), mode_name(mode),
            CASE_COUNT - mismatches, CASE_COUNT);
    return mismatches;
}

static bool all_agree_with(const uint64_t expected[CASE_COUNT])
{
    uint32_t mismatches = 0;
    for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
        for (caller_mode mode = MODE_PLAIN; mode < MODE_COUNT && abut_backend_lanes(backend); mode++) {
            const bool exists = mode_set(mode);
            mode_set(MODE_PLAIN);
            mismatches += exists ? count_mismatches(expected, backend, mode) : 0;
        }
    }
    return mismatches == 0;
}

static bool print_hashes(void)
{
    uint64_t hashes[CASE_COUNT];
    for (uint32_t i = 0; i < CASE_COUNT; i++)
        hashes[i] = hash_of(i, ABUT_BACKEND_SCALAR, MODE_PLAIN);
    if (!all_agree_with(hashes))
        return false;
    puts("// Written by scripts/rewrite-hashes.");
    for (uint32_t i = 0; i < CASE_COUNT; i++)
        printf("0x%016" PRIx64 ", // %s%" PRIu32 "d\n", hashes[i], SCENES[i / 2].name, dimension_of(i));
    return true;
}

static abut_backend chosen_backend(void)
{
    abut_solver *solver;
    abut_counters counters = {.size = sizeof counters};
    SUCCEED(abut2_create(NULL, &solver));
    SUCCEED(abut_read_counters(solver, &counters));
    abut_destroy(solver);
    return (abut_backend)counters.backend;
}

static bool library_chooses(const char *name)
{
    const char *chosen = abut_backend_name(chosen_backend());
    fprintf(stderr, "The library chooses %s; expected %s\n", chosen, name);
    return strcmp(chosen, name) == 0;
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "--print") == 0)
        return !print_hashes();
    if (count > 2 && strcmp(words[1], "--only") == 0)
        return !library_chooses(words[2]) || count_mismatches(HASHES, chosen_backend(), MODE_PLAIN) > 0;
    return !((count < 2 || library_chooses(words[1])) && all_agree_with(HASHES));
}
