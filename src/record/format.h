// Format 1 of a recording, which is frozen: a header, and then chunks of records. Later versions may add
// kinds of record, and columns at the end of a layout. All is little-endian, and padded with zeros to a
// multiple of 4 bytes. record_input.c, record_shapes.c and recorder.c write each kind.
#ifndef ABUT_RECORD_FORMAT_H
#define ABUT_RECORD_FORMAT_H

#include <stdint.h>

#define RECORDING_MAGIC "AbutPlay"

enum {
    RECORDING_FORMAT = 1,
    MOST_RECORDED_ELEMENTS = 1 << 26 // of one call, so that a few bytes cannot ask for endless work
};

// Every later format starts with the same magic and its own number.
typedef struct recording_header {
    char magic[8];
    uint32_t format;
    uint32_t version[3];
    uint32_t axes;
    float length_unit;
    uint64_t digest; // of all the above
} recording_header;

typedef enum chunk_end {
    ENDS_NOTHING = 0,
    ENDS_INPUT = 1, // a tick is about to be solved
    ENDS_TICK = 2,  // its last record is a RECORD_RESULTS
    ENDS_RECORDING = 3
} chunk_end;

// The header has its own digest, so that a damaged length is not taken for a file that is cut off.
typedef struct chunk_header {
    uint64_t bytes, digest; // of its records
    uint32_t end;           // a chunk_end
    uint32_t shape_entries; // above the index of every shape so far
    uint64_t header_digest; // of all the above, seeded with the chunk's offset in the recording
} chunk_header;

// A record starts with one of these, in 32 bits.
typedef enum record_kind {
    // What the solver holds.
    RECORD_CONVEX = 0,
    RECORD_COOKED = 1,
    RECORD_COMPOUND = 2,
    RECORD_DESTROY_SHAPE = 3,
    RECORD_FILTERS = 4,
    RECORD_GAP = 5,
    RECORD_RESULTS = 6,
    // Calls on the whole world.
    RECORD_RESTORE = 7,
    RECORD_CLEAR = 8,
    RECORD_TRIM = 9,
    RECORD_SAVE_CHECKPOINT = 10,
    RECORD_RESTORE_CHECKPOINT = 11,
    RECORD_DROP_CHECKPOINTS = 12,
    // Calls with one id.
    RECORD_WAKE = 13,
    RECORD_FORGET = 14,
    RECORD_REMOVE = 15,
    RECORD_REMOVE_JOINT = 16,
    // The calls of a tick.
    RECORD_BEGIN = 17,
    RECORD_BODIES = 18,
    RECORD_JOINTS = 19,
    RECORD_LINKS = 20,
    RECORD_PAIRS = 21,
    RECORD_LOCAL_MANIFOLDS = 22,
    RECORD_MANIFOLDS = 23,
    RECORD_SEARCH = 24,
    RECORD_EDITS = 25,
    RECORD_MOTION = 26,
    RECORD_COLLIDE = 27,
    RECORD_PREPARE = 28,
    RECORD_VELOCITIES = 29,
    RECORD_PUSH = 30,
    RECORD_POSITIONS = 31,
    RECORD_RELAX = 32,
    RECORD_BOUNCE = 33,
    RECORD_FINISH = 34,
    RECORD_SOLVE = 35,
    RECORD_KINDS
} record_kind;

// An array is a word of format flags, and then its packed elements. With this flag the elements are those at
// an earlier offset in the recording, and 64 bits of that offset follow instead.
#define ARRAY_REPEATS (UINT32_C(1) << 31)

typedef struct saved_child {
    uint32_t shape, surface;
    float position[3], scale, rotation[4];
} saved_child;

// The pair finder's copy of the surfaces. Those that it has known, and a byte of marks for each, follow.
typedef struct saved_filters {
    uint32_t surface_count, known_count;
    uint32_t has_table, has_edits, is_current; // 0 or 1
} saved_filters;

// Side 0 has the lower id.
typedef struct saved_key {
    uint64_t id[2];
    uint32_t part[2];
} saved_key;

_Static_assert(sizeof(recording_header) == 40 && sizeof(chunk_header) == 32 && sizeof(saved_child) == 40 &&
                   sizeof(saved_filters) == 20 && sizeof(saved_key) == 24,
               "the format of a recording is frozen");

static inline uint64_t padded(uint64_t bytes) { return (bytes + 3) & ~(uint64_t)3; }

// The call that a record stands for, or else what it holds.
const char *abut_record_name(record_kind kind);

#endif
