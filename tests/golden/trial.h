// One run of one scene, on one back end and in one floating-point mode.
#ifndef ABUT_TESTS_GOLDEN_TRIAL_H
#define ABUT_TESTS_GOLDEN_TRIAL_H

#include "modes.h"

#include <abut/abut.h>

// Paths that a scene is there to take. A hash of a scene that missed its path would prove nothing.
enum {
    PATH_SOLVED = 1 << 0,
    PATH_RECYCLED = 1 << 1,
    PATH_SWEPT = 1 << 2,
    PATH_OVERFLOW = 1 << 3,
    PATH_ASLEEP = 1 << 4,
    PATH_EVENTS = 1 << 5,
    PATH_MERGED = 1 << 6
};

enum {
    ALL_REPORTS = ABUT_REPORT_IMPULSES | ABUT_REPORT_EVENTS | ABUT_REPORT_HITS
};

typedef struct trial {
    uint32_t dimension;
    abut_backend backend;
    caller_mode mode;
    uint64_t hash;
    uint32_t paths; // PATH_ flags
} trial;

// Ends the program unless the condition holds.
#define REQUIRE(condition) trial_require(condition, #condition, __FILE__, __LINE__)
#define SUCCEED(call) REQUIRE((call) == ABUT_OK)
void trial_require(bool holds, const char *text, const char *file, int line);

void trial_hash(trial *run, const void *data, size_t bytes);

// Hashes the reports and events of a finished tick, and notes the paths that it took.
void trial_observe(trial *run, const abut_solver *solver);

void trial_rain(trial *run);
void trial_tumbler(trial *run);
void trial_tray(trial *run);
void trial_yard(trial *run);
void trial_doors(trial *run);
void trial_quarry(trial *run);
void trial_workshop(trial *run);

#endif
