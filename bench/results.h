// Everything that a run of the benchmark measured. A figure that was not measured is a NaN.
#ifndef ABUT_BENCH_RESULTS_H
#define ABUT_BENCH_RESULTS_H

#include "contender.h"

enum {
    STAGE_COUNT = 8,
    PROBE_COUNT = 4,
    COOKING_COUNT = 4,
    KEPT_COUNT = 16
};

// In the order of abut_counters.
extern const char *const stage_names[STAGE_COUNT];

// The milliseconds of a tick, in each repetition.
typedef struct laps {
    double stage[MOST_REPETITIONS], step[MOST_REPETITIONS], collide[MOST_REPETITIONS];
    double stages[STAGE_COUNT][MOST_REPETITIONS];
} laps;

typedef struct result {
    course track;
    contender who;
    uint32_t first_tick, last_tick; // of the window, counted from the start of the scene
    laps best;                      // over the rounds so far; the times below follow from these
    double stage_ms;                // the contact stage
    double step_ms;                 // the whole tick, with the broadphase
    double spread;                  // of the repetitions: standard deviation over mean
    double first_ms;                // the contact stage of the first tick, in cold memory
    double manifolds;               // the mean over the window
    double sink_mm;                 // how far the highest body has dropped, in a scene at rest
    double speed_mm_s;              // root mean square over the dynamic bodies and the window
    double overlap_mm;              // the deepest: the median over the window
    double joint_gap_mm;            // the widest, at the end of any repetition
    double lost;                    // bodies that went through the ground or a wall during the window

    // Of Abut, Box2D 3 and Box3D. Counts are means over the window.
    double pairs, recycled_pairs, points;
    double mean_overlap_mm; // of the manifolds that overlap
    double collide_ms;      // the narrow phase
    double peak_bytes, peak_manifolds;
    double finder_bytes; // of that peak; 0 for a peer, which does not say

    // Abut's alone.
    double clipped_pairs, swept_pairs;
    double stages_ms[STAGE_COUNT];
    double lane_fill, recycled; // shares of the solver's lanes, and of the manifolds
} result;

typedef struct probe {
    const char *name, *unit;
    double rate;
} probe;

typedef enum cooking_job {
    COOK_ABUT,
    COOK_LOAD, // abut_create_cooked
    COOK_PEER,
    COOK_PEER_MEDIAN,
    COOKING_JOBS
} cooking_job;

typedef struct cooking {
    const char *mesh;
    uint32_t triangles;
    double ms[COOKING_JOBS], bytes_a_triangle[COOKING_JOBS];
} cooking;

// A cost in a world that is mostly asleep, and what it is compared with.
typedef struct kept_case {
    const char *name, *unit;
    double cost, base;
    double target; // the most that their ratio should be, or 0
} kept_case;

typedef struct results {
    bool quick;
    uint32_t rounds, count, probe_count, cooking_count, kept_count;
    result rows[MOST_COURSES * MOST_CONTENDERS];
    probe probes[PROBE_COUNT];
    cooking cookings[COOKING_COUNT];
    kept_case kept[KEPT_COUNT];
} results;

// Whether Abut's ordinary tick or a peer's was run on a course that has peers.
bool is_raced(const result *row);

// Never null: a contender that did not run gives a result that is all NaN.
const result *find_result(const results *all, family kind, uint32_t dimension, const char *name);

// Another contender's result on the same course.
const result *find_rival(const results *all, const result *row, const char *name);

result blank_result(void);
double ns_a_manifold(const result *row);
double bytes_a_manifold(const result *row);
double peak_megabytes(const result *row);

// How many times as long `slow` takes: in the contact stage if both have timed it, else in the whole step.
double time_ratio(const result *slow, const result *fast);

#endif
