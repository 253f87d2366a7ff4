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

// Replaces the solver's state, abandoning any tick. Shapes are kept.
ABUT_API abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
