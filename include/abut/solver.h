// The solver, its statuses, and the start and end of a tick.
#ifndef ABUT_SOLVER_H
#define ABUT_SOLVER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(ABUT_EXPORTS)
#define ABUT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ABUT_API __attribute__((visibility("default")))
#else
#define ABUT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define ABUT_VERSION_MAJOR 1
#define ABUT_VERSION_MINOR 1
#define ABUT_VERSION_PATCH 0

enum {
    ABUT_MAX_BODIES = 1 << 24, // in one tick
    ABUT_MAX_PAIRS = 1 << 25,  // in one tick, through all doors
    ABUT_MAX_SHAPES = 1 << 24, // alive at once
    ABUT_MAX_SUBSTEPS = 256,
    ABUT_MAX_WORKERS = 64
};

// Negative statuses are errors: the call was refused. Positive ones are warnings: it completed.
typedef enum abut_status {
    ABUT_OK = 0,
    ABUT_SET_ASIDE = 1,      // some bodies or pairs were left out of the tick; see abut_read_faults
    ABUT_BAD_ARGUMENT = -1,  // a null pointer, a bad size, format or value, or an unknown body or shape
    ABUT_BAD_ORDER = -2,     // the call does not belong at this point of a tick
    ABUT_OUT_OF_MEMORY = -3, // repeat the call, or begin another tick
    ABUT_OVER_LIMIT = -4,    // one of the ABUT_MAX_ limits, or a buffer that is too small
    ABUT_UNSUPPORTED = -5,   // a back end that this CPU or build lacks, or a newer snapshot
    ABUT_BAD_SNAPSHOT = -6,  // truncated, corrupt, or of another dimension or length unit
    ABUT_WRITE_FAILED = -7   // the callback of a recording did not take its bytes
} abut_status;

// A back end is the solver's code compiled for one SIMD width. All of them give bit-identical results.
typedef enum abut_backend {
    ABUT_BACKEND_AUTO = 0,   // the fastest that the CPU can run
    ABUT_BACKEND_SCALAR = 1, // 1 lane
    ABUT_BACKEND_SIMD4 = 2,  // 4 lanes: SSE2, NEON or wasm
    ABUT_BACKEND_AVX2 = 3,   // 8 lanes
    ABUT_BACKEND_AVX512 = 4  // 16 lanes
} abut_backend;

typedef struct abut_solver abut_solver;
typedef struct abut_work abut_work;

// Returns `bytes` bytes aligned to `alignment` (at most 64), or null. These two are never called twice at
// once, but a solver with several workers may call them from any thread that runs one of its tasks.
typedef void *(*abut_allocate_fn)(void *user, size_t bytes, size_t alignment);
typedef void (*abut_release_fn)(void *user, void *memory, size_t bytes);

// An abut_run_tasks_fn must call task(work) `count` times, and return once every call has returned. The calls
// may run on any threads, concurrently or one after another, and may start late: the first to start can
// finish all the work alone.
typedef void (*abut_task_fn)(abut_work *work);
typedef void (*abut_run_tasks_fn)(void *user, abut_task_fn task, abut_work *work, uint32_t count);

// Zero is the default of every field.
typedef struct abut_options {
    uint32_t size;
    uint32_t backend;  // an abut_backend
    float length_unit; // world units in a metre, 1e-4 to 1e4; scales every tolerance. Default 1
    uint32_t workers;  // parallel tasks, up to ABUT_MAX_WORKERS; more than 1 needs run_tasks
    abut_run_tasks_fn run_tasks;
    void *task_user;
    abut_allocate_fn allocate; // give both or neither. Default: malloc and free
    abut_release_fn release;
    void *allocator_user;
} abut_options;

// Flags for abut_tick.reports. None of them changes the motion.
enum {
    ABUT_REPORT_IMPULSES = 1 << 0,      // the tick's impulses and approach speeds in abut_read_reports
    ABUT_REPORT_EVENTS = 1 << 1,        // begin and end events
    ABUT_REPORT_HITS = 1 << 2,          // hit events; implies IMPULSES
    ABUT_REPORT_BODY_CONTACTS = 1 << 3, // abut_read_body_contacts and abut_find_ground; implies IMPULSES
    ABUT_REPORT_TIMES = 1 << 4,         // the stage times in abut_counters
    // Events are for pairs of bodies instead of contacts: a begin when the first of their contacts starts
    // touching, an end when the last one stops, and the tick's fastest hit. Sensors are counted apart from
    // the rest. An event names the parts and the report of one of the contacts that caused it.
    ABUT_REPORT_BODY_PAIRS = 1 << 5,
    ABUT_REPORT_SLEEP = 1 << 6 // abut_why_awake
};

// The settings of one tick. Start from abut_default_tick, because a field of 0 does not mean its default.
//
// An island falls asleep once all its bodies have been slow and steady for `sleep_time`. A body is "slow"
// while its velocity, and its actual movement over the tick, are within `sleep_speed`. It is "steady" while
// its velocity differs by at most a tenth of `sleep_speed` from what it was when that time began. Both tests
// count rotation too, by the speed that it gives to a point about as far out as the body's corners. A
// body with a joint to another dynamic body need only have a slow mean velocity over the last 0.1 s or so.
typedef struct abut_tick {
    uint32_t size;
    float dt;            // seconds: 0, or 1e-7 to 10. Default 1/60. A tick of 0 changes nothing
    uint32_t substeps;   // 1 to ABUT_MAX_SUBSTEPS. Default 4
    float gravity[3];    // up to 1e6 m/s² each. Default 10 m/s² along -y
    float contact_hertz; // spring frequency, 0.01 to 1e6, capped at substeps / (8 dt). Default 30
    float damping_ratio; // of that spring, 0 to 1000. Default 10
    float push_speed;    // the fastest that overlap is pushed out, 0 to 1e6 m/s. Default 3 m/s
    float hit_speed;     // the slowest impact that is a hit event, 0 to 1e6 m/s. Default 1 m/s
    uint32_t reports;    // ABUT_REPORT_ flags. Default none
    uint32_t sleep;      // 1 lets islands fall asleep; 0 wakes them all. Default 0
    float sleep_speed;   // see above; 0 to 1e6 m/s. Default 5 cm/s
    float sleep_time;    // see above; 0 to 1e6 s. Default 0.5 s

    uint32_t
        keep_bodies; // 1 keeps the static and sleeping bodies that you leave out; see bodies.h. Default 0

    // Bodies that stand on level faces are rigid: they do not sink, whatever they carry. 1 turns that off,
    // and leaves every contact a spring. Default 0
    uint32_t soft_stacks;
    // 1 solves a light body that is under a heavy load as if it were heavier, which keeps heaps and rollers
    // from being crushed too. While such a body accelerates, its impulses do not add up to its change of
    // momentum. Default 0
    uint32_t borrow_inertia;
} abut_tick;

// The library's version, as "major.minor.patch".
ABUT_API const char *abut_version(void);

// A short description of a status. Use it when creating a solver fails, since abut_error needs a solver.
ABUT_API const char *abut_status_text(abut_status status);

// "auto", "scalar", "simd4", "avx2" or "avx512"; null past the last back end.
ABUT_API const char *abut_backend_name(abut_backend backend);

// A back end's SIMD width in floats, or 0 if this CPU or build cannot run it.
ABUT_API uint32_t abut_backend_lanes(abut_backend backend);

// Frees the solver and its shapes. Null is allowed.
ABUT_API void abut_destroy(abut_solver *solver);

// Describes the latest error or warning, naming the body, pair or field; "" if there was none.
// The text belongs to the solver, and the next error or warning overwrites it.
ABUT_API const char *abut_error(const abut_solver *solver);

// Fills `size` bytes of `tick` with the defaults, in the solver's length unit.
ABUT_API abut_status abut_default_tick(const abut_solver *solver, abut_tick *tick, uint32_t size);

// Starts a tick; null means the defaults. An unfinished tick is abandoned.
ABUT_API abut_status abut_begin(abut_solver *solver, const abut_tick *tick);

// Runs every stage of the tick that has not run yet (see stages.h).
ABUT_API abut_status abut_solve(abut_solver *solver);

// Drops all bodies and contacts, to start a new world. No end events follow. Checkpoints go too. Shapes and
// memory are kept.
ABUT_API abut_status abut_clear(abut_solver *solver);

// Gives back the memory that the present world does not need, as after a level is loaded or a crowd is
// removed. Call it between ticks, once you have read the last one's results and reports, since they go too.
// It changes no later result. It needs room for a copy of what it keeps, and the next few ticks allocate
// again.
ABUT_API abut_status abut_trim(abut_solver *solver);

#ifdef __cplusplus
}
#endif
#endif
