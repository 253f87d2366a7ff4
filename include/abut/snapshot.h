// A snapshot holds all the state that Abut keeps between ticks, as versioned little-endian bytes. It has no
// pointers or shapes and does not depend on the back end, so any solver of the same dimension and length unit
// can restore it. After a restore, the same input gives bit-identical results.
#ifndef ABUT_SNAPSHOT_H
#define ABUT_SNAPSHOT_H

#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Call it between ticks. `bytes` receives the snapshot's length, and unless `buffer` is null the snapshot is
// written there.
ABUT_API abut_status abut_save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes);

// Replaces the solver's state, abandoning any tick and dropping the checkpoints. Shapes are kept.
ABUT_API abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes);

enum {
    ABUT_MAX_CHECKPOINTS = 4096
};

// A checkpoint is a snapshot that stays inside the solver, for rollback. With kept bodies it costs only what
// is awake and what has changed. Call this between ticks. `name` is your own, such as the tick's number; if
// the latest checkpoint has it already, that one is replaced. The latest `depth` are kept, from 1 to
// ABUT_MAX_CHECKPOINTS.
ABUT_API abut_status abut_save_checkpoint(abut_solver *solver, uint64_t name, uint32_t depth);

// Does what abut_restore does, with the latest checkpoint of this name. That one stays, and later ones are
// dropped.
ABUT_API abut_status abut_restore_checkpoint(abut_solver *solver, uint64_t name);

// Drops them all. Do so when you stop saving them, since the solver remembers every change since the oldest.
ABUT_API abut_status abut_drop_checkpoints(abut_solver *solver);

#ifdef __cplusplus
}
#endif
#endif
