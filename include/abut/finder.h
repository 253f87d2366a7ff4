// The pair finder: a broadphase for callers that have none. Give each body a `shape` and a `surface` (see
// bodies.h), and call abut_find_pairs in every tick in place of abut_add_pairs. A solver that never calls it
// spends no time or memory on it.
#ifndef ABUT_FINDER_H
#define ABUT_FINDER_H

#include "contacts.h"

#ifdef __cplusplus
extern "C" {
#endif

// Flags for abut_search.flags.
enum {
    // The excluded pairs are those of the last call that succeeded, and the three fields are not read.
    ABUT_FIND_SAME_EXCLUDED = 1 << 0,
    ABUT_FIND_TIMED = 1 << 1 // fills in abut_search_counters.search_ms
};

// Zero is the default of every field.
typedef struct abut_search {
    uint32_t size;
    uint32_t flags;               // ABUT_FIND_ flags
    const abut_surface *surfaces; // by abut_bodies.surface. Null is a table of the default surface alone
    uint32_t surface_count;
    uint32_t surface_size; // sizeof(abut_surface), which is also the stride
    // Pairs of bodies that must not collide, such as those of your own joints, in either order. An id that
    // names no body is ignored. A change between two bodies that are both at rest counts from when one of
    // them wakes.
    abut_column excluded_a, excluded_b; // integer: ids
    uint32_t excluded_count;
    uint32_t reserved; // 0
} abut_search;

// What a call found, and the work that it took. Only the first two depend on the bodies alone.
typedef struct abut_search_counters {
    uint32_t size;
    uint32_t pairs;      // that it appended
    uint32_t deflected;  // bodies whose bounds grew because they may be hit hard
    uint32_t placed;     // bodies whose bounds it worked out
    uint32_t searches;   // of its trees, by a body that had moved far enough to meet new neighbours
    uint32_t candidates; // pairs of neighbours whose bounds it compared
    float search_ms;     // its time, less what abut_add_pairs would have taken for the same pairs
    uint32_t reserved;
    uint64_t bytes; // the part of abut_counters.bytes that the finder holds between ticks
} abut_search_counters;

// Finds the pairs of bodies that may touch within the tick, and appends them as abut_add_pairs would. Call it
// once a tick, after the last abut_add_bodies, abut_add_joints and abut_forget. The doors of contacts.h may
// be used before and after it. `search` and `counters` may be null.
//
// Two bodies are paired if one is dynamic or a sensor, their bounds overlap, and their filters and joints let
// them collide. The bounds hold those of abut_compute_bounds, and grow where a body may be hit hard. Fast
// bodies whose relative motion keeps them apart are not paired. Pairs that Abut keeps by itself, such as
// those of two sleepers, are left out. Side A has the lower id, and the pairs are in order of their ids.
//
// A body's shape or surface that does not exist makes Abut refuse the call, as do over ABUT_MAX_PAIRS pairs.
ABUT_API abut_status abut_find_pairs(abut_solver *solver, const abut_search *search,
                                     abut_search_counters *counters);

#ifdef __cplusplus
}
#endif
#endif
