// What the parts of the abut command share.
#ifndef ABUT_TOOLS_COMMAND_H
#define ABUT_TOOLS_COMMAND_H

#include "world/world.h"

// The back ends that the target could have and this build leaves out, as text. The build defines it.
#ifndef OMITTED_BACKENDS
#define OMITTED_BACKENDS ""
#endif

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_RUN_FAILED = 1,
    EXIT_BAD_INPUT = 2
} exit_status;

// The arguments of `run` and `compare`.
typedef struct request {
    const char *source; // a file, or the name of a built-in scene
    const char *html;   // null for no page
    abut_backend backend;
    uint32_t threads;
    uint32_t ticks;    // if `has_ticks`
    uint32_t substeps; // 0 keeps the scene's
    uint32_t every;    // 0 for no frames
    uint32_t from;     // the first tick of the page
    bool has_ticks, json, comparing;
} request;

enum {
    STAGE_COUNT = 8 // the times in abut_counters
};

// What a run measured. Sums are over all its ticks.
typedef struct run_result {
    abut_counters last;
    uint32_t ticks;
    uint64_t hash;
    double median_ms, slowest_ms, step_ms;
    double search_ms, stage_ms[STAGE_COUNT];
    double solved_manifolds, solver_lanes, points, matched_points;
} run_result;

// Prints one line on stderr, whatever bytes the arguments hold, and gives `status` back.
exit_status complain(exit_status status, const char *format, ...);

// arguments.c: `arguments` are those after the command's name, and end with null.
exit_status parse_request(char *const *arguments, request *wanted);

// run.c
exit_status run_scene(const request *wanted, const scene *stage, run_result *result);

// summary.c
void print_summary(const request *wanted, const scene *stage, const run_result *result);
void print_json_summary(const request *wanted, const run_result *result);

// compare.c
exit_status compare_backends(const request *wanted, const scene *stage);
void warn_of_omitted_backends(void); // on stderr, if there are any

#endif
