// Recording a solver's input, and playing it again to the same bits. `abut replay FILE` plays a recording,
// so most callers need only the first three calls. Abut itself does no I/O.
//
// A recording has the solver's shapes and a snapshot, then each call that could change a result, and a hash
// of each tick's results. Refused calls are left out. The bytes are versioned and little-endian, hold no
// pointers, and do not depend on the back end.
#ifndef ABUT_RECORDING_H
#define ABUT_RECORDING_H

#include "shapes.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Takes the next bytes of a recording, and returns how many it took, as fwrite does. It runs within your
// calls to the solver, on their thread, and must not call the solver.
typedef size_t (*abut_write_fn)(void *user, const void *bytes, size_t length);

// Records all that follows. Called within a tick, it starts from the end of the next one that finishes. Each
// tick's input is written before the tick is solved, and its hash after.
//
// If `write` takes too few bytes, or memory runs out, the recording ends there and the solver goes on as if
// there had been none: no other call fails for it.
ABUT_API abut_status abut_start_recording(abut_solver *solver, abut_write_fn write, void *user);

// ABUT_OK while a recording goes on. After a failure it is ABUT_WRITE_FAILED or ABUT_OUT_OF_MEMORY, and
// abut_error says more. It is ABUT_BAD_ORDER if none was started.
ABUT_API abut_status abut_check_recording(const abut_solver *solver);

// Marks the recording as whole and ends it, failed or not, and returns what abut_check_recording would.
// abut_destroy does not call `write`, so a recording that you never stop reads as cut off.
ABUT_API abut_status abut_stop_recording(abut_solver *solver);

// A player makes a recording's calls again, on a solver of its own. One thread at a time may use it.
typedef struct abut_player abut_player;

// `options`, which may be null, are those of its solver, except that the recording gives the length unit. On
// failure `*player` is null.
ABUT_API abut_status abut_create_player(const abut_options *options, abut_player **player);
// Null is allowed.
ABUT_API void abut_destroy_player(abut_player *player);
// Describes the player's latest error, or why its recording is not whole; "" if there was neither.
ABUT_API const char *abut_player_error(const abut_player *player);

typedef enum abut_recording_end {
    ABUT_RECORDING_WHOLE = 0,
    ABUT_RECORDING_CUT_OFF = 1,
    ABUT_RECORDING_DAMAGED = 2
} abut_recording_end;

typedef struct abut_recording {
    uint32_t size;
    uint32_t dimension; // 2 or 3
    float length_unit;
    uint32_t version[3]; // of the library that made it. Another may give other bits
    uint32_t ticks;      // that can be played
    uint32_t end;        // an abut_recording_end: what comes after those ticks
} abut_recording;

// Checks a recording, describes it in `recording`, and goes to its start. Unlike any other call this keeps
// its pointer: the bytes must last until you open others or destroy the player. They need no alignment. Bytes
// that do not start as a recording are refused, and those of a newer format with ABUT_UNSUPPORTED.
ABUT_API abut_status abut_open_recording(abut_player *player, const void *bytes, size_t length,
                                         abut_recording *recording);

// Flags for abut_played_tick.flags.
enum {
    ABUT_PLAYED_DIFFERS = 1 << 0,   // its results are not those that were recorded
    ABUT_PLAYED_UNCHECKED = 1 << 1, // the recording has its input but not its hash, as after a crash in it
    ABUT_PLAYED_REWOUND = 1 << 2,   // the world was restored or cleared since the tick before
    ABUT_PLAYED_AFTER_GAP = 1 << 3  // ticks before it are missing: one ran out of memory and was given up
};

typedef struct abut_played_tick {
    uint32_t size;
    uint32_t flags;               // ABUT_PLAYED_ flags
    uint64_t hash, recorded_hash; // of the ids, poses and velocities of the bodies that it moved
    // Of the bodies that the tick was given: the id of the first that differs, and how many do. Each is
    // compared by a hash of 16 bits, so one in 65,536 that differ is missed.
    uint64_t first_differing;
    uint32_t differing;
    float ms;             // in the tick's calls, from abut_begin on
    float dt, gravity[3]; // these and `sleep` are as in abut_tick
    uint32_t sleep;
    uint32_t reserved;
} abut_played_tick;

// Plays up to the end of the next tick that finished, which asks for these ABUT_REPORT_ flags besides its
// own. Every tick has its recorded input, so one that differs does not spoil those after it. After an error
// the recording must be opened again.
ABUT_API abut_status abut_play_tick(abut_player *player, uint32_t reports, abut_played_tick *played);

// The solver of the open recording, or null. Its ids and shape handles are those of the recorded solver. Read
// its results, reports and shapes between ticks. You may make leaves of its shapes, if you destroy them
// before the next tick.
ABUT_API abut_solver *abut_player_solver(const abut_player *player);

// These describe the world after a tick, kept bodies and joints included, so that it can be drawn.
typedef struct abut_played_body {
    uint64_t id;
    double position[3];
    float rotation[4], velocity[3], spin[3]; // 2D has (cos, sin), and its spin is element 2
    float mass, centre[3], inertia[9]; // as in abut_mass; the mass and inertia are 0 unless it is dynamic
    uint32_t type;                     // an abut_body_type
    uint32_t flags;                    // ABUT_BODY_ASLEEP, or 0. Bodies that are set aside are left out
    abut_shape shape;                  // as in abut_bodies
    uint32_t sensor;                   // 1 if the pair finder has a sensor for its surface
    uint32_t reserved;
} abut_played_body;

// A shape that a pair has named for a body. Each may be listed many times.
typedef struct abut_played_shape {
    uint64_t body;
    abut_shape shape;
    uint32_t reserved;
} abut_played_shape;

typedef struct abut_played_joint {
    uint64_t id, body_a, body_b;
    float anchor_a[3], anchor_b[3];
} abut_played_joint;

// Each writes up to `capacity` structs of `size` bytes, and to `count` the number that there are. The latest
// tick must have had a dt.
ABUT_API abut_status abut_read_played_bodies(const abut_player *player, abut_played_body *bodies,
                                             uint32_t size, uint32_t capacity, uint32_t *count);
ABUT_API abut_status abut_read_played_shapes(const abut_player *player, abut_played_shape *shapes,
                                             uint32_t size, uint32_t capacity, uint32_t *count);
ABUT_API abut_status abut_read_played_joints(const abut_player *player, abut_played_joint *joints,
                                             uint32_t size, uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
