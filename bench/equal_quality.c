#include "equal_quality.h"
#include "contender.h"
#include "world/builtin.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    BASE = 100,
    QUICK_BASE = 20,
    SETTLING_TICKS = 90,
    TIMED_TICKS = 30
};

static const double WANTED_SINK = 0.01; // m

typedef struct outcome {
    uint32_t substeps;
    float hertz;
    double sink, ms;
} outcome;

// The springs are as stiff as the substeps allow, which is 8 substeps a period. The sink is the mean over the
// timed ticks, since a soft pyramid rings, and the time is their least.
static outcome run_pyramid(const engine *kind, scene *stage, uint32_t substeps)
{
    stage->substeps = substeps;
    stage->contact_hertz = (float)substeps / (8 * stage->dt);
    outcome found = {substeps, stage->contact_hertz, 0, INFINITY};
    const uint32_t top = stage->body_count - 1;
    simulation *run = kind->create(stage, (engine_settings){ABUT_BACKEND_AUTO, 1});
    for (uint32_t tick = 0; tick < SETTLING_TICKS; tick++)
        kind->step(run);
    for (uint32_t tick = 0; tick < TIMED_TICKS; tick++) {
        found.ms = fmin(found.ms, kind->step(run));
        found.sink += (stage->bodies[top].position[1] - kind->read_body(run, top).position[1]) / TIMED_TICKS;
    }
    kind->destroy(run);
    return found;
}

// A spring's sink goes with the inverse square of its frequency, so each run tells which substeps to try
// next.
static outcome match_quality(const engine *peer, scene *stage, uint32_t substeps)
{
    outcome best = run_pyramid(peer, stage, substeps);
    for (uint32_t tries = 0; tries < 2; tries++) {
        const double wanted = best.substeps * sqrt(fabs(best.sink) / WANTED_SINK);
        const uint32_t next = (uint32_t)fmin(fmax(round(wanted), 1), ABUT_MAX_SUBSTEPS);
        if (next == best.substeps)
            break;
        const outcome other = run_pyramid(peer, stage, next);
        if (fabs(other.sink - WANTED_SINK) >= fabs(best.sink - WANTED_SINK))
            break;
        best = other;
    }
    return best;
}

static void print_row(uint32_t dimension, const char *name, outcome found, double abut_ms)
{
    printf("| pyramid%ud | %s | %u | %.0f | %.1f | %.3g | %.1f× |\n", (unsigned)dimension, name,
           (unsigned)found.substeps, found.hertz, 1e3 * found.sink, found.ms, found.ms / abut_ms);
}

void race_at_equal_quality(bool quick)
{
    puts("| Scene | Engine | Substeps | Hertz | Sink, mm | Contact stage, ms | Over Abut's "
         "|\n|---|---|--:|--:|--:|--:|--:|");
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        scene stage = builtin_pyramid(dimension, quick ? QUICK_BASE : BASE);
        const uint32_t usual = stage.substeps;
        const outcome own = run_pyramid(&abut_steady, &stage, usual);
        print_row(dimension, "abut", own, own.ms);
        for (uint32_t index = 0; peer_at(index); index++)
            if (!strcmp(peer_at(index)->name, main_peer(dimension)))
                print_row(dimension, peer_at(index)->name, match_quality(peer_at(index), &stage, usual),
                          own.ms);
        scene_free(&stage);
    }
    putchar('\n');
}
