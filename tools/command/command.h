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

// Flags, so that an option can be of several.
typedef enum command {
    COMMAND_RUN = 1 << 0,
    COMMAND_COMPARE = 1 << 1,
    COMMAND_REPLAY = 1 << 2
} command;

// The arguments of `run`, `compare` and `replay`.
typedef struct request {
    command command;
    const char *source; // a file, or the name of a built-in scene
    const char *html;   // null for no page
    const char *record; // null for no recording
    abut_backend backend;
    uint32_t threads;
    uint32_t ticks;    // if `has_ticks`
    uint32_t substeps; // 0 keeps the scene's
    uint32_t every;    // 0 for no frames
    uint32_t from;     // the first tick of the page, and of the recording that a run makes
    bool has_ticks, json;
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

// common.c
bool is_same_file(const char *one, const char *other);
float median_of(float *times, uint32_t count); // of at least one; it leaves them sorted
const char *plural(uint32_t count);
// Fills in the options of a solver. Give their `task_user` to pool_destroy.
exit_status start_threads(const request *wanted, abut_options *options);

// replay.c
exit_status replay_recording(const request *wanted);

// run.c
exit_status run_scene(const request *wanted, const scene *stage, run_result *result);

// summary.c
void print_summary(const request *wanted, const scene *stage, const run_result *result);
void print_json_summary(const request *wanted, const run_result *result);

// compare.c
exit_status compare_backends(const request *wanted, const scene *stage);
void warn_of_omitted_backends(void); // on stderr, if there are any

#endif
