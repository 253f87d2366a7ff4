#include "trial.h"

#include "world/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Words alone, so it has no padding.
typedef struct report {
    uint32_t id_a, id_b, flags, colour, point_count, features[4], matched[4];
    float normal[3], friction[3], twist, rolling[3], separations[4], impulses[4];
} report;

void trial_require(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

void trial_hash(trial *run, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)data + at, sizeof word);
        uint64_t seed = run->hash ^ word;
        run->hash = random_bits(&seed);
    }
}

static uint64_t hash_report(trial *run, const abut_solver *solver, uint32_t index)
{
    report one = {0};
    const abut_reports reports = {
        .size = sizeof reports,
        .id_a = {.data = &one.id_a},
        .id_b = {.data = &one.id_b},
        .flags = {.data = &one.flags},
        .colour = {.data = &one.colour},
        .point_count = {.data = &one.point_count},
        .normal = {.data = one.normal},
        .friction_impulse = {.data = one.friction},
        .twist_impulse = {.data = &one.twist},
        .rolling_impulse = {.data = one.rolling},
        .point_separation = {.data = one.separations},
        .point_impulse = {.data = one.impulses},
        .point_feature = {.data = one.features},
        .point_matched = {.data = one.matched},
    };
    SUCCEED(abut_read_reports(solver, index, &reports, 1));
    run->paths |= one.flags & ABUT_CONTACT_ASLEEP ? PATH_ASLEEP : 0;
    run->paths |= one.flags & ABUT_CONTACT_MERGED ? PATH_MERGED : 0;
    trial alone = {0};
    trial_hash(&alone, &one, sizeof one);
    return alone.hash;
}

void trial_observe(trial *run, const abut_solver *solver)
{
    abut_counters counters = {.size = sizeof counters};
    SUCCEED(abut_read_counters(solver, &counters));
    REQUIRE(counters.backend == (uint32_t)run->backend);
    run->paths |= counters.solved_manifolds ? PATH_SOLVED : 0;
    run->paths |= counters.recycled ? PATH_RECYCLED : 0;
    run->paths |= counters.swept ? PATH_SWEPT : 0;
    run->paths |= counters.overflow_manifolds ? PATH_OVERFLOW : 0;
    run->paths |= counters.events ? PATH_EVENTS : 0;

    // A sum, since the order of the reports is the broadphase's affair.
    uint64_t sum = 0;
    for (uint32_t i = 0; i < counters.reports; i++)
        sum += hash_report(run, solver, i);
    trial_hash(run, &sum, sizeof sum);

    for (uint32_t i = 0; i < counters.events; i++) {
        abut_event event;
        SUCCEED(abut_read_events(solver, i, &event, sizeof event, 1));
        event.report = 0;
        trial_hash(run, &event, sizeof event);
    }
}
